"""The steps behind the hat theorems, which the sections show one by one.

docs/notebooks.md describes each name.
"""

from hatlib.hats.curves.classes import read_class
from hatlib.hats.curves.envelope import minimal_patterns
from hatlib.hats.curves.known import known_sets
from hatlib.hats.curves.patterns import dominates_by_shifts, dominates_on, shift_survivors
from hatlib.hats.curves.three_colours import contenders
from hatlib.hats.proof.stored import certified_players
from hatlib.hats.sets.counts import strategy_counts
from hatlib.hats.sets.listing import completion_count, completions, search_nodes
from hatlib.hats.sets.minimal import minimal_sets
from hatlib.hats.sets.symmetry import cycle_notation, orbit
from hatlib.hats.solvers.bounds import PUBLISHED_LOWER

__all__ = [
    "PUBLISHED_LOWER",
    "certified_players",
    "completion_count",
    "completions",
    "contenders",
    "cycle_notation",
    "dominates_by_shifts",
    "dominates_on",
    "known_sets",
    "minimal_patterns",
    "minimal_sets",
    "orbit",
    "read_class",
    "search_nodes",
    "shift_survivors",
    "strategy_counts",
]
