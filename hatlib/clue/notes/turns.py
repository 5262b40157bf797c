"""Check each turn of a log against its players and deck, and doubt those that look like slips."""

from collections import Counter
from collections.abc import Iterator, Sequence

from hatlib.clue.notes.names import Cards, Players
from hatlib.clue.records import (
    Accusation,
    Leaving,
    Notes,
    Reveal,
    Suggestion,
    Turn,
    is_table,
)
from hatlib.inputs import quote

_NOBODY = "nobody", "none", "noone"
_EVERYBODY = "all", "everybody", "everyone"
_UNSEEN = "?", "-", "unknown", "unseen"
_VERDICTS = {"true": True, "yes": True, "false": False, "no": False}


class TurnChecker:
    def __init__(self, setting: Notes, players: Players, cards: Cards) -> None:
        self.setting, self.players, self.cards = setting, players, cards
        self._open_hands: dict[str, Sequence[str]] = {}  # of those who have left

    def check(self, turn: Turn) -> Turn:
        if isinstance(turn, Suggestion):
            return self._suggestion(turn)
        player = self.players.find(turn.player)
        match turn:
            case Accusation():
                return Accusation(player, self._accused(turn.cards), _verdict(turn.right))
            case Reveal():
                return Reveal(player, tuple(dict.fromkeys(self._some_cards(turn.cards))))
            case Leaving():
                self._open_hands[player] = self.whole_hand(player, turn.cards, "cards")
                return Leaving(player, self._open_hands[player])

    def whole_hand(self, player: str, values: object, key: str) -> tuple[str, ...]:
        hand, size = self.cards.find_all(values, key), self.setting.players[player]
        if not len(set(hand)) == len(hand) == size:
            too_few = key == "cards" and len(hand) < size
            in_part = ", or use reveals if you saw only some" if too_few else ""
            raise ValueError(
                f"{player}'s hand size is {size}, but {key} has {len(set(hand))} different cards "
                f"in a list of {len(hand)}; check the size and list each card once{in_part}"
            )
        return hand

    def _some_cards(self, values: object) -> tuple[str, ...]:
        if not (cards := self.cards.find_all(values, "cards")):
            raise ValueError("cards is empty; list the cards that the turn is about")
        return cards

    def _accused(self, values: object) -> tuple[str, ...]:
        cards = tuple(dict.fromkeys(self.cards.find_all(values, "cards")))
        for category, group in self.setting.deck.items():
            if (count := len(set(cards).intersection(group))) != self.setting.hidden[category]:
                raise ValueError(
                    f"the accusation names {count} of the category {category}, but "
                    f"{self.setting.hidden[category]} must be; check its cards"
                )
        return cards

    def _suggestion(self, turn: Suggestion) -> Suggestion:
        asker, cards = self.players.find(turn.asker), self._some_cards(turn.cards)
        passed, _ = self._answerers(turn.passed, "passed")
        refuters, nobody = self._answerers(turn.refuter, "refuter")
        if nobody:
            passed += self._all_who_could_pass(asker, cards)
        if not (passed or refuters):
            raise ValueError(
                "neither passed nor refuter is given; say who passed or who showed a card, "
                'or refuter = "nobody" if every other player passed'
            )
        if asker in passed or asker in refuters:
            raise ValueError(f"{asker} both asks and answers; check asker, passed and refuter")
        for place, refuter in enumerate(refuters):
            if refuter in passed:
                raise ValueError(f"{refuter} is both in passed and a refuter; keep the true one")
            if refuter in refuters[:place]:
                raise ValueError(f"{refuter} is a refuter twice; use reveals for a second card")
        shown = self._shown(turn.shown, cards, refuters)
        passed = tuple(dict.fromkeys(passed))
        if len(refuters) > 1:
            return Suggestion(asker, cards, passed, refuters, shown if any(shown) else None)
        return Suggestion(asker, cards, passed, *refuters, *shown)

    def _answerers(self, values: object, key: str) -> tuple[tuple[str, ...], bool]:
        """The players listed, and whether the list says in so many words that there are none."""
        if values is None:
            return (), False
        names = self.players.entries(values, key)
        if len(names) == 1 and self.players.says(names[0], *_NOBODY):
            return (), True
        if len(names) == 1 and self.players.says(names[0], *_EVERYBODY):
            raise ValueError(
                f"{key} = {quote(names[0])} names no player; list them, "
                'or write only refuter = "nobody" if no card was shown'
            )
        return tuple(map(self.players.find, names)), False

    def _all_who_could_pass(self, asker: str, cards: Sequence[str]) -> tuple[str, ...]:
        """Neither the table nor a player who has left is asked, whatever they hold."""
        return tuple(
            player
            for player in self.setting.players
            if player != asker
            and not is_table(player)
            and set(cards).isdisjoint(self._open_hands.get(player, ()))
        )

    def _shown(
        self, values: object, asked: Sequence[str], refuters: Sequence[str]
    ) -> tuple[str | None, ...]:
        """The card that each refuter showed, or None where it was not seen."""
        entries = [] if values is None else self.cards.entries(values, "shown")
        shown = tuple(map(self._card_if_seen, entries))
        seen = [card for card in shown if card is not None]
        if not seen:
            return (None,) * len(refuters)
        if not refuters:
            raise ValueError(f"{seen[0]!r} is shown, but by nobody; say who showed it, as refuter")
        if len(shown) != len(refuters):
            raise ValueError(
                f"refuter lists {len(refuters)} and shown lists {len(shown)}; give a card for each "
                'refuter, in the same order, with "?" for one that you did not see'
            )
        if stray := [card for card in seen if card not in asked]:
            raise ValueError(
                f"{stray[0]!r} is shown but was not asked for; check shown and cards, "
                "or use reveals for a card seen outside a question"
            )
        return shown

    def _card_if_seen(self, value: object) -> str | None:
        if value is None or (isinstance(value, str) and not value.strip()):
            return None
        if isinstance(value, str) and value.strip().casefold() in (*_UNSEEN, *_NOBODY):
            return self.cards.find(value) if self.cards.meanings(value) else None
        return self.cards.find(value)


