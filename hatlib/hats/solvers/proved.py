"""The games whose best sets are proved: by enumeration, by a certificate, or by layers."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache

import numpy as np
from numpy.typing import NDArray

from hatlib.exact import by_size, sign, tidy
from hatlib.hats.adequate import AdequateSet
from hatlib.hats.cube import MAX_ENUMERATED, Cube
from hatlib.hats.evidence import Evidence
from hatlib.hats.proof.layers import smallest_set
from hatlib.hats.proof.stored import certified_sets
from hatlib.hats.scoring import Rows
from hatlib.hats.sets.by_pattern import sets_with_pattern_of
from hatlib.hats.sets.listing import smallest_sets
from hatlib.hats.sets.minimal import minimal_sets
from hatlib.hats.solvers.weights import is_rational, products, rough_products, whole_rows, win_of

_LISTED_TEAMS = 6, 7  # eight players have too many best sets
# A sum of at most 32 non-negative floats is off by far less than this, relatively and absolutely.
_MARGIN, _UNDERFLOW = 1e-9, 1e-300


def proved_set(rows: Rows) -> tuple[AdequateSet, Evidence] | None:
    """An optimal set and what proves it so, if anything does."""
    cube = Cube(len(rows), len(rows[0]))
    if cube.size <= MAX_ENUMERATED:
        return next(cheapest_sets(rows)), Evidence.EXHAUSTIVE
    if is_proved_by_layers(rows):
        return AdequateSet(smallest_set(cube.players)), Evidence.EXHAUSTIVE
    if best := best_certified(rows):
        return best[0], Evidence.CERTIFICATE
    return None


def is_proved_by_layers(rows: Rows) -> bool:
    return list(map(tuple, rows)) == [(Fraction(1, 3),) * 3] * 4


def optimal_sets(rows: Rows) -> list[AdequateSet]:
    """All the minimal sets that win most: the smallest first, then in lexicographic order."""
    cube = Cube(len(rows), len(rows[0]))
    if cube.size <= MAX_ENUMERATED:
        return list(cheapest_sets(rows))
    best = best_certified(rows) if cube.players in _LISTED_TEAMS else []
    if not best or 0 in rows[0]:
        raise ValueError(
            f"all the optimal sets are listed for at most {MAX_ENUMERATED} configurations, and for "
            f"six or seven equal players with two colours and 0 < p < 1; this game has {cube}, "
            "and solve() finds one good set"
        )
    if rows[0][0] == rows[0][1]:
        return smallest_sets(cube)
    from hatlib.hats.proof.ties import rule_out_ties

    rule_out_ties(cube.players)  # so every best set has the pattern of a certified one
    flip = _likeliest(rows)
    examples = [_flipped(members, flip) for members in best]
    alike = (members for each in examples for members in sets_with_pattern_of(cube.players, each))
    return sorted((_flipped(members, flip) for members in alike), key=_smallest_first)


def cheapest_sets(rows: Rows) -> Iterator[AdequateSet]:
    """The minimal sets of least probability: the smallest first, then in lexicographic order.

    Floats discard only the sets that are dearer beyond any rounding. The rest are compared exactly.
    """
    cube = Cube(len(rows), len(rows[0]))
    family = minimal_sets(cube)
    rough = rough_products(rows)
    left, right = ((parts @ rough[half]).take(which) for half, parts, which in _halves(cube))
    costs = left + right
    close = np.flatnonzero(costs <= costs.min() * (1 + _MARGIN) + _UNDERFLOW)
    if len(close) > 1:
        close = close[_exactly_cheapest(rows, family.members[close])]
        close = close[np.argsort(family.members[close].sum(axis=1), kind="stable")]
    return map(family.at, close.tolist())


@cache
def _halves(cube: Cube) -> list[tuple[slice, NDArray[np.float64], NDArray[np.intp]]]:
    """The sets cut in two. Few halves are distinct, and each of those is priced once."""
    members = minimal_sets(cube).members
    halves = []
    for half in slice(0, cube.size // 2), slice(cube.size // 2, None):
        bits = members[:, half]
        keys = bits @ (1 << np.arange(bits.shape[1], dtype=np.uint16))
        _, first, which = np.unique(keys, return_index=True, return_inverse=True)
        halves.append((half, bits[first].astype(float), which))
    return halves


def _exactly_cheapest(rows: Rows, members: NDArray[np.uint8]) -> list[bool]:
    weights = products(whole_rows(rows)) if is_rational(rows) else list(map(tidy, products(rows)))
    # Sets with equally many members of each weight are priced together.
    distinct = list(dict.fromkeys(weights))
    kinds = np.eye(len(distinct), dtype=np.uint8)[[distinct.index(weight) for weight in weights]]
    tallies = list(map(tuple, (members @ kinds).tolist()))
    costs = {
        tally: sum(count * weight for count, weight in zip(tally, distinct, strict=True))
        for tally in set(tallies)
    }
    least = min(costs.values(), key=by_size)
    cheapest = {tally for tally, cost in costs.items() if sign(cost - least) == 0}
    return [tally in cheapest for tally in tallies]


def best_certified(rows: Rows) -> list[AdequateSet]:
    """Those of a certificate's sets that win most. The players must be equal but for flips."""
    if len(rows[0]) > 2:
        return []
    likelier = [max(row, key=by_size) for row in rows]
    if any(sign(chance - likelier[0]) for chance in likelier):
        return []
    sets = [_flipped(members, _likeliest(rows)) for members in certified_sets(len(rows)) or ()]
    wins = {members: win_of(rows, members) for members in sorted(sets, key=_smallest_first)}
    most = max(wins.values(), key=by_size, default=0)
    return [members for members, win in wins.items() if sign(win - most) == 0]


def _likeliest(rows: Rows) -> int:
    """The configuration that a certificate calls 0."""
    return Cube(len(rows)).code(int(sign(q - p) > 0) for p, q in rows)


def _flipped(members: tuple[int, ...], flip: int) -> AdequateSet:
    return AdequateSet(sorted(member ^ flip for member in members))


def _smallest_first(members: AdequateSet) -> tuple[int, AdequateSet]:
    return len(members), members
