"""Columns, numbers, sets and matrices as plain text."""

import math
import textwrap
import unicodedata
from collections.abc import Sequence

from hatlib.exact import Exact, rational_below
from hatlib.hats.cube import Cube
from hatlib.hats.matrix import DecisionMatrix
from hatlib.views.hat_display import MAX_SHOWN, column_blocks


def aligned(rows: Sequence[Sequence[str]], right: bool = False) -> list[str]:
    """A line for each row, which may be empty. The first column is always flush left."""
    widths = [max(map(_width, column)) for column in zip(*filter(None, rows), strict=True)]
    lines = []
    for row in rows:
        cells: list[str] = []
        for cell, width in zip(row, widths, strict=False):
            gap = " " * (width - _width(cell))
            cells.append(gap + cell if right and cells else cell + gap)
        lines.append("  ".join(cells).rstrip())
    return lines


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


def number_text(number: Exact) -> str:
    return f"{number} ({float(number):.6f})"


def bound_text(bound: Exact) -> str:
    """An upper bound, rounded up so that it stays one."""
    return f"{math.ceil(-rational_below(-bound, 6) * 10**6) / 10**6:.6f}"


def losses_text(cube: Cube, members: Sequence[int]) -> str:
    shown = [f"{member}={cube.word(member).replace(' ', '.')}" for member in members[:MAX_SHOWN]]
    if len(members) > MAX_SHOWN:
        shown.append("... (--json lists all)")
    listed = textwrap.fill(" ".join(shown), 80, initial_indent="  ", subsequent_indent="  ")
    return f"Loses on {len(members)} of {cube.size} configurations:\n{listed}"


def matrix_text(matrix: DecisionMatrix) -> str:
    shown = min(matrix.cube.sights, MAX_SHOWN)
    width = max(len(str(shown)), len(str(matrix.cube.colours))) + 1
    blocks = [
        "\n".join(
            (row[0].rjust(6) + " |" + "".join(c.rjust(width) for c in row[1:])).rstrip()
            for row in block
        )
        for block in column_blocks(matrix.cells())
    ]
    if shown < matrix.cube.sights:
        blocks.append(f"The first {shown} of {matrix.cube.sights:,} S-codes; --save writes all.")
    return "\n\n".join(blocks)
