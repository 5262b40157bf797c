"""hatlib score"""

import argparse
import json
import os
import re
import shlex
import sys
from functools import partial

from hatlib.exact import sign, tidy
from hatlib.hats.curves.known import SCRIPT, TEAMS
from hatlib.hats.game import HatGame
from hatlib.hats.plans.marking import BRIEF_SEARCH, Mark, Slip, Standard, mark_files, standards
from hatlib.hats.plans.table import Stated
from hatlib.inputs import quote, read_positive
from hatlib.lists import typed_entries
from hatlib.views.hat_display import evidence_text, hidden_gap
from hatpaper.cli.options import add_game, read_game
from hatpaper.cli.terminal import aligned, bound_text, losses_text, number_text

_NOT_MARKED = ["", "", "not marked", "", ""]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help="a plan, a class or a losing set: text, .xlsx or .ods",
    )
    parser.add_argument(
        "--pass",
        dest="passes",
        nargs="+",
        action="extend",
        metavar="WORD",
        help="another word for a pass, such as passe",
    )
    parser.add_argument(
        "--p-of",
        action="extend",
        type=typed_entries,
        default=[],
        metavar="COLOUR",
        help="the named colour that has the probability --p; for --colours, all in order, as R,G,B",
    )
    add_game(parser, f"{BRIEF_SEARCH} for a small game, and none for a large one")


def run(args: argparse.Namespace) -> int:
    options = [args.p, args.passes, *(args.colours or ())]
    paths = [*args.files, *(path for values in options for path in _take_files(values))]
    if not paths:
        raise ValueError("no strategy file is given; write hatlib score STRATEGY.csv")
    # Check the options once, so that no file is blamed for them.
    game = read_game(args, players=1)
    time_limit = None if args.time_limit is None else read_positive(args.time_limit, "--time-limit")
    stated = Stated(
        players=game.players if args.players or game.players > 1 else None,
        colours=game.colours if args.p or args.colours else None,
        passes=args.passes or (),
        p_of=args.p_of,
    )
    results = list(mark_files(paths, stated, partial(read_game, args)))
    marks = [result for result in results if isinstance(result, Mark)]
    slips = [result for result in results if isinstance(result, Slip)]
    all_numbered = not slips and not any(mark.plan.colour_names for mark in marks)
    if all_numbered and args.p_of not in ([], ["0"]):
        raise ValueError(
            "--p-of is for named colours, and these plans number theirs; "
            "leave it out, and give --p as the probability of colour 0"
        )
    alone = len(results) == 1 and not results[0].group
    for slip in slips:
        where = f"{slip.path}, group {quote(slip.group)}: " if slip.group else ""
        print(f"hatlib: {where}{slip.reason}", file=sys.stderr)
    if alone and slips:
        return 2
    if alone and not args.json:
        (mark,) = marks
        _print_plan(mark)  # first, since finding the best may take a while
        _print_verdict(mark, standards([mark], time_limit)[mark.game])
        return 0
    best = standards(marks, time_limit)
    if args.json:
        records = [_record(result, best) for result in results]
        print(json.dumps(records[0] if alone else records))
    else:
        _print_table(results, best)
    return 2 if slips else 0


def _take_files(values: list[str] | None) -> list[str]:
    """Take back the file names that an option has swallowed, as in --p 2/3 classic.csv."""
    files: list[str] = []
    while values and len(values) > 1 and _names_a_file(values[-1]):
        files.insert(0, values.pop())
    return files


def _names_a_file(word: str) -> bool:
    """Whether it has a suffix, or is there and does not look like a number."""
    is_there = re.search(r"[^\d.,/]", word) and os.path.lexists(word)
    return bool(re.search(r"\.[A-Za-z]{2,}$", word) or is_there)


