"""Altered copies of a stored section, held against it."""

import copy
import re

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_output

from hatpaper.article import front
from hatpaper.running.catalog import find_section
from hatpaper.running.notebook_file import read_notebook
from hatpaper.running.results import compare
from hatpaper.running.verdict import verdict

PATH = find_section("complexity")
STORED = read_notebook(PATH)


@pytest.fixture
def run():
    return copy.deepcopy(STORED)


def first_with(run, key):
    return next(o for cell in run.cells for o in cell.get("outputs", ()) if key in o.metadata)


def lines(run):
    return verdict(compare(run, STORED, PATH.stem))


def front_page_notes(run, folder):
    nbformat.write(run, folder / PATH.name)
    return front.changes(folder / PATH.name)


def test_an_untouched_copy_matches(run, tmp_path):
    (line,) = lines(run)
    assert re.fullmatch(
        r"This run matches the paper: \d+ tables, \d+ figures and the text .*", line
    )
    assert front_page_notes(run, tmp_path) == []


def test_new_prose_new_ids_and_a_warning_are_no_results(run):
    run.cells.insert(0, new_markdown_cell("A note of mine."))
    for number, cell in enumerate(run.cells):
        cell.id = f"cell-{number}"
        cell.get("outputs", []).append(new_output("stream", name="stderr", text="Building a cache"))
    assert lines(run)[0].startswith("This run matches")


def test_a_table_is_named_with_its_first_differing_value(run, tmp_path):
    (table,) = first_with(run, "tables").metadata.tables
    headers, first_row, rest = table["csv"].split("\n", 2)
    table["csv"] = f"{headers}\n99{first_row}\n99{rest}"
    column, value = headers.split(",")[0], first_row.split(",")[0]
    assert lines(run)[0] == (
        f"Table 4.1 differs in row 1, column '{column}': '99{value}', "
        f"where the paper has '{value}'."
    )
    assert lines(run)[1].startswith("The rest is the same")
    assert front_page_notes(run, tmp_path) == [
        "has results that differ from this version of the published paper: see Table 4.1."
    ]


def test_a_lost_row_is_a_difference(run):
    (table,) = first_with(run, "tables").metadata.tables
    table["csv"] = "".join(table["csv"].splitlines(keepends=True)[:-1])
    assert re.match(r"Table 4\.1 differs in row \d+, .*: nothing, where the paper", lines(run)[0])


def test_a_table_that_is_only_printed_differently_is_named(run):
    data = first_with(run, "tables").data
    data["text/markdown"] = data["text/markdown"].replace("</div>", "12 </div>")
    assert lines(run)[0].startswith("Table 4.1 differs in its printed form: '12'")


def test_a_figure_is_reported_apart_from_its_caption(run, tmp_path):
    first_with(run, "figure").data["image/svg+xml"] += " "
    assert lines(run)[:-1] == ["Drawn differently, perhaps only in a font: Figure 4.1."]
    (note,) = front_page_notes(run, tmp_path)
    assert note.startswith("draws Figure 4.1 differently")
    first_with(run, "caption_of").data["text/markdown"] += " Or 12."
    assert re.match(r"The text of 04_complexity differs in cell \d+: 'Or'", lines(run)[0])


def test_what_is_missing_is_never_put_down_to_a_font(run):
    for cell in run.cells:
        cell.get("outputs", []).clear()
    assert {f"{name} 4.1 is missing from this run." for name in ("Table", "Figure")} < {*lines(run)}
    assert not any("font" in line or "same" in line for line in lines(run))


def test_a_run_with_other_parameters_is_not_said_to_differ(run, tmp_path):
    first_with(run, "tables").metadata.tables[0]["csv"] += "1\n"
    tags = {"tags": ["injected-parameters"]}
    run.cells.append(nbformat.v4.new_code_cell("max_players = 3", metadata=tags))
    assert front_page_notes(run, tmp_path) == [
        "was run with max_players = 3; the published paper has 8."
    ]
