"""Branch and bound for one integer weighting, recorded as a tree that the checker can follow."""

from collections.abc import Sequence
from operator import ge
from typing import Any

import highspy
import numpy as np
from numpy.typing import NDArray

from hatlib.hats.cube import pattern_of
from hatlib.hats.sets.pruning import pruned

Case = dict[str, Any]
Members = tuple[int, ...]


class CheaperSet(Exception):
    """The search met an adequate set that costs less than the target."""

    def __init__(self, members: Members) -> None:
        self.members = members


class Relaxation:
    """The covering programme with one variable per orbit, when players mix within blocks."""

    def __init__(self, players: int, blocks: Sequence[int]) -> None:
        everything = np.arange(2**players)
        ones = np.bitwise_count(everything).astype(np.int64)
        code = sum(ones[everything & mask] * (players + 1) ** i for i, mask in enumerate(blocks))
        _, self.firsts, self.orbit, self.sizes = np.unique(
            code, return_index=True, return_inverse=True, return_counts=True
        )
        self.zeros = players - ones[self.firsts]
        self.count = count = len(self.firsts)

        def within(radius: int) -> NDArray[np.int64]:
            rows = np.zeros((count, count), np.int64)
            for move in everything[(ones >= 1) & (ones <= radius)]:
                rows[np.arange(count), self.orbit[self.firsts ^ move]] += 1
            return rows

        kinds = [(1, 1)]
        if players % 2 == 0:  # with an odd number, this kind of row follows from the first
            kinds.append((2, players // 2 + 1))
        own = np.eye(count, dtype=np.int64)
        self.rows = np.vstack([within(radius) + need * own for radius, need in kinds])
        self.needs = np.repeat([need for _, need in kinds], count)

        self.highs = highspy.Highs()
        options = {"output_flag": False, "presolve": "off", "simplex_scale_strategy": 0}
        for name, value in options.items():
            self._set(name, value)
        self.highs.addVars(count, np.zeros(count), np.ones(count))
        row, column = np.nonzero(self.rows)
        height = len(self.rows)
        starts = np.searchsorted(row, np.arange(height))
        entries = len(row), starts, column, self.rows[row, column]
        self.highs.addRows(height, self.needs, np.full(height, np.inf), *entries)

    def solve(
        self, costs: NDArray[Any], low: NDArray[np.bool_], high: NDArray[np.bool_], stop: float
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Values and duals, at the optimum or as soon as the bound passes `stop`."""
        unit = float(costs.max())  # large raw costs stall the solver
        columns = np.arange(self.count, dtype=np.int32)
        self.highs.changeColsCost(self.count, columns, costs / unit)
        self.highs.changeColsBounds(self.count, columns, low.astype(float), high.astype(float))
        self._set("objective_bound", stop / unit)
        self.highs.run()
        solution = self.highs.getSolution()
        return np.array(solution.col_value), np.maximum(solution.row_dual, 0) * unit

    def _set(self, option: str, value: object) -> None:
        if self.highs.setOptionValue(option, value) != highspy.HighsStatus.kOk:
            raise ValueError(f"HiGHS refused the option {option} = {value}; reinstall highspy")


class TreeSearch:
    """Proves lower bounds for one number of players, reusing the relaxations that it builds."""

    def __init__(self, players: int) -> None:
        self.players = players
        self.relaxations: dict[tuple[int, ...], Relaxation] = {}

    def prove(
        self, weights: Sequence[int], target: int, spared: tuple[int, Members] | None
    ) -> Case:
        """A tree showing that an adequate set costs `target` or has the counts of `spared`.

        Raises CheaperSet where that is false.
        """
        players = self.players
        counts = pattern_of(players, spared[1]) if spared else ()

        def has_the_counts(members: Members) -> bool:
            return bool(counts) and all(map(ge, pattern_of(players, members), counts))

        def visit(chosen: Members, banned: NDArray[np.bool_], blocks: tuple[int, ...]) -> Case:
            if spared and has_the_counts(chosen):
                return {"contains": spared[0]}
            if blocks not in self.relaxations:
                self.relaxations[blocks] = Relaxation(players, blocks)
            lp = self.relaxations[blocks]
            costs = np.array(weights)[lp.zeros] * lp.sizes
            low, high = np.zeros(lp.count, bool), ~banned[lp.firsts]
            low[lp.orbit[list(chosen)]] = True

            stranded = ~lp.rows[: lp.count, high].any(axis=1)
            if stranded.any():
                return {"scale": 1, "cover": [[int(lp.firsts[stranded][0]), target]], "near": []}
            for stop in (target * 1.002, np.inf):  # an early stop may leave duals too rough to use
                values, duals = lp.solve(costs, low, high, stop)
                if leaf := _leaf(lp, duals, costs, low, high, target):
                    return leaf
                if lp.highs.getModelStatus() == highspy.HighsModelStatus.kOptimal:
                    break

            open_ = high & ~low & (values > 1e-6)
            if np.all(np.abs(values - values.round()) < 1e-6):
                likeliest_first = sorted(range(2**players), key=int.bit_count)
                minimal = pruned(players, 2, values[lp.orbit] > 0.5, likeliest_first)
                assert minimal is not None  # a whole solution of the programme is adequate
                found = tuple(np.flatnonzero(minimal).tolist())
                if not has_the_counts(found):
                    raise CheaperSet(found)
            # A dear member moves the bound most; a small orbit keeps the programmes below small.
            pick = np.argmax(np.where(open_, values * costs / lp.sizes**2, -1))
            orbit = lp.orbit == pick
            first = int(lp.firsts[pick])
            parts = (part for block in blocks for part in (block & first, block & ~first) if part)
            return {
                "orbit": np.flatnonzero(orbit).tolist(),
                "in": visit((*chosen, first), banned, tuple(sorted(parts))),
                "out": visit(chosen, banned | orbit, blocks),
            }

        return visit((), np.zeros(2**players, bool), (2**players - 1,))


def _leaf(
    lp: Relaxation,
    duals: NDArray[np.float64],
    costs: NDArray[np.int64],
    low: NDArray[np.bool_],
    high: NDArray[np.bool_],
    target: int,
) -> Case | None:
    """The duals rounded as coarsely as still closes the case, or None if they do not close it."""
    used = np.flatnonzero(duals)
    rows, needs = lp.rows[used], lp.needs[used]

    def closes(scaled: NDArray[Any], scale: int) -> bool:
        excess = costs * scale - scaled @ rows
        bound = scaled @ needs + excess[low | (high & (excess < 0))].sum()
        return bool(bound > (target - 1) * scale)

    if not closes(duals[used] * (1 - 1e-9), 1):
        return None
    for scale in (1, 2, 4, 12, 60, 10**3, 10**4, 10**6):
        rounded = np.rint(duals[used] * scale).astype(np.int64)
        if closes(rounded, scale):
            leaf: Case = {"scale": scale, "cover": [], "near": []}
            for row, dual in zip(used.tolist(), rounded.tolist(), strict=True):
                if dual:
                    kind = "cover" if row < lp.count else "near"
                    leaf[kind].append([int(lp.firsts[row % lp.count]), dual])
            return leaf
    return None
