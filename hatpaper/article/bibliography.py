"""The works cited: numbered as they are first met, listed once, and written as BibTeX."""

import json
import re
from collections.abc import Iterable

from nbformat import NotebookNode

from hatlib.inputs import quote
from hatlib.views.references import Work, address_of, describe, known_works, without_note
from hatpaper.article.structure import heading
from hatpaper.reading.links import CELL, is_citation
from hatpaper.reading.markup import Reader
from hatpaper.reading.pandoc import Unprintable, pandoc_tree
from hatpaper.reading.tree import Node, attributes, div, joined, link, node, rewrite, span, words

_SOURCES = re.compile(r"^#+ +Sources *$", re.MULTILINE)


class Bibliography:
    def __init__(self, ours: bool) -> None:
        self._ours = ours
        self.works: dict[str, Work] = {}  # in the order of their numbers
        self._known = known_works()

    def cite(self, blocks: list[Node], listed: Iterable[Work], address: str) -> list[Node]:
        """Number each citation. `listed` are the notebook's sources, which stand at `address`."""
        known = self._known | {work["id"]: work for work in listed}

        def numbered(item: Node) -> list[Node] | None:
            by_cell = item.kind == "Link" and item.address == address and item.tooltip
            if not (by_cell or is_citation(item)):
                return None
            keys = re.findall(r"[^\s,;]+", item.tooltip)
            if unknown := [key for key in keys if key not in known]:
                raise Unprintable(f"it cites {quote(unknown[0])}; add that work to sources()")
            mark = self._mark([known[key] for key in keys])
            return [*item.body, node("Str", "\N{NO-BREAK SPACE}"), mark]

        return rewrite(blocks, numbered)

    def drawn_on(self, works: list[Work]) -> list[Node]:
        """What stands in the paper for a notebook's list of sources."""
        if not works:
            return []
        sentence = [node("Str", "This section draws on "), self._mark(works), node("Str", ".")]
        return [div("endnote", [node("Para", sentence)])]

    def _mark(self, works: list[Work]) -> Node:
        """The numbers of these works in brackets, each a link to its entry."""
        cited = {work["id"]: work for work in works}
        for key, work in cited.items():
            self.works.setdefault(key, self._as_listed(work))
        numbers = sorted(list(self.works).index(key) + 1 for key in cited)
        links = [[link(words(str(number)), f"reference-{number}")] for number in numbers]
        listed = joined(links, node("Str", ", "))
        keys = ",".join(bibtex_key(list(self.works)[number - 1]) for number in numbers)
        return span("cite", [node("Str", "["), *listed, node("Str", "]")], keys=keys)

    def _as_listed(self, work: Work) -> Work:
        """Our note of how much of a work we read stands in our paper, and in no other."""
        note = self._known.get(work["id"], {}).get("note")
        has_own_note = "note" in work and work["note"] != note
        if note is None or has_own_note:
            return work
        return {**work, "note": note} if self._ours else without_note(work)

    def references(self) -> list[Node]:
        if not self.works:
            return []
        texts = {key: ("markdown", describe(work)) for key, work in self.works.items()}
        reader = Reader(texts.values())
        entries = [
            div("reference", reader.blocks(text), f"reference-{n}", number=str(n), key=key)
            for n, (key, text) in enumerate(texts.items(), 1)
        ]
        return [heading(1, words("References"), "references"), *entries]


def sources_address(notebook: NotebookNode) -> str:
    """JupyterLab follows "#Sources" only while no other open notebook has that heading."""
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and "id" in cell and _SOURCES.search(cell.source):
            return f"#{CELL}{cell.id}"
    return "#Sources"


def bibtex_key(key: str) -> str:
    return re.sub(r"[^A-Za-z0-9:._-]", lambda found: f"-{ord(found[0]):x}", key)


def bibtex(works: Iterable[Work]) -> str:
    """The works as a .bib file, through pandoc."""
    entries = json.dumps([_for_standard_styles(work) for work in works])
    source = node("CodeBlock", attributes(), entries)
    return pandoc_tree([source], "--lua-filter=bibtex.lua")[0].text + "\n"


def _for_standard_styles(work: Work) -> Work:
    """BibTeX's own styles print no address or preprint number, but they print a note."""
    address = address_of(work)
    number = str(work.get("number", "")).replace(":", " ")  # pandoc reads "name:" as a field
    remarks = [work.get("genre"), number, f"At {address}" if address else "", work.get("note")]
    entry = {field: value for field, value in work.items() if field not in ("genre", "number")}
    if work["type"] in ("report", "thesis"):  # their own types insist on fields that we may lack
        entry["type"], remarks = "document", [work.get("publisher"), *remarks]
    note = ". ".join(str(remark) for remark in remarks if remark)
    return entry | {"id": bibtex_key(work["id"]), "note": note}
