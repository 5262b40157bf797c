"""The clauses ask the right question, and a SAT solver gives the answer of the layers."""

import subprocess
import sys

import pytest
from pysat.formula import CNF
from pysat.solvers import Cadical153

from hatlib.hats.adequate import uncovered
from hatlib.hats.cube import Cube
from hatlib.hats.proof import clauses, layers


def losing_set(formula, assumptions=()):
    """The set in a solution of the printed clauses, or None."""
    with Cadical153(bootstrap_with=CNF(from_string=str(formula))) as solver:
        if not solver.solve(list(assumptions)):
            return None
        return [literal - 1 for literal in solver.get_model()[: len(formula.loses)] if literal > 0]


def allows(formula, losing):
    literals = (place if loses else -place for place, loses in enumerate(losing, 1))
    return losing_set(formula, literals) is not None


@pytest.mark.parametrize(
    ("players", "least"), [(2, 5), (3, 12), pytest.param(4, 33, marks=pytest.mark.slow)]
)
def test_the_clauses_can_be_satisfied_from_the_least_size_on(players, least):
    assert losing_set(clauses.Formula(players, least - 1)) is None
    found = losing_set(clauses.Formula(players, least))
    assert len(found) == least and uncovered(Cube(players, 3), found) is None


def test_breaking_the_symmetries_leaves_an_image_of_the_set_of_33():
    cube, members = Cube(4, 3), set(layers.set_within(players=4, size=33))
    images = [
        [cube.code((first, *hats)) in members for first in range(3) for hats in image]
        for image in clauses.symmetries(3)
    ]
    assert len(images) == 1296
    formula = clauses.Formula(4, 33)
    assert allows(formula, max(images)) and not allows(formula, min(images))
    assert not allows(clauses.Formula(4, 32), max(images))


def test_the_file_runs_alone_on_the_standard_library():
    printed = subprocess.check_output([sys.executable, "-I", "-S", clauses.__file__, "2", "6"])
    assert printed.decode().split() == str(clauses.Formula(2, 6)).split()
