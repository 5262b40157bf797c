"""hatlib solve"""

import argparse
import json

from hatlib.files import require_writable
from hatlib.hats.evidence import Evidence
from hatlib.views.hat_display import evidence_text
from hatpaper.cli.options import add_game, read_game
from hatpaper.cli.terminal import bound_text, losses_text, matrix_text, number_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_game(parser)
    parser.add_argument("--save", metavar="FILE.csv", help="save the matrix, and do not print it")


def run(args: argparse.Namespace) -> int:
    game = read_game(args)
    if args.save is not None:
        require_writable(args.save)
    best = game.solve(args.time_limit)
    if args.save is not None:
        best.matrix.save(args.save)
    if args.json:
        numbers = {"win": str(best.win), "upper_bound": str(best.upper_bound)}
        cited = {"bound_is_cited": True} if best.bound_is_cited else {}
        basis = {"evidence": best.evidence, **cited}
        print(json.dumps({**numbers, **basis, "adequate_set": best.adequate_set}))
    else:
        print(f"Win: {number_text(best.win)}")
        if best.evidence == Evidence.BOUNDS:
            shown = number_text if best.upper_bound == best.win else bound_text
            print(f"Upper bound: {shown(best.upper_bound)}")
        print(f"Evidence: {best.evidence} ({evidence_text(best)})")
        print(losses_text(game.cube, best.adequate_set))
        if args.save is None:
            print("\nA column is the S-code of the hats seen. A blank is a pass, and * is free.")
            print(matrix_text(best.matrix))
        else:
            print(f"The matrix is in {args.save}.")
    return 0
