"""From a name as typed to the name as declared: players, cards, categories and keys."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property
from numbers import Real
from typing import Any

from hatlib.clue.records import is_table
from hatlib.clue.rules import MOST_CARDS
from hatlib.inputs import nearest, quote
from hatlib.lists import entries, is_collection, typed_entries

LONGEST_NAME = 100

_TITLE = re.compile(
    r"^(the|miss|mrs|ms|mr|mister|madame?|mme|monsieur|sir|lady|lord|doctor|dr|professor|prof"
    r"|reverend|rev|colonel|col|sergeant|sgt|captain|capt|inspector|chef|mayor|solicitor)\b"
)
_SAME_CARD = [
    {"scarlet", "scarlett"},
    {"gray", "grey"},
    {"dagger", "knife"},
    {"leadpipe", "leadpiping", "pipe"},
    {"revolver", "gun", "pistol"},
    {"wrench", "spanner"},
    {"billiard", "billiards"},
]


def _spelling(value: Any, kind: str) -> str:
    is_number: bool = isinstance(value, Real) and not isinstance(value, bool)
    if is_number and abs(value) < 10**18:
        value = str(value).removesuffix(".0")
    if not isinstance(value, str):
        raise ValueError(f"a {kind} is a {type(value).__name__} here; write its name in quotes")
    if len(value) > LONGEST_NAME or not value.strip():
        raise ValueError(f"{kind} {quote(value)} needs a name of 1 to {LONGEST_NAME} characters")
    name = " ".join(unicodedata.normalize("NFC", value).split())
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise ValueError(f"{kind} {quote(value)} has a control character in it; retype it")
    return name


def outline(name: str) -> str:
    """A name without its case, accents and punctuation, unless that would change a number."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    plain = "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf"))
    return re.sub(r"(?<!\d)[ ._'’]|[ ._'’](?!\d)|-(?!\d)", "", plain)


def listed(values: Any, key: str) -> list[Any]:
    """The names in a list, a series or a text with commas. One name may stand alone."""
    if isinstance(values, str):
        values = typed_entries(values)
    elif isinstance(values, Mapping) or getattr(values, "ndim", 1) != 1:
        raise ValueError(f'{key} must be a list of names, such as ["Rope", "Hall"]')
    names = entries(values, key, ordered=False) if is_collection(values) else [values]
    if len(names) > MOST_CARDS:
        raise ValueError(f"{key} has too many names; the limit is {MOST_CARDS}")
    return names


def as_table(values: object, key: str) -> Mapping[Any, Any]:
    if not isinstance(values, Mapping):
        raise ValueError(f"{key} must be a table, with a line of the form name = value for each")
    require_at_most(len(values), MOST_CARDS, f"entries in {key}")
    return values


def require_at_most(count: int, most: int, what: str) -> None:
    if count > most:
        raise ValueError(f"the log has {count:,} {what}; the limit is {most:,}")


class Names:
    """The declared names of one kind. `find` accepts any spelling that can mean only one."""

    def __init__(self, kind: str, declared: Iterable[object]) -> None:
        self.kind = kind
        self.all = [_spelling(name, kind) for name in declared]
        self._declared = frozenset(self.all)
        self._by_case = {name.casefold(): name for name in self.all}
        for name, count in Counter(name.casefold() for name in self.all).items():
            if count > 1:
                raise ValueError(
                    f"{kind} {self._by_case[name]!r} is listed twice; "
                    "remove one, or tell them apart if there really are two"
                )
        self._by_outline: dict[str, list[str]] = {}
        for name in self.all:
            self._by_outline.setdefault(outline(name), []).append(name)
        self._seen = {name: [name] for name in self.all}

    def meanings(self, value: object) -> list[str]:
        """The declared names that a value may mean."""
        if isinstance(value, str) and value in self._seen:
            return self._seen[value]
        typed = _spelling(value, self.kind)
        if typed not in self._seen:
            same = self._by_case.get(typed.casefold())
            alike = [same] if same else self._by_outline.get(outline(typed))
            self._seen[typed] = alike or self._loosely(typed)
        return self._seen[typed]

    def find(self, value: object) -> str:
        meant = self.meanings(value)
        if len(meant) == 1:
            return meant[0]
        typed = _spelling(value, self.kind)
        mend = f"it could be {_some(meant)}, so write it in full" if meant else self._hint(typed)
        raise ValueError(f"unknown {self.kind} {typed!r}; {mend}")

    def entries(self, values: object, key: str) -> list[Any]:
        """A list of names as typed. A declared name stays whole, though it has a comma."""
        if isinstance(values, str) and "," in values and outline(values) in self._by_outline:
            return [values]
        return listed(values, key)

    def find_all(self, values: object, key: str) -> tuple[str, ...]:
        names = self.entries(values, key)
        if all(type(name) is str for name in names) and self._declared.issuperset(names):
            return tuple(names)  # the usual case in a long log, and much quicker
        return tuple(map(self.find, names))

    def table(self, values: object, key: str) -> dict[str, Any]:
        typed = as_table(values, key)
        found = {self.find(name): value for name, value in typed.items()}
        if len(found) < len(typed):
            raise ValueError(f"{key} gives the same {self.kind} twice; keep the right one")
        return found

    def _loosely(self, typed: str) -> list[str]:
        return []

    def _hint(self, typed: str) -> str:
        guess = nearest(typed, self.all)
        return f"did you mean {guess!r}?" if guess else f"choose from {_some(self.all)}."


