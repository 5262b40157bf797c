"""A handout as a Word file. Pandoc writes its text, lists, equations and pictures."""

import re
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby, zip_longest
from pathlib import Path

from hatpaper.formats.layout import is_led_into
from hatpaper.formats.pictures import Bitmap, as_bitmap
from hatpaper.formats.printing import PAPERS, Frame, Printing
from hatpaper.formats.word import word_xml as xml
from hatpaper.formats.word.formulas import for_word, has_rules
from hatpaper.formats.word.tables import Piece, Ruling, table
from hatpaper.formats.word.word_xml import MM
from hatpaper.reading.cells import Cell, blame, blocks_of
from hatpaper.reading.links import without_loose_ends
from hatpaper.reading.pandoc import pandoc_bytes
from hatpaper.reading.tree import Node, attributes, descendants, div, node, rewrite, role

_FRESH_SHEET = "<!--fresh sheet-->"
_STYLES = {"key": "Answer", "solution": "Answer", "picture": "CellCenter", "figure": "CellCenter"}
_INDENT = 720  # of a list
_PIXEL = 15  # in twentieths of a point


@dataclass
class _SetAside:
    """What is kept out of pandoc's tree, which needs many times its own size in memory."""

    xml: list[str] = field(default_factory=list)
    pictures: dict[str, bytes] = field(default_factory=dict)  # by file name


class WordFile:
    def __init__(self, printing: Printing) -> None:
        self._printing = printing
        paper = PAPERS[printing.paper]
        self._page = paper.width * MM, paper.height * MM
        self._margin = 18 * MM * paper.font_size / 12
        self._width = self._page[0] - 2 * self._margin
        self._parts: list[tuple[Frame, list[Cell]]] = []
        self._aside = _SetAside()

    def add(self, frame: Frame, cells: list[Cell], first: bool = False) -> None:
        writer = _Writer(self._printing, frame.is_key, f"v{len(self._parts)}-", self._aside)
        linked = without_loose_ends([div("cell", cell.blocks) for cell in cells])
        written = []
        for cell, content, following in zip_longest(cells, linked, cells[1:]):
            if any(map(has_rules, descendants(cell.blocks))):
                cell.warn("Word draws no rules in a formula's array; a table would keep them")
            after = following.blocks[0] if following and following.blocks else None
            with cell.named_in_errors():
                pieces = writer.blocks(content.body, self._width, "", after)
            written.append(replace(cell, blocks=writer.nodes(pieces)))
        self._parts.insert(0 if first else len(self._parts), (frame, written))

    def content(self) -> bytes:
        frames = [frame for frame, _ in self._parts]
        whole = []
        for _, cells in self._parts:
            whole += [node("RawBlock", "openxml", "<!--part-->"), *blocks_of(cells)]
        with tempfile.TemporaryDirectory() as folder:
            for name, picture in self._aside.pictures.items():
                Path(folder, name).write_bytes(picture)
            options = "--to=docx", "--syntax-highlighting=none", f"--resource-path={folder}"
            every_cell = [cell for _, cells in self._parts for cell in cells]
            package = blame(every_cell, whole, lambda blocks: pandoc_bytes(blocks, *options))
        footers = [xml.footer(frame, self._width, f"end{n}") for n, frame in enumerate(frames)]
        size = self._printing.size(frames[0].is_key)
        return xml.finish(package, self._complete, footers, frames[0], size)

    def _complete(self, document: str) -> bytes:
        """Put back our XML, and give each part its heading and its sections."""
        document, _, _ = document.rpartition("<w:sectPr")
        opening, *bodies = document.split("<!--part-->")
        written, settings = [opening.encode()], ""  # as bytes, which take half the memory
        for number, ((frame, _), body) in enumerate(zip(self._parts, bodies, strict=True)):
            body = re.sub(r"<!--(\d+)-->", lambda mark: self._aside.xml[int(mark[1])], body)
            end = xml.paragraph("Gap", xml.bookmark(number, f"end{number}"))
            whole = xml.masthead(frame, self._width) + body + end
            for index, text in enumerate(whole.split(_FRESH_SHEET)):
                if settings:  # those of the section before, which they close
                    written.append(xml.paragraph("Gap", settings=settings).encode())
                written.append(text.encode())
                settings = xml.section(number, self._page, self._margin, restart=index == 0)
        return b"".join([*written, f"{settings}</w:body></w:document>".encode()])


