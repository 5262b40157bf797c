"""From a header and its rows to each group's decision matrix."""

import shlex
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from hatlib.hats.cube import Cube
from hatlib.hats.matrix import DecisionMatrix
from hatlib.hats.plans.cells import COLOUR_WORDS, colour_words, plain, vocabulary
from hatlib.hats.plans.groups import Line, in_order, read_groups
from hatlib.hats.plans.header import Header, colours_in, numbered_games
from hatlib.hats.plans.sheets import Row
from hatlib.inputs import counted, listing, quote


class Stated(NamedTuple):
    """What the user says of a file, beside what it says itself."""

    players: int | None = None
    colours: int | None = None
    passes: Sequence[str] = ()  # more words for a pass
    p_of: Sequence[str] = ()  # the named colours that get the numbers 0, 1, ...


class Plan(NamedTuple):
    matrix: DecisionMatrix
    player_names: tuple[str, ...] = ()  # empty where the file uses numbers
    colour_names: tuple[str, ...] = ()


Plans = dict[str, Plan | ValueError]  # each group's plan, or its slip


def read_table(header: Header, rows: list[Row], stated: Stated) -> Plans:
    if header.fault:
        raise ValueError(f"row {header.row.number} {header.fault}")
    groups = read_groups(header, rows)
    table = _Table(header, list(groups.values()), stated)
    _require_no_plan_above(header, rows, table.words)
    plans: Plans = {}
    for group, lines in groups.items():
        try:
            plans[group] = table.plan(lines)
        except ValueError as error:
            plans[group] = error
    return plans


def _require_no_plan_above(header: Header, rows: list[Row], known: Container[str]) -> None:
    """Rows above the header are a title. It may name each colour once, as a legend does."""
    guesses = {}
    for row in rows[: rows.index(header.row)]:
        words = [plain(row.cell(column)) for column in header.columns if row.cell(column)]
        if words and all(word in known for word in words) and not row.is_comment():
            guesses[row.number] = words
    if any(count > 1 for count in Counter(chain.from_iterable(guesses.values())).values()):
        raise ValueError(
            f"row {min(guesses)} has guesses, but the first row that lists every sight once is "
            f"row {header.row.number}; put a whole header first, or start a title with #"
        )


class _Table:
    """The game that a header is for, the S-code of each column, and the words for the cells."""

    def __init__(self, header: Header, teams: list[list[Line]], stated: Stated) -> None:
        self.header = header
        self.rivals: list[Cube] = []  # games with more players, which the guesses fit as well
        used = {cell for lines in teams for line in lines for cell in line.guesses}
        used, sizes = set(map(plain, used)), set(map(len, teams))
        if header.sights:
            self.colours = _ordered(colours_in(header.sights), stated.p_of)
            self.cube = Cube(len(header.sights[0]) + 1, len(self.colours))
            numbers = colour_words(self.colours)
            self.s_codes = [
                self.cube.code(numbers[plain(hat)] for hat in sight) for sight in header.sights
            ]
            if self.cube.players == 2 and 2 in sizes and stated.colours != self.cube.colours:
                _require_colours(header, used)
        else:
            (cube, self.s_codes), *larger = _numbered_games(header, sizes, stated).items()
            self.cube = Cube.read(cube.players, cube.colours)
            highest = max((int(word) for word in used if word.isdecimal()), default=0)
            self.rivals = [other for other, _ in larger if other.colours > highest]
            self.colours = _digits(self.cube.colours)
        self.is_named = self.colours != _digits(self.cube.colours)
        self.words = vocabulary(self.colours, stated.passes)

    def plan(self, lines: list[Line]) -> Plan:
        faults = []
        if len(lines) != self.cube.players:
            faults.append(self._wrong_team(lines))
        else:
            try:
                lines, players = in_order(lines)
            except ValueError as error:
                faults.append(str(error))
        spellings = {cell: plain(cell) for line in lines for cell in line.guesses}
        names = [self._words_for(colour, set(spellings.values())) for colour in self.colours]
        faults += self._wrong_cells(lines, spellings)
        for colour, words in zip(self.colours, names, strict=True):
            if len(words) > 1:
                faults.append(f"{listing(words)} cannot all be {colour}; write each as its letter")
        if faults:
            raise ValueError(". Also, ".join(faults))
        by_s_code = sorted(range(self.cube.sights), key=self.s_codes.__getitem__)
        rows = [[self.words[spellings[line.guesses[i]]] for i in by_s_code] for line in lines]
        colours = tuple(
            f"{colour} ({words[0]})" if words else colour
            for colour, words in zip(self.colours, names, strict=True)
        )
        matrix = DecisionMatrix(self.cube, tuple(map(tuple, rows)))
        if self.rivals:
            _require_no_lost_row(matrix, self.rivals[-1])
        return Plan(matrix, players, colours if self.is_named else ())

    def _words_for(self, letter: str, used: set[str]) -> list[str]:
        """The colour words by which a plan spells out one of its header's letters."""
        words = (word for word in used & COLOUR_WORDS if word[0] == plain(letter))
        return sorted(word for word in words if self.words.get(word) is not None)

    def _wrong_team(self, lines: list[Line]) -> str:
        mend = "the rows must be players, one each, and the columns sights"
        if len(lines) > self.cube.players:
            mend += "; in a class, name each group in a column before the players"
        return (
            f"row {self.header.row.number} is for {counted(self.cube.players, 'player')}, since "
            f"one sees {quote(self.header.labels()[0])}, but the plan has "
            f"{counted(len(lines), 'player row')} "
            f"({listing([quote(line.player) for line in lines]) or 'none'}); {mend}"
        )

    def _wrong_cells(self, lines: list[Line], spellings: dict[str, str]) -> Iterator[str]:
        labels = self.header.labels()
        places: dict[str, list[str]] = {}
        for number, _, guesses in lines:
            if len(guesses) != len(labels):  # a cell may have been lost or added anywhere in it
                yield (
                    f"row {number} has {len(guesses)} cells for {len(labels)} sights; "
                    "give one for each, blank for a pass, and a heading to any column of notes"
                )
                continue
            for label, cell in zip(labels, guesses, strict=True):
                may_be_a_pass = cell == "p" and "P" in self.colours
                if spellings[cell] not in self.words or may_be_a_pass:
                    places.setdefault(cell, []).append(f"row {number}, column {label}")
        if not places:
            return
        found = [
            f"{first} holds {quote(cell)}" + (f" (also {listing(more, '; ')})" if more else "")
            for cell, (first, *more) in places.items()
        ]
        mend = f"write a colour ({listing(self.colours)}), a blank or pass, or *"
        words = [cell[:40] for cell in places if cell != "p" and not spellings[cell].isdecimal()]
        if words and not self.is_named:
            mend += "; to name the colours, do so in the header too"
        if words:
            mend += f"; if it means a pass, add --pass {shlex.join(words[:20])}"
        yield f"{listing(found, ', and ')}; {mend}"


