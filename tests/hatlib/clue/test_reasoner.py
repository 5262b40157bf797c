import random
import re
from dataclasses import replace
from fractions import Fraction
from math import comb, factorial

import pytest

from hatlib.clue import Accusation, Log, Reveal, Suggestion
from hatlib.clue.notes.turns import doubts_about
from hatlib.clue.reasoner import clash, sampling
from hatlib.clue.reasoner.constraints import Budget, holders_of, propagate
from hatlib.clue.reasoner.counting import count_by_cards, count_by_subsets
from hatlib.clue.reasoner.odds import advise
from hatlib.clue.records import CLASSIC_DECK
from tests.hatlib.clue.made_up_logs import (
    all_deals,
    ask,
    brute_force,
    classic_log,
    deal,
    fits,
    generalized_log,
    small_log,
)


def cells(odds):
    rows = {**odds.held, None: odds.hidden}
    return {(holder, card): row[card] for holder, row in rows.items() for card in row}


def items_log(sizes, hidden, turns):
    items = list(range(sum(sizes) + hidden))
    players = {f"P{seat}": size for seat, size in enumerate(sizes)}
    return Log(players, {"item": items}, {"item": hidden}, turns=turns)


def named_turns(log, **options):
    with pytest.raises(ValueError, match="contradictory") as refusal:
        log.odds(**options)
    return [int(n) for n in re.findall(r"\d+", str(refusal.value).split(", given")[0])]


def test_odds_equal_brute_force_on_small_games():
    for seed in range(200):
        log = small_log(seed)
        deals, counts = brute_force(log)
        odds = log.odds()
        assert (odds.exact, odds.deals, odds.error) == (True, deals, 0)
        assert cells(odds) == {cell: Fraction(counts[cell], deals) for cell in cells(odds)}


@pytest.mark.parametrize("seed", range(8))
def test_the_two_counting_methods_agree_past_brute_force(seed):
    for log, _ in (
        classic_log(seed, 3 + seed % 4, 12, watch=seed == 0),
        generalized_log(seed, 4, 4, 3, 20, (3, 9), watch=True, only_yes=True),
    ):
        holders = propagate(holders_of(log, log.turns))
        assert count_by_cards(holders, Budget(10**8)) == count_by_subsets(holders)


def test_a_count_far_past_64_bits_equals_its_formula():
    odds = items_log([16] * 7, 16, [Suggestion("P0", range(10), refuter="P1")]).odds()
    hands = comb(128, 16) - comb(118, 16)
    assert odds.deals == hands * factorial(112) // factorial(16) ** 7
    assert odds.held["P1"]["0"] == Fraction(comb(127, 15), hands)


def test_a_wrong_accusation_rules_out_one_envelope():
    log = Log({"A": 9, "B": 9}, turns=[Accusation("A", ["Plum", "Rope", "Hall"], right=False)])
    odds = log.odds()
    assert odds.deals == (6 * 6 * 9 - 1) * comb(18, 9)
    assert odds.hidden["Plum"] == Fraction(6 * 9 - 1, 6 * 6 * 9 - 1)


def test_a_clash_is_smallest_by_inclusion():
    clashes = 0
    for seed in range(80):
        log = small_log(seed, lies=0.4)
        deals = list(all_deals(log))

        def possible(numbers, log=log, deals=deals):
            return any(all(fits(log.turns[n - 1], hands) for n in numbers) for hands in deals)

        if possible(range(1, len(log.turns) + 1)):
            assert log.odds().deals == brute_force(log)[0]
            continue
        clashes += 1
        named = set(named_turns(log))
        assert not possible(named)
        assert all(possible(named - {turn}) for turn in named)
    assert clashes > 25


def test_a_clash_among_many_turns_is_found_past_the_budget():
    log, hands = generalized_log(1, 7, 16, 16, 60, (8, 20), watch=True)
    pair = hands["P2"][0], hands["P3"][0]
    crowd = [Suggestion("P1", pair, refuter=player) for player in ("P2", "P3", "P4")]
    named = named_turns(replace(log, turns=[*log.turns, *crowd]), budget=0)
    assert named[-1] == 63
    assert len(named) <= 4


def test_two_hands_with_too_few_cards_between_them_clash():
    turns = [Suggestion("P0", range(31, 128), passed=[player]) for player in ("P1", "P2")]
    assert named_turns(items_log([16] * 7, 16, turns), budget=0) == [1, 2]


def test_a_failed_search_is_not_called_a_contradiction(monkeypatch):
    monkeypatch.setattr(clash, "SEARCH_STEPS", 0)
    monkeypatch.setattr(sampling, "MOST_STEPS", 0)
    turns = [Suggestion("P0", [0, 1], refuter=player) for player in ("P1", "P2", "P3")]
    with pytest.raises(ValueError, match="not found") as refusal:
        items_log([3] * 4, 2, turns).odds(budget=0)
    assert "contradict" not in str(refusal.value)


def split_log():
    """P1 holds 0 and 1, or 2 and 3, and no single swap leads from one case to the other."""
    turns = [Suggestion("P0", [a, b], refuter="P1") for a in (0, 1) for b in (2, 3)]
    turns += [Suggestion("P0", [2, 3, 4], refuter="P2"), Suggestion("P0", [0], passed=["P2"])]
    return items_log([3, 2, 2], 2, turns)


