"""The assignment's checks, and a class's marks from the students' copy."""

import json
import re
import sys
import types
from pathlib import Path

import nbformat
import pandas as pd
import pytest

from hatlib.views.markdown import without_markup
from hatpaper.classroom.handouts import Handout, find
from hatpaper.formats.printing import Printing

SOLVED = [c for c in nbformat.read(find("assignment"), 4).cells if c.cell_type == "code"]
SAID = "said = [row[deal[:i] + deal[i + 1:]] for i, row in enumerate(plan)]"

# With seed 1 the plan loses on 000, 011, 100, 101 and 111, and the coins are 3/4 and 1/10.
ATTEMPTS = [
    (1, "lost = ...", "not yet."),
    (1, "del lost", "not yet. Nothing is called lost"),
    (1, "lost = ['111', '000', '011', '100', '101']", "right."),
    (1, "lost = {'000', '011', '100', '101'}", "misjudged 1 of the 8 deals"),
    (1, "lost = {'001', '010', '110'}", "on which it wins"),
    (1, "lost = {000, 100}", "0 is not a deal"),
    (1, "lost = {'<b>WWB'}", "'<b>WWB' is not a deal"),
    (1, "lost = '000, 011'", "each in quotes of its own"),
    (1, "lost = 5", "Give a set or a list"),
    (2, "chance = 21 / 64", "right."),
    (2, "chance = '21/64'", "right."),
    (2, "chance = 0.33", "Do not round"),
    (2, "chance = Fraction(43, 64)", "the chance of losing"),
    (2, "chance = 3 / 8", "for a fair coin"),
    (2, "chance = 15 / 64", "colours are swapped"),
    (2, "chance = 0.9", "the chance is not 0.9"),
    (2, "chance = 33", "not a number from 0 to 1"),
    (3, "def wins(plan, deal): print(True)", "not yet. The function returns nothing"),
    (3, "def wins(plan, deal): return 'win'", "not True or False"),
    (
        3,
        "def wins(plan, deal): return plan[1][deal]",
        "KeyError: '000'. It was given deal = '000' and plan = [{'00'",
    ),
    (3, "def wins(plan, deal): return True if deal == '000' else None", "wrong. It returns"),
    (3, "def wins(plan, deal, whole=wins): return whole(plan, deal) or None", "needs a return"),
    (3, "wins = 3", "should be a function"),
    (
        3,
        f"def wins(plan, deal): {SAID}; return all(s in (h, 'pass') for s, h in zip(said, deal))",
        "the players say pass, pass, pass",
    ),
    (
        3,
        f"def wins(plan, deal): {SAID}; return any(s == h for s, h in zip(said, deal))",
        "It returns True when",
    ),
    (4, "def score(plan, p, exact=score): return exact(plan, float(p))", "right."),
    (4, "def score(plan, p, exact=score): return exact(plan, 1 - p)", "colours are swapped"),
    (4, "def score(plan, p, exact=score): return exact(plan, 0.5)", "for a fair coin"),
    (4, "sum = 0", "run del sum"),
    (4, "def wins(plan, deal): return True", "Mend task 3 first"),
    (4, "wins = lambda *_: True; score = lambda *_: 0.999", "the chance is not 0.999"),
    (5, "all_deals = None", "right."),
    (5, "cover = {'010', '101'}", "right."),
    (5, "cover = {'000', '011'}", "The deal 101 is left uncovered"),
    (5, "cover = {}", "The deal 000 is left uncovered"),
    (5, "cover = all_deals(3)", "fewer deals can"),
    (6, "covers = covers[1:]", "more to find"),
    (6, "covers = [*covers[1:], ('110', '001')]", "Set 4 repeats"),
    (6, "covers = [covers[0], {'001', '010'}]", "set 2 of your list. The deal 100 is left"),
    (6, "covers = ['000', '111']", "Give a list of sets"),
    (7, "best = {'011', '100'}", "right."),
    (7, "best = {'000', '111'}", "wins with chance 27/100. Another cover wins more"),
    (8, "switch = 0.585", "right."),
    (8, "import sympy; switch = 2 - sympy.sqrt(2)", "right."),
    (8, "switch = 0.58", "A loses less"),
    (8, "switch = 0.587", "B loses less"),
    (8, "switch = 0.501", "At p = 0.501, A loses less"),
    (8, "switch = 0.9995", "B loses less"),
    (8, "switch = 0.5", "strictly between"),
    (8, "switch = 58.6", "wrong. 58.6 is not a number from 0 to 1."),
    (9, "better = {d for d in all_deals(5) if d[:3] in cover}", "3/4. That does not beat"),
    (9, "better = sorted(better)[1:]", "is left uncovered"),
    (9, "better = cover", "Write 5 hats"),
    (9, "plan.clear(); p = game = table = seed = deals = None", "right."),
]


