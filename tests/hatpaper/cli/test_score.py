import json
import re
import runpy
import shlex
import sys
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

from hatlib import HatGame
from hatlib.files import write_file
from hatlib.hats.cube import Cube
from hatlib.hats.curves import known
from hatlib.hats.solvers import constructions, programme
from hatlib.views.hat_display import evidence_text
from hatpaper.cli.terminal import bound_text

PLANS = Path(__file__).parent / "plans"
CLASS = (PLANS / "class_by_column.csv").read_text()
MERGED = re.sub(r"\w+(?=,Bo|,Cy)", "", CLASS)  # as a spreadsheet saves merged cells
NO_SETS = '{"format": 1, "games": []}'

FILES = {
    "classic.csv": "# players,3\nplayer,00,01,10,11\n1,1,,,0\n2,1,pass,pass,0\n3,1,,,0\n",
    "named.csv": "player,WW,WB,BW,BB\nAnn,black,pass,pass,white\nBo,B,,,W\nCy,B,,,W\n",
    "black_first.csv": "player,BB,BW,WB,WW\nDi,W,W,W,W\nEd,,,,\nFlo,,,,\n",
    "broken.csv": "player,WW,WB,BW,BB\nGus,red,,,\nHal,,,,\nIda,,,,\n",
    "short.csv": "player,0,1,2,3\n1,1,,,0\n2,1,,,0\n",
}


@pytest.fixture(autouse=True)
def class_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "plan").write_text(FILES["classic.csv"])


def test_one_file_says_what_its_names_mean(cli):
    status, out, err = cli("score", "named.csv")
    assert (status, err) == (0, "")
    assert "colour 0 is W (white), colour 1 is B (black)" in out and "player 3 is Cy" in out
    assert "Win: 3/4" in out and "It is optimal" in out
    assert "olour 0 is" not in cli("score", "classic.csv")[1]


def test_a_class_is_marked_in_one_table_and_a_bad_file_loses_no_other(cli):
    status, out, err = cli(
        "score", "named.csv", "broken.csv", "black_first.csv", "--p", "2/3", "--p-of", "W"
    )
    assert [" ".join(line.split()) for line in out.splitlines()[1:]] == [
        "named.csv Ann, Bo, Cy W (white) 2/3 (0.666667) 7/9 2 of 8",
        "broken.csv not marked",
        "black_first.csv Di, Ed, Flo W 2/3 (0.666667) 7/9 4 of 8",
    ]
    assert (status, err.count("\n")) == (2, 1) and "broken.csv: row 2" in err


def test_json_is_a_list_for_several_files(cli):
    status, out, _ = cli("score", "classic.csv", "lost.csv", "named.csv", "--json")
    first, lost, last = json.loads(out)
    assert first == json.loads(cli("score", "classic.csv", "--json")[1])
    assert (status, lost["file"], last["win"]) == (2, "lost.csv", "3/4")
    assert "cannot read" in lost["error"] and last["player_names"] == ["Ann", "Bo", "Cy"]


@pytest.mark.parametrize(
    "line",
    [
        "--p 2/3 classic.csv",
        "--p 2/3 plan",
        "--p 2/3 2/3 2/3 classic.csv",
        "--colours 2/3 1/3 classic.csv",
        "--players 3 --p-of W --p 2/3 named.csv",
    ],
)
def test_the_file_may_follow_the_probabilities(cli, line):
    assert json.loads(cli("score", *line.split(), "--json")[1])["win"] == "2/3"


def test_the_file_gives_the_colours_when_only_the_players_are_stated(cli):
    HatGame(3, colours=3).solve().matrix.save("three.csv")
    assert "Win: 5/9" in cli("score", "three.csv", "--players", 3)[1]
    assert (
        "three.csv: the strategy is for 3 players" in cli("score", "three.csv", "--players", 4)[2]
    )


def test_stated_colours_settle_what_may_be_a_lost_row(cli):
    assert cli("score", "short.csv")[0] == 2
    assert "Win: 1/8" in cli("score", "short.csv", "--colours", 4)[1]


