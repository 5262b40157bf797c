"""Cells that have no exact mark, and yet may hold an answer. A handout with any is refused."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from nbformat import NotebookNode

from hatlib.inputs import quote
from hatpaper.classroom.answers import labels
from hatpaper.classroom.answers.marked import (
    ANSWERS,
    KEY,
    SOLUTION_CODE,
    changed,
    output_texts,
    replaced,
    starter,
)
from hatpaper.classroom.answers.marks import GRADERS, mark_outputs
from hatpaper.classroom.answers.stretches import CELL_END, COMMENT, Kind, unpaired
from hatpaper.classroom.answers.words import names_an_answer
from hatpaper.classroom.runs import Code, Run
from hatpaper.running.notebook_file import Numbered, cell_name, tags

GIVEN = {"given", "sheet"}  # tags by which the teacher hands a cell to the pupils

_WITH_GAPS = {Kind.MARK: ""} | dict.fromkeys(ANSWERS, labels.GAP)
_FOLD = re.compile(r"hid(e|den)|collapsed|toggle|^(cellView|skip)$", re.IGNORECASE)
_OUTPUT_FOLDS = {"collapsed", "outputs_hidden", "hide-output"}
_FOLDED = "it is folded or hidden in Jupyter, but the pupils would get it"

Doubts = dict[int, str]  # by the cell's number, a reason


class Delivery(NamedTuple):
    """In what forms the pupils get a handout."""

    paper: bool
    text: bool  # a notebook of text and outputs
    code: bool  # a notebook to run, whose outputs come from the run without solutions
    folds_code: bool  # as our handouts do throughout, so that folded code says nothing

    def prints(self, cell: NotebookNode) -> bool:
        """Whether they get this cell's outputs as the whole run gave them."""
        if {KEY, "remove-cell", "remove-output"} & set(tags(cell)):
            return False
        return self.text or (self.paper and "notebook-only" not in tags(cell))


def refuse(doubts: Doubts, cells: Sequence[Numbered], path: Path) -> None:
    if not doubts:
        return
    sources = {number: replaced(cell.source, {}) for number, cell in reversed(cells)}
    listed = [f"  {cell_name(path, n, sources[n])}: {doubts[n]}" for n in sorted(doubts)]
    raise ValueError(
        "nothing was written, because these cells may hold an answer:\n" + "\n".join(listed) + "\n"
        "Tag each one key if it is an answer, or given if it is for the pupils. Split a cell that "
        "is both. Where an answer goes on in the next cells, tag those key too."
    )


def before_run(cells: Sequence[Numbered], delivery: Delivery) -> Doubts:
    """The doubts that the cells' sources and metadata raise."""
    doubts = {}
    for number, cell in cells:
        if GIVEN & set(tags(cell)):
            continue
        if label := next(_labels(cell, delivery.code), ""):
            doubts[number] = f"{quote(label.strip())} may mark an answer"
        elif _is_folded(cell, False, delivery):
            doubts[number] = _FOLDED
    text = CELL_END.join(replaced(cell.source, {}) for _, cell in cells)
    for edge in unpaired(text):
        number, _ = cells[text.count(CELL_END, 0, edge.end())]
        doubts[number] = f"{quote(edge[0].strip())} has no partner; add its BEGIN or its END"
    return doubts


def run_may_add(cells: Sequence[Numbered]) -> bool:
    """Whether a run could put more cells in doubt."""
    unsettled = (cell for _, cell in cells if not {KEY, *GIVEN} & set(tags(cell)))
    return any(cell.cell_type == "code" for cell in unsettled)


def after_run(run: Run, path: Path, delivery: Delivery) -> tuple[Run, Doubts]:
    """The run with its outputs marked, and the doubts that only running could show."""
    cells, unsolved, doubts = list(run.cells), dict(run.unsolved), {}
    for at, (number, cell) in enumerate(run.cells):
        if cell.cell_type == "code":
            place = cell_name(path, number, replaced(cell.source, {}))
            cell = mark_outputs(cell, place)
            if delivery.code:
                unsolved[at] = mark_outputs(unsolved[at], place)
        if not GIVEN & set(tags(cell)):
            if reason := next(filter(None, _reasons(cell, at, run, unsolved, delivery)), ""):
                doubts[number] = reason
            if at in run.differing:
                cell = changed(cell, [KEY])  # so that its fields stay out of the pupils' text
        cells[at] = number, cell
    return run._replace(cells=cells, unsolved=unsolved), doubts


