"""The paper as PDF and HTML: complete, not stale, and honest about a reader's own run."""

import base64
import html
import io
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output, new_raw_cell
from PIL import Image
from pypdf import PdfReader

from hatlib import __version__
from hatlib.views.markdown import escape
from hatlib.views.references import THIS_PAPER, sources
from hatlib.views.tables import table
from hatpaper.export import export
from hatpaper.running.catalog import sections
from hatpaper.running.notebook_file import read_notebook

pytestmark = pytest.mark.slow

RELEASED = Path(__file__).parents[1] / "release"


def squeezed(text):
    """Letters and digits only, since typesetting changes spaces, quotes and hyphens."""
    return re.sub(r"[\W_]", "", text)


def pdf_text(folder):
    return " ".join(
        " ".join(page.extract_text() for page in PdfReader(folder / "paper.pdf").pages).split()
    )


def poppler(program, *words):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    return subprocess.check_output([program, *words]).decode()


def html_of(folder):
    return (folder / "paper.html").read_text(encoding="utf-8")


def shown(data, **metadata):
    output = new_output("display_data", data, metadata=metadata)
    return new_code_cell("hidden_code()", execution_count=1, outputs=[output])


def readers_run(folder, *cells):
    notebook = new_notebook(cells=[new_markdown_cell("# Mine"), *cells])
    nbformat.write(notebook, folder / "09_mine.ipynb")
    return folder


def png(width=1600):
    file = io.BytesIO()
    Image.new("L", (width, 40)).save(file, "PNG")
    return base64.b64encode(file.getvalue()).decode()


@pytest.fixture(scope="module")
def text(paper):
    return " ".join(poppler("pdftotext", "-raw", paper / "paper.pdf", "-").split())


def test_the_paper_has_its_parts(paper, text):
    parts = ["How to cite", f"version {__version__}, 2026", "@misc{hatpaper2026,", "Abstract"]
    page = html_of(paper)
    for part in [*parts, "Contents", "References", *(f"Theorem {n} (" for n in range(1, 8))]:
        assert part in text and part in page
    assert text.count("Asymmetric five person Hat Game, arXiv") == 1
    assert 'class="notice"' not in page and "Read in full" in text
    assert PdfReader(paper / "paper.pdf").metadata.title == THIS_PAPER["title"]
    assert "import hatlib" not in text and "<details open" not in page


def test_the_pdf_opens_with_its_text_and_leaves_no_large_gap(paper, fullness):
    first = poppler("pdftotext", "-l", "1", paper / "paper.pdf", "-")
    assert re.search(r"Abstract.*Contents.*References.*Introduction.{300}", first, re.S)
    pages = fullness(paper / "paper.pdf", margin=27)
    assert len(pages) <= 43 and min(pages[:-1]) > 0.82


def test_every_figure_is_numbered_and_all_code_is_folded(paper, text):
    cells = [cell for path in sections() for cell in read_notebook(path).cells]
    outputs = [output for cell in printed(cells) for output in cell.get("outputs", [])]
    count = sum("figure" in output.get("metadata", {}) for output in outputs)
    page = html_of(paper)
    numbers = re.findall(r"<strong>Figure ([\d.]+)\.</strong>", page)
    in_print = [o for cell in printed(cells, "reference") for o in cell.get("outputs", [])]
    assert len(set(numbers)) == count
    captions = [o.data["text/markdown"] for o in in_print if "caption_of" in o.get("metadata", {})]
    assert all(re.search(r"Figure [\d.]+", caption)[0] in text for caption in captions)
    assert len(re.findall(r'<img [^>]*alt="[^"]', page)) == count
    folds = "".join(re.findall(r'<details class="code">.*?</details>', page, re.DOTALL))
    assert folds.count("<pre") == sum(cell.cell_type == "code" for cell in cells)


def printed(cells, *left_out):
    return [c for c in cells if {"notebook-only", *left_out}.isdisjoint(c.metadata.get("tags", []))]


