"""The detective's sheet: in words, and as a heat map."""

from __future__ import annotations

import warnings
from decimal import Decimal
from math import ceil
from typing import TYPE_CHECKING

from hatlib.clue.reasoner.odds import Chance, Odds, advise
from hatlib.clue.records import Accusation, Leaving, Reveal, Suggestion, Turn

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_LABELS = 1500  # cells of a heat map; more take too long to write on


def basis_text(odds: Odds) -> str:
    if odds.deals is None:
        return (
            f"Sampled, not exact: {odds.samples:,} deals from seed {odds.seed}, "
            f"each chance within about {ceil(1000 * odds.error) / 10} points (95%)"
        )
    if odds.deals == 1:
        return "Exact: 1 deal fits"
    count = f"{odds.deals:,}" if odds.deals < 10**18 else f"about {Decimal(odds.deals):.2e}"
    return f"Exact: {count} deals fit"


def advice_text(odds: Odds) -> str:
    advice = advise(odds)
    cards = ", ".join(advice.cards)
    if advice.accuse:
        return f"Solved. Accuse: {cards}" if cards else "Nothing is hidden"
    return f"Suggested question{f' to {advice.opponent}' if advice.opponent else ''}: {cards}"


def turn_text(turn: Turn) -> str:
    cards = ", ".join(turn.cards)
    match turn:
        case Suggestion():
            passes = [f"{player} passes." for player in turn.passed]
            shows = [f"{player} shows {card or 'a card'}." for player, card in turn.refutations]
            return " ".join([f"{turn.asker} asks for {cards}.", *passes, *shows])
        case Accusation():
            return f"{turn.player} {'rightly' if turn.right else 'wrongly'} accuses {cards}."
        case Reveal():
            return f"{turn.player} reveals {cards}."
        case Leaving():
            return f"{turn.player} leaves, holding {cards}."


def heat_map(odds: Odds, ax: Axes | None = None) -> Axes:
    """Draw a row for each card and a column for each holder, darker where it is likelier."""
    if ax is None:
        from hatlib.views.canvas import pyplot_axes

        ax = pyplot_axes(_inches(odds))
    cards, holders = odds.log.cards, [*odds.held, "hidden"]
    rows = [chances_of(odds, card) for card in cards]
    shades = [[float(chance) for chance in row] for row in rows]
    ax.pcolormesh(shades, cmap="Blues", vmin=0, vmax=1, edgecolors="white", linewidth=0.5)
    for y, row in enumerate(rows if len(cards) * len(holders) <= MOST_LABELS else []):
        for x, chance in enumerate(row):
            if chance:
                colour = "white" if chance > 0.7 else "black"
                ax.text(x + 0.5, y + 0.55, percent(chance), ha="center", va="center", c=colour)
    for first, *_ in list(filter(None, odds.log.deck.values()))[1:]:
        ax.axhline(cards.index(first), color="black", linewidth=0.6)
    ax.axvline(len(holders) - 1, color="black", linewidth=0.6)
    tilt = 0 if max(map(len, holders)) <= 8 else 90
    ax.set_xticks([x + 0.5 for x in range(len(holders))], holders, parse_math=False, rotation=tilt)
    ax.set_yticks([y + 0.5 for y in range(len(cards))], cards, parse_math=False)
    ax.tick_params(length=0, labeltop=True, labelbottom=False)
    ax.set(ylim=(len(cards), 0), xlabel=basis_text(odds).replace(", each", ",\neach"))
    ax.spines[:].set_visible(False)
    return ax


def sheet_svg(odds: Odds) -> str:
    from hatlib.views.canvas import svg

    # Our fonts end with Cyrillic. Past that, leave the names as text for the browser's fonts.
    foreign = max("".join([*odds.log.cards, *odds.held]), default="") > "\u052f"
    alt = _alt(odds)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        return svg(lambda ax: heat_map(odds, ax), _inches(odds), alt, outlines=not foreign).decode()


def sheet_image(odds: Odds) -> str:
    from hatlib.views.canvas import image_tag

    return image_tag(sheet_svg(odds).encode(), _alt(odds))


def _alt(odds: Odds) -> str:
    return f"The chance that each holder has each card. {basis_text(odds)}."


def _inches(odds: Odds) -> tuple[float, float]:
    card, player = (max(map(len, names), default=0) for names in (odds.log.cards, odds.held))
    width = 0.3 + 0.08 * card + 0.65 * (len(odds.held) + 1)
    return max(4, width), 0.8 + 0.19 * len(odds.hidden) + (0.08 * player if player > 8 else 0)


def chances_of(odds: Odds, card: str) -> list[Chance]:
    return [*(row[card] for row in odds.held.values()), odds.hidden[card]]


def percent(chance: Chance) -> str:
    """Rounding never makes a likely card look certain."""
    if chance in (0, 1):
        return "yes" if chance else "-"
    return {0: "<1%", 100: ">99%"}.get(round(100 * chance), f"{round(100 * chance)}%")
