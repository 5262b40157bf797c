"""The stretches of a text that exact marks set apart: in any text, in code, and in HTML."""

import ast
import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from hatpaper.reading.grid import is_hidden

CELL_END = "\n\x1e\n"  # between the cells, when they are searched as one text
ANSWER_NAMES = {"key", "answer", "answers", "solution", "solutions"}  # of tags and HTML classes


class Kind(IntEnum):
    """What a stretch is. Where two overlap, the later kind holds."""

    SHARED = 0
    UNSEEN = 1  # Jupyter does not show it, but a pupil could read it in the source
    INLINE = 2  # an answer that the key shows where it stands
    BLOCK = 3  # an answer that the key sets apart
    ASIDE = 4  # notes and tests, which leave no gap to fill
    MARK = 5  # never printed


class Stretch(NamedTuple):
    start: int
    end: int
    kind: Kind


TAG = re.compile(
    r"""<(?P<closes>/?)(?P<name>[^\W\d][\w-]*)(?=[\s/>])
        (?P<rest>(?:"[^"<]*"|'[^'<]*'|[^>\x1e])*+)>""",
    re.VERBOSE,
)
ATTRIBUTE = re.compile(r"""\s*([\w:-]+)(?:\s*=\s*("[^"]*"|'[^']*'|[^\s>]+))?""")
COMMENT = re.compile(r"<!--[^\x1e]*?(?:-->|(?=\x1e)|\Z)|^\[[^]\n]*\]: *(?:#|<>) .*", re.MULTILINE)

_REGION = r"SOLUTIONS?|ANSWERS?|(?:HIDDEN[ _-]+)?TESTS?|MARK[ _-]+SCHEME|IGNORE"
_EDGE = rf"(?:BEGIN|END)[ \t\xa0_-]+(?:{_REGION})(?:[ ]NO[ ]PROMPT)?"
# In capitals an edge may stand anywhere. In small letters it must be alone on its line.
_BOUNDARY = re.compile(
    rf"""^[^\w\n]*(?i:{_EDGE})[^\w\n]*$
       | (?:<!--|[#=*_%]+)?[ ]*(?<![A-Za-z]){_EDGE}(?![A-Za-z])[ ]*(?:-->|[#=*_:]+)?
       | \\(?:begin|end)\{{(?:solution|answer)\w*\}}""",
    re.VERBOSE | re.MULTILINE,
)
_SOLUTION_LINE = re.compile(r"#+ *(?:(?i:solution( no prompt)?)[ #:]*$|SOLUTION\b)", re.MULTILINE)
_TEST_CELL = re.compile(r"\A\s*#+ *(hidden|(hidden )?tests?|ignore)[ #]*(\n|$)", re.IGNORECASE)
_PROMPT = re.compile(r"^.*# *BEGIN PROMPT(?s:.*?)# *END PROMPT.*\n?", re.MULTILINE)
_CODE_SPAN = re.compile(r"(?P<ticks>`+)(?!\{|`)[^\x1e]+?(?P=ticks)")
_VOID = {"br", "hr", "img", "input", "col", "embed", "source", "wbr"}


def regions(text: str) -> Iterator[Stretch]:
    """Each BEGIN and END, and what lies between them."""
    for opening, closing in _edges(text):
        if opening and closing:
            is_aside = re.search("test|scheme|ignore", opening[0], re.IGNORECASE)
            yield Stretch(opening.start(), closing.start(), Kind.ASIDE if is_aside else Kind.BLOCK)
            yield from (Stretch(*_with_its_line(edge), Kind.MARK) for edge in (opening, closing))


def unpaired(text: str) -> list[re.Match[str]]:
    """Each BEGIN that has no END, and each END that has no BEGIN."""
    return [edge for pair in _edges(text) if None in pair for edge in pair if edge]


def in_code(code: str) -> Iterator[Stretch]:
    """Otter's marks: a first line that makes the cell a test, and # SOLUTION on a statement."""
    if _TEST_CELL.match(code):
        yield Stretch(0, len(code), Kind.ASIDE)
    for mark in _SOLUTION_LINE.finditer(_BOUNDARY.sub(_spaces, code)):
        yield Stretch(*_solved(code, mark), Kind.BLOCK)


def has_marks(source: str) -> bool:
    return bool(_BOUNDARY.search(source) or _SOLUTION_LINE.search(source))


