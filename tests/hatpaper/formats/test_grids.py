"""Tables in every format: each value stands under its own heading, and text stays as typed."""

import csv
import io
import random
import re
import zipfile
from fractions import Fraction
from itertools import groupby
from pathlib import Path

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_markdown_cell, new_notebook
from PIL import Image

from hatlib.notebook import escape, shown, table
from hatpaper.export import export
from hatpaper.formats.latex.parts import table_file
from hatpaper.formats.printing import Printing, frame
from hatpaper.formats.word.handout import WordFile
from hatpaper.reading.cells import printable
from hatpaper.reading.grid import grid
from hatpaper.reading.tree import plain
from tests.hatpaper.programs import run

CASES = Path(__file__).parents[1] / "cases"
TABLES = 40


def pdflatex(source):
    run("pdflatex", "-interaction=nonstopmode", "-halt-on-error", source.name, cwd=source.parent)
    return source.with_suffix(".pdf")


def random_table(seed):
    """Its HTML, and the columns and the first row of each word.

    Each column has a heading of its own in the last row of the head, and the last column names
    each row. All else may span.
    """
    rng = random.Random(seed)
    heads, width = rng.randint(1, 3), rng.randint(2, 5)
    height = heads + rng.randint(2, 5)
    taken, places, rows = set(), {}, []
    for y in range(height):
        tag, end, row = ("th", heads, "") if y < heads else ("td", height, "")
        for x in (x for x in range(width + 1) if (x, y) not in taken):
            down = min(rng.choice([1, 1, 2, 3]), end - y) if x < width else 1
            free = next(n for n in range(1, 9) if (x + n, y) in taken or x + n >= width)
            across = 1 if y + down == heads else min(rng.choice([1, 1, 2, 3]), free)
            taken |= {(x + i, y + j) for i in range(across) for j in range(down)}
            word = f"{'h' if y + down == heads else 'v'}{seed}x{x}y{y}"
            places[word] = range(x, x + across), y if y >= heads else None
            spans = rng.choice([' rowspan="{}" colspan="{}"', " ROWSPAN={} colSpan='{}'"])
            row += f"<{tag}{spans.format(down, across) * (down * across > 1)}>{word}</{tag}>"
        rows.append(f"<tr>{row}</tr>")
    head, body = "\n".join(rows[:heads]), "\n".join(rows[heads:])
    form = rng.choice(["{}\n{}", "<thead>{}</thead><tbody>{}</tbody>", "<tbody>{}{}</tbody>"])
    return f"<table>{form.format(head, body)}</table>", places


def in_pdf(path):
    pages = run("pdftotext", "-bbox", path, "-").split("<page")
    return {
        word: (float(x), 1000 * number + float(y))
        for number, page in enumerate(pages)
        for x, y, word in re.findall(r'xMin="(\S+)" yMin="(\S+)".*?>(\w+)</word>', page)
    }


def in_browser(browser, path):
    page = browser.new_page()
    page.goto(path.as_uri())
    return page.evaluate("""Object.fromEntries([...document.querySelectorAll("td, th")].map(cell =>
        [cell.innerText, [cell.getBoundingClientRect().x, cell.getBoundingClientRect().y]]))""")


def in_word(cells):
    file = WordFile(Printing())
    file.add(frame({}, "Tables", False, None, ""), cells)
    document = zipfile.ZipFile(io.BytesIO(file.content())).read("word/document.xml").decode()
    found = {}
    for y, row in enumerate(re.findall("<w:tr>.*?</w:tr>", document)):
        x = 0
        for cell in re.findall("<w:tc>.*?</w:tc>", row):
            found[re.sub("<.*?>", "", cell)] = 10 * x, 10 * y
            x += int(next(iter(re.findall(r'gridSpan w:val="(\d+)"', cell)), 1))
    return found


def read(*texts):
    return printable(list(enumerate(map(new_markdown_cell, texts), 1)), Path("mine.ipynb"))


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("grids")
    cells = [new_markdown_cell(random_table(seed)[0]) for seed in range(TABLES)]
    nbformat.write(new_notebook(cells=cells), folder / "mine.ipynb")
    export(folder, folder, ["pdf", "html", "latex"], "Tables", ["An author"])
    return folder


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["pdf", "web", "latex", "word"])
def test_each_value_of_a_random_table_is_under_its_heading_and_in_its_row(kind, exported, request):
    found = {
        "pdf": lambda: in_pdf(exported / "paper.pdf"),
        "web": lambda: in_browser(request.getfixturevalue("browser"), exported / "paper.html"),
        "latex": lambda: in_pdf(pdflatex(exported / "latex/paper.tex")),
        "word": lambda: in_word(read(*(random_table(seed)[0] for seed in range(TABLES)))),
    }[kind]()
    for seed in range(TABLES):
        places = random_table(seed)[1]
        edges = {at[0]: found[word][0] for word, (at, _) in places.items() if word[0] == "h"}
        assert [edges[x] for x in sorted(edges)] == sorted(set(edges.values()))
        for word, (columns, row) in places.items():
            x, y = found[word]
            assert max(column for column, edge in edges.items() if edge < x + 1) in columns, word
            if row is not None:
                assert y == pytest.approx(found[f"v{seed}x{max(edges)}y{row}"][1], abs=2), word


