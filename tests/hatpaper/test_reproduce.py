"""The runner, on a checkout of small notebooks made here."""

import gc
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import joblib
import nbformat
import pandas as pd
import psutil
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from hatlib import folders
from hatpaper import reproduce
from hatpaper.running import catalog

FIGURE = "from hatlib.views.figure import show\nshow('three_player_wins')"


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    root = tmp_path / "mon {dossier} d'été"
    (root / "notebooks").mkdir(parents=True)
    monkeypatch.setattr(folders, "CHECKOUT", root)
    monkeypatch.setattr(folders, "NOTEBOOKS", root / "notebooks")
    monkeypatch.chdir(root)
    return root


def write(checkout, *sources, name="02_asymmetric_theorem"):
    cells = [new_code_cell('p = "1/2"', metadata={"tags": ["parameters"]})]
    path = checkout / "notebooks" / f"{name}.ipynb"
    nbformat.write(new_notebook(cells=cells + list(map(new_code_cell, sources))), path)
    return path


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}


@pytest.mark.slow
def test_two_runs_give_the_same_bytes_whatever_the_users_setup(cli, checkout, monkeypatch):
    source = write(checkout, "import sys\nprint(p, flush=True)\nprint(sys.executable)", FIGURE)
    before = source.read_bytes()
    assert cli("reproduce", "--p", "0,55", "--out", "first")[0] == 0
    (checkout / "kernels/python3").mkdir(parents=True)
    (checkout / "kernels/python3/kernel.json").write_text('{"argv": ["gone"], "display_name": ""}')
    monkeypatch.setenv("JUPYTER_PATH", str(checkout))
    monkeypatch.setenv("MPLBACKEND", "Agg")
    assert cli("reproduce", "asymmetric_theorem", "-p", "p", "0,55", "--out", "{second}")[0] == 0
    first = contents(checkout / "first")
    assert first == contents(checkout / "{second}")
    assert sorted(path.suffix for path in first) == [".ipynb", ".pdf", ".png", ".svg"]
    result = nbformat.read(checkout / "first/notebooks" / source.name, 4)
    assert [output.text for output in result.cells[2].outputs] == [f"0,55\n{sys.executable}\n"]
    assert source.read_bytes() == before


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("-p palyers 4", "did you mean players"),
        ("complexity --p 0.6", "unknown parameter 'p'"),
        ("--p 1.5", "between 0 and 1"),
        ("adequate_sets --players 6 -p colours 3", "at most 256"),
        ("-p pattern 123456", "unknown pattern"),
        ("-p games many", "games = 'many'"),
        ("--p 0.5 -p p 0.6", "given twice"),
        ("asymetric_theorem", "did you mean asymmetric_theorem"),
        ("--update --p 0.6", "default run"),
        (f"--out {folders.CHECKOUT}", "would overwrite"),
        ("--check --p 0.6", "nothing can be compared in 00_start_here, 02_"),
        ("--check complexity three_hats", "which has no three_hats.ipynb"),
        ("--check --update", "not allowed with"),
    ],
    ids=range(13),
)
def test_bad_input_is_refused_before_any_kernel_starts(cli, monkeypatch, line, reason):
    monkeypatch.delattr(reproduce, "run")
    words = line.split(" ", 1) if line.startswith("--out") else line.split()
    status, _, err = cli("reproduce", *words)
    assert status == 2 and reason in err


