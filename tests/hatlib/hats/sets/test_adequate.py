"""The generators against a brute force that shares no code with them."""

import tracemalloc
from collections import Counter
from itertools import combinations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hatlib import HatGame, adequate_sets
from hatlib.hats.adequate import uncovered
from hatlib.hats.cube import Cube
from hatlib.hats.matrix import DecisionMatrix
from hatlib.hats.sets.listing import completions, search_nodes

SMALL = [(1, 2), (1, 4), (2, 2), (3, 2), (2, 3)]


def gaps(players, colours, members):
    words = list(product(range(colours), repeat=players))
    bad = {words[member] for member in members}
    return [
        number
        for number, word in enumerate(words)
        if word not in bad
        and not any(
            all((*word[:i], c, *word[i + 1 :]) in bad for c in range(colours) if c != word[i])
            for i in range(players)
        )
    ]


@pytest.mark.parametrize(("players", "colours"), SMALL)
def test_both_generators_match_brute_force(players, colours):
    total, every = colours**players, set()
    for size in range(total + 2):
        expected = [s for s in combinations(range(total), size) if not gaps(players, colours, s)]
        assert adequate_sets(players, colours, size=size) == expected
        every.update(expected)
    minimal = [s for s in every if not every.intersection(combinations(s, len(s) - 1))]
    assert adequate_sets(players, colours, minimal=True) == sorted(minimal)


@pytest.mark.parametrize(
    ("players", "colours", "size"), [(4, 2, 5), (5, 2, 7), (2, 4, 10), (3, 3, 12)]
)
def test_the_two_searches_agree_on_larger_games(players, colours, size):
    listed = adequate_sets(players, colours, size=size)
    minimal = [s for s in listed if all(gaps(players, colours, set(s) - {m}) for m in s)]
    assert minimal and adequate_sets(players, colours, size=size, minimal=True) == minimal


def test_known_counts():
    sizes = Counter(map(len, adequate_sets(5, minimal=True)))
    assert sizes == {7: 320, 8: 16340, 9: 21120, 10: 8256, 12: 384, 16: 12}
    assert len(adequate_sets(3, 3, minimal=True)) == 17544
    assert adequate_sets(5, size=6) == []
    assert len(adequate_sets(7, size=16, minimal=True)) == 240  # 30 Hamming codes, 8 cosets each


@pytest.mark.parametrize(
    ("players", "size"), [(4, 6), (4, 9), (4, 13), (5, 7), (5, 8), (5, 30), (6, 10), (6, 62)]
)
def test_symmetry_neither_loses_nor_repeats_a_set(players, size):
    nodes = search_nodes(Cube(players), size)
    leaves = (node for node in nodes if node.covered.bit_count() == 2**players)
    plain = sorted(members for leaf in leaves for members in completions(size, leaf))
    assert adequate_sets(players, size=size) == plain


def test_memory_follows_the_size_of_the_answer():
    tracemalloc.start()
    assert adequate_sets(10, size=1024) == [tuple(range(1024))]
    assert adequate_sets(6, 3, size=729) == [tuple(range(729))]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20_000_000


@st.composite
def subsets(draw):
    cube = Cube(*draw(st.sampled_from([*SMALL, (4, 2), (3, 3), (2, 5)])))
    return cube, {place for place in range(cube.size) if draw(st.booleans())}


@given(subsets())
def test_the_first_uncovered_configuration_is_named(case):
    cube, members = case
    assert uncovered(cube, members) == min(gaps(cube.players, cube.colours, members), default=None)


@given(subsets())
def test_a_generated_matrix_loses_exactly_on_its_set(case):
    cube, members = case
    members.update(gaps(cube.players, cube.colours, members))
    assert DecisionMatrix.from_set(cube, members).losing_set() == tuple(sorted(members))


@given(st.sampled_from([(3, 2), (5, 2), (3, 3), (2, 4)]), st.randoms(use_true_random=False))
def test_any_strategy_loses_on_an_adequate_set(shape, dice):
    choices = [*range(shape[1]), None, None, "*"]
    losing = HatGame(shape[0], colours=shape[1]).losing_set(lambda *_: dice.choice(choices))
    assert not gaps(*shape, losing)


def test_s_codes_follow_the_paper():
    assert [Cube(3).s_code(0b110, player) for player in (1, 2, 3)] == [2, 2, 3]
    assert [Cube(3, 3).s_code(int("120", 3), player) for player in (1, 2, 3)] == [6, 3, 5]


def test_an_inadequate_set_is_refused_with_a_witness():
    with pytest.raises(ValueError, match=r"configuration 5 \(hats 101\)"):
        HatGame(3).matrix([0, 3])
    with pytest.raises(ValueError, match="from 0 to 7"):
        HatGame(3).matrix([0, 8])


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"players": 5}, "size=.*minimal=True"),
        ({"players": 5, "size": 16}, "too many to list"),
        ({"players": 8, "size": 100}, "too many to list"),
        ({"players": 6, "minimal": True}, "32 configurations"),
        ({"players": 15, "size": 2048}, "at most 1,024"),
        ({"players": 500, "size": 3}, "65,536"),
        ({"players": 5, "size": -1}, "size = -1"),
    ],
)
def test_an_impossible_listing_is_refused(arguments, reason):
    with pytest.raises(ValueError, match=reason):
        adequate_sets(**arguments)


def test_running_out_of_time_is_not_an_empty_answer():
    with pytest.raises(TimeoutError, match="shows nothing"):
        adequate_sets(8, size=31, time_limit=0.01)
