"""The exact marks, which alone send a cell or a part of it to the key."""

import copy
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from nbformat import NotebookNode

from hatlib.views.wording import KEY_MARK
from hatpaper.classroom.answers import stretches
from hatpaper.classroom.answers.marked import (
    ANSWERS,
    KEY,
    SOLUTION_CODE,
    changed,
    holds,
    output_texts,
    pieces,
    replaced,
    showing,
    shows,
    with_marks,
)
from hatpaper.classroom.answers.stretches import ANSWER_NAMES, CELL_END, Kind, Stretch
from hatpaper.reading.markers import refuse_markers
from hatpaper.running.notebook_file import Numbered, cell_name, tags

GRADERS = "nbgrader", "otter"  # as a cell's metadata names them

_SETTINGS = r"\s*#? *(?:(?:BEGIN|END) (?:QUESTION|PROMPT|ASSIGNMENT)|ASSIGNMENT CONFIG)\b"
_OTTER_FENCE = re.compile(
    rf"^```(?:otter)? *\n{_SETTINGS}.*?^``` *$|(^```otter *$).*?(^``` *$)", re.S | re.M | re.I
)
# One paragraph that does not lead into another cell. Anything longer is a label, and in doubt.
_OTTER_CELL = re.compile(r"\s*\*\*SOLUTION:?\*\*:?\s*(?!.*___)(?:.|\n(?!\n))*[^:\s]\s*")
_TRANSLATED_MARK = re.compile(r"<mark>[^<\n]*</mark>\n(?=\s*\S)")


class _Text(NamedTuple):
    source: str
    cell_type: str = "markdown"
    whole: Kind = Kind.SHARED  # what its metadata makes of it


def mark(cells: Sequence[Numbered], path: Path) -> list[Numbered]:
    """Copies of the cells with their answers marked. A solution's code is tagged `key`."""
    texts = []
    for number, cell in cells:
        refuse_markers(cell.source, cell_name(path, number, cell.source))
        texts.append(_Text(cell.source.replace("\r\n", "\n") or " ", cell.cell_type, _whole(cell)))
    marked = []
    for (number, cell), text, source in zip(cells, texts, _marked(texts), strict=True):
        added = []
        if cell.cell_type == "code" and holds(source, *ANSWERS):
            by_tag_alone = text.whole and not (_graded(cell) or stretches.has_marks(text.source))
            added = [KEY] if by_tag_alone else [KEY, SOLUTION_CODE]
        marked.append((number, changed(cell, added, source=source)))
    return marked


def mark_outputs(cell: NotebookNode, place: str) -> NotebookNode:
    """A cell that has run, with its outputs marked. Only an HTML element can be taken out alone."""
    cell = changed(cell, outputs=copy.deepcopy(cell.outputs))
    rich, plain = output_texts(cell)
    texts = [data[kind] for data, kind in rich] + plain
    refuse_markers("".join(texts), place)
    marked = _marked([_Text(text) for text in texts])
    for (data, kind), text in zip(rich, marked, strict=False):
        data[kind] = text
    is_answer = shows(cell, Kind.BLOCK, Kind.ASIDE) or holds("".join(marked[len(rich) :]), *ANSWERS)
    return changed(cell, [KEY]) if is_answer else cell


def mark_answers(cells: Sequence[Numbered], path: Path) -> list[Numbered]:
    """For the paper: cells that have run, with each answer in a cell of its own, tagged `key`."""
    result = []
    for number, cell in mark(cells, path):
        if cell.cell_type == "code":
            cell = mark_outputs(cell, cell_name(path, number, replaced(cell.source, {})))
        result += [(number, showing(piece, {})) for piece in pieces(cell)]
    return result


def _whole(cell: NotebookNode) -> Kind:
    graded = _graded(cell)
    if "notes" in tags(cell) or graded == Kind.ASIDE:
        return Kind.ASIDE
    if ANSWER_NAMES & set(tags(cell)):
        return Kind.BLOCK
    # With marks inside, a grader's cell keeps the question or the starter code around them.
    return Kind.SHARED if stretches.has_marks(cell.source) else graded


def _graded(cell: NotebookNode) -> Kind:
    """What a grader's metadata makes of a cell: a solution, a test, or neither."""
    for grading in (cell.metadata.get(grader) or {} for grader in GRADERS):
        if grading.get("solution"):
            return Kind.BLOCK
        if grading.get("grade") and not grading.get("task"):
            return Kind.ASIDE
    return Kind.SHARED


def _marked(cells: Sequence[_Text]) -> list[str]:
    """They are searched as one text, since a region or an element can span several cells."""
    text = CELL_END.join(cell.source for cell in cells)
    prose = ("x" * len(cell.source) if cell.cell_type == "code" else cell.source for cell in cells)
    found = [*stretches.regions(text), *stretches.in_html(CELL_END.join(prose))]
    starts = [0, *accumulate(len(cell.source + CELL_END) for cell in cells)]
    for cell, at in zip(cells, starts, strict=False):
        found += [Stretch(at + start, at + end, kind) for start, end, kind in _in_cell(cell)]
    kinds = bytearray(len(text))
    for start, end, kind in sorted(found, key=lambda stretch: stretch.kind):
        kinds[start:end] = bytes([kind]) * (end - start)
    return [
        with_marks(cell.source, kinds[at : at + len(cell.source)])
        for cell, at in zip(cells, starts, strict=False)
    ]


def _in_cell(cell: _Text) -> Iterator[Stretch]:
    """The marks that cannot reach beyond a cell."""
    source = cell.source
    yield Stretch(0, len(source), cell.whole)
    if cell.cell_type == "code":
        yield from stretches.in_code(source)
        return
    if cell.cell_type == "raw" and re.match(_SETTINGS, source, re.IGNORECASE):
        yield Stretch(0, len(source), Kind.MARK)
    for fence in _OTTER_FENCE.finditer(source):
        parts = [fence.span(1), fence.span(2)] if fence[1] else [fence.span()]
        yield from (Stretch(*part, Kind.MARK) for part in parts)
    if KEY_MARK in source or _OTTER_CELL.fullmatch(source):
        yield Stretch(0, len(source), Kind.BLOCK)
    if cell.whole and (translated := _TRANSLATED_MARK.match(source)):
        yield Stretch(*translated.span(), Kind.MARK)
    yield from (Stretch(*ours.span(), Kind.MARK) for ours in re.finditer(KEY_MARK, source))