def test_a_parameter_goes_only_to_the_notebooks_that_have_it():
    jobs = reproduce.plan(["04", "notebooks/02_asymmetric_theorem.ipynb"], {"p": "0.6"})
    assert [(job.path.stem[:2], job.parameters) for job in jobs] == [
        ("02", {"p": "0.6"}),
        ("04", {}),
    ]


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("import time; time.sleep(600)", "more than 3 s"),
        ("import os; os._exit(1)", "kernel stopped"),
        ("import sys; sys.exit()", "SystemExit"),
        ("raise SystemExit(0)", "SystemExit"),
        ("%nosuchmagic", "`%nosuchmagic` not found"),
    ],
)
@pytest.mark.slow
def test_a_failure_names_its_cell_and_updates_nothing(cli, checkout, source, reason):
    write(checkout, "1 + 1", name="00_start_here")
    write(checkout, source)
    before, children = contents(checkout / "notebooks"), set(psutil.Process().children())
    limit = 3 if "sleep" in source else 60
    status, _, err = cli("reproduce", "--update", "--cell-time-limit", limit)
    assert status == 1 and err.count("\n") <= 4
    assert all(part in err for part in ("asymmetric_theorem.ipynb", "cell 2", source, reason))
    assert contents(checkout / "notebooks") == before
    assert set(psutil.Process().children()) <= children


@pytest.mark.filterwarnings("error::ResourceWarning")
@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.slow
def test_a_run_leaves_no_socket_or_thread_behind(cli, checkout):
    write(checkout, "1 + 1")
    assert cli("reproduce")[0] == 0
    threads = set(threading.enumerate())
    assert cli("reproduce")[0] == 0
    gc.collect()
    assert set(threading.enumerate()) <= threads


@pytest.mark.skipif(os.name != "posix", reason="sends a POSIX signal")
@pytest.mark.slow
def test_ctrl_c_ends_sections_that_run_side_by_side_and_leaves_every_file_whole(checkout):
    endless = "import os, time\nos.mkdir(f'../pid-{os.getpid()}')\ntime.sleep(600)"
    for name in "00_start_here", "02_asymmetric_theorem", "07_certificates":
        write(checkout, endless, name=name)
    at_once = min(3, joblib.cpu_count())
    before = contents(checkout / "notebooks")
    script = (
        "import pathlib, signal, sys\nfrom hatlib import folders\nfrom hatpaper import cli\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "folders.CHECKOUT = pathlib.Path.cwd()\n"
        "folders.NOTEBOOKS = folders.CHECKOUT / 'notebooks'\n"
        "sys.exit(cli.main(['reproduce', '--update']))"
    )
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE, text=True) as run:
        while len(list(checkout.glob("pid-*"))) < at_once and run.poll() is None:
            time.sleep(0.1)
        run.send_signal(signal.SIGINT)
        assert (run.communicate(timeout=60)[1], run.returncode) == ("hatlib: interrupted\n", 130)
    kernels = [int(mark.name[4:]) for mark in checkout.glob("pid-*")]
    assert len(kernels) == at_once and not any(map(psutil.pid_exists, kernels))
    assert contents(checkout / "notebooks") == before


@pytest.mark.slow
def test_nbval_catches_a_changed_number_figure_or_csv_file(cli, checkout):
    number = "from hatlib import HatGame\nHatGame(5, 0.9).solve()"
    table = "from hatlib.notebook import table\ntable([{'n': 12345}], name='one')"
    stored = write(checkout, number, FIGURE, table)
    shutil.copy(Path(__file__).parents[2] / "conftest.py", checkout)
    assert cli("reproduce", "--update")[0] == 0
    assert [path.name for path in (checkout / "figures").iterdir()] == ["three_player_wins.svg"]
    text = stored.read_text("utf-8")
    (stored.parent / "number.ipynb").write_text(text.replace("{91801}", "{91802}"), "utf-8")
    (stored.parent / "figure.ipynb").write_text(text.replace("#1f5a96", "#1f5a97", 1), "utf-8")
    (stored.parent / "table.ipynb").write_text(text.replace(r"n\n12345", r"n\n12346"), "utf-8")
    words = [
        sys.executable,
        "-m",
        "pytest",
        "--nbval",
        "--nbval-current-env",
        "--tb=no",
        "notebooks",
    ]
    report = subprocess.run(words, capture_output=True, text=True).stdout
    failed = [line.split(" - ")[0] for line in report.splitlines() if line.startswith("FAILED")]
    assert failed == [
        "FAILED notebooks/figure.ipynb::Cell 2",
        "FAILED notebooks/number.ipynb::Cell 1",
        "FAILED notebooks/table.ipynb::Cell 3",
    ]


