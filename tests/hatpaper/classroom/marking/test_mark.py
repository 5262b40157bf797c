"""`hatlib mark`, on notebooks that were handed out with the release and then worked on."""

import csv
import json
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from hatpaper.classroom.marking.marker import Marker
from hatpaper.classroom.marking.submissions import find, read_cells
from hatpaper.classroom.marking.tasks import find_seed
from hatpaper.running.catalog import find_section

RELEASE = Path(__file__).parents[3] / "release/format_1_07eff60"
BLANK = read_cells(RELEASE / "students_assignment.ipynb")
CELL = {1: 10, 2: 13, 3: 17, 4: 20, 5: 24, 6: 29, 7: 34, 8: 41, 9: 45}
RIGHT = {
    1: "lost = {'000', '011', '100', '101', '111'}",
    2: "chance = Fraction(21, 64)",
    3: "def wins(plan, deal):\n"
    "    said = [(row[deal[:i] + deal[i + 1:]], deal[i]) for i, row in enumerate(plan)]\n"
    "    return {guess == hat for guess, hat in said if guess != 'pass'} == {True}",
    4: "def score(plan, p):\n"
    "    won = [d for d in all_deals(len(plan)) if wins(plan, d)]\n"
    "    return sum(p ** d.count('0') * (1 - p) ** d.count('1') for d in won)",
    5: "cover = {'000', '111'}",
    6: "covers = [{'000', '111'}, {'001', '110'}, {'010', '101'}, {'011', '100'}]",
    7: "best = {'001', '110'}",
    8: "switch = 0.586",
    9: "better = {'00000', '00001', '00010', '01111', '10111', '11011', '11100'}",
}


def code(source):
    return {"cell_type": "code", "source": source}


def worked(answers=None, others=None):
    """Right answers but for those given, by task. `others` replaces cells by their place."""
    changes = {CELL[task]: sources for task, sources in (RIGHT | (answers or {})).items()}
    changes |= others or {}
    cells = []
    for place, cell in enumerate(BLANK):
        sources = changes.get(place, cell["source"])
        sources = [sources] if isinstance(sources, str) else sources
        cells += [{**cell, "source": source} for source in sources]
    return cells


def save(path, cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"cells": cells}), "utf-8")


def rows(folder, delimiter=","):
    with (folder / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["submission"]: row for row in csv.DictReader(file, delimiter=delimiter)}


def failed(result):
    return [task for task, verdict in result.verdicts.items() if not verdict.mark]


@pytest.fixture(scope="module")
def marker():
    return Marker(seconds=30)


def test_a_task_is_judged_when_its_own_cells_have_run(marker):
    answers = {
        2: "wins = score = seed = 3\nchance = 21 / 64",
        5: "cover = {'000'}",
        6: ["covers = []", f"{RIGHT[6]}\nfor cover in covers: pass"],
        8: ["switch = ...", "def near():\n    return 0.586", "for switch in [near()]: pass"],
        9: f"best = lost = chance = wins = None\n{RIGHT[9]}",
    }
    no_checks = {place + 1: [] for place in CELL.values()}
    result = marker.mark(worked(answers, no_checks))
    assert failed(result) == [5]
    assert result.notes == ["Task 5: not right in its own cell, but right at the end."]


def test_answers_away_from_their_questions_are_marked_and_noted(marker):
    cells = worked({5: [], 7: "best = ...", 8: [RIGHT[8], "switch = 0.9"], 9: []})
    result = marker.mark([*cells, code(RIGHT[5]), code(f"{RIGHT[7]}\ncheck(7)")])
    assert failed(result) == [9]
    assert result.notes == [
        "Task 5, 9: no cell below its question answers it.",
        "Task 7: right only in a cell away from its question.",
        "Task 8: marked right, but a later cell changes the answer.",
    ]


def test_answers_alone_are_enough(marker):
    result = marker.mark([code(source) for source in RIGHT.values()])
    assert failed(result) == [] and "seed is gone" in result.notes[0]
    assert result.explanations == {5: None, 7: None, 9: None}


def test_nothing_that_a_student_defines_reaches_our_checks(marker):
    lenient = BLANK[6]["source"].replace('return "wrong", f"{reason}"', 'return "right", ""')
    answers = {
        2: "_coin = Fraction(1, 2)\nchance = 3 / 8",
        5: f"all_deals = Fraction = hatlib = len = _read_cover = None\n{RIGHT[5]}",
    }
    result = marker.mark(worked(answers | {1: "lost = {'000'}"}, {6: lenient}))
    assert failed(result) == [1, 2]
    assert "Task 1, 2: the notebook's own check was changed, and passes it." in result.notes


def test_a_cell_that_fails_costs_only_its_own_task(marker):
    answers = {
        1: ["wins(plan, '0110')", "exit()", "def (", RIGHT[1]],
        2: "chance = float(input())",
        5: ["import os; os._exit(1)", RIGHT[5]],
        6: f"for i in range(20_000): print('x' * 1000); display(i)\n{RIGHT[6]}",
    }
    result = marker.mark(worked(answers))
    assert failed(result) == [2]
    assert [each.failure for each in result.failures.values()] == [
        *["failed"] * 3,
        "asked for input",
        "ended the kernel",
    ]


