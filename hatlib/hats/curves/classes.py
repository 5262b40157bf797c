"""The smallest adequate sets of five players, sorted into classes by pattern."""

import re
from fractions import Fraction
from functools import cache

from hatlib.hats.adequate import AdequateSet
from hatlib.hats.cube import Cube, Pattern, pattern_of
from hatlib.hats.curves.patterns import loss_polynomial, pattern_name
from hatlib.hats.sets.listing import smallest_sets
from hatlib.inputs import read_choice


@cache
def five_player_classes() -> dict[str, list[AdequateSet]]:
    """The sets under their patterns' names, in the paper's order: cheapest first at p = 0.55."""
    by_pattern: dict[Pattern, list[AdequateSet]] = {}
    for members in smallest_sets(Cube(5)):
        by_pattern.setdefault(pattern_of(5, members), []).append(members)
    order = sorted(by_pattern, key=lambda pattern: loss_polynomial(pattern)(Fraction(11, 20)))
    return {pattern_name(pattern): by_pattern[pattern] for pattern in order}


def read_class(pattern: object) -> str:
    """A class's name. A leading zero may be lost, as it is when 022210 is typed as a number."""
    digits = re.sub(r"[\s,()\[\]]", "", str(pattern))
    name = digits.zfill(6) if digits.isdigit() else pattern
    return read_choice(name, "pattern", five_player_classes())