class Keys(Names):
    """A hint says what its key means, since a near spelling (asked, refused) may mean otherwise."""

    def __init__(self, purposes: dict[str, str], unadvertised: Iterable[str] = ()) -> None:
        super().__init__("key", [*purposes, *unadvertised])
        self._purposes = purposes

    def _hint(self, typed: str) -> str:
        guess = nearest(typed, self._purposes)
        choices = f"the keys here are {', '.join(self._purposes)}"
        if guess:
            return f"did you mean {guess!r} ({self._purposes[guess]})? If not, {choices}"
        return choices


class Players(Names):
    def __init__(self, declared: Iterable[object]) -> None:
        super().__init__("player", declared)

    def says(self, value: object, *words: str) -> bool:
        """Whether a value is one of these words, and no player has it as a name."""
        return isinstance(value, str) and not self.meanings(value) and outline(value) in words

    def _hint(self, typed: str) -> str:
        if is_table(typed):
            return "for cards dealt to nobody, give Table its number of cards under [players]"
        return f"{super()._hint(typed)} Anyone else needs a hand size under [players]"


class Cards(Names):
    """A card also goes by its name with or without a title, its other names, and their starts."""

    def __init__(self, declared: Iterable[object]) -> None:
        super().__init__("card", declared)

    @cached_property
    def _cores(self) -> dict[str, str]:
        return {card: _core(card) for card in self.all}

    @cached_property
    def _own_names(self) -> dict[str, set[str]]:
        return {card: {outline(card), core} for card, core in self._cores.items()}

    def _loosely(self, typed: str) -> list[str]:
        core = _core(typed)
        if retitled := [card for card in self.all if self._cores[card] == core]:
            return retitled
        starts = {outline(typed), core}
        by_own_name = {
            card
            for card, names in self._own_names.items()
            if any(_begins(name, start) for name in names for start in starts)
        }
        others: set[str] = set()
        for same in _SAME_CARD:  # a name that this deck uses stands for its own card alone
            if any(_begins(name, core) for name in same.difference(self._cores.values())):
                others |= same
        meant = [card for card in self.all if card in by_own_name or self._cores[card] in others]
        # So short a start of another name may be a card of another edition: Spa is not Spanner.
        too_short = len(core) < 4 and core not in others and not by_own_name
        return [] if too_short else meant

    def _hint(self, typed: str) -> str:
        return f"{super()._hint(typed)} If your game has such a card, list all its cards in [deck]"


def _core(card: str) -> str:
    """Mrs. White is white, and the Dining Room is dining."""
    return outline(_TITLE.sub("", card.casefold())).removesuffix("room") or outline(card)


def _begins(name: str, start: str) -> bool:
    """Item 1 is not the start of Item 12."""
    return name == start or (name.startswith(start) and start[-1:].isalpha())


def _some(names: list[str]) -> str:
    first = ", ".join(names[:8])
    return f"{first} and others" if len(names) > 8 else first