def test_three_named_colours_are_put_in_order(cli):
    Path("rgb.csv").write_text("player,R,G,B\nAnn,G,G,G\nBo,,,\n")
    line = ["score", "rgb.csv", "--colours", "1/2", "1/3", "1/6"]
    assert "--p-of R,G,B" in cli(*line)[2] and cli(*line, "--p-of", "B")[0] == 2
    assert "Win: 1/6" in cli(*line, "--p-of", "B,R,G")[1]


def test_each_sheet_of_a_workbook_is_marked_or_named(cli):
    status, out, err = cli("score", PLANS / "sheet_per_group.xlsx", "--json")
    foxes, owls, bats = json.loads(out)
    assert (status, foxes["group"], foxes["win"], owls["win"]) == (2, "Foxes", "3/4", "1/2")
    assert "lacks BB" in bats["error"] and "'About'" in err and "Empty" not in err


def test_a_workbook_keeps_its_names_and_a_damaged_one_is_refused(cli):
    assert "Łucja, Paweł, Staś" in cli("score", PLANS / "class.xlsx")[1]
    Path("cut.xlsx").write_bytes((PLANS / "class.xlsx").read_bytes()[:2000])
    assert "cut.xlsx: it cannot be read as a workbook" in cli("score", "cut.xlsx")[2]


def test_a_saved_matrix_is_not_printed_too(cli):
    assert "player |" in cli("solve", "--players", 3)[1]
    assert "player |" not in cli("solve", "--players", 3, "--save", "best.csv")[1]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("--p 2/3", "no strategy file"),
        ("--p 2/3 lost.csv", "cannot read lost.csv"),
        ("named.csv classic.csv --p 3", "between 0 and 1"),
        ("named.csv classic.csv --time-limit 1,000", "ambiguous"),
    ],
)
def test_bad_options_are_named_once(cli, line, reason):
    status, out, err = cli("score", *line.split())
    assert (status, out, err.count("\n")) == (2, "", 1) and reason in err


def test_no_file_beats_the_best_found_however_short_the_search(cli):
    game = HatGame(4, colours=["1/2", "1/3", "1/6"])
    game.solve(time_limit=1).matrix.save("good.csv")
    game.matrix(range(game.cube.size)).save("silent.csv")
    line = "silent.csv good.csv --colours 1/2 1/3 1/6 --time-limit 0.001 --json"
    silent, good = json.loads(cli("score", *line.split())[1])
    assert Fraction(silent["best"]) >= Fraction(good["win"]) > Fraction(silent["win"])


def marked(cli, text, *options):
    Path("class.csv").write_text(text, "utf-8")
    status, out, _ = cli("score", "class.csv", "--json", *options)
    return status, {item["group"]: item.get("win") or item["error"] for item in json.loads(out)}


