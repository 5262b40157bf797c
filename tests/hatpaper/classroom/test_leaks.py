"""With a real kernel: nothing from a solution reaches the pupils, and no work is lost."""

import re
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from pypdf import PdfReader


def everything_in(path):
    """Every string and stream of a file, shown or not."""
    if path.suffix == ".ipynb":
        return path.read_text("utf-8")
    if path.suffix == ".docx":
        with zipfile.ZipFile(path) as package:
            return " ".join(package.read(name).decode("latin-1") for name in package.namelist())
    reader = PdfReader(path)
    objects = [reader.get_object(number) for number in range(1, reader.trailer["/Size"])]
    streams = [o.get_data().decode("latin-1") for o in objects if hasattr(o, "get_data")]
    pages = [" ".join(page.extract_text().split()) for page in reader.pages]
    return " ".join([*pages, *map(str, objects), *streams])


def text(source, *tags):
    return new_markdown_cell(source, metadata={"tags": list(tags)})


def code(source, *tags):
    return new_code_cell(source, metadata={"tags": list(tags)})


def save(path, *cells):
    nbformat.write(new_notebook(cells=list(cells)), path)
    return path


def test_a_teachers_own_notebook_keeps_every_kind_of_answer_from_the_pupils(cli, tmp_path):
    stored = code("print('Asked of', count, 'players:', random.random())")
    stored.outputs = [new_output("stream", text="secretstored")]
    path = save(
        tmp_path / "my {own} sheet.ipynb",
        text("# secrettitle", "key"),
        text("Asked. <!-- secretcomment -->"),
        code("import random\n\ncount = 2", "parameters"),
        text("## secretheading\n\n[secretlink](https://example.org)", "key"),
        code("print('secrettagged')", "Key"),
        text("<details><summary>Solution</summary>\n\nsecretfolded\n\n</details>"),
        text("Pupils only. [See](#top)", "sheet"),
        code("n = 3\nwin = 'SECRET'.lower() + 'output' or 'secretsource'  # SOLUTION\nwin"),
        text("Why? BEGIN SOLUTION secretregion END SOLUTION"),
        stored,
    )
    out = tmp_path / "out"
    options = "-p", "count", "21", "--format", "pdf,docx,ipynb", "--out", out
    status, said, _ = cli("handout", path, *options)
    assert status == 0 and "6 cells went to the key" in said
    for kind in "pdf", "docx", "ipynb":
        sheet, key = (everything_in(out / f"{path.stem}{end}.{kind}") for end in ("", "-key"))
        assert "Pupils only" in sheet and "Pupils only" not in key
        assert "secret" not in sheet and "example.org" not in sheet and "example.org" in key
        assert re.search(r"Asked of 21 players: 0\.\d+", sheet)[0] in key
        places = "heading", "link", "tagged", "folded", "source", "output", "region"
        assert all(f"secret{each}" in key for each in places)
    assert "win = ...  # YOUR CODE HERE" in sheet


IN_DOUBT, CLEAR = True, False
WAYS = [
    (
        CLEAR,
        "import os, py_compile, random, sqlite3\nfrom pathlib import Path\n\nmarks = {'q1': {}}",
    ),
    (CLEAR, "def report():\n    print('The win is', win)"),
    (CLEAR, "print(open('data.txt').read())"),
    (IN_DOUBT, "print(open('early.txt').read())"),
    (IN_DOUBT, "shown = display('Not yet', display_id=True)"),
    (CLEAR, "n = 3\nwin = 'secret'  # SOLUTION"),
    (IN_DOUBT, "report()"),
    (CLEAR, "# SOLUTION\nmarks['q1']['win'] = random.kept = win\nshown.update(win)"),
    (IN_DOUBT, "marks"),
    (IN_DOUBT, "print(getattr(random, 'kept', 'not yet'))"),
    (CLEAR, "print('Asked of', n, 'players:', open('data.txt').read())"),
    (CLEAR, "# SOLUTION\nfor name in 'early.txt', 'result.txt':\n    Path(name).write_text(win)"),
    (IN_DOUBT, "print(open('result.txt').read())"),
    (IN_DOUBT, "carried = Path('result.txt').read_text()"),
    (IN_DOUBT, "print(os.popen('cat result.txt').read())"),
    (CLEAR, "# SOLUTION\nif not Path('kept.txt').exists():\n    Path('kept.txt').write_text(win)"),
    (IN_DOUBT, "print(open('kept.txt').read())"),
    (CLEAR, "copy = win\nwith open('passed.txt', 'w') as file:\n    file.write(copy)"),
    (IN_DOUBT, "print(open('passed.txt').read())"),
    (CLEAR, "# SOLUTION\nPath('my plot.svg').write_text(win)"),
    (IN_DOUBT, "![The plot](my%20plot.svg)"),
    (CLEAR, "![The question](question.svg)"),
    (CLEAR, "# SOLUTION\nPath('found.py').write_text('win = 42')\npy_compile.compile('found.py')"),
    (IN_DOUBT, "import found\n\nfound.win"),
    (CLEAR, "Path('own.txt').write_text('Question 2');"),
    (CLEAR, "print(open('own.txt').read())"),
    (CLEAR, "# SOLUTION\nsqlite3.connect('marks.db').execute('create table if not exists t(x)')"),
    (IN_DOUBT, "sqlite3.connect('marks.db').execute('select * from t').fetchall()"),
    (CLEAR, "import ctypes\n\nlibc, unheard = ctypes.CDLL(None), b'unheard.txt'"),
    (CLEAR, "# SOLUTION\nos.write(libc.creat(unheard, 0o600), b'secret')"),
    (IN_DOUBT, "os.read(libc.open('unheard.txt'.encode(), os.O_RDONLY), 9)"),
    (CLEAR, "# SOLUTION\nos.system('echo secret > program.txt')"),
    (IN_DOUBT, "print(open('program.txt').read())"),
]


