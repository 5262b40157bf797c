"""`solve` knows all that the paper knows, however little time it has."""

import json
import random
from fractions import Fraction
from itertools import islice, pairwise

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from hatlib import HatGame, psi_bounds
from hatlib.hats.adequate import uncovered
from hatlib.hats.cube import Cube
from hatlib.hats.curves.known import known_sets
from hatlib.hats.evidence import Evidence
from hatlib.hats.solvers.best import best_flip
from hatlib.hats.solvers.bounds import ceiling, relaxation_bound
from hatlib.hats.solvers.constructions import best_construction
from hatlib.hats.solvers.local_search import Cover, local_search, random_orbits
from hatlib.hats.solvers.weights import rough_products, win_of
from hatlib.views.hat_display import evidence_text

NO_TIME = 1e-9


def bounds_at(players, p):
    return [bound.xreplace({sympy.Symbol("p"): sympy.S(p)}) for bound in psi_bounds(players)]


@pytest.mark.parametrize("p", ["1/2", "7/100"])
def test_one_more_player_never_does_worse(p):
    solutions = [HatGame(players, p).solve(NO_TIME) for players in range(1, 17)]
    assert all(fewer.win <= more.win for fewer, more in pairwise(solutions))
    for players, best in enumerate(solutions, 1):
        low, high = bounds_at(players, p)
        assert low <= best.win <= best.upper_bound <= high


@pytest.mark.parametrize(("players", "p"), [(9, "sqrt(2)/2"), (10, "sqrt(2)/2"), (9, "1")])
def test_the_theorem_is_a_ceiling_at_any_p(players, p):
    best, (low, high) = HatGame(players, p).solve(NO_TIME), bounds_at(players, p)
    assert low.expand() <= best.win <= best.upper_bound and (high - best.upper_bound).expand() >= 0


def test_the_printed_ceilings_hold_for_fairer_teams_too():
    for p in ["3/4"] * 9, ["1/4", *["3/5"] * 8]:
        assert ceiling(HatGame(p=p).rows).win < Fraction(9, 10)
    assert ceiling(HatGame(p=[0.5, *[0.75] * 7]).rows).win == Fraction(113, 128)


def test_a_cited_ceiling_says_so(cli):
    best = HatGame(9).solve()
    assert (best.win, best.upper_bound) == (Fraction(225, 256), Fraction(225, 256))
    assert "so it is optimal; the bound is cited from" in evidence_text(best)
    assert json.loads(cli("solve", "--players", "9", "--json")[1])["bound_is_cited"]
    assert not HatGame(9, "0.51").solve(NO_TIME).bound_is_cited


@pytest.mark.parametrize(("players", "least"), [(12, 348), (13, 607), (14, 1185)])
def test_fair_ceilings_use_the_latest_published_bounds(players, least):
    assert ceiling(HatGame(players).rows) == (1 - Fraction(least, 2**players), True)


@pytest.mark.parametrize("players", [10, 14])
@pytest.mark.parametrize("p", ["11/20", "3/4", "99/100"])
def test_the_second_bound_is_below_the_linear_programme(players, p):
    rows = HatGame(players, p).rows
    assert ceiling(rows).win == bounds_at(players, p)[1] < relaxation_bound(rows)


def test_twelve_players_still_gain_from_the_linear_programme():
    assert ceiling(HatGame(12, "3/4").rows).win < bounds_at(12, "3/4")[1]


@pytest.mark.parametrize("p", ["1/2", "3/10", "sqrt(2)/2", ["7/10", "3/10"] * 8])
def test_sixteen_equal_players_need_no_search(p, monkeypatch):
    monkeypatch.delattr("hatlib.hats.solvers.search.search")
    best = HatGame(16, p).solve()
    fifteen = HatGame(15, p if isinstance(p, str) else p[0]).solve()
    assert best.win == best.upper_bound == fifteen.win
    assert (best.evidence, best.bound_is_cited) == ("certificate", False)
    assert uncovered(Cube(16), best.adequate_set) is None


