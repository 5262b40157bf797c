"""Two colours and one p: a set's probability depends only on its pattern."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import accumulate, groupby

import sympy

from hatlib.exact import Exact, by_size, rational_below, sign, tidy
from hatlib.hats.cube import Pattern

P, Q = sympy.symbols("p q")


def pattern_name(pattern: Pattern) -> str:
    separator = " " if max(pattern) > 9 else ""
    return separator.join(map(str, pattern))


def loss_in_p_and_q(pattern: Pattern) -> sympy.Expr:
    players = len(pattern) - 1
    return sympy.Add(*(n * P**zeros * Q ** (players - zeros) for zeros, n in enumerate(pattern)))


def loss_polynomial(pattern: Pattern) -> sympy.Poly:
    return sympy.Poly(loss_in_p_and_q(pattern).subs(Q, 1 - P), P)


def dominates_by_shifts(better: Pattern, worse: Pattern) -> bool:
    """Whether `worse` becomes `better` by moving members towards fewer zeros, or deleting some.

    Either step lowers the loss when 1/2 < p < 1. A pattern does not dominate itself.
    """
    tails = zip(accumulate(reversed(better)), accumulate(reversed(worse)), strict=True)
    return better != worse and all(ours <= theirs for ours, theirs in tails)


def shift_survivors(patterns: Iterable[Pattern]) -> list[Pattern]:
    distinct = sorted(set(patterns))
    return [a for a in distinct if not any(dominates_by_shifts(b, a) for b in distinct)]


def dominates_on(better: Pattern, worse: Pattern, low: Exact, high: Exact) -> bool:
    """Whether `better` loses strictly less than `worse` at every p strictly between the ends."""
    saving = loss_polynomial(worse) - loss_polynomial(better)
    return not crossings(better, worse, low, high) and bool(saving(point_between(low, high)) > 0)


def crossings(first: Pattern, second: Pattern, low: Exact, high: Exact) -> list[Exact]:
    """The isolated p, strictly between the ends, at which two patterns lose equally often."""
    difference = loss_polynomial(first) - loss_polynomial(second)
    roots = [] if difference.is_zero else difference.real_roots()
    return in_order(tidy(r) for r in roots if sign(r - low) > 0 and sign(high - r) > 0)


def in_order(numbers: Iterable[Exact]) -> list[Exact]:
    """Distinct exact numbers, ascending."""
    ordered = sorted(numbers, key=by_size)
    return [next(equals) for _, equals in groupby(ordered, key=by_size)]


def point_between(low: Exact, high: Exact) -> Fraction:
    """A rational number strictly between two exact ones."""
    if sign(high - low) <= 0:
        raise ValueError(f"the interval from {low} to {high} is empty; give the lower end first")
    middle = tidy((low + high) / 2)
    digits = 1
    while sign(rational_below(middle, digits) - low) <= 0:
        digits *= 2
    return rational_below(middle, digits)
