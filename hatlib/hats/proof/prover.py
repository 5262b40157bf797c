"""Find the best sets for every p, and write down why nothing is better.

The prover keeps a pool of adequate sets. On an interval of p it tries to prove that the pool's
best is the best of all. A failed proof yields a new set for the pool, and an interval in which
the pool's sets are too close to tell apart is split at its mediant. Nothing here is trusted:
the checker, which shares no code with it, has the last word.
"""

from fractions import Fraction
from functools import reduce
from math import comb
from operator import xor
from typing import Any

import numpy as np

from hatlib.hats.cube import pattern_of
from hatlib.hats.proof.tree import Case, CheaperSet, Members, TreeSearch


def prove(players: int) -> dict[str, Any]:
    """A certificate for Psi(players, p), ready to be saved as JSON."""
    search = TreeSearch(players)
    pool = _hamming_cosets(players)
    claims: list[Members] = []
    intervals = []
    pending = [(Fraction(1, 2), Fraction(1))]
    while pending:
        low, high = pending[-1]
        weightings = _bernstein(players, low, high)
        costs = {members: _costs(players, members, weightings) for members in pool}
        first = min(pool, key=lambda members: costs[members])  # best just above `low`
        last = min(pool, key=lambda members: costs[members][::-1])  # best just below `high`
        rivals = [costs[members] for members in pool if members != last]
        if any(a < b for rival in rivals for a, b in zip(rival, costs[first], strict=True)):
            middle = Fraction(low.numerator + high.numerator, low.denominator + high.denominator)
            pending[-1:] = [(middle, high), (low, middle)]
            continue
        known = list(dict.fromkeys([*claims, first, last]))
        trees: dict[int, Case] = {}
        try:
            for k in reversed(range(players + 1)):
                spared = (known.index(last), last) if costs[last][k] < costs[first][k] else None
                trees[k] = search.prove(weightings[k], costs[first][k], spared)
        except CheaperSet as found:
            if found.members in pool:
                raise RuntimeError(f"rounding defeated the proof on [{low}, {high}]") from None
            pool.append(found.members)
            continue
        claims = known
        roots = [trees[k] for k in sorted(trees)]
        intervals.append(
            {"from": str(low), "to": str(high), "claim": claims.index(first), "trees": roots}
        )
        pending.pop()
    stated = [{"set": list(members), "win": _win(players, members)} for members in claims]
    return {"format": 1, "players": players, "claims": stated, "intervals": intervals}


def _hamming_cosets(players: int) -> list[Members]:
    """The first guesses: the longest Hamming code that fits and a coset, other players ignored."""
    length = 2 ** ((players + 1).bit_length() - 1) - 1
    syndromes = [
        reduce(xor, (place for place in range(1, length + 1) if word >> (players - place) & 1), 0)
        for word in range(2**players)
    ]
    return [tuple(word for word, s in enumerate(syndromes) if s == coset) for coset in (0, 1)]


def _bernstein(players: int, low: Fraction, high: Fraction) -> list[list[int]]:
    """For each k and z, the coefficient of t^k in (a + ct)^z (b + dt)^(players - z)."""
    zero = np.array([low.numerator, high.numerator], object)
    one = np.array([low.denominator, high.denominator], object) - zero
    products = [reduce(np.convolve, [zero] * z + [one] * (players - z)) for z in range(players + 1)]
    return [list(weights) for weights in zip(*products, strict=True)]


def _costs(players: int, members: Members, weightings: list[list[int]]) -> list[int]:
    pattern = pattern_of(players, members)
    return [sum(weights[z] * count for z, count in enumerate(pattern)) for weights in weightings]


def _win(players: int, members: Members) -> list[int]:
    """The coefficients of 1, p, p^2, ... in the set's chance of a win."""
    pattern = pattern_of(players, members)
    constant, *others = (
        sum(pattern[z] * (-1) ** (k - z) * comb(players - z, k - z) for z in range(k + 1))
        for k in range(players + 1)
    )
    return [1 - constant, *(-loss for loss in others)]
