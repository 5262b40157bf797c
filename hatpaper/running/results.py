"""A notebook's text, tables and figures, and where a run's differ from the paper's."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from nbformat import NotebookNode

from hatlib.inputs import quote
from hatpaper.running.notebook_file import numbered

REDRAWN = "is drawn differently"  # which another platform's fonts are enough to cause

_NAMED_TABLE = re.compile(r'<div class="named-table" data-name="([^"]+)">(.*?)</div>', re.DOTALL)
_FIGURE_NUMBER = re.compile(r"\*\*(Figure \S+)\.\*\*")


class Value(NamedTuple):
    text: str
    place: str = ""


class Result(NamedTuple):
    title: str  # as the paper names it, such as Table 5.5
    values: Sequence[Value]  # a table's exact values, a text's words, or a figure's one drawing
    printed: Sequence[Value] = ()  # a table's words on the page, its caption included


class Outcome(NamedTuple):
    kind: str  # text, table or figure
    title: str
    difference: str  # the end of a sentence; empty if it matches


Results = dict[tuple[str, str], Result]  # by kind and name


def compare(run: NotebookNode, stored: NotebookNode, name: str) -> list[Outcome]:
    """An outcome for each table and figure of either notebook, and one for all the other text."""
    new, old = _results(run, name), _results(stored, name)
    outcomes = []
    for key in old | new:
        kind, title = key[0], (old.get(key) or new[key]).title
        if key not in new:
            difference = "is missing from this run"
        elif key not in old:
            difference = "is not in the paper"
        elif kind == "figure":
            difference = "" if new[key] == old[key] else REDRAWN
        else:
            difference = _first_difference(new[key].values, old[key].values)
            difference = difference or _first_difference(new[key].printed, old[key].printed)
        outcomes.append(Outcome(kind, title, difference))
    return outcomes


def _first_difference(new: Sequence[Value], old: Sequence[Value]) -> str:
    for ours, papers in zip_longest(new, old):
        if not (ours and papers and ours.text == papers.text):
            found, expected = (quote(each.text) if each else "nothing" for each in (ours, papers))
            return f"differs in {(ours or papers).place}: {found}, where the paper has {expected}"
    return ""


def _results(notebook: NotebookNode, name: str) -> Results:
    results: Results = {}
    words: list[Value] = []
    for number, cell in numbered(notebook):
        for output in cell.get("outputs", ()):
            about, data = output.get("metadata", {}), output.get("data", {})
            if "image/svg+xml" in data:
                label = about.get("figure", {}).get("name", f"cell {number}")
                drawing = [Value(data["image/svg+xml"])]
                results["figure", label] = Result(f"the picture in {name}, {label}", drawing)
                continue
            text = _text(output)
            figure = "figure", about.get("caption_of", "")
            if figure in results and (title := _FIGURE_NUMBER.match(text)):
                results[figure] = results[figure]._replace(title=title[1])
            printed = dict(_NAMED_TABLE.findall(text))
            for table in about.get("tables", ()):
                shown = _words(printed.get(table["name"], ""), "its printed form")
                cells = list(_cells(table))
                results["table", table["name"]] = Result(f"Table {table['number']}", cells, shown)
            words += _words(_NAMED_TABLE.sub("", text), f"cell {number}")
    return results | {("text", name): Result(f"the text of {name}", words)}


def _text(output: NotebookNode) -> str:
    if output.output_type == "stream":
        return str(output.text) if output.name == "stdout" else ""  # a warning is no result
    data = output.get("data", {})
    return str(data.get("text/markdown") or data.get("text/plain", ""))


def _words(text: str, place: str) -> list[Value]:
    return [Value(word, place) for word in text.split()]


def _cells(table: Mapping[str, Any]) -> Iterator[Value]:
    headers, *rows = csv.reader(io.StringIO(table["csv"]))
    yield from (Value(header, "its headings") for header in headers)
    for number, row in enumerate(rows, 1):
        for header, text in zip(headers, row, strict=False):  # a row may be short
            yield Value(text, f"row {number}, column {quote(header)}")
