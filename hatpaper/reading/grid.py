"""The grid of a table: which cell covers each place. Every format draws its tables from it."""

import re
from collections.abc import Iterator
from itertools import starmap
from typing import Any, NamedTuple

from hatpaper.reading.tree import Node, TableCell, attributes, node

_HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_WIDEST_SPAN = 1000  # columns, as in a browser


class Box(NamedTuple):
    """A cell, with the columns and the rows that it covers."""

    columns: range
    rows: range
    body: list[Node]
    attributes: list[Any]
    alignment: Node

    def starts_at(self, x: int, y: int) -> bool:
        return (x, y) == (self.columns.start, self.rows.start)


def grid(table: Node) -> list[list[Box]]:
    """The box at each place, row by row. One that spans several places stands in each."""
    return _placed(table.head_rows + table.body_rows)


def is_hidden(settings: dict[str, str]) -> bool:
    """Whether an element of HTML with these attributes is off the page."""
    return "hidden" in settings or bool(_HIDING.search(settings.get("style", "")))


def lay_out(table: Node) -> None:
    """Give a table from HTML its spans as a browser does. Pandoc would cut them, or lose cells.

    read.lua hid them from pandoc, and marked each real cell with its tag.
    """
    about, caption, columns, (head, head_rows), bodies, (_, foot_rows) = table["c"]
    groups = [head_rows, *(top + rest for _, _, top, rest in bodies), foot_rows]
    groups = [[row for row in group if not is_hidden(_settings(row[0]))] for group in groups]
    heads = len(groups[0]) if "tag" in _settings(head) else 0
    if not heads:  # there is no <thead>, though pandoc took the first row for one
        groups[:2] = [groups[0] + groups[1]]
    rows = [row for group in groups for row in _with_spans(group)]
    if not any(rows):  # it is a table of Markdown, which has no spans
        return
    boxes = _placed(rows)
    heads = heads or _heading_rows(rows)
    while heads and any(box.rows.stop > heads for box in boxes[heads - 1]):
        heads -= 1  # no cell may reach from the head into the body
    written = [
        [attributes(), [_cell(box) for x, box in enumerate(row) if box.starts_at(x, y)]]
        for y, row in enumerate(boxes)
    ]
    missing = len(boxes[0]) - len(columns)
    columns += [[node("AlignDefault"), node("ColWidthDefault")]] * missing
    head, foot = [attributes(), written[:heads]], [attributes(), []]
    body = [attributes(), 0, [], written[heads:]]
    table["c"] = [about, caption, columns, head, [body], foot]


def _settings(given: list[Any]) -> dict[str, str]:
    _, _, pairs = given
    return dict(pairs)


def _heading_rows(rows: list[list[TableCell]]) -> int:
    """How many rows at the top hold only <th>. If all do, none is a heading."""
    for y, row in enumerate(rows):
        if any(_settings(cell.attributes)["tag"] != "th" for cell in row):
            return y
    return 0


def _with_spans(group: list[Any]) -> Iterator[list[TableCell]]:
    for y, (_, cells) in enumerate(group):
        real = (cell for cell in starmap(TableCell, cells) if "tag" in _settings(cell.attributes))
        yield [_spanning(cell, rows_left=len(group) - y) for cell in real]


def _spanning(cell: TableCell, rows_left: int) -> TableCell:
    """A span ends with its group of rows, and a span of 0 rows reaches that far."""
    given = _settings(cell.attributes)
    down, across = _span(given.get("down", "")), _span(given.get("across", ""))
    return cell._replace(
        height=rows_left if down == 0 else min(down, rows_left),
        width=min(max(across, 1), _WIDEST_SPAN),
        body=[] if is_hidden(given) else cell.body,  # its neighbours keep their places
    )


def _span(text: str) -> int:
    return int(text) if text.strip().isdecimal() else 1


def _cell(box: Box) -> list[Any]:
    label, classes, _ = box.attributes
    return [[label, classes, []], box.alignment, len(box.rows), len(box.columns), box.body]


def _placed(rows: list[list[TableCell]]) -> list[list[Box]]:
    boxes: dict[tuple[int, int], Box] = {}
    for y, row in enumerate(rows):
        x = 0
        for about, alignment, height, width, body in row:
            while (x, y) in boxes:
                x += 1
            end = next((taken for taken in range(x, x + width) if (taken, y) in boxes), x + width)
            box = Box(range(x, end), range(y, y + height), body, about, alignment)
            boxes |= {(column, line): box for column in box.columns for line in box.rows}
            x += width
    across = range(max((x + 1 for x, _ in boxes), default=0))
    return [[boxes.get((x, y)) or _blank(x, y) for x in across] for y in range(len(rows))]


def _blank(x: int, y: int) -> Box:
    return Box(range(x, x + 1), range(y, y + 1), [], attributes(), node("AlignDefault"))
