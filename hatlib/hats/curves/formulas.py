"""Ψ(N, p) as a formula where it is known, and two formulas around it where it is not.

Several are simplest in the *bias* m = |2p - 1|, by which the likelier colour beats the other.
"""

from __future__ import annotations

from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING

from hatlib.exact import Exact
from hatlib.hats.cube import pattern_of
from hatlib.hats.curves.envelope import pieces
from hatlib.inputs import read_whole

if TYPE_CHECKING:
    import sympy

MAX_PLAYERS = 1024
_FIRST_SEARCHED, _LAST_SEARCHED = 9, 14  # for more players, the best that we know is doubled


def psi(players: int) -> sympy.Expr:
    """The best win of N players as a sympy expression in the symbol p, for 0 <= p <= 1."""
    players = read_whole(players, "players", 1, MAX_PLAYERS)
    low, high = psi_bounds(players)
    if low != high:
        raise ValueError(
            f"psi({players}) is not known for every p: it is proved for N = 1 to 8, 2^k - 1 and "
            f"2^k. It is at least psi({1 << players.bit_length() - 1}), as players can be ignored; "
            f"psi_bounds({players}) gives the best known win and a ceiling"
        )
    return low


def psi_bounds(players: int) -> tuple[sympy.Expr, sympy.Expr]:
    """The best known win and a proved ceiling, in the symbol p. They are equal where Ψ is known."""
    return _bounds(read_whole(players, "players", 1, MAX_PLAYERS))


def ceiling_for_any_team(players: int, bias: Exact) -> Exact:
    """1 - (1 - m^(K/2))/K, which no win of N players with bias m exceeds.

    K is N if N is even and no multiple of 3 (Theorem 6), and otherwise N + 1 (Theorem 5).
    """
    k = players if players % 6 in (2, 4) else players + 1
    if k % 2 == 0:
        return 1 - (1 - bias ** (k // 2)) * Fraction(1, k)
    import sympy

    return 1 - (1 - sympy.sympify(bias) ** sympy.Rational(k, 2)) / k


@cache
def _bounds(players: int) -> tuple[sympy.Expr, sympy.Expr]:
    import sympy

    from hatlib.hats.curves.patterns import P
    from hatlib.hats.proof.stored import certified_sets

    if players == 1 or certified_sets(players):
        *early, last = pieces(players)
        cases = [(piece.win, sympy.Le(P, piece.high)) for piece in early]
        return (sympy.Piecewise(*cases, (last.win, True)),) * 2
    bias = sympy.Symbol("m", nonnegative=True)
    in_p = {bias**k: (2 * P - 1) ** k for k in range(2, players + 2, 2)} | {bias: abs(2 * P - 1)}
    wins = [(1 - loss).xreplace(in_p) for loss in _known_losses(players, bias)]
    ceiling: sympy.Expr = ceiling_for_any_team(players, bias)
    # Left to itself, Max would spend seconds trying to order the polynomials.
    return sympy.Max(*wins, evaluate=False), ceiling.xreplace(in_p)


@cache
def _known_losses(players: int, bias: sympy.Symbol) -> list[sympy.Expr]:
    """The probability of each of the best known sets, as a polynomial in the bias."""
    from hatlib.hats.curves.known import known_sets
    from hatlib.hats.curves.patterns import loss_polynomial

    if players <= _LAST_SEARCHED:
        patterns = (pattern_of(players, members) for members in known_sets(players))
        return [loss_polynomial(pattern).as_expr((1 + bias) / 2).expand() for pattern in patterns]
    half = (players - 1) // 2
    losses = []
    for team in range(min(_FIRST_SEARCHED, half) if half <= _LAST_SEARCHED else half, half + 1):
        for loss in _known_losses(team, bias):
            # Doubling turns the loss L(m) of N players into (L(m²) - L(1) m^(N+1))/2 for 2N + 1.
            # So a smaller team's set can still be the best to double, but only if L(1) is not 0.
            certain = loss.xreplace({bias: 1})
            if team == half or certain:
                losses.append((loss.xreplace({bias: bias**2}) - certain * bias ** (team + 1)) / 2)
    return losses
