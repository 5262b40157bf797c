"""The search for large games. Timings here only tell "stops" from "runs on for minutes"."""

import _thread
import gc
import io
import signal
import sys
import threading
import time
from fractions import Fraction
from itertools import combinations

import numpy as np
import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hatlib import HatGame
from hatlib.hats.adequate import is_minimal, uncovered
from hatlib.hats.cube import Cube
from hatlib.hats.sets.pruning import pruned
from hatlib.hats.solvers import programme
from hatlib.hats.solvers import search as searching
from hatlib.hats.solvers.bounds import Ceiling, ceiling, relaxation_bound
from hatlib.hats.solvers.proved import proved_set
from hatlib.hats.solvers.weights import win_of

NO_TIME = 1e-9


def best_win(rows):
    return win_of(rows, proved_set(rows)[0])


def search(rows, seconds):
    found = searching.search(rows, seconds)
    assert found.win == win_of(rows, found.adequate_set)
    return found.adequate_set, found.upper_bound, found.evidence


@pytest.fixture
def no_ceiling(monkeypatch):
    """So that a game which a certificate solves can show what the solver does alone."""
    monkeypatch.setattr(searching, "ceiling", lambda rows: Ceiling(Fraction(1)))


@st.composite
def games(draw, shapes, most=4):
    players, colours = draw(st.sampled_from(shapes))
    shares = st.lists(st.integers(0, most), min_size=colours, max_size=colours).filter(any)
    rows = [draw(shares) for _ in range(players)]
    return [[Fraction(share, sum(row)) for share in row] for row in rows]


SMALL = [(2, 2), (3, 2), (4, 2), (5, 2), (2, 3), (3, 3), (2, 5), (1, 7)]


@settings(max_examples=20)
@given(games(SMALL))
def test_the_solver_agrees_with_enumeration(rows):
    members, bound, evidence = search(rows, 60)
    assert (win_of(rows, members), bound, evidence) == (best_win(rows), best_win(rows), "solver")


@settings(max_examples=10)
@given(games([(5, 2), (3, 3)], most=10**12))
def test_the_bound_holds_for_weights_of_any_size(rows):
    members, bound, _ = search(rows, 60)
    assert win_of(rows, members) <= best_win(rows) <= bound < win_of(rows, members) + 1e-6


@given(games(SMALL, most=30))
def test_the_bounds_that_need_no_search_are_valid(rows):
    assert ceiling(rows).win >= best_win(rows)
    assert len(rows[0]) > 2 or relaxation_bound(rows) >= best_win(rows)


@given(st.sampled_from(SMALL), st.data())
def test_pruning_gives_a_minimal_subset_or_refuses(shape, data):
    cube = Cube(*shape)
    winners = data.draw(st.sets(st.integers(0, cube.size - 1)))
    losing = ~np.isin(np.arange(cube.size), list(winners))
    kept = pruned(*shape, losing, data.draw(st.permutations(range(cube.size))))
    assert (kept is None) == (uncovered(cube, np.flatnonzero(losing).tolist()) is not None)
    if kept is not None:
        members = tuple(np.flatnonzero(kept).tolist())
        assert uncovered(cube, members) is None and is_minimal(cube, members)
        assert winners.isdisjoint(members)


@pytest.mark.parametrize(
    ("game", "win"),
    [
        (HatGame(p=[0.7, 0.7, 0.6, 0.6, 0.5, 0.5]), "1653/2000"),
        (HatGame(players=2, colours=6), "5/18"),
        (HatGame(p=[1, 0.5, 0.5, 0.5, 0.5, 0]), "1"),
    ],
)
def test_solved_games(game, win):
    best = game.solve()
    assert (best.win, best.upper_bound, best.evidence) == (Fraction(win), Fraction(win), "solver")
    assert game.score(best.matrix) == best.win


def test_weights_too_fine_for_the_solver_give_a_widened_bound(no_ceiling):
    rows = HatGame(players=6, p="0.750000000001").rows
    members, bound, evidence = search(rows, 60)
    assert evidence == "bounds"
    assert win_of(rows, members) <= best_win(rows) < bound < best_win(rows) + 1e-6


def test_a_solver_that_is_cut_short_leaves_a_valid_bound(no_ceiling):
    rows = HatGame(players=8, p="11/20").rows
    members, bound, evidence = search(rows, 1.5)
    assert evidence == "bounds" and win_of(rows, members) == best_win(rows) < bound


@settings(max_examples=20)
@given(games([(6, 2), (7, 2), (4, 3), (5, 3), (3, 4), (3, 6)], most=9))
def test_never_worse_than_a_sub_team_even_with_no_time(rows):
    members, bound, evidence = search(rows, NO_TIME)
    cube = Cube(len(rows), len(rows[0]))
    size = {2: 5, 3: 3, 4: 2, 6: 1}[cube.colours]
    assert max(map(best_win, combinations(rows, size))) <= win_of(rows, members) <= bound
    assert uncovered(cube, members) is None and is_minimal(cube, members)
    assert evidence == "bounds"