def run(cells, **parameters):
    names = {"__loader__": None}  # as in a kernel
    for cell in cells:
        exec(cell.source, names)
        if "parameters" in cell.metadata.get("tags", []):
            names |= parameters
    return names


@pytest.fixture(scope="module")
def solved():
    return run(SOLVED)


@pytest.mark.parametrize(("task", "attempt", "expected"), ATTEMPTS)
def test_a_check_says_what_is_wrong(solved, task, attempt, expected):
    before = dict(solved)
    try:
        exec(attempt, solved)
        said = without_markup(str(solved["check"](task)))
    finally:
        solved.clear()
        solved.update(before)
    assert "__loader__" not in said
    assert expected in said and ("right." in expected) == said.startswith(f"Task {task}: right.")


@pytest.mark.parametrize("seed", [0, 2, 2**64 + 1])
def test_the_solutions_pass_with_any_seed(seed):
    assert "9 of 9 tasks passed" in str(run(SOLVED, seed=seed)["marks"]())


def test_the_last_table_has_what_the_checks_said(monkeypatch, tmp_path):
    cells = nbformat.read(find("assignment"), 4).cells
    keyed = [cell for cell in cells if cell.metadata.get("tags") == ["key"]]
    for cell, words in zip(keyed, ["Four of eight.", "*Your answer here.*", " "], strict=True):
        cell.source = words
    (tmp_path / "mine.ipynb").write_text(json.dumps({"cells": cells}))
    monkeypatch.setenv("JPY_SESSION_NAME", str(tmp_path / "mine.ipynb"))
    names = run(SOLVED)
    exec("switch = 0.6; check(8); switch = 0.586; cover = best = None", names)
    said = without_markup(str(names["marks"]()))
    assert "8 of 9 tasks passed" in said and "| 8 | wrong | 0 | At p = 0.6, B loses less" in said
    assert re.findall(r"after task (\d) is still unwritten", said) == ["7", "9"]


@pytest.mark.parametrize("other", [None, types.ModuleType("hatlib")])
def test_a_missing_or_wrong_library_is_noticed_first(monkeypatch, other):
    monkeypatch.setitem(sys.modules, "hatlib", other)
    with pytest.raises(ImportError, match="another package has taken its name"):
        run(SOLVED[:1])


def test_a_notebook_that_was_handed_out_with_the_release_still_runs():
    path = Path(__file__).parents[2] / "release/format_1_07eff60/students_assignment.ipynb"
    names = run(cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code")
    exec("cover = {'000', '111'}", names)
    assert "1 of 9 tasks passed" in str(names["marks"]())


@pytest.mark.slow
def test_a_class_is_marked_from_the_students_copy(cli, tmp_path):
    files = Handout(find("assignment")).files({"seed": 5}, Printing(formats=("ipynb",)))
    blank = files["assignment.ipynb"].decode()
    assert not re.search(r"SOLUTION|Key only|0\.58|sqrt|25/32|greedy|: right\.", blank)
    assert len(re.findall(r"Task \d: not yet", blank)) == 9
    slips = blank.replace("lost = ...", "lost = {011}").replace("best = ...", "best = bset")
    solved = json.loads(files["assignment-key.ipynb"])
    solved["cells"] = [c for c in solved["cells"] if "notes" not in c["metadata"].get("tags", ())]
    submissions = {
        "blank": blank,
        "slips": slips.replace("cover = ...", "cover = {'110', '001'}"),
        "solved": json.dumps(solved),
        "key": files["assignment-key.ipynb"].decode(),
    }
    (tmp_path / "subs").mkdir()
    for name, text in submissions.items():
        (tmp_path / f"subs/{name}.ipynb").write_text(text, "utf-8")
    assert cli("mark", tmp_path / "subs", "--out", tmp_path)[0] == 0
    marks = pd.read_csv(tmp_path / "marks.csv", index_col="submission").sort_index()
    assert marks.total.tolist() == [0, 1, 9] and marks.note.iloc[0].startswith("Blank")
