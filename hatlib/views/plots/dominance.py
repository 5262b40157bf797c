"""Which patterns beat which."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import pairwise
from string import ascii_uppercase

from matplotlib.axes import Axes

from hatlib.hats.cube import Pattern, pattern_of
from hatlib.hats.curves.classes import five_player_classes
from hatlib.hats.curves.envelope import HALF
from hatlib.hats.curves.patterns import (
    crossings,
    dominates_by_shifts,
    dominates_on,
    pattern_name,
    shift_survivors,
)
from hatlib.views.canvas import BLUE, GREY, PALE, figure
from hatlib.views.curves import label_middle
from hatlib.views.formulas import tex

_ONE = Fraction(1)


def _arrows(patterns: list[Pattern]) -> Iterator[tuple[Pattern, Pattern, str]]:
    """Arrows from better to worse that imply every shift, and what else the theorem needs."""
    for worse in patterns:
        for better in _closest(worse, patterns, dominates_by_shifts):
            yield better, worse, "S"
    letters = iter(ascii_uppercase)
    unbeaten = []
    survivors = shift_survivors(patterns)
    for worse in sorted(survivors, key=patterns.index):
        if betters := _closest(worse, patterns, lambda a, b: dominates_on(a, b, HALF, _ONE)):
            yield min(betters), worse, next(letters)
        else:
            unbeaten.append(worse)
    for first, second in pairwise(unbeaten):
        yield first, second, next(letters)


def _closest(
    worse: Pattern, patterns: list[Pattern], beats: Callable[[Pattern, Pattern], bool]
) -> list[Pattern]:
    """The patterns that beat `worse`, without those that do so by way of another."""
    betters = [pattern for pattern in patterns if beats(pattern, worse)]
    return [a for a in betters if not any(beats(a, b) for b in betters)]


# Only where the boxes stand, in the order of the classes. The arrows are computed.
_PLACES = [
    *((4.1, 0), (1.6, 0), (0.8, 1), (2.4, 1), (0.8, 2), (2.1, 3)),
    *((-0.1, 3), (3.6, 2), (2.1, 4), (4.3, 3), (3.2, 3), (1.0, 3)),
]


@figure(
    caption="Dominance among the twelve patterns for $1/2 < p < 1$, our rebuild of van Uem's "
    "diagram. An arrow runs from the pattern that loses less. Thin arrows are shifts, and the "
    "five patterns in heavy boxes are those that no shift reaches. A, B and C need algebra. "
    "D changes direction.",
    alt="Arrows lead from 022210 or 024001 to each of the other ten patterns, so only these two "
    "can be best. The arrow between the two turns round at p = 2 − √2.",
    aspect=0.72,
)
def dominance_diagram(ax: Axes) -> None:
    patterns = [pattern_of(5, sets[0]) for sets in five_player_classes().values()]
    at = dict(zip(patterns, _PLACES, strict=True))
    survivors = shift_survivors(patterns)
    boxes = {}
    for pattern, point in at.items():
        heavy = pattern in survivors
        box = {"boxstyle": "round", "fc": PALE if heavy else "white", "lw": 1.3 if heavy else 0.5}
        boxes[pattern] = ax.text(*point, pattern_name(pattern), ha="center", va="center", bbox=box)
    for better, worse, letter in _arrows(patterns):
        turns = crossings(better, worse, HALF, _ONE)
        arrow = {
            "arrowstyle": "<|-|>" if turns else "-|>",
            "color": GREY if letter == "S" else BLUE,
            "lw": 0.7 if letter == "S" else 1.4,
            "patchA": boxes[better].get_bbox_patch(),
            "patchB": boxes[worse].get_bbox_patch(),
        }
        ax.annotate("", at[worse], at[better], arrowprops=arrow)
        ends = [at[better], at[worse]]
        if turns:
            label_middle(ax, f"{letter}: turns at ${tex(turns[0])}$", ends, (0, 8), color=BLUE)
        elif letter != "S":
            points_right = at[worse][0] > at[better][0]
            label_middle(ax, letter, ends, (7, 4) if points_right else (-7, 4), color=BLUE)
    ax.set(xlim=(-0.6, 4.8), ylim=(4.3, -0.45))
    ax.axis("off")
