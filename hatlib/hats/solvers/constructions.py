"""Adequate sets that need no search, as masks over the configurations."""

import random
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

import numpy as np
from numpy.typing import NDArray

from hatlib.hats.cube import MAX_ENUMERATED, Cube
from hatlib.hats.curves.known import doubled, stored_sets
from hatlib.hats.proof.stored import certified_players, certified_sets
from hatlib.hats.sets.pruning import Mask
from hatlib.hats.solvers.best import Best, best_flip, flipped
from hatlib.hats.solvers.proved import best_certified, proved_set
from hatlib.hats.solvers.weights import Chances

_SEATINGS = 20  # orders of unequal players in which a known set is tried


def best_construction(rows: Chances, use_stored: bool = True) -> Best:
    """The best of them all. It is never worse than that of the keenest players but one."""
    best = Best(rows)
    if certified := best_certified(rows):
        best.offer(lifted(rows, range(best.players), certified[0]))
        return best
    best.offer(min(_constructions(rows, use_stored), key=best.cost))
    if best.size // best.colours > MAX_ENUMERATED and best.players > 2:
        team = keenest(rows, best.players - 1)
        fewer = best_construction([rows[player] for player in team], use_stored)
        best.offer(lifted(rows, team, fewer.members()))
    return best


def _constructions(rows: Chances, use_stored: bool) -> Iterator[Mask]:
    """Solved sub-teams, stored and doubled sets, Hamming cosets, and two rules for many colours."""
    players, colours = len(rows), len(rows[0])
    for team in _solved_teams(rows):
        if proved := proved_set([rows[player] for player in team]):
            yield lifted(rows, team, proved[0])
    known = list(stored_sets(Cube(players, colours))) if use_stored else []
    if colours == 2 and players % 2:
        known += [doubled(players // 2, half) for half in certified_sets(players // 2) or ()]
    for members in known:
        yield from _arrangements(rows, lifted(rows, range(players), members))
    if colours == 2 and players in (7, 15):
        yield from _hamming_cosets(rows)
    # Guess your likeliest colour if an even number of the others wear theirs.
    likely = _hats(rows) == np.array([[row.index(max(row))] for row in rows])
    yield likely.sum(axis=0) % 2 == 0
    yield ~likely[keenest(rows, 1)[0]]  # or let one player guess alone


def keenest(rows: Chances, count: int) -> list[int]:
    """Those whose hats are easiest to guess. With two colours they are the best team: Lemma 5.2."""
    return sorted(sorted(range(len(rows)), key=lambda player: -max(rows[player]))[:count])


def lifted(rows: Chances, team: Sequence[int], members: Sequence[int]) -> Mask:
    """The losing set when a team follows its own set and the other players pass."""
    seen = np.ravel_multi_index(tuple(_hats(rows)[list(team)]), (len(rows[0]),) * len(team))
    return np.isin(seen, members)


def _arrangements(rows: Chances, losing: Mask) -> Iterator[Mask]:
    """A set made for equal players, under its best flips, with the players in several orders."""
    players, colours = len(rows), len(rows[0])
    yield flipped(losing, colours, [row.index(max(row)) for row in rows])  # floats may miss a tie
    yield best_flip(rows, losing)
    if len(set(map(max, rows))) > 1:
        dice, table = random.Random(0), losing.reshape((colours,) * players)
        for _ in range(_SEATINGS):
            yield best_flip(rows, table.transpose(dice.sample(range(players), players)).ravel())


def _hats(rows: Chances) -> NDArray[np.int32]:
    """Each player's colour in each configuration."""
    return np.indices((len(rows[0]),) * len(rows), np.int32).reshape(len(rows), -1)


def _solved_teams(rows: Chances) -> Iterator[Sequence[int]]:
    """Teams among which is the best that enumeration or a certificate can solve."""
    players, colours = range(len(rows)), len(rows[0])
    size = max(count for count in players if colours**count <= MAX_ENUMERATED)
    if size <= 1:
        return
    if colours > 2:
        teams = combinations(players, size)
        yield from {tuple(sorted(tuple(rows[i]) for i in team)): team for team in teams}.values()
        return
    yield keenest(rows, size)
    for chance in sorted({max(row) for row in rows}):
        alike = [player for player in players if max(rows[player]) == chance]
        if counts := [count for count in certified_players() if size < count <= len(alike)]:
            yield alike[: max(counts)]


def _hamming_cosets(rows: Chances) -> Iterator[Mask]:
    """Every coset, with the players in their own order and the best one tried (all, for seven)."""
    places, chance = range(1, len(rows) + 1), random.Random(0)
    if len(rows) == 7:
        orders = np.array(list(permutations(places)))
    else:
        orders = np.array([chance.sample(places, len(rows)) for _ in range(1000)])
    cosets = np.arange(len(rows) + 1)
    weight = np.tile((cosets == 0).astype(float), (len(orders), 1))
    for row, place in zip(rows, orders.T, strict=True):
        p, q = map(float, row)
        weight = p * weight + q * np.take_along_axis(weight, cosets ^ place[:, None], axis=1)
    hats = _hats(rows)
    for order in (np.array(places), orders[weight.min(axis=1).argmin()]):
        syndrome = np.bitwise_xor.reduce(hats * order[:, None])
        yield from (syndrome == coset for coset in cosets)
