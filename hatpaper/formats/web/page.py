"""The paper as one web page that needs no other file."""

import copy
import html
import json
import re
from functools import partial
from itertools import groupby
from pathlib import Path

from nbformat import NotebookNode

from hatlib.views.formulas import split_outside_brackets
from hatlib.views.markdown import data_uri
from hatpaper.article.front import Byline, with_contents
from hatpaper.article.structure import with_numbered_headings
from hatpaper.formats.latex.parts import tabular
from hatpaper.formats.latex.symbols import as_latex, raw_block, self_contained
from hatpaper.formats.web.formulas import completed, marked
from hatpaper.reading.grid import grid
from hatpaper.reading.links import without_links
from hatpaper.reading.markers import marker, split_at_markers
from hatpaper.reading.pandoc import pandoc
from hatpaper.reading.tree import Node, attributes, div, node, plain, rewrite, role, span, words

_LONG_FORMULA = 24  # characters of TeX; browsers do not break a formula, so a longer one scrolls
_CASES = re.compile(r"\\begin\{cases\}.*?\\end\{cases\}", re.DOTALL)
_HOLD_TEXT = ("Para", "Plain", "Emph", "Strong", "Link")
_ABOVE_CODE = (
    '<summary>Code</summary><p class="needs">It needs <a href="#running-the-code">hatlib</a>, '
    'and this section’s earlier code. <button type="button" hidden></button></p>'
)
_raw = partial(node, "RawBlock", "html")


def code_block(code: str) -> list[Node]:
    return [div("code", [node("CodeBlock", attributes("python"), code)])] if code.strip() else []


def notebook_offer(notebook: NotebookNode, name: str) -> Node:
    """A section's notebook to download, ready to run, and what its code needs."""
    fresh = copy.deepcopy(notebook)
    for cell in fresh.cells:
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
    file = _download(name, json.dumps(fresh, indent=1).encode(), name)
    needs = '<a href="#running-the-code">What it needs</a>'
    return div("offer", [_raw(f"<p>Run this section: download {file}. {needs}.</p>")])


def web_page(byline: Byline, pdf: bytes, blocks: list[Node]) -> str:
    blocks = rewrite(blocks, _with_reference_matter)
    folded: list[Node] = []
    for is_code, run in groupby(with_contents(blocks), lambda block: role(block) == "code"):
        alike = list(run)
        folded += [div("code", [block.body[0] for block in alike])] if is_code else alike
    page = rewrite(with_numbered_headings(_with_table_files(folded)), _for_html)
    title = html.escape(plain(byline.title)).encode("ascii", "xmlcharrefreplace").decode()
    template = Path(__file__).with_name("paper.html")
    options = [f"--template={template}", f"--variable=pagetitle:{title}"]
    if pdf:  # inside the page, which may be saved alone; and last, so that the text comes first
        page.append(_raw(f'<p class="files" id="pdf">{_download("paper.pdf", pdf, "PDF")}</p>'))
        options.append("--variable=pdf")
    if any(role(block) == "contents-follow" for block in blocks):
        options.append("--variable=contents")
    return completed(pandoc(page, "--to=html5", "--mathml", *options))


def _with_reference_matter(item: Node) -> list[Node] | None:
    if role(item) == "endnote" and item.label:  # it says what print leaves out
        return []
    return item.body if role(item) == "left-out" else None


def _for_html(item: Node) -> list[Node] | None:
    part = role(item)
    if item.kind == "Math":
        item.text = marked(item.text)
    if item.kind == "Table":
        _make_readable(item)
        return [div("scrolls", [item])]
    if item.kind == "Math" and not item.displayed and len(item.text) > _LONG_FORMULA:
        return [span("long", [item])]
    if item.displayed and (stacked := _for_a_phone(item.text)) != item.text:
        forms = [span("wide", [item]), span("narrow", [node("Math", item.mode, stacked)])]
        return [span("forms", forms)]
    if item.kind in _HOLD_TEXT:
        item.body = _unbroken(item.body)
    if item.kind == "Header":
        item.level = min(item.level + 1, 6)
    elif part == "anchor" and item.label == "text":  # where the skip link leads
        item.pairs = [["tabindex", "-1"]]
    elif part == "title":
        return [node("Header", 1, attributes(), item.body[0].body)]
    elif part == "captioned":
        caption, scrolls, *files = item.body
        scrolls.body[0].caption = caption.body
        item.body, item.pairs = [scrolls, *files], []
    elif part == "code":
        return _element("details", item, [_raw(_ABOVE_CODE), *item.body])
    elif part == "solution":
        return _element("details", item, item.body)
    elif part == "summary":
        return _element("summary", item, [node("Plain", words(plain(item)))])
    elif part == "figure":
        picture, caption = item.body
        return _element("figure", item, [picture, *_element("figcaption", caption, caption.body)])
    elif part == "contents":
        name = item.settings["title"]
        opening = f'<nav id="{item.label}" aria-label="{name}"><h2>{name}</h2>'
        return [_raw(opening), *item.body, _raw("</nav>")]
    return None


