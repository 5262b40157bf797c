from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

from hatlib import HatGame
from hatlib.hats.curves.three_colours import CHANCES, contenders
from hatlib.hats.solvers.weights import win_of


@given(st.lists(st.integers(0, 40), min_size=3, max_size=3).filter(any))
def test_a_contender_is_always_best(shares):
    row = [Fraction(share, sum(shares)) for share in sorted(shares, reverse=True)]
    wins = [win_of([row] * 3, members) for members, _ in contenders()]
    assert wins == [1 - loss.subs(dict(zip(CHANCES, row, strict=True))) for _, loss in contenders()]
    assert max(wins) == HatGame(players=3, colours=row).solve().win
