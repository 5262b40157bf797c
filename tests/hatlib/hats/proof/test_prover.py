from fractions import Fraction

import highspy
import pytest

from hatlib.hats.cube import pattern_of
from hatlib.hats.curves.envelope import best_patterns, minimal_patterns
from hatlib.hats.proof import checker, prover, stored
from hatlib.hats.proof.__main__ import WITHIN_REACH, main
from hatlib.hats.proof.tree import CheaperSet, TreeSearch


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_the_prover_agrees_with_comparing_every_minimal_set(players):
    theorem = checker.check(prover.prove(players))
    proved = best_patterns(pattern_of(players, members) for members in theorem.sets)
    exhaustive = best_patterns(minimal_patterns(players))
    assert [(p.low, p.high, p.win) for p in proved] == [(p.low, p.high, p.win) for p in exhaustive]


@pytest.mark.parametrize("players", [5, 7])
def test_the_prover_needs_no_good_first_guess(monkeypatch, players):
    monkeypatch.setattr(prover, "_hamming_cosets", lambda n: [tuple(range(2**n))])
    assert checker.check(prover.prove(players)).wins == stored.theorem(players).wins


def test_a_false_target_yields_a_cheaper_set():
    with pytest.raises(CheaperSet) as found:
        TreeSearch(5).prove([1] * 6, 8, None)
    assert len(found.value.members) == 7


def test_an_option_that_highs_refuses_is_named(monkeypatch):
    monkeypatch.setattr(highspy.Highs, "setOptionValue", lambda *_: highspy.HighsStatus.kError)
    with pytest.raises(ValueError, match="refused the option output_flag"):
        TreeSearch(3).prove([1] * 4, 2, None)


@pytest.mark.slow
def test_the_command_regenerates_every_certificate(tmp_path):
    assert main(["--out", str(tmp_path)]) == 0
    assert stored.certified_players() == WITHIN_REACH
    fresh = {
        n: checker.check(checker.read(stored.certificate_path(n, tmp_path))) for n in WITHIN_REACH
    }
    assert all(fresh[n].wins == stored.theorem(n).wins for n in WITHIN_REACH)
    assert [len(members) for members in fresh[6].sets] == [12, 14]
    assert {Fraction(3, 5), Fraction(5, 8)} <= set(fresh[6].ends)
