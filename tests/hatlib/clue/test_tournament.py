import importlib
import math
import multiprocessing
import os
import signal
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from hatlib import clue

SMALL = {"players": 3, "hand_size": 2, "hidden": 2}


def run_python(code, **environment):
    command, environment = [sys.executable, "-c", code], os.environ | environment
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done


def test_one_tidy_row_per_game_with_a_rotating_seat():
    results = clue.tournament("detective", **SMALL, games=7)
    assert list(results) == ["game", "deal", "seat", "rank", "correct", "moves"]
    assert results["seat"].tolist() == [0, 1, 2, 0, 1, 2, 0]
    assert results["deal"].tolist() == [0, 0, 0, 1, 1, 1, 2]
    assert results["correct"].dtype == bool


def test_a_player_among_its_like_ranks_exactly_in_the_middle():
    assert clue.tournament("report", "report", players=4, games=40)["rank"].mean() == 2.5


def test_every_row_replays_in_full():
    for row in clue.tournament("report", "mixed", **SMALL, games=30, seed=3).itertuples():
        game = clue.replay("report", "mixed", **SMALL, game=row.game, seed=3)
        assert (row.rank, row.moves) == (game.rank(row.seat), game.moves(row.seat))
        assert len(game.guesses) == 3


def test_every_candidate_meets_the_same_deals_and_rivals():
    names = set()
    for number in range(0, 30, 3):
        one, two = (clue.replay(c, "mixed", **SMALL, game=number) for c in ("random", "detective"))
        assert (one.hands, one.names[1:]) == (two.hands, two.names[1:])
        assert clue.replay("plain", **SMALL, game=number + 2).hands == one.hands
        names.update(one.names[1:])
    assert names == {"Plain", "Deducer", "Report"}


@pytest.mark.slow
def test_a_class_from_a_notebook_cell_plays_the_same_on_two_workers():
    code = """
from hatlib import clue
class Mine(clue.Player):
    def move(self, view):
        if view.must_guess or len(view.unseen) == view.setting.hidden:
            return clue.Guess(view.unseen)
        return clue.Ask(self.rng.choice(view.opponents), view.unseen)
one, two = (clue.tournament(Mine, [Mine, "detective"], games=25, jobs=jobs) for jobs in (1, 2))
assert one.equals(two) and one["correct"].all()
print(one.to_csv())
"""
    first, second = (run_python(code, PYTHONHASHSEED=seed) for seed in "12")
    assert first.stdout == second.stdout
    assert first.stderr == ""


def test_workers_play_the_player_that_is_in_memory(tmp_path, monkeypatch):
    player = """
import my_settings
from hatlib import clue
class Mine(clue.Player):
    def move(self, view):
        if view.must_guess or len(view.unseen) <= view.setting.hidden + {} + my_settings.DOUBT:
            return clue.Guess(sorted(view.unseen)[: view.setting.hidden])
        return clue.Ask(self.rng.choice(view.opponents), view.unseen)
"""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (tmp_path / "my_settings.py").write_text("DOUBT = 0")
    (tmp_path / "my_player.py").write_text(player.format(0))
    module = importlib.import_module("my_player")

    def moves():
        one, two = (clue.tournament(module.Mine, **SMALL, games=21, jobs=n) for n in (1, 2))
        assert one.equals(two)
        return one["moves"].sum()

    first = moves()
    (tmp_path / "my_player.py").write_text(player.format(1))
    assert moves() == first  # edited, but not yet reloaded
    importlib.reload(module)
    reloaded = moves()
    module.my_settings.DOUBT = 1
    assert first > reloaded > moves()


def test_a_players_error_ends_every_worker():
    class Broken(clue.Player):
        def move(self, view):
            return "a card, please"

    with pytest.raises(clue.IllegalMove):
        clue.tournament(Broken, **SMALL, games=500, jobs=2)
    assert multiprocessing.active_children() == []


def test_the_progress_bar_can_be_asked_for(capsys):
    clue.tournament("plain", **SMALL, games=12, progress=True)
    assert "12/12" in capsys.readouterr().err


def test_importing_the_game_loads_no_table_or_worker_library():
    run_python("import sys, hatlib.clue; assert not {'pandas', 'joblib'} & set(sys.modules)")