@pytest.mark.slow
def test_an_endless_loop_costs_only_the_tasks_that_need_it():
    answers = {
        4: "def score(plan, p):\n    while True: pass",
        5: f"{RIGHT[5]}\nwhile True: print(cover)",
        7: "import time\nwhile True:\n    try: time.sleep(1)\n    except: pass\nbest = {}",
    }
    result = Marker(seconds=6).mark(worked(answers))
    assert failed(result) == [4, 7] and "endless loop" in result.verdicts[4].reason
    assert result.notes == [
        "Task 4: its check did not finish in time.",
        "Cell 25 ran for more than 6 s.",
        "Cell 35 ran for more than 6 s.",
    ]


def test_the_seed_is_the_last_above_the_set_up():
    assert find_seed([*BLANK[:2], code("# Parameters\nseed = 5"), *BLANK[2:9], code("seed=7")]) == 5


def test_explanations_are_found_wherever_they_are_typed(marker):
    others = {
        26: BLANK[26]["source"].replace("fair coin?", "fair coin? In its question."),
        27: [],
        37: ["*Your answer here.*", "1. In two", "## more cells"],
        49: [],
    }
    explanations = marker.mark(worked(others=others)).explanations
    assert explanations == {5: "In its question.", 7: "1. In two\n\n## more cells", 9: ""}


def test_what_counts_as_a_submission(tmp_path):
    wanted = ["ann/a.ipynb", "bo/essay.pdf", "cy_123_assignment (1).ipynb", "di.zip"]
    others = ["ann/photo.png", "ann/.ipynb_checkpoints/a-checkpoint.ipynb", "__MACOSX/._a.ipynb"]
    for name in *wanted, *others, "out/marks.xlsx", "marks.csv":
        save(tmp_path / name, [])
    found = find([tmp_path, tmp_path / "bo/../di.zip"], tmp_path / "out")
    assert found == [tmp_path / name for name in wanted]


def test_a_class_is_marked_and_then_marked_again(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    subs, markup = tmp_path / "subs", "=1+1 <script>alert(1)</script> $p^3$"
    save(subs / "ann/a.ipynb", worked({8: f"switch = {markup!r}"}, {27: f"{markup} \ud83d"}))
    save(subs / "bo/a.ipynb", BLANK)
    save(subs / "=cy <b>.ipynb", [code("print('another notebook')")])
    save(subs / "renamed.ipynb", read_cells(find_section("assignment")))
    status, said, _ = cli("mark", "subs", "--out", "subs")
    assert status == 0 and "renamed.ipynb: skipped" in said and "no sandbox" in said
    first = rows(subs)
    assert {name: (row["total"], row["note"][:5]) for name, row in first.items()} == {
        "./ann/a.ipynb": ("8", ""),
        "./bo/a.ipynb": ("0", "Blank"),
        "./=cy <b>.ipynb": ("0", "Not r"),
    }
    [anns] = subs.glob("feedback/ann_*.html")
    page = BeautifulSoup(anns.read_text("utf-8"), "html.parser")
    assert not page.select("script, [src], link") and markup in page.blockquote.text
    assert f"{markup!r} is not a number" in page.table.text and RIGHT[3] in page.text

    (subs / "ann/a.ipynb").write_text("%PDF")
    monkeypatch.chdir(subs / "bo")
    assert cli("mark", "../bo/../ann/a.ipynb", "--out", "..")[0] == 0
    second = rows(subs)
    assert second.pop("./ann/a.ipynb")["total"] == "0" and "Not run" in anns.read_text("utf-8")
    assert second == {name: row for name, row in first.items() if "ann" not in name}


def test_a_spreadsheets_copy_loses_nothing(cli, tmp_path):
    save(tmp_path / "subs/ann/new.ipynb", [])
    save(tmp_path / "subs/bo.ipynb", [])
    (tmp_path / "marks.csv").write_text(
        "Hats, term 1\r\n\r\nNote;submission;total;note;;Remarks\r\n"
        'Bö;./subs/bo.ipynb;9;;x;"good;\r\nvery"\r\n'
        "Ann;./subs/ann/old.ipynb;7;;;late\r\n"
        "Cy;./elsewhere/cy.ipynb;5\r\n"
        "Mean;;7,0\r\n",
        "cp1252",
        newline="",
    )
    assert cli("mark", tmp_path / "subs", "--out", tmp_path)[0] == 0
    with (tmp_path / "marks.csv").open(encoding="utf-8", newline="") as file:
        title, _, header, new, bo, ann, cy, mean = csv.reader(file, delimiter=";")
    assert title[0] == "Hats, term 1" and header[4:7] == ["", "Remarks", "task 1"]
    assert (bo[0], bo[2], bo[4], bo[5]) == ("Bö", "0", "x", "good;\nvery")
    assert ann[2:6] == ["", "No longer among the submissions. Its total was 7.", "", "late"]
    assert (cy[2], mean[2], new[1]) == ("5", "7,0", "./subs/ann/new.ipynb")


def test_bad_input_is_refused_and_nothing_is_overwritten(cli, tmp_path):
    (tmp_path / "subs").mkdir()
    for path, complaint in ("typo", "there is no"), ("subs", "no submission"):
        status, _, error = cli("mark", tmp_path / path, "--out", tmp_path)
        assert status == 2 and complaint in error
    save(tmp_path / "subs/ann.ipynb", BLANK)
    (tmp_path / "marks.csv").write_text("Student,Total\nAnn,9\n")
    status, _, error = cli("mark", tmp_path / "subs", "--out", tmp_path)
    assert status == 2 and "no column headed submission" in error
    assert (tmp_path / "marks.csv").read_text() == "Student,Total\nAnn,9\n"
