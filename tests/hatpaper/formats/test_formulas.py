"""Everyday MathJax in every format: each formula is printed whole, or draws a message."""

import html
import io
import re
import unicodedata
import warnings
import zipfile
from collections import Counter
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook
from PIL import Image, ImageOps

from hatpaper.export import export
from hatpaper.formats.latex import symbols
from hatpaper.formats.printing import Printing, frame
from hatpaper.formats.word.handout import WordFile
from hatpaper.reading.cells import printable
from hatpaper.reading.markers import MARKER_LETTERS
from tests.hatpaper.programs import run

pytestmark = pytest.mark.slow
CASES = Path(__file__).parents[1] / "cases"
FORMATS = ["pdf", "web", "latex", "word"]
LINES = (CASES / "formulas.txt").read_text("utf-8").splitlines()
FORMULAS = dict(line.split(" => ") for line in LINES if not line.startswith("#"))


def printed(kind, folder, *texts):
    """The file: a PDF, a page or Word's XML."""
    cells = list(map(new_markdown_cell, texts))
    if kind == "word":
        file = WordFile(Printing())
        read = printable(list(enumerate(cells, 1)), Path("mine.ipynb"))
        file.add(frame({}, "Mine", False, None, ""), read)
        return Path(
            zipfile.ZipFile(io.BytesIO(file.content())).extract("word/document.xml", folder)
        )
    nbformat.write(new_notebook(cells=cells), folder / "mine.ipynb")
    export(folder, folder, [kind.replace("web", "html")], "Mine", ["An author"])
    if kind == "latex":
        log = run("pdflatex", "-interaction=nonstopmode", "paper.tex", cwd=folder / "latex")
        assert "invalid in math mode" not in log
        assert "Missing character" not in (folder / "latex/paper.log").read_text("latin-1")
    return folder / {"pdf": "paper.pdf", "web": "paper.html", "latex": "latex/paper.pdf"}[kind]


def text_of(path):
    if path.suffix == ".pdf":
        text = run("pdftotext", "-raw", path, "-")
    else:
        text = re.sub(
            r"<annotation.*?</annotation>|<[^>]*>", "", path.read_text("utf-8"), flags=re.S
        )
    return unicodedata.normalize("NFKD", html.unescape(text)).replace("≔", ":=")


def message(tex, kind):
    """Words of the warning or the error that a formula must draw."""
    found = re.search(rf"(?:^|{kind})! (.*?)(?: \w+!|$)", FORMULAS[tex])
    return found and found[1]


@pytest.mark.parametrize("kind", FORMATS)
def test_each_formula_keeps_every_letter_and_draws_no_message(kind, tmp_path):
    quiet = [tex for tex in FORMULAS if not message(tex, kind)]
    assert len(quiet) > 100
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        texts = (f"Begin\n\n$${tex}\n$$\n\nThen ${tex}$\n\nEnd" for tex in quiet)
        pages = text_of(printed(kind, tmp_path, *texts))
    assert not re.search(f"[{MARKER_LETTERS}]", pages)
    for tex, forms in zip(quiet, re.findall("Begin(.*?)Then(.*?)End", pages, re.S), strict=True):
        wanted = Counter(unicodedata.normalize("NFKD", FORMULAS[tex].split()[0]))
        for text in forms:
            assert not wanted - Counter(text), (tex, text)


@pytest.mark.parametrize("kind", FORMATS)
def test_every_other_formula_draws_a_message_that_names_its_cell(kind, tmp_path):
    for tex in (tex for tex in FORMULAS if message(tex, kind)):
        with warnings.catch_warnings(), pytest.raises((ValueError, UserWarning)) as raised:
            warnings.simplefilter("error", UserWarning)
            printed(kind, tmp_path, f"$${tex}$$")
        assert "mine.ipynb, cell 1" in str(raised.value)
        assert message(tex, kind) in str(raised.value).split("): ", 1)[1]


