"""hatlib clue"""

import argparse
import json

from hatlib.clue.notes.log import read_log
from hatlib.clue.reasoner.odds import Chance, Odds, advise
from hatlib.views.clue_sheet import advice_text, basis_text, chances_of, percent
from hatpaper.cli.terminal import aligned


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("log", metavar="LOG", help="a game log, as TOML or JSON; see the docs")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--budget", metavar="STEPS", help="sample once counting takes more steps")
    parser.add_argument("--seed", default=0, metavar="N", help="for sampled odds (default 0)")


def run(args: argparse.Namespace) -> int:
    odds = read_log(args.log).odds(budget=args.budget, seed=args.seed)
    if not args.json:
        print(sheet_text(odds))
        return 0

    def written(row: dict[str, Chance]) -> dict[str, object]:
        return {card: str(chance) if odds.exact else chance for card, chance in row.items()}

    answer = {
        "exact": odds.exact,
        "deals": str(odds.deals) if odds.exact else None,
        "error": odds.error,
        "hidden": written(odds.hidden),
        "held": {player: written(row) for player, row in odds.held.items()},
        "advice": advise(odds)._asdict(),
    }
    print(json.dumps(answer))
    return 0


def sheet_text(odds: Odds) -> str:
    rows: list[list[str]] = []
    for category, cards in odds.log.deck.items():
        rows += [[], [category.upper(), *odds.held, "hidden"]]
        rows += [[card, *map(percent, chances_of(odds, card))] for card in cards]
    lines = aligned(rows, right=True)
    return "\n".join([f"{basis_text(odds)}.", *lines, "", f"{advice_text(odds)}."])
