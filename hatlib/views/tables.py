"""A table as Markdown for the page, and as CSV for its file."""

import csv
import io
import math
import numbers
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from hatlib.inputs import quote
from hatlib.views.formulas import tex
from hatlib.views.markdown import FORMULA, NamedTable, Text, markdown_of, say, without_markup

_RULES = {"l": ":--", "c": ":-:", "r": "--:"}
_table_numbers: dict[str, int] = {}  # by name, so that running a cell again keeps its number


@dataclass(frozen=True)
class Shown:
    value: object
    markdown: str


def shown(value: object, markdown: object) -> Shown:
    """A table's cell that is `value` in its CSV file and `markdown` on the page.

    Give in `value` all that the page shows, such as both ends of an interval.
    """
    return Shown(value, markdown_of(markdown))


def table(
    headers: Any,
    rows: Iterable[Sequence[object]] | None = None,
    align: str = "",
    *,
    name: str | None = None,
    number: object = None,
    caption: str = "",
) -> Text:
    """A table of records, of a DataFrame, or of headers and rows. Text in a cell is Markdown.

    `align` has l, c or r for each column; without it, numbers go right and the rest left.
    A table with a `name` is numbered, and `hatlib reproduce` saves it as NAME.csv and NAME.tex.
    """
    body: Sequence[Sequence[object]]
    headers, body = _from_records(headers) if rows is None else (list(headers), list(rows))
    if longer := [len(row) for row in body if len(row) > len(headers)]:
        raise ValueError(f"a table's row has {longer[0]} cells under {len(headers)} headers")
    if not align:
        align = "".join(_alignment(body, column) for column in range(len(headers)))
    align = align.ljust(len(headers), "l")
    cells = [[_cell(value) for value in row] for row in (headers, *body)]
    grid = [cells[0], [_RULES[letter] for letter in align], *cells[1:]]
    lines = "\n".join("| " + " | ".join(map(_within_row, row)) + " |" for row in grid)
    if name is None:
        return say(caption, lines) if caption else Text(lines)
    if not re.fullmatch(r"\w[\w-]*", name):
        raise ValueError(
            f"the table's name {quote(name)} is a file's too; use letters, digits and _"
        )
    if number is None:
        number = _table_numbers.setdefault(name, len(_table_numbers) + 1)
    about = NamedTable(
        name=name,
        number=str(number),
        caption=caption,
        align=align,
        cells=cells,
        csv=_csv([headers, *body]),
    )
    start = f'<div class="named-table" data-name="{name}">'
    title = f"**Table {number}.** {caption}"
    return Text(say(start, title.strip(), lines, "</div>").markdown, (about,))


def _from_records(records: Any) -> tuple[list[object], list[list[object]]]:
    """The headers and rows of a DataFrame, or of mappings or named tuples, one for each row."""
    if hasattr(records, "columns"):
        numbered_rows = records.index.name is None and records.index.dtype.kind == "i"
        frame = records if numbered_rows else records.reset_index()
        headers, values = list(frame.columns), frame.itertuples(index=False)
    else:
        listed = [each._asdict() if hasattr(each, "_asdict") else each for each in records]
        if not all(isinstance(record, Mapping) for record in listed):
            raise ValueError("a table takes a dict for each row, a DataFrame, or headers and rows")
        headers = list(dict.fromkeys(key for record in listed for key in record))
        values = ([record.get(header) for header in headers] for record in listed)
    return headers, [[_readable(value) for value in row] for row in values]


def _readable(value: object) -> object:
    if isinstance(value, bool) or getattr(value, "dtype", None) == "bool":
        return Shown(bool(value), "yes" if value else "no")
    if isinstance(value, numbers.Integral) and not hasattr(value, "free_symbols"):
        return Shown(int(value), f"{int(value):,}" if abs(int(value)) >= 10_000 else str(value))
    if isinstance(value, float):
        return None if math.isnan(value) else Shown(value, f"{value:g}")
    return value


def _alignment(rows: Sequence[Sequence[object]], column: int) -> str:
    cells = [row[column] for row in rows if column < len(row)]
    values = [cell.value if isinstance(cell, Shown) else cell for cell in cells]
    filled = [value for value in values if value is not None]
    return "r" if filled and all(map(_is_number, filled)) else "l"


def _is_number(value: object) -> bool:
    exact = getattr(value, "is_number", False) is True
    return exact or (isinstance(value, numbers.Number) and not isinstance(value, bool))


def _cell(value: object) -> str:
    if isinstance(value, Shown):
        return value.markdown
    if isinstance(value, Fraction) or hasattr(value, "free_symbols"):
        return f"${tex(value)}$"
    return "" if value is None else markdown_of(value)


def _within_row(cell: str) -> str:
    """A bar would end the cell, unless it is in a formula, and a new line would end the row."""
    line = " ".join(cell.splitlines())
    return re.sub(rf"\\.|{FORMULA}|\|", lambda found: r"\|" if found[0] == "|" else found[0], line)


def _csv(rows: Iterable[Iterable[object]]) -> str:
    file = io.StringIO()
    csv.writer(file, lineterminator="\n").writerows(map(_plain, row) for row in rows)
    return file.getvalue()


def _plain(cell: object) -> str:
    """A cell as plain text, with an exact number in a form that `read_probability` reads."""
    value = cell.value if isinstance(cell, Shown) else cell
    if isinstance(value, tuple | list):
        members = [_plain(member) for member in value]
        separator = ", " if any(" " in member for member in members) else " "
        return separator.join(members)
    if not isinstance(value, str | Text):
        return "" if value is None else str(value)
    as_given = isinstance(cell, Shown) and isinstance(value, str)
    text = str(value) if as_given else without_markup(str(value))
    looks_like_formula = re.match(r"\s*[=+@-]", text) and not re.fullmatch(r"[-+][\d./]*", text)
    return f"'{text}" if looks_like_formula else text  # so that a spreadsheet keeps it as text
