"""Configurations and S-codes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from hatlib.inputs import counted, read_whole

MAX_CONFIGURATIONS = 65_536
MAX_ENUMERATED = 32  # up to here, every minimal adequate set is listed

Pattern = tuple[int, ...]  # how many members of a set have 0, 1, ..., N hats of colour 0


@dataclass(frozen=True)
class Cube:
    """All the ways to put hats on players 1..N.

    A configuration is an integer in base `colours`, with player 1 as its leading digit.
    """

    players: int
    colours: int = 2

    @classmethod
    def read(cls, players: object, colours: object = 2) -> "Cube":
        """A cube from a user's values, within the limit on size."""
        cube = cls(read_whole(players, "players", 1), read_whole(colours, "colours", 2))
        if cube.players >= MAX_CONFIGURATIONS.bit_length() or cube.size > MAX_CONFIGURATIONS:
            raise ValueError(
                f"{cube} make more than {MAX_CONFIGURATIONS:,} configurations, the limit; "
                "use fewer players or colours"
            )
        return cube

    def __str__(self) -> str:
        return f"{counted(self.players, 'player')} and {counted(self.colours, 'colour')}"

    @property
    def size(self) -> int:
        return int(self.colours**self.players)

    @property
    def sights(self) -> int:
        """How many S-codes each player has."""
        return self.size // self.colours

    def stride(self, player: int) -> int:
        """The place value of a player's digit."""
        return int(self.colours ** (self.players - player))

    def hats(self, configuration: int) -> tuple[int, ...]:
        digits = []
        for _ in range(self.players):
            configuration, digit = divmod(configuration, self.colours)
            digits.append(digit)
        return tuple(reversed(digits))

    def code(self, hats: Iterable[int]) -> int:
        """The number with these digits: a configuration, or the S-code of the hats seen."""
        number = 0
        for hat in hats:
            number = number * self.colours + hat
        return number

    def s_code(self, configuration: int, player: int) -> int:
        """What a player sees: the configuration without that player's digit."""
        stride = self.stride(player)
        return configuration // (stride * self.colours) * stride + configuration % stride

    def seen(self, s_code: int) -> tuple[int, ...]:
        return self.hats(s_code)[1:]

    def line(self, player: int, s_code: int) -> range:
        """The configurations that look alike to a player, in order of that player's colour."""
        stride = self.stride(player)
        first = s_code // stride * stride * self.colours + s_code % stride
        return range(first, first + stride * self.colours, stride)

    def word(self, hats: int | Sequence[int]) -> str:
        """A configuration or some hats, written as digits."""
        digits = self.hats(hats) if isinstance(hats, int) else hats
        return (" " if self.colours > 10 else "").join(map(str, digits))


def pattern_of(players: int, members: Iterable[int], colours: int = 2) -> Pattern:
    cube = Cube(players, colours)
    zeros = [cube.hats(member).count(0) for member in members]
    return tuple(map(zeros.count, range(players + 1)))