def passages(*left_out):
    """The notebooks' prose, each with its place in the PDF: in the text, floating, or last."""
    for path in sections():
        for cell in printed(read_notebook(path).cells, *left_out):
            if cell.cell_type == "markdown":
                parts = re.split(
                    r"<summary>Solution</summary>(.*?)</details>", cell.source, flags=re.S
                )
                yield from ((("text", "last")[n % 2], part) for n, part in enumerate(parts))
            for output in cell.get("outputs", []):
                about = output.get("metadata", {})
                if "references" not in about:
                    place = "floating" if "caption_of" in about else "text"
                    yield place, output.get("data", {}).get("text/markdown", "")


def words_of(markdown):
    not_prose = r"\$\$.*?\$\$|\$.*?\$|\]\(.*?\)|<span.*?</span>|</?\w[^>]*>|&#?\w+;|```\w+"
    return re.findall(r"[^\W\d_]{3,}", re.sub(not_prose, " ", markdown, flags=re.S))


def letters(text):
    return re.sub(r"[\W\d_]", "", text)


def stretches(words, whole, place=0):
    """Each stretch after `place` in which each word follows the last within two lines."""
    for start in re.compile("".join(words[:1])).finditer(whole, place):
        end = start.start()
        for word in words:
            if (end := whole.find(word, end, end + 150)) < 0:
                break
            end += len(word)
        else:
            yield start.start(), end


def first_lost(paragraphs, whole):
    """The first paragraph that does not follow those before it, word by word."""
    place = 0
    for paragraph in paragraphs:
        if not (found := next(stretches(words_of(paragraph), whole, place), None)):
            return paragraph
        place = found[1]
    return None


def without(paragraph, whole):
    start, end = min(stretches(words_of(paragraph), whole), key=lambda ends: ends[1] - ends[0])
    return whole[:start] + whole[end:]


def paragraphs(*places, left_out=("reference",)):
    texts = [text for place, text in passages(*left_out) if place in places]
    return [part for text in texts for part in re.split(r"\n\n|\n(?=\|)", text)]


def test_the_words_of_the_notebooks_stand_in_order_on_the_web(paper):
    unread = r"<math.*?</math>|<details class=\"code\">.*?</details>|<nav.*?</nav>|<[^>]*>"
    page = letters(html.unescape(re.sub(unread, "", html_of(paper), flags=re.S)))
    every = paragraphs("text", "floating", "last", left_out=())
    assert first_lost(every, page) is None
    for paragraph in [part for part in every if len(words_of(part)) > 20][::25]:
        assert first_lost(every, without(paragraph, page)) is not None


def test_the_words_of_the_notebooks_stand_in_order_in_the_pdf(text):
    pdf = letters(text)
    for caption in paragraphs("floating"):  # it may stand in the middle of a paragraph
        pdf = without(caption, pdf)
    in_place = "\n\n".join(text for place, text in passages("reference") if place == "text")
    for captioned in re.findall(r"\*\*Table [\d.]+\*\*[^|]*(?:\|.*\n?)+", in_place):
        if any(stretches(words_of(captioned), pdf)):  # a table in one piece may float too
            pdf, in_place = without(captioned, pdf), in_place.replace(captioned, "\n")
    prose = [part for part in re.split(r"\n\n|\n(?=\|)", in_place) if part.strip() != "## Sources"]
    assert first_lost([*prose, "Solutions", *paragraphs("last")], pdf) is None


