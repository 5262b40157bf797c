"""Notebooks, from their stored outputs, as one paper in PDF, HTML or LaTeX."""

import warnings
from collections.abc import Collection, Sequence
from functools import partial
from itertools import chain, count, pairwise
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from hatlib.files import write_together
from hatlib.folders import NOTEBOOKS
from hatpaper import PrintWarning
from hatpaper.article import front
from hatpaper.article.bibliography import Bibliography, sources_address
from hatpaper.article.crosslinks import Crosslinks
from hatpaper.article.on_paper import DAGGER_NOTE, for_print, where_the_rest_is
from hatpaper.article.structure import Article, with_numbered_headings, without_foreign_roles
from hatpaper.classroom.answers.marked import KEY
from hatpaper.classroom.answers.marks import mark_answers
from hatpaper.formats.latex.preprint import preprint
from hatpaper.formats.pdf.typeset import typeset
from hatpaper.formats.web.page import code_block, notebook_offer, web_page
from hatpaper.reading.cells import Cell, blame, blocks_of, printable, take_title
from hatpaper.reading.links import without_loose_ends
from hatpaper.reading.tree import Node, div, node, plain, rewrite, role, words
from hatpaper.running.catalog import companions, sections
from hatpaper.running.notebook_file import Numbered, numbered, read_notebook, tags

_NUMBERED = "[0-9][0-9]_*"
_SHORT_NOTE = 12_000  # characters; it needs no contents


def export(
    out: Path,
    source: Path | None = None,
    formats: Collection[str] = ("pdf", "html"),
    title: str = "",
    authors: Sequence[str] = (),
) -> list[Path]:
    """Write the paper, from the published notebooks or from a run in `source`.

    With a title, authors or no numbered notebook it is their paper, without our abstract.
    """
    is_named = bool(title or authors)
    paths = _find(source or NOTEBOOKS, ours=not is_named)
    ours = not is_named and paths[0].match(_NUMBERED)
    paper = _Paper(paths, ours)
    byline = front.Byline(words(title) or paper.title, [front.AUTHORS] if ours else authors, ours)
    text = blocks_of(paper.cells)
    start, *later = (block for block in text if block.kind == "Header" and block.settings["number"])
    if not later and start.body == byline.title:  # a note's one heading would repeat its title
        text[0] = div("anchor", [], start.label)
    long = sum(len(plain(block)) for block in text if role(block) != "code") > _SHORT_NOTE
    opening = front.front_page(byline, paper.abstract, paths, long)
    cells = [*paper.cells, Cell("the title, the authors or the abstract", [], "", opening)]
    closing = [front.how_to_cite(byline.title)] if ours else []
    whole = without_loose_ends(opening + text + closing)

    files: dict[Path, str | bytes] = {}
    pdf = b""
    if "pdf" in formats:
        files[out / "paper.pdf"] = pdf = blame(cells, whole, partial(_pdf, byline))
    if "html" in formats:
        files[out / "paper.html"] = blame(cells, whole, partial(web_page, byline, pdf))
    if "latex" in formats:
        written = blame(cells, whole, lambda blocks: preprint(paper.works, for_print(blocks)))
        files |= {out / "latex" / name: content for name, content in written.items()}
    write_together({path: it.encode() if isinstance(it, str) else it for path, it in files.items()})
    return [path for path in files if path.stem == "paper" and path.suffix != ".bbl"]