def test_four_players_with_three_colours_are_proved():
    best = HatGame(4, colours=3).solve(NO_TIME)
    assert best.win == best.upper_bound == best.game.score(best.matrix) == Fraction(16, 27)
    assert best.evidence == "exhaustive" and "layers" in evidence_text(best)
    assert HatGame(5, colours=3).solve(NO_TIME).win >= Fraction(16, 27)


def test_evidence_is_typed_and_still_text():
    evidence = HatGame(3).solve().evidence
    assert evidence is Evidence.EXHAUSTIVE and {"exhaustive": 1}[evidence]
    assert (f"{evidence}", repr(evidence)) == ("exhaustive", "'exhaustive'")


def test_unequal_players_get_every_flip_of_the_stored_sets():
    rows = HatGame(p=[0.55, 0.4, 0.5, 0.62, 0.45, 0.5, 0.58, 0.35, 0.52]).rows
    chances = rough_products(rows)
    least = min(chances[np.array(s) ^ flip].sum() for s in known_sets(9) for flip in range(512))
    assert 1 - HatGame(colours=rows).solve(NO_TIME).win <= least + 1e-12


@settings(max_examples=30)
@given(st.sampled_from([(4, 2), (3, 3)]), st.randoms(use_true_random=False))
def test_the_best_flip_is_the_best_of_them_all(shape, dice):
    cube = Cube(*shape)
    shares = [[dice.randint(1, 9) for _ in range(cube.colours)] for _ in range(cube.players)]
    rows = [[Fraction(share, sum(row)) for share in row] for row in shares]
    members = dice.sample(range(cube.size), 5)
    hats = np.array([cube.hats(member) for member in members])
    shifted = ((hats + cube.hats(shift)) % cube.colours for shift in range(cube.size))
    most = max(win_of(rows, map(cube.code, words.tolist())) for words in shifted)
    flipped = best_flip(rows, np.isin(np.arange(cube.size), members))
    assert win_of(rows, np.flatnonzero(flipped).tolist()) == most


@settings(max_examples=20)
@given(st.integers(2, 8), st.sampled_from([0, 0.5, 0.9, 1e-60]), st.integers(0, 1000))
def test_the_search_over_orbits_finds_only_adequate_sets(players, p, seed):
    dice, chances = random.Random(seed), rough_products(HatGame(players, p).rows)
    cover = Cover(random_orbits(players, dice), chances, dice)
    assert cover.improve(30)
    assert uncovered(Cube(players), np.flatnonzero(cover.best_set()).tolist()) is None


@pytest.mark.parametrize(("players", "start", "record"), [(9, 64, 62), (11, 224, 192)])
def test_the_local_search_reaches_the_record_with_no_stored_set(players, start, record):
    best = best_construction(HatGame(players).rows, use_stored=False)
    assert best.least == start
    rounds = islice(local_search(best.rows, lambda: best.losing), 2000)
    best.offer(next(losing for losing in rounds if losing is not None and losing.sum() <= record))
    assert best.least == record


@pytest.mark.parametrize("last", ["1/2", "sqrt(1/4 + 1/1000)"])
def test_a_search_never_ends_below_its_start(last):
    game = HatGame(p=[0.7, 0.7, 0.6, 0.6, 0.5, last])
    good = game.solve()
    assert game.solve(NO_TIME).win < good.win == game.solve(NO_TIME, start=good.matrix).win


def test_save_is_checked_before_the_work_and_done_before_the_printing(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("hatpaper.cli.solve.losses_text", lambda *_: int("the printing fails"))
    assert cli("solve", "--players", "3", "--save", tmp_path / "best.csv")[0] != 0
    assert (tmp_path / "best.csv").read_text().startswith("player,")
    monkeypatch.delattr(HatGame, "solve")
    for place in tmp_path, tmp_path / "best.csv/inside.csv", "":
        status, out, err = cli("solve", "--players", "9", "--save", place)
        assert (status, out) == (2, "") and "cannot write" in err