class _Writer:
    """Turns one variant's blocks into ones that pandoc can write for Word."""

    def __init__(self, printing: Printing, is_key: bool, prefix: str, aside: _SetAside) -> None:
        self._printing, self._is_key, self._prefix, self._aside = printing, is_key, prefix, aside
        self._unit = MM * printing.zoom
        self._on_narrow_cards = False

    def nodes(self, pieces: Iterable[Piece]) -> list[Node]:
        """Each stretch of XML is set aside, and a comment with its number holds its place."""
        blocks: list[Node] = []
        for is_xml, stretch in groupby(pieces, lambda piece: isinstance(piece, str)):
            if is_xml:
                self._aside.xml.append("".join(map(str, stretch)))
                blocks.append(node("RawBlock", "openxml", f"<!--{len(self._aside.xml) - 1}-->"))
            else:
                blocks += [piece for piece in stretch if isinstance(piece, Node)]
        return blocks

    def blocks(
        self, blocks: list[Node], width: float, style: str, after: Node | None = None
    ) -> list[Piece]:
        pieces: list[Piece] = []
        for block, following in zip(blocks, [*blocks[1:], after], strict=False):
            leads = not style and following is not None and is_led_into(following)
            pieces += self._block(block, width, "Lead" if leads else style)
        return pieces

    def _block(self, block: Node, width: float, style: str) -> Iterator[Piece]:
        if block.kind in ("Div", "Figure"):
            if block.label:
                yield node("Div", attributes(label=self._prefix + block.label), [])
            yield from self._part(block, width, "" if style == "Lead" else style)
        elif block.kind == "Table":
            yield from self._table(block, width, None)
        elif block.kind in ("OrderedList", "BulletList"):
            yield self._list(block, width - _INDENT, style)
        elif block.kind == "BlockQuote":
            yield node("BlockQuote", self.nodes(self.blocks(block.body, width, "BlockText")))
        else:
            (written,) = rewrite([block], partial(self._inline, width))
            if written.kind == "Header":
                written.level = min(written.level, 3)
            if style and written.kind in ("Para", "Plain"):
                styled = attributes(**{"custom-style": style})
                written = node("Div", styled, [node("Para", written.body)])
            yield written

    def _list(self, block: Node, width: float, style: str) -> Node:
        entries = [self.nodes(self.blocks(entry, width, style)) for entry in block.entries]
        if block.kind == "BulletList":
            return node("BulletList", entries)
        return node("OrderedList", [block.start, node("Decimal"), node("Period")], entries)

    def _part(self, part: Node, width: float, style: str) -> Iterator[Piece]:
        name, settings = role(part), part.settings
        shares = [float(share) for share in settings.get("widths", "").split()]
        is_stacked = self._printing.crowding > 1.2 and len(part.body) <= 2  # for large print
        if name == "lines":
            yield self._lines(int(settings.get("count", 1)), width)
        elif name == "ruled":
            height = 5.4 if self._is_key else float(settings.get("pitch", 8))
            for block in part.body:
                if block.kind == "Table":
                    yield from self._table(block, width, Ruling(0.96 * height * self._unit, shares))
                else:
                    yield from self._block(block, width, style)
        elif name == "beside" and not is_stacked:
            yield from self._side_by_side(name, part.body, shares or [1] * len(part.body), width)
        elif name == "cards":
            yield from self._cards(part.body, int(settings.get("across", 2)), width)
        elif name == "page-break":
            fresh = settings.get("sheet") == "1" and not self._is_key
            yield _FRESH_SHEET if fresh else xml.PAGE_BREAK
        else:
            caption = part.caption if part.kind == "Figure" else []
            yield from self.blocks(part.body + caption, width, _STYLES.get(name, style))

    def _lines(self, count: int, width: float) -> str:
        if count <= 0:
            return ""
        stay_together = count * self._printing.crowding <= 14
        line = xml.paragraph("CellLeft", settings=xml.KEEP_NEXT if stay_together else "")
        row = f"{xml.open_row(8.2 * self._unit)}{xml.open_cell(width)}{line}</w:tc></w:tr>"
        return f"{xml.open_table('lines', [width])}{row * count}</w:tbl>{xml.GAP}"

    def _cards(self, faces: list[Node], across: int, width: float) -> Iterator[Piece]:
        if self._printing.crowding > 1:
            across = int(min(across, 3) / self._printing.crowding)
        self._on_narrow_cards = across > 3
        yield from self._side_by_side("cards", faces, [1] * max(across, 1), width)
        self._on_narrow_cards = False

    def _table(self, item: Node, width: float, ruling: Ruling | None) -> Iterator[Piece]:
        yield from self.blocks(item.caption, width, "Lead")
        size = self._printing.size(self._is_key)
        yield from table(item, width, size, ruling, self._in_cell, self._on_narrow_cards)

    def _side_by_side(
        self, kind: str, parts: list[Node], shares: list[float], width: float
    ) -> Iterator[Piece]:
        widths = [width * share / sum(shares) for share in shares]
        yield xml.open_table(kind, widths)
        for first in range(0, len(parts), len(widths)):
            yield xml.open_row(whole=self._printing.crowding <= 2)
            for across, part in zip_longest(widths, parts[first : first + len(widths)]):
                yield xml.open_cell(across)
                inside = across - 2 * xml.CELL_MARGIN
                yield from self._in_cell([part] if part else [], inside, "")
                yield "</w:tc>"
            yield "</w:tr>"
        yield "</w:tbl>" + xml.GAP

    def _in_cell(self, blocks: list[Node], width: float, style: str) -> list[Piece]:
        return self.blocks(blocks, width, style) or [xml.GAP]

    def _inline(self, width: float, item: Node) -> list[Node] | None:
        if item.has("attributes") and item.label:
            item.label = self._prefix + item.label
        if item.kind == "Link" and item.address.startswith("#"):
            item.address = f"#{self._prefix}{item.address[1:]}"
        elif role(item) == "blank":
            return [node("Str", "_" * 9)]
        elif item.kind == "Math":
            item.text = for_word(item.text)
        elif item.kind == "Image":
            bitmap = as_bitmap(item.address)
            item.address = bitmap.name
            self._aside.pictures[bitmap.name] = bitmap.content
            wanted = _wanted_width(item.settings, bitmap, width)
            item.pairs = [["width", f"{min(wanted * self._printing.zoom, width) / MM:.1f}mm"]]
        return None


def _wanted_width(settings: dict[str, str], bitmap: Bitmap, room: float) -> float:
    """A picture may ask for a width, in pixels or per cent, or for a height in pixels."""
    width, height = settings.get("width", ""), settings.get("height", "")
    if width.endswith("%"):
        return float(width.removesuffix("%")) * (room / 100)
    if width:
        return float(width.removesuffix("px")) * _PIXEL
    if height:
        return bitmap.width * float(height.removesuffix("px")) * _PIXEL / bitmap.height
    return bitmap.width * _PIXEL
