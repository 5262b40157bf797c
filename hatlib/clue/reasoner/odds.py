"""What the reasoner concludes from a log: the odds, and what to do next."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from hatlib.clue.records import Notes, is_table

Chance = Fraction | float


@dataclass(frozen=True)
class Odds:
    """The chance that each card is `hidden`, or `held` by each player, over the deals that fit.

    Counted odds are fractions. Sampled odds are floats, `deals` is None, and `error` estimates a
    95% bound on the largest error among them. `known` gives the holder of each card whose place is
    proved, or None for the hidden pile; a sampled chance is 0 or 1 only where that is proved.
    """

    log: Notes = field(repr=False)
    deals: int | None
    hidden: dict[str, Chance] = field(repr=False)
    held: dict[str, dict[str, Chance]] = field(repr=False)
    error: float = 0.0
    samples: int = 0
    seed: int = 0

    @property
    def exact(self) -> bool:
        return self.deals is not None

    @property
    def known(self) -> dict[str, str | None]:
        places = [*self.held.items(), (None, self.hidden)]
        return {card: place for card in self.hidden for place, row in places if row[card] == 1}

    def _repr_svg_(self) -> str:
        from hatlib.views.clue_sheet import sheet_svg

        return sheet_svg(self)

    def _repr_html_(self) -> str:
        from hatlib.views.clue_sheet import sheet_image

        return sheet_image(self)


class Advice(NamedTuple):
    cards: tuple[str, ...]
    accuse: bool = False
    opponent: str | None = None  # None when the question goes round the table


def advise(odds: Odds) -> Advice:
    """Accuse if the hidden cards are proved, and otherwise ask about the likeliest suspects.

    This is a rule of thumb: every answer to its question rules a card in or out.
    """
    log = odds.log
    suspects = [card for card, chance in odds.hidden.items() if 0 < chance < 1]
    proved = [card for card, chance in odds.hidden.items() if chance == 1]
    if not suspects:
        return Advice(tuple(proved), accuse=True)
    # The table answers no question that goes round, so its cards are looked at last, one by one.
    seated = [player for player in log.players if not is_table(player)]
    askable = [card for card in suspects if any(odds.held[player][card] for player in seated)]
    if not askable:
        card = max(suspects, key=odds.hidden.__getitem__)
        return Advice((card,), opponent=max(log.players, key=lambda p: odds.held[p][card]))
    if len(log.deck) == 1:
        opponent = max(seated, key=lambda p: sum(odds.held[p][card] for card in askable))
        return Advice(tuple(card for card in askable if odds.held[opponent][card]), False, opponent)
    # In a solved category, name a card that nobody can show, so that the answer is about the rest.
    likeliest = sorted(askable, key=lambda card: -odds.hidden[card])
    ranked = [*likeliest, *log.hand, *proved, *suspects]
    best = (next((card for card in ranked if card in cards), None) for cards in log.deck.values())
    return Advice(tuple(card for card in best if card is not None))
