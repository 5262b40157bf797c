"""The pieces of a Word file that pandoc does not write. Lengths are in twentieths of a point."""

import io
import re
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path
from string import Template
from xml.sax.saxutils import escape

from hatpaper.formats.printing import Frame

MM = 1440 / 25.4
CELL_MARGIN = 60
_SCHEMAS = "http://schemas.openxmlformats.org"
_FOOTER_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.footer+xml"
_TYPE_SCALES = {"text": 1, "title": 1.7, "heading": 1.15, "small": 0.75}
_BORDERS = {
    "ruled": ("single", ["top", "left", "bottom", "right", "insideH", "insideV"]),
    "cards": ("dashed", ["top", "left", "bottom", "right", "insideH", "insideV"]),
    "lines": ("single", ["bottom", "insideH"]),
    "text": ("single", ["top", "bottom", "insideH"]),
    "beside": ("none", []),
}


def run(text: str, bold: bool = False, size: float | None = None) -> str:
    weight = "<w:b/>" if bold else ""
    height = f'<w:sz w:val="{2 * size:.0f}"/>' if size else ""
    look = f"<w:rPr>{weight}{height}</w:rPr>"
    return f'<w:r>{look}<w:t xml:space="preserve">{_escaped(text)}</w:t></w:r>'


def paragraph(style: str, runs: str = "", settings: str = "") -> str:
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{settings}</w:pPr>{runs}</w:p>'


GAP = paragraph("Gap")  # Word joins tables that touch, and a cell must end in a paragraph
PAGE_BREAK = paragraph("Gap", settings="<w:pageBreakBefore/>")
KEEP_NEXT = "<w:keepNext/>"
_TAB = "<w:r><w:tab/></w:r>"


def open_table(kind: str, widths: Sequence[float]) -> str:
    line, sides = _BORDERS[kind]
    borders = "".join(f'<w:{side} w:val="{line}" w:sz="4" w:color="000000"/>' for side in sides)
    margin = f'w:w="{CELL_MARGIN}" w:type="dxa"'
    grid = "".join(f'<w:gridCol w:w="{width:.0f}"/>' for width in widths)
    return (
        f'<w:tbl><w:tblPr><w:tblW w:w="{sum(widths):.0f}" w:type="dxa"/><w:jc w:val="center"/>'
        f'<w:tblBorders>{borders}</w:tblBorders><w:tblLayout w:type="fixed"/><w:tblCellMar>'
        f"<w:left {margin}/><w:right {margin}/></w:tblCellMar></w:tblPr>"
        f"<w:tblGrid>{grid}</w:tblGrid>"
    )


def open_row(height: float = 0, head: bool = False, whole: bool = True) -> str:
    least = f'<w:trHeight w:val="{height:.0f}" w:hRule="atLeast"/>'
    unsplit = "<w:cantSplit/>" if whole else ""
    repeated = "<w:tblHeader/>" if head else ""
    return f"<w:tr><w:trPr>{unsplit}{least}{repeated}</w:trPr>"


def merge(columns: int, rows: int, top: bool) -> str:
    across = f'<w:gridSpan w:val="{columns}"/>' if columns > 1 else ""
    place = "restart" if top else "continue"
    down = f'<w:vMerge w:val="{place}"/>' if rows > 1 else ""
    return across + down


def open_cell(width: float, merge: str = "", shaded: bool = False, middle: bool = False) -> str:
    shade = '<w:shd w:val="clear" w:color="auto" w:fill="EBEBEB"/>' if shaded else ""
    place = '<w:vAlign w:val="center"/>' if middle else ""
    return f'<w:tc><w:tcPr><w:tcW w:w="{width:.0f}" w:type="dxa"/>{merge}{shade}{place}</w:tcPr>'


def masthead(frame: Frame, width: float) -> str:
    text = paragraph("Title", run(frame.title))
    if frame.badge:
        text += paragraph("Subtitle", run(frame.badge))
    if not frame.is_key:
        stops = _tabs((0.68 * width, "left", "underscore"), (width, "right", "underscore"))
        blanks = run(f"{frame.name} ") + _TAB + run(f"   {frame.date} ") + _TAB
        text += paragraph("BodyText", blanks, f'{stops}<w:spacing w:before="200" w:after="160"/>')
    return text


