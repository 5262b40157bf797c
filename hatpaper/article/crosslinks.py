"""Where each link and each mention leads, between a paper's sections."""

import re
from collections import ChainMap
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import PurePosixPath
from urllib.parse import unquote

from hatpaper.article.mentions import mentions
from hatpaper.reading.links import CELL, HEADING, local_label, without_links
from hatpaper.reading.tree import Node, attributes, link, node, plain, rewrite, role

_HOLD_PROSE = ("Para", "Plain", "Emph", "Strong", "Quoted", "Span")
_SPACES = ("Space", "SoftBreak")


@dataclass
class Section:
    """One notebook's place in the paper, and the label of each thing that it can be asked for."""

    file: str
    number: int
    label: str
    targets: dict[str, str] = field(default_factory=dict)  # by a mention's label or a local one

    def local(self, fragment: str) -> str:
        return local_label(self.file.removesuffix(".ipynb"), fragment)


class Crosslinks:
    """The links of one section. Where two sections use a number, its own comes first."""

    def __init__(self, section: Section, sections: Sequence[Section]) -> None:
        self._section = section
        self._files = {each.file: each for each in sections}
        self._labels = ChainMap(section.targets, *(each.targets for each in sections))
        self.faults: list[str] = []  # the links that lead nowhere

    def linked(self, blocks: list[Node]) -> list[Node]:
        marked = rewrite(blocks, self._find_mentions)
        return rewrite(marked, lambda item: self._followed(item) if item.kind == "Link" else None)

    def _followed(self, item: Node) -> list[Node] | None:
        """A link that is a mention leads to what it names, and any other to its address."""
        path, _, fragment = unquote(item.address).partition("#")
        named, item.pairs = item.settings.get("names", ""), []
        if re.match("https?:|mailto:", path):
            return None
        section = self._files.get(PurePosixPath(path).name) if path else self._section
        if not section:
            return _outside_the_paper(item, path, named)
        # A cell may hold several statements, so the one that the link names is the better guide.
        names_part_of_cell = fragment.startswith(CELL) and named != section.label
        if HEADING.match(item.address):  # it holds a label already
            label: str | None = self._labels.get(fragment, fragment)
        elif named and (names_part_of_cell or not fragment):
            label = section.targets.get(named)
        elif fragment:
            label = section.targets.get(section.local(fragment))
        else:
            label = section.label
        if label is None:
            self.faults.append(f"[{plain(item)}]({item.address}) leads nowhere; mend or remove it")
            return item.body
        item.address = f"#{label}"
        return None

    def _find_mentions(self, item: Node) -> None:
        if item.kind in ("Link", "Header", "Image") or role(item) == "name":
            item.body = without_links(item.body)
        elif item.kind in _HOLD_PROSE:
            item.body = self._with_mentions(item.body)

    def _with_mentions(self, inlines: list[Node]) -> list[Node]:
        if not (found := list(mentions("".join(map(_as_seen, inlines))))):
            return inlines
        letters = [letter for item in inlines for letter in _letters(item)]
        places = [place for place, item in enumerate(letters) for _ in _as_seen(item)]
        for start, end, label in reversed(found):
            within = slice(places[start], places[end - 1] + 1)
            if links := [item for item in letters[within] if item.kind == "Link"]:
                if len(plain(links)) <= end - start:  # it has no other words
                    links[-1].pairs = [["names", label]]
            elif label in self._labels:
                letters[within] = [link(_joined(letters[within]), label)]
        return _joined(letters)


def _outside_the_paper(item: Node, path: str, named: str) -> list[Node]:
    """A link's words, and the name of its file, which does not travel with the paper."""
    file = PurePosixPath(path)
    is_mention = bool(named) or plain(item).replace(".", "").isdigit()
    in_missing_section = file.suffix == ".ipynb" and is_mention
    if in_missing_section or file.stem in plain(item):
        return item.body
    name = node("Code", attributes(), path.removeprefix("../"))
    return [*item.body, node("Str", " ("), name, node("Str", ")")]


def _as_seen(item: Node) -> str:
    if item.kind == "Str":
        return item.text
    if item.kind == "Link":
        return plain(item) or "\0"
    return " " if item.kind in _SPACES else "\0"


def _letters(item: Node) -> list[Node]:
    return [node("Str", letter) for letter in item.text] if item.kind == "Str" else [item]


def _joined(letters: list[Node]) -> list[Node]:
    inlines: list[Node] = []
    for kind, run in groupby(letters, lambda item: item.kind):
        items = list(run)
        inlines += [node("Str", "".join(map(_as_seen, items)))] if kind == "Str" else items
    return inlines
