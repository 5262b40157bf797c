"""The paper as LaTeX for plain pdflatex, with its figures and its bibliography."""

import copy
import math
import re
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from hatlib.views.references import THIS_PAPER, Work
from hatpaper.article.bibliography import bibtex, bibtex_key
from hatpaper.article.on_paper import DAGGER_NOTE
from hatpaper.formats.latex.parts import tabular
from hatpaper.formats.latex.symbols import as_latex, check_commands, declarations, raw, raw_block
from hatpaper.formats.pictures import converted, picture_file
from hatpaper.reading.pandoc import pandoc
from hatpaper.reading.tree import Node, TableCell, descendants, div, node, plain, rewrite, role

_LINE = 100  # characters across a table
_LINES = 30  # a longer table is cut into parts, since a tabular stays on one page
_WIDE_FORMULA = 90  # characters of TeX in one line
_LISTING = 90  # characters across a listing
_LENGTH = re.compile(r"(?P<length>[\d.]+)(?P<unit>px|%)")
_END_OF_TEXT = "% the references"
_COMMANDS = {"contents-follow": "\\contents", "page-break": "\\clearpage"}
_ENVIRONMENTS = {"abstract": "abstract", "notice": "notice", "citation": "quote"}


def preprint(works: Mapping[str, Work], blocks: list[Node]) -> dict[str, str | bytes]:
    """The files, by their paths. The .bbl spares a run of BibTeX, as preprint servers ask."""
    formulas = [item for item in descendants(blocks) if item.kind == "Math"]
    pandoc([node("Plain", formulas)], "--to=html5", "--mathml")  # refuses TeX that is not maths
    check_commands(formulas)
    pictures: dict[str, bytes] = {}
    text: list[Node] = []
    entries = []
    for block in _with_dagger_note(blocks):
        if role(block) == "reference":
            entries.append(_bibitem(block))
        elif block.kind == "Header" and block.label == "references":
            keys = ",".join(map(bibtex_key, works))
            text.insert(0, raw_block(f"\\nocite{{{keys}}} % fixes their numbers"))
            text.append(raw_block("\\references{paper}"))
        else:
            text += rewrite([block], partial(_for_latex, pictures))
    written = as_latex([*text, raw_block(_END_OF_TEXT), *entries])
    written = written.replace("\n\n\\[", "\n\\[")  # a displayed formula stays with its sentence
    body, _, items = written.rpartition(_END_OF_TEXT)
    template = Path(__file__).with_name("paper.tex").read_text("utf-8")
    template = template.replace("% SYMBOLS\n", declarations(written))
    return {
        "paper.tex": template.replace("% BODY\n", body),
        "paper.bib": bibtex(({THIS_PAPER["id"]: THIS_PAPER} | dict(works)).values()),
        "paper.bbl": f"\\begin{{thebibliography}}{{99}}{items}\\end{{thebibliography}}\n",
        **pictures,
    }


def _with_dagger_note(blocks: list[Node]) -> list[Node]:
    """A footnote explains the first dagger of the running text. In a box it would be lost."""
    for at, block in enumerate(blocks):
        for place, item in enumerate(block.body if block.kind == "Para" else []):
            if any(role(part) == "dagger" for part in descendants(item)):
                note = raw(rf"{{\def\thefootnote{{\dag}}\footnotetext[0]{{{DAGGER_NOTE}}}}}")
                noted = node("Para", [*block.body[: place + 1], note, *block.body[place + 1 :]])
                return [*blocks[:at], noted, *blocks[at + 1 :]]
    return blocks


def _for_latex(pictures: dict[str, bytes], item: Node) -> list[Node] | None:
    part = role(item)
    if item.kind == "Image":
        return [raw(f"\\fitted{{\\includegraphics{_size(item)}{{{_save(item, pictures)}}}}}")]
    if item.kind == "Table":
        return _table(item)
    if item.kind == "Header":
        return _heading(item)
    if item.kind == "CodeBlock":
        return [_listing(item)]
    if item.displayed and max(map(len, item.text.split("\\\\"))) > _WIDE_FORMULA:
        return [raw(f"\\[\\fitted{{$\\displaystyle {item.text}$}}\\]")]
    if part == "cite":
        return [raw(f"\\cite{{{item.settings['keys']}}}")]
    if part == "masthead":
        return _masthead(item)
    if part == "statement":
        return _statement(item)
    if part == "proof":
        return _proof(item)
    if part == "figure":
        picture, caption = item.body
        parts = [picture, _caption(item, caption, "figure")]
        if item.settings.get("floats") == "yes":
            return _around("figure", parts, "[htbp]\\centering")
        return _around("inplace", parts)
    if part == "captioned":
        return _captioned(item)
    if part in _COMMANDS:
        return [raw_block(_COMMANDS[part])]
    if part in _ENVIRONMENTS:
        return _around(_ENVIRONMENTS[part], item.body)
    return None


def _save(picture: Node, pictures: dict[str, bytes]) -> str:
    name, content = picture_file(picture.address)
    kind = Path(name).suffix
    as_pdf = converted(content, "pdf")  # also finds out that a file is no picture
    if kind not in (".png", ".jpg"):
        kind, content = ".pdf", as_pdf
    name = f"figures/figure-{len(pictures) + 1:02}{kind}"
    pictures[name] = content
    return name