def ladder_log():
    """Each hand has barely enough cards to choose from, so most swaps lead nowhere."""
    turns = [Suggestion("P0", range(3 * seat + 1, 27), passed=[f"P{seat}"]) for seat in range(1, 9)]
    return items_log([0] + [3] * 8, 3, turns)


@pytest.mark.parametrize(
    "log",
    [
        split_log(),
        ladder_log(),
        classic_log(1, 6, 15, watch=True)[0],
        generalized_log(1, 5, 5, 5, 30, (6, 14))[0],
        generalized_log(2, 4, 4, 4, 60, (3, 6), watch=True, only_yes=True)[0],
        Log(
            {"A": 2, "B": 1},
            {"x": [1, 2, 3], "y": [4, 5, 6]},
            {"x": 2},
            turns=[Accusation("A", [1, 2, 4], right=False)],
        ),
    ],
)
def test_sampled_odds_are_within_their_error_and_never_falsely_certain(log, monkeypatch):
    monkeypatch.setattr(sampling, "GOOD_ERROR", 0.1)  # for short walks
    exact, sampled = cells(log.odds()), log.odds(budget=0)
    assert (sampled.exact, sampled.deals) == (False, None)
    assert 0 < sampled.error <= sampling.GOOD_ERROR
    for cell, chance in cells(sampled).items():
        assert type(chance) is float
        assert abs(chance - exact[cell]) <= sampled.error
        assert chance not in (0, 1) or chance == exact[cell]


NEW_TURNS = {
    "several refuters": Suggestion("A", [1, 2, 5, 6], refuter=["B", "C"]),
    "one of them seen": Suggestion("A", [1, 2, 5], refuter=["C", "B"], shown=["?", 5]),
    "nobody": Suggestion("A", [1, 5], refuter="nobody"),
    "reveal": Reveal("B", [2]),
    "right accusation": Accusation("A", [1, 6], right=True),
    "wrong accusation": Accusation("A", [1, 6], right=False),
    "peek": Suggestion("A", [3], passed=["Table"]),
}


@pytest.mark.parametrize("kind", NEW_TURNS)
def test_each_kind_of_turn_is_counted_and_sampled_as_brute_force_has_it(kind, monkeypatch):
    monkeypatch.setattr(sampling, "GOOD_ERROR", 0.1)
    deck = {"x": [1, 2, 3, 4], "y": [5, 6, 7, 8, 9]}
    turns = [Suggestion("B", [3, 7], refuter="C"), NEW_TURNS[kind]]
    log = Log({"A": 2, "B": 2, "C": 2, "Table": 1}, deck, turns=turns)
    deals, counts = brute_force(log)
    assert 0 < deals < brute_force(log.after(1))[0]
    truth = {cell: Fraction(counts[cell], deals) for cell in cells(log.odds())}
    assert (log.odds().deals, cells(log.odds())) == (deals, truth)
    holders = propagate(holders_of(log, log.turns))
    assert count_by_subsets(holders) == count_by_cards(holders, Budget(10**6))
    sampled = log.odds(budget=0, seed=1)
    assert not sampled.exact and sampled.error < 0.05
    for cell, chance in cells(sampled).items():
        assert abs(chance - truth[cell]) <= sampled.error
        assert chance not in (0, 1) or chance == truth[cell]


@pytest.mark.parametrize("seed", range(3))
def test_the_advice_solves_a_game_with_cards_face_down(seed):
    sizes = {"A": 7, "B": 7, "Table": 4}
    hands = deal(random.Random(seed), CLASSIC_DECK, dict.fromkeys(CLASSIC_DECK, 1), sizes)
    log = Log(sizes, me="A", hand=hands["A"])
    while not (advice := advise(log.odds())).accuse:
        turn = ask(random.Random(seed), hands, "A", "A", advice.cards, [advice.opponent or "B"])
        before, log = log, replace(log, turns=[*log.turns, turn])
        assert log.odds().deals < before.odds().deals
    assert set(advice.cards) == set(hands[None]) and not list(doubts_about(log))


def test_sampling_repeats_from_its_seed():
    first, again, other = (ladder_log().odds(budget=0, seed=seed) for seed in (1, 1, 2))
    assert first == again
    assert first.held != other.held


def test_a_game_of_128_items_is_sampled_and_keeps_the_true_deal_possible(monkeypatch):
    monkeypatch.setattr(sampling, "GOOD_ERROR", 0.1)
    log, hands = generalized_log(1, 7, 16, 16, 60, (6, 14))
    odds = log.odds()
    assert not odds.exact
    assert odds.error < 0.06
    assert sum(odds.hidden.values()) == pytest.approx(16)
    assert all(cells(odds)[holder, card] > 0 for holder in hands for card in hands[holder])
    assert all(card in hands[holder] for card, holder in odds.known.items())


@pytest.mark.parametrize("seed", range(4))
def test_following_the_advice_solves_the_case(seed):
    for log, hands in classic_log(seed, 4, 0), generalized_log(seed, 4, 3, 3, 0, (1, 1)):
        while not (advice := advise(log.odds())).accuse:
            asked = [advice.opponent] if advice.opponent else ["P2", "P3", "P4"]
            found = [(p, card) for p in asked for card in advice.cards if card in hands[p]]
            refuter, shown = found[0] if found else (None, None)
            passed = asked[: asked.index(refuter)] if found else asked
            deals = log.odds().deals
            turn = Suggestion("P1", advice.cards, passed, refuter, shown)
            log = replace(log, turns=[*log.turns, turn])
            assert log.odds().deals < deals
        assert set(advice.cards) == set(hands[None])
