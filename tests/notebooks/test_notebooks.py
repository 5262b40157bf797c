"""The real notebooks with other parameters. nbval covers their defaults."""

import pytest

from hatpaper import reproduce
from hatpaper.running.catalog import sections
from hatpaper.running.execute import execute
from hatpaper.running.notebook_file import read_notebook
from hatpaper.running.parameters import Parameters

RUNS = [
    ("start_here", {"p": "0"}, "| $0$ | $1$ | $0$ | $1$ |"),
    ("start_here", {"p": "1"}, "| $1$ | $1$ | $0$ | $1$ |"),
    ("start_here", {"p": "sqrt(2)-1"}, r"| $5 - 3 \sqrt{2} \approx"),
    ("start_here", {"p": "90 %"}, r"= 0.27$ | $\frac{91}{100} = 0.91$ |"),
    ("adequate_sets", {"players": "3", "colours": "3", "size": "12"}, "exactly 324 adequate"),
    ("adequate_sets", {"players": "2", "size": "1"}, "exactly 0 adequate"),
    ("adequate_sets", {"players": "8", "size": "32"}, "cut off"),
    ("asymmetric_theorem", {"p": "0"}, "| $0$ | 1 | $1$ | 1 |"),
    ("asymmetric_theorem", {"p": "0,45", "seed": "7"}, r"| 7 | $\frac{2541771}{3200000}$ |"),
    ("asymmetric_theorem", {"p": "2-sqrt(2)"}, "| 024001 | 40 |"),
    ("asymmetric_theorem", {"p": "1"}, "20 of the intervals hold the exact win"),
    ("symmetric_classes", {"pattern": "13210"}, "Class 013210 has 60 sets"),
    ("symmetric_classes", {"pattern": "100420"}, "Class 100420 has 10 sets"),
    ("complexity", {"max_players": "2"}, "| 2 | 81 | 1 | 16 |\n\n"),
    ("complexity", {"max_players": "16"}, r"2.00 \times 10^{19728}"),
    ("beyond_five_players", {"players": "2", "p": "0"}, "$p = 0$"),
    ("beyond_five_players", {"players": "7", "p": "(sqrt(5)-1)/2"}, "| 62 | 63 |"),  # its matrix
    ("certificates", {"certificate": "15"}, "certificate for 15 players"),
    ("other_rules", {"players": "3", "sees": "1-2 3>1", "passing": "false"}, "The strategy found."),
    ("clue_postmortem", {"players": "2", "hand_size": "1", "hidden": "1", "games": "2"}, "2 games"),
    ("clue_postmortem", {"players": "9", "hand_size": "2", "games": "7", "seed": "77"}, "seed 77"),
]


def text_of(notebook):
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", ()))
    return "".join(output["data"].get("text/markdown", "") + "\n\n" for output in outputs)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "given", "expected"), RUNS, ids=[f"{n} {g}" for n, g, _ in RUNS])
def test_a_notebook_follows_its_parameters(name, given, expected):
    (job,) = reproduce.plan([name], given)
    assert expected in text_of(execute(job.path, job.parameters))


@pytest.mark.parametrize("path", sections(), ids=lambda path: path.stem)
def test_a_stored_notebook_is_executed_typeset_and_checked(path):
    notebook = read_notebook(path)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert not any("nbval" in f"{cell.source} {cell.metadata}".lower() for cell in code)
    for output in (output for cell in code for output in cell.outputs):
        assert {"text/markdown", "image/svg+xml"} & output.get("data", {}).keys()
    assert Parameters(path).checked == list(Parameters(path).defaults)
    assert path.stem[3:] in {name for name, _, _ in RUNS}


def test_the_table_of_claims_finds_three_slips_and_no_failure():
    text = text_of(read_notebook(sections()[0]))
    assert [text.count(verdict) for verdict in ("| holds |", "**slip**", "**fails**")] == [24, 3, 0]
