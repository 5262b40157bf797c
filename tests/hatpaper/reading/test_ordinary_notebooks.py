"""Notebooks written with no thought of hatlib, as they come out on a page."""

import io
import os
from pathlib import Path

import nbformat
import pytest
from IPython.lib.pretty import pretty
from matplotlib.figure import Figure
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from pypdf import PdfReader

from hatpaper import PrintWarning
from hatpaper.formats.pdf.typeset import typeset
from hatpaper.reading import pandoc
from hatpaper.reading.cells import blocks_of, printable
from hatpaper.reading.tree import descendants, plain

CASES = Path(__file__).parents[1] / "cases"


def read(*cells):
    cells = [new_markdown_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    return blocks_of(printable(list(enumerate(cells, 1)), Path("mine.ipynb")))


def formulas(blocks):
    return [" ".join(item.text.split()) for item in descendants(blocks) if item.kind == "Math"]


def showing(data, tags=(), **metadata):
    output = new_output("display_data", data, metadata=metadata)
    return new_code_cell("shown", execution_count=1, outputs=[output], metadata={"tags": [*tags]})


def pages(blocks):
    inputs = dict.fromkeys(["title", "authors", "keywords", "abstract"], "")
    return PdfReader(io.BytesIO(typeset(blocks, "paper.typ", **inputs))).pages


@pytest.fixture
def sheet(cli, tmp_path):
    def run(name):
        status, _, err = cli("handout", CASES / f"{name}.ipynb", "--out", tmp_path)
        assert status == 0, err
        printed = PdfReader(tmp_path / f"{name}.pdf").pages
        return printed, " ".join(" ".join(page.extract_text() for page in printed).split()), err

    return run


def test_prices_stay_text_and_formulas_do_not():
    texts = {
        "A win pays $5 and a loss costs $10.": [],
        "From $5-$10, or $1.50/$2, or US$3 (not $4).": [],
        "It costs 5$ or 10$.": [],
        "It costs 5$ or 10$ for $x$ cards.": ["x"],
        "It costs $5 or $10, so $$y$$ and $2 for $(z)$, or $3 p $.": ["y", "(z)", "3 p"],
        "**$5** or **$10**, and $.50 or $.75, or $-5": [],
        "**$2 + x $** and $1 + x $-fold": ["2 + x", "1 + x"],
        "Stake ($) and prize ($)": [],
        "Pay $5 for $x$ cards, and $2, $y$ times.": ["x", "y"],
        "| a | b |\n|--|--|\n| $5 | $7 |\n| $9 | $p$ |": ["p"],
        "$5$ and $2p$, $ x + y $, $1 - pq $ and $3$rd": ["5", "2p", "x + y", "1 - pq", "3"],
        "$0 < p < 1$ or 2$q$": ["0 < p < 1", "q"],
        "In the triangle $ ABC $, find the angle at $ A $.": ["ABC", "A"],
        "$ sin x $ or $ a or b $, $area $ and $ 2 ab$": ["sin x", "a or b", "area", "2 ab"],
        r"3$\times$4, 10$^3$, $\pm$2 and $2 \cdot $x": [r"\times", "^3", r"\pm", r"2 \cdot"],
    }
    cells = printable(list(enumerate(map(new_markdown_cell, texts))), Path("mine.ipynb"))
    assert [formulas(cell.blocks) for cell in cells] == list(texts.values())
    assert plain(cells[0].blocks) == next(iter(texts))


def result(text, *others):
    output = new_output("execute_result", {"text/plain": text}, execution_count=1)
    return new_code_cell("last", execution_count=1, outputs=[output, *others])


def printed_text(cell):
    return [block.text for block in read(cell) if block.kind == "CodeBlock"]


DRAWING = new_output("display_data", {"image/svg+xml": "<svg/>"})


def test_what_a_plotting_call_returns_is_left_out():
    figure = Figure()
    ax, _ = axes = figure.subplots(2)
    returned = [
        ax.plot([1, 2]),
        ax.set_title("It's > 1, (roughly)"),
        ax.set(xlabel="p", ylabel='"win"'),
        ax.bar([1], [2]),
        ax.boxplot([1, 2, 3]),
        ax.scatter([1], [2]),
        ax.get_xticklabels(),
        ax,
        axes,
        figure.add_subplot(projection="3d"),
    ]
    for text in [*map(repr, returned), *map(pretty, returned)]:
        assert printed_text(result(text, DRAWING)) == [], text
    assert printed_text(result(repr(returned[0]))) == []


@pytest.mark.parametrize(
    "text",
    [
        "Text(words=120)",
        "Text('a', 3)",
        "Text(0, 1, 'a') wins 3/4",
        "<AxesOfSymmetry 3>",
        "(0.75, <matplotlib.lines.Line2D>)",
        "{'win': 0.75, 'line': <matplotlib.lines.Line2D>}",
        "[]",
        "'stored at 0x00ff00ff'",
    ],
)
def test_a_result_that_only_resembles_a_plots_is_printed(text):
    assert printed_text(result(text, DRAWING)) == [text]


def test_a_text_is_matplotlibs_only_beside_a_drawing():
    assert printed_text(result("Text(0, 1, 'a')")) == ["Text(0, 1, 'a')"]


def test_macros_reach_later_cells_and_may_be_redefined():
    blocks = read(
        r"$\newcommand{\Win}{\mathrm{Win}} \def\sq#1{#1^2}$",
        r"<div style='display:none'>$\DeclareMathOperator{\ev}{E}$ hidden</div>",
        r"$\Win = \sq{p}$ and $\ev X$",
        r"$\newcommand{\Win}[1]{W_{#1}}$ $\Win{3}$",
    )
    assert formulas(blocks) == [r"\mathrm{Win}= p^2", r"\mathop{\mathrm{E}}X", "W_{3}"]
    assert "hidden" not in plain(blocks)


OLD = {
    r"{\rm Win}(p)": r"{\mathrm{Win}}(p)",
    r"{a + 1 \over {\bf b}}": r"{\frac{a + 1}{{\mathbf{b}}}}",
    r"\left( 1 \over 2 \right)^n": r"\left(\frac{1}{2}\right)^n",
    r"{n \choose k} \rightarrow \Bbb R": r"{\binom{n}{k}} \rightarrow \mathbb R",
    r"\pmatrix{\cal A & 1 \cr 0 & x}": r"\begin{pmatrix}\mathcal{A}& 1 \\ 0 & x\end{pmatrix}",
    r"\large \textcolor{red}{x} \hbox{ if } y": r"{x} \text{ if } y",
    r"a \\ b": r"\begin{gathered} a \\ b \end{gathered}",
    r"\root 3 \of {x}": r"\sqrt[3] {x}",
}


def test_older_commands_are_respelt_and_set():
    with pytest.warns(PrintWarning, match=r"cell 6 .*without \\large"):
        blocks = read(*(f"$${tex}$$" for tex in OLD))
    assert formulas(blocks) == list(OLD.values())
    assert "Win" in pages(blocks)[0].extract_text()


def test_labelled_equations_are_numbered_for_references_anywhere():
    blocks = read(
        r"See \eqref{b}, $\eqref{c}$ and \ref{a}.",
        r"\begin{equation} x \tag{1}\label{a}\end{equation}",
        r"\begin{align} y &= 1 \label{b} \\ z &= 2 \label{c} \end{align}",
    )
    assert plain(blocks[0]) == "See (2), (3) and 1."
    assert all(f"({number})" in pages(blocks)[0].extract_text()[20:] for number in (1, 2, 3))
    with pytest.raises(ValueError, match=r"cell 1 .*no equation has the label"):
        read(r"\eqref{gone}")
    with pytest.warns(PrintWarning, match="cell 1 .*no bibliography"):
        assert plain(read(r"As in \cite[p. 3]{ebert}.")) == "As in [ebert, p. 3]."


def test_links_reach_headings_and_anchors_or_become_text():
    with pytest.warns(PrintWarning, match="cell 1 .*#gone"):
        blocks = read(
            "[a](#Part-2:-día) [b](#part-2-d%C3%ADa) [c](#here) [d](#gone)",
            "## Part 2: día",
            '<a name="here"></a> Text.',
            "## Part 2: día",
        )
    assert len(pages(blocks)[0]["/Annots"]) == 3
    assert "/Annots" not in pages(blocks[:1])[0]


def test_text_in_html_ends_its_paragraph():
    cells = nbformat.read(CASES / "div_runs_on.ipynb", 4).cells
    blocks = read(*cells, "<center>One</center>", "<center>Two</center>", "Three <div>Four</div>")
    lines = pages(blocks)[0].extract_text().splitlines()
    assert lines[-6].endswith("guess loses.")
    assert lines[-5:] == ["Now deal the hats.", "One", "Two", "Three", "Four"]


def test_coloured_text_is_printed_with_a_warning():
    with pytest.warns(PrintWarning, match="cell 1 .*colours"):
        assert plain(read('Pick the <span style="color: red">red</span> one.')).count("red") == 1


def test_removed_cells_and_outputs_stay_off_the_page():
    removed = new_markdown_cell(r"$\def\w{1}$ gone", metadata={"tags": ["remove_cell"]})
    widget = showing({"text/plain": "IntSlider()"}, ["remove-output"], widget=True)
    assert plain(read(removed, widget, r"$\w$")) == "1"


def test_only_a_cell_that_is_to_be_skipped_may_be_unrun():
    skipped = new_code_cell("input()", metadata={"tags": ["skip-execution"]})
    (cell,) = printable([(1, skipped)], Path("mine.ipynb"))
    assert (cell.code, cell.blocks) == ("input()", [])
    with pytest.raises(ValueError, match="cell 1 .*has not been run"):
        read(new_code_cell("input()"))


@pytest.mark.slow
def test_a_widget_is_refused_by_its_cell(cli, tmp_path):
    source = (CASES / "unknown_magic.ipynb").read_text()
    (path := tmp_path / "w.ipynb").write_text(
        source.replace("%nosuchmagic", "import ipywidgets; ipywidgets.IntSlider()")
    )
    status, _, err = cli("handout", path, "--out", tmp_path)
    assert status == 2 and "cell 2 ('import ipywidgets" in err and "a widget" in err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "printed", "absent", "warning"),
    [
        ("prices_in_table", "0 $5 1 $7 2 $9 3 $4", ["td"], ""),
        ("eqref", "By (1) we are done.", ["label"], ""),
        ("warning_and_address", "Sheet", ["0x", "Warning", "tmp", "Line2D"], "divide by zero"),
        ("raw_cells", "/* # */ {braces}", ["newpage", "script"], "cell 4"),
        ("styled_table", "Largest is marked", ["yellow"], "cell 2"),
        ("quarto_front", "62 deals", ["toc", "---"], "Quarto's options are not read"),
        ("raises_exception", "division by zero Why did that fail?", ["Traceback"], ""),
    ],
)
def test_a_case_prints(sheet, name, printed, absent, warning):
    _, text, err = sheet(name)
    assert printed in text and not any(word in text for word in absent)
    assert warning in err if warning else "warning" not in err


@pytest.mark.slow
def test_a_picture_keeps_its_width(sheet):
    (page,), _, _ = sheet("image_width")
    widths = []
    page.extract_text(
        visitor_operand_before=lambda op, _, cm, tm: widths.append(cm[0]) if op == b"Do" else None
    )
    assert widths == [pytest.approx(60 * 0.75, abs=0.1)]


@pytest.mark.skipif(os.name != "posix", reason="needs an executable file's mode")
def test_a_pandoc_that_cannot_start_names_the_remedy_and_blames_no_cell(tmp_path, monkeypatch):
    (foreign := tmp_path / "pandoc").write_bytes(b"\xcf\xfa\xed\xfe")  # a program for macOS
    foreign.chmod(0o755)
    monkeypatch.setattr(pandoc, "_PROGRAM", foreign)
    with pytest.raises(ValueError, match="^printing needs pandoc.*cannot start.*reinstall"):
        read("Text.")