def _unbroken(inlines: list[Node]) -> list[Node]:
    """Browsers would wrap between a formula and the punctuation that touches it."""
    result: list[Node] = []
    for joins, run in groupby(inlines, lambda item: item.kind == "Str" or _is_formula(item)):
        word = list(run)
        tied = joins and len(word) > 1 and any(map(_is_formula, word))
        result += [span("tied", word)] if tied else word
    return result


def _is_formula(item: Node) -> bool:
    return role(item) == "long" or (item.kind == "Math" and not item.displayed)


def _for_a_phone(formula: str) -> str:
    """Equations that stand side by side go one under another, and each range under its formula."""
    equations = split_outside_brackets(_CASES.sub(_stacked, formula), r"(?<=,)\s*\\qquad\b")
    if len(equations) == 1:
        return equations[0]
    return r"\begin{gathered}" + r" \\ {} ".join(equations) + r"\end{gathered}"


def _stacked(cases: re.Match[str]) -> str:
    if cases[0].count("\\begin") > 1:
        return cases[0]
    return re.sub(r"(?<!\\)&\s*(\\quad)?", r"\\\\ \\qquad ", cases[0])


def _make_readable(table: Node) -> None:
    """Give a table what a screen reader needs: a caption, headers both ways, and no mute pass."""
    headers = [plain(cell.body) for row in table.head_rows[-1:] for cell in row]
    about = f"Columns: {', '.join(filter(None, headers))}" if any(headers) else "Table"
    if len(headers) > 1 and headers[0] == "player" and all(map(str.isdigit, headers[1:])):
        about = f"Decision matrix: each player's guess at S-codes {headers[1]} to {headers[-1]}"
        table.classes = ["matrix"]
        for cell in (cell for row in table.body_rows for cell in row):
            if plain(cell.body) in ("", "pass"):
                cell.body[:] = [node("Plain", [span("unseen", words("pass"))])]
    table.caption = table.caption or [node("Plain", [span("unseen", words(about))])]
    table.give_row_headers()
    heads = len(table.head_rows)
    for y, row in enumerate(grid(table)):
        scope, boxes = ("col", row) if y < heads else ("row", row[:1])
        for box in boxes:
            box.attributes[2] = [["scope", scope]]


def _with_table_files(blocks: list[Node]) -> list[Node]:
    """Offer each named table as CSV and LaTeX. One run of pandoc writes them all."""
    named = [block for block in blocks if role(block) == "captioned" and "csv" in block.settings]
    tabulars = [part for block in named for part in (tabular(block.body[1]), raw_block(marker("")))]
    bare = without_links(rewrite(tabulars, lambda item: [] if role(item) == "pass" else None))
    texts = [self_contained(text) for text, _ in split_at_markers(as_latex(bare))[:-1]]
    for block, latex in zip(named, texts, strict=True):
        name, csv = block.settings["name"], block.settings["csv"]
        as_csv = _download(f"{name}.csv", csv.encode(), "CSV")
        as_tex = _download(f"{name}.tex", f"{latex.strip()}\n".encode(), "LaTeX")
        block.body.append(_raw(f'<p class="files">{as_csv} · {as_tex}</p>'))
    return blocks


def _download(name: str, content: bytes, text: str) -> str:
    address = data_uri("application/octet-stream", content)
    return f'<a download="{html.escape(name)}" href="{address}">{html.escape(text)}</a>'


def _element(tag: str, source: Node, blocks: list[Node]) -> list[Node]:
    label = f' id="{html.escape(source.label)}"' if source.label else ""
    return [_raw(f'<{tag} class="{role(source)}"{label}>'), *blocks, _raw(f"</{tag}>")]
