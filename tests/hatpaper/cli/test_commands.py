import json
import subprocess
import sys

import pytest

from hatlib import __version__


@pytest.mark.parametrize("p", ["0.55", ".55", "11/20", "0,55", "55%", "55 %", "5.5e-1"])
def test_solve_reads_any_spelling(cli, p):
    status, out, _ = cli("solve", "--players", 5, "--p", *p.split(), "--json")
    assert (status, json.loads(out)) == (
        0,
        {
            "win": "2541771/3200000",
            "upper_bound": "2541771/3200000",
            "evidence": "exhaustive",
            "adequate_set": [0, 7, 11, 19, 28, 29, 30],
        },
    )


@pytest.mark.parametrize(
    ("game", "win"),
    [
        ("--players 5 --p 2-sqrt(2)", "-19 + 14*sqrt(2)"),
        ("--p 0.6 0.55 0.5", "151/200"),
        ("--players 3 --colours 1/2 1/3 1/6", "47/72"),
        ("--players 3 --colors 3", "5/9"),
        ("--colours 1/2 1/3 1/6 --colours 1/2 1/3 1/6", "1/2"),
    ],
)
def test_what_solve_saves_score_finds_optimal(cli, tmp_path, game, win):
    _, out, _ = cli("solve", *game.split(), "--save", tmp_path / "best.csv")
    assert f"Win: {win} (" in out
    _, out, _ = cli("score", tmp_path / "best.csv", *game.split(), "--json")
    assert json.loads(out)["win"] == json.loads(out)["best"] == win


def test_score_says_where_a_strategy_loses_and_what_it_gives_away(cli, tmp_path):
    (path := tmp_path / "classic.csv").write_text("player,00,01,10,11\n1,1,,,0\n2,1,,,0\n3,1,,,0")
    _, out, _ = cli("score", path, "--p", "2/3")
    assert all(part in out for part in ("Win: 2/3", "0=000 7=111", "Best: 7/9", "by 1/9"))
    assert "It is optimal" in cli("score", path)[1]
    assert "is for 3 players" in cli("score", path, "--p", "0.5", "0.6")[2]


def test_figure_writes_the_size_asked_for(cli, tmp_path):
    words = "figure", "psi_five", "--width", "3in", "--format", "svg", "--out", tmp_path
    assert cli(*words)[0] == 0
    default = (tmp_path / "psi_five.svg").read_text("utf-8")
    assert 'width="216pt"' in default
    assert cli(*words, "--p", "0.9")[0] == 0
    assert (tmp_path / "psi_five.svg").read_text("utf-8") != default
    assert "psi_five (p)" in cli("figure")[1]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("slove", "did you mean solve"),
        ("--vers", "--vers"),
        ("solve", "--players"),
        ("solve --play 5", "--play"),
        ("solve --players 500", "65,536"),
        ("solve --players 5 --p -1/2", "'-1/2'"),
        ("solve --players 5 --p 1e-999999999", "200 digits"),
        ("solve --players 5 --time-limit never", "'never'"),
        ("score missing.csv", "missing.csv"),
        ("figure psi_fiv", "did you mean psi_five"),
        ("figure psi_five --width wide", "'wide'"),
        ("figure psi_five --width 9000mm", "600mm"),
        ("figure psi_five --format gif", "'gif'"),
        ("figure psi_five -p q 1", "'q'"),
        ("figure psi_five --p 2", "between 0 and 1"),
        ("figure three_player_cube --p 1", "no parameters"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(cli, tmp_path, monkeypatch, line, reason):
    monkeypatch.chdir(tmp_path)
    status, out, err = cli(*line.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert reason in err and not list(tmp_path.iterdir())


def test_python_m_hatlib_is_the_command():
    words = [sys.executable, "-m", "hatlib", "--version"]
    assert subprocess.check_output(words, text=True).strip() == f"hatlib {__version__}"
