from collections import Counter

import pytest

from hatlib import HatGame, adequate_sets
from hatlib.hats.adequate import uncovered
from hatlib.hats.sets.by_pattern import sets_with_pattern_of
from hatlib.hats.solvers.weights import win_of

MILD, STRONG = (0, 1, 3, 4, 3, 1, 0), (1, 3, 3, 3, 3, 1, 0)


@pytest.mark.parametrize(
    ("p", "patterns"),
    [
        ("3/5", {MILD: 900}),
        ("5/8", {STRONG: 540}),
        ("1/100", {STRONG[::-1]: 540}),
        ("(sqrt(5)-1)/2", {MILD: 900, STRONG: 540}),
    ],
)
def test_six_players_on_each_side_of_the_golden_ratio_and_at_it(p, patterns):
    game = HatGame(6, p)
    sets = game.optimal_sets()
    assert Counter(map(game.pattern, set(sets))) == patterns
    assert sets == sorted(set(sets), key=lambda members: (len(members), members))
    assert all(uncovered(game.cube, members) is None for members in sets)
    assert game.solve().adequate_set in sets


def test_the_search_by_pattern_agrees_with_the_search_by_size():
    game = HatGame(6)
    assert len(game.optimal_sets()) == 2240
    assert HatGame(6, "0.55").optimal_sets() == [
        members for members in game.optimal_sets() if game.pattern(members) == MILD
    ]
    smallest = adequate_sets(5, size=7)
    alike = [s for s in smallest if HatGame(5).pattern(s) == HatGame(5).pattern(smallest[0])]
    assert sorted(sets_with_pattern_of(5, smallest[0])) == alike


def test_players_may_call_either_colour_the_likelier():
    game = HatGame(p=[0.7, 0.3, 0.3, 0.7, 0.7, 0.3])
    sets = game.optimal_sets()
    assert len(sets) == 540
    assert {win_of(game.rows, members) for members in sets} == {HatGame(6, 0.7).solve().win}


def test_seven_players_use_the_perfect_codes_that_avoid_the_likeliest_hats():
    assert HatGame(7, 0.9).optimal_sets() == [s for s in HatGame(7).optimal_sets() if 0 not in s]


@pytest.mark.parametrize(
    "game", [HatGame(6, 1), HatGame(8), HatGame(p=[0.5] * 5 + [0.6]), HatGame(6, colours=3)]
)
def test_other_large_games_are_refused(game):
    with pytest.raises(ValueError, match="six or seven equal players"):
        game.optimal_sets()
