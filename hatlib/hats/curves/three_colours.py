"""Three players and three colours, whose probabilities are p >= q >= r."""

from functools import cache
from itertools import product

import numpy as np
import sympy

from hatlib.hats.adequate import AdequateSet
from hatlib.hats.cube import Cube
from hatlib.hats.sets.minimal import minimal_sets

CHANCES = sympy.symbols("p q r")


@cache
def contenders() -> tuple[tuple[AdequateSet, sympy.Expr], ...]:
    """Sets, with their losses, among which is a best one for every p >= q >= r.

    With a = p - q, b = q - r and c = r, none negative, each loss is a cubic in a, b and c. A set
    is dropped when another has no larger coefficient.
    """
    a, b, c = steps = sympy.symbols("a b c")
    cubics = [
        sympy.Poly(sympy.prod(hats), steps) for hats in product([a + b + c, b + c, c], repeat=3)
    ]
    terms = cubics[0].monoms()
    weights = np.array([[int(cubic.coeff_monomial(term)) for term in terms] for cubic in cubics])
    family = minimal_sets(Cube(3, 3))
    losses, first = np.unique(family.members @ weights, axis=0, return_index=True)
    kept: list[int] = []
    for index, loss in enumerate(losses):  # ascending, so a set comes before those that it beats
        if not (losses[kept] <= loss).all(axis=1).any():
            kept.append(index)
    chances = [sympy.prod(hats) for hats in product(CHANCES, repeat=3)]
    sets = sorted(family.at(first[index]) for index in kept)
    return tuple((members, sum(chances[member] for member in members)) for members in sets)
