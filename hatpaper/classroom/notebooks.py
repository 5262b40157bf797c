"""A handout as two notebooks: the students', with a gap for each answer, and the key."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from urllib.parse import unquote

from nbformat import NotebookNode, writes
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_raw_cell

from hatlib.views.markdown import escape
from hatlib.views.wording import FIELD_LIST, KEY_MARK, WORDS_VARIABLE
from hatpaper.classroom.answers.marked import (
    ANSWERS,
    CODE_GAP,
    KEY,
    holds,
    replaced,
    showing,
    shows,
)
from hatpaper.classroom.answers.stretches import Kind
from hatpaper.classroom.filling import SHORT
from hatpaper.classroom.variant import Variant
from hatpaper.formats.printing import Frame
from hatpaper.reading.cells import warn
from hatpaper.reading.outputs import PICTURES, stored_picture
from hatpaper.running.notebook_file import INJECTED, Numbered, cell_name, tags

_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
# Any other tag is the teacher's own note, and might tell.
_KEPT_TAGS = "parameters", "parameter-checks", INJECTED, "skip-execution"
_FOR_PAPER = re.compile(
    rf'<div class="(?:lines|page-break|{SHORT})"[^>]*>\n\n.*?\n\n</div>', re.DOTALL
)


def is_text(cells: Sequence[Numbered]) -> bool:
    """If all of a handout's code is folded away, its notebooks are text, with nothing to run."""
    return all(_is_folded(cell) for _, cell in cells if cell.cell_type == "code")


def notebooks(variant: Variant, words: Mapping[str, str], key: Frame) -> list[bytes]:
    """The students' file and the key's."""
    as_text = is_text(variant.marked)
    gap = f"*{words.get('your answer here', 'Your answer here')}.*"
    students: list[NotebookNode] = []
    for cell in _for_students(variant, as_text, gap):
        repeats_a_gap = students and cell.source == students[-1].source in (gap, CODE_GAP)
        if not repeats_a_gap:
            students.append(cell)
    keyed = list(_for_key(variant, as_text))
    return [_file(students, words, key.title, ""), _file(keyed, words, key.title, key.badge)]


def _for_students(variant: Variant, as_text: bool, gap: str) -> Iterator[NotebookNode]:
    """New cells, which take only their ids and what is named here from the teacher's."""
    gaps = dict.fromkeys(Kind, "") | {Kind.INLINE: r"\_" * 8, Kind.BLOCK: f"\n\n{gap}\n\n"}
    may_fail = False  # since the students' copy lacks a cell that ran
    for index, (number, cell) in enumerate(variant.marked):
        is_solution = holds(cell.source, *ANSWERS)
        ran = cell if as_text else variant.unsolved.get(index, cell)
        if "remove-cell" in tags(cell):
            if cell.cell_type == "code" and not (as_text or is_solution):
                place = cell_name(variant.path, number, cell.source)
                warn(place, "it is in neither notebook, so any cell that needs it will fail there")
            continue
        if cell.cell_type != "code":
            new = _text(replaced(cell.source, gaps), cell)
        elif is_solution and not as_text and ran.source not in (CODE_GAP, ""):
            new = _code(cell, ran, gaps, may_fail)
        elif holds(cell.source, Kind.ASIDE):
            continue
        elif is_solution or KEY in tags(ran):
            may_fail = may_fail or not is_solution
            new = _text(gap) if _is_folded(cell) else iter([new_code_cell(CODE_GAP)])
        elif as_text or shows(ran, *ANSWERS):  # whose source would tell
            may_fail = True
            new = _text(_as_markdown(showing(ran, gaps)))
        else:
            new = _code(cell, ran, gaps, may_fail)
        for each in new:
            each.id = cell.id
            yield each


def _for_key(variant: Variant, as_text: bool) -> Iterator[NotebookNode]:
    """The teacher's cells with their marks, so that the key is safe to print as a handout too."""
    for _, marked in variant.marked:
        cell = showing(marked, {})
        if "remove-cell" in tags(cell):
            continue
        if cell.cell_type == "code" and not as_text:
            yield _tidied(cell)
        elif "sheet" not in tags(cell):
            source = _as_markdown(cell) if cell.cell_type == "code" else cell.source
            for text in _text(source, cell):
                text.id = cell.id
                text.metadata = cell.metadata if cell.cell_type != "code" else {"tags": tags(cell)}
                yield text


