"""All that a notebook or a handout needs beyond `hatlib` and `hatlib.clue`.

docs/notebooks.md describes each name. This module loads no sympy, pandas or matplotlib.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from hatlib.clue.puzzle import ENVELOPE, ME, make_puzzle
from hatlib.exact import Exact, rounded, sign, tidy
from hatlib.hats.adequate import uncovered
from hatlib.hats.cube import Cube
from hatlib.hats.curves.envelope import pieces
from hatlib.hats.matrix import DecisionMatrix, Rule
from hatlib.hats.sets.listing import counting_bound
from hatlib.inputs import read_choice, read_positive, read_probability, read_whole
from hatlib.views.formulas import tex
from hatlib.views.handout_parts import BLANK, beside, cards, lines, page_break, picture, ruled
from hatlib.views.hat_colours import read_colours
from hatlib.views.hat_display import with_decimal
from hatlib.views.markdown import Text, escape, say
from hatlib.views.references import sources
from hatlib.views.tables import shown, table
from hatlib.views.wording import answer, fields, word

if TYPE_CHECKING:
    from collections.abc import Callable

    from hatlib.views.canvas import Plot

__all__ = [
    "BLANK",
    "ENVELOPE",
    "ME",
    "Cube",
    "DecisionMatrix",
    "Exact",
    "Rule",
    "Text",
    "answer",
    "beside",
    "cards",
    "counting_bound",
    "escape",
    "fields",
    "figure",
    "lines",
    "make_puzzle",
    "page_break",
    "picture",
    "pieces",
    "read_choice",
    "read_colours",
    "read_positive",
    "read_probability",
    "read_whole",
    "rounded",
    "ruled",
    "say",
    "show",
    "shown",
    "sign",
    "sources",
    "table",
    "tex",
    "tidy",
    "uncovered",
    "with_decimal",
    "word",
]


def figure(
    *, caption: str, alt: str, aspect: float = 0.62
) -> Callable[[Callable[..., str | None]], Plot]:
    """Make a function that draws on `ax` into a figure of the same name, for `show`."""
    from hatlib.views import canvas

    return canvas.figure(caption=caption, alt=alt, aspect=aspect)


def show(plot: str | Plot, **parameters: object) -> None:
    """Display a figure and its caption, under its `number` if one is given."""
    from hatlib.views.figure import show as show_figure

    show_figure(plot, **parameters)