def words_of(text):
    (cell,) = read(text)
    return [[plain(box.body) for box in row] for row in grid(cell.blocks[0])]


def test_spans_follow_the_rules_of_html():
    plan = nbformat.read(CASES / "html_rowspan.ipynb", 4).cells[0].source.split("\n\n")[1]
    assert words_of(plan) == [
        ["Player", "Sees", "Sees"],
        ["Player", "same", "mixed"],
        ["Ann", "guess", "pass"],
    ]
    to_the_end = "<td rowspan=0>a</td></tr><tr><td>b</td><td>c</td></tr><tr><td>d</td>"
    assert words_of(f"<table><tr>{to_the_end}</tr></table>") == [
        ["a", "", ""],
        ["a", "b", "c"],
        ["a", "d", ""],
    ]
    head = "<thead><tr><th rowspan=9>a</th><th></th></tr></thead>"
    assert words_of(f"<table>{head}<tr><td>b</td></tr></table>") == [["a", ""], ["b", ""]]


def test_hidden_rows_and_cells_are_left_out():
    rows = "<tr hidden><td>a</td></tr><tr><td style='display: none'>b</td><td>c</td></tr>"
    assert words_of(f"<table>{rows}</table>") == [["", "c"]]


def csv_of(*cells):
    (about,) = table(["x"], [[cell] for cell in cells], name="t", number=1).tables
    return [row[0] for row in csv.reader(io.StringIO(about["csv"]))][1:]


@given(st.text("ab1 _*`$\\{}[]()<>&#;|~!\"'", min_size=1).map(lambda text: " ".join(text.split())))
def test_escaped_text_is_in_the_csv_as_it_was_typed(text):
    assert csv_of(escape(text), shown(text, "other")) == [text, text]


def test_no_markdown_is_left_in_a_csv():
    cells = {
        "*cited*, **sure** and ~~not~~ _this_": "cited, sure and not this",
        "[a *link*](x_(y)) `a*b*` &amp; c<br>d": "a link a*b* & c d",
        "ann_lee_x won 2*p*q": "ann_lee_x won 2*p*q",
        "$5 or $6": "$5 or $6",
        "$ ABC $": "ABC",
        r"$\{x_1\}$$y$": r"\{x_1\}y",
        escape("=1+1"): "'=1+1",
    }
    assert csv_of(*cells) == list(cells.values())


def test_nothing_in_a_cell_moves_its_neighbours():
    text = table(["x", "y"], [["$|p|$ a|b", 1], ["two\nlines", "$ |q| $"]]).markdown
    assert words_of(text)[1:] == [["|p| a|b", "1"], ["two lines", "|q|"]]
    with pytest.raises(ValueError, match="3 cells under 2 headers"):
        table(["x", "y"], [[1, 2, 3]])


def saved_and_compiled(folder, rows):
    (about,) = table(["Name"], rows, name="t", number=1).tables
    start = r"\documentclass{article}\usepackage[T1]{fontenc}\pagestyle{empty}"
    packages = r"\usepackage{lmodern,amsmath,amssymb,booktabs}"
    text = rf"{start}{packages}\begin{{document}}{table_file(about)}\end{{document}}"
    (folder / "t.tex").write_text(text, "utf-8")
    return pdflatex(folder / "t.tex")


@pytest.mark.slow
def test_names_are_in_latex_as_they_were_typed(tmp_path):
    names = ["ann_lee", "{x}", "*Bo", "<<Cy>>", "*", "[1]", "a,,b", "a--b", "50%&#", "!`", "a\\b"]
    pdf = saved_and_compiled(tmp_path, [[escape(name)] for name in names])
    assert run("pdftotext", "-layout", pdf, "-").split() == ["Name", *names]


@pytest.mark.slow
@pytest.mark.parametrize("cell", [Fraction(9, 10), r"$\dfrac{p^2}{q}$"])
def test_fractions_in_neighbouring_rows_do_not_touch(tmp_path, cell):
    run(
        "pdftoppm", "-r", "144", "-gray", saved_and_compiled(tmp_path, [[cell]] * 3), tmp_path / "p"
    )
    with Image.open(tmp_path / "p-1.pgm") as page:
        inked = [
            page.crop((0, y, page.width, y + 1)).getextrema()[0] < 200 for y in range(page.height)
        ]
    bands = [(ink, len(list(lines))) for ink, lines in groupby(inked)]
    clear = [size for ink, size in bands[1:-1] if not ink and size >= 7]
    assert len(clear) >= 4  # of 3.5 points or more: around the heading, and between the rows


@pytest.mark.slow
def test_a_dataframe_with_two_levels_and_a_table_of_names_are_saved_whole(cli, tmp_path):
    for name in "latex_rowspan", "table_text":
        assert cli("reproduce", CASES / f"{name}.ipynb", "--out", tmp_path)[0] == 0
    saved = (tmp_path / "tables/who.csv").read_text("utf-8")
    assert saved.split() == ["Name,N", "ann_lee,1", "{x},1", "*Bo,1", "<<Cy>>,1", "*,2"]
    export(tmp_path, tmp_path, ["latex"], "Mine", ["An author"])
    assert "\n & clever & 6 & 2 \\\\" in (tmp_path / "latex/paper.tex").read_text("utf-8")
