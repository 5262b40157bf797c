"""Tables for Word, with rows high enough to write in and columns that fit their words."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from hatpaper.formats.layout import column_widths
from hatpaper.formats.word import word_xml as xml
from hatpaper.reading.grid import Box, grid
from hatpaper.reading.tree import Node, descendants, node, plain, rewrite

Piece = str | Node  # Word's XML, or a block that pandoc is to write
Convert = Callable[[list[Node], float, str], list[Piece]]  # blocks, their width and their style

_LONGEST_KEPT_WHOLE = 16  # rows
_MOST_SQUEEZE, _MOST_STRETCH = 1.03, 1.15  # of a table's columns, to meet the page's width


class Ruling(NamedTuple):
    """What makes a table one to fill in."""

    height: float
    shares: Sequence[float]


def table(
    item: Node, width: float, size: float, ruling: Ruling | None, convert: Convert, smaller: bool
) -> Iterator[Piece]:
    """One too wide for the page is cut into several, which each repeat its first column.

    `size` is that of the document's type, and a `smaller` table has two thirds of it.
    """
    if smaller:
        size *= 2 / 3
    rows, heads = grid(item), len(item.head_rows)
    if not any(rows):
        return
    default = "center" if ruling else "left"
    aligns = [default if each == "default" else each for each in item.alignments]
    keep = xml.KEEP_NEXT if len(rows) <= _LONGEST_KEPT_WHOLE else ""

    def cell(x: int, y: int, widths: dict[int, float]) -> Iterator[Piece]:
        box, is_head = rows[y][x], y < heads
        covered = [column for column in widths if column in box.columns]
        if x != covered[0]:
            return
        across = sum(widths[column] for column in covered)
        is_top = y == box.rows.start
        merge = xml.merge(len(covered), len(box.rows), is_top)
        yield xml.open_cell(across, merge, shaded=is_head, middle=bool(ruling))
        style = "CellCenter" if len(covered) > 1 else f"Cell{aligns[x].title()}"
        body = box.body if is_top else []
        runs = _runs(body, is_head, size if smaller else None)
        if runs is None:
            yield from convert(_bold(body) if is_head else body, across, style)
        else:
            yield xml.paragraph(style, runs, keep)
        yield "</w:tc>"

    for widths in _fitted(rows, width, size, ruling):
        yield xml.open_table("ruled" if ruling else "text", list(widths.values()))
        for y in range(len(rows)):
            yield xml.open_row(ruling.height if ruling else 0, head=y < heads)
            for x in widths:
                yield from cell(x, y, widths)
            yield "</w:tr>"
        yield "</w:tbl>" + xml.GAP


def _fitted(
    rows: list[list[Box]], room: float, size: float, ruling: Ruling | None
) -> Iterator[dict[int, float]]:
    """For each of the tables that it is cut into, the width of each of its columns."""

    def needed(text: str) -> float:
        return size * sum(map(_letter_width, text or "0")) + 2 * xml.CELL_MARGIN

    texts = [[_text(box) for box in column] for column in zip(*rows, strict=True)]
    least = [max(needed(word) for text in column for word in text.split(" ")) for column in texts]
    if ruling and len(ruling.shares) == len(texts):
        wishes = [room * share / sum(ruling.shares) for share in ruling.shares]
    else:
        wishes = [max(map(needed, column)) for column in texts]
    for chosen in _blocks_that_fit(least, room):
        widths = column_widths([least[x] for x in chosen], [wishes[x] for x in chosen], room)
        to_fill = room / sum(widths)
        scale = to_fill if ruling else min(to_fill, _MOST_STRETCH)
        yield {x: width * scale for x, width in zip(chosen, widths, strict=True)}


def _letter_width(letter: str) -> float:
    """For each point of the type. It allows for a wide, bold font in place of ours."""
    if letter in "MWmw":
        return 21
    if letter in " \N{NO-BREAK SPACE}.,;'ijl":
        return 8
    if letter in "frt":
        return 11
    return 16 if letter.isupper() else 14


def _text(box: Box) -> str:
    """Text about as wide as a column's share of a cell."""
    if any(item.kind == "Image" for item in descendants(box.body)):
        return "x" * 12
    return plain(rewrite(box.body, _shortened))[:: len(box.columns)]


def _shortened(item: Node) -> list[Node] | None:
    """A formula is about a third as long as its TeX."""
    return [node("Str", item.text[::3])] if item.kind == "Math" else None


def _blocks_that_fit(least: list[float], room: float) -> list[list[int]]:
    """The columns of each table: as few tables as can be, and of even sizes if those fit too."""

    def needed(block: list[int]) -> float:
        return sum(least[x] for x in block)

    others = range(1, len(least))
    blocks = [[0]]
    for x in others:
        if len(blocks[-1]) > 1 and needed([*blocks[-1], x]) > _MOST_SQUEEZE * room:
            blocks.append([0])
        blocks[-1].append(x)
    if len(blocks) == 1:
        return blocks
    each = math.ceil(len(others) / len(blocks))
    even = [[0, *others[at : at + each]] for at in range(0, len(others), each)]
    return even if all(needed(block) <= room for block in even) else blocks


def _runs(tree: list[Node], bold: bool, size: float | None) -> str | None:
    """Plain or bold words as XML, which spares pandoc thousands of cells; None for the rest."""
    runs = []
    for item in tree:
        is_only_paragraph = item.kind in ("Plain", "Para") and len(tree) == 1
        if item.kind in ("Str", "Space"):
            runs.append(xml.run(item.text if item.kind == "Str" else " ", bold, size))
        elif item.kind == "Strong" or is_only_paragraph:
            inner = _runs(item.body, bold or item.kind == "Strong", size)
            if inner is None:
                return None
            runs.append(inner)
        else:
            return None
    return "".join(runs)


def _bold(blocks: list[Node]) -> list[Node]:
    return [
        node("Para", [node("Strong", block.body)]) if block.kind == "Plain" else block
        for block in blocks
    ]
