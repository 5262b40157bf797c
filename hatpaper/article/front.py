"""The front page: whose paper it is, how it differs from the published one, and its contents."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from nbformat import NotebookNode

from hatlib import __version__
from hatlib.folders import NOTEBOOKS
from hatlib.views.references import THIS_PAPER, listed
from hatpaper.article.bibliography import bibtex
from hatpaper.reading.links import without_links
from hatpaper.reading.tree import Node, attributes, descendants, div, link, node, role, words
from hatpaper.running.catalog import sections
from hatpaper.running.notebook_file import INJECTED, read_notebook, tags
from hatpaper.running.parameters import Parameters
from hatpaper.running.results import REDRAWN, compare
from hatpaper.running.verdict import other_parameters

AUTHORS: str = THIS_PAPER["author"][0]["literal"]
INTRODUCTION = "Introduction"  # the first notebook's own title is the paper's
_YEAR = THIS_PAPER["issued"]["date-parts"][0][0]
_SETTINGS = {"parameters", INJECTED}


class Byline(NamedTuple):
    title: list[Node]
    authors: Sequence[str]
    ours: bool


def front_page(
    byline: Byline, abstract: list[Node], paths: Sequence[Path], long: bool
) -> list[Node]:
    masthead = [div("title", [node("Plain", byline.title)])]
    if byline.authors:
        masthead.append(node("Para", words(listed(byline.authors))))
    if byline.ours:
        masthead.append(node("Para", words(f"Version {__version__}, {_YEAR}")))
    blocks = [div("masthead", masthead)]
    if notes := _notes(paths, byline.ours):
        blocks.append(div("notice", [node("Para", words(note)) for note in notes]))
    if abstract:
        blocks.append(div("abstract", abstract))
    if long:
        blocks.append(div("contents-follow", []))
    return [*blocks, div("anchor", [], "text")]


def with_contents(blocks: list[Node], brief: bool = False) -> list[Node]:
    """Put in the lists of headings and theorems. A brief one has only the sections."""
    numbers = [block.settings["number"] for block in blocks if block.kind == "Header"]
    depth = 1 if brief and sum(map(str.isdigit, numbers)) > 1 else 2
    headings = [
        _entry(block.body, block.label, level=str(block.level), number=block.settings["number"])
        for block in blocks
        if block.kind == "Header" and block.level <= depth
    ]
    theorems = [
        _entry(_theorem_name(block), block.label, level="0")
        for block in blocks
        if role(block) == "statement" and block.settings["kind"] == "Theorem" and not brief
    ]
    lists = [div("contents", headings, "contents", title="Contents")]
    if theorems:
        lists.append(div("contents", theorems, "theorems", title="Theorems"))
    return [part for b in blocks for part in (lists if role(b) == "contents-follow" else [b])]


def changes(path: Path) -> list[str]:
    """How a reader's copy of one of our sections differs from it, as the ends of sentences."""
    if path.parent == NOTEBOOKS or not _is_ours(path):
        return []
    run, paper = Parameters(path), Parameters(NOTEBOOKS / path.name)
    notes = [
        f"was run with {name} = {value}; the published paper has {paper.defaults[name]}."
        for name, value in other_parameters(run, paper, {}).items()
    ]
    outcomes = [] if notes else compare(run.notebook, paper.notebook, "the section")
    changed = [each.title for each in outcomes if each.difference not in ("", REDRAWN)]
    redrawn = [each.title for each in outcomes if each.difference == REDRAWN]
    ours = "this version of the published paper"
    if _sources(run.notebook) != _sources(paper.notebook):
        notes.append(f"has text or code that differs from {ours}.")
    if changed:
        notes.append(f"has results that differ from {ours}: see {listed(changed)}.")
    if redrawn:
        notes.append(f"draws {listed(redrawn)} differently from {ours}, perhaps only in a font.")
    return notes


def _notes(paths: Sequence[Path], ours: bool) -> list[str]:
    """How this copy differs from our paper, or what somebody's own paper takes from it."""
    notes = [f"{_named(path)} {note}" for path in paths for note in changes(path)]
    if not ours:
        source = f"From “{THIS_PAPER['title']}”, by {AUTHORS}, version {__version__}"
        taken = [_named(path) for path in paths if _is_ours(path)]
        return [f"{source}: {listed(taken)}.", *notes] if taken else []
    notes += [f"{_named(p)} is not part of the published paper." for p in paths if not _is_ours(p)]
    present = {path.name for path in paths}
    if missing := [_named(path) for path in sections() if path.name not in present]:
        notes.append(f"This copy holds only some of the paper. It lacks {listed(missing)}.")
    return notes


def how_to_cite(title: list[Node]) -> Node:
    sentence = [
        node("Strong", words("How to cite.")),
        node("Str", f" {AUTHORS}, "),
        node("Emph", title),
        node("Str", f", version {__version__}, {_YEAR}."),
    ]
    entry = node("CodeBlock", attributes(), bibtex([THIS_PAPER]).strip())
    return div("citation", [node("Para", sentence), entry])


def _entry(title: list[Node], label: str, **settings: str) -> Node:
    line = node("Plain", [link(without_links(title), label)])
    return div("entry", [line], target=label, **settings)


def _theorem_name(statement: Node) -> list[Node]:
    *name, last = next(item for item in descendants(statement) if item.kind == "Strong").body
    return [*name, node("Str", last.text.rstrip(".")) if last.kind == "Str" else last]


def _is_ours(path: Path) -> bool:
    return NOTEBOOKS / path.name in sections()


def _named(path: Path) -> str:
    prose = (cell.source for cell in read_notebook(path).cells if cell.cell_type == "markdown")
    found = re.search(r"^# +(.+)", "\n".join(prose), re.MULTILINE)
    title = found[1].strip() if found else path.stem
    return f"“{INTRODUCTION if path.name == sections()[0].name else title}”"


def _sources(notebook: NotebookNode) -> list[str]:
    texts = (cell.source for cell in notebook.cells if not _SETTINGS & set(tags(cell)))
    return [text for text in texts if text.strip()]
