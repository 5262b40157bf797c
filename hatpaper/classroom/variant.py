"""One run of a handout: its fields filled, its questions numbered, and what each side prints."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from nbformat import NotebookNode

from hatpaper.classroom.answers.marked import (
    ANSWERS,
    KEY,
    SHARED_ONLY,
    SOLUTION_CODE,
    changed,
    pieces,
    showing,
    shown,
    shows,
)
from hatpaper.classroom.answers.stretches import without_marks
from hatpaper.classroom.filling import SHORT, fill_fields, number_questions
from hatpaper.reading.cells import REPEATED, Cell, printable, take_title
from hatpaper.reading.tree import Node, attributes, div, node, plain, rewrite, role, span
from hatpaper.running.notebook_file import Numbered, tags

_FILLED = "with-answers"  # the tag of the key's copy of a cell that has an answer inside it
_INTERLINKED = re.compile(r"""\\(def|let|label|\w+command|Declare)|[("' <]#[^\s#]""")
_LONGEST_SHORT = 40  # characters of an answer that is short without being called so
_GAP = re.compile(r"(_{4,})")


class Variant:
    """`cells` have run, and are marked. `unsolved` has the code cells, by their place among them,
    from a run in which no solution ran. With `renumber`, typed numbers are set aside.
    """

    def __init__(
        self,
        cells: Sequence[Numbered],
        unsolved: Mapping[int, NotebookNode],
        path: Path,
        renumber: bool = False,
        earlier: dict[str, Cell] | None = None,
    ) -> None:
        self.path, self.title = path, ""
        self._earlier = {} if earlier is None else earlier  # which all the variants share
        self.marked = [(number, changed(cell)) for number, cell in cells]
        self.unsolved = unsolved
        fill_fields(self.marked, path)
        self._asked = number_questions(self.marked, path, renumber)

    @cached_property
    def cells(self) -> list[Cell]:
        """Converted for paper. A cell with an answer inside it is there once for each side."""
        sides = []
        for (number, whole), asked in zip(self.marked, self._asked, strict=True):
            removed = ["remove-cell"] if "notebook-only" in tags(whole) else []
            for cell in pieces(changed(whole, removed)):
                cell.metadata.update(tags=tags(cell), question=asked)
                if KEY not in tags(cell) and shows(cell, *ANSWERS):
                    bare = showing(cell, SHARED_ONLY)
                    sides.append((number, changed(bare, ["sheet"])))
                    cell = changed(cell, [_FILLED])
                sides.append((number, showing(cell, {})))
        cells = self._converted(sides)
        self.title = plain(take_title([cell for cell in cells if _is_shared(cell)]))
        return cells

    def _converted(self, cells: list[Numbered]) -> list[Cell]:
        """A cell that the last variant had too is not converted again, unless cells interlink."""
        names = [str((number, tags(cell), cell.source, shown(cell))) for number, cell in cells]
        if _INTERLINKED.search("".join(names)):
            self._earlier.clear()
        known = {name: self._earlier[name] for name in names if name in self._earlier}
        new = [cell for cell, name in zip(cells, names, strict=True) if name not in known]
        fresh = iter(printable(new, self.path))
        converted = []
        self._earlier.clear()
        for name, (_, source) in zip(names, cells, strict=True):
            if not (cell := known.get(name)):
                cell = next(fresh)
                cell.blocks = rewrite(cell.blocks, _with_gaps)
            self._earlier[name] = replace(cell, tags=[*tags(source), REPEATED])
            converted.append(replace(cell, blocks=list(cell.blocks), metadata=source.metadata))
        return converted

    def sheet(self) -> list[Cell]:
        """What the pupils get. The rest never reaches a typesetter, so it cannot leak."""
        return _arranged([replace(cell, code="") for cell in self.cells if _is_shared(cell)])

    def key(self, with_notes: bool = True) -> list[Cell]:
        chosen = []
        for cell in self.cells:
            if "sheet" in cell.tags and KEY not in cell.tags:
                continue
            blocks = rewrite(cell.blocks, lambda n: [] if role(n) in ("lines", SHORT) else None)
            if SOLUTION_CODE in cell.tags and cell.code:
                blocks.insert(0, node("CodeBlock", attributes(), without_marks(cell.code)))
            if KEY not in cell.tags:
                chosen.append(replace(cell, blocks=blocks))
            elif blocks and (with_notes or "notes" not in cell.tags):
                framed = div("notes" if "notes" in cell.tags else "key", blocks)
                chosen.append(replace(cell, blocks=[framed]))
        return _arranged(chosen)

    def short_answers(self) -> dict[int, list[Node]]:
        """By question: the field `short`, or in a notebook with none, any answer of a few words."""
        stated: dict[int, list[Node]] = {}
        brief: dict[int, list[Node]] = {}
        for cell in (cell for cell in self.cells if KEY in cell.tags):
            question = cell.metadata["question"]
            if shorts := [block for block in cell.blocks if role(block) == SHORT]:
                stated[question] = shorts[-1].body
            elif "notes" not in cell.tags and 0 < len(plain(cell.blocks)) <= _LONGEST_SHORT:
                brief.setdefault(question, [node("Plain", _inlines(cell.blocks))])
        return stated or brief


def _is_shared(cell: Cell) -> bool:
    return not {KEY, _FILLED} & set(cell.tags)


def _inlines(blocks: list[Node]) -> list[Node]:
    if len(blocks) == 1 and blocks[0].kind in ("Para", "Plain"):
        return blocks[0].body
    return [node("Str", plain(blocks))]


def _with_gaps(item: Node) -> list[Node] | None:
    """A gap to write in for a row of underscores."""
    if item.kind != "Str" or "____" not in item.text:
        return None
    inlines = []
    for part in filter(None, _GAP.split(item.text)):
        if _GAP.fullmatch(part):
            inlines += [span("blank", []) for _ in range(max(1, round(len(part) / 8)))]
        else:
            inlines.append(node("Str", part))
    return inlines


def _arranged(cells: list[Cell]) -> list[Cell]:
    """With each cell tagged `beside` next to the one before."""
    arranged: list[Cell] = []
    for cell in cells:
        if "beside" in cell.tags and arranged:
            columns = [div("column", arranged[-1].blocks), div("column", cell.blocks)]
            arranged[-1].blocks = [div("beside", columns, widths="2 1.1")]
        elif cell.blocks:
            arranged.append(cell)
    return arranged
