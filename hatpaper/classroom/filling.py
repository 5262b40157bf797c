"""What a handout's text leaves open: its fields, its questions' numbers, and the code's words."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from nbformat import NotebookNode

from hatlib.inputs import nearest, quote
from hatlib.views.wording import FIELD, FIELD_LIST, read_fields
from hatpaper.classroom.answers.marked import (
    ANSWERS,
    KEY,
    SHARED_ONLY,
    STRETCH,
    holds,
    replaced,
    texts_of,
)
from hatpaper.reading.cells import warn
from hatpaper.reading.markers import MARKER_LETTERS
from hatpaper.running.notebook_file import Numbered, cell_name, tags

SHORT = "short-answer"

_MARKDOWN = ["text/markdown"]
_MENTION = re.compile(r"\{\{(q:[\w-]+)\}\}", re.IGNORECASE)
_LANGUAGE = re.compile(r"[A-Za-z]{2,3}(-[A-Za-z]{2})?")
# A numbered item, unless it is in code or an answer, or a sentence only happens to wrap there.
_QUESTION = re.compile(
    rf"""```.*?``` | \$\$.*?\$\$ | <!--.*?--> | {STRETCH.pattern}
      | (?:\A|(?<=\n\n))(?:[^\W\d][^\n{MARKER_LETTERS}`$<]*\n)+(?!1[.)])\d+
      | ^[ ]{{0,2}}(?P<number>\d{{1,9}})
        (?P<item>[.)][ ][^\n{MARKER_LETTERS}]*(?:\n+[ ]{{3}}[^\n{MARKER_LETTERS}]*)*)""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)


def read_words(cells: Sequence[NotebookNode], path: Path) -> dict[str, str]:
    """The table in the cell tagged `words`: what the code says, and what to print for it."""
    words = {}
    for number, cell in enumerate(cells, 1):
        if "words" not in tags(cell):
            continue
        for line in cell.source.splitlines():
            if not (row := re.match(r"\s*\|?\s*`(.+?)`\s*\|(.*?)\|?\s*$", line)):
                continue
            english, printed = row[1], row[2].strip()
            if unknown := set(FIELD.findall(printed)) - set(FIELD.findall(english)):
                raise ValueError(
                    f"{cell_name(path, number, cell.source)}: `{english}` has no field "
                    f"{{{{{min(unknown)}}}}}; leave what is in double braces as it was"
                )
            if english == "language code" and not _LANGUAGE.fullmatch(printed):
                raise ValueError(
                    f"{cell_name(path, number, cell.source)}: {quote(printed)} is not a language "
                    "code; give one like es or pt-BR"
                )
            words[english] = printed
    return words


def fill_fields(cells: Sequence[Numbered], path: Path) -> None:
    """Take the lists of fields out of the outputs, and put their values in the text below."""
    shared: dict[str, str] = {}
    secret: dict[str, str] = {}

    def value(place: str, for_key: bool, field: re.Match[str]) -> str:
        known = shared | secret if for_key else shared
        if field[1] in known:
            return known[field[1]]
        if field[1] in secret:
            raise ValueError(f"{place}: {field[0]} is an answer; tag this cell key, or take it out")
        if not (shared or secret) or re.search(r"[\w}^]$", field.string[: field.start()]):
            return field[0]  # braces of TeX, or a notebook without fields
        close = nearest(field[1], known)
        mend = f"did you mean {{{{{close}}}}}?" if close else "keep the names in double braces"
        raise ValueError(f"{place}: no cell above gives {field[0]} a value; {mend}")

    for number, cell in cells:
        for_key = KEY in tags(cell)
        if cell.cell_type == "markdown":
            place = cell_name(path, number, replaced(cell.source, {}))
            FIELD.sub(partial(value, place, False), replaced(cell.source, SHARED_ONLY))
            cell.source = FIELD.sub(partial(value, place, True), cell.source)
        for output in cell.get("outputs", ()):
            if given := read_fields(text := output.get("data", {}).get("text/markdown", "")):
                short = given.pop("short", None) if for_key else None
                for name, marked in given.items():
                    is_secret = for_key or holds(marked, *ANSWERS)
                    (secret if is_secret else shared)[name] = replaced(marked, {})
                kept = "" if short is None else f'\n\n<div class="{SHORT}">\n\n{short}\n\n</div>'
                output.data["text/markdown"] = FIELD_LIST.sub("", text) + kept


def number_questions(cells: Sequence[Numbered], path: Path, renumber: bool) -> list[int]:
    """Count the questions through, and put a question's number for {{q:plan}}.

    For each cell, give the last question that has been asked.
    """
    typed = [
        found["number"]
        for _, cell in cells
        for holder, name in _asking(cell)
        for found in _QUESTION.finditer(holder[name])
    ]
    renumber = renumber or set(typed) <= {"1", None}
    numbers: dict[str, int] = {}
    asked = [0]

    def counted(cell: NotebookNode, found: re.Match[str]) -> str:
        if not found["number"]:
            return found[0]
        asked[-1] = asked[-1] + 1 if renumber else int(found["number"])
        numbers.update({tag: asked[-1] for tag in tags(cell) if tag not in numbers})
        wider = " " * (len(str(asked[-1])) - len(found["number"]))
        return str(asked[-1]) + found["item"].replace("\n ", f"\n {wider}")

    def mentioned(place: str, mention: re.Match[str]) -> str:
        if (tag := mention[1].lower().replace("_", "-")) not in numbers:
            warn(place, f"no question is tagged {mention[1]}, so its number prints as ?")
        return str(numbers.get(tag, "?"))

    for _, cell in cells:
        asked.append(asked[-1])
        for holder, name in _asking(cell):
            holder[name] = _QUESTION.sub(partial(counted, cell), holder[name])
    for number, cell in cells:
        place = cell_name(path, number, replaced(cell.source, {}))
        for holder, name in texts_of(cell, _MARKDOWN):
            holder[name] = _MENTION.sub(partial(mentioned, place), holder[name])
    return asked[1:]


def _asking(cell: NotebookNode) -> list[tuple[dict[str, str], str]]:
    """Where a cell keeps the texts that may ask a question."""
    is_asked = not {KEY, "remove-cell", "remove-output"} & set(tags(cell))
    return texts_of(cell, _MARKDOWN) if is_asked else []
