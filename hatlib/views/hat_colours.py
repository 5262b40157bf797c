"""The names that a teacher gives to the two colours of hat."""

import re
from typing import NamedTuple

from hatlib.inputs import quote
from hatlib.lists import typed_entries

# Up to 20 characters. The first is a letter or a digit, and the only ASCII signs are ' and -.
_NAME = re.compile(r"[^\W_][^!-&(-,./:-@[-`{-~]{0,19}")


class Colours(NamedTuple):
    """The names of the two colours of hat."""

    first: str
    second: str

    @property
    def letters(self) -> tuple[str, str]:
        """Their initials; where those are alike, the second takes a later letter."""
        initial = self.first[0].upper()
        others = (c for c in f"{self.second.upper()}XY" if c.isalnum() and c != initial)
        return initial, next(others)

    @property
    def are_printable(self) -> bool:
        """Whether paper and ink are these very colours, so that a hat can be drawn as it is."""
        return (self.first.casefold(), self.second.casefold()) == ("white", "black")

    def __str__(self) -> str:
        return ", ".join(self)


def read_colours(value: object, name: str = "colours") -> Colours:
    """Two names, as a pair or as text like "red, blue"."""
    if isinstance(value, tuple | list):
        names = [str(each).strip() for each in value]
    else:
        text = str(value).strip("()[] ")
        parts = typed_entries(text, r"[,;/]| and ")
        if len(parts) < 2:
            parts = text.split()
        names = [each.strip("\"' ") for each in parts]
    plain = all(_NAME.fullmatch(each) for each in names)
    if len(names) != 2 or not plain or names[0].casefold() == names[1].casefold():
        raise ValueError(
            f'{name} = {quote(value)} will not do; give two different words, like "red, blue"'
        )
    return Colours(*names)
