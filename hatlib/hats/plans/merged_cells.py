"""A merged guess stands in each of its cells, where a blank would be a pass."""

import io
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any
from xml.etree import ElementTree
from zipfile import ZipFile

Corners = tuple[tuple[int, int], tuple[int, int]]  # row and column: top left, and bottom right

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def fill_merged(grid: list[list[Any]], merged: Iterable[Corners], first_column: int) -> None:
    for (top, left), (bottom, right) in merged:
        is_title = left <= first_column < right
        if not is_title:
            rows, columns = range(len(grid)), range(len(grid[0]))
            for row, column in product(rows[top : bottom + 1], columns[left : right + 1]):
                grid[row][column] = grid[top][left]


def merged_in_ods(data: bytes) -> dict[str, list[Corners]]:
    """By the sheet's name. calamine reports the merged cells of every format but this one."""
    content = ElementTree.fromstring(ZipFile(io.BytesIO(data)).read("content.xml"))
    sheets = content.iter(f"{_TABLE}table")
    return {sheet.get(f"{_TABLE}name", ""): list(_merged(sheet)) for sheet in sheets}


def _merged(sheet: ElementTree.Element) -> Iterator[Corners]:
    """Equal neighbours are stored once, with a count, so one range does for all of them."""
    top = 0
    for row in sheet.iter(f"{_TABLE}table-row"):
        left, equal_rows = 0, _count(row, "rows-repeated")
        for cell in row:
            equal_cells = _count(cell, "columns-repeated")
            height, width = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
            if (height, width) != (1, 1):
                yield (top, left), (top + height * equal_rows - 1, left + width * equal_cells - 1)
            left += equal_cells
        top += equal_rows


def _count(element: ElementTree.Element, name: str) -> int:
    return int(element.get(f"{_TABLE}number-{name}", 1))
