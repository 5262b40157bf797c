import numpy as np
import pandas as pd
import pytest

from hatlib import clue
from hatlib.clue.players.deduction import HIDDEN, Knowledge
from hatlib.clue.reasoner.constraints import holders_of, propagate
from hatlib.clue.rules import Setting, cards_of, mask_of
from hatlib.clue.tournaments import set_table


def scripted(choose, **methods):
    return type("Mine", (clue.Player,), {"move": lambda self, view: choose(view), **methods})


Wrong = scripted(lambda view: clue.Guess(view.hand))


def test_masks_and_cards_agree():
    for cards in ([], [0], [7, 8], [3, 64, 127, 511]):
        assert cards_of(mask_of(cards)) == cards


def test_the_deal_is_a_partition_fixed_by_the_seed_alone():
    game = clue.play(["plain"] * 4, hand_size=2, hidden=5, seed=9)
    assert sorted(card for hand in (*game.hands, game.hidden) for card in hand) == list(range(13))
    assert [len(hand) for hand in game.hands] == [2] * 4
    assert clue.play(["report"] * 4, hand_size=2, hidden=5, seed=9).hands == game.hands
    assert clue.play(["plain"] * 4, hand_size=2, hidden=5, seed=8).hands != game.hands


def test_right_guessers_rank_in_order_and_wrong_ones_share_the_rest():
    game = clue.play([Wrong, "plain", Wrong, "plain", Wrong])
    assert [game.rank(seat) for seat in range(5)] == [4, 1, 4, 2, 4]
    assert [game.moves(seat) for seat in (0, 2, 4)] == [1, 1, 1]
    assert game.history[0] == clue.Departure(0, mask_of(game.hands[0]))


def test_a_view_holds_only_what_its_seat_may_know():
    views = []

    class Spy(clue.Random):
        def move(self, view):
            views.append(view)
            return super().move(view)

    game = clue.play(["report", Spy, "plain", "random"], seed=2)
    for view in views:
        assert view == game.view(1, len(view.history))
        hash(view)  # so it is immutable all the way down
    for seen, event in zip(game.view(1).history, game.history, strict=True):
        if isinstance(event, clue.Question):
            assert event.yes == bool(event.cards & game.hands[event.target])
            assert seen.shown == (event.shown if 1 in (event.asker, event.target) else None)
    with pytest.raises(AttributeError):
        views[0].hand = game.hidden


@pytest.mark.parametrize(
    ("choose", "rule"),
    [
        (lambda view: clue.Ask(view.seat, [0]), "opponent still playing"),
        (lambda view: clue.Ask(0, [0]), "opponent still playing"),
        (lambda view: clue.Ask(9, [0]), "opponent still playing"),
        (lambda view: clue.Ask("Bo", [0]), "opponent still playing"),
        (lambda view: clue.Ask([0, 1], 2), "numbered 0 to 11"),
        (lambda view: clue.Ask(2, []), "at least one"),
        (lambda view: clue.Ask(2, [12]), "numbered 0 to 11"),
        (lambda view: clue.Ask(2, [-1]), "numbered 0 to 11"),
        (lambda view: clue.Ask(2, ["Rope"]), "numbered 0 to 11"),
        (lambda view: clue.Ask(2, pd.DataFrame([[5, 6]])), "numbered 0 to 11"),
        (lambda view: clue.Ask(2, {3: False, 4: True}), "numbered 0 to 11"),
        (lambda view: clue.Ask(2, pd.Series(range(12)) > 5), "numbered 0 to 11"),
        (lambda view: clue.Ask(pd.Series([2, 0]), [1]), "opponent still playing"),
        (lambda view: clue.Guess([1, 1, 2]), "as many different cards"),
        (lambda view: clue.Guess(None), "numbered 0 to 11"),
        (lambda view: None, "an Ask or a Guess"),
        (lambda view: clue.Ask(2, [0]), "must guess"),
    ],
)
def test_an_illegal_move_names_the_player_and_the_rule(choose, rule):
    with pytest.raises(clue.IllegalMove, match=f"^Mine in seat 1 .*{rule}"):
        clue.play([Wrong, scripted(choose), "plain"])