def _digits(colours: int) -> list[str]:
    return list(map(str, range(colours)))


def _ordered(colours: list[str], p_of: Sequence[str]) -> list[str]:
    """The colours by number: those of --p-of first, and then as the header has them."""
    if set(colours) == set(_digits(len(colours))):  # as in "I see 01"
        return _digits(len(colours))
    numbers = colour_words(colours)
    first = [colours[numbers[plain(word)]] for word in p_of if plain(word) in numbers]
    if len(set(first)) < len(p_of):
        raise ValueError(
            f"--p-of {quote(','.join(p_of))} must name colours of the header, each once: "
            f"{listing(colours)}"
        )
    return first + [colour for colour in colours if colour not in first]


def _require_colours(header: Header, used: set[str]) -> None:
    """With two players, a third word in the header may be a colour, or may head a note."""
    for (name,) in header.sights[2:]:
        if len(name) > 1 and plain(name) not in COLOUR_WORDS | used:
            raise ValueError(
                f"the heading {quote(name)} may or may not be a colour; "
                f"add --colours {len(header.sights)} if it is, or else head its column 'notes'"
            )


def _numbered_games(header: Header, sizes: set[int], stated: Stated) -> dict[Cube, list[int]]:
    """The game that fits the rows, and then any with more players that fit the columns too."""
    if len(header.columns) == 1:
        if stated.colours is None:
            raise ValueError("a lone player's plan does not show its colours; add --colours N")
        return {Cube(1, stated.colours): [0]}
    games = numbered_games(header.labels())
    chosen = [c for c in games if c.colours == stated.colours or c.players == stated.players]
    possible = chosen or list(games)
    fitting = [cube for cube in possible if cube.players in sizes] or possible
    return {cube: games[cube] for cube in possible if cube.players >= fitting[-1].players}


def _require_no_lost_row(matrix: DecisionMatrix, other: Cube) -> None:
    """The S-codes 0,1,2,3 fit two players with four colours, and also three with two."""
    cube = matrix.cube
    # A matrix that `save` wrote is the one that its own losing set gives. A lost row spoils that.
    if matrix != DecisionMatrix.from_set(cube, matrix.losing_set()):
        raise ValueError(
            f"it is for {cube}, or else for {other} with a row missing; "
            f"add --colours {cube.colours}, or a row for each player"
        )