def test_each_link_in_the_pdf_leads_to_the_page_of_what_it_names(paper):
    xml = poppler("pdftohtml", "-xml", "-i", "-q", "-stdout", paper / "paper.pdf")
    pages = xml.split("<page ")[1:]
    texts = [squeezed("".join(re.findall(r"<b>([^<]*)", page))) for page in pages]  # names are bold
    kinds = "Theorem|Lemma|Proposition|Table|Figure"
    linked = re.sub(r'<a href="[^"]*#(\d+)">', r"@\1@", "".join(pages))
    linked = " ".join(re.sub(r"</?text[^>]*>", " ", linked).split())
    linked = re.sub(r"<[^>]*>", "", linked)
    links = []
    one = r"@(\d+)@(?:\w+ )?(\d+(?:\.\d+)?)( ?(?:@\d+@)?†)?"
    for found in re.finditer(
        rf"@\d+@({kinds})s? (?:[\d.,† ]|and |or |to |@\d+@(?=[\d†]))+", linked
    ):
        links += [
            (page, found[1], n) for page, n, dagger in re.findall(one, found[0]) if not dagger
        ]
    assert len(links) > 20
    assert [
        link for link in links if squeezed("".join(link[1:])) not in texts[int(link[0]) - 1]
    ] == []
    assert '<a href="https://arxiv.org/abs/2211.09819">' in "".join(pages)


def test_a_partial_run_with_other_parameters_says_so_in_any_folder_and_locale(tmp_path):
    folder = tmp_path / "Mes résultats"
    (folder / "build/notebooks").mkdir(parents=True)
    notebook = read_notebook(sections()[2])
    place = next(
        i for i, c in enumerate(notebook.cells) if "parameters" in c.metadata.get("tags", [])
    )
    injected = new_code_cell('# Parameters\np = "0.9"\n', execution_count=2)
    injected.metadata.tags = ["injected-parameters"]
    notebook.cells.insert(place + 1, injected)
    nbformat.write(notebook, folder / "build/notebooks" / sections()[2].name)
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    command = [sys.executable, "-m", "hatlib", "export", "--from", "build"]
    environment = {**os.environ, **ascii_only, "TMPDIR": str(folder)}
    subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
    for result in pdf_text(folder / "build"), html_of(folder / "build"):
        assert "was run with p = 0.9" in result and "only some of the paper" in result
        assert "Theorem 2 (" in result and "Theorem 3 (" not in result
        assert "text or code that differs" not in result
    front = " ".join(PdfReader(folder / "build/paper.pdf").pages[0].extract_text().split())
    title = notebook.cells[0].source.splitlines()[0].removeprefix("# ")
    assert f"“{title}” was run with p = 0.9" in front
    assert "It lacks “Introduction”, “Adequate sets”" in front and "01_adequate" not in front


AWKWARD = r"1. - + = / a--b x-?y #let $5 *z* _w_ <b> @r // `t` [x] \n ~"


@pytest.fixture(scope="module")
def edited(tmp_path_factory):
    folder = tmp_path_factory.mktemp("edited")
    (folder / "my picture.png").write_bytes(base64.b64decode(png(200)))
    frame = pd.DataFrame({("left", "one"): [71, 72], ("left", "two"): ["a<b", "lastframecell"]})
    stream = new_output("stream", name="stdout", text="10%\r\x1b[31mstreamed\x1b[0m " + "9" * 300)
    pasted = new_markdown_cell("![pasted](attachment:a.png) ![filed](my%20picture.png)")
    pasted.attachments = {"a.png": {"image/png": png(100)}}
    wide = table(["wide", *(f"c{n}" for n in range(60))], [["row", *range(700, 760)]])
    long = table(["n", "prose"], [[f"r{n}x", "many words " * 15] for n in range(60)])
    readers_run(
        folder,
        new_code_cell("hidden_code()", execution_count=1, outputs=[stream]),
        new_raw_cell("rawcell #raw"),
        pasted,
        shown({"image/png": png(), "text/plain": "<Figure>"}),
        shown({"text/html": frame._repr_html_(), "text/plain": "frame"}),
        shown({"text/latex": r"$\displaystyle \frac{4321}{x}$", "text/plain": "x"}),
        shown({"text/plain": "[plain, repr]"}),
        shown({"text/markdown": str(wide)}),
        shown({"text/markdown": str(long)}),
        shown({"text/markdown": "| a | b |\n|--|--|\n| $|A| * 2$ | lastrow |"}),
        shown({"text/markdown": f"[{escape(AWKWARD)}](https://example.org)"}),
        new_markdown_cell("\\begin{align} 8765 &= b \\\\ c &\\cap d \\tag{T9} \\end{align}"),
        new_markdown_cell("$$" + " + ".join(map(str, range(100, 140))) + "$$"),
        new_markdown_cell(r"<b>bolded</b><br>H<sub>2</sub>O \textbf{rawtex} costs \$5 `$x$`"),
        new_markdown_cell('<div onclick="run()"><center>centred</center></div>\n\n```\nunclosed'),
        new_markdown_cell("---\ntitle: notmetadata\n---"),
        new_markdown_cell("## Sources\n\nPreamble.\n\n- A. B, *C*, 2000. (Second-hand.) Remarked."),
    )
    export(folder, folder)
    return folder


