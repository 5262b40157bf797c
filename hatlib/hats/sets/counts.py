"""How many candidates each method must consider, for N players and two colours."""

from decimal import Decimal
from typing import NamedTuple


class Power(NamedTuple):
    """A number that may be too long to write out."""

    base: int
    exponent: int

    @property
    def decimal(self) -> Decimal:
        return Decimal(self.base) ** self.exponent


def strategy_counts(players: int) -> dict[str, Power]:
    """The three counts of van Uem's section 3.1."""
    sights = 2 ** (players - 1)
    return {
        "all matrices": Power(3, sights * players),
        "Krzywkowski": Power(3, (sights - 2) * players),
        "all subsets": Power(2, 2**players),
    }
