"""A hat game as users state it, and its solution."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from hatlib.exact import Exact
from hatlib.hats import scoring
from hatlib.hats.adequate import AdequateSet, read_members
from hatlib.hats.chances import read_chances, symbols_in
from hatlib.hats.cube import Cube, pattern_of
from hatlib.hats.evidence import Evidence
from hatlib.hats.matrix import DecisionMatrix, Strategy
from hatlib.hats.sets.symmetry import orbits
from hatlib.inputs import read_positive, read_whole
from hatlib.lists import entries

DEFAULT_TIME_LIMIT = 60
MAX_ROUNDS = 10_000_000
MAX_RENUMBERED = 8  # players; a class is found by trying all N! renumberings


@dataclass(frozen=True, init=False, repr=False)
class HatGame:
    """N players, each given a hat independently of the others.

    Give `p`, the probability of colour 0 out of two, or `colours`: a number of fair colours or
    their probabilities. Either may be a list with one entry per player. The default is p = 1/2.
    A probability may be a sympy symbol, and then `score` gives a polynomial.
    """

    cube: Cube
    rows: tuple[tuple[Exact, ...], ...]  # the probability of each colour, a row per player

    def __init__(self, players: object = None, p: object = None, colours: object = None) -> None:
        cube, rows = read_chances(players, p, colours)
        object.__setattr__(self, "cube", cube)
        object.__setattr__(self, "rows", rows)

    @property
    def players(self) -> int:
        return self.cube.players

    @property
    def colours(self) -> int:
        return self.cube.colours

    def solve(
        self, time_limit: float | None = None, *, start: Strategy | None = None
    ) -> "Solution":
        """The best strategy, or the best found in `time_limit` seconds (60 by default).

        A search also starts from the strategy `start`, so its result is never worse.
        """
        from hatlib.hats.solvers.solve import solve

        rows = self._numbers("solve")
        seconds = DEFAULT_TIME_LIMIT if time_limit is None else time_limit
        limit = read_positive(seconds, "time_limit")
        finding = solve(rows, limit, None if start is None else self.losing_set(start))
        return Solution(self, **finding._asdict())

    def optimal_sets(self) -> list[AdequateSet]:
        """All the minimal sets that win most, smallest first.

        For at most 32 configurations, or for six or seven equal players with 0 < p < 1.
        """
        from hatlib.hats.solvers.proved import optimal_sets

        return optimal_sets(self._numbers("optimal_sets"))

    def pattern(self, members: Iterable[int]) -> tuple[int, ...]:
        """How many members of a set have 0, 1, ..., N hats of colour 0."""
        return pattern_of(self.players, read_members(self.cube, members), self.colours)

    def classes(
        self, sets: Iterable[Iterable[int]], flips: bool = False
    ) -> list[list[AdequateSet]]:
        """These sets, grouped by their orbits under renumbering the players, in the order given.

        With `flips`, any player's two colours may be swapped as well.
        """
        if self.players > MAX_RENUMBERED:
            raise ValueError(
                f"classes are found for at most {MAX_RENUMBERED} players, not {self.players}; "
                "pattern(members) tells many sets apart"
            )
        listed = sets if isinstance(sets, list) else entries(sets, "sets", ordered=False)
        given = dict.fromkeys(read_members(self.cube, members) for members in listed)
        class_of = {
            members: number
            for number, orbit in enumerate(orbits(self.cube, given, flips))
            for members in orbit
        }
        classes: dict[int, list[AdequateSet]] = {}
        for members in given:
            classes.setdefault(class_of[members], []).append(members)
        return list(classes.values())

    def matrix(self, adequate_set: Iterable[int]) -> DecisionMatrix:
        """The strategy that loses on exactly this set. An error names any gap in its cover."""
        return DecisionMatrix.from_set(self.cube, adequate_set)

    def losing_set(self, strategy: Strategy) -> AdequateSet:
        return DecisionMatrix.from_rule(self.cube, strategy).losing_set()

    def score(self, strategy: Strategy) -> Exact:
        """The exact win of a matrix, a `rule(player, seen)` or a losing set, from every deal."""
        win = scoring.exact_win(self.rows, DecisionMatrix.from_rule(self.cube, strategy))
        if not symbols_in(self.rows):
            return win
        import sympy

        return sympy.sympify(win)  # a constant polynomial, too, has subs and diff

    def simulate(
        self, strategy: Strategy, rounds: int = 100_000, seed: int = 0
    ) -> scoring.Simulation:
        matrix = DecisionMatrix.from_rule(self.cube, strategy)
        rounds, seed = read_whole(rounds, "rounds", 1, MAX_ROUNDS), read_whole(seed, "seed")
        return scoring.simulate(self._numbers("simulate"), matrix, rounds, seed)

    def _numbers(self, method: str) -> scoring.Rows:
        if symbols := symbols_in(self.rows):
            raise ValueError(
                f"{method} needs numbers, but this game depends on "
                f"{', '.join(symbols)}; give a value such as 0.55, or use score(strategy) or "
                "psi(players) for a formula"
            )
        return self.rows

    def __repr__(self) -> str:
        entries = [str(row[0]) if len(row) == 2 else list(map(str, row)) for row in self.rows]
        name = "p" if self.colours == 2 else "colours"
        if len(set(self.rows)) == 1:
            return f"HatGame(players={self.players}, {name}={entries[0]!r})"
        return f"HatGame({name}={entries})"

    def _repr_markdown_(self) -> str:
        from hatlib.views.hat_display import game_markdown

        return game_markdown(self)


@dataclass(frozen=True)
class Solution:
    """A strategy and what is known of it. `upper_bound` is `win` unless the evidence is bounds."""

    game: HatGame
    win: Exact
    upper_bound: Exact
    evidence: Evidence
    adequate_set: AdequateSet = field(repr=False)
    bound_is_cited: bool = field(default=False, repr=False)  # and not proved here

    @cached_property
    def matrix(self) -> DecisionMatrix:
        return self.game.matrix(self.adequate_set)

    def _repr_markdown_(self) -> str:
        from hatlib.views.hat_display import solution_markdown

        return solution_markdown(self)
