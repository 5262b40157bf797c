"""Dropping the members that an adequate set can do without."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]  # a set, by whether each configuration is in it


def lines_through(players: int, colours: int) -> NDArray[np.int64]:
    """A number for the line, of configurations that look alike to a player, through each one."""
    configuration = np.arange(colours**players)[:, None]
    stride = colours ** np.arange(players)
    sight = configuration // (stride * colours) * stride + configuration % stride
    return np.asarray(sight + np.arange(players) * colours ** (players - 1))


def pruned(players: int, colours: int, losing: Mask, order: Sequence[int]) -> Mask | None:
    """A minimal adequate subset, dropping members in `order`; None if the set is not adequate."""
    lines = lines_through(players, colours)
    won = np.flatnonzero(~losing)
    height = losing.size // colours * players
    crowd = np.bincount(lines[won].ravel(), minlength=height)  # the winners on each line
    support = (crowd[lines] == 1).sum(axis=1)  # the lines on which a winner is alone
    if not support[won].all():
        return None
    holder = np.zeros(height, np.int64)
    holder[lines[won]] = won[:, None]
    needed = (crowd == 1) & (support[holder] == 1)
    spare = (losing & (crowd[lines] == 0).any(axis=1) & ~needed[lines].any(axis=1)).tolist()
    kept = losing.copy()
    crowds, supports, holders = crowd.tolist(), support.tolist(), holder.tolist()
    for member in (member for member in order if spare[member]):
        own = lines[member].tolist()
        empty = [line for line in own if not crowds[line]]
        disturbed = [holders[line] for line in own if crowds[line] == 1]
        if empty and all(supports[winner] > 1 for winner in disturbed):
            kept[member], supports[member] = False, len(empty)
            for winner in disturbed:
                supports[winner] -= 1
            for line in own:
                crowds[line] += 1
                holders[line] = member
    return kept
