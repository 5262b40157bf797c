"""Any container gives its values, or a refusal that says why."""

from fractions import Fraction
from itertools import count

import numpy as np
import pandas as pd
import pytest
import sympy

from hatlib import HatGame, read_strategy

ROWS = [[0.9, 0.1], [0.6, 0.4], [0.5, 0.5]]
FLAT = [
    tuple,
    iter,
    np.array,
    lambda values: np.array(values, np.float32),
    lambda values: np.array([values]),
    lambda values: dict(enumerate(values)).values(),
    pd.Series,
    lambda values: pd.Series(values, index=list("cba")[: len(values)], dtype="float32"),
    pd.Index,
    pd.DataFrame,
    lambda values: pd.DataFrame([values]),
    sympy.Matrix,
]


@pytest.mark.parametrize(
    "table",
    [
        pd.DataFrame(ROWS),
        pd.DataFrame(ROWS, index=["Ann", "Bo", "Cy"], columns=["white", "black"]),
        np.array(ROWS),
        sympy.Matrix(ROWS),
        [pd.Series(row) for row in ROWS],
        map(iter, ROWS),
    ],
)
def test_a_table_of_colours_gives_its_rows(table):
    game = HatGame(3, colours=table)
    assert game == HatGame(colours=ROWS) and game.solve().win == Fraction(9, 10)


@pytest.mark.parametrize("container", FLAT)
def test_a_column_gives_its_values(container):
    game = HatGame(p=container([0.9, 0.6, 0.5]))
    assert game == HatGame(colours=ROWS)
    assert game.matrix(container([6, 1])) == game.matrix({1, 6})
    assert game.pattern(container([6, 1])) == (0, 1, 1, 0)


def test_a_table_of_sets_gives_its_rows():
    assert HatGame(3).classes(pd.DataFrame([[1, 6], [2, 5]])) == [[(1, 6), (2, 5)]]


@pytest.mark.parametrize(
    ("value", "reason"),
    [
        ({0: 0.9, 1: 0.1}, "is a mapping"),
        ([{0: 0.9, 1: 0.1}] * 2, "is a mapping|holds rows"),
        ({0.9, 0.1}, "has no order"),
        (pd.Series({1: 0.9, 0: 0.1}), "out of order"),
        (pd.DataFrame(ROWS, columns=[1, 0]), "out of order"),
        (pd.Series([0.5, None]), "not a probability"),
        (np.ma.array([0.5, 0.5], mask=[0, 1]), "masked"),
        (count(), "more than"),
    ],
)
@pytest.mark.parametrize("name", ["p", "colours"])
def test_unclear_probabilities_are_refused(name, value, reason):
    with pytest.raises(ValueError, match=reason):
        HatGame(2, **{name: value})


@pytest.mark.parametrize(
    ("members", "reason"),
    [
        ({0: 1, 7: 6}, "is a mapping"),
        ("07", "not a list"),
        (7, "not a list"),
        (pd.DataFrame([[0, 7], [1, 6]]), "one row or one column"),
        (np.arange(8) % 7 == 0, "whole number"),
    ],
)
def test_an_unclear_set_is_refused(members, reason):
    for call in HatGame(3).matrix, HatGame(3).pattern:
        with pytest.raises(ValueError, match=reason):
            call(members)


def test_a_table_in_place_of_a_path_or_a_colour_is_refused():
    with pytest.raises(ValueError, match="DataFrame is not a file's path"):
        read_strategy(pd.DataFrame([[0, 1]]))
    with pytest.raises(ValueError, match="return a colour"):
        HatGame(3).score(lambda player, seen: np.array([1]))
