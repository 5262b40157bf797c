"""Renumbering the players, and flipping their colours."""

from collections.abc import Iterable
from itertools import permutations
from operator import mul

from hatlib.hats.adequate import AdequateSet
from hatlib.hats.cube import Cube

Permutation = tuple[int, ...]  # player i takes the number permutation[i - 1]


def renumber(cube: Cube, hats: Iterable[tuple[int, ...]], permutation: Permutation) -> AdequateSet:
    """The configurations with these hats, once the players have their new numbers."""
    strides = [cube.stride(number) for number in permutation]
    return AdequateSet(sorted(sum(map(mul, each, strides)) for each in hats))


def orbit(cube: Cube, members: tuple[int, ...]) -> dict[AdequateSet, Permutation]:
    """Each renumbering of a set, in order, with a permutation that moves the fewest players."""
    hats = [cube.hats(member) for member in members]
    reached: dict[AdequateSet, Permutation] = {}
    for permutation in sorted(permutations(range(1, cube.players + 1)), key=_players_moved):
        reached.setdefault(renumber(cube, hats, permutation), permutation)
    return dict(sorted(reached.items()))


def orbits(
    cube: Cube, sets: Iterable[tuple[int, ...]], flips: bool = False
) -> list[list[AdequateSet]]:
    """The orbits that these sets lie in. With `flips`, any player's two colours may be swapped."""
    if flips and cube.colours != 2:
        raise ValueError(f"flips are for two colours, not {cube.colours}")
    masks = range(cube.size if flips else 1)
    found: list[list[AdequateSet]] = []
    seen: set[tuple[int, ...]] = set()
    for members in sets:
        if members not in seen:
            images = orbit(cube, members)
            flipped = {AdequateSet(sorted(m ^ mask for m in s)) for s in images for mask in masks}
            found.append(sorted(flipped))
            seen |= flipped
    return found


def cycle_notation(permutation: Permutation) -> str:
    """Such as (1 3)(2 4 5), where each player takes the next one's number. The identity is ()."""
    from sympy import combinatorics

    cycles = combinatorics.Permutation([0, *permutation]).cyclic_form
    return "".join(f"({' '.join(map(str, cycle))})" for cycle in cycles) or "()"


def _players_moved(permutation: Permutation) -> int:
    return sum(player != number for player, number in enumerate(permutation, 1))