def footer(frame: Frame, width: float, last_page: str) -> str:
    """`last_page` names a bookmark, since a variant may have several sections."""
    codes = {"{{page}}": "PAGE", "{{pages}}": f"PAGEREF {last_page}"}
    place = "".join(
        f'<w:fldSimple w:instr="{codes[part]}">{run("1")}</w:fldSimple>'
        if part in codes
        else run(part)
        for part in re.split(r"(\{\{pages?\}\})", frame.page)
    )
    text = paragraph("Footer", run(frame.footer) + _TAB + place, _tabs((width, "right", "none")))
    return f'<w:ftr xmlns:w="{_SCHEMAS}/wordprocessingml/2006/main">{text}</w:ftr>'


def bookmark(number: int, name: str) -> str:
    mark = f'w:id="{1_000_000 + number}"'  # clear of pandoc's
    return f'<w:bookmarkStart {mark} w:name="{name}"/>{run(" ")}<w:bookmarkEnd {mark}/>'


def section(footer_number: int, page: tuple[float, float], margin: float, restart: bool) -> str:
    """The settings of the pages before it, which start on the front of a sheet."""
    sides = "".join(f'w:{side}="{margin:.0f}" ' for side in ("top", "right", "bottom", "left"))
    numbering = '<w:pgNumType w:start="1"/>' if restart else ""
    return (
        f'<w:sectPr><w:footerReference w:type="default" r:id="footer{footer_number}"/>'
        f'<w:type w:val="oddPage"/><w:pgSz w:w="{page[0]:.0f}" w:h="{page[1]:.0f}"/>'
        f'<w:pgMar {sides}w:header="0" w:footer="{9 * MM:.0f}" w:gutter="0"/>{numbering}</w:sectPr>'
    )


def finish(
    package: bytes, edit: Callable[[str], bytes], footers: Sequence[str], frame: Frame, size: float
) -> bytes:
    """Pandoc's file with its document edited, and with our styles, title and footers."""
    with zipfile.ZipFile(io.BytesIO(package)) as source:
        files = {name: source.read(name) for name in source.namelist()}

    def insert(name: str, closing: str, text: str) -> None:
        files[name] = files[name].replace(closing.encode(), (text + closing).encode())

    styles = Template(Path(__file__).with_name("handout-styles.xml").read_text("utf-8"))
    half_points = {name: round(2 * size * scale) for name, scale in _TYPE_SCALES.items()}
    files["word/styles.xml"] = styles.substitute(half_points, language=frame.language).encode()
    step = 40 * size  # of a list's indent, which leaves room for a number of two digits
    files["word/numbering.xml"] = re.sub(
        rb'<w:ind w:left="(\d+)" w:hanging="\d+"',
        lambda old: b'<w:ind w:left="%d" w:hanging="%d"' % (int(old[1]) / 720 * step, step),
        files["word/numbering.xml"],
    )
    files["word/document.xml"] = edit(files["word/document.xml"].decode())
    title = f"<dc:title>{_escaped(frame.title)}</dc:title>".encode()
    files["docProps/core.xml"] = re.sub(
        rb"<dc:title></dc:title>|<dc:title */>", lambda _: title, files["docProps/core.xml"]
    )
    for number, text in enumerate(footers):
        name = f"footer{number}"
        files[f"word/{name}.xml"] = text.encode()
        kind = f"{_SCHEMAS}/officeDocument/2006/relationships/footer"
        relation = f'<Relationship Id="{name}" Type="{kind}" Target="{name}.xml"/>'
        insert("word/_rels/document.xml.rels", "</Relationships>", relation)
        override = f'<Override PartName="/word/{name}.xml" ContentType="{_FOOTER_TYPE}"/>'
        insert("[Content_Types].xml", "</Types>", override)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as target:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)  # which has no date
            entry.create_system = 0
            target.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _escaped(text: str) -> str:
    return escape(re.sub(r"[\x00-\x1f\ufffe\uffff]", " ", text))  # XML cannot hold these


def _tabs(*stops: tuple[float, str, str]) -> str:
    tabs = (f'<w:tab w:val="{to}" w:leader="{fill}" w:pos="{at:.0f}"/>' for at, to, fill in stops)
    return f"<w:tabs>{''.join(tabs)}</w:tabs>"
