"""Marked cells, and what each side gets of them.

In a marked text, each stretch that is not shared stands between two markers.
"""

import copy
import re
from collections.abc import Iterator, Mapping, Sequence

from nbformat import NotebookNode

from hatpaper.classroom.answers.stretches import Kind, parsed
from hatpaper.reading.markers import marker

KEY = "key"
SOLUTION_CODE = "solution-code"  # the tag of a cell whose code is itself the answer
CODE_GAP = "# YOUR CODE HERE"
ANSWERS = Kind.INLINE, Kind.BLOCK, Kind.ASIDE
SHARED_ONLY = dict.fromkeys([Kind.UNSEEN, *ANSWERS], "")

_OPENS = {kind: marker(kind.name) for kind in Kind}
_KINDS = {opening: kind for kind, opening in _OPENS.items()}
_CLOSE = marker("end")
STRETCH = re.compile(f"({'|'.join(_KINDS)})(.*?){_CLOSE}", re.DOTALL)
_APART = re.compile(f"((?:(?:{_OPENS[Kind.BLOCK]}|{_OPENS[Kind.ASIDE]}).*?{_CLOSE})+)", re.DOTALL)
_PROMPT = re.compile(r"(?m)^.*# *(BEGIN|END) PROMPT.*\n?")
_TEXTS = "text/markdown", "text/html", "text/latex", "image/svg+xml"


def with_marks(text: str, kinds: bytearray) -> str:
    """`kinds` has the kind of each character."""
    marked = ""
    for run in re.finditer(rb"(.)\1*", kinds):
        kind, part = Kind(run[0][0]), text[run.start() : run.end()]
        marked += part if kind == Kind.SHARED else _OPENS[kind] + part + _CLOSE
    return marked


def pieces(cell: NotebookNode) -> Iterator[NotebookNode]:
    """A cell to print, without its marks. Text that is partly an answer becomes several cells."""
    if cell.cell_type == "code":
        yield showing(cell, {Kind.MARK: ""}, keep=True)
        return
    for index, text in enumerate(_APART.split(replaced(cell.source, {Kind.MARK: ""}, keep=True))):
        is_answer = index % 2 == 1
        if replaced(text, {}).strip():
            yield changed(cell, [KEY] if is_answer else [], source=text)


def replaced(text: str, by: Mapping[Kind, str], keep: bool = False) -> str:
    """Marked text with some kinds of stretch replaced. The others stay marked only with `keep`."""
    return STRETCH.sub(lambda found: by.get(_KINDS[found[1]], found[0 if keep else 2]), text)


def showing(cell: NotebookNode, by: Mapping[Kind, str], keep: bool = False) -> NotebookNode:
    """The same for a cell's text, or for its outputs."""
    cell = copy.deepcopy(cell)
    for output in cell.get("outputs", ()) if Kind.INLINE in by else ():
        marked = {kind: text for kind, text in output.get("data", {}).items() if kind in _TEXTS}
        if holds("".join(marked.values()), *ANSWERS):
            output.update(data=marked, metadata={})  # its plain text and its CSV would tell
    for holder, name in texts_of(cell):
        holder[name] = replaced(holder[name], by, keep)
    return changed(cell, source=replaced(cell.source, {})) if cell.cell_type == "code" else cell


def texts_of(cell: NotebookNode, kinds: Sequence[str] = _TEXTS) -> list[tuple[dict[str, str], str]]:
    """Where a cell keeps the texts that it shows."""
    if cell.cell_type != "code":
        return [(cell, "source")]
    shown = (output.get("data", {}) for output in cell.outputs)
    return [(data, kind) for data in shown for kind in kinds if kind in data]


def output_texts(cell: NotebookNode) -> tuple[list[tuple[dict[str, str], str]], list[str]]:
    """What may have a mark in a cell's outputs: where its markup is kept, and its plain texts."""
    rich = [
        (data, kind)
        for data, kind in texts_of(cell)
        if kind != "image/svg+xml" or re.search("(?i)answer|solution", data[kind])  # SVG is long
    ]
    plain = [
        output.get("text") or output.get("data", {}).get("text/plain", "")
        for output in cell.outputs
        if not any(output.get("data") is data for data, _ in rich)
    ]
    return rich, [text.replace("<", "‹") for text in plain]


def shown(cell: NotebookNode) -> str:
    """All that a cell's outputs put on a page, for comparing them."""
    outputs = (each for each in cell.get("outputs", ()) if each.get("name") != "stderr")
    return str([each.get("data") or each.get("text") or each.get("evalue") for each in outputs])


def holds(text: str, *kinds: Kind) -> bool:
    return any(_OPENS[kind] in text for kind in kinds)


def shows(cell: NotebookNode, *kinds: Kind) -> bool:
    """Whether a cell's text, or one of its outputs, holds such a stretch."""
    return any(holds(holder[name], *kinds) for holder, name in texts_of(cell))


def starter(code: str) -> str:
    """Marked code as the pupils get it, with a gap for each solution."""

    def gap(found: re.Match[str]) -> str:
        if _KINDS[found[1]] != Kind.BLOCK:
            return ""
        if found.start() and code[found.start() - 1] in " =\t":
            return f"...  {CODE_GAP}"
        first = found[2].strip("\n")
        indent = first[: len(first) - len(first.lstrip())]
        return f"{indent}...  {CODE_GAP}" if indent else CODE_GAP

    if not STRETCH.sub("", code).strip():
        return CODE_GAP if holds(code, Kind.BLOCK) else ""
    text = _PROMPT.sub("", STRETCH.sub(gap, code))
    if holds(code, *ANSWERS) and not parsed(text):
        return CODE_GAP
    return text.strip("\n")


def changed(cell: NotebookNode, added: Sequence[str] = (), **changes: object) -> NotebookNode:
    """A copy of a cell, with more tags."""
    result = copy.copy(cell)
    result.update(changes, metadata=copy.copy(cell.metadata))
    result.metadata["tags"] = list(dict.fromkeys([*cell.metadata.get("tags", ()), *added]))
    return result