def test_what_a_reader_adds_is_converted(edited):
    marks = ["streamed", "rawcell #raw", "lastframecell", "4321", "[plain, repr]", "c59", "759"]
    marks += ["r59x", "lastrow", "8765", "(T9)", "139", "bolded", r"\textbf{rawtex}", "$5", "$x$"]
    marks += ["centred", "unclosed", "notmetadata", "Preamble", "Remarked", "not part of the"]
    text, page = pdf_text(edited), html_of(edited)
    assert [mark for mark in marks if mark not in text or mark not in page] == []
    assert "<td>lastrow</td>" in page
    assert AWKWARD in text and text.count("9") >= 300
    assert "hidden_code" not in text and "hidden_code" in page and "run()" not in page
    assert page.count("<img ") == 3
    assert sum(len(sheet.images) for sheet in PdfReader(edited / "paper.pdf").pages) == 3


@pytest.mark.parametrize("which", ["paper", "edited"])
def test_nothing_runs_off_the_page(which, request):
    boxes = poppler("pdftotext", "-bbox", request.getfixturevalue(which) / "paper.pdf", "-")
    edges = [float(x) for x in re.findall(r'xM(?:in|ax)="([-\d.]+)"', boxes)]
    assert min(edges) > 66 and max(edges) < 595 - 66  # the margins are 71 points


ERROR = new_output("error", ename="ZeroDivisionError", evalue="", traceback=[])


@pytest.mark.parametrize(
    "cell, named",
    [
        (new_code_cell("1 + 1"), "not been run"),
        (new_code_cell("1 / 0", execution_count=1, outputs=[ERROR]), "ZeroDivisionError"),
        (new_markdown_cell('<iframe src="film.html"></iframe>'), "<iframe"),
        (new_markdown_cell("Press <Enter> now"), "<enter>"),
        (new_markdown_cell("![far away](https://example.org/a.png)"), "example.org"),
        (new_markdown_cell(r"$\nosuchcommand{x}$"), "nosuchcommand"),
        (new_markdown_cell('[Nobody](#Sources "nobody1900")'), "nobody1900"),
        (new_markdown_cell("A hat: 帽"), "U+5E3D"),
        (shown({"text/html": "<script>draw()</script>"}), "<script"),
        (shown({"application/vnd.jupyter.widget-view+json": {}, "text/plain": "w"}), "widget"),
        (shown({"image/png": "bm90IGEgcGljdHVyZQ=="}), "image"),
    ],
)
def test_what_cannot_be_printed_is_refused_by_cell(cli, tmp_path, cell, named):
    readers_run(tmp_path, new_markdown_cell("Fine."), cell, new_markdown_cell("Fine too."))
    status, _, err = cli("export", "--from", tmp_path, "--out", tmp_path)
    assert status == 2 and "09_mine.ipynb, cell 3 (" in err and named in err
    assert len(err.splitlines()) == 1 and not list(tmp_path.glob("paper.*"))


def test_a_folder_without_a_run_is_refused(cli, tmp_path):
    status, _, err = cli("export", "--from", tmp_path)
    assert status == 2 and "no notebooks" in err
    (tmp_path / "01_cut_short.ipynb").write_text('{"cells": [', encoding="utf-8")
    status, _, err = cli("export", "--from", tmp_path)
    assert status == 2 and "01_cut_short.ipynb is not a Jupyter notebook" in err


