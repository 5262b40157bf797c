import random
from itertools import combinations
from math import comb

import numpy as np
import pytest

import hatlib
from hatlib.hats.adequate import uncovered
from hatlib.hats.cube import Cube
from hatlib.hats.proof import layers


def mask(points):
    return np.uint32(sum(1 << point for point in points))


def test_four_players_lose_on_33_configurations_and_never_on_32():
    assert layers.set_within(players=4, size=32) is None
    found = layers.smallest_set(4)
    game = hatlib.HatGame(players=4, colours=3)
    assert len(found) == 33 and game.score(game.matrix(found)) * 27 == 16


@pytest.mark.parametrize("players", [2, 3])
def test_the_search_agrees_with_the_list_of_every_minimal_set(players):
    minimal = hatlib.adequate_sets(players=players, colours=3, minimal=True)
    least = min(map(len, minimal))
    assert layers.smallest_set(players) in minimal
    for size in range(3**players + 1):
        found = layers.set_within(players, size)
        assert (found is None) == (size < least)
        assert found is None or (len(found) <= size and uncovered(Cube(players, 3), found) is None)


def test_the_classes_hold_every_layer_once():
    images = layers.point_images(3)
    assert len(np.unique(images, axis=1).T) == 1296
    counts = [len(layers.layer_classes(3, size)) for size in range(11)]
    assert counts == [1, 1, 3, 10, 34, 105, 321, 846, 1984, 4023, 7074]
    for size in range(1, 11):
        classes = layers.layer_classes(3, size)
        held = classes[:, None] >> np.arange(27) & 1 == 1
        fixed = [(images[row].sum(axis=0) == c).sum() for row, c in zip(held, classes, strict=True)]
        assert sum(1296 // symmetries for symmetries in fixed) == comb(27, size)


def test_gaps_decide_adequacy_as_the_definition_does():
    chance, verdicts = random.Random(1), []
    for _ in range(300):
        members = chance.sample(range(81), chance.randint(50, 70))
        cut = np.array([mask(x % 27 for x in members if x // 27 == colour) for colour in range(3)])
        held_by_both = np.roll(cut, 1) & np.roll(cut, 2)
        verdicts.append(layers.inside(layers.gaps(3, cut), held_by_both).all())
        assert verdicts[-1] == (uncovered(Cube(4, 3), members) is None)
    assert 30 < sum(verdicts) < 270


def test_supersets_are_all_listed_once():
    free = set(range(27)) - {0, 26}
    expected = [mask({0, 26, *more}) for extra in range(4) for more in combinations(free, extra)]
    assert sorted(layers.supersets(mask({0, 26}), 27, 5)) == sorted(expected)


def test_five_players_are_refused():
    with pytest.raises(ValueError, match="2, 3 or 4 players, not 5"):
        layers.smallest_set(5)
