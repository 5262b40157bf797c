"""What runs is what the user thinks is run."""

import os

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from hatpaper.running.execute import execute
from hatpaper.running.kernel import side_by_side
from hatpaper.running.parameters import Parameters


def code(source, *tags):
    return new_code_cell(source, metadata={"tags": list(tags)})


def kernel(name, **rest):
    return {"kernelspec": {"name": name, "display_name": "Mine", **rest}}


@pytest.fixture
def saved(tmp_path):
    def save(*cells, metadata=None):
        notebook = new_notebook(cells=list(cells), metadata=metadata or {})
        nbformat.write(notebook, tmp_path / "mine.ipynb")
        return tmp_path / "mine.ipynb"

    return save


@pytest.mark.parametrize("command", ["reproduce", "handout"])
@pytest.mark.parametrize(
    ("metadata", "language"),
    [
        (kernel("sagemath", language="sage") | {"language_info": {"name": "python"}}, "sage"),
        (kernel("sagemath", language="") | {"language_info": {"name": "python"}}, "Sage"),
        (kernel("ir", language="R"), "R"),
        ({"language_info": {"name": "julia"}}, "julia"),
    ],
)
def test_another_language_is_refused_by_name(cli, saved, tmp_path, command, metadata, language):
    path = saved(code("n <- c(1, 2)$x", "parameters"), code("2^5"), metadata=metadata)
    status, _, err = cli(command, path, "--out", tmp_path / "out")
    assert status == 2 and f"mine.ipynb is written in {language}," in err


@pytest.mark.parametrize("metadata", [kernel("sage-env", language="Python"), kernel("conda-r"), {}])
def test_python_is_accepted_under_any_name(saved, metadata):
    assert Parameters(saved(code("n = 1", "parameters"), metadata=metadata)).defaults == {"n": 1}


def test_values_follow_every_parameters_cell_and_tags_may_be_typed_in_any_way(saved):
    path = saved(
        code("a = 1", "Parameters"),
        code("twice = 2 * a"),
        code("b = 2", "parameters"),
        code("a = 3", "injected-parameters"),
        code("b = 4", "Skip_Execution"),
        code("1 / 0", "raises_exception"),
        code("print(twice, a, b)"),
    )
    ran = execute(path, Parameters(path).to_inject({"a": "5", "b": "9"}))
    assert ran.cells[-1].outputs[0].text == "10 5 9\n"
    assert ran.cells[-2].outputs[0].ename == "ZeroDivisionError"
    assert ran.cells[-2].metadata.tags == ["raises_exception"]
    assert len({cell.id for cell in ran.cells}) == len(ran.cells) == 8


def test_a_shell_command_gets_this_environment_though_it_is_not_activated(saved, monkeypatch):
    monkeypatch.setenv("PATH", os.defpath)
    win = '!python -c "import hatlib; print(hatlib.HatGame(3).solve().win)"'
    path = saved(code(win), code("!hatlib --version"), code("%env WORD"))
    ran = execute(path, environment={"WORD": "$PATH"})
    first, second, third = (cell.outputs[0] for cell in ran.cells)
    assert first.text.strip() == "3/4" and second.text.startswith("hatlib ")
    assert third.data["text/plain"] == "'$PATH'"


def test_side_by_side_keeps_the_order_and_passes_on_an_error():
    assert side_by_side(abs, range(-20, 0)) == list(range(20, 0, -1))
    with pytest.raises(ZeroDivisionError):
        side_by_side(lambda number: 1 / number, [1, 0, 2])