def own_notebook(path, *cells):
    path.parent.mkdir(exist_ok=True)
    parameters = new_code_cell('p = "1/2"', metadata={"tags": ["parameters"]})
    nbformat.write(new_notebook(cells=[new_markdown_cell("# Mine"), parameters, *cells]), path)
    return path


@pytest.mark.slow
def test_a_cell_keeps_its_number_when_parameters_are_injected(cli, tmp_path):
    mine = own_notebook(tmp_path / "mine.ipynb", new_code_cell("x = 1\n1 / 0"))
    status, _, err = cli("reproduce", mine, "--p", "0.6", "--out", tmp_path)
    assert status == 1 and "mine.ipynb, cell 3 ('x = 1') failed: ZeroDivisionError" in err


@pytest.mark.slow
def test_a_notebook_from_anywhere_runs_in_its_folder_and_saves_its_tables(cli, tmp_path):
    code = (
        "import hatlib\nfrom hatlib.notebook import table\n"
        "row = {'Ψ & co': open('word.txt').read(), 'win': hatlib.HatGame(3, p).solve().win}\n"
        "table([row], name='mine', caption='At 50% and $p^2$.')"
    )
    expected = new_code_cell("1 / 0", metadata={"tags": ["raises-exception"]})
    cells = new_markdown_cell("![A dot](dot.svg)"), expected, new_code_cell(code)
    mine = own_notebook(tmp_path / "elsewhere/02_asymmetric_theorem.ipynb", *cells)
    (mine.parent / "word.txt").write_text("a_b")
    (mine.parent / "dot.svg").write_text("<svg/>")
    assert cli("reproduce", mine, "--p", "0.9", "--out", tmp_path)[0] == 0
    frame = pd.read_csv(tmp_path / "tables/mine.csv")
    assert frame.to_dict("records") == [{"Ψ & co": "a_b", "win": "91/100"}]
    tex = (tmp_path / "tables/mine.tex").read_text()
    assert tex.isascii() and "{@{}lr@{}}\n\\toprule" in tex and r"50\% and \(p^2\)" in tex
    assert r"a\_b & \(\frac{91}{100}\) \\" in tex
    saved = nbformat.read(tmp_path / "notebooks" / mine.name, 4).cells
    assert saved[3].source == "![A dot](attachment:dot.svg)" and "dot.svg" in saved[3].attachments
    assert [output.ename for output in saved[4].outputs] == ["ZeroDivisionError"]


def test_an_own_notebook_is_never_overwritten_or_taken_for_ours(cli, tmp_path):
    mine = own_notebook(tmp_path / "notebooks/mine.ipynb")
    for words, reason in [
        ([mine, "--out", tmp_path], "would overwrite"),
        ([mine, "--update"], "leave out"),
        ([tmp_path / "other/04_complexity.ipynb"], "cannot read"),
    ]:
        status, _, err = cli("reproduce", *words)
        assert status == 2 and reason in err


@pytest.mark.slow
def test_a_class_keeps_its_folders_and_goes_on_past_a_failure(cli, tmp_path):
    marks = "from hatlib.notebook import table\ntable([{{'passed': {}}}], name='marks')"
    for student, mark in {"a": "1", "b": "1 / 0", "d": "4"}.items():
        own_notebook(tmp_path / student / "work.ipynb", new_code_cell(marks.format(mark)))
    (tmp_path / "c").mkdir()
    (tmp_path / "c/work.ipynb").write_text("<html>")
    out = tmp_path / "out"
    status, _, err = cli("reproduce", *tmp_path.glob("*/work.ipynb"), "--out", out)
    assert status == 1 and "b: work.ipynb, cell 3" in err and "not a Jupyter notebook" in err
    tables = {path.parts[-3]: path.read_text() for path in out.glob("*/tables/marks.csv")}
    assert tables == {"a": "passed\n1\n", "d": "passed\n4\n"}


