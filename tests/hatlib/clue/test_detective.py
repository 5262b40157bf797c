"""What the detective reads, whom it believes, what it asks and when it guesses."""

import itertools
import math
import random

import numpy as np
import pytest

from hatlib import clue
from hatlib.clue.players.beliefs import chance_of_set, fill_hands
from hatlib.clue.players.deduction import HIDDEN
from hatlib.clue.players.styles import STYLES, shares
from hatlib.clue.rules import Setting, mask_of
from hatlib.clue.tournaments import set_table


def view_of(setting, hand, *history):
    setting = Setting(*setting)
    names, opponents = ("?",) * setting.players, tuple(range(1, setting.players))
    return clue.View(setting, names, 0, frozenset(hand), opponents, history, False)


def asked(asker, target, cards, yes=True, shown=None):
    return clue.Question(asker, target, mask_of(cards), yes, shown)


def seated(view, **switches):
    player = clue.Detective(**switches)
    player.rng = random.Random(0)
    player.start(view)
    return player


def first_move(view, **switches):
    return seated(view, **switches).move(view)


def beliefs_at(view):
    (player := seated(view)).move(view)
    return player.beliefs


def mean_rank(player, field, setting, games):
    table = set_table(field, Setting(*setting), seed=11)
    return np.mean([row[3] for row in table.results(player, range(games))])


def test_an_open_list_points_to_the_askers_hand():
    chances = beliefs_at(view_of((3, 2, 2), [0, 1], asked(1, 2, [0, 1, 4, 5, 6, 7]))).chances
    assert chances[1, [2, 3]].min() > 0.9
    assert chances[HIDDEN, [2, 3]].max() < 0.05


def test_the_same_omission_counts_for_less_from_one_who_leaves_out_our_cards():
    def chance_hidden(left_out):
        lists = [asked(1, 2, set(range(15)) - left_out)] * 2
        return beliefs_at(view_of((3, 4, 3), range(4), *lists)).chances[HIDDEN, 4]

    assert chance_hidden({4, 5, 6, 7}) < 0.05
    assert chance_hidden({4, 0, 1, 2}) > 0.15


def test_a_vanished_card_is_read_through_padding():
    lists = [asked(1, 2, range(first, 15)) for first in (0, 1)]
    assert beliefs_at(view_of((3, 4, 3), range(11, 15), *lists)).chances[2, 0] > 0.9


@pytest.mark.parametrize(
    ("rival", "style"),
    [
        ("plain", "open"),
        ("short", "sampling"),
        ("omitter", "withholding"),
        ("group3", "fully padded"),
        ("report", "reduced"),
    ],
)
def test_it_learns_a_rivals_style_within_the_game(rival, style):
    found = []
    for seed in range(8):
        game = clue.play(["plain", rival, rival], hand_size=6, hidden=3, seed=seed)
        player = seated(game.view(0, 0), race=False)
        for moves in range(0, 16, 3):
            player.move(game.view(0, moves))
        found += [list(STYLES)[row.argmax()] for row in player.beliefs.styles]
    assert found.count(style) >= 12, found


def test_lists_drawn_blindly_do_not_fool_it():
    class Blind(clue.Player):
        def move(self, view):
            if view.must_guess:
                return clue.Guess(view.unseen)
            return clue.Ask(self.rng.choice(view.opponents), self.rng.sample(range(15), 9))

    assert mean_rank(clue.Detective(), Blind, (4, 3, 3), games=20) == 1


def test_it_plays_the_same_whatever_the_rivals_are_called():
    class Plain(clue.Omitter):
        pass

    for seed in range(3):
        games = [clue.play(["detective", r, r], seed=seed) for r in (Plain, clue.Omitter)]
        assert games[0].names != games[1].names
        assert games[0].history == games[1].history


def test_its_confidence_is_borne_out():
    table, forecasts = set_table("class", Setting(4, 3, 2), seed=11), []
    for number in range(0, 160, 4):
        game = table.play(clue.Plain(), number)
        player = seated(game.view(0, 0))
        for moves in (0, 4, 8):
            player.move(game.view(0, moves))
        chances = player.beliefs.chances[HIDDEN]
        forecasts += [(chances[card], card in game.hidden) for card in game.view(0, 8).unseen]
    chance, hidden = np.array(forecasts).T
    for band in (chance < 0.1, (chance >= 0.1) & (chance < 0.6), chance >= 0.6):
        assert band.sum() > 20
        assert hidden[band].mean() == pytest.approx(chance[band].mean(), abs=0.1)


