"""Sets of configurations as bit masks, and the symmetries of a two-colour cube acting on them."""

from collections.abc import Iterable
from functools import cache
from itertools import combinations

Swap = tuple[int, int]  # each configuration in a mask changes places with the one so much higher
Teams = tuple[int, ...]  # masks of players; those in one team may be renumbered among themselves


def mask_of(members: Iterable[int]) -> int:
    return sum(1 << member for member in members)


def members_of(mask: int) -> list[int]:
    members = []
    while mask:
        members.append(highest := mask.bit_length() - 1)
        mask ^= 1 << highest
    return members[::-1]


def swapped(mask: int, swaps: Iterable[Swap]) -> int:
    for lower, distance in swaps:
        differing = (mask >> distance ^ mask) & lower
        mask ^= differing | differing << distance
    return mask


def images_of(players: int, member: int, teams: Teams | None) -> list[int]:
    """A configuration's images under renumbering within teams, or with no teams under flips."""
    if teams is None:
        return list(range(2**players))
    images = [0]
    for team in teams:
        parts = _parts(team, (team & member).bit_count())
        images = [image | part for image in images for part in parts]
    return images


def exchange(players: int, first: int, second: int, teams: Teams | None) -> list[Swap]:
    """One of those symmetries, which exchanges two members of an orbit and is its own inverse."""
    zero = _wearing_zero(players)
    if teams is None:
        return [(zero[bit], 1 << bit) for bit in members_of(first ^ second)]
    swaps = []
    for team in teams:
        leaving, coming = members_of(team & first & ~second), members_of(team & second & ~first)
        for low, high in map(sorted, zip(leaving, coming, strict=True)):
            swaps.append((zero[high] & ~zero[low], (1 << high) - (1 << low)))
    return swaps


def split(teams: Teams, member: int) -> Teams:
    """The teams whose renumberings also fix this configuration."""
    return tuple(part for team in teams for part in (team & member, team & ~member) if part)


@cache
def _parts(team: int, ones: int) -> list[int]:
    return [mask_of(bits) for bits in combinations(members_of(team), ones)]


@cache
def _wearing_zero(players: int) -> list[int]:
    """For each bit of a configuration, the mask of the configurations in which it is 0."""
    return [mask_of(c for c in range(2**players) if not c >> bit & 1) for bit in range(players)]