def _record(mark: Mark | Slip, best: dict[HatGame, Standard]) -> dict[str, object]:
    source = {"file": mark.path} | ({"group": mark.group} if mark.group else {})
    if isinstance(mark, Slip):
        return {**source, "error": mark.reason}
    known, solution = best[mark.game]
    flags = {"bound_is_cited": solution.bound_is_cited, "beats_known": sign(mark.win - known) > 0}
    return {
        **source,
        "game": repr(mark.game),
        "players": mark.game.players,
        "colours": mark.game.colours,
        "player_names": mark.plan.player_names,
        "colour_names": mark.plan.colour_names,
        "win": str(mark.win),
        "best": str(solution.win),
        "upper_bound": str(solution.upper_bound),
        "evidence": solution.evidence,
        "losing_set": mark.plan.matrix.losing_set(),
        **{name: True for name, holds in flags.items() if holds},
    }


def _print_table(results: list[Mark | Slip], best: dict[HatGame, Standard]) -> None:
    rows = [["File", "Group", "Players", "Colour 0", "Win", "Best", "Loses on"]]
    for result in results:
        cells = _cells(result, best[result.game]) if isinstance(result, Mark) else _NOT_MARKED
        rows.append([result.path, result.group, *cells])
    if not any(result.group for result in results):
        rows = [[path, *cells] for path, _, *cells in rows]
    elif len({result.path for result in results}) == 1:
        rows = [row[1:] for row in rows]
    header, *lines = aligned(rows)
    print(header)
    for result, line in zip(results, lines, strict=True):
        print(f"{line}: {result.reason}" if isinstance(result, Slip) and result.group else line)


def _cells(mark: Mark, standard: Standard) -> list[str]:
    (matrix, players, colours), (known, best) = mark.plan, standard
    if sign(mark.win - known) > 0:
        verdict = f"beats the best that we know, {float(known):.6f}"
    elif best.win != best.upper_bound:
        verdict = f"{best.win} found; none beats {bound_text(best.upper_bound)}"
    else:
        verdict = str(best.win) if sign(best.win - mark.win) else "optimal"
        if best.bound_is_cited:
            verdict += " (by a cited bound)"
    return [
        ", ".join(players) or str(mark.game.players),
        colours[0] if colours else "0",
        number_text(mark.win),
        verdict,
        f"{len(matrix.losing_set())} of {matrix.cube.size}",
    ]


def _print_plan(mark: Mark) -> None:
    matrix, players, colours = mark.plan
    print(f"Game: {mark.game!r}")
    for kind, names, first in ("player", players, 1), ("colour", colours, 0):
        if meanings := [f"{kind} {number} is {name}" for number, name in enumerate(names, first)]:
            print(f"{kind.title()}s: {', '.join(meanings)}")
    print(f"Win: {number_text(mark.win)}")
    print(losses_text(matrix.cube, matrix.losing_set()), flush=True)


def _print_verdict(mark: Mark, standard: Standard) -> None:
    known, best = standard
    if sign(gain := tidy(mark.win - known)) > 0:
        print(f"It beats the best that we know, {number_text(known)}, by {float(gain):.2g}.")
        if mark.game.colours == 2 and len(set(mark.game.rows)) == 1 and mark.game.players in TEAMS:
            print(f"To add it: python {SCRIPT} --add {shlex.quote(mark.path)}")
        else:
            print("No sets are stored for this game; keep it, and give it to solve as its start.")
    shortfall = tidy(best.win - mark.win)
    if best.win == best.upper_bound:
        # Bounds that meet may rest on a cited result, which the bare word would hide.
        basis = f" ({evidence_text(best)})" if best.evidence == "bounds" else ""
        print(f"Best: {number_text(best.win)}, evidence {best.evidence}{basis}")
        short = f"Short of the best by {number_text(shortfall)}"
        print(short if sign(shortfall) else "It is optimal.")
        return
    print(f"Best found: {number_text(best.win)}; none beats {bound_text(best.upper_bound)}")
    most = bound_text(best.upper_bound - mark.win)
    if sign(shortfall):
        print(f"Short of the best by between {number_text(shortfall)} and {most}")
    else:
        print(f"No better strategy is known, and none can gain more than {most}.")
    if gap := hidden_gap(best):
        print(f"The best found is not known to be optimal: {gap}.")
