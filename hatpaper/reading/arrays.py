"""The arrays of a formula: their rows, columns and rules, which pandoc does not keep whole."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from hatpaper.reading.old_tex import GROUP, INSIDE
from hatpaper.reading.pandoc import Unprintable

_BEGIN = re.compile(
    rf"""\\begin\s*\{{(?P<kind>(?P<with_columns>array|alignat|alignedat)|[a-zA-Z]+)\*?\}}
        (?:\[[tbc]\])?(?(with_columns)\s*\{{(?P<columns>{INSIDE})\}})""",
    re.VERBOSE,
)
_TOKEN = re.compile(
    rf"\\\\(?:\[[-\d. ]+[a-z]{{2}}\])?|\\(?:begin|end)\s*{GROUP}|{GROUP}|\\[a-zA-Z]+|\\.|.",
    re.DOTALL,
)
_REPEATED = re.compile(rf"\*\{{?(?P<times>\d\d?)\}}?\{{(?P<columns>{INSIDE})\}}")  # *{3}{c}
_LINES = r"align(ed)?(at)?|flalign|split|eqnarray|gather(ed)?|multline|equation|displaymath"
FENCES = {
    "matrix": (".", "."),
    "smallmatrix": (".", "."),
    "pmatrix": ("(", ")"),
    "bmatrix": ("[", "]"),
    "Bmatrix": (r"\{", r"\}"),
    "vmatrix": ("|", "|"),
    "Vmatrix": (r"\|", r"\|"),
    "cases": (r"\{", "."),
    "dcases": (r"\{", "."),
    "rcases": (".", r"\}"),
}
# What a kind may have in every format. With more, or with rules, it becomes a fenced array.
_MOST_COLUMNS = {"cases": 2, "dcases": 0, "rcases": 0}  # else 10


@dataclass
class Array:
    kind: str  # its environment
    columns: str  # such as c|cc, in an environment that takes them
    rows: list[list[str]] = field(default_factory=lambda: [[""]])
    ends: list[str] = field(default_factory=list)  # the line breaks, such as \\[2pt]
    rules: set[int] = field(default_factory=set)  # how many rows lie above each \hline

    @property
    def width(self) -> int:
        return max(map(len, self.rows))

    @property
    def alignments(self) -> str:
        return self.columns.replace("|", "")

    @property
    def bars(self) -> set[int]:
        """How many columns lie to the left of each upright rule."""
        before = (self.columns[:at] for at, letter in enumerate(self.columns) if letter == "|")
        return {len(letters.replace("|", "")) for letters in before}

    def fill_rows(self) -> None:
        """Give each short row empty cells at its end."""
        self.rows = [row + [""] * (self.width - len(row)) for row in self.rows]

    def __str__(self) -> str:
        text = f"{{{self.columns}}}" if self.kind == "array" else ""
        for y, (row, end) in enumerate(zip(self.rows, [*self.ends, ""], strict=True)):
            line = "&".join(row)
            if y in self.rules:
                text += r" \hline "
            if line.lstrip().startswith(("[", "*")):
                text += "{}"  # or the line break before it would take it as an option
            text += line + end
        if len(self.rows) in self.rules:
            text += r" \\ \hline "
        return rf"\begin{{{self.kind}}}{text}\end{{{self.kind}}}"


def rewrite_arrays(tex: str, rule: Callable[[Array], str]) -> str:
    """The formula with each array, innermost first, replaced by what the rule returns."""
    for opening in reversed(list(_BEGIN.finditer(tex))):
        array, end = _read(opening, tex)
        tex = tex[: opening.start()] + rule(array) + tex[end:]
    return tex


def with_plain_arrays(tex: str, inline: bool) -> str:
    """With only those environments that may stand anywhere in a formula, in every format."""
    whole = rf"\begin{{formula}} {tex} \end{{formula}}"  # for the line breaks outside any array
    return rewrite_arrays(whole, partial(_plain_array, inline)).strip()


def _plain_array(inline: bool, array: Array) -> str:
    if array.kind == "formula" and inline:  # where JupyterLab breaks no line
        return r"\;".join("&".join(row) for row in array.rows)
    if array.kind == "formula" or re.fullmatch(_LINES, array.kind):
        return _plain_lines(array)
    if array.kind == "array":
        array.columns = _columns(array.columns)
        array.columns += "c" * (array.width - len(array.alignments))
        return str(array)
    if array.kind not in FENCES:
        raise Unprintable(f"the environment {array.kind} cannot be printed; use an array")
    if not array.rules and array.width <= _MOST_COLUMNS.get(array.kind, 10):
        return str(array)
    left, right = FENCES[array.kind]
    alignment = "l" if "cases" in array.kind else "c"
    array.kind, array.columns = "array", alignment * array.width
    return rf"\left{left}{array}\right{right}"


def _plain_lines(array: Array) -> str:
    if array.kind == "eqnarray":  # it has a column for the relation, which aligned has not
        array.rows = [[first, "".join(rest)] for first, *rest in array.rows]
    if array.width == len(array.rows) == 1:
        return array.rows[0][0]
    array.kind = "aligned" if array.width > 1 else "gathered"
    array.rules = set()
    return str(array)


def _read(opening: re.Match[str], tex: str) -> tuple[Array, int]:
    """An array, and the place where it ends."""
    array = Array(opening["kind"], opening["columns"] or "")
    depth = 0  # of the arrays inside it
    for match in _TOKEN.finditer(tex, opening.end()):
        token = match[0]
        if re.match(r"\\begin\b", token):
            depth += 1
        elif re.match(r"\\end\b", token):
            depth -= 1
        if depth < 0:
            if array.ends and not "&".join(array.rows[-1]).strip():  # it ends with a line break
                del array.rows[-1], array.ends[-1]
            return array, match.end()
        if depth == 0 and token == "&":
            array.rows[-1].append("")
        elif depth == 0 and token.startswith("\\\\"):
            array.rows.append([""])
            array.ends.append(token)
        elif depth == 0 and token in (r"\hline", r"\hdashline"):
            array.rules.add(len(array.ends))
        else:
            array.rows[-1][-1] += token
    raise Unprintable("a \\begin in one of its formulas has no \\end; add it")


def _columns(given: str) -> str:
    """As l, c, r and |."""
    written_out = _REPEATED.sub(lambda found: found["columns"] * int(found["times"]), given)
    letters = re.sub(GROUP, "", written_out)  # without widths, as in p{2cm}
    return re.sub("[^lcr|]", "", letters.translate(str.maketrans("pmb:", "lll|")))
