"""Options that several commands share."""

import argparse
from typing import Any

from hatlib.hats.game import DEFAULT_TIME_LIMIT, HatGame
from hatlib.inputs import read_whole


class _Parameter(argparse.Action):
    def __call__(self, parser: Any, args: Any, values: Any, flag: str | None = None) -> None:
        name, value = values if flag == "-p" else (str(flag).lstrip("-"), values)
        if args.parameters.get(name, value) != value:
            raise ValueError(f"{name} is given twice, as {args.parameters[name]} and {value}")
        args.parameters = {**args.parameters, name: value}


def add_parameters(parser: argparse.ArgumentParser) -> None:
    """Collect -p NAME VALUE, --p and --players in `args.parameters`, as text."""
    shared: dict[str, Any] = {"dest": "parameters", "action": _Parameter, "default": {}}
    parser.add_argument("-p", nargs=2, metavar=("NAME", "VALUE"), help="set a parameter", **shared)
    parser.add_argument("--p", metavar="P", help="short for -p p P", **shared)
    parser.add_argument("--players", metavar="N", help="short for -p players N", **shared)


def add_cell_time_limit(parser: argparse.ArgumentParser, seconds: int) -> None:
    parser.add_argument(
        "--cell-time-limit",
        default=seconds,
        metavar="S",
        help="seconds that one cell may take (default %(default)s)",
    )


def read_cell_time_limit(args: argparse.Namespace) -> int:
    return read_whole(args.cell_time_limit, "--cell-time-limit", 1, 10**6)


def add_game(parser: argparse.ArgumentParser, seconds: object = DEFAULT_TIME_LIMIT) -> None:
    parser.add_argument("--players", metavar="N", help="the number of players")
    parser.add_argument(
        "--p",
        nargs="+",
        action="extend",
        help="the probability of colour 0: one for all, or one per player (default 1/2)",
    )
    parser.add_argument(
        "--colours",
        "--colors",
        nargs="+",
        action="append",
        metavar="C",
        help="a number of fair colours, or their probabilities; repeat it for a row per player",
    )
    parser.add_argument(
        "--time-limit",
        metavar="S",
        help=f"seconds to search, where no proof covers the game (default {seconds})",
    )
    parser.add_argument("--json", action="store_true", help="print JSON")


def read_game(
    args: argparse.Namespace, players: int | None = None, fair_colours: int = 2
) -> HatGame:
    """The game on the command line, with so many players and colours if it does not say."""
    p, colours = _unwrapped(args.p), _unwrapped(_unwrapped(args.colours))
    per_player = isinstance(p, list) or len(args.colours or ()) > 1
    if args.players is None and players is None and not per_player:
        raise ValueError("the number of players is missing; add --players N, or one --p for each")
    if args.players is not None or per_player:
        players = args.players
    return HatGame(players, p, fair_colours if p is None and colours is None else colours)


def _unwrapped(values: Any) -> Any:
    return values[0] if isinstance(values, list) and len(values) == 1 else values
