"""Local search for a cheap adequate set with two colours, among the unions of a group's orbits.

A random group of symmetries cuts the cube into a few hundred orbits, and a set made of those is
far easier to find. Floats guide all of this; the caller checks and prices each set exactly.
"""

import math
import random
from bisect import bisect
from collections.abc import Callable, Iterator
from itertools import count, islice

import numpy as np
from numpy.typing import NDArray

from hatlib.hats.sets.pruning import Mask
from hatlib.hats.solvers.best import best_flip
from hatlib.hats.solvers.weights import Chances, Floats, rough_products

Numbers = NDArray[np.intp]

_STEPS = 300  # in a round, after which the caller may look at the clock
_ROUNDS = 1, 2, 7, 20, 40  # only the best quarter of the groups go on from each stage to the next
_GROUPS_PER_POLISH, _POLISH_ROUNDS = 40, 20
_ORBITS = 100, 1500  # the range in which a group's limit is drawn
_LEAST = 1e-30  # a price of 0 could not be divided by


def local_search(
    rows: Chances, best_so_far: Callable[[], Mask], seed: int = 0
) -> Iterator[Mask | None]:
    """An endless search, which after each round gives the set that it has just improved, if any."""
    players, chances = len(rows), rough_products(rows)
    # With dice of their own, the groups that are tried do not depend on what else has been found.
    dice, polish_dice = random.Random(seed), random.Random(seed)
    results: list[list[float]] = [[] for _ in _ROUNDS]  # of each stage, in order
    for trial in count():
        if trial % _GROUPS_PER_POLISH == 0:  # with no symmetry, from the best set
            cover = Cover(np.arange(2**players), chances, polish_dice, best_so_far())
            for _ in range(_POLISH_ROUNDS):
                yield best_flip(rows, cover.best_set()) if cover.improve(_STEPS) else None
        cover, loss = Cover(random_orbits(players, dice), chances, dice), 1.0
        for rounds, losses in zip(_ROUNDS, results, strict=True):
            for _ in range(rounds):
                losing = best_flip(rows, cover.best_set()) if cover.improve(_STEPS) else None
                if losing is not None:
                    loss = min(loss, chances[losing].sum() * (1 + 1e-9 * dice.random()))  # no ties
                yield losing
            losses.insert(rank := bisect(losses, loss), loss)
            if rank >= len(losses) // 4:
                break


def random_orbits(players: int, dice: random.Random) -> Numbers:
    """Each configuration's orbit, numbered from 0, under a random group that is not too large."""
    size, flips = 2**players, dice.random() < 0.5
    most = min(math.exp(dice.uniform(*map(math.log, _ORBITS))), 0.7 * size)
    first = np.arange(size)
    group: list[Numbers] = []
    for _ in range(100):
        tried = [*group, _random_symmetry(players, dice, flips)]
        merged = _first_in_orbit(first, tried)
        if (orbits := np.count_nonzero(merged == np.arange(size))) >= most / 4:
            first, group = merged, tried
            if orbits <= most:
                break
    return np.unique(first, return_inverse=True)[1]


