"""The probabilities of configurations, for the solvers."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hatlib.exact import Exact, tidy
from hatlib.hats.cube import Cube
from hatlib.hats.scoring import Rows

DIGITS = 15  # to which an irrational probability is rounded

Chances = Sequence[Sequence[Fraction]]  # rows with no irrational entry
Floats = NDArray[np.float64]


def products(rows: Iterable[Sequence[Any]]) -> list[Any]:
    """Each configuration's weight, from the weight of each player's colours."""
    weights = [1]
    for row in rows:
        weights = [weight * chance for weight in weights for chance in row]
    return weights


def rough_products(rows: Rows) -> Floats:
    return np.array(products([[float(chance) for chance in row] for row in rows]))


def is_rational(rows: Rows) -> bool:
    return all(isinstance(chance, Fraction) for row in rows for chance in row)


def whole_rows(rows: Rows) -> list[list[int]]:
    """Rational probabilities scaled to whole numbers, each player's by its own denominator."""
    scales = [math.lcm(*(chance.denominator for chance in row)) for row in rows]
    return [
        [chance.numerator * (scale // chance.denominator) for chance in row]
        for row, scale in zip(rows, scales, strict=True)
    ]


def win_of(rows: Rows, losing: Iterable[int]) -> Exact:
    """One minus the probability of a set of configurations."""
    words = map(Cube(len(rows), len(rows[0])).hats, losing)
    if is_rational(rows):
        whole = whole_rows(rows)
        loss = sum(math.prod(map(list.__getitem__, whole, hats)) for hats in words)
        return 1 - Fraction(loss, math.prod(map(sum, whole)))
    # Irrational products are slow, so equal ones are formed once.
    factors = (Counter(row[hat] for row, hat in zip(rows, hats, strict=True)) for hats in words)
    terms = Counter(frozenset(factor.items()) for factor in factors)
    return tidy(1 - sum(n * math.prod(c**k for c, k in powers) for powers, n in terms.items()))