def test_an_output_that_may_come_from_a_solution_is_refused_on_every_run(cli, tmp_path):
    (tmp_path / "data.txt").write_text("3, 4, 8")
    (tmp_path / "early.txt").write_text("secret")  # left by the teacher's own session
    cells = (text(source) if source.startswith("![") else code(source) for _, source in WAYS)
    path = save(tmp_path / "quiz.ipynb", *cells)
    expected = [str(number) for number, (doubted, _) in enumerate(WAYS, 1) if doubted]
    for _ in range(2):
        status, _, err = cli("handout", path, "--out", tmp_path / "out")
        assert status == 2 and re.findall(r"cell (\d+)", err) == expected
    assert not list(tmp_path.glob("out/*"))


def test_a_file_may_come_from_a_solution_that_only_its_teacher_runs(cli, tmp_path):
    (tmp_path / "result.txt").write_text("secret")
    cells = code("save_result()", "key", "skip-execution"), code("print(open('result.txt').read())")
    status, _, err = cli("handout", save(tmp_path / "quiz.ipynb", *cells), "--out", tmp_path)
    assert status == 2 and "it reads result.txt" in err


def test_the_students_notebook_shows_what_a_cell_does_without_the_solutions(cli, tmp_path):
    cells = code("win = 'secret'  # SOLUTION"), code("print('It is', win)"), code("win.upper()")
    path = save(tmp_path / "quiz.ipynb", *cells)
    assert cli("handout", path, "--format", "ipynb", "--out", tmp_path / "out")[0] == 0
    _, shows, fails = nbformat.read(tmp_path / "out/quiz.ipynb", 4).cells
    assert shows.outputs[0].text == "It is Ellipsis\n"
    assert fails.metadata.tags == ["raises-exception"] and "SECRET" not in str(fails)


@pytest.mark.parametrize("edited", ["quiz.ipynb", "quiz-key.ipynb"])
def test_a_notebook_is_never_replaced_by_different_content(cli, tmp_path, edited):
    path, out = save(tmp_path / "quiz.ipynb", text("1. Why?")), tmp_path / "out"
    command = "handout", path, "--out", out, "--format", "ipynb"
    assert cli(*command)[0] == cli(*command)[0] == 0
    work = (out / edited).read_text().replace("Why?", "Why? Because.")
    (out / edited).write_text(work)
    status, _, err = cli(*command, "--format", "docx")
    assert status == 2 and str(out / edited) in err and "--out" in err
    assert (out / edited).read_text() == work and not list(out.glob("*.docx"))


def test_another_language_is_refused_by_name(cli, tmp_path):
    kernel = {"name": "ir", "display_name": "R", "language": "R"}
    notebook = new_notebook(cells=[code("2^5")], metadata={"kernelspec": kernel})
    nbformat.write(notebook, tmp_path / "quiz.ipynb")
    status, _, err = cli("handout", tmp_path / "quiz.ipynb", "--out", tmp_path)
    assert status == 2 and "written in R" in err
