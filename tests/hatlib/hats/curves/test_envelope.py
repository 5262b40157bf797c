from fractions import Fraction

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from hatlib import HatGame, adequate_sets, psi
from hatlib.hats.cube import Cube
from hatlib.hats.curves.classes import five_player_classes, read_class
from hatlib.hats.curves.envelope import HALF, minimal_patterns, pieces
from hatlib.hats.curves.patterns import (
    dominates_by_shifts,
    dominates_on,
    pattern_name,
    shift_survivors,
)
from hatlib.hats.sets.symmetry import cycle_notation, orbit, orbits, renumber

p, root2 = sympy.Symbol("p"), sympy.sqrt(2)


def test_theorem_2():
    assert [(piece.high, piece.win) for piece in pieces(5)] == [
        (root2 - 1, 1 - p + 2 * p**2 - 2 * p**3 + p**5),
        (HALF, 5 * p - 10 * p**2 + 6 * p**3 + p**4 - p**5),
        (2 - root2, 1 - 2 * p + 4 * p**2 - 4 * p**4 + p**5),
        (1, 1 - 2 * p + 6 * p**2 - 8 * p**3 + 5 * p**4 - p**5),
    ]
    assert psi(3) == psi(4) == 1 - p + p**2


@given(st.integers(1, 8), st.fractions(0, 1, max_denominator=200))
def test_psi_agrees_with_solve(players, chance):
    assert psi(players).subs(p, chance) == HatGame(players, chance).solve().win


def test_five_patterns_survive_the_shift_rule():
    patterns = minimal_patterns(5)
    survivors = " ".join(map(pattern_name, shift_survivors(patterns)))
    assert (len(patterns), survivors) == (244, "022210 024001 031021 111310 120130")


PATTERNS = st.tuples(*[st.integers(0, 3)] * 4)


@given(PATTERNS, PATTERNS)
def test_shifts_are_the_papers_inequalities_and_imply_dominance(b, a):
    extra = sum(a) - sum(b)
    papers = a != b and extra >= 0 and all(sum(b[:k]) >= sum(a[:k]) - extra for k in range(1, 5))
    assert dominates_by_shifts(b, a) == papers
    assert not papers or dominates_on(b, a, HALF, 1)


def test_dominance_on_an_interval_is_strict_and_exact():
    mild, strong, switch = (0, 2, 4, 0, 0, 1), (0, 2, 2, 2, 1, 0), 2 - root2
    assert dominates_on(mild, strong, HALF, switch) and dominates_on(strong, mild, switch, 1)
    assert not dominates_on(mild, strong, HALF, switch + Fraction(1, 10**30))
    assert not dominates_on(mild, mild, HALF, 1)


def test_the_classes_are_the_orbits_and_flips_merge_them():
    classes, sets = five_player_classes(), adequate_sets(5, size=7)
    assert [len(members) for members in classes.values()] == [
        10,
        30,
        20,
        60,
        30,
        60,
        10,
        30,
        30,
        10,
        20,
        10,
    ]
    assert sorted(orbits(Cube(5), sets)) == sorted(classes.values())
    assert orbits(Cube(5), sets, flips=True) == [sets]


def test_a_class_is_found_however_it_is_typed():
    assert {read_class(name) for name in ("022210", 22210, "0 2 2 2 1 0", (0, 2, 2, 2, 1, 0))} == {
        "022210"
    }
    with pytest.raises(ValueError, match="did you mean 120130"):
        read_class("120310")


def test_cycles_say_who_takes_whose_number():
    assert renumber(Cube(3), [(1, 0, 0)], (2, 3, 1)) == (0b010,)
    names = [cycle_notation(how) for how in [(2, 3, 1), (1, 2, 3), (3, 5, 1, 2, 4)]]
    assert names == ["(1 2 3)", "()", "(1 3)(2 5 4)"]
    assert orbit(Cube(2, 3), (1,)) == {(1,): (1, 2), (3,): (2, 1)}
