from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from hatpaper.formats.web.formulas import completed
from hatpaper.reading.cells import blocks_of, printable
from hatpaper.reading.markers import marker, replace_markers, split_at_markers
from hatpaper.reading.tree import descendants, plain
from tests.hatpaper.reading.test_ordinary_notebooks import pages, read

PRIVATE = "\ue000\U0010fffc0\U0010fffd\U0010fe41\U0010fd00\U0010ff01\U0010ff00"
texts = st.text(st.characters(exclude_categories=["Cs", "Cn"]))


@given(texts, texts, texts, texts)
def test_markers_give_back_their_notes_and_leave_the_text(before, first, second, after):
    text = before + marker(first) + marker(second) + after
    assert split_at_markers(text) == [(before, first), ("", second), (after, None)]
    assert replace_markers(text, "[{}]".format) == f"{before}[{first}][{second}]{after}"


def test_a_users_private_characters_stay_text():
    assert plain(read(f"$x$ {PRIVATE} `{PRIVATE}`")) == f"x {PRIVATE} {PRIVATE}"
    assert completed(f"<p>{PRIVATE} &#57344;</p>") == f"<p>{PRIVATE} &#57344;</p>"
    with pytest.raises(ValueError, match=r"the fonts lack .*U\+10FE41"):
        pages(read("\U0010fe41"))


@pytest.mark.parametrize(
    "cell",
    [
        new_markdown_cell(marker("0")),
        new_markdown_cell("&#xfdd3;&#xFDD0;&#xFDE0;"),
        new_markdown_cell("<b>&#064979</b>"),
        new_code_cell("x", execution_count=1, outputs=[new_output("stream", text=marker("0"))]),
    ],
)
def test_text_that_would_pass_for_a_marker_is_refused(cell):
    with pytest.raises(ValueError, match=r"mine.ipynb, cell 1 .*U\+FDD3 is a noncharacter"):
        blocks_of(printable([(1, cell)], Path("mine.ipynb")))


def test_dollar_signs_in_an_address_stay_as_typed():
    links = descendants(read('[a](https://example.org/$a$b "$c$")'))
    found = [(item.address, item.tooltip) for item in links if item.kind == "Link"]
    assert found == [("https://example.org/$a$b", "$c$")]


def test_a_bar_may_be_an_index():
    assert "‖" in pages(read(r"$v_\| + x^|$"))[0].extract_text()
