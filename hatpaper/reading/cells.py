"""An executed notebook as printable cells. Each output is converted, or refused by name."""

from __future__ import annotations

import json
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from hatpaper import PrintWarning
from hatpaper.reading.links import Anchors, without_loose_ends
from hatpaper.reading.markers import refuse_markers
from hatpaper.reading.markup import Reader, Text
from hatpaper.reading.outputs import CAPTION_FOLLOWS, contents, embed_picture
from hatpaper.reading.pandoc import Unprintable
from hatpaper.reading.tree import Node, div, rewrite
from hatpaper.running.notebook_file import cell_name, tags

if TYPE_CHECKING:
    from nbformat import NotebookNode

Result = TypeVar("Result")

REPEATED = "repeated"  # the tag of a handout's cell that is as it was in the variant before


@dataclass
class Cell:
    place: str  # how a message names it
    tags: list[str]
    code: str
    blocks: list[Node]
    metadata: Mapping[str, Any] = field(default_factory=dict)
    id: str = ""

    def warn(self, message: str) -> None:
        warn(self.place, message)

    @contextmanager
    def named_in_errors(self) -> Iterator[None]:
        try:
            yield
        except Unprintable as error:
            raise ValueError(f"{self.place}: {error}") from None


def warn(place: str, message: str) -> None:
    warnings.warn(f"{place}: {message}", PrintWarning, stacklevel=1)


def printable(cells: Sequence[tuple[int, NotebookNode]], path: Path) -> list[Cell]:
    """Convert numbered cells of the notebook at `path`, beside which its pictures are sought."""
    result = [_without_blocks(source, cell_name(path, n, source.source)) for n, source in cells]
    sources = [source for _, source in cells]
    shown = [_shown(cell, source) for cell, source in zip(result, sources, strict=True)]
    reader = Reader(item for items in shown for item in items if not isinstance(item, Node))
    for cell, source, items in zip(result, sources, shown, strict=True):
        if "remove-cell" in cell.tags:  # it was read all the same, for its macros
            continue
        with cell.named_in_errors():
            blocks = _joined(items, partial(reader.blocks, warn=cell.warn))
            cell.blocks = rewrite(blocks, partial(embed_picture, source, path.parent))
    anchors = Anchors(path.stem, blocks_of(result))
    for cell in result:
        cell.blocks = anchors.linked(cell.blocks, cell.warn)
    return result


def blocks_of(cells: list[Cell]) -> list[Node]:
    return [block for cell in cells for block in cell.blocks]


def take_title(cells: list[Cell]) -> list[Node]:
    """Remove the first top-level heading from the cells, and give its text."""
    for cell in cells:
        for index, block in enumerate(cell.blocks):
            if block.kind == "Header" and block.level == 1:
                return list(cell.blocks.pop(index).body)
    return []


def blame(cells: list[Cell], whole: list[Node], render: Callable[[list[Node]], Result]) -> Result:
    """Render a document; if that fails, find the cell at fault by halving, and name it."""
    try:
        return render(whole)
    except Unprintable:
        suspects = cells
        while suspects:
            middle = (len(suspects) + 1) // 2
            first_half = suspects[:middle]
            try:
                render(without_loose_ends(blocks_of(first_half)))
            except Unprintable as error:
                if len(first_half) == 1:
                    raise ValueError(f"{first_half[0].place}: {error}") from None
                suspects = first_half
            else:
                suspects = suspects[middle:]
        raise


def _without_blocks(source: NotebookNode, place: str) -> Cell:
    given = tags(source)
    hides_code = "remove-cell" in given or "remove-input" in given
    code = source.source if source.cell_type == "code" and not hides_code else ""
    return Cell(place, given, code, [], source.metadata, source.get("id", ""))


def _shown(cell: Cell, source: NotebookNode) -> list[Text | Node]:
    with cell.named_in_errors():
        items = list(contents(source, cell.warn))
    refuse_markers(json.dumps(items, ensure_ascii=False), cell.place)
    return items


def _joined(items: list[Text | Node], read: Callable[[Text], list[Node]]) -> list[Node]:
    """A cell's outputs as blocks, with each caption inside the figure before it."""
    blocks: list[Node] = []
    parts = ([item] if isinstance(item, Node) else read(item) for item in items)
    for part in parts:
        if part != [CAPTION_FOLLOWS]:
            blocks += part
        elif blocks and blocks[-1].kind == "Div":
            blocks[-1].body.append(div("caption", next(parts)))
    return blocks