def without_marks(code: str) -> str:
    """A solution's code as the key prints it."""
    lines = []
    for line in _PROMPT.sub("", _TEST_CELL.sub("", code)).split("\n"):
        bare = _BOUNDARY.sub("", line)
        if (mark := _SOLUTION_LINE.search(bare)) and mark.end() == len(bare):
            bare = bare[: mark.start()]
        if bare.strip() or not line.strip():
            lines.append(bare.rstrip())
    return "\n".join(lines).strip()


def in_html(text: str) -> Iterator[Stretch]:
    """Comments and hidden elements, <details>, and the elements of an answer's class."""
    for comment in COMMENT.finditer(without_code(text)):
        yield Stretch(*comment.span(), Kind.MARK if _BOUNDARY.search(comment[0]) else Kind.UNSEEN)
        text = text[: comment.start()] + _spaces(comment) + text[comment.end() :]
    for tag in TAG.finditer(text):
        if tag["closes"] or text.endswith("`", 0, tag.start()):
            continue
        name = tag["name"].lower()
        given = {key.lower(): value for key, value in ATTRIBUTE.findall(tag["rest"])}
        is_answer = ANSWER_NAMES & set(given.get("class", "").strip("\"'").lower().split())
        if is_answer and name in ("td", "th"):  # the table keeps its columns
            yield Stretch(tag.end(), _closing(tag)[0], Kind.INLINE)
            for each in ATTRIBUTE.finditer(text, *tag.span("rest")):
                if each[1].lower() not in ("style", "colspan", "rowspan"):
                    yield Stretch(*each.span(), Kind.UNSEEN)
        elif is_answer or name == "details":
            yield Stretch(tag.start(), _closing(tag)[1], Kind.INLINE)
        elif name == "script" or is_hidden(given):
            end = _closing(tag)[1]
            if not re.search(r"\\(def|newcommand)", text[tag.end() : end]):
                yield Stretch(tag.start(), end, Kind.UNSEEN)


def without_code(markdown: str) -> str:
    """With as many other letters in place of whatever stands in backticks."""
    return _CODE_SPAN.sub(lambda code: "x" * len(code[0]), markdown)


def parsed(code: str) -> ast.Module | None:
    try:
        return ast.parse(re.sub(r"(?m)^( *)[%!].*", r"\1pass", code))
    except SyntaxError:
        return None


def _edges(text: str) -> Iterator[tuple[re.Match[str] | None, re.Match[str] | None]]:
    opened = []
    for edge in _BOUNDARY.finditer(text):
        if "begin" in edge[0].lower():
            opened.append(edge)
        else:
            yield opened.pop() if opened else None, edge
    yield from ((edge, None) for edge in opened)


def _with_its_line(edge: re.Match[str]) -> tuple[int, int]:
    """Where an edge starts and ends, with the rest of its line if that is empty."""
    before = edge.string[: edge.start()].rpartition("\n")[2]
    after = edge.string[edge.end() :].partition("\n")[0]
    if (before + after).strip():
        return edge.span()
    return edge.start() - len(before), edge.end() + len(after)


def _solved(code: str, mark: re.Match[str]) -> tuple[int, int]:
    """The statement that has the mark, but for the name that it assigns to; or else the cell."""
    line = code.count("\n", 0, mark.start()) + 1
    parts = ast.walk(tree) if (tree := parsed(code)) else ()
    around = [
        p for p in parts if isinstance(p, ast.stmt) and p.lineno <= line <= (p.end_lineno or 0)
    ]
    if not around or not code[: mark.start()].rpartition("\n")[2].strip():
        return 0, len(code)
    inner = min(around, key=lambda part: (-part.lineno, part.col_offset))
    lines = code.split("\n")
    kept = r" *(?:[\w, ]+(?::[^=]+)?=(?!=) *)?" if "NO PROMPT" not in code[mark.start() :] else " *"
    start = len("".join(f"{each}\n" for each in lines[: inner.lineno - 1]))
    end = len("\n".join(lines[: inner.end_lineno]))
    return start + len(re.findall(kept, lines[inner.lineno - 1])[0]), end


def _closing(tag: re.Match[str]) -> tuple[int, int]:
    """Where an element's closing tag starts and ends. With none, it fills its cell."""
    name, text = tag["name"].lower(), tag.string
    if name in _VOID or (tag["rest"].endswith("/") and "<svg" in text):
        return tag.end(), tag.end()
    depth = 1
    for other in TAG.finditer(without_code(text), tag.end()):
        if other["name"].lower() == name:
            depth += -1 if other["closes"] else 1
        if depth == 0:
            return other.span()
    cell_end = (text + CELL_END).index(CELL_END, tag.start())
    return cell_end, cell_end


def _spaces(found: re.Match[str]) -> str:
    return " " * len(found[0])
