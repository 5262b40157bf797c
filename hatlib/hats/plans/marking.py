"""Marking strategy files: each plan's exact win, beside the best that its game allows."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from hatlib.exact import Exact, by_size, sign
from hatlib.hats.game import HatGame, Solution
from hatlib.hats.plans.strategy_file import read_plans
from hatlib.hats.plans.table import Plan, Stated

BRIEF_SEARCH = 3  # seconds, in which HiGHS often settles a small game
_STORED_FROM = 2**9  # configurations; from here on, a brief search adds nothing to the stored sets
_NO_SEARCH = 1e-9


class Mark(NamedTuple):
    path: str
    group: str
    plan: Plan
    game: HatGame
    win: Exact


class Slip(NamedTuple):
    """Why a file or one of its groups was not marked."""

    path: str
    group: str
    reason: str


class Standard(NamedTuple):
    """What the plans for one game are measured against."""

    known: Exact  # the best win that the library gives without them
    best: Solution  # which none of them beats


def mark_files(
    paths: Iterable[str], stated: Stated, game_for: Callable[[int, int], HatGame]
) -> Iterator[Mark | Slip]:
    """Each plan's mark, in the game that `game_for` gives to its players and colours."""
    for path in paths:
        try:
            plans = read_plans(path, stated)
        except ValueError as error:
            yield Slip(path, "", str(error))
            continue
        results = [_mark(path, group, plan, stated, game_for) for group, plan in plans.items()]
        reasons = {result.reason if isinstance(result, Slip) else None for result in results}
        if len(reasons) == 1 and None not in reasons:  # a fault of the whole file
            yield Slip(path, "", f"{path}: {reasons.pop()}")
        else:
            yield from results


def _mark(
    path: str,
    group: str,
    plan: Plan | ValueError,
    stated: Stated,
    game_for: Callable[[int, int], HatGame],
) -> Mark | Slip:
    if isinstance(plan, ValueError):
        return Slip(path, group, str(plan))
    try:
        game = game_for(plan.matrix.cube.players, plan.matrix.cube.colours)
        win = game.score(plan.matrix)
    except ValueError as error:  # the options are for another game
        return Slip(path, group, str(error))
    order_matters = any(len(set(row[len(stated.p_of) :])) > 1 for row in game.rows)
    if plan.colour_names and order_matters:
        return Slip(path, group, _which_is_which([name.split()[0] for name in plan.colour_names]))
    return Mark(path, group, plan, game, win)


def _which_is_which(colours: list[str]) -> str:
    if len(colours) == 2:
        return "say which colour has the probability --p: add --p-of {} or --p-of {}".format(
            *colours
        )
    return f"name the colours in the order of their probabilities, as in --p-of {','.join(colours)}"


def standards(marks: Iterable[Mark], time_limit: float | None) -> dict[HatGame, Standard]:
    """Solve each game once. A longer search, if one is asked for, starts from the best plan."""
    leaders = {mark.game: mark for mark in sorted(marks, key=lambda mark: by_size(mark.win))}
    found = {}
    for game, leader in leaders.items():
        brief = BRIEF_SEARCH if game.cube.size < _STORED_FROM else _NO_SEARCH
        best = known = game.solve(min(brief, time_limit or brief))
        beaten = sign(leader.win - known.win) > 0
        if beaten or (time_limit and known.win != known.upper_bound):
            start = leader.plan.matrix if beaten else known.matrix
            best = game.solve(time_limit or _NO_SEARCH, start=start)
        found[game] = Standard(known.win, best)
    return found
