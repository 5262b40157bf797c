"""Results as LaTeX for somebody's own manuscript."""

import re
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

from hatlib.hats.game import Solution
from hatlib.hats.matrix import DecisionMatrix
from hatlib.inputs import quote
from hatlib.views.formulas import split_outside_brackets, tex
from hatlib.views.hat_display import claim, evidence_text

_NARROW_LINE = 165  # points: one column of two, less room for a left side such as "Ψ(9, p) ="
_SHORT_SET = 8
_FRACTION = re.compile(r"\\frac\{((?:[^{}]|\{[^{}]*\})*)\}\{([^{}]*)\}")


def latex(value: object, *, narrow: bool = False) -> str:
    """LaTeX for a matrix, a set, a solution, an exact number or a formula such as Ψ.

    A number, a set or a formula is mathematics, without dollar signs. A matrix or a solution is
    text. `narrow` breaks a formula to fit one column of two.
    """
    if isinstance(value, DecisionMatrix):
        return value.latex()
    if isinstance(value, Solution):
        return _solution(value)
    if getattr(value, "is_Piecewise", False):
        return _cases(value, narrow)
    if hasattr(value, "free_symbols") or _is_a(Real, value):
        lines = _lines(tex(value)) if narrow else [tex(value)]
        if len(lines) == 1:
            return lines[0]
        return "\\begin{aligned}[t]\n&" + " \\\\\n&".join(lines) + "\n\\end{aligned}"
    if isinstance(value, tuple | list | set | frozenset) and all(_is_a(Integral, n) for n in value):
        return _set(value)
    raise ValueError(
        f"cannot set {quote(value)} as LaTeX; give one decision matrix, set of configurations, "
        "solution, number or sympy formula"
    )


def _is_a(kind: type, value: object) -> bool:
    return isinstance(value, kind) and not isinstance(value, bool)


def _set(members: Collection[int]) -> str:
    comma = ", " if len(members) <= _SHORT_SET else r",\allowbreak "  # TeX breaks no list itself
    return r"\{" + comma.join(map(str, sorted(members))) + r"\}"


def _solution(best: Solution) -> str:
    rows = best.game.rows
    if best.game.colours == 2:
        chances = [tex(row[0]) for row in rows]
    else:
        chances = [f"({', '.join(map(tex, row))})" for row in rows]
    name = "p" if best.game.colours == 2 else r"\mathbf{p}"
    if len(set(rows)) == 1:
        odds = f"${name} = {chances[0]}$"
    else:
        odds = ", ".join(f"${name}_{{{i}}} = {chance}$" for i, chance in enumerate(chances, 1))
    return (
        f"With $N = {best.game.players}$ and {odds}, {claim(best)}\n"
        f"(\\emph{{{best.evidence}}}: {evidence_text(best)}).\n"
        f"The team loses on ${_set(best.adequate_set)}$.\n\n"
        f"\\begin{{center}}\n{latex(best.matrix)}\\end{{center}}\n"
    )


def _cases(formula: Any, narrow: bool) -> str:
    rows = []
    for (piece, _), where in zip(formula.args, _ranges(formula), strict=True):
        if narrow:
            rows.append(r" \\ ".join(_lines(tex(piece))) + rf" \\ \hfill {where}")
        else:
            rows.append(f"{tex(piece)} & {where}")
    gap = " \\\\[1ex]\n" if narrow else " \\\\\n"
    return "\\begin{cases}\n" + gap.join(rows) + "\n\\end{cases}"


def _ranges(formula: Any) -> list[str]:
    """Where each piece holds. sympy keeps only the upper ends, and p runs from 0 to 1."""
    import sympy

    *early, last = (condition for _, condition in formula.args)
    p = sympy.Symbol("p")
    if last is sympy.true and all(
        isinstance(when, sympy.Le) and when.lhs == p and when.rhs.is_number for when in early
    ):
        ends = ["0", *(tex(when.rhs) for when in early), "1"]
        return [rf"{low} \le p \le {high}" for low, high in zip(ends, ends[1:], strict=False)]
    return [r"\text{otherwise}" if when is sympy.true else tex(when) for when in (*early, last)]


def _lines(formula: str) -> list[str]:
    """A formula, broken if it is too wide: before a sign, and after each comma, as in a maximum."""
    if _width(formula) <= _NARROW_LINE:
        return [formula]
    lines = []
    for entry in split_outside_brackets(_with_long_brackets_open(formula), "(?<=,) "):
        first, *terms = split_outside_brackets(entry, " (?=[-+] )")
        lines.append(first)
        for term in terms:
            if _width(lines[-1] + term) > _NARROW_LINE:
                lines.append(r"\quad {}" + term)
            else:
                lines[-1] += " " + term
    return [line.replace(r"\frac", r"\tfrac") for line in lines] if len(lines) > 1 else [formula]


def _with_long_brackets_open(formula: str) -> str:
    r"""A line cannot end between \left and \right, so long brackets get a fixed size."""
    opened: list[int] = []
    for found in re.finditer(r"\\left\b|\\right\b", formula):
        if found[0] == r"\left":
            opened.append(found.end())
        elif _width(inside := formula[opened.pop() : found.start()]) > _NARROW_LINE / 2:
            rebracketed = formula.replace(rf"\left{inside}\right", rf"\bigl{inside}\bigr")
            return _with_long_brackets_open(rebracketed)
    return formula


def _width(formula: str) -> float:
    """Roughly, in points, in type of 10 points with small fractions."""

    def signs(text: str) -> int:
        return len(re.sub(r"\\[a-z]+|[\s^{}]", "", text))

    fractions = sum(4 * max(map(signs, parts)) + 3 for parts in _FRACTION.findall(formula))
    rest = _FRACTION.sub("", formula)
    return fractions + 5 * signs(rest) + 7 * len(re.findall("[-+]", rest))
