"""A handout's PDF. Typst holds every page in memory, so each variant is set alone."""

import io
from functools import partial

from hatpaper.formats.pdf.typeset import typeset
from hatpaper.formats.printing import PAPERS, Frame, Printing
from hatpaper.reading.cells import REPEATED, Cell, blame, blocks_of
from hatpaper.reading.pandoc import Unprintable
from hatpaper.reading.tree import Node, node, role


class PdfFile:
    """Last pages that are the same in each variant, such as cards to cut out, are set once."""

    def __init__(self, printing: Printing) -> None:
        self._printing = printing
        self._parts: list[tuple[Frame, bytes]] = []
        self._last_blocks: list[Node] = []
        self._last_pdf = b""

    def add(self, frame: Frame, cells: list[Cell], first: bool = False) -> None:
        ending, last = _after_the_last_break(cells), b""
        if ending and all(REPEATED in cell.tags for cell in ending):
            cells, last = cells[: -len(ending)], self._last_pages(frame, blocks_of(ending))
        render = partial(set_pages, self._printing, frame, last=last)
        try:
            pdf = render(blocks_of(cells))
        except Unprintable:
            render([])  # if the frame is at fault, no cell should get the blame
            pdf = blame(cells, blocks_of(cells), render)
        self._parts.insert(0 if first else len(self._parts), (frame, pdf))

    def _last_pages(self, frame: Frame, blocks: list[Node]) -> bytes:
        if blocks != self._last_blocks:
            self._last_blocks = blocks
            self._last_pdf = set_pages(self._printing, frame._replace(page=""), blocks)
        return self._last_pdf

    def content(self) -> bytes:
        """The parts in one file, each starting on the front of a fresh sheet."""
        if len(self._parts) == 1:
            _, pdf = self._parts[0]
            return pdf
        from pypdf import PdfReader, PdfWriter

        joined = PdfWriter()
        for frame, pdf in self._parts:
            part = PdfReader(io.BytesIO(pdf))
            joined.append(part, frame.badge, import_outline=False)
            if len(part.pages) % 2:
                joined.add_blank_page()
        joined.pdf_header = part.pdf_header
        joined.metadata = {"/Title": frame.title}
        buffer = io.BytesIO()
        joined.write(buffer)
        return buffer.getvalue()


def _after_the_last_break(cells: list[Cell]) -> list[Cell]:
    breaks = [at for at, cell in enumerate(cells) if role(cell.blocks[-1]) == "page-break"]
    return cells[breaks[-1] + 1 :] if breaks else []


def set_pages(printing: Printing, frame: Frame, blocks: list[Node], last: bytes = b"") -> bytes:
    """`last` is a PDF of further pages, with no frame."""
    if last:
        from pypdf import PdfReader

        count = len(PdfReader(io.BytesIO(last)).pages)
        blocks = [*blocks, node("RawBlock", "typst", f"#last-pages({count})")]
    paper = PAPERS[printing.paper]
    inputs = frame._asdict() | {
        "width": paper.width,
        "height": paper.height,
        "size": printing.size(frame.is_key),
        "zoom": printing.zoom,
        "crowding": printing.crowding,
    }
    texts = {name: str(value) for name, value in inputs.items()}
    return typeset(blocks, "handout.typ", printing.font, {"last.pdf": last}, **texts)
