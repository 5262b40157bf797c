"""The adequate sets that share a pattern, for two colours."""

from collections.abc import Iterator
from functools import cache

from hatlib.hats.adequate import AdequateSet
from hatlib.hats.sets.masks import mask_of, members_of


@cache
def sets_with_pattern_of(players: int, example: AdequateSet) -> tuple[AdequateSet, ...]:
    """Every adequate set that has as many members as `example` with each number of ones.

    None may have a member to spare, which is so if the pattern is optimal at some 0 < p < 1.
    """
    places = range(2**players)
    balls = [mask_of([c, *(c ^ 1 << bit for bit in range(players))]) for c in places]
    levels = [mask_of(c for c in places if c.bit_count() == k) for k in range(players + 1)]
    quotas = [(mask_of(example) & level).bit_count() for level in levels]

    def can_cover(gaps: int) -> bool:
        """A member covers itself, and so many configurations on the levels below and above."""
        padded = [0, *quotas, 0]
        for k, level in enumerate(levels):
            reach = padded[k] * (players - k + 1) + padded[k + 1] + padded[k + 2] * (k + 1)
            if (gaps & level).bit_count() > reach:
                return False
        return True

    def extend(chosen: int, allowed: int, gaps: int) -> Iterator[int]:
        if not gaps:
            yield chosen
            return
        fewest = min([balls[gap] & allowed for gap in members_of(gaps)], key=int.bit_count)
        for way in members_of(fewest):
            allowed &= ~(1 << way)
            k, left = way.bit_count(), gaps & ~balls[way]
            quotas[k] -= 1
            if can_cover(left):
                still = allowed if quotas[k] else allowed & ~levels[k]
                yield from extend(chosen | 1 << way, still, left)
            quotas[k] += 1

    wanted = sum(level for level, quota in zip(levels, quotas, strict=True) if quota)
    return tuple(AdequateSet(members_of(mask)) for mask in extend(0, wanted, mask_of(places)))