class _Paper:
    """The notebooks read, numbered, linked and cited: all that the formats share."""

    def __init__(self, paths: Sequence[Path], ours: bool) -> None:
        self._article, self._bibliography = Article(), Bibliography(ours)
        self._opening = sections()[0]
        self._ours = ours
        self.title: list[Node] = []
        self.abstract: list[Node] = []
        if ours and paths[0].name != self._opening.name:
            notebook = read_notebook(self._opening)
            opening = printable(numbered(notebook), self._opening)
            self.title = take_title(opening)
            abstract = blocks_of([cell for cell in opening if "abstract" in cell.tags])
            self.abstract = self._bibliography.cite(abstract, [], sources_address(notebook))
        parts = [self._section(*each) for each in zip(paths, _numbers(paths), strict=True)]

        known, broken = self._article.sections, []
        self.abstract = Crosslinks(known[0], known).linked(self.abstract)
        for section, cells in zip(known, parts, strict=True):
            for cell in cells:
                links = Crosslinks(section, known)
                cell.blocks = links.linked(cell.blocks)
                broken += [f"{cell.place}: {fault}" for fault in links.faults]
                if cell.blocks and role(cell.blocks[-1]) == "abstract":
                    self.abstract += cell.blocks.pop().body
        if broken:
            raise ValueError("\n".join(broken))
        self.cells = [*chain(*parts), Cell("the sources", [], "", self._bibliography.references())]
        self.works = self._bibliography.works

    def _section(self, path: Path, number: int) -> list[Cell]:
        notebook = read_notebook(path)
        offer = notebook_offer(notebook, path.name)
        marked = mark_answers(numbered(notebook), path)
        listed = [_from_outputs(cell, "references") for _, cell in marked]
        address = sources_address(notebook)
        tables = {t["number"]: t for cell in notebook.cells for t in _from_outputs(cell, "tables")}
        cells = _printable(marked, path)
        title = take_title(cells) or words(path.stem.lstrip("0123456789").replace("_", " "))
        self.title = self.title or title
        introduces = path.name == self._opening.name
        gives_abstract = introduces if self._ours else not introduces
        start = self._article.start_section(
            path.name, number, words(front.INTRODUCTION) if introduces else title
        )
        section = self._article.sections[-1]
        section.targets[section.local(plain(title))] = section.label
        left_out, note = [], f"left-out-{number}"
        for cell, works in zip(cells, listed, strict=True):
            with cell.named_in_errors():
                blocks = self._bibliography.cite(cell.blocks, chain(*listed), address)
            blocks += self._bibliography.drawn_on(works)
            if "abstract" in cell.tags and gives_abstract:
                blocks = [div("abstract", blocks)]
            elif "abstract" in cell.tags and introduces:  # ours, in somebody else's paper
                blocks = []
            elif blocks or cell.code:
                blocks = self._article.arrange(blocks, tables)
                blocks = self._article.anchor(cell.id, blocks) + blocks
                if "reference" in cell.tags and cell.blocks:
                    left_out += blocks
                    blocks = [div("left-out", blocks, note=note)]
            cell.blocks = code_block(cell.code) + blocks
        if left_out:
            cells.append(Cell(path.name, [], "", [where_the_rest_is(path.name, left_out, note)]))
        notes = [node("Para", words(f"This section {how}")) for how in front.changes(path)]
        head = [start, div("notice", notes), offer] if notes else [start, offer]
        return [Cell(f"{path.name}, its title", [], "", head), *cells]


def _find(folder: Path, ours: bool) -> list[Path]:
    """The numbered notebooks. Others follow them in somebody's own paper, or if there are none."""
    if any((folder / "notebooks").rglob("*.ipynb")):
        folder /= "notebooks"
    paths = sections(folder)
    for one, other in pairwise(paths):
        if one.name[:2] == other.name[:2]:
            raise ValueError(f"{one} and {other.name} share a section number; move one away")
    others = sorted(set(folder.glob("[!.]*.ipynb")) - set(paths))
    if not paths:
        others += sorted(folder.glob("handouts/[!.]*.ipynb"))  # where a run keeps our handouts
        if not others:
            raise ValueError(
                f"there are no notebooks in {folder}; "
                "give --from the folder that `hatlib reproduce` wrote, such as build"
            )
        return others
    # Every whole run holds the explorer, which is no section.
    others = [path for path in others if NOTEBOOKS / path.name not in companions()]
    if not ours:
        return paths + others
    for path in others:
        advice = "begin its name with a number such as 09_, or give --title"
        warnings.warn(f"{path.name} is left out; {advice}", PrintWarning, stacklevel=2)
    return paths


def _numbers(paths: Sequence[Path]) -> list[int]:
    given = [int(path.name[:2]) for path in paths if path.match(_NUMBERED)]
    following = count(max(given, default=0) + 1)
    return given + [next(following) for _ in paths[len(given) :]]


def _printable(marked: Sequence[Numbered], path: Path) -> list[Cell]:
    """Its cells, with only the code of those that the paper has no use for or sets elsewhere."""
    for _, cell in marked:
        if "notebook-only" in tags(cell) or _from_outputs(cell, "references"):
            tag = "remove-output" if cell.cell_type == "code" else "remove-cell"
            cell.metadata["tags"] = [*cell.metadata.get("tags", []), tag]
    cells = printable(marked, path)
    for each in cells:
        each.blocks = without_foreign_roles(each.blocks)
        if KEY in each.tags and each.blocks and role(each.blocks[0]) != "solution":
            summary = div("summary", [node("Plain", words("Solution"))])
            each.blocks = [div("solution", [summary, *each.blocks])]
    return cells


def _from_outputs(cell: NotebookNode, key: str) -> list[Any]:
    outputs = cell.get("outputs", [])
    return [item for output in outputs for item in output.get("metadata", {}).get(key, ())]


def _pdf(byline: front.Byline, blocks: list[Node]) -> bytes:
    def for_template(item: Node) -> list[Node] | None:
        if role(item) == "dagger":
            return [*item.body, node("RawInline", "typst", "#dagger-used;")]
        if role(item) in ("figure", "captioned"):  # it may move on a page, and links must follow
            holder = item if role(item) == "figure" else item.body[0]
            holder.body, item.label = [div("anchor", [], item.label), *holder.body], ""
        return None

    pages = with_numbered_headings(front.with_contents(for_print(blocks), brief=True))
    return typeset(
        rewrite(pages, for_template),
        "paper.typ",
        title=plain(byline.title),
        authors=", ".join(byline.authors),
        dagger_note=DAGGER_NOTE,
    )