@pytest.mark.parametrize(
    ("p", "team"),
    [
        (["3/4"] * 9, 8),
        (["1/2", *["9/10", "1/10"] * 3], 6),
        (["11/20"] * 16, 15),
        (["1/2"] * 16, 15),
    ],
)
def test_never_worse_than_a_certified_team(p, team):
    rows = HatGame(p=p).rows
    assert win_of(rows, search(rows, NO_TIME)[0]) >= best_win(rows[-team:])


@pytest.mark.parametrize("players", [7, 15])
def test_never_worse_than_a_hamming_coset(players):
    rows = HatGame(p=[Fraction(40 + 2 * i, 100) for i in range(players)]).rows
    syndromes = [0]
    for place in range(1, players + 1):
        syndromes = [syndrome ^ (place * hat) for syndrome in syndromes for hat in (0, 1)]
    cosets = ([u for u, s in enumerate(syndromes) if s == coset] for coset in range(players + 1))
    assert win_of(rows, search(rows, NO_TIME)[0]) >= max(win_of(rows, c) for c in cosets)


@pytest.mark.parametrize(
    ("players", "colours", "least"),
    [
        (16, 2, "15/16"),
        (10, 3, "5/9"),
        (4, 16, "1/5"),
        (2, 256, "510/65536"),
        (1, 65536, "1/65536"),
    ],
)
def test_the_largest_games_stop_in_time(players, colours, least):
    rows = [[Fraction(1, colours)] * colours] * players
    start = time.monotonic()
    members, bound, _ = search(rows, 1)
    assert time.monotonic() - start < 15
    assert Fraction(least) <= win_of(rows, members) <= bound < 1
    assert uncovered(Cube(players, colours), members) is None


def solver_processes():
    return [p for p in psutil.Process().children() if programme.__file__ in p.cmdline()]


def when_the_solver_runs(action):
    def wait_and_act():
        while not (found := solver_processes()):
            time.sleep(0.05)
        time.sleep(0.5)
        action(found[0])

    threading.Thread(target=wait_and_act, daemon=True).start()


@pytest.mark.parametrize("players", [9, 14])
def test_ctrl_c_stops_the_search_and_the_solver(players, request):
    callbacks = gc.callbacks[:]  # one of hypothesis would swallow an interrupt that lands in it
    request.addfinalizer(lambda: gc.callbacks.extend(callbacks))
    gc.callbacks.clear()
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)  # off in a background job
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, inherited))
    when_the_solver_runs(lambda _: _thread.interrupt_main())
    start = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        HatGame(players=players, p="3/4").solve(time_limit=120)
    assert time.monotonic() - start < 30
    assert not solver_processes()


def test_a_solver_that_is_killed_gives_a_warning_and_the_best_so_far():
    when_the_solver_runs(psutil.Process.kill)
    with pytest.warns(UserWarning, match="stopped early: .* signal 9 .* memory"):
        best = HatGame(players=4, colours=[0.34, 0.33, 0.33]).solve(time_limit=120)
    assert best.evidence == "bounds" and best.upper_bound > best.win >= Fraction(16, 27)


@pytest.mark.parametrize(
    ("option", "value", "reason"),
    [
        ("no_such_option", 1, "it refused the option no_such_option = 1$"),
        ("mip_feasibility_tolerance", 1e-20, "it refused the option mip_feasibility_tolerance"),
        ("time_limit", 0.0, "its status is 'Time limit reached'$"),
    ],
)
def test_a_solver_that_fails_gives_its_own_reason(monkeypatch, option, value, reason):
    monkeypatch.setitem(programme.OPTIONS, option, value)
    with pytest.warns(UserWarning, match=f"HiGHS stopped early: {reason}"):
        best = HatGame(players=3, colours=4).solve()
    assert best.evidence == "bounds" and best.win < best.upper_bound


def test_a_solver_that_cannot_start_gives_its_own_reason(monkeypatch, tmp_path):
    (tmp_path / "highspy.py").write_text("raise ImportError('built for another processor')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.warns(UserWarning, match="ImportError: built for another processor"):
        HatGame(players=3, colours=4).solve()


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_shows_only_on_a_terminal(monkeypatch, terminal):
    HatGame(players=9, p="3/4").solve(NO_TIME)  # so that checking proofs does not use up the time
    stream = io.StringIO()
    stream.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", stream)
    HatGame(players=9, p="3/4").solve(time_limit=3)
    assert ("9 players: win 0.8" in stream.getvalue()) == terminal == bool(stream.getvalue())
