"""Ψ(N, p), the best win as a function of p: the upper envelope of the patterns' polynomials."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import cache
from itertools import combinations, groupby, pairwise
from typing import TYPE_CHECKING, NamedTuple

from hatlib.exact import Exact, tidy
from hatlib.hats.cube import MAX_ENUMERATED, Cube, Pattern, pattern_of

if TYPE_CHECKING:
    import sympy

HALF = Fraction(1, 2)


class Piece(NamedTuple):
    """An interval of p, and a pattern that is best throughout it."""

    low: Exact
    high: Exact
    pattern: Pattern

    @property
    def win(self) -> sympy.Expr:
        from hatlib.hats.curves.patterns import loss_polynomial

        return (1 - loss_polynomial(self.pattern)).as_expr()


@cache
def pieces(players: int) -> tuple[Piece, ...]:
    """Ψ from p = 0 to p = 1. Below 1/2 the colours swap roles, which reverses each pattern."""
    upper = best_patterns(_candidates(players))
    lower = [Piece(tidy(1 - high), tidy(1 - low), pattern[::-1]) for low, high, pattern in upper]
    return _joined([*reversed(lower), *upper])


def best_patterns(patterns: Iterable[Pattern]) -> tuple[Piece, ...]:
    """Which of these patterns loses least, from p = 1/2 to p = 1."""
    from hatlib.hats.curves import patterns as algebra

    rivals = algebra.shift_survivors(patterns)
    losses = {pattern: algebra.loss_polynomial(pattern) for pattern in rivals}
    ends = HALF, Fraction(1)
    cuts = [cut for a, b in combinations(rivals, 2) for cut in algebra.crossings(a, b, *ends)]
    stretches = []
    for low, high in pairwise(algebra.in_order([*ends, *cuts])):
        # No two curves meet inside a stretch, so one rational point settles all of it.
        point = algebra.point_between(low, high)
        stretches.append(Piece(low, high, min((losses[r](point), r) for r in rivals)[1]))
    return _joined(stretches)


def minimal_patterns(players: int) -> list[Pattern]:
    """The patterns of all the minimal adequate sets."""
    import numpy as np

    from hatlib.hats.sets.minimal import minimal_sets

    zeros = [players - configuration.bit_count() for configuration in range(2**players)]
    counts = minimal_sets(Cube(players)).members @ np.eye(players + 1, dtype=np.uint8)[zeros]
    return sorted(set(map(tuple, counts.tolist())))


def _joined(stretches: list[Piece]) -> tuple[Piece, ...]:
    runs = [list(run) for _, run in groupby(stretches, key=lambda piece: piece.win)]
    return tuple(Piece(run[0].low, run[-1].high, run[-1].pattern) for run in runs)


def _candidates(players: int) -> list[Pattern]:
    if players < MAX_ENUMERATED.bit_length():
        return minimal_patterns(players)
    from hatlib.hats.proof.stored import certified_sets

    if sets := certified_sets(players):
        return [pattern_of(players, members) for members in sets]
    raise ValueError(
        f"the best patterns are listed for 1 to 8, 15 and 16 players, not {players}; "
        f"psi_bounds({players}) gives what is known"
    )
