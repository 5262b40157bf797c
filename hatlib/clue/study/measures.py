"""What the postmortem measures in a game, from the candidate's seat."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from statistics import fmean

import pandas as pd

from hatlib.clue.players.deduction import HIDDEN, Knowledge
from hatlib.clue.players.matrix import halving_matrix
from hatlib.clue.players.patterns import Vanishing, shrinking_lists
from hatlib.clue.players.report import Report
from hatlib.clue.reasoner.find import find_odds
from hatlib.clue.records import Notes
from hatlib.clue.referee import Game
from hatlib.clue.rules import Question, Setting, mask_of
from hatlib.clue.tournaments import set_table

FACTORS = (0.1, 0.25, 0.5, 0.75)
STAGES = (25, 50, 100)  # per cent of a player's questions

RESULT = ("rank", "correct", "moves")
NOES = ("noes",)
TALLIES = ("inferred", "misread", "singletons", "gambles")
LEAKS = ("by_deduction", "by_shrinking", "by_vanishing")
ERRORS = ("error_flat", "error_exact", *(f"error_{factor}" for factor in FACTORS))
EXPOSURES = tuple(f"exposed_{stage}" for stage in STAGES)
TELLS = ("betrayed", "shown", "misled")


def result(game: Game, seat: int) -> list[float]:
    return [game.rank(seat), game.correct(seat), game.moves(seat)]


def noes(game: Game, seat: int) -> list[float]:
    return [sum(not question.yes for question in _questions(game, seat))]


def tallies(game: Game, seat: int) -> list[float]:
    """What each inference of the report's player contributed."""
    player = game.players[seat]
    assert isinstance(player, Report)
    misread = sum(card not in game.hands[holder] for holder, card in player.inferences)
    return [len(player.inferences), misread, player.singletons_found, player.gambled]


def leaks(game: Game, seat: int) -> list[float]:
    """How many unseen cards each method rightly clears at the midpoint."""
    view = game.view(seat, _midpoint(game.setting))
    facts, vanishing = Knowledge(view), Vanishing()
    vanishing.note(view.history)
    cleared = (
        ~facts.may[HIDDEN],
        mask_of(card for _, _, card in shrinking_lists(view)),
        ~facts.assuming(vanishing.clauses(view.opponents)).may[HIDDEN],
    )
    return [(mask & mask_of(view.unseen - game.hidden)).bit_count() for mask in cleared]


def errors(game: Game, seat: int) -> list[float]:
    """The mean squared error of each forecast of which cards are hidden, at the midpoint."""
    moves = min(_midpoint(game.setting), len(game.history))
    cases = _forecasts(game, seat, [moves], FACTORS)
    truths, *forecasters = zip(*cases, strict=True)
    return [
        round(fmean((chance - truth) ** 2 for chance, truth in zip(each, truths, strict=True)), 4)
        for each in forecasters
    ]


def exposures(game: Game, seat: int) -> list[float]:
    """The share of its hand among the cards that the seat has named least, at each stage."""
    questions, hand = _questions(game, seat), game.hands[seat]
    shares = []
    for stage in STAGES:
        so_far = questions[: max(1, len(questions) * stage // 100)]
        counts = Counter(card for question in so_far for card in question.cards)
        least_named = sorted(range(game.setting.items), key=counts.__getitem__)[: len(hand)]
        shares.append(len(hand.intersection(least_named)) / len(hand))
    return shares


def tells(game: Game, seat: int) -> list[float]:
    """The cards that the seat's shrinking lists betray, those that it shows, counted once for each
    asker, and those that it could misread from lists other than a Decoy's deliberate ones.
    """
    view = game.view(seat)
    own = view._replace(seat=-1, history=tuple(_questions(game, seat)))
    betrayed = {card for _, target, card in shrinking_lists(own) if card in game.hands[target]}
    answers = (e for e in game.history if isinstance(e, Question) and e.target == seat and e.yes)
    misled = {
        card
        for asker, target, card in shrinking_lists(view)
        if card not in game.hands[target] and game.names[asker] != "Decoy"
    }
    return [len(betrayed), len({(answer.asker, answer.shown) for answer in answers}), len(misled)]


_MEASURES: dict[tuple[str, ...], Callable[[Game, int], list[float]]] = {
    RESULT: result,
    NOES: noes,
    TALLIES: tallies,
    LEAKS: leaks,
    ERRORS: errors,
    EXPOSURES: exposures,
    TELLS: tells,
}
MEASURES = tuple(name for names in _MEASURES for name in names)


def measure(game: Game, seat: int, wanted: Sequence[str]) -> dict[str, float]:
    found: dict[str, float] = {}
    for names, function in _MEASURES.items():
        if any(name in wanted for name in names):
            found.update(zip(names, function(game, seat), strict=True))
    return found


def forecasts(setting: Setting, games: int, seed: int) -> pd.DataFrame:
    """Each unseen card's chance of being hidden: flat, by counting deals, and by the matrix.

    One seat of a table of report players is examined after each round, until somebody leaves.
    """
    table, rows = set_table("report", setting, seed), []
    for deal in range(games):
        game = table.play(Report(), deal * setting.players)
        first_guess = min(map(game.moves, range(setting.players)))
        moments = [rounds * setting.players for rounds in range(1, first_guess)]
        rows += [(deal, *case) for case in _forecasts(game, 0, moments, [0.5])]
    return pd.DataFrame(rows, columns=["deal", "is_hidden", "flat", "exact", "matrix"])


def _forecasts(
    game: Game, seat: int, moments: Sequence[int], factors: Sequence[float]
) -> Iterator[tuple[float, ...]]:
    """For each moment and unseen card, whether it is hidden; its flat, exact and halving odds."""
    notes = Notes(**vars(game.log(seat)))  # unlike a log, not checked again each time it is cut
    for moves in moments:
        view = game.view(seat, moves)
        odds = find_odds(replace(notes, turns=notes.turns[:moves]), budget=None, seed=0)
        if not odds.exact:
            raise ValueError(f"the odds at {game.setting} are too costly to count; use fewer cards")
        flat = game.setting.hidden / len(view.unseen)
        matrices = [halving_matrix(view, factor)[HIDDEN] for factor in factors]
        for card in sorted(view.unseen):
            halved = (row[card] for row in matrices)
            yield card in game.hidden, flat, float(odds.hidden[str(card)]), *halved


def _midpoint(setting: Setting) -> int:
    """The moves of the whole table in half of the n - k - c rounds."""
    return setting.players * ((setting.players - 1) * setting.hand_size // 2)


def _questions(game: Game, seat: int) -> list[Question]:
    return [event for event in game.history if isinstance(event, Question) and event.asker == seat]
