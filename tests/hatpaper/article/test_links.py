"""Every mention in the notebooks is a link, and leads to its cell."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from hatlib import folders
from hatpaper.article import relink

ADDRESSES = {
    "theorem-2": "02_b.ipynb#cell-id=t",
    "table-3.2": "#cell-id=g",
    "section-1": "01_a.ipynb",
    "section-4": "04_d.ipynb",
}
THEOREM = f"[Theorem 2]({ADDRESSES['theorem-2']})"


def test_no_mention_in_the_notebooks_is_unlinked_or_dangling():
    changed, faults = relink.link_notebooks(folders.NOTEBOOKS)
    assert faults == []
    assert list(changed) == [], "run python -m hatpaper.article.relink"


@pytest.mark.parametrize(
    "before, after",
    [
        ("By Theorem 2, so", f"By {THEOREM}, so"),
        ("(*Theorem 2*.)", f"(*{THEOREM}*.)"),
        ("See Table 3.2.", "See [Table 3.2](#cell-id=g)."),
        ("Sections 1 to 4 do", "[Sections 1](01_a.ipynb) to [4](04_d.ipynb) do"),
        ("in section 1 and 4 more", "in [section 1](01_a.ipynb) and 4 more"),
        ("[Theorem 2](02_b.ipynb)", THEOREM),
        ("[Theorem 2](#cell-id=moved)", THEOREM),
        ("[Theorem 2 again](02_b.ipynb)", THEOREM.replace("2]", "2 again]")),
        ("**Theorem 2 (short).** Like Theorem 2", f"**Theorem 2 (short).** Like {THEOREM}"),
    ],
)
def test_a_mention_becomes_a_link_once(before, after):
    assert relink.linked(before, ADDRESSES) == (after, [])
    assert relink.linked(after, ADDRESSES) == (after, [])


@pytest.mark.parametrize(
    "text",
    [
        "his Theorem 2, van Uem’s Table 1 and their section 3.1",
        "Theorem 2 of van Uem, and Table 7 of the report",
        "`Theorem 2` and $\\text{Theorem 2}$ and\n```\nTheorem 2\n```",
        "## After Theorem 2",
        "[Theorem 2](https://example.org) and [section 4](04_d.ipynb#Where-it-stops)",
        "at a table 6 players, and section 10,000",
    ],
)
def test_what_is_no_mention_of_ours_stays(text):
    assert relink.linked(text, ADDRESSES) == (text, [])


def test_a_citation_leads_to_the_cell_that_heads_its_notebooks_sources(tmp_path):
    prose = '[A](#Sources "a, b"), [B](#cell-id=moved "b"), `[C](#Sources "c")`, [D](#cell-id=d)'
    cells = [new_markdown_cell(prose), new_markdown_cell("## Sources", id="list")]
    nbformat.write(new_notebook(cells=cells), tmp_path / "01_a.ipynb")
    ((path, notebook),) = relink.link_notebooks(tmp_path)[0].items()
    assert notebook.cells[0].source == (
        '[A](#cell-id=list "a, b"), [B](#cell-id=list "b"), `[C](#Sources "c")`, [D](#cell-id=d)'
    )
    nbformat.write(notebook, path)
    assert relink.link_notebooks(tmp_path) == ({}, [])


def test_the_linker_leaves_outputs_alone_and_names_each_fault(tmp_path, monkeypatch, capsys):
    output = new_output("display_data", {"text/markdown": "**Table 1.1.** Unlike Lemma 1.1"})
    cells = [
        new_markdown_cell("**Lemma 1.1 (short).** See Table 1.1, not Figure 9.", id="lemma"),
        new_code_cell("table()  # Lemma 1.1", id="grid", outputs=[output]),
    ]
    nbformat.write(new_notebook(cells=cells), tmp_path / "01_a.ipynb")
    later = [new_markdown_cell("By Lemma 1.1."), new_markdown_cell("**Table 1.1.** Again")]
    nbformat.write(new_notebook(cells=later), tmp_path / "02_b.ipynb")
    monkeypatch.setattr(folders, "NOTEBOOKS", tmp_path)
    assert relink.main() == 1
    errors = capsys.readouterr().err
    assert "01_a.ipynb, cell 1" in errors and "has no Figure 9" in errors
    assert "02_b.ipynb has a second Table 1.1" in errors
    first, second = (nbformat.read(path, 4).cells for path in sorted(tmp_path.iterdir()))
    assert "[Table 1.1](#cell-id=grid)" in first[0].source and first[1] == cells[1]
    assert second[0].source == "By [Lemma 1.1](01_a.ipynb#cell-id=lemma)."
    assert relink.link_notebooks(tmp_path)[0] == {}
