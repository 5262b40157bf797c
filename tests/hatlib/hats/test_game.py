import math
import pickle
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from hatlib import HatGame
from hatlib.hats.adequate import is_minimal, uncovered
from hatlib.hats.matrix import DecisionMatrix


@st.composite
def games(draw, shapes):
    players, colours = draw(st.sampled_from(shapes))
    shares = st.lists(st.integers(0, 6), min_size=colours, max_size=colours).filter(any)
    rows = [draw(shares) for _ in range(players)]
    return HatGame(colours=[[Fraction(share, sum(row)) for share in row] for row in rows])


def play(game, rule):
    """The rules of the game, word for word."""
    win = 0
    for hats in product(range(game.colours), repeat=game.players):
        guesses = [(rule(i + 1, hats[:i] + hats[i + 1 :]), hat) for i, hat in enumerate(hats)]
        right = [guess == hat for guess, hat in guesses if guess is not None]
        if right and all(right):
            win += math.prod(row[hat] for row, hat in zip(game.rows, hats, strict=True))
    return win


@settings(max_examples=8)
@given(games([(2, 2), (1, 3)]))
def test_solve_matches_trying_every_matrix(game):
    rows = list(product([*range(game.colours), None], repeat=game.cube.sights))
    every = (DecisionMatrix(game.cube, choice) for choice in product(rows, repeat=game.players))
    assert game.solve().win == max(play(game, matrix) for matrix in every)


@settings(max_examples=15)
@given(games([(3, 2), (2, 3)]))
def test_the_optimal_sets_match_trying_every_subset(game):
    cube = game.cube
    weights = [math.prod(chances) for chances in product(*game.rows)]
    subsets = (s for size in range(cube.size) for s in combinations(range(cube.size), size))
    costs = {s: sum(weights[m] for m in s) for s in subsets if uncovered(cube, s) is None}
    least = min(costs.values())
    optimal = [s for s, cost in costs.items() if cost == least and is_minimal(cube, s)]
    assert game.optimal_sets() == optimal
    assert (game.solve().adequate_set, game.solve().win) == (optimal[0], 1 - least)


@given(games([(4, 2), (5, 2), (3, 3), (2, 5)]))
def test_the_solution_wins_what_it_claims(game):
    best = game.solve()
    assert best.win == best.upper_bound == game.score(best.matrix) == play(game, best.matrix)
    assert best.evidence == "exhaustive"


@given(games([(3, 2), (4, 2), (2, 3)]), st.randoms(use_true_random=False))
def test_the_scorer_follows_the_rules(game, dice):
    rule = DecisionMatrix.from_rule(game.cube, lambda *_: dice.choice([0, 1, None, None]))
    assert game.score(rule) == play(game, rule) <= game.solve().win


def test_the_papers_values():
    assert HatGame(5, 0.55).solve().win == Fraction(2541771, 3200000)
    assert HatGame(5, 0.9).solve().adequate_set == (1, 6, 14, 22, 24, 27, 29)
    switch = HatGame(5, "2-sqrt(2)")
    assert switch.solve().win == switch.score(switch.solve().matrix) == 14 * sympy.sqrt(2) - 19
    counts = [len(HatGame(5, p).optimal_sets()) for p in ("1/2", 0.55, "2-sqrt(2)", 0.9, 0.1)]
    assert counts == [320, 10, 40, 30, 30]


def test_the_switch_is_resolved_where_floats_cannot_see_it():
    below = Fraction(58578643762690495119831127579030192143, 10**38)
    assert len(HatGame(5, below).optimal_sets()) == 10
    assert len(HatGame(5, below + Fraction(1, 10**38)).optimal_sets()) == 30
    assert len(HatGame(5, "1e-150").optimal_sets()) == 30


def test_a_certificate_serves_players_whose_colours_are_swapped():
    game = HatGame(p=[0.7, 0.3, 0.3, 0.7, 0.7, 0.3])
    best = game.solve()
    assert best.evidence == "certificate"
    assert game.score(best.matrix) == best.win == HatGame(6, 0.7).solve().win


def test_irrational_players_past_enumeration_get_honest_bounds():
    game = HatGame(p=["2-sqrt(2)", *["1/2"] * 5])
    best = game.solve(time_limit=2)
    assert best.evidence == "bounds"
    assert Fraction(25, 32) <= game.score(best.matrix) == best.win < best.upper_bound <= 1


