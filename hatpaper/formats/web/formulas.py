"""What pandoc's MathML lacks, such as the rules of an array. Markers carry them through it."""

import re

from hatpaper.reading.arrays import Array, rewrite_arrays
from hatpaper.reading.markers import MARKER_LETTERS, marker, replace_markers

_LETTER = re.compile(r"<mi>&#(\d{5});</mi>|&#(\d{5});")  # in MathML, or in the TeX that it keeps
_RULED_CELL = re.compile(rf'(<mtd [^>]*)">([{MARKER_LETTERS}]+)')
_FOR_THE_STYLE_SHEET = {
    "<mo>&#8289;</mo>": '<mo class="applied">&#8289;</mo>',
    '<mo accent="true">¯': '<mo accent="true" class="line">¯',
    '<mo accent="true">_': '<mo accent="true" class="line">_',
}


def marked(tex: str) -> str:
    upright = re.sub(r"\\mathbf\s*(?:\{([a-zA-Z]+)\}|([a-zA-Z]))", r"\\textbf{\1\2}", tex)
    return rewrite_arrays(upright, _with_markers)


def completed(page: str) -> str:
    """A written page, with the markers in its formulas turned into borders."""
    page = _RULED_CELL.sub(_with_borders, _LETTER.sub(_unwrapped, page))
    for old, new in _FOR_THE_STYLE_SHEET.items():
        page = page.replace(old, new)
    return replace_markers(page, lambda _: "")  # those in the TeX that each formula keeps


def _with_markers(array: Array) -> str:
    """Each cell begins with a marker for each of its sides that has a rule."""
    if not array.rules and not array.bars:
        return str(array)
    array.fill_rows()
    for y, row in enumerate(array.rows):
        for x, cell in enumerate(row):
            is_ruled = {
                "top": y == 0 and 0 in array.rules,
                "bottom": y + 1 in array.rules,
                "left": x == 0 and 0 in array.bars,
                "right": x + 1 in array.bars,
            }
            row[x] = "".join(marker(side) for side in is_ruled if is_ruled[side]) + f"{{{cell}}}"
    array.rules = set()  # a last one would leave an empty row
    return str(array)


def _unwrapped(written: re.Match[str]) -> str:
    """A marker's letter as it was before pandoc wrote it. Any other is left as it is."""
    letter = chr(int(written[1] or written[2]))
    return letter if re.match(f"[{MARKER_LETTERS}]", letter) else written[0]


def _with_borders(cell: re.Match[str]) -> str:
    opening, markers = cell.groups()
    return opening + replace_markers(markers, lambda side: f"; border-{side}: 1px solid") + '">'