def _text(source: str, cell: Mapping[str, Any] = {}) -> Iterator[NotebookNode]:
    source = re.sub(r"\n{3,}", "\n\n", _FOR_PAPER.sub("", source)).strip("\n")
    if source.replace(KEY_MARK, "").strip():
        text = new_raw_cell(source) if cell.get("cell_type") == "raw" else new_markdown_cell(source)
        attached = cell.get("attachments", {})
        if used := {name: attached[name] for name in attached if _is_attached(name, source)}:
            text.attachments = used
        yield text


def _is_attached(name: str, source: str) -> bool:
    return bool(re.search(rf"attachment:{re.escape(name)}(?![\w.-])", unquote(source)))


def _code(
    teachers: NotebookNode, ran: NotebookNode, gaps: Mapping[Kind, str], may_fail: bool
) -> Iterator[NotebookNode]:
    if not ran.source.strip():
        return
    cell = new_code_cell(ran.source)
    if not {KEY, "remove-output"} & set(tags(ran)):
        cell.outputs = _tidied(showing(ran, gaps)).outputs
    for name in "editable", "deletable":
        if ran.metadata.get(name) is False:
            cell.metadata[name] = False
    kept = [tag for tag in tags(teachers) if tag in _KEPT_TAGS]
    has_failed = any(output.output_type == "error" for output in ran.outputs)
    if may_fail or has_failed or "raises-exception" in tags(teachers):
        kept.append("raises-exception")
    if kept:
        cell.metadata["tags"] = kept
    if _is_folded(ran):
        cell.metadata["jupyter"] = {"source_hidden": True}
    yield cell


def _tidied(cell: NotebookNode) -> NotebookNode:
    """Without the outputs that only serve the printing."""
    for data in (output.get("data", {}) for output in cell.outputs):
        if "text/markdown" in data:
            data["text/markdown"] = _FOR_PAPER.sub("", FIELD_LIST.sub("", data["text/markdown"]))
    cell.outputs = [
        each for each in cell.outputs if each.get("data", {}).get("text/markdown", "x").strip()
    ]
    return cell


def _as_markdown(cell: NotebookNode) -> str:
    parts = []
    for output in [] if "remove-output" in tags(cell) else cell.outputs:
        data = output.get("data", {"text/plain": output.get("text", "")})
        if kinds := [kind for kind in ("text/markdown", "text/html", "text/latex") if kind in data]:
            parts.append(data[kinds[0]])
        elif kinds := [kind for kind in PICTURES if kind in data]:
            parts.append(f"![]({stored_picture(kinds[0], data[kinds[0]])})")
        elif output.get("name") != "stderr":
            parts.append(f"```\n{data.get('text/plain', '').rstrip()}\n```")
    return "\n\n".join(parts)


def _is_folded(cell: NotebookNode) -> bool:
    hidden = {"remove-cell", "remove-input", INJECTED} & set(tags(cell))
    return bool(hidden or cell.metadata.get("jupyter", {}).get("source_hidden"))


def _file(cells: list[NotebookNode], words: Mapping[str, str], title: str, badge: str) -> bytes:
    code = [cell for cell in cells if cell.cell_type == "code"]
    said = "".join(cell.source for cell in code)
    if used := {key: word for key, word in words.items() if key != word and key in said}:
        setting = f"import os\n\nos.environ[{WORDS_VARIABLE!r}] = {json.dumps(used)!r}"
        cells.insert(cells.index(code[0]), new_code_cell(setting, id="table-of-words"))
    for cell in (cell for cell in cells if cell.cell_type == "markdown"):
        if heading := re.search(r"^# (.*)", cell.source, re.MULTILINE):
            named = " · ".join(filter(None, [escape(title) or heading[1], badge]))
            cell.source = cell.source.replace(heading[0], f"# {named}", 1)
            break
    for count, cell in enumerate((cell for cell in cells if cell.cell_type == "code"), 1):
        for each in cell, *(output for output in cell.outputs if "execution_count" in output):
            each.execution_count = count
    about = {"kernelspec": _KERNEL, "language_info": {"name": "python"}}
    return f"{writes(new_notebook(cells=cells, metadata=about))}\n".encode()