def _size(picture: Node) -> str:
    sizes = []
    for side, whole in ("width", "\\linewidth"), ("height", "\\textheight"):
        if found := _LENGTH.fullmatch(picture.settings.get(side, "")):
            scale, unit = (0.75, "bp") if found["unit"] == "px" else (0.01, whole)
            sizes.append(f"{side}={float(found['length']) * scale:g}{unit}")
    return f"[{','.join(sizes)}]" if sizes else ""


def _masthead(masthead: Node) -> list[Node]:
    title, *lines = masthead.body
    authors = lines[0].body if lines else []
    date = lines[1].body if len(lines) > 1 else []
    calls = [_call("title", title.body[0].body), _call("author", authors), _call("date", date)]
    return [*calls, raw_block("\\maketitle")]


def _heading(header: Node) -> list[Node]:
    """Sections keep their notebooks' numbers."""
    number = header.settings.get("number", "")
    header.pairs = []
    header.classes = [] if number else ["unnumbered"]
    if not header.label:
        header.classes.append("unlisted")
    if number.isdigit():
        return [raw_block(f"\\setcounter{{section}}{{{int(number) - 1}}}"), header]
    return [header]


def _statement(statement: Node) -> list[Node]:
    kind = statement.settings["kind"].lower()
    opening, *rest = statement.body
    name, *text = opening.body
    title = _without_ends(name.body[0].body[4:])  # after "Theorem", its number and two spaces
    option = [raw("[{"), *title, raw("}]")] if title else []
    number = raw(f"\\numbered{{{kind}}}{{{statement.settings['number']}}}\n\\begin{{{kind}}}")
    start = node("Para", [number, *option, raw(f"\\label{{{statement.label}}}"), *text])
    return [start, *rest, raw_block(f"\\end{{{kind}}}")]


def _without_ends(title: list[Node]) -> list[Node]:
    """A statement's title without the brackets and the full stop that LaTeX supplies."""
    title = copy.deepcopy(title)
    if title and title[0].kind == "Str":
        title[0].text = title[0].text.removeprefix("(")
    if title and title[-1].kind == "Str":
        title[-1].text = title[-1].text.removesuffix(".").removesuffix(")")
    return title


def _proof(proof: Node) -> list[Node]:
    def without_mark(item: Node) -> None:
        if item.kind == "Str":
            item.text = item.text.removesuffix("∎")

    opening, *rest = rewrite(proof.body, without_mark)
    name, *text = opening.body
    option = [] if plain(name) == "Proof." else [raw("[{"), *name.body, raw("}]")]
    start = node("Para", [raw("\\begin{proof}"), *option, raw("\\relax"), *text])
    *middle, last = start, *rest
    if last.kind == "Para":  # so that the mark stands on its last line
        return [*middle, node("Para", [*last.body, raw("\n\\end{proof}")])]
    return [*middle, last, raw_block("\\end{proof}")]


def _caption(holder: Node, caption: Node, counter: str) -> Node:
    opening = f"\\numbered{{{counter}}}{{{holder.settings['number']}}}\\captionof{{{counter}}}[]{{"
    text = caption.body[0].body[2:]  # after the name and a space
    return node("Plain", [raw(opening), *text, raw(f"}}\\label{{{holder.label}}}")])


def _captioned(holder: Node) -> list[Node]:
    """A table under its caption. Each further part of a long one says that it continues."""
    caption, first, *rest = holder.body
    blocks = _around("captioned", [_caption(holder, caption, "table"), first])
    continued = raw_block(f"\\continued{{{holder.settings['number']}}}")
    for part in rest:
        blocks += _around("captioned", [continued, part])
    return blocks


def _table(table: Node) -> list[Node]:
    """A block for each part that it is cut into."""
    rows = table.body_rows
    lines = sum(_lines(row) for row in rows if row)
    count = math.ceil(lines / _LINES)  # of parts
    rows_in_each = math.ceil(len(rows) / count) if count else 1
    parts = []
    for first in range(0, max(len(rows), 1), rows_in_each):  # a head alone is still a table
        part = tabular(table, slice(first, first + rows_in_each), _LINE)
        parts.append(node("Para", [raw("\\fittedtable{%\n"), *part.body, raw("}")]))
    return [div("", [*table.caption, parts[0]]), *parts[1:]]


def _lines(row: list[TableCell]) -> int:
    """Roughly, taking its longest cell to have half of the table's width."""
    longest = max(len(plain(cell.body)) for cell in row)
    return 1 + longest // (_LINE // 2)


def _listing(code: Node) -> Node:
    """Lines that fit the page, since verbatim breaks none."""
    broken = re.sub(f"(.{{{_LISTING}}})(?=.)", "\\1\n", code.text)
    code.text = broken.replace("\\end{verbatim}", "\\end {verbatim}")
    return code


def _bibitem(reference: Node) -> Node:
    key = bibtex_key(reference.settings["key"])
    return node("Para", [raw(f"\\bibitem{{{key}}} "), *reference.body[0].body])


def _around(environment: str, blocks: list[Node], options: str = "") -> list[Node]:
    opening = raw_block(f"\\begin{{{environment}}}{options}")
    return [opening, *blocks, raw_block(f"\\end{{{environment}}}")]


def _call(command: str, argument: list[Node]) -> Node:
    return node("Plain", [raw(f"\\{command}{{"), *argument, raw("}")])
