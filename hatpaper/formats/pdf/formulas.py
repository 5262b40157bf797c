"""What pandoc would lose on the way from TeX to Typst, as calls that pass it in markers."""

import re
from functools import partial
from itertools import zip_longest

from hatpaper.reading.arrays import FENCES, Array, rewrite_arrays
from hatpaper.reading.markers import marker
from hatpaper.reading.old_tex import ARGUMENT, GROUP

_FENCE = r"\s*(\\[a-zA-Z]+|\\?.)"
_BAR, _BARS = r"(?:\||\\[lr]?vert\b)", r"(?:\\\||\\[lr]?Vert\b)"
# In order. What is between « and » is Typst; common.typ has the functions that it lacks.
_CALLS = {
    rf"([_^])\s*({_BARS}|{_BAR}|\\[&!])": r"\1{\2}",  # a marker has several letters
    r"\\(boxed|phantom)(?![a-zA-Z])" + ARGUMENT: r"{«\1(» \2 «)»}",
    r"\\mathscr" + ARGUMENT: r"{«scr(» \1 «)»}",
    r"\\dfrac" + 2 * ARGUMENT: r"{«large(» \\frac \1 \2 «)»}",
    r"\\tfrac" + 2 * ARGUMENT: r"{«modest(» \\frac \1 \2 «)»}",
    r"^\\displaystyle\b(.*)": r"«large(» {\1} «)»",
    r"\\(?:overset|stackrel)" + 2 * ARGUMENT: r"{«limits(» \2 «)»^{\1}}",
    r"\\underset" + 2 * ARGUMENT: r"{«limits(» \2 «)»_{\1}}",
    r"\\operatorname\*" + ARGUMENT: r"«op(limits: #true, » \\mathrm \1 «)»",
    r"\\operatorname" + ARGUMENT: r"«op(» \\mathrm \1 «)»",
    r"(\\[a-zA-Z]+)\s*\\limits\b": r"«limits(» \1 «)»",
    r"\\x((?:left|right)arrow)\s*(?:\[([^]]*)\])?"
    + ARGUMENT: r"{«stretch(» \\\1 «)»_{\2\\,}^{\3}}",
    r"\\left\b" + _FENCE: r"{«lr(» \\fence \1 ",
    r"\\right\b" + _FENCE: r"\\fence \1 «)»}",
    r"\\middle\b" + _FENCE: r"«mid(» \\fence \1 «)»",
    r"\\fence \.": "«zws »",
    r"\\fence " + _BARS: "«bar.v.double »",
    r"\\fence " + _BAR: "«bar.v »",
    r"\\fence \\?([][(){}])": r"«\\\1 »",
    r"\\fence ": "",
    r"(?:\\[bB]igg?[lr]?\s*)?" + _BARS: '«class("normal", bar.v.double)»',
    r"(?:\\[bB]igg?[lr]?\s*)?" + _BAR: '«class("normal", bar.v)»',
    r"\\text\{,\}": r'«class("normal", comma)»',
    r"\\!": "«#h(-0.17em) »",
    r"\\&": "«amp »",
}
# Each passes over text, and over a command that it does not want.
_PATTERNS = {
    re.compile(rf"(?:{command})|(?P<other>\\text[a-z]*\s*{GROUP}|\\.)", re.DOTALL): call
    for command, call in _CALLS.items()
}


def for_typst(tex: str) -> str:
    """A formula for pandoc. The note of each marker in it is Typst, to be put in its place."""
    tex = rewrite_arrays(tex, _array)
    for pattern, call in _PATTERNS.items():
        while (changed := pattern.sub(partial(_call, call), tex)) != tex:  # one may hold another
            tex = changed
    return tex


def _call(call: str, found: re.Match[str]) -> str:
    if found["other"]:
        return found[0]
    tex, *rest = call.split("«")
    written = found.expand(tex)
    for part in rest:
        typst, _, tex = part.partition("»")
        written += marker(f" {found.expand(typst)}") + found.expand(tex)
    return written


def _array(array: Array) -> str:
    array.fill_rows()
    rows = "".join(marker(" , ").join(_cells(array, row)) + marker(" ; ") for row in array.rows)
    opening = f' arranged(#"{array.kind}", #{_listed(array.rules)}, #{_listed(array.bars)} ; '
    tex = "{" + marker(opening) + rows + marker(")") + "}"
    left, right = FENCES.get(array.kind, (".", "."))
    return tex if left == "." else rf"\left{left}{tex}\right{right}"


def _cells(array: Array, row: list[str]) -> list[str]:
    point = marker(" & ")  # what is before it in a cell is set flush right, and the rest left
    cells = [f"{{{cell}}}" for cell in row]
    if array.kind == "aligned":  # each two columns meet at a point
        pairs = zip_longest(cells[::2], cells[1::2], fillvalue="")
        return [left + point + right for left, right in pairs]
    sides = "ll" if array.kind == "cases" else array.alignments
    for x, side in enumerate(sides[: len(cells)]):
        if side == "l":
            cells[x] = point + cells[x]
        elif side == "r":
            cells[x] += point
    return cells


def _listed(places: set[int]) -> str:
    return "(" + "".join(f"{place}," for place in sorted(places)) + ")"
