"""The saved tables are those in the notebooks, and each CSV holds what its table shows."""

import csv
import io
import re
from pathlib import Path

import pytest
import sympy

from hatlib.views.markdown import without_markup
from hatlib.views.tables import shown, table
from hatpaper.formats.latex.parts import table_file
from hatpaper.running.catalog import paper
from hatpaper.running.notebook_file import read_notebook

COMMITTED = Path(__file__).parents[3] / "tables"
DECIMAL = r"(?<![\w.])-?\d+(?:\.\d+)?"


@pytest.fixture(scope="module")
def tables():
    return [
        about
        for path in paper()
        for cell in read_notebook(path).cells
        for output in cell.get("outputs", ())
        for about in output.get("metadata", {}).get("tables", ())
    ]


def test_the_committed_tables_are_those_in_the_notebooks(tables):
    files = {f"{about['name']}.csv": about["csv"] for about in tables}
    files |= {f"{about['name']}.tex": table_file(about) for about in tables}
    assert len(files) == 2 * len(tables), "two tables share a name"
    kept = {path.name: path.read_text("utf-8") for path in COMMITTED.iterdir()}
    assert kept == files, "run make update"


def values_in(saved):
    """The numbers of a CSV's cell. Each may be exact, as 2 - sqrt(2) is."""
    for part in re.split(r", | to | \(", saved):
        if re.fullmatch(r"(sqrt\(\d+\)|[-+*/\d. ])+", part) and not re.search(r"\d \d", part):
            yield float(sympy.sympify(part))
        else:
            yield from map(float, re.findall(DECIMAL + r"(?:E\+\d+)?", part))


def holds(saved, markdown):
    """Whether each number on the page is in the file, at least to the digits shown."""
    if without_markup(markdown) == saved.removeprefix("'"):
        return True
    if not saved:  # as for an empty list, which the page may call "nowhere"
        return not re.search(r"[\d$]", markdown)
    text = re.sub(r"(?<=\d),(?=\d{3})", "", without_markup(markdown))
    if "$" in markdown:  # of a formula, only the decimal beside it is compared
        text = " ".join(re.findall(r"(?:approx|=) (-?\d+\.\d+)", text))
    for digits, per_cent in re.findall(f"({DECIMAL})(%?)", text):
        scale, last_place = 100 if per_cent else 1, 10 ** -len(digits.partition(".")[2])
        if not any(abs(scale * value - float(digits)) <= last_place for value in values_in(saved)):
            return False
    return True


def lost(about):
    rows = zip(about["cells"], csv.reader(io.StringIO(about["csv"])), strict=True)
    cells = [cell for row in rows for cell in zip(*row, strict=True)][len(about["align"]) :]
    return [markdown for markdown, saved in cells if not holds(saved, markdown)]


def test_every_csv_holds_the_numbers_that_its_table_shows(tables):
    assert {about["number"]: lost(about) for about in tables if lost(about)} == {}


def test_a_dropped_interval_is_noticed():
    interval = "66% (64% to 67%)"
    rows = [[shown(0.6582, interval)], [shown("0.6582 (0.6411 to 0.6738)", interval)]]
    assert lost(table(["share"], rows, name="t", number=1).tables[0]) == [interval]


def test_the_members_of_a_list_can_be_told_apart():
    rows = [[shown((0, 7), "a set")], [shown([sympy.sqrt(2) - 1, sympy.S.Half], "two points")]]
    (about,) = table(["x"], rows, name="t", number=1).tables
    assert about["csv"] == 'x\n0 7\n"-1 + sqrt(2), 1/2"\n'
