"""Where each link leads within one notebook."""

import re
from collections.abc import Callable, Collection
from urllib.parse import unquote

from hatpaper.reading.tree import Node, descendants, plain, rewrite, role

LOCAL = "local-"  # begins the label of a notebook's own heading or anchor
CELL = "cell-id="

HEADING = re.compile(f"#(?!{CELL})")


def local_label(page: str, fragment: str) -> str:
    """JupyterLab and GitHub spell a heading's address differently, but with the same letters."""
    letters = "-".join(re.sub(r"[\W_]", "", text.casefold()) for text in (page, fragment))
    return LOCAL + "".join(each if each.isascii() else f"{ord(each):x}" for each in letters)


def is_citation(item: Node) -> bool:
    """Whether it is written as [words](#Sources "key")."""
    listed = item.kind == "Link" and re.fullmatch("#.*sources", item.address, re.IGNORECASE)
    return bool(listed and item.tooltip)


class Anchors:
    """Labels a notebook's headings and anchors, for links such as [part two](#Part-two)."""

    def __init__(self, page: str, blocks: list[Node]) -> None:
        self._page = page
        self._labels: dict[str, str] = {}  # from each name that a link may use
        for item in descendants(blocks):
            if item.has("attributes"):
                asked = (local_label(page, name) for name in _names(item) if name)
                free = [label for label in asked if label not in self._labels]
                item.label = free[0] if free else ""
                self._labels |= dict.fromkeys(free, item.label)

    def linked(self, blocks: list[Node], warn: Callable[[str], None]) -> list[Node]:
        def follow(item: Node) -> list[Node] | None:
            if item.kind != "Link" or is_citation(item) or not HEADING.match(item.address):
                return None
            if label := self._labels.get(local_label(self._page, unquote(item.address))):
                item.address = f"#{label}"
                return None
            warn(f"no heading answers the link {item.address}, so it is plain text")
            return item.body

        return rewrite(blocks, follow)


def _names(item: Node) -> list[str]:
    """A heading answers to its id and to its words, and an anchor to its id."""
    if item.kind == "Header":
        return [item.label, plain(item.body)]
    return [item.label] if item.kind in ("Span", "Div") else []


def labels(tree: Node | list[Node]) -> list[str]:
    return [item.label for item in descendants(tree) if item.has("attributes") and item.label]


def without_links(tree: list[Node], kept: Collection[str] = ()) -> list[Node]:
    """Each link as plain words, unless its address is among those `kept`."""

    def unlink(item: Node) -> list[Node] | None:
        return item.body if item.kind == "Link" and item.address not in kept else None

    return rewrite(tree, unlink)


def without_loose_ends(blocks: list[Node]) -> list[Node]:
    """Drop each link whose target is not in this part of a notebook, and each idle anchor."""
    addresses = {item.address for item in descendants(blocks) if item.kind == "Link"}
    present = {f"#{label}" for label in labels(blocks)}
    loose = {address for address in addresses if address.startswith("#")} - present

    def unlabel(item: Node) -> list[Node] | None:
        is_local = item.has("attributes") and item.label.startswith(LOCAL)
        if is_local and f"#{item.label}" not in addresses:
            item.label = ""
        is_idle = role(item) == "anchor" and not item.label and not item.body
        return [] if is_idle else None

    if loose:
        blocks = without_links(blocks, addresses - loose)
    return rewrite(blocks, unlabel)