def test_ordinary_spellings_work():
    usual = clue.tournament("report", "plain", **SMALL, games=4)
    spelt = clue.tournament(" Report", clue.Plain, players="3", hand_size=2.0, hidden=2, games="4")
    assert usual.equals(spelt)


def test_the_learner_enters_by_name():
    assert len(clue.tournament("learner", "mixed", players=2, hand_size=1, hidden=1, games=4)) == 4


class Needy(clue.Plain):
    def __init__(self, courage):
        self.courage = courage


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"candidate": "detectve"}, "did you mean detective"),
        ({"candidate": "mixed"}, "unknown candidate"),
        ({"candidate": dict}, "subclass of clue.Player"),
        ({"candidate": clue.Player}, r"move\(self, view\)"),
        ({"candidate": Needy}, "pass an instance"),
        ({"field": "mixd"}, "did you mean mixed"),
        ({"field": []}, "field"),
        ({"field": {"plain": 3, "report": 1}}, "field"),
        ({"field": {"plain", "report"}}, "field"),
        ({"field": pd.DataFrame({"plain": ["report"]})}, "field"),
        ({"jobs": pd.Series([1, 2])}, "jobs"),
        ({"players": pd.Series([3])}, "players"),
        ({"players": 1}, "players"),
        ({"players": 17}, "players"),
        ({"hand_size": 0}, "hand_size"),
        ({"hidden": 2.5}, "hidden"),
        ({"hand_size": 200}, "at most 512"),
        ({"games": 0}, "games"),
        ({"seed": None}, "seed"),
        ({"jobs": 0}, "jobs"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        clue.tournament(**{"candidate": "plain", **arguments})


@pytest.mark.parametrize("kind", [pd.Series, np.array, tuple, iter])
def test_a_series_of_players_gives_its_values(kind):
    names = ["short", "plain", "report"]
    assert clue.play(kind(names)).history == clue.play(names).history
    assert clue.replay("plain", kind(names)).history == clue.replay("plain", names).history


@pytest.mark.parametrize("players", [pd.DataFrame({"plain": [1], "report": [2]}), {"plain": 2}])
def test_a_table_of_players_is_refused(players):
    with pytest.raises(ValueError, match="give a list"):
        clue.play(players)


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_terminated_tournament_leaves_no_workers(ending):
    code = """
import os, time
from hatlib import clue
class Slow(clue.Player):
    def move(self, view):
        print(os.getpid(), flush=True)
        time.sleep(100)
clue.tournament(Slow, games=20, jobs=2)
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", code], **pipes) as parent:
        assert int(parent.stdout.readline()) != parent.pid
        parent.send_signal(getattr(signal, ending))
        parent.communicate(timeout=30)  # the pipe closes only when the last worker has gone


def test_an_interval_counts_deals_and_not_games():
    once = pd.DataFrame({"deal": range(100), "rank": [1, 3] * 50})
    assert clue.average(once) == pytest.approx((2, 1.96 / math.sqrt(99)))
    assert clue.average(pd.concat([once] * 5)) == pytest.approx(clue.average(once))
    assert clue.average(once, minus=once) == (0, 0)
    assert clue.average(once.head(10)).sign == 0


def test_only_the_same_games_are_compared():
    ours = clue.tournament("plain", **SMALL, games=6)
    theirs = clue.tournament("short", **SMALL, games=6)
    difference = theirs["rank"].mean() - ours["rank"].mean()
    assert clue.average(theirs, minus=ours).mean == pytest.approx(difference)
    for changed in ({"games": 3}, {"seed": 1}, {"hidden": 1}):
        other = clue.tournament("short", **{**SMALL, "games": 6, **changed})
        with pytest.raises(ValueError, match="not the same games"):
            clue.average(other, minus=ours)


def test_an_average_needs_a_whole_table_and_one_of_its_columns():
    results = clue.tournament("plain", **SMALL, games=3)
    for arguments, message in (
        ([results["rank"]], "whole table"),
        ([results.head(0)], "no rows"),
        ([results, "ranks"], "did you mean rank"),
    ):
        with pytest.raises(ValueError, match=message):
            clue.average(*arguments)


def test_an_estimate_prints_with_its_margin():
    assert str(clue.Estimate(-0.256, 0.031)) == "−0.26 ± 0.03"
    assert f"{clue.Estimate(0.256, 0.031):.0%}" == "26 ± 3%"
    assert f"{clue.Estimate(2, math.inf):.1f}" == "2.0"
