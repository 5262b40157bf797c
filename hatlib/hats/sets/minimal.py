"""Every minimal adequate set of a small game, found for all partial sets at once.

A set is a 32-bit mask. Configurations are decided one at a time, in or out, and a partial set is
dropped as soon as it cannot become adequate, or has a member that cannot stay necessary.
"""

from functools import cache, reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hatlib.hats.adequate import AdequateSet
from hatlib.hats.cube import MAX_ENUMERATED, Cube

Masks = NDArray[np.uint32]


class MinimalSets(NamedTuple):
    members: NDArray[np.uint8]  # a row of 0s and 1s per set, the sets in lexicographic order
    nodes: int  # the partial sets that were examined

    def at(self, index: int) -> AdequateSet:
        return AdequateSet(self.members[index].nonzero()[0].tolist())


@cache
def minimal_sets(cube: Cube) -> MinimalSets:
    if cube.size > MAX_ENUMERATED:
        raise ValueError(
            f"{cube} make {cube.size:,} configurations, with too many minimal sets to go through; "
            f"the limit is {MAX_ENUMERATED} configurations"
        )
    directions = [_Direction(cube, player) for player in range(1, cube.players + 1)]
    everything = undecided = (1 << cube.size) - 1
    partial: Masks = np.zeros(1, np.uint32)
    nodes = 0
    # Working outwards from one corner completes neighbourhoods early, so less survives.
    for place in sorted(range(cube.size), key=lambda place: sum(cube.hats(place))):
        undecided ^= 1 << place
        partial = np.concatenate([partial, partial | np.uint32(1 << place)])
        nodes += len(partial)
        # Blocks that fit the processor's cache are several times faster than one long array.
        blocks = np.array_split(partial, len(partial) // 16384 + 1)
        partial = np.concatenate([_viable(b, undecided, everything, directions) for b in blocks])
    # Swapping colour c with Q-1-c reverses every mask and maps the family to itself. So the
    # leading bit may stand for configuration 0, and then descending order is lexicographic.
    ordered = np.sort(partial)[::-1].astype(">u4")
    bits = np.unpackbits(ordered.view(np.uint8)).reshape(-1, 32)
    return MinimalSets(bits[:, 32 - cube.size :], nodes)


class _Direction:
    """Moves whole sets along one player's lines."""

    def __init__(self, cube: Cube, player: int) -> None:
        stride = cube.stride(player)
        self.turns: list[tuple[Any, ...]] = []
        # Taking a step from a player's colour moves most bits down, and those that wrap up.
        for step in range(1, cube.colours):
            wrapping = sum(1 << c for c in range(cube.size) if cube.hats(c)[player - 1] < step)
            others = (1 << cube.size) - 1 - wrapping
            up, down = (cube.colours - step) * stride, step * stride
            self.turns.append(tuple(map(np.uint32, (wrapping, up, others, down))))

    def _turned(self, sets: Masks) -> list[Masks]:
        return [
            (sets & wrapping) << up | (sets & others) >> down
            for wrapping, up, others, down in self.turns
        ]

    def all_others_in(self, sets: Masks) -> Masks:
        return reduce(np.bitwise_and, self._turned(sets))

    def some_other_in(self, sets: Masks) -> Masks:
        return reduce(np.bitwise_or, self._turned(sets))


def _viable(sets: Masks, undecided: int, everything: int, directions: list[_Direction]) -> Masks:
    fullest = sets | np.uint32(undecided)
    could_cover = [direction.all_others_in(fullest) for direction in directions]
    covers = [direction.all_others_in(sets) for direction in directions]
    once, twice = np.zeros_like(sets), np.zeros_like(sets)
    for cover in covers:
        twice |= once & cover
        once |= cover
    # A member is necessary if nothing else covers it, or if it is part of a winner's only line.
    necessary = ~once
    settled = sets | twice
    for direction, cover, hope in zip(directions, covers, could_cover, strict=True):
        necessary |= direction.some_other_in(hope & ~(settled | (once ^ cover)))
    can_be_adequate = reduce(np.bitwise_or, could_cover, fullest) == everything
    viable: Masks = sets[can_be_adequate & (sets & ~necessary == 0)]
    return viable
