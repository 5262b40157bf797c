"""The cheapest adequate set so far, and two ways to make a set cheaper: pruning and flips."""

from collections.abc import Sequence

import numpy as np

from hatlib.hats.sets.pruning import Mask, pruned
from hatlib.hats.solvers.weights import Chances, products, whole_rows


class Best:
    """Checks, prunes and prices what is offered. A cost is a chance times `total`, so is whole."""

    def __init__(self, rows: Chances) -> None:
        self.rows, self.players, self.colours = rows, len(rows), len(rows[0])
        self.weights = np.array(products(whole_rows(rows)), object)
        self.size, self.total = len(self.weights), int(self.weights.sum())
        self.chances = (self.weights / self.total).astype(float)
        self.likeliest_first = np.argsort(-self.chances, kind="stable").tolist()
        self.losing, self.least = np.ones(self.size, bool), self.total

    def cost(self, losing: Mask) -> int:
        return int(self.weights[losing].sum())

    def offer(self, losing: Mask) -> None:
        minimal = pruned(self.players, self.colours, losing, self.likeliest_first)
        if minimal is not None and (cost := self.cost(minimal)) < self.least:
            self.losing, self.least = minimal, cost

    def offer_if_cheaper(self, losing: Mask) -> None:
        """For a stream of sets, most of which are not worth pruning."""
        if self.chances[losing].sum() < self.chances[self.losing].sum() * (1 - 1e-12):
            self.offer(losing)

    def members(self) -> tuple[int, ...]:
        return tuple(np.flatnonzero(self.losing).tolist())


def best_flip(rows: Chances, losing: Mask) -> Mask:
    """The least probable of all the flips of a set, priced at once by a pass for each player."""
    colours = len(rows[0])
    shifted = np.add.outer(np.arange(colours), np.arange(colours)) % colours
    losses = losing.astype(float)
    for row in rows:  # the first axis turns from a colour into a shift, and becomes the last
        chances = np.array(row, float)[shifted]
        losses = np.einsum("sc,cr->sr", chances, losses.reshape(colours, -1)).T
    shifts = np.unravel_index(losses.argmin(), (colours,) * len(rows))
    return flipped(losing, colours, [int(shift) for shift in shifts])


def flipped(losing: Mask, colours: int, shifts: Sequence[int]) -> Mask:
    """With more than two colours, a player's flip is a cyclic shift."""
    for player, shift in enumerate(shifts):
        if shift:
            losing = np.roll(losing.reshape(colours**player, colours, -1), shift, axis=1).ravel()
    return losing
