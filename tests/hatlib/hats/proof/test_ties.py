from fractions import Fraction

import pytest

import hatlib
from hatlib.hats.proof import stored, ties
from hatlib.hats.proof.tree import CheaperSet


def test_no_pattern_ties_where_two_intervals_of_six_players_meet():
    cases = ties.rule_out_ties(6)
    assert list(cases) == [Fraction(3, 5), Fraction(5, 8), Fraction(2, 3)]
    assert min(cases.values()) > 1


def test_a_tie_is_found_where_there_is_one():
    sets, fair = stored.theorem(6).sets, hatlib.HatGame(players=6)
    with pytest.raises(CheaperSet) as tie:
        ties.rule_out_tie(6, sets, Fraction(1, 2))
    members = tie.value.members
    assert fair.score(fair.matrix(members)) == Fraction(13, 16)
    assert fair.pattern(members) not in map(fair.pattern, sets)


def test_five_players_have_one_best_pattern_there_as_the_full_list_says():
    for p in ties.rule_out_ties(5):
        game = hatlib.HatGame(players=5, p=p)
        assert len(set(map(game.pattern, game.optimal_sets()))) == 1
    assert ties.rule_out_ties(5)
