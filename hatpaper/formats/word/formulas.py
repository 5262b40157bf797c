"""Formulas in the forms that Word and LibreOffice both set."""

import re

from hatpaper.reading.arrays import Array, rewrite_arrays
from hatpaper.reading.old_tex import GROUP
from hatpaper.reading.tree import Node

# LibreOffice wants a cell to begin with an operand, and reads a bare | as "or".
_NOTHING = "\\text{\N{ZERO WIDTH SPACE}}"
_BAR = re.compile(r"(?P<other>\\(?:left|right|middle)\s*\||\\text\w*\{[^}]*\}|\\.|\{[lcr|]+\})|\|")
# It also fails on a power whose base is only the closing bracket.
_BASE = re.compile(
    rf"""\\left\s*\( | \\text\w*{GROUP}
      | (?P<base>\((?:{GROUP}|\([^(){{}}&]*\)|[^(){{}}&])*+\)(?=\s*[_^]))""",
    re.VERBOSE,
)


def for_word(tex: str) -> str:
    tex = tex.replace(r"\tfrac", r"\frac")  # pandoc would write a + b/c for (a + b)/c
    tex = re.sub(r"\\[lr]?vert\b", "|", tex)
    tex = re.sub(r"\\[bB]igg?[lrm]?\b\s*\.?", "", tex)
    tex = rewrite_arrays(_BASE.sub(_whole_base, tex), _as_matrix)
    return _BAR.sub(lambda found: found["other"] or r"\text{|}", tex)


def has_rules(item: Node) -> bool:
    return item.kind == "Math" and bool(re.search(r"\\hline|\{array\}\{[lcr]*\|", item.text))


def _whole_base(found: re.Match[str]) -> str:
    if not found["base"]:
        return found[0]
    inside = _BASE.sub(_whole_base, found["base"][1:-1])
    return f"{{({inside})}}"


def _as_matrix(array: Array) -> str:
    array.fill_rows()
    array.rows = [list(map(_with_operand, row)) for row in array.rows]
    array.rules = set()  # a last one would leave an empty row
    if array.kind == "aligned":  # with a spare letter, or pandoc sees aligned equations again
        array.kind, array.columns = "array", ("rl" * array.width)[: array.width] + "c"
    return str(array)


def _with_operand(cell: str) -> str:
    return cell if re.match(r"\s*\w", cell) else _NOTHING + cell