@pytest.mark.parametrize(
    ("line", "wins"),
    [
        ("pass_portuguese.csv --pass passo", ["3/4"]),
        ("--pass nada passo pass_portuguese.csv", ["3/4"]),
        ("class_by_column.csv", ["3/4", "1/2", "1/8"]),
        ("class_french.csv --pass passe", ["3/4", "1/2"]),
        ("code_words.csv", ["3/4"]),
        ("wrapped_header.csv markdown_table.csv", ["3/4", "3/4"]),
        ("white_first.csv black_first.csv --p 0.9 --p-of W", ["9/10", "9/10"]),
        ("black_first.csv white_first.csv --p 0.9 --p-of black", ["1/10", "1/10"]),
        ("--p-of W black_first.csv --p 0.9 0.6 0.5", ["9/10"]),
        ("black_first.csv --p 1/2", ["1/2"]),
        ("black_first.csv code_words.csv --p 1 --p-of W", ["1", "0"]),
        ("class.xlsx --p 0.9 --p-of W", ["27/100", "9/10"]),
        ("merged.xlsx merged.ods", ["3/4", "1/2", "3/4", "1/2"]),
        ("numbers.ods code.xlsx", ["3/4", "3/4"]),
        ("class_name_seat.csv", ["3/4", "1/8", "1/8"]),
        ("class_hash_group.csv class_notes.csv", ["3/4", "1/2", "3/4"]),
        ("set_unsorted.txt bracketed_words.txt", ["3/4", "7/8"]),
    ],
)
def test_files_as_teachers_save_them(cli, monkeypatch, line, wins):
    monkeypatch.chdir(PLANS)
    status, out, err = cli("score", *line.split(), "--json")
    assert (status, err, re.findall(r'"win": "(.*?)"', out)) == (0, "", wins)


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("pass_portuguese.csv", "add --pass passo"),
        ("class_french.csv", "add --pass passe"),
        ("pass_portuguese.csv --pass P", "also a colour"),
        ("class_rien.csv", "add --pass rien"),
        ("class_lost_row.csv", "a row missing; add --colours 4"),
        ("timestamp.csv", "column 1, 'Timestamp', is read as the group"),
        ("ternary.txt", "add --colours 3"),
        ("white_first.csv --p 0.9", "add --p-of W or --p-of B"),
        ("class.xlsx --p 0.5 0.5 0.6", "add --p-of W"),
        ("white_first.csv --colours 0.9 0.1", "add --p-of W"),
        ("white_first.csv --p 0.9 --p-of red", "must name colours of the header"),
        ("code_words.csv --p 0.9 --p-of 1", "--p-of is for named colours"),
        ("error_cell.xlsx", "row 2, column WB holds '#REF!'"),
        ("empty.xlsx", "it is empty"),
        ("row_per_deal.csv", "the rows must be players"),
        ("code_words.csv --players 5", "'0000' has 4 hats"),
    ],
)
def test_a_refusal_names_its_cause(cli, monkeypatch, line, reason):
    monkeypatch.chdir(PLANS)
    status, _, err = cli("score", *line.split())
    assert status == 2 and reason in err


@pytest.mark.parametrize(
    "text",
    [
        MERGED,
        MERGED.replace("Group", ""),
        MERGED.replace("Group,Player", ","),
        MERGED.replace("Group,Player", "Name,Name").replace(",", ";"),
        MERGED.replace("Group,Player", "Nom du groupe,Élève").replace(",", "\t"),
        "Class 4b, Monday,,,,\n,,I see,,,\n" + re.sub(r"\n(?=\w)", "\n,,,,,\n", MERGED),
        re.sub(r"(\w+),Ann", r"\1,,,,,\n,Ann", MERGED),
        MERGED.replace("Foxes", "Group,Player,WW,WB,BW,BB\nFoxes"),
        MERGED.replace("Foxes", "Foxes,Player,WW,WB,BW,BB\n"),
        MERGED.replace("Ann", "1").replace("Bo", "2").replace("Cy", "3"),
        re.sub(r"(?m)^(\w+),(\w+)", r"\2,\1", CLASS),
        "".join(
            sorted(CLASS.splitlines(True), key=lambda line: "PABC".index(line.split(",")[1][0]))
        ),
        re.sub(r"(?m)^(\w+),(.*)", r"\2,\1", CLASS),
        re.sub(r"(?m)^(?=.)", "4b,", CLASS),
        CLASS.replace("BB", "BB,Remarks").replace("Bo,,,,", "Bo,,,,,late"),
        CLASS.replace("Owls,Bo", " owls ,Bo") + "# marked on Monday\n",
        CLASS.replace("WW,WB,BW,BB", "00,01,10,11").replace(",W", ",0").replace(",B,", ",1,"),
    ],
)
def test_a_class_in_one_sheet(cli, text):
    assert marked(cli, text) == (0, {"Owls": "3/4", "Foxes": "1/2", "Hares": "1/8"})


