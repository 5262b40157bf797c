"""The rows of a workbook or of delimited text, as cells of plain text."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple
from xml.etree.ElementTree import ParseError

from hatlib.hats.cube import MAX_CONFIGURATIONS
from hatlib.hats.plans.merged_cells import fill_merged, merged_in_ods

DELIMITERS = ";\t|,"
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # a zip; Excel's older container


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it, in which a cell may have several lines
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def is_comment(self) -> bool:
        return "".join(self.cells).startswith("#")


def text_rows(text: str, delimiter: str) -> list[Row]:
    try:
        return _rows(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True))
    except csv.Error:  # under the wrong delimiter, a long line is one enormous cell
        return []


def workbook_rows(data: bytes) -> dict[str, list[Row]]:
    """The rows of each sheet that is not empty, under the sheet's name."""
    from python_calamine import CalamineError, load_workbook

    is_ods = b"opendocument" in data[:100]
    sheets = {}
    try:
        book = load_workbook(io.BytesIO(data))
        in_ods = merged_in_ods(data) if is_ods else {}
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
            grid = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            if sheet.start:
                merged = in_ods[name] if is_ods else sheet.merged_cell_ranges
                fill_merged(grid, merged, first_column=sheet.start[1])
            sheets[printable(name)] = _rows(map(_as_text, values) for values in grid)
    except (CalamineError, ParseError) as error:
        raise ValueError(
            f"it cannot be read as a workbook ({error}); save it again as .xlsx, .ods or .csv"
        ) from None
    return {name: rows for name, rows in sheets.items() if rows}


def printable(text: str) -> str:
    """Text in one spelling, without the control characters that would reach a terminal."""
    text = unicodedata.normalize("NFKC", text).replace("\u200b", "")
    return re.sub(r"(?!\s)[\x00-\x1f\x7f-\x9f]", "\ufffd", text)


def _rows(lines: Iterable[Iterable[str]]) -> list[Row]:
    rows = []
    for number, line in enumerate(lines, 1):
        cells = [" ".join(cell.split()) for cell in line]
        if len(cells) > MAX_CONFIGURATIONS:
            raise ValueError(f"row {number} has more than {MAX_CONFIGURATIONS:,} cells, the limit")
        if any(cells):
            rows.append(Row(number, cells))
    return rows


def _as_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return printable(str(getattr(value, "value", value)))  # an error's value is #REF! or the like