def test_latex_has_every_command_that_is_let_through(tmp_path):
    names = symbols._KNOWN.read_text("utf-8").split()
    checks = "\n".join(rf"\ifdefined\{name}\else\errmessage{{{name}}}\fi" for name in names)
    start = r"\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}"
    (tmp_path / "all.tex").write_text(start + checks + r"\end{document}")
    run("pdflatex", "-interaction=nonstopmode", "all.tex", cwd=tmp_path)


def source(name):
    return nbformat.read(CASES / f"{name}.ipynb", 4).cells[0].source


def ink(kind, folder, request, text):
    """The rows of pixels of a formula, at 144 to the inch, with # for ink."""
    path = printed(kind, folder, r"<div class='page-break'></div>", text)
    if kind == "web":
        page = request.getfixturevalue("browser").new_page(device_scale_factor=1.5)
        page.goto(path.as_uri())
        page.locator("math").first.screenshot(path=folder / "ink.png")
    else:
        top = "-y", "130", "-H", "400"  # below the running head
        run("pdftoppm", "-f", "2", "-r", "144", *top, "-png", "-singlefile", path, folder / "ink")
    with Image.open(folder / "ink.png") as image:
        dark = ImageOps.invert(image.convert("L")).point(lambda value: 255 * (value > 70))
    dark = dark.crop(dark.getbbox())
    flat = "".join("#" if value else " " for value in dark.tobytes())
    return [flat[at : at + dark.width] for at in range(0, len(flat), dark.width)]


def full(lines):
    """Where, as a share of the way across, a line of ink runs nearly from edge to edge."""
    return [at / len(lines) for at, line in enumerate(lines) if line.count("#") > 0.9 * len(line)]


@pytest.mark.parametrize("kind", ["pdf", "web", "latex"])
def test_an_array_keeps_its_columns_and_rules_and_a_box_fits(kind, tmp_path, request):
    rows = ink(kind, tmp_path, request, source("array_columns").split("\n\n")[1])
    (across, *_), (down, *_) = full(rows), full(list(zip(*rows, strict=True)))
    assert 0.3 < across < 0.7 and 0.3 < down < 0.6
    numbers = [row[int(down * len(row)) + 4 :] for row in rows[int(across * len(rows)) + 4 :]]
    shadow = "".join("#" if "#" in column else " " for column in zip(*numbers, strict=True))
    assert len(re.split(" {10,}", shadow.strip())) == 3  # 2, 7 and 16

    rows = ink(kind, tmp_path, request, r"$$\boxed{\frac34}$$")
    for lines in rows, list(zip(*rows, strict=True)):
        assert full(lines)[0] < 0.1 and full(lines)[-1] > 0.85
    assert len(rows[0]) < len(rows) < 110


def test_word_keeps_columns_boxes_and_strokes(tmp_path):
    texts = map(source, ["array_columns", "boxed", "latex_cancel"])
    with pytest.warns(UserWarning, match="cell 1 .*no rules"):
        document = printed("word", tmp_path, *texts).read_text("utf-8")
    rows = [re.split("</m:e>", row)[:-1] for row in re.findall("<m:mr>.*?</m:mr>", document)]
    cells = [[re.sub("<.*?>|\u200b", "", cell) for cell in row] for row in rows]
    assert cells[1:3] == [["losses", "2", "7", "16"], ["p", "=0.6", "q", "=0.4"]]
    assert document.count("<m:borderBox>") == 4 and document.count("<m:strikeBLTR") == 2


def test_a_power_in_word_has_its_whole_bracket_for_a_base(tmp_path):
    document = printed("word", tmp_path, "$(2p+1)^3$").read_text("utf-8")
    assert re.sub("<.*?>", "", re.search("<m:sSup>(.*)<m:sup>", document)[1]) == "(2p+1)"


def test_a_wide_matrix_script_letters_and_cancelling_compile(tmp_path):
    texts = map(source, ["wide_matrix", "latex_mathscr", "latex_cancel"])
    assert "101010101010101" in text_of(printed("latex", tmp_path, *texts)).replace(" ", "")