def test_a_player_cannot_show_a_card_that_does_not_match():
    class Cheat(clue.Plain):
        def show(self, view, asker, matches):
            return min(view.cards - view.hand)

    with pytest.raises(
        ValueError, match="Cheat in seat 1 showed .* must show a card that it holds"
    ):
        clue.play(["plain", Cheat])


def test_numpy_numbers_and_generators_are_cards_too():
    def choose(view):
        if view.must_guess:
            return clue.Guess(card for card in view.unseen)
        return clue.Ask(np.int64(view.opponents[0]), np.arange(9))

    assert clue.play([scripted(choose), "plain"]).correct(0)


def test_everyone_must_guess_at_the_round_limit():
    stubborn = scripted(
        lambda view: clue.Guess([0]) if view.must_guess else clue.Ask(view.opponents[0], [0])
    )
    game = clue.play([stubborn] * 2, hand_size=1, hidden=1)
    assert game.moves(0) == game.moves(1) == game.setting.round_limit + 1


@pytest.mark.parametrize("seat", [None, 0, 1, 2])
@pytest.mark.parametrize("name", ["game.toml", "game.json"])
def test_a_game_is_saved_from_any_seat(tmp_path, seat, name):
    game = clue.play(["random", "report", "detective"], hand_size=2, hidden=2, seed=4)
    game.log(seat).save(tmp_path / name)
    log = clue.read_log(tmp_path / name)
    assert len(log.turns) == len(game.history)
    assert {int(card) for card, chance in log.odds().hidden.items() if chance} == game.hidden
    for turn in log.turns:
        if getattr(turn, "shown", None):
            assert f"Seat {seat}" in (turn.asker, turn.refuter)


def test_quick_deduction_agrees_with_exact_counting():
    for seed in range(15):
        game = clue.play(["random"] * 3, hand_size=2, hidden=2, seed=seed)
        knowledge, odds = Knowledge(game.view(0, 6)), game.log(0).after(6).odds()
        for card in range(8):
            assert knowledge.holds[HIDDEN] >> card & 1 <= odds.hidden[str(card)]
            assert odds.hidden[str(card)] <= knowledge.may[HIDDEN] >> card & 1


@pytest.mark.parametrize("method", ["rank", "correct", "moves", "view", "log"])
def test_a_seat_that_does_not_exist_is_refused(method):
    game = clue.play(["plain", "report", "short"])
    for seat in (3, -1, 0.5, "Bo", [0]):
        with pytest.raises(ValueError, match="seat = .* from 0 to 2"):
            getattr(game, method)(seat)
    assert getattr(game, method)(np.int64(2)) == getattr(game, method)(2)


def test_a_series_of_cards_gives_its_values_and_not_its_labels():
    game = clue.play([scripted(lambda view: clue.Guess(pd.Series([4, 5, 6]))), "plain"])
    assert game.guesses[0] == {4, 5, 6}


@pytest.mark.parametrize("setting", [(2, 4, 2), (3, 2, 2), (4, 3, 3), (7, 1, 2)])
def test_the_players_propagator_agrees_with_the_reasoners(setting):
    table = set_table(["short", "random", "group7", "report"], Setting(*setting), seed=1)
    for number in range(0, 12 * setting[0], setting[0]):
        game = table.play(clue.Random(), number)
        knowledge, log = Knowledge(game.view(0, 0)), game.log(0)
        for moves in range(len(game.history) + 1):
            knowledge.update(game.view(0, moves))
            holders = propagate(holders_of(log, log.turns[:moves]))
            assert knowledge.holds == [holder.held for holder in holders]
            assert knowledge.may == [holder.held | holder.allowed for holder in holders]