@pytest.mark.parametrize("name", ["mine", "explorer", "three_hats", "handouts/three_hats"])
def test_a_run_of_one_unnumbered_notebook_is_a_paper_whatever_its_name(tmp_path, name):
    path = tmp_path / f"notebooks/{name}.ipynb"
    path.parent.mkdir(parents=True)
    nbformat.write(new_notebook(cells=[new_markdown_cell("# Alone\n\nIts text.")]), path)
    export(tmp_path, tmp_path, ["html"])
    assert "<title>Alone</title>" in html_of(tmp_path) and "Its text." in html_of(tmp_path)


def test_a_citation_may_lead_to_the_cell_of_the_sources_and_other_links_cite_nothing(tmp_path):
    prose = '[Kéri](#cell-id=list "keri") and [this](#cell-id=prose "a tooltip").'
    cells = new_markdown_cell(prose, id="prose"), new_markdown_cell("## Sources", id="list")
    export(tmp_path, readers_run(tmp_path, *cells), ["html"], title="Cited")
    assert re.findall(r'href="#(reference-\d+)"', html_of(tmp_path)) == ["reference-1"]
    assert "Covering Codes" in html_of(tmp_path) and ">this</a>" in html_of(tmp_path)


def test_a_title_and_authors_make_the_paper_theirs(cli, tmp_path):
    abstract = new_markdown_cell("What we found.", metadata={"tags": ["abstract"]})
    aside = new_markdown_cell("Run this cell again.", metadata={"tags": ["notebook-only"]})
    notebook = new_notebook(cells=[new_markdown_cell("# Nine hats"), abstract, aside])
    nbformat.write(notebook, tmp_path / "nine hats.ipynb")
    shutil.copy(sections()[0], tmp_path)
    title = "50% of #1 & <b>$x$</b>_"
    names = ["--author", "A. Öne", "B. Two", "--author", "C. Three"]
    assert cli("export", "--from", tmp_path, "--out", tmp_path, "--title", title, *names)[0] == 0
    for result in pdf_text(tmp_path), html.unescape(html_of(tmp_path)):
        assert title in result and "A. Öne, B. Two and C. Three" in result
        assert result.count("What we found.") == 1 and "Nine hats" in result
        assert f"by The hat-paper contributors, version {__version__}: “Introduction”" in result
        assert "How to cite" not in result and "It lacks" not in result
        assert "Asymmetric five person" in result and "Read in full" not in result
    ours = next(c for c in read_notebook(sections()[0]).cells if "abstract" in str(c.metadata))
    assert ours.source[:40] not in pdf_text(tmp_path)
    assert "Run this cell again" not in pdf_text(tmp_path)
    assert PdfReader(tmp_path / "paper.pdf").metadata.author == "A. Öne, B. Two, C. Three"


def test_works_are_numbered_where_they_are_cited_and_listed_once(tmp_path):
    mine = {"id": "mine", "title": "A note", "URL": "https://example.org/note"}
    data, about = sources("keri", mine, "vanuem2022")._repr_mimebundle_()
    prose = 'As [van Uem](#Sources "vanuem2022") and [we](#Sources "mine, vanuem2022") show.'
    listed = shown(data, references=list(about["references"]))
    readers_run(tmp_path, new_markdown_cell(prose), new_markdown_cell("## Sources"), listed)
    export(tmp_path, tmp_path, title="Cited")
    text = pdf_text(tmp_path)
    assert "As van Uem [1] and we [1, 2] show." in text and "draws on [1, 2, 3]" in text
    assert text.count("A note") == 1 and re.search(r"\[3\] ?G\. Kéri", text)
    assert '<a href="https://example.org/note"' in html_of(tmp_path)


