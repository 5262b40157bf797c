"""The stored study is what the code produces, and it can be made in parts."""

import random

import nbformat
import numpy as np
import pytest

from hatlib import clue
from hatlib.clue.players.rivals import Simple
from hatlib.clue.players.strangers import Echo
from hatlib.clue.study import __main__ as command_line
from hatlib.clue.study import running
from hatlib.clue.study.experiments import AUTHORS, label, trials
from hatlib.clue.study.results import KEY, Study, stored_study
from hatlib.folders import NOTEBOOKS

TRIALS = list(trials())
QUICK = [trial._replace(deals=2) for trial in TRIALS if trial.experiment in ("lists", "gamble")]


def test_the_file_has_every_trial_in_full_and_no_other():
    rows = stored_study().rows
    assert list(rows[list(KEY)].itertuples(index=False)) == list(map(running.key_of, TRIALS))
    assert running.missing(TRIALS, rows.to_dict("records")) == []


def sample():
    """Some trials of each player in each experiment, and the detective with the most cards."""
    numbers = {}
    for number, trial in enumerate(TRIALS):
        if not isinstance(trial.candidate, clue.Learner) or trial.setting.players == 2:
            numbers.setdefault((trial.experiment, type(trial.candidate)), []).append(number)
    rng = random.Random(0)
    chosen = [n for each in numbers.values() for n in rng.sample(each, min(len(each), 2))]
    detective = numbers["grid", clue.Detective]
    return [*chosen, max(detective, key=lambda number: TRIALS[number].setting.items)]


@pytest.mark.slow
@pytest.mark.parametrize("number", sample())
def test_each_experiment_replays(number):
    trial, stored = TRIALS[number], stored_study().rows.iloc[number]
    deals = 3 if trial.setting.items < 25 else 1
    fresh = running.run(trial._replace(deals=deals))
    for name in trial.measures:
        assert fresh[name].split() == stored[name].split()[: deals * trial.setting.players]


def run_notebook(*only):
    """The names that section 6 makes, in all its cells or only in these."""
    names = {}
    for cell in nbformat.read(NOTEBOOKS / "06_clue_postmortem.ipynb", 4).cells:
        if cell.cell_type == "code" and (cell.id in only or not only):
            exec(cell.source, names)
    return names


def test_the_notebook_stops_if_the_detective_guesses_blindly(monkeypatch):
    def blindly(self, view):
        return clue.Guess(sorted(view.unseen)[: view.setting.hidden])

    monkeypatch.setattr(clue.Detective, "move", blindly)
    with pytest.raises(ValueError, match="Detective .*`make study`"):
        run_notebook()


def test_a_rival_that_is_never_a_candidate_is_replayed(monkeypatch):
    against_echo = [trial for trial in TRIALS if label(trial.field) == "Echo"]
    monkeypatch.setattr(running, "trials", lambda: against_echo)
    assert running.replay_sample() > 0
    monkeypatch.setattr(Echo, "choose", Simple.choose)
    with pytest.raises(ValueError, match="against Echo .*`make study`"):
        running.replay_sample()


def test_a_plan_that_outgrew_the_file_is_noticed(monkeypatch):
    monkeypatch.setattr(running, "trials", lambda: [TRIALS[0]._replace(deals=1000)])
    with pytest.raises(ValueError, match="lacks .*`make study`"):
        running.replay_sample()


@pytest.fixture(scope="module")
def notebook():
    return run_notebook("set-up", "split-code", "rule-code")


@pytest.mark.parametrize(
    ("cells", "shares"),
    [
        ([[0, 1], [0, 1]], [1, 0, 0]),
        ([[0, 0], [1, 1]], [0, 1, 0]),
        ([[0, 1], [1, 0]], [0, 0, 1]),
        ([[0, 2, 4], [1, 3, 5]], [32 / 35, 3 / 35, 0]),
    ],
)
def test_the_variance_is_split_among_rival_size_and_interaction(notebook, cells, shares):
    assert notebook["split"](np.array(cells)) == pytest.approx(shares)


@pytest.mark.parametrize(
    ("results", "verdict"),
    [
        ([], "not testable"),
        ([(0.5, 0.4), (-1, 0.1)], "reproduced"),
        ([(0.3, 0.4), (0.5, 0.1)], "reproduced under a stated condition"),
        ([(0.9, 0.2), (0, 0)], "not reproduced"),
        ([(0.5, np.inf)], "not reproduced"),
    ],
)
def test_a_verdict_needs_the_whole_interval_in_range(notebook, results, verdict):
    found = dict(zip((notebook["MAIN"], "elsewhere"), results, strict=False))
    assert notebook["verdict"](notebook["Claim"]("", "", found, low=0, high=1)) == verdict


def test_stored_games_are_those_of_the_public_tournament():
    stored = stored_study().games("grid", AUTHORS, "class")
    stored = stored.query("players == 3 and hand_size == 2 and hidden == 4")
    fresh = clue.tournament(AUTHORS, "class", players=3, hand_size=2, hidden=4, games=90, seed=2003)
    for column in ("deal", "seat", "rank", "correct", "moves"):
        assert stored[column].tolist() == fresh[column].tolist()


@pytest.mark.parametrize("field", ["report", "mixed"])
@pytest.mark.parametrize("players", [2, 3, 5, 7, 9])
def test_the_detective_beats_the_authors_at_every_table_size(field, players):
    where = f"players == {players}"
    assert stored_study().gain("grid", clue.Detective(), AUTHORS, field, where).sign == 1


@pytest.fixture
def command(monkeypatch, capsys):
    """Runs the command on a short plan, and gives the number of trials that it played."""
    for module in (command_line, running):
        monkeypatch.setattr(module, "trials", lambda: QUICK)

    def played(path, *words):
        command_line.main(["--out", str(path), "--jobs", "1", *words])
        return int(capsys.readouterr().out.split()[1])

    return played


@pytest.mark.slow
def test_parts_and_workers_give_the_same_file_and_nothing_is_played_twice(tmp_path, command):
    whole, parts = tmp_path / "whole.csv", tmp_path / "parts.csv"
    assert command(whole, "--jobs", "2") == 10
    assert command(parts, "--only", "Lists") == 5
    assert command(parts, "--resume") == 5
    assert command(parts, "--resume") == 0
    assert command(parts, "--only", "omitter") == 5
    assert parts.read_bytes() == whole.read_bytes()


def test_a_part_keeps_the_trials_of_an_older_study(tmp_path, command):
    path = tmp_path / "old.csv"
    path.write_text(f"format,{','.join(KEY)},fatal\n1,2003,old,Report,plain,2,1,1,0 1\n", "utf-8")
    command(path, "--only", "lists")
    assert Study(path).games("old", "Report", "plain")["fatal"].tolist() == [0, 1]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--only", "lsts"], "did you mean lists"),
        (["--jobs", "0"], "jobs"),
        (["--resume"], "not a study in format 1"),
    ],
)
def test_the_command_refuses_bad_input_and_keeps_the_file(
    tmp_path, command, capsys, words, message
):
    path = tmp_path / "mine.csv"
    path.write_text("format,rank\n0,1\n", "utf-8")
    with pytest.raises(SystemExit, match="2"):
        command(path, *words)
    assert message in capsys.readouterr().err
    assert path.read_text("utf-8") == "format,rank\n0,1\n"
