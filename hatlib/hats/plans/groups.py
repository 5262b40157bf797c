"""Parting the rows below a header into the plans of a class's groups."""

import re
from typing import NamedTuple

from hatlib.hats.plans.cells import plain
from hatlib.hats.plans.header import Header, role
from hatlib.hats.plans.sheets import Row
from hatlib.inputs import listing, quote


class Line(NamedTuple):
    """One player's row."""

    number: int
    player: str
    guesses: list[str]  # a cell for each sight, unless the row has lost or gained one


def read_groups(header: Header, rows: list[Row]) -> dict[str, list[Line]]:
    """Each group's rows. A lone plan's group is ""."""
    body = [row for row in rows if row.number > header.row.number and not _is_markup(row)]
    if not body:
        raise ValueError(f"there is no row for player 1; add one below row {header.row.number}")
    player_column, group_column = _name_columns(header, body)
    groups: dict[str, list[Line]] = {}
    spellings: dict[str, str] = {}
    group, labels = "", header.labels()
    for row in body:
        line = _line(header, row, player_column)
        is_whole = line.player and len(line.guesses) == len(labels)
        if row.is_comment() and not (is_whole and group_column is not None):  # # 2 may be a group
            continue
        if group_column is not None:
            name = row.cell(group_column)
            if name and name != header.row.cell(group_column):
                group = spellings.setdefault(name.casefold(), name)
            if not group:
                raise ValueError(f"row {row.number} has no group; name each in its first row")
        lines = groups.setdefault(group, [])
        is_headed_alike = line.player == header.row.cell(player_column) or role(line.player)
        if is_headed_alike and sorted(line.guesses) == sorted(labels):
            if line.guesses != labels:
                raise ValueError(f"row {row.number} is a header in another order; use one order")
        elif line.player or any(line.guesses):
            lines.append(line)
    is_for_a_team = len(labels) > 1
    if group_column is not None and is_for_a_team and set(map(len, groups.values())) == {1}:
        raise ValueError(
            f"column {group_column + 1}, {quote(header.row.cell(group_column))}, is read as the "
            "group, but each group has one row; delete it, or give each group all its players"
        )
    return groups or {"": []}


def in_order(lines: list[Line]) -> tuple[list[Line], tuple[str, ...]]:
    """The rows by their players' numbers, or else as they stand, with the players' names."""
    digits = [re.search(r"\d{1,9}", line.player) for line in lines]
    numbers = [int(found[0]) if found else 0 for found in digits]
    if sorted(numbers) == list(range(1, len(lines) + 1)):
        return [lines[numbers.index(number)] for number in sorted(numbers)], ()
    names = [plain(line.player) for line in lines]
    is_numbered = any(re.match(r"(p|player)? ?\d+\b", name) for name in names)
    if is_numbered or not all(names) or len(set(names)) < len(names):
        raise ValueError(
            f"rows {listing([line.number for line in lines])} are for the players "
            f"{listing([quote(line.player) for line in lines])}; "
            f"number them from 1 to {len(lines)}, or give each a name of its own"
        )
    return lines, tuple(line.player for line in lines)


def _is_markup(row: Row) -> bool:
    """The fence round a Markdown table, or the rule under its header."""
    return row.cells[0].startswith("```") or all(re.fullmatch("(:?-+:?)?", c) for c in row.cells)


def _name_columns(header: Header, body: list[Row]) -> tuple[int, int | None]:
    """The player's column and the group's: as headed, or else the two before the sights."""
    roles = {role(heading): column for column, heading in enumerate(header.row.cells)}
    filled = [row for row in body if not row.is_comment() or sum(map(bool, row.cells)) > 1]
    # A column that is empty, or holds notes, or only counts the rows, names no group.
    row_counts = [[str(first + n) for n in range(len(filled))] for first in (0, 1)]
    cells = {column: [row.cell(column) for row in filled] for column in range(header.columns[0])}
    before = [c for c in cells if any(cells[c]) and role(header.row.cells[c]) != "note"]
    unclaimed = [column for column in before if column != roles.get("group")]
    if "player" not in roles and not unclaimed:
        raise ValueError(f"no column names the players; add one before {quote(header.labels()[0])}")
    player = roles["player"] if "player" in roles else unclaimed[-1]
    if "group" in roles and any(row.cell(roles["group"]) for row in body):
        return player, roles["group"]
    others = [
        column for column in unclaimed if column != player and cells[column] not in row_counts
    ]
    return player, others[-1] if others else None


def _line(header: Header, row: Row, player_column: int) -> Line:
    guesses = [row.cells[column] for column in header.columns if column < len(row.cells)]
    for column, cell in enumerate(row.cells):
        if cell and column > header.columns[0] and not header.row.cell(column):
            guesses.append(cell)  # under no heading: the row may have slipped sideways
    return Line(row.number, row.cell(player_column), guesses)
