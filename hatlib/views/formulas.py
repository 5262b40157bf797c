"""Exact numbers and formulas as LaTeX."""

import re
from fractions import Fraction
from typing import Any

# A bracket of two terms reads better as (2p - 1) than as (-1 + 2p).
_MINUS_FIRST = re.compile(r"(\\left(?:\(|\|\{))-(\d+) \+ ([\w ]+)(?=\}?\\right)")
_OPENING = re.compile(r"\{|\\(?:left|begin)(?![a-z])")
_CLOSING = re.compile(r"\}|\\(?:right|end)(?![a-z])")


def tex(value: Any) -> str:
    """LaTeX for an exact number or a formula, without dollar signs. Powers ascend."""
    if isinstance(value, int | Fraction):
        if value.denominator == 1:
            return str(value)
        sign = "-" if value < 0 else ""
        return rf"{sign}\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"
    import sympy

    if isinstance(value, sympy.Piecewise):
        cases = (
            rf"{tex(formula)} & " + (r"\text{otherwise}" if when is sympy.true else tex(when))
            for formula, when in value.args
        )
        return r"\begin{cases}" + r" \\ ".join(cases) + r"\end{cases}"
    if isinstance(value, sympy.Add) and value.is_number:
        above, below = value.as_numer_denom()
        if below.is_Integer and below != 1:
            return rf"\frac{{{tex(above)}}}{{{below}}}"
        terms = sorted(value.as_ordered_terms(), key=lambda term: bool(term < 0))
        return re.sub(r"\+ - ?", "- ", " + ".join(map(sympy.latex, terms)))
    formula = sympy.latex(value, order="rev-lex" if getattr(value, "free_symbols", ()) else None)
    return _MINUS_FIRST.sub(r"\1\3 - \2", formula)


def split_outside_brackets(formula: str, separator: str) -> list[str]:
    """Its parts between those matches of `separator` at which TeX would let a line end."""
    parts, start = [], 0
    for found in re.finditer(separator, formula):
        part = formula[start : found.start()]
        if len(_OPENING.findall(part)) == len(_CLOSING.findall(part)):
            parts.append(part)
            start = found.end()
    return [*parts, formula[start:]]
