from fractions import Fraction
from itertools import pairwise

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from hatlib import HatGame, adequate_sets, psi, psi_bounds
from hatlib.hats.adequate import uncovered
from hatlib.hats.cube import Cube
from hatlib.hats.curves.known import doubled, known_sets
from hatlib.hats.solvers.weights import win_of

p = sympy.Symbol("p")


def at(formula, chance):
    return formula.xreplace({p: sympy.Rational(chance)})


@pytest.mark.parametrize("players", [2**k - 1 for k in range(2, 11)])
def test_hamming_teams_meet_the_ceiling(players):
    formula = 1 - (1 - (2 * p - 1) ** ((players + 1) // 2)) / (players + 1)
    assert psi(players) == (formula.expand() if players <= 15 else formula)
    assert psi_bounds(players) == (psi(players), psi(players))


@pytest.mark.parametrize("players", [2**k for k in range(1, 11)])
def test_a_power_of_two_wins_what_one_player_fewer_does(players):
    assert psi_bounds(players) == (psi(players), psi(players - 1))
    assert at(psi(players), "1/4") == 1 - (1 - Fraction(1, 2 ** (players // 2))) / players


@pytest.mark.parametrize(
    ("players", "k"), [(9, 10), (10, 10), (12, 13), (14, 14), (18, 19), (20, 20)]
)
def test_the_ceiling_is_the_second_bound_just_where_that_applies(players, k):
    assert at(psi_bounds(players)[1], "5/8") == 1 - (1 - Fraction(1, 2**k)) / k


@pytest.mark.parametrize(("players", "chance"), [(6, "9/10"), (12, "97/100")])
def test_a_multiple_of_three_can_break_the_second_bound(players, chance):
    formula = 1 - (1 - (2 * Fraction(chance) - 1) ** (players // 2)) / players
    assert at(psi_bounds(players)[0], chance) > formula


@pytest.mark.parametrize("chance", ["0", "1/50", "3/10", "1/2", "11/20", "9/10"])
def test_the_bounds_are_ordered_symmetric_and_rise_with_the_team(chance):
    teams = [*range(1, 33), 62, 63, 64, 1022, 1023, 1024]
    lows = [at(psi_bounds(n)[0], chance) for n in teams]
    assert all(fewer <= more for fewer, more in pairwise(lows))
    for players, low in zip(teams, lows, strict=True):
        assert low <= at(psi_bounds(players)[1], chance) <= 1
        assert low == at(psi_bounds(players)[0], 1 - Fraction(chance))


def test_fair_teams_have_the_record_sizes():
    losses = [2**n * (1 - at(psi_bounds(n)[0], "1/2")) for n in [*range(9, 17), 19, 23]]
    assert losses == [62, 120, 192, 380, 704, 1408, 2048, 4096, 31744, 393216]


@pytest.mark.parametrize("players", [9, 12, 16])
def test_the_lower_bound_is_won_by_a_known_set(players):
    rows = HatGame(players, "5/7").rows
    assert max(win_of(rows, s) for s in known_sets(players)) == at(psi_bounds(players)[0], "5/7")


@settings(max_examples=15)
@given(st.sampled_from([2, 3, 4]), st.fractions(0, 1, max_denominator=20), st.data())
def test_doubling_is_adequate_and_has_the_lemmas_probability(players, bias, data):
    members = data.draw(st.sampled_from(adequate_sets(players, minimal=True)))
    larger = doubled(players, members)
    assert uncovered(Cube(2 * players + 1), larger) is None

    def loss(team, m, losing):
        return 1 - win_of(HatGame(team, (1 + m) / 2).rows, losing)

    expected = (loss(players, bias**2, members) - (0 in members) * bias ** (players + 1)) / 2
    assert loss(2 * players + 1, bias, larger) == expected


@pytest.mark.parametrize(("players", "below"), [(9, 8), (14, 8), (17, 16), (500, 256)])
def test_an_unsolved_team_is_told_what_is_known(players, below):
    with pytest.raises(ValueError, match=rf"not known.*at least psi\({below}\).*psi_bounds"):
        psi(players)


@pytest.mark.parametrize("players", [0, 1025, 2.5])
@pytest.mark.parametrize("formula", [psi, psi_bounds])
def test_the_range_of_teams_is_named(formula, players):
    with pytest.raises(ValueError, match="from 1 to 1024"):
        formula(players)