def test_a_short_note_is_one_page_in_its_own_order_with_its_own_sources(tmp_path):
    mine = {"id": "mine", "title": "Earlier hats", "note": "In press"}
    data, about = sources("vanuem2022", "hatpaper2026", mine, notes=True)._repr_mimebundle_()
    cells = [
        new_markdown_cell("# Nine hats\n\n**Theorem 1.** Hats help."),
        shown({"image/png": png()}, figure={"alt": "A bar"}),
        new_markdown_cell('Figure 1 follows [the paper](#Sources "hatpaper2026").\n\n## Sources'),
        shown(data, references=list(about["references"])),
    ]
    nbformat.write(new_notebook(cells=cells), tmp_path / "note.ipynb")
    export(tmp_path, tmp_path, ["pdf", "html", "latex"])
    assert len(PdfReader(tmp_path / "paper.pdf").pages) == 1
    text = " ".join(poppler("pdftotext", "-layout", tmp_path / "paper.pdf", "-").split())
    assert re.search(r"Hats help.*Figure 1\..*Figure 1 follows.*References", text)
    assert text.count("Nine hats") == 1
    latex = {path.suffix: path.read_text("utf-8") for path in tmp_path.glob("latex/paper.*")}
    for result in text, html_of(tmp_path), latex[".bib"], latex[".bbl"]:
        assert "In press" in result and "Read in" not in result
        assert result.count("hat-paper contributors") == 1
        assert not re.search(r"\b(Contents|Theorems)", result)
    assert "\n\\contents" not in latex[".tex"]


def test_reference_matter_leaves_print_and_its_section_says_where_it_is(tmp_path):
    def reference(cell):
        cell.metadata.tags = ["reference"]
        return cell

    grid = str(table(["set"], [["longlist"]], name="sets", number="9.1", caption="All sets."))
    readers_run(
        tmp_path,
        new_markdown_cell("See Tables 9.1 and 9.2, Lemma 9.1 and [words](#Vocabulary)."),
        reference(shown({"text/markdown": grid})),
        new_markdown_cell("**Table 9.2.** Kept.\n\n| a |\n|--|\n| b |"),
        reference(new_markdown_cell("## Vocabulary\n\n**Lemma 9.1.** Hardly needed.")),
    )
    export(tmp_path, tmp_path, ["pdf", "html", "latex"], title="Brief")
    text, page = pdf_text(tmp_path), html_of(tmp_path)
    latex = " ".join((tmp_path / "latex/paper.tex").read_text("utf-8").split())
    assert re.search(r"Tables 9.1 ?† and 9.2, Lemma 9.1 ?† and words ?†", text)
    for result in text, latex:
        assert re.search(r"web paper and 09\\?_mine.ipynb. It includes \S*Vocabulary", result)
        assert "Kept" in result and not re.search("longlist|Hardly", result)
    assert latex.count(r"\hyperref[left-out-9]") == 3 and r"\label{left-out-9}" in latex
    assert "longlist" in page and '<a href="#lemma-9.1">' in page and "†" not in page


def linked_sections(folder, prose):
    theorems = new_markdown_cell("**Theorem 1.** One.\n\n**Theorem 2.** Two.", id="both")
    aside = new_markdown_cell("Rerun me.", id="aside", metadata={"tags": ["notebook-only"]})
    rest = new_markdown_cell('## A part\n\n### A detail\n\n<a id="spot"></a>Here.')
    cells = [new_markdown_cell("# First"), theorems, new_markdown_cell("Remark.", id="said")]
    nbformat.write(new_notebook(cells=[*cells, aside, rest]), folder / "01_a.ipynb")
    own = [new_markdown_cell("# Second\n\n**Theorem 3.** Three.", id="own")]
    nbformat.write(
        new_notebook(cells=[*own, *map(new_markdown_cell, prose)]), folder / "02_b.ipynb"
    )
    return "export", "--from", folder, "--out", folder, "--title", "Linked"