def _random_symmetry(players: int, dice: random.Random, flips: bool) -> Numbers:
    """Where each configuration goes under some cycles of equal length, perhaps with flips."""
    length = dice.choice([n for n in (1, 2, 2, 2, 3, 3, 3, 4, 5, 6, 7) if n <= players])
    order, target = dice.sample(range(players), players), list(range(players))
    for cycle in range(players // length - (dice.random() < 0.3)):
        moved = order[cycle * length : (cycle + 1) * length]
        for old, new in zip(moved, moved[1:] + moved[:1], strict=True):
            target[old] = new
    image = np.array([dice.getrandbits(players) if flips else 0])
    for bit in target:
        image = np.concatenate([image, image ^ 1 << bit])
    return image


def _first_in_orbit(first: Numbers, group: list[Numbers]) -> Numbers:
    while True:
        lower = first
        for image in group:
            lower = np.minimum(lower, lower[image])
        if np.array_equal(lower, first):
            return first
        first = lower[lower]


class Cover:
    """A cover of the orbits, improved by local search with row weights.

    A step adds the best orbit for a random gap, drops orbits until the cost is below the record,
    and makes each remaining gap weigh more, so that the search does not stay in one place.
    """

    def __init__(
        self, orbit: Numbers, chances: Floats, dice: random.Random, start: Mask | None = None
    ) -> None:
        self.orbit, self.dice = orbit, dice
        firsts = np.unique(orbit, return_index=True)[1]
        moves = np.array([0, *(1 << bit for bit in range(len(orbit).bit_length() - 1))])
        near = orbit[firsts[:, None] ^ moves]  # an orbit covers just those that cover it
        prices = np.maximum(np.bincount(orbit, chances), _LEAST)
        self.near: list[tuple[int, ...]] = [tuple(set(row)) for row in near.tolist()]
        self.price: list[float] = prices.tolist()
        self.unit: list[float] = np.maximum(chances[firsts], _LEAST).tolist()  # of weight
        self.weight, self.gap_weight = self.unit.copy(), self.unit.copy()
        self.gaps = set(range(len(firsts)))
        self.covers = [0] * len(firsts)
        self.holder = [0] * len(firsts)  # the XOR of the members that cover each
        self.dropped_at = [-1] * len(firsts)
        self.worth: dict[int, float] = {}  # by member, oldest first: what it alone covers, by price
        self.step, self.cost, self.record = 0, 0.0, math.inf
        self.best: list[int] = []
        for member in [] if start is None else np.unique(orbit[start]).tolist():
            self._add(member)

    def best_set(self) -> Mask:
        chosen = np.zeros(len(self.near), bool)
        chosen[self.best] = True
        return chosen[self.orbit]

    def improve(self, steps: int) -> bool:
        """Take so many steps, after those that the first cover needs. True if the record fell."""
        gaps, worth, before = self.gaps, self.worth, self.record
        while steps > 0:
            self.step += 1
            if gaps:
                self._add(self._best_for(self.dice.choice(list(gaps))))
            while worth:
                if not gaps and self.cost < self.record:
                    self.record, self.best = self.cost * (1 - 1e-9), list(worth)
                if self.cost < self.record:
                    break
                older = islice(worth, max(len(worth) - 1, 1))
                self._drop(min(older, key=worth.__getitem__))
            if self.best:
                steps -= 1
                for gap in gaps:
                    self.gap_weight[gap] = self.weight[gap] = self.weight[gap] + self.unit[gap]
        return self.record < before

    def _best_for(self, gap: int) -> int:
        """The orbit that covers most for its price; not one just dropped, and else the oldest."""
        near, price, dropped_at = self.near, self.price, self.dropped_at
        weigh, last = self.gap_weight.__getitem__, self.step - 1
        merits = [
            (dropped_at[way] < last, sum(map(weigh, near[way])) / price[way], -dropped_at[way], way)
            for way in near[gap]
        ]
        return max(merits)[-1]

    def _add(self, member: int) -> None:
        covers, holder, weight, alone = self.covers, self.holder, self.weight, 0.0
        for row in self.near[member]:
            if not covers[row]:
                alone += weight[row]
                self.gaps.remove(row)
                self.gap_weight[row] = 0
            elif covers[row] == 1:
                self.worth[holder[row]] -= weight[row] / self.price[holder[row]]
            covers[row] += 1
            holder[row] ^= member
        self.worth[member] = alone / self.price[member]
        self.cost += self.price[member]

    def _drop(self, member: int) -> None:
        covers, holder, weight = self.covers, self.holder, self.weight
        del self.worth[member]
        self.cost -= self.price[member]
        self.dropped_at[member] = self.step
        for row in self.near[member]:
            covers[row] -= 1
            holder[row] ^= member
            if not covers[row]:
                self.gaps.add(row)
                self.gap_weight[row] = weight[row]
            elif covers[row] == 1:
                self.worth[holder[row]] += weight[row] / self.price[holder[row]]
