"""Reading the plans in a strategy file, as people and spreadsheets save it."""

import os
import warnings
from collections.abc import Iterable

from hatlib.files import as_text, read_bytes
from hatlib.hats.matrix import DecisionMatrix
from hatlib.hats.plans import sheets
from hatlib.hats.plans.header import find_header
from hatlib.hats.plans.set_file import is_json, read_set
from hatlib.hats.plans.table import Plan, Plans, Stated, read_table
from hatlib.inputs import quote, read_whole


def read_strategy(
    path: str | os.PathLike[str],
    colours: int | None = None,
    *,
    passes: Iterable[str] = (),
    p_of: Iterable[str] = (),
) -> DecisionMatrix:
    """The matrix in a file of one plan or one losing set.

    `colours` is their number, where the file does not show it. `passes` are more words for a pass.
    `p_of` is the named colour that becomes colour 0; by default, the first in the header.
    """
    colours = None if colours is None else read_whole(colours, "colours", 2)
    plan, *others = read_plans(path, Stated(None, colours, _words(passes), _words(p_of))).values()
    if others:
        raise ValueError(f"{path} holds {len(others) + 1} groups; mark them with hatlib score")
    if isinstance(plan, ValueError):
        raise ValueError(f"{path}: {plan}")
    return plan.matrix


def read_plans(path: str | os.PathLike[str], stated: Stated) -> Plans:
    """Each group's plan, or its slip. A lone plan has the group ""."""
    data = read_bytes(path)
    text = None if data.startswith(sheets.WORKBOOK_SIGNATURES) else as_text(data, path)
    try:
        if text is None:
            return _workbook_plans(sheets.workbook_rows(data), stated)
        return _text_plans(sheets.printable(text), stated)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path}: {error}") from None


def _text_plans(text: str, stated: Stated) -> Plans:
    ended = f"{text}\n#"  # a last row, which only an open quotation mark would swallow
    delimiters = [] if is_json(text) else [d for d in sheets.DELIMITERS if d in text]
    readings = [sheets.text_rows(ended, delimiter) for delimiter in delimiters]
    tables = [(header, rows) for rows in readings if (header := find_header(rows))]
    if not tables:
        return {"": Plan(read_set(text, stated.players, stated.colours))}
    header, rows = min(tables, key=lambda table: table[0].rank())
    if rows[-1].cells != ["#"]:
        raise ValueError(f'row {rows[-1].number} opens a quotation with "; close it')
    return read_table(header, rows[:-1], stated)


def _workbook_plans(book: dict[str, list[sheets.Row]], stated: Stated) -> Plans:
    """Where several sheets have plans, a sheet's name is part of each group's."""
    headers = {name: header for name, rows in book.items() if (header := find_header(rows))}
    if not headers:
        if len(book) > 1:
            raise ValueError("no sheet has a header that lists every sight once, as WW,WB,BW,BB")
        text = "\n".join(" ".join(row.cells) for rows in book.values() for row in rows)
        return {"": Plan(read_set(text, stated.players, stated.colours))}
    plans: Plans = {}
    for name, rows in book.items():
        if name not in headers:
            warnings.warn(f"the sheet {quote(name)} lists no sights, and is left out", stacklevel=1)
        elif len(headers) == 1:
            plans = read_table(headers[name], rows, stated)
        else:
            try:
                for group, plan in read_table(headers[name], rows, stated).items():
                    plans[f"{name}: {group}" if group else name] = plan
            except ValueError as error:
                plans[name] = error
    return plans


def _words(words: Iterable[str]) -> list[str]:
    return [words] if isinstance(words, str) else list(words)
