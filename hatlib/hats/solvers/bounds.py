"""Ceilings on the win that need no search.

With two colours a more lopsided coin never hurts (Lemma 5.2). So a ceiling for players who are all
as lopsided as the most lopsided one holds for any team.
"""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from hatlib.exact import Exact, by_size, rational_below, sign, tidy
from hatlib.hats.curves.formulas import ceiling_for_any_team
from hatlib.hats.proof import nine_players
from hatlib.hats.proof.stored import certified_sets
from hatlib.hats.proof.tree import Relaxation
from hatlib.hats.scoring import Rows
from hatlib.hats.solvers.weights import DIGITS, win_of

# Cited, not proved here: no adequate set of N players is smaller, by G. Kéri's tables of K(N, 1).
KERI_LOWER = {9: 62, 10: 107, 11: 180, 12: 342, 13: 598, 14: 1172, 16: 4096}
# Raised since: by Wu and Chen for 12 players, and by Gijswijt and Polak for 13 and 14.
PUBLISHED_LOWER = KERI_LOWER | {12: 348, 13: 607, 14: 1185}


class Ceiling(NamedTuple):
    win: Exact
    is_cited: bool = False


def ceiling(rows: Rows) -> Ceiling:
    """The lowest of all the ceilings that we have for this game."""
    wins = [odds_bound(rows)]
    if len(rows[0]) == 2:
        players, p = len(rows), _likeliest(rows)
        if p == Fraction(1, 2) and players in PUBLISHED_LOWER:
            return Ceiling(1 - Fraction(PUBLISHED_LOWER[players], 2**players), is_cited=True)
        wins.append(ceiling_for_any_team(players, tidy(2 * p - 1)))
        if sets := certified_sets(players):
            equal = [(p, tidy(1 - p))] * players
            wins.append(max((win_of(equal, members) for members in sets), key=by_size))
        elif players % 6 == 0:  # the even teams that Theorem 6 leaves out
            wins.append(relaxation_bound(rows))
        if players == nine_players.PLAYERS and sign(p - nine_players.P) <= 0:
            wins.append(nine_players.ceiling())
    return Ceiling(tidy(min(wins, key=by_size)))


def odds_bound(rows: Rows) -> Exact:
    """No win is higher, as a win needs a right guess and every wrong guess is a loss.

    A player whose likeliest colour has chance m is right at most m/(1-m) times as often as wrong.
    """
    likeliest = [_rounded_up(_likeliest([row])) for row in rows]
    if 1 in likeliest:
        return Fraction(1)
    odds = sum((chance / (1 - chance) for chance in likeliest), Fraction(0))
    return odds / (1 + odds)


def relaxation_bound(rows: Rows) -> Fraction:
    """The linear programme's bound, for two colours.

    The duals are floats, but any duals give a true bound, and it is worked out exactly.
    """
    players, p = len(rows), _rounded_up(_likeliest(rows))
    lp = Relaxation(players, [2**players - 1])
    costs = np.array(
        [math.comb(players, z) * p**z * (1 - p) ** (players - z) for z in lp.zeros.tolist()]
    )
    free = np.ones(lp.count, bool)
    duals = np.array([Fraction(y) for y in lp.solve(costs.astype(float), ~free, free, np.inf)[1]])
    excess = costs - duals @ lp.rows.astype(object)
    loss = duals @ lp.needs.astype(object) + excess[excess < 0].sum()
    return 1 - Fraction(math.floor(loss * 10**12), 10**12)


def _likeliest(rows: Rows) -> Exact:
    return max({chance for row in rows for chance in row}, key=by_size)


def _rounded_up(chance: Exact) -> Fraction:
    return -rational_below(-chance, DIGITS)
