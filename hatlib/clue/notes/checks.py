"""Check a log's limits, deck and hands, and put every name as it was declared."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from numbers import Integral
from typing import Any

from hatlib.clue.notes.names import Cards, Names, Players, as_table, listed, require_at_most
from hatlib.clue.notes.turns import TurnChecker
from hatlib.clue.records import CLASSIC_DECK, Notes, Turn, is_table
from hatlib.clue.rules import MOST_CARDS, MOST_PLAYERS
from hatlib.inputs import quote, read_whole

MOST_TURNS = 10_000


def checked(typed: Notes) -> Notes:
    if not isinstance(typed.turns, Sequence) or not all(isinstance(t, Turn) for t in typed.turns):
        raise ValueError("turns must be a list of turns, such as those of another log")
    require_at_most(len(typed.turns), MOST_TURNS, "turns")
    own_deck = as_table(typed.deck, "deck")
    cards, deck, hidden = _deck(own_deck or _edition(typed), typed.hidden)
    hand = cards.entries(typed.hand, "hand")
    dealt = len(cards.all) - sum(hidden.values())
    try:
        players, sizes = _hand_sizes(typed.players, dealt, len(hand))
    except _Miscount as error:
        reminder = ". [deck] replaces the classic deck, so list every category" if own_deck else ""
        raise ValueError(f"{error}{reminder}") from None

    me = None if typed.me is None else players.find(typed.me)
    if me is None and hand:
        raise ValueError('there is a hand but no me; add me = "NAME", or leave both out to watch')
    setting = Notes(sizes, deck, hidden, me)
    checker = TurnChecker(setting, players, cards)
    own = () if me is None else checker.whole_hand(me, hand, "hand")
    for category, group in deck.items():
        if len(set(group) - set(own)) < hidden[category]:
            raise ValueError(f"hand leaves too few {category} cards to be hidden; check it")
    turns = []
    for number, turn in enumerate(typed.turns, 1):
        try:
            turns.append(checker.check(turn))
        except ValueError as error:
            raise ValueError(f"turn {number}: {error}") from None
    return replace(setting, hand=own, turns=tuple(turns))


def _edition(typed: Notes) -> Mapping[str, Sequence[str]]:
    """The classic deck, with Dr. Orchid for Mrs. White if the log names her."""
    either = Cards([*chain(*CLASSIC_DECK.values()), "Orchid"])
    lists: list[object] = [typed.hand, *(turn.cards for turn in typed.turns)]
    named: set[str] = set()
    for cards in lists:
        with suppress(ValueError):  # the check of that turn will say what is wrong
            meanings = map(either.meanings, listed(cards, "cards"))
            named.update(meant[0] for meant in meanings if len(meant) == 1)
    if "Orchid" not in named:
        return CLASSIC_DECK
    if "White" in named:
        raise ValueError(
            "the log names both Mrs. White and Dr. Orchid, who replaces her in newer editions; "
            "use the one in your game, or list all its cards in [deck] if it has both"
        )
    suspects = ["Orchid" if card == "White" else card for card in CLASSIC_DECK["suspect"]]
    return {**CLASSIC_DECK, "suspect": suspects}


def _deck(
    typed_deck: Mapping[Any, Any], typed_hidden: object
) -> tuple[Cards, dict[str, tuple[str, ...]], dict[str, int]]:
    """The cards, each category's cards, and how many of each category are hidden."""
    categories = Names("category", typed_deck)
    groups = {c: listed(group, c) for c, group in categories.table(typed_deck, "deck").items()}
    require_at_most(sum(map(len, groups.values())), MOST_CARDS, "cards")
    cards = Cards(chain(*groups.values()))
    deck = {category: cards.find_all(group, category) for category, group in groups.items()}
    counts = categories.table(typed_hidden, "hidden")
    hidden = {
        category: read_whole(counts.get(category, 1), f"hidden {category}", 0, len(group))
        for category, group in deck.items()
    }
    return cards, deck, hidden


class _Miscount(ValueError):
    """The hands and the deck disagree, and either may be at fault."""


def _hand_sizes(typed: object, dealt: int, own_size: int) -> tuple[Players, dict[str, int]]:
    names_only = isinstance(typed, list | tuple | str)
    names = listed(typed, "players") if names_only else list(as_table(typed, "players"))
    require_at_most(len(names), MOST_PLAYERS, "players")
    if not names:
        raise ValueError("a log needs [players], with their hand sizes")
    if names_only and _are_sizes(names, dealt):
        raise ValueError(f"players = {quote(names)} has no names; list NAME = size under [players]")
    players = Players(names)
    if names_only:
        return players, _equal_hands(players.all, dealt, own_size)
    sizes = {
        name: read_whole(size, f"the hand size of {name}", 0, MOST_CARDS)
        for name, size in players.table(typed, "players").items()
    }
    held = sum(sizes.values())
    if held != dealt:
        spare = held < dealt and not any(map(is_table, sizes))
        to_table = ", and give any cards dealt to nobody to Table" if spare else ""
        raise _Miscount(
            f"the hand sizes add up to {held}, but {dealt} cards are not hidden; check [players], "
            f"[deck] and [hidden]{to_table}"
        )
    return players, sizes


def _are_sizes(names: list[Any], dealt: int) -> bool:
    """Whether a list of players is [5, 4, 9], and not seats numbered [1, 2, 3]."""
    if not all(isinstance(name, Integral) for name in names):
        return False
    return sum(names) == dealt and names != list(range(1, len(names) + 1))


def _equal_hands(players: list[str], dealt: int, own_size: int) -> dict[str, int]:
    """The table takes what is left, which only the log's own hand can tell."""
    tables = [player for player in players if is_table(player)]
    size = own_size if tables else dealt // len(players)
    left = dealt - size * (len(players) - len(tables))
    if len(tables) == 1 and size and left >= 0:
        return dict.fromkeys(players, size) | {tables[0]: left}
    if tables:
        reason = "the number of cards on the table is not known"
    elif left:
        reason = f"{dealt} cards do not divide evenly among {len(players)} players"
    elif own_size not in (0, size):
        reason = f"equal hands have {size} cards, but hand lists {own_size}"
    else:
        return dict.fromkeys(players, size)
    raise _Miscount(
        f"{reason}; give the hand sizes under [players], a line of NAME = size each, "
        "with Table for any cards dealt to nobody"
    )
