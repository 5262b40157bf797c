"""Files saved by commits dcf1717 (format_1/), 819a980 and 07eff60 still open. Never edit them."""

import re
from fractions import Fraction
from pathlib import Path

import pytest
from pypdf import PdfReader

import hatlib
from hatlib import clue
from hatlib.clue.study.results import Study
from hatlib.hats.curves.known import stored_sets
from hatlib.hats.solvers.weights import win_of

SAVED = Path(__file__).parent / "format_1"
LATER = Path(__file__).parent / "format_1_819a980"
LATEST = Path(__file__).parent / "format_1_07eff60"

each_release = pytest.mark.parametrize("saved", [SAVED, LATER, LATEST], ids=lambda path: path.name)


def text_of(pdf):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(pdf).pages).split())


def wording(text):
    """Without the marks that a key no longer shows, or the page ends that moved with them."""
    marks = "### (BEGIN|END) (SOLUTION|HIDDEN TESTS)|# SOLUTION"
    return re.sub(f"{marks}|Key · seed = 1 Page . of .", "", text).split()


@pytest.mark.slow
@pytest.mark.parametrize(
    "copy", sorted(LATEST.glob("handouts/*.ipynb")), ids=lambda path: path.stem
)
def test_a_teachers_copy_prints_the_words_that_it_did(copy, cli, tmp_path):
    status, _, err = cli("handout", copy, "--out", tmp_path)
    assert (status, err) == (0, "")
    for name in copy.stem, f"{copy.stem}-key":
        printed = (LATEST / f"printed/{name}.txt").read_text("utf-8")
        assert wording(text_of(tmp_path / f"{name}.pdf")) == wording(printed)


@pytest.mark.parametrize(
    ("path", "turns", "deals"),
    [
        (SAVED / "classic_game.toml", 16, 3),
        (SAVED / "classic_game.json", 16, 3),
        (SAVED / "generalized_game.toml", 20, 132860),
        (LATER / "classic_game.toml", 16, 3),
        (LATER / "generalized_game.toml", 20, 132860),
        (LATEST / "classic_game.toml", 16, 3),
        (LATEST / "generalized_game.toml", 20, 132860),
        (LATER / "every_entry.toml", 4, 1665),
        (LATER / "every_entry.json", 4, 1665),
    ],
)
def test_a_clue_log_opens(path, turns, deals):
    log = clue.read_log(path)
    assert (len(log.turns), log.odds().deals) == (turns, deals)


@pytest.mark.parametrize(
    ("path", "game", "win"),
    [
        (SAVED / "five_players.csv", hatlib.HatGame(5, "0.55"), "2541771/3200000"),
        (SAVED / "three_colours.csv", hatlib.HatGame(3, colours=3), "5/9"),
        (LATER / "five_players.tsv", hatlib.HatGame(5, "0.55"), "2541771/3200000"),
        (LATEST / "five_players.csv", hatlib.HatGame(5, "0.55"), "2541771/3200000"),
        (LATEST / "solution.json", hatlib.HatGame(5, "0.55"), "2541771/3200000"),
        (LATEST / "three_colours.txt", hatlib.HatGame(3, colours=3), "5/9"),
        (LATER / "group.csv", hatlib.HatGame(3), "5/8"),
    ],
)
def test_a_strategy_opens(path, game, win):
    assert game.score(hatlib.read_strategy(path)) == Fraction(win)


@pytest.mark.parametrize(
    ("saved", "game", "count", "best"),
    [
        (SAVED, hatlib.HatGame(9, "3/4"), 1, "29403/32768"),
        (SAVED, hatlib.HatGame(16, "3/4"), 1, "3841/4096"),
        (SAVED, hatlib.HatGame(4, colours=3), 1, "16/27"),
        (LATER, hatlib.HatGame(9, "3/4"), 3, "3679/4096"),
        (LATER, hatlib.HatGame(12, "3/4"), 4, "15343189/16777216"),
        (LATER, hatlib.HatGame(4, colours=3), 1, "16/27"),
        (LATEST, hatlib.HatGame(9, "3/4"), 3, "3679/4096"),
        (LATEST, hatlib.HatGame(4, colours=3), 1, "16/27"),
    ],
)
def test_the_best_sets_open(saved, game, count, best):
    sets = stored_sets(game.cube, saved / "best_sets.json")
    wins = [win_of(game.rows, members) for members in sets]
    assert (len(wins), max(wins)) == (count, Fraction(best))


def test_a_certificate_verifies(cli):
    assert (
        cli("verify", SAVED / "psi-05.json", LATER / "psi-06.json", LATEST / "psi-07.json")[0] == 0
    )


@each_release
def test_tournament_results_open(saved):
    path = saved / "clue_study.csv"
    study = Study(path)
    assert len(study.rows) == len(path.read_text("utf-8").splitlines()) - 1
    for trial in study.rows.itertuples():
        games = study.games(trial.experiment, trial.candidate, trial.field)
        assert len(games) > 0 and len(games) % trial.players == 0


@pytest.mark.slow
def test_a_saved_run_exports(cli, tmp_path):
    status, _, err = cli("export", "--from", SAVED / "run", "--out", tmp_path)
    assert status == 0, err
    paper = text_of(tmp_path / "paper.pdf")
    assert "Proposition 1.2" in paper and "Asymmetric five person Hat Game" in paper


@pytest.mark.slow
@pytest.mark.parametrize("saved", [LATER, LATEST], ids=lambda path: path.name)
def test_a_later_run_exports_with_its_tables(saved, cli, tmp_path):
    status, _, err = cli("export", "--from", saved / "run", "--out", tmp_path)
    assert status == 0, err
    paper = text_of(tmp_path / "paper.pdf")
    assert "Table 4.1" in paper and "was run with certificate = 5" in paper