def _reasons(
    cell: NotebookNode, at: int, run: Run, unsolved: Code, delivery: Delivery
) -> Iterator[str]:
    yield run.stale.get(at, "")
    gives_output = cell.get("outputs") and delivery.prints(cell)
    if gives_output:
        yield _in_outputs(cell)
        if at in run.differing:
            yield "its output changes when the solutions do not run"
    if delivery.code and cell.cell_type == "code" and not {KEY, "remove-cell"} & set(tags(cell)):
        yield _in_outputs(unsolved[at])
        gives_output = gives_output or unsolved[at].outputs
    if _is_folded(cell, bool(gives_output), delivery):
        yield _FOLDED


def _in_outputs(cell: NotebookNode) -> str:
    rich, plain = output_texts(cell)
    texts = [data[kind] for data, kind in rich] + plain
    edges = [edge[0] for edge in unpaired(replaced(CELL_END.join(texts), {}))]
    found = edges + [label for text in texts for label in _in_prose(text)]
    return f"{quote(found[0].strip())} in its output may mark an answer" if found else ""


def _is_folded(cell: NotebookNode, gives_output: bool, delivery: Delivery) -> bool:
    """Whether the pupils would get what Jupyter hides from the teacher."""
    if {"remove-cell", "parameters", "parameter-checks"} & set(tags(cell)):
        return False
    folds = set(filter(_FOLD.search, [*tags(cell), *_names(cell.metadata)]))
    hides_source = bool(folds - _OUTPUT_FOLDS)
    if cell.cell_type != "code":
        return hides_source and _has_shared_text(cell)
    if delivery.folds_code and folds <= {"source_hidden"}:
        return False
    gives_code = delivery.code and _has_shared_text(cell)
    hides_code = hides_source or "remove-input" in tags(cell)
    return (gives_output and bool(folds)) or (gives_code and hides_code)


def _has_shared_text(cell: NotebookNode) -> bool:
    return bool(replaced(cell.source, dict.fromkeys(Kind, "")).strip())


def _labels(cell: NotebookNode, with_code: bool) -> Iterator[str]:
    """In what the exact marks leave of a cell, and in its id and metadata."""
    if not _has_shared_text(cell):
        yield from _in_prose(cell.source)  # a comment may label the next cell
        return
    if cell.cell_type != "code" and "remove-cell" in tags(cell):
        headings = re.findall(r"(?m)^#.*", cell.source)  # of the cells after it, which stay
        yield from _in_prose("\n".join(headings))
        return
    if cell.cell_type != "code":
        yield from _in_prose(cell.source)
    elif KEY in tags(cell) and not with_code:
        return
    else:
        yield from labels.in_code(starter(cell.source))
    about = {name: value for name, value in cell.metadata.items() if name not in GRADERS}
    about["tags"] = [tag for tag in tags(cell) if tag not in (KEY, SOLUTION_CODE)]
    yield from filter(names_an_answer, [cell.get("id", ""), *_names(about)])
    if "notes" in _names(about.get("slideshow")):
        yield "slide_type: notes"


def _in_prose(marked: str) -> Iterator[str]:
    """A comment never reaches the pupils, but a brief one such as <!-- solution --> is a label."""
    for comment in COMMENT.findall(replaced(marked, _WITH_GAPS)):
        is_brief = len(re.findall(r"\w+", comment)) <= 3 and not re.search(r":\s*\w", comment)
        if (is_brief or "#region" in comment) and names_an_answer(comment):
            yield comment
    yield from labels.in_prose(replaced(marked, _WITH_GAPS | {Kind.UNSEEN: ""}))


def _names(value: object) -> Iterator[str]:
    """The tags, titles and settings that are set in metadata."""
    if isinstance(value, Mapping):
        yield from (name for pair in value.items() if pair[1] for name in _names(list(pair)))
    elif isinstance(value, list):
        yield from (name for inner in value for name in _names(inner))
    elif isinstance(value, str):
        yield value