@pytest.mark.parametrize("names", [("1", "2", "3"), ("#1", "#2", "#3"), ("0", "Players", "白")])
def test_a_group_may_have_any_name(cli, names):
    text = CLASS.replace("Owls", names[0]).replace("Foxes", names[1]).replace("Hares", names[2])
    assert marked(cli, text) == (0, dict(zip(names, ["3/4", "1/2", "1/8"], strict=True)))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (CLASS.replace("Foxes,Bo,", "Foxes,Bo,red"), "row 6, column WW holds 'red'"),
        (CLASS.replace("Foxes,Bo,,,,\n", ""), "2 player rows"),
        (CLASS.replace("Foxes,Bo,,,,", "Foxes,Bo,,,,,late"), "row 6 has 5 cells"),
        (CLASS.replace("Foxes,Bo", "Foxes,Ann"), "'Ann', 'Ann', 'Cy'"),
        (re.sub("Foxes.*", "Foxes", CLASS), "0 player rows"),
        (
            CLASS.replace("WW,WB,BW,BB", "0,1,2,3")
            .replace(",W", ",0")
            .replace(",B,", ",1,")
            .replace("Foxes,Bo,,,,", ""),
            "is for 3 players",
        ),
    ],
)
def test_a_slip_is_reported_in_its_groups_row(cli, text, reason):
    status, wins = marked(cli, text)
    assert (status, wins["Owls"], wins["Hares"]) == (2, "3/4", "1/8") and reason in wins["Foxes"]
    _, _, foxes, _ = cli("score", "class.csv")[1].splitlines()
    assert foxes.startswith("Foxes") and reason in foxes


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (re.sub(r"\w+(?=,Ann|,Cy)", "", CLASS), "row 2 has no group"),
        (CLASS.replace("Hares,Ann", "Group,Player,BB,BW,WB,WW\nHares,Ann"), "another order"),
        (CLASS.replace("BB", "BB,WB"), "repeats WB"),
        (re.sub(r",(Player|Ann|Bo|Cy)", "", CLASS), "no column names the players"),
    ],
)
def test_a_sheet_that_could_mismark_a_group_is_refused_whole(cli, text, reason):
    Path("class.csv").write_text(text)
    status, out, err = cli("score", "class.csv")
    assert (status, out) == (2, "") and reason in err


def test_a_record_is_announced_without_a_search_and_can_be_added(cli, monkeypatch, tmp_path):
    record = HatGame(9, "3/4").solve(1e-9).adequate_set
    Path("my set.txt").write_text("".join(f"{member:09b}\n" for member in record))
    monkeypatch.setattr(programme, "Solver", None)
    assert "No better strategy is known" in cli("score", "my set.txt", "--p", "3/4")[1]

    monkeypatch.setattr(constructions, "stored_sets", lambda cube: ())
    assert HatGame(9, "3/4").solve(1e-9, start=record).adequate_set == record
    assert json.loads(cli("score", "my set.txt", "--p", "3/4", "--json")[1])["beats_known"]
    out = cli("score", "my set.txt", "--p", "3/4")[1]
    assert "It beats the best that we know" in out and "Short of" not in out

    command = shlex.split(re.search("To add it: python (.*)", out)[1])
    monkeypatch.setattr(sys, "argv", [*command, "--out", "sets.json"])
    with monkeypatch.context() as without_our_sets:
        without_our_sets.setattr(known, "stored_sets", lambda cube: ())
        without_our_sets.setattr(known, "BEST_SETS", write_file("none.json", NO_SETS))
        without_our_sets.setattr(known, "TEAMS", range(9, 10))
        runpy.run_path(command[0], run_name="__main__")
    assert record in known.stored_sets(Cube(9), tmp_path / "sets.json")


def test_a_gap_that_the_decimals_hide_is_explained():
    best = HatGame(9, "3/4").solve(1e-9)
    near = replace(best, upper_bound=best.win + Fraction(3, 10**9))
    assert "about 3e-09 below the bound" in evidence_text(near)
    assert "below the bound" not in evidence_text(best)
    assert bound_text(near.upper_bound - near.win) == "0.000001"