@pytest.mark.slow
def test_typed_values_reach_the_kernel(cli, tmp_path):
    defaults = "sizes = [3]\npair = (1, 2)\nby = {}\nlimit = None\nrounds = 10**3\nr = range(2)"
    cells = [
        new_code_cell(defaults, metadata={"tags": ["parameters"]}),
        new_code_cell("print([sizes, pair, by, limit, rounds, r])"),
    ]
    nbformat.write(new_notebook(cells=cells), tmp_path / "sweep.ipynb")
    given = {"sizes": "[7, 9]", "pair": "3, 4", "by": "{1: (2,)}", "limit": "5"}
    words = [word for pair in given.items() for word in ("-p", *pair)]
    assert cli("reproduce", tmp_path / "sweep.ipynb", *words, "--out", tmp_path)[0] == 0
    (printed,) = nbformat.read(tmp_path / "notebooks/sweep.ipynb", 4).cells[-1].outputs
    assert printed.text == "[[7, 9], (3, 4), {1: (2,)}, 5, 1000, range(0, 2)]\n"


def test_the_whole_paper_includes_the_explorer():
    assert [job.path.stem for job in reproduce.plan([], {})][-1] == "explorer"


def test_every_section_has_its_place_among_those_that_run_side_by_side():
    assert sorted(catalog.LONGEST_FIRST) == [path.stem for path in catalog.paper()]


def test_a_default_in_another_spelling_is_still_compared():
    jobs = reproduce.plan(["start_here", "asymmetric_theorem", "complexity"], {"p": "0.55"})
    assert [job.compare_with for job in jobs] == [None, jobs[1].path, jobs[2].path]


def table_of(number, name="wins"):
    row = f"[{{'players': 3, 'win': {number}}}]"
    return f"from hatlib.notebook import table\ntable({row}, name='{name}', number='2.1')"


def test_the_verdict_and_its_status(cli, checkout):
    write(checkout, table_of("int(open('number.txt').read())"))
    (checkout / "notebooks/number.txt").write_text("6")
    assert cli("reproduce", "--update")[0] == 0
    status, out, _ = cli("reproduce", "--check")
    assert status == 0 and out.endswith("matches the paper: 1 table and the text of 1 notebook.\n")
    (checkout / "notebooks/number.txt").write_text("7")
    status, out, _ = cli("reproduce", "--check")
    assert status == 1 and "Table 2.1 differs in row 1, column 'win': '7', where" in out
    status, out, _ = cli("reproduce", "--p", "0.9")
    assert status == 0 and out.splitlines()[-1].startswith("Nothing was compared")


@pytest.mark.slow
def test_own_notebooks_run_as_named_and_each_finds_the_last_ones_files(cli, checkout):
    first = write(checkout, table_of(6), name="10_prepare")
    second = write(checkout, "open('../build/tables/wins.csv').read()", name="09_analyse")
    status, out, _ = cli("reproduce", first, second)
    assert status == 0 and out.startswith("[1/2] 10_prepare done")


@pytest.mark.slow
def test_two_outputs_with_one_name_are_an_error_and_earlier_results_are_pointed_out(cli, tmp_path):
    one = own_notebook(tmp_path / "one.ipynb", new_code_cell(table_of(6)))
    two = own_notebook(tmp_path / "two.ipynb", new_code_cell(table_of(7, "Wins")))
    status, _, err = cli("reproduce", one, two, "--out", tmp_path)
    assert status == 1 and "two.ipynb would save tables/Wins.csv over" in err
    assert "still holds" not in err
    own_notebook(one, new_code_cell(table_of(8)), new_code_cell(table_of(9)))
    status, _, err = cli("reproduce", one, "--out", tmp_path)
    assert status == 1 and "one.ipynb, cell 4" in err
    assert f"{tmp_path} still holds the results of an earlier run of one.ipynb" in err
    assert [path.read_text() for path in tmp_path.glob("tables/*.csv")] == ["players,win\n3,6\n"]