def _verdict(right: object) -> bool:
    verdict = _VERDICTS.get(str(right).strip().casefold())
    if verdict is None:
        raise ValueError(f"right = {quote(right)} will not do; write true or false")
    return verdict


def doubts_about(log: Notes) -> Iterator[str]:
    """Turns that are possible, but look like slips in a game with several categories."""
    if len(log.deck) == 1:  # the 2003 game: any cards may be asked of any player
        return
    category_of = {card: category for category, cards in log.deck.items() for card in cards}
    excused = {player for player, size in log.players.items() if not size or is_table(player)}
    for number, turn in enumerate(log.turns, 1):
        if isinstance(turn, Leaving):
            excused.add(turn.player)
        if not isinstance(turn, Suggestion):
            continue
        refuters = [player for player, _ in turn.refutations]
        is_peek = len(turn.cards) == 1 and all(map(is_table, (*turn.passed, *refuters)))
        counts = Counter(category_of[card] for card in turn.cards)
        if not is_peek and (faults := _odd_categories(log, counts)):
            yield (
                f"turn {number} asks for {', '.join(turn.cards)}, with {' and '.join(faults)}; "
                "check its cards, since the odds take them as written"
            )
        reached, last = _seats_reached(log, turn.asker, refuters)
        answered = {*turn.passed, *refuters}
        if skipped := [p for p in reached if p not in answered and p not in excused]:
            yield (
                f"turn {number} skips {', '.join(skipped)} between {turn.asker} and {last}; "
                "add to passed only those who were asked and had none of the cards"
            )


def _odd_categories(log: Notes, counts: Counter[str]) -> list[str]:
    """A question has one card of each category, or as many as are hidden."""
    return [
        f"{counts[category] or 'none'} of the category {category}"
        for category, hidden in log.hidden.items()
        if counts[category] not in (1, hidden)
    ]


def _seats_reached(log: Notes, asker: str, refuters: list[str]) -> tuple[list[str], str]:
    """The seats that a question went by, and the last one that showed a card."""
    seats = list(log.players)
    first = seats.index(asker)
    round_table = seats[first:] + seats[:first]
    last = max((round_table.index(p) for p in refuters if not is_table(p)), default=0)
    return round_table[1:last], round_table[last]