def test_its_list_is_short_for_one_hidden_card_and_long_for_many():
    one = first_move(view_of((2, 8, 1), range(8)), mask=False)
    assert len(one.cards) == 1
    many = first_move(view_of((2, 8, 16), range(8)), mask=False)
    assert len(many.cards) > 8


def test_its_lists_name_its_own_hand():
    for mask in (True, False):
        game = clue.play([clue.Detective(mask=mask), "report", "report"], seed=1)
        lists = [e.cards for e in game.history if isinstance(e, clue.Question) and e.asker == 0]
        assert {len(cards & game.hands[0]) for cards in lists} == {3 * mask}


def test_masking_keeps_a_reader_of_lists_behind():
    masked, bare = (
        mean_rank(clue.Detective(), clue.Detective(mask=mask), (2, 5, 5), games=20)
        for mask in (True, False)
    )
    assert masked > bare + 0.2


def test_it_shows_an_asker_what_that_asker_has_seen_and_then_what_others_have():
    view = view_of((4, 4, 1), range(4))
    player = seated(view)
    assert [player.show(view, asker, (card,)) for asker, card in ((1, 3), (2, 2))] == [3, 2]
    assert player.show(view, 1, (0, 1, 2, 3)) == 3
    assert player.show(view, 3, (0, 1, 2)) == 2


def test_it_gambles_only_when_a_rival_is_about_to_finish():
    mine = asked(0, 1, [2, 3, 4], shown=2)
    theirs = [asked(1, 0, [0, 1, 2, 3, 4], shown=0), asked(1, 0, [1, 2, 3, 4], shown=1)]
    calm, urgent = view_of((2, 2, 1), [0, 1], mine), view_of((2, 2, 1), [0, 1], mine, *theirs)
    assert isinstance(first_move(calm), clue.Ask)
    assert isinstance(first_move(urgent), clue.Guess)
    assert isinstance(first_move(urgent, race=False), clue.Ask)


def test_with_time_to_spare_it_checks_a_list_that_may_be_a_feint():
    view = view_of((2, 8, 4), range(8), asked(1, 0, range(12), shown=0))
    question = first_move(view, mask=False)
    assert question == clue.Ask(1, [8, 9, 10, 11])
    answered = view._replace(history=(*view.history, asked(0, 1, question.cards, yes=False)))
    assert first_move(answered) == clue.Guess([8, 9, 10, 11])


@pytest.mark.parametrize("field", ["report", "class", "tally", "short"])
def test_it_outranks_the_report(field):
    ours, theirs = (mean_rank(p, field, (4, 3, 2), 32) for p in (clue.Detective(), clue.Report()))
    assert ours < theirs - 0.2


@pytest.mark.parametrize(
    "setting", [*clue.GRID[::9], (7, 16, 16), (16, 2, 1), (2, 250, 12)], ids=str
)
def test_it_wins_at_any_size_without_numerical_trouble(setting):
    with np.errstate(over="raise", divide="raise", invalid="raise"):
        game = set_table("plain", Setting(*setting), 3).play(clue.Detective(), 0, False)
    assert game.rank(0) == 1


def test_a_style_takes_its_free_share_from_the_length_of_the_list():
    named, fits = (dict(zip(STYLES, each, strict=True)) for each in shares((10, 4, 2), 2, 11))
    assert named["reduced"] == pytest.approx([0.8, 0.5, 0.5])
    assert named["withholding"] == pytest.approx([0.5, 1, 1])
    assert fits["reduced"] and not fits["open"] and not fits["sampling"]


def test_hands_are_filled_even_when_nearly_known():
    weights = np.array([[[1, 1, 1, 1], [1e-4, 1e-4, 1, 1], [1e-4, 1e-4, 1, 1e-4]]])
    chances, _ = fill_hands(weights, np.array([2.0, 1, 1]), steps=15)
    assert chances.sum(axis=2)[0] == pytest.approx([2, 1, 1], abs=0.01)
    assert chances.sum(axis=1)[0] == pytest.approx(1)


def test_the_chance_of_a_set_agrees_with_listing_every_set():
    chances = np.random.default_rng(0).uniform(0.01, 0.99, 7)
    odds = {
        cards: math.prod(chances[card] / (1 - chances[card]) for card in cards)
        for cards in itertools.combinations(range(7), 3)
    }
    for cards, each in odds.items():
        assert chance_of_set(chances[None], list(cards)) == pytest.approx(each / sum(odds.values()))
