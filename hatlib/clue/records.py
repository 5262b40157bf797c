"""What one seat knows of a game of Clue: the deck, the table, its own hand and the turns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

CLASSIC_DECK = {
    "suspect": ("Scarlet", "Mustard", "White", "Green", "Peacock", "Plum"),
    "weapon": ("Candlestick", "Dagger", "Lead Pipe", "Revolver", "Rope", "Wrench"),
    "room": (
        *("Kitchen", "Ballroom", "Conservatory", "Dining Room", "Billiard Room"),
        *("Library", "Lounge", "Hall", "Study"),
    ),
}


def is_table(player: str) -> bool:
    """Whether this "player" stands for the cards that were dealt to nobody."""
    return player.casefold() in ("table", "the table")


@dataclass(frozen=True)
class Suggestion:
    """Those who `passed` hold none of the cards, and the `refuter` holds at least one.

    Several refuters are a tuple, and then so is `shown`, with None for a card that was not seen.
    """

    asker: str
    cards: Sequence[str]
    passed: Sequence[str] = ()
    refuter: str | tuple[str, ...] | None = None
    shown: str | tuple[str | None, ...] | None = None

    @property
    def refutations(self) -> list[tuple[str, str | None]]:
        """Each player who showed a card, and the card if it was seen."""
        refuters = (self.refuter,) if isinstance(self.refuter, str) else self.refuter or ()
        shown = self.shown if isinstance(self.shown, tuple) else (self.shown,) * len(refuters)
        return list(zip(refuters, shown, strict=True))


@dataclass(frozen=True)
class Accusation:
    """These are, or are not, the hidden cards."""

    player: str
    cards: Sequence[str]
    right: bool


@dataclass(frozen=True)
class Reveal:
    """The player holds these cards, and perhaps others."""

    player: str
    cards: Sequence[str]


@dataclass(frozen=True)
class Leaving:
    """The player leaves, and these cards are the whole hand."""

    player: str
    cards: Sequence[str]


Turn = Suggestion | Accusation | Reveal | Leaving


@dataclass(frozen=True)
class Notes:
    """What a log holds, for the code beneath `Log`. `players` gives hand sizes in seat order."""

    players: Mapping[str, int]
    deck: Mapping[str, Sequence[str]] = field(default_factory=dict)  # if empty, the classic one
    hidden: Mapping[str, int] = field(default_factory=dict)
    me: str | None = None
    hand: Sequence[str] = ()
    turns: Sequence[Turn] = ()

    @property
    def cards(self) -> tuple[str, ...]:
        return tuple(card for cards in self.deck.values() for card in cards)