def test_ways_of_stating_a_game():
    fair = HatGame(players=3)
    assert (
        fair
        == HatGame(p=np.full(3, 0.5))
        == HatGame("3", "50%", 2)
        == HatGame(3, colours=(0.5, 0.5))
    )
    for game in fair, HatGame(p=[0.9, "2-sqrt(2)"]), HatGame(2, colours=3):
        assert eval(repr(game)) == game
    assert pickle.loads(pickle.dumps(fair.solve())) == fair.solve()


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({}, "players is missing"),
        ({"p": []}, "players is missing"),
        ({"players": 0}, "players = 0"),
        ({"players": 17}, "65,536"),
        ({"players": 10**100, "colours": 10**100}, "65,536"),
        ({"p": [0.5] * 500}, "65,536"),
        ({"players": 3, "p": [0.5, 0.5]}, "p lists 2"),
        ({"players": 3, "p": 0.5, "colours": 3}, "either p or colours"),
        ({"players": 3, "colours": 1}, "colours = 1"),
        ({"players": 3, "colours": [0.33, 0.33, 0.33]}, "add up to 99/100"),
        ({"colours": [[0.5, 0.5], [0.2, 0.3, 0.5]]}, "same number"),
        ({"players": 2, "colours": [1.5, -0.5]}, "colour 0 = 1.5"),
    ],
)
def test_a_bad_game_is_refused(arguments, reason):
    with pytest.raises(ValueError, match=reason):
        HatGame(**arguments)


@pytest.mark.parametrize(
    ("strategy", "reason"),
    [
        (lambda player, seen: 2, r"answered 2 for player 1 seeing \(0, 0\)"),
        (lambda player, seen: "red", "answered 'red'"),
        ("0 7", "not a strategy"),
        ((0, 6), "not adequate"),
        (["00", "11"], "has 2 hats"),
        (HatGame(2).solve().matrix, "is for 2 players"),
    ],
)
def test_a_bad_strategy_is_refused(strategy, reason):
    with pytest.raises(ValueError, match=reason):
        HatGame(3).score(strategy)


def test_a_simulation_repeats_and_its_interval_covers():
    game = HatGame(colours=[[0.7, 0.2, 0.1], [0.1, 0.3, 0.6], [0.5, 0.5, 0]])
    best = game.solve()
    runs = [game.simulate(best.matrix, rounds=2000, seed=seed) for seed in range(200)]
    assert runs[0] == game.simulate(best.matrix, rounds=2000, seed=0)
    assert 180 <= sum(run.interval[0] <= best.win <= run.interval[1] for run in runs) < 200


def test_a_pattern_counts_the_members_by_their_zeros():
    assert HatGame(5).pattern((1, 6, 14, 22, 24, 27, 29)) == (0, 2, 2, 2, 1, 0)
    assert HatGame(2, colours=3).pattern({0, 1, 3, 8}) == (1, 2, 1)


def test_classes_group_the_sets_that_a_renumbering_joins():
    game = HatGame(5)
    sets = game.optimal_sets()
    classes = game.classes(sets)
    assert sorted(map(len, classes)) == [10] * 4 + [20] * 2 + [30] * 4 + [60] * 2
    assert all(len(set(map(game.pattern, members))) == 1 for members in classes)
    assert game.classes(sets, flips=True) == [sets]
    assert HatGame(3).classes([[6, 1], {0, 7}, (2, 5), (1, 6)]) == [[(1, 6), (2, 5)], [(0, 7)]]
    with pytest.raises(ValueError, match="not a list"):
        game.classes(sets[0])
    with pytest.raises(ValueError, match="at most 8 players"):
        HatGame(9).classes([[0]])


def test_symbols_give_an_expanded_polynomial():
    p, q, r = sympy.symbols("p q r")
    matrix = HatGame(3).matrix([0, 7])
    assert HatGame(3, p).score(matrix) == 3 * p - 3 * p**2
    assert HatGame(3, 0.5 * p).score(matrix) == 3 * p / 2 - 3 * p**2 / 4
    for game in HatGame(p=[p, q, "1/3"]), HatGame(3, colours=[p, q]):
        assert game.score(matrix) == sympy.expand(play(game, matrix))
    assert HatGame(2, colours=[p, q, r]).score(lambda *_: 2) == r**2
    assert HatGame(2, p).score(lambda *_: None).subs(p, 1) == 0
    assert "$p = p$" in HatGame(2, p)._repr_markdown_()


def test_whatever_needs_numbers_refuses_a_symbol():
    game = HatGame(p=[sympy.Symbol("t"), 0.5])
    for call in game.solve, game.optimal_sets, lambda: game.simulate(lambda *_: 0):
        with pytest.raises(ValueError, match="needs numbers, but this game depends on t;"):
            call()


@pytest.mark.parametrize(
    "members", [{1, 6, 8, 15}, ["0001", "0110", "1000", "1111"], ["1", "6", "8", "15"]]
)
def test_a_losing_set_is_a_strategy(members):
    game = HatGame(4, "2/3")
    assert game.score(members) == 1 - Fraction(8 + 4 + 8 + 1, 81)
    assert game.losing_set(members) == (1, 6, 8, 15)
