"""Search for better sets of 9 to 14 equal players, and merge them into best_sets.json.

    python notebooks/data/find_best_sets.py [--players N ...] [--p P ...] [--rounds R] [--seed S]
    python notebooks/data/find_best_sets.py --add FILE ...

Each search is the local search of `solve`, limited by rounds and not by time. What it finds joins
the stored sets, those of one player fewer and the doubled ones, each under all its colour flips.
The file keeps those that are best at some p, so no run can make it worse. `--add` offers
the plan or losing set in a file that `hatlib score` reads, and searches only if `--players` asks.
`--out FILE` writes elsewhere. If that file exists, its sets join in too.
"""

import argparse
import json
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import combinations, islice, pairwise
from pathlib import Path

import numpy as np
import sympy

from hatlib import HatGame, read_strategy
from hatlib.files import require_writable, write_file
from hatlib.hats.cube import Cube, pattern_of
from hatlib.hats.curves.known import (
    BEST_SETS,
    FORMAT,
    TEAMS,
    Members,
    cube_of,
    doubled,
    known_sets,
    stored_games,
    with_idle_player,
)
from hatlib.hats.curves.patterns import loss_polynomial, point_between, shift_survivors
from hatlib.hats.solvers.best import Best, best_flip
from hatlib.hats.solvers.local_search import local_search

GRID = [Fraction(n, 100) for n in range(50, 100)]  # where flips are chosen


def best_at(players: int, p: Fraction, sets: Iterable[Members]) -> Best:
    best = Best(HatGame(players, p).rows)
    for members in sets:
        best.offer_if_cheaper(best_flip(best.rows, np.isin(np.arange(best.size), members)))
    return best


def searched(best: Best, rounds: int, seed: int) -> Iterator[Members]:
    """The last of the search's finds that are near the best. One may be best at another p."""
    near = []
    for losing in islice(local_search(best.rows, lambda: best.losing, seed), rounds):
        if losing is not None:
            best.offer_if_cheaper(losing)
            if best.chances[losing].sum() < 1.02 * best.least / best.total:
                near.append(tuple(np.flatnonzero(losing).tolist()))
    yield from (*near[-100:], best.members())


def lower_envelope(players: int, sets: Iterable[Members]) -> dict[Members, Fraction]:
    """The sets that alone are cheapest on some stretch of 1/2 < p < 1, each with such a p."""
    by_pattern: dict[Members, Members] = {}
    for members in sets:
        by_pattern.setdefault(pattern_of(players, members), members)
    losses = {by_pattern[each]: loss_polynomial(each) for each in shift_survivors(by_pattern)}
    differences = [a - b for a, b in combinations(losses.values(), 2)]
    half = Fraction(1, 2)
    # Each crossing lies in an interval of its own, so a point between two settles that stretch.
    crossings = sympy.intervals(differences, inf=half, sup=1, eps=1e-9) if differences else []
    spans = [(half, half), *(span for span, _ in crossings), (1, 1)]
    stretches: dict[Members, list[Fraction]] = {}
    for (_, low), (high, _) in pairwise(spans):
        if low < high:
            p = point_between(Fraction(low), Fraction(high))
            stretches.setdefault(min(losses, key=lambda members: losses[members](p)), []).append(p)
    return {members: min(ps, key=lambda p: p.denominator) for members, ps in stretches.items()}


def games_in(paths: Iterable[Path]) -> list[dict]:
    """The entries of these files of best sets, each once."""
    games = [game for path in paths for game in stored_games(path)]
    return list({json.dumps(game): game for game in games}.values())


def save(path: Path, games: list[dict]) -> None:
    ordered = sorted(games, key=lambda game: game["players"])
    lines = ",\n".join(json.dumps(game, separators=(",", ":")) for game in ordered)
    write_file(path, f'{{"format":{FORMAT},"games":[\n{lines}\n]}}\n')


def offered(path: Path) -> tuple[int, list[Members]]:
    """A file's team, and its losing set with either colour as the likelier."""
    matrix = read_strategy(path)
    if matrix.cube not in map(Cube, TEAMS):
        raise ValueError(f"{path} is for {matrix.cube}; we store 9 to 14 players and 2 colours")
    losing = matrix.losing_set()
    return matrix.cube.players, [losing, tuple(sorted(matrix.cube.size - 1 - m for m in losing))]


def main() -> None:
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("--players", type=int, nargs="*", choices=TEAMS)
    parser.add_argument("--add", type=Path, nargs="+", default=[], metavar="FILE")
    parser.add_argument("--p", type=Fraction, nargs="+", default=GRID[5::10])
    parser.add_argument("--rounds", "--trials", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, default=BEST_SETS)
    args = parser.parse_args()
    to_search = (() if args.add else TEAMS) if args.players is None else args.players
    sources = [BEST_SETS, args.out] if args.out.is_file() else [BEST_SETS]
    try:
        require_writable(args.out)
        games = games_in(sources)
        offers = {path: offered(path) for path in args.add}
    except ValueError as error:
        parser.error(str(error))
    stored = {
        players: [tuple(game["set"]) for game in games if cube_of(game) == Cube(players)]
        for players in TEAMS
    }
    fewer: Iterable[Members] = known_sets(TEAMS[0] - 1)
    for players in TEAMS:
        sets = [*stored[players], *map(with_idle_player, fewer)]
        if players % 2:
            sets += [doubled(players // 2, half) for half in known_sets(players // 2)]
        sets += [members for team, both in offers.values() if team == players for members in both]
        found: list[Members] = []
        for run, p in enumerate(args.p if players in to_search else ()):
            found += searched(best_at(players, p, sets), args.rounds, 1000 * args.seed + run)
        sets += [best_at(players, p, sets + found).members() for p in GRID]
        fewer = lower_envelope(players, sets)
        games = [game for game in games if cube_of(game) != Cube(players)]
        for members, p in fewer.items():
            games.append({"players": players, "colours": [str(p), str(1 - p)], "set": members})
        save(args.out, games)  # after each team, so that an interrupted run keeps its finds
        sizes = (
            str(len(members)) if members in stored[players] else f"{len(members)} (new)"
            for members in fewer
        )
        print(f"{players} players: sets of {', '.join(sizes)}")


if __name__ == "__main__":
    main()
