"""Exact polynomials and numbers, made ready to plot, and labels for what is plotted."""

from typing import Any

import numpy as np
import sympy
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray

from hatlib.exact import Exact
from hatlib.hats.curves.envelope import pieces
from hatlib.hats.curves.patterns import P
from hatlib.views.formulas import tex

P_LABEL = "$p$, the probability of colour 0"

Floats = NDArray[np.floating]


def values(polynomial: sympy.Expr, p: Floats) -> Floats:
    return np.polyval([float(c) for c in sympy.Poly(polynomial, P).all_coeffs()], p)


def curve(polynomial: sympy.Expr, low: Exact | float, high: Exact | float) -> tuple[Floats, Floats]:
    p = np.linspace(float(low), float(high), 81)
    return p, values(polynomial, p)


def psi_values(players: int, p: Floats) -> Floats:
    return np.asarray(np.max([values(piece.win, p) for piece in pieces(players)], axis=0))


def psi_curve(players: int) -> Floats:
    """Ψ from 0 to 1 as a row of p and a row of wins, with a point at every kink."""
    return np.hstack([curve(piece.win, piece.low, piece.high) for piece in pieces(players)])


def exact_label(number: Exact) -> str:
    """A tick label on one line, such as 25/32 or (√5 − 1)/2."""
    top, bottom = sympy.fraction(sympy.together(number))
    if top.is_Integer:
        return str(number)
    return f"${tex(top)}$" if bottom == 1 else f"$({tex(top)})/{bottom}$"


def label_middle(ax: Axes, text: str, line: ArrayLike, shift: tuple[int, int], **look: Any) -> None:
    """Write beside the middle of a line of (x, y) points, shifted by so many printer's points."""
    middle = tuple(np.median(np.asarray(line), axis=0))
    look = {"ha": "center", "va": "center"} | look
    ax.annotate(text, middle, shift, textcoords="offset points", **look)