def test_each_kind_of_link_lands_on_the_thing_that_it_names(cli, tmp_path):
    both = "01_a.ipynb#cell-id=both"
    landings = {
        f"[Theorems 1]({both}), [2]({both}) and [3](#cell-id=own)": ["One", "Two", "Three"],
        "Theorems 3, 2 and 1": ["Three", "Two", "One"],
        "[Theorem 2](01_a.ipynb), [before](01_a.ipynb)": ["Two", "First"],
        "[that](01_a.ipynb#cell-id=said), [top](#Second)": ["Remark", "Second"],
        "[section 1](01_a.ipynb#A-part), [it](01_a.ipynb#a-detail)": ["part", "detail"],
        "[there](01_a.ipynb#spot), [Theorem 7](05_absent.ipynb#cell-id=x)": ["Here"],
    }
    assert cli(*linked_sections(tmp_path, landings))[::2] == (0, "")
    page = html_of(tmp_path).partition('id="text"')[2].partition("</main>")[0]
    labels = re.findall(r'href="#(?!running|pdf)([^"]*)"', page)
    after = [re.sub(r"<[^>]*>", "", page.partition(f'id="{label}"')[2]) for label in labels]
    first_words = [re.search(r">[^A-Z]*(?:Theorem \d\.\s|A\s)?(\w+)", text)[1] for text in after]
    assert first_words == [word for words in landings.values() for word in words]


def test_links_that_lead_nowhere_are_all_refused_by_cell(cli, tmp_path):
    broken = [
        "[Theorem 9](01_a.ipynb#cell-id=both)",
        "[Table 1](01_a.ipynb)",
        "[above](#cell-id=deleted)",
        "[aside](01_a.ipynb#cell-id=aside)",
        "[part](01_a.ipynb#No-such-part)",
    ]
    status, _, err = cli(*linked_sections(tmp_path, broken))
    assert status == 2 and not list(tmp_path.glob("paper.*"))
    for number, (link, line) in enumerate(zip(broken, err.splitlines(), strict=True), 2):
        assert f"02_b.ipynb, cell {number} (" in line and f"{link} leads nowhere" in line


def test_a_release_1_run_keeps_its_sources_as_they_were_written(tmp_path):
    export(tmp_path, RELEASED / "format_1/run", ["html"])
    assert "<em>Covering Codes</em>, North-Holland, 1997. (Second-hand.)" in html_of(tmp_path)
    assert list(tmp_path.iterdir()) == [tmp_path / "paper.html"]


def test_a_number_that_two_notebooks_use_means_the_nearer(tmp_path):
    for name in "ab":
        cells = ["**Lemma 1.** True.", "See Lemma 1, his Lemma 1, Lemma 9 and sections 1 and 2."]
        notebook = new_notebook(cells=list(map(new_markdown_cell, cells)))
        nbformat.write(notebook, tmp_path / f"{name}.ipynb")
    export(tmp_path, tmp_path, ["html"], title="Two")
    rest = 'his Lemma 1, Lemma 9 and <a href="#section-1">sections 1</a> and <a href="#section-2">2'
    for label in "lemma-1", "lemma-1-again":
        assert f'See <a href="#{label}">Lemma 1</a>, {rest}' in html_of(tmp_path)


@pytest.mark.parametrize(
    "words, named",
    [(["--format", "docx"], "docx"), (["--title", " "], "--title"), (["--author", ""], "--author")],
)
def test_bad_options_are_refused(cli, tmp_path, words, named):
    status, _, err = cli("export", "--out", tmp_path, *words)
    assert status == 2 and named in err and not list(tmp_path.iterdir())


def test_what_a_grader_marks_as_a_solution_is_folded_and_printed_last(tmp_path):
    question = new_markdown_cell("**1.** How often?\n\nBEGIN SOLUTION\nSECRET\nEND SOLUTION")
    readers_run(tmp_path, question, new_markdown_cell("Afterwards."))
    export(tmp_path, tmp_path)
    assert re.search(r"How often.*Afterwards.*Solutions.*SECRET", pdf_text(tmp_path), re.DOTALL)
    folded = r'<summary class="summary">\s*Solution\s*</summary>\s*<p>SECRET'
    assert re.search(folded, html_of(tmp_path))
