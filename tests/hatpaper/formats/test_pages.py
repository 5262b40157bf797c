"""What a reader of the PDF sees on each page: heads, daggers, gaps, tables and addresses."""

import re
import shutil
import subprocess

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook

from hatlib.views.references import address_of, known_works
from hatlib.views.tables import table
from hatpaper.article.on_paper import DAGGER_NOTE
from hatpaper.export import export

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext"),
]

PROSE = "Some words of prose go here. " * 12


def pages_of(folder):
    """The lines of each page, from top to bottom."""
    text = subprocess.check_output(["pdftotext", "-layout", folder / "paper.pdf", "-"]).decode()
    pages = text.split("\f")[:-1]
    return [[" ".join(line.split()) for line in page.splitlines() if line] for page in pages]


def exported(folder, *notebooks):
    for number, texts in enumerate(notebooks, 1):
        cells = [new_markdown_cell(str(text)) for text in texts]
        nbformat.write(new_notebook(cells=cells), folder / f"{number:02}_part.ipynb")
    export(folder, folder, ["pdf"], title="Mine")
    return pages_of(folder)


def numbered_table(number, rows):
    return table(["row"], [[f"r{n}"] for n in range(rows)], name="t", number=number, caption="T.")


def test_the_running_head_names_the_section_of_the_pages_first_line(tmp_path):
    page_break = '<div class="page-break"></div>'
    pages = exported(
        tmp_path,
        ["# Ants", *[PROSE] * 14],
        ["# Bees", PROSE, page_break],
        ["# Cats", *[PROSE] * 14],
    )
    assert [page[0] for page in pages[1:]] == ["1 Ants", "3 Cats", "3 Cats"]
    assert "2 Bees" in pages[1] and pages[2][1] == "3 Cats"


def test_each_page_that_uses_a_dagger_explains_it_and_no_other_does(paper):
    pages = [" ".join(page) for page in pages_of(paper)]
    explained = [DAGGER_NOTE in page for page in pages]
    assert explained == [bool(re.search("†(?! Reference| This section)", page)) for page in pages]
    assert any(explained) and not all(explained)


def test_a_table_says_that_it_is_continued_on_each_later_page(tmp_path):
    unnumbered = table(["row"], [[n] for n in range(60)])
    pages = exported(tmp_path, [numbered_table("1.1", 120), unnumbered])
    said = [[line for line in page if "continued" in line] for page in pages]
    assert said == [[], ["Table 1.1, continued"], ["Table 1.1, continued"], ["Table, continued"]]


def test_tables_that_do_not_fit_leave_no_gap_and_keep_their_order(tmp_path, fullness):
    parts = [part for n in range(1, 9) for part in (numbered_table(n, 2 * n), *[PROSE] * 4)]
    lines = [line for page in exported(tmp_path, ["# Ants", *parts]) for line in page]
    assert [line for line in lines if "Table" in line] == [f"Table {n}. T." for n in range(1, 9)]
    assert lines.index("1 Ants") < lines.index("Table 1. T.")
    assert min(fullness(tmp_path / "paper.pdf", margin=27)[:-1]) > 0.9


def test_each_address_in_the_references_is_whole(paper):
    addresses = re.findall(r"http\S+", " ".join(line for page in pages_of(paper) for line in page))
    assert len(addresses) > 10 and set(addresses) <= set(map(address_of, known_works().values()))


def test_a_long_address_or_word_fits_and_gains_no_character(tmp_path):
    address = "https://example.org/" + "folder/" * 20 + "?key=" + "a1" * 90
    (page,) = exported(tmp_path, ["# Mine", f"<{address}>", f"`{address}`", "9" * 300])
    assert "".join(page) == "Mine" + address * 2 + "9" * 300
    assert max(map(len, page)) < 110
