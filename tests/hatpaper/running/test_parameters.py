"""Reading a notebook and its parameters, which needs no kernel."""

import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from hatpaper.running.notebook_file import read_notebook
from hatpaper.running.parameters import Parameters, share_out


@pytest.fixture
def parameters(tmp_path):
    def make(defaults, checks=""):
        cells = [
            new_code_cell(defaults, metadata={"tags": ["parameters"]}),
            new_code_cell(checks, metadata={"tags": ["parameter-checks"]}),
        ]
        nbformat.write(new_notebook(cells=cells), tmp_path / "mine.ipynb")
        return Parameters(tmp_path / "mine.ipynb")

    return make


@pytest.mark.parametrize(
    ("default", "typed", "value"),
    [
        ("[3, 5]", "[7, 9]", [7, 9]),
        ("[3, 5]", "7", [7]),
        ("[3, 5]", "(7, 9)", [7, 9]),
        ("[0.5]", "1/4, 1", [0.25, 1.0]),
        ("['a']", "007, red", ["007", "red"]),
        ("[]", "1, red", [1, "red"]),
        ("(3, 5)", "[7, [9]]", (7, [9])),
        ("{3}", "7, 9", {7, 9}),
        ("{}", '{"a": true}', {"a": True}),
        ("None", "5", 5),
        ("None", "None", None),
        ("None", "'5'", "5"),
        ("None", "[0.5]", [0.5]),
        ("None", "data/my file.csv", "data/my file.csv"),
        ("'007'", "[8]", "[8]"),
        ("False", "TRUE", True),
        ("10**3", "20", 20),
        ("1/2 + 1/2", "3", 3.0),
        ("list(range(3))", "[4]", [4]),
    ],
)
def test_a_value_takes_the_type_of_its_default(parameters, default, typed, value):
    assert repr(parameters(f"x = {default}").to_inject({"x": typed})["x"]) == repr(value)


@pytest.mark.parametrize(
    ("default", "typed", "reason"),
    [
        ("[3]", "[7, 9", "close its brackets"),
        ("[3]", "7, nine", "'nine'"),
        ("[3]", "{1: 2}", "is a list"),
        ("{}", "7", "is a dict"),
        ("10**3", "0.5", "whole number"),
    ],
)
def test_a_value_of_another_type_is_refused(parameters, default, typed, reason):
    with pytest.raises(ValueError, match=f"^x = .*{reason}"):
        parameters(f"x = {default}").to_inject({"x": typed})


def test_defaults_are_read_and_never_run(parameters):
    source = "%time 1\nimport sys\na, b = 1, -2**2\nc = d = 1e3\ne: int\nf = sys.exit()"
    defaults = parameters(source).defaults
    assert list(map(str, defaults.values())) == [
        "1",
        "-4",
        "1000.0",
        "1000.0",
        "None",
        "sys.exit()",
    ]


def test_a_check_gets_a_list_as_a_list_and_waits_for_a_computed_default(parameters):
    assert parameters("x = [1]", "x = sorted(x)").read({"x": "[9, 7]"}) == {"x": [7, 9]}
    assert parameters("x = len('a')\ny = 1", "x = x + 1").to_inject({"y": "2"}) == {"y": 2}


def test_a_slip_in_the_parameters_cell_names_its_line(parameters):
    with pytest.raises(ValueError, match="line 2 of the parameters cell"):
        parameters("x = 1\np = 55%")


@pytest.mark.parametrize(
    ("minor", "ids", "expected"),
    [
        (4, ["a", "b"], ["a", "b"]),
        (0, [None, None], ["cell-1", "cell-2"]),
        (5, [None, "b"], ["cell-1", "cell-2"]),
        (5, ["a", "a"], ["cell-1", "cell-2"]),
    ],
)
def test_every_format_gets_ids_that_last(tmp_path, minor, ids, expected):
    empty = {"cell_type": "markdown", "metadata": {}, "source": ""}
    cells = [empty | ({"id": each} if each else {}) for each in ids]
    content = {"nbformat": 4, "nbformat_minor": minor, "metadata": {}, "cells": cells}
    (tmp_path / "old.ipynb").write_text(json.dumps(content), "utf-8-sig")
    assert [cell.id for cell in read_notebook(tmp_path / "old.ipynb").cells] == expected


def test_a_large_notebook_opens(tmp_path):
    nbformat.write(new_notebook(cells=[new_markdown_cell("x" * 6_000_000)]), tmp_path / "big.ipynb")
    assert len(read_notebook(tmp_path / "big.ipynb").cells[0].source) == 6_000_000


def test_format_3_is_read_with_its_parameters_and_ids_that_last(tmp_path):
    cell = nbformat.v3.new_code_cell("n = 3", metadata={"tags": ["parameters"]})
    old = nbformat.v3.new_notebook(worksheets=[nbformat.v3.new_worksheet(cells=[cell])])
    nbformat.write(old, tmp_path / "old.ipynb", 3)
    read = Parameters(tmp_path / "old.ipynb")
    assert read.defaults == {"n": 3} and read.notebook.cells[0].id == "cell-1"


@pytest.mark.parametrize(
    ("defaults", "later", "reason"),
    [
        ("n = 3\nsize = 2**n", "", "cell 1 .* would use the default of n in line 2"),
        ("n = 3\nprint(n)", "", "would use the default of n"),
        ("n = 3", "import math\nn = 4\nprint(n)", "cell 2 .* sets n again .* line 2"),
    ],
)
def test_a_value_that_would_be_ignored_is_refused(parameters, defaults, later, reason):
    with pytest.raises(ValueError, match=reason):
        parameters(defaults, later).to_inject({"n": "5"})


def test_a_value_that_is_used_may_be_replaced_later(parameters):
    own = parameters("n = 3\nsize = 2**n", "n = int(n)\nn = 4")
    assert own.to_inject({"size": "9"}) == {"size": 9}
    assert set(own.to_inject({"n": "5", "size": "9"})) == {"n", "size"}


def test_names_that_differ_in_case_stay_apart(parameters):
    own = parameters("n = 1\nN = 2\nsize = 3")
    assert share_out({"n": "5"}, [own]) == [{"n": 5}]
    with pytest.raises(ValueError, match="size is given twice"):
        share_out({"size": "5", "Size": "6"}, [own])
