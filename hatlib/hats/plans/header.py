"""A plan's header: the first row that lists every sight once."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, product
from typing import NamedTuple

from hatlib.hats.cube import Cube
from hatlib.hats.plans.cells import plain, whole
from hatlib.hats.plans.sheets import Row
from hatlib.inputs import listing, quote

Sight = tuple[str, ...]  # the names of the hats that one player sees
Reading = dict[int, Sight]  # the hats that each column's heading names

_MAX_TITLE_ROWS = 100
_ROLES = {"player": "player", "group": "group", "team": "group", "note": "note", "comment": "note"}
_BETWEEN_WORDS = re.compile(r"""[\s,;:/&+|_.()'"“”–—-]+|(?<=[a-z]{2})(?=[A-Z])""")


class Header(NamedTuple):
    row: Row
    columns: list[int]  # those that are headed by a sight
    sights: list[Sight]  # empty where the headings are numbers
    fault: str  # why the row falls short of listing every sight once

    def labels(self) -> list[str]:
        return [self.row.cells[column] for column in self.columns]

    def rank(self) -> tuple[bool, bool, int]:
        """Lowest for the header. One for two players comes last, since a title can look like it."""
        for_two = len(self.sights[0]) == 1 if self.sights else len(self.columns) < 4
        return for_two, bool(self.fault), self.row.number


def role(heading: str) -> str | None:
    return _ROLES.get(heading.casefold().strip("#: ").removesuffix("s"))


def find_header(rows: Sequence[Row]) -> Header | None:
    """The header, or else the first row that comes close to one, with its fault."""
    headers = (_as_header(row, row is rows[0]) for row in rows[:_MAX_TITLE_ROWS])
    return min(filter(None, headers), key=Header.rank, default=None)


def colours_in(sights: Iterable[Sight]) -> list[str]:
    """In the order, and the spelling, in which they first appear."""
    spellings: dict[str, str] = {}
    for hat in chain.from_iterable(sights):
        spellings.setdefault(plain(hat), hat)
    return list(spellings.values())


def numbered_games(labels: Sequence[str]) -> dict[Cube, list[int]]:
    """Each game whose sights these numbers list, smallest team first, with their S-codes."""
    numbers, count = [int(plain(label)) for label in labels], len(labels)
    games = {}
    for seen in range(1, count.bit_length()):
        cube = Cube(seen + 1, round(count ** (1 / seen)))
        if cube.sights != count:
            continue
        if set(numbers) == set(range(count)):
            games[cube] = numbers
        elif cube.colours < 10:
            s_codes = {int(cube.word(cube.seen(s_code))): s_code for s_code in range(count)}
            if set(numbers) == s_codes.keys():
                games[cube] = [s_codes[number] for number in numbers]
    return games


def _as_header(row: Row, is_first: bool) -> Header | None:
    headed = {column: cell for column, cell in enumerate(row.cells) if cell and not role(cell)}
    if len(set(row.cells)) < len(headed) / 2:  # guesses, which repeat
        return None
    numbered = [column for column, cell in headed.items() if whole(cell) is not None]
    worded = {column: cell for column, cell in headed.items() if whole(cell) is None}
    # Two players' sights look like guesses. They need the heading `player`, or to be as Name,W,B.
    is_bare_pair = is_first and len(row.cells) == 3
    return (
        _named_header(row, worded)
        or _numbered_header(row, numbered, is_bare_pair)
        or _named_header_for_two(row, worded, is_bare_pair)
    )


def _numbered_header(row: Row, columns: list[int], is_bare_pair: bool) -> Header | None:
    labels = [row.cells[column] for column in columns]
    lists_every_sight = bool(numbered_games(labels))
    if "player" in map(role, row.cells):
        if lists_every_sight or labels == ["0"]:  # a lone player sees nothing
            return Header(row, columns, [], "")
        fault = f"has the sights {listing(labels)}; list each once, as in 00,01,10,11 or 0,1,2,3"
        return Header(row, columns, [], fault) if len(labels) > 1 else None
    # Without that heading, numbers that begin the row are a set, such as {15, 0, 1, 14}.
    if not lists_every_sight or columns[0] == 0 or re.search(r"[\[{(]\W*\d", row.cells[0]):
        return None
    return Header(row, columns, [], "") if len(labels) >= 4 or is_bare_pair else None


def _named_header(row: Row, headings: dict[int, str]) -> Header | None:
    """For three players or more. A row with most of the sights is a header with a fault."""
    for reading in _readings(headings):
        for seen in sorted({len(hats) for hats in reading.values()} - {0, 1}):
            sights = _made_of_colours({c: hats for c, hats in reading.items() if len(hats) == seen})
            colours = len(colours_in(sights.values()))
            if colours > 1 and 2 * len(set(sights.values())) > colours**seen:
                return _with_sights(row, sights)
    return None


def _named_header_for_two(row: Row, headings: dict[int, str], is_bare_pair: bool) -> Header | None:
    """The sights are the letters after the players' column, or else all the words there."""
    cells = [cell.casefold() for cell in row.cells]
    if "player" not in cells and not is_bare_pair:
        return None
    players = cells.index("player") if "player" in cells else 0
    after = {column: cell for column, cell in headings.items() if column > players}
    letters: Reading = {column: (cell,) for column, cell in after.items() if len(cell) == 1}
    if len(letters) > 1:
        return _with_sights(row, letters)
    for reading in _readings(after):
        if len(reading) > 1 and all(len(hats) == 1 for hats in reading.values()):
            return _with_sights(row, reading)
    return None


def _readings(headings: dict[int, str]) -> Iterator[Reading]:
    """The hats as words (white black) or letters (WB), and again without `and` or `I see`."""
    words = {c: tuple(filter(None, _BETWEEN_WORDS.split(cell))) for c, cell in headings.items()}
    uses = _uses(words)
    most = max(uses.values(), default=0)
    without_commonest = {
        column: tuple(word for word in each if uses[word.casefold()] < most)
        for column, each in words.items()
    }
    for reading in words, without_commonest:
        yield reading
        yield {column: tuple(each[0]) for column, each in reading.items() if len(each) == 1}


def _made_of_colours(reading: Reading) -> Reading:
    """Every colour stands in several sights, which tells WB from a heading such as `No`."""
    uses = _uses(reading)
    return {c: hats for c, hats in reading.items() if all(uses[h.casefold()] > 1 for h in hats)}


def _uses(reading: Reading) -> Counter[str]:
    """In how many headings each word or letter stands."""
    return Counter(hat for hats in reading.values() for hat in set(map(str.casefold, hats)))


def _with_sights(row: Row, reading: Reading) -> Header:
    sights = list(reading.values())
    return Header(row, list(reading), sights, _fault(sights))


def _fault(sights: list[Sight]) -> str:
    colours, seen = colours_in(sights), len(sights[0])
    Cube.read(seen + 1, max(2, len(colours)))  # within the limit
    counts = Counter(plain(" ".join(sight)) for sight in sights)
    gap = "" if all(len(colour) == 1 for colour in colours) else " "
    times = {gap.join(s): counts[plain(" ".join(s))] for s in product(colours, repeat=seen)}
    faults = []
    if repeated := [sight for sight, count in times.items() if count > 1]:
        faults.append(f"repeats {listing(repeated)}")
    if missing := [sight for sight, count in times.items() if count == 0]:
        faults.append(f"lacks {listing(missing)}")
    if not faults:
        return ""
    return (
        f"has the colours {quote(', '.join(colours))}, but {' and '.join(faults)}; "
        "list each sight once, in columns side by side"
    )
