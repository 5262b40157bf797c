"""All Clue odds against PySDD, and the cost of ten times the turns."""

import importlib
import tempfile
from functools import cache, reduce
from math import isclose
from operator import or_
from pathlib import Path

from harness import Pair
from pysdd.sdd import SddManager, Vtree

from hatlib.clue import read_log
from hatlib.clue.reasoner.constraints import holders_of, propagate
from hatlib.clue.reasoner.counting import dealing_order
from hatlib.clue.rules import cards_of
from tests.hatlib.clue.made_up_logs import classic_log, generalized_log

SETTINGS = [(2, 5, 5), (3, 3, 3), (3, 5, 5), (5, 3, 3), (5, 5, 5)]


@cache
def fifty_logs():
    importlib.import_module("hatlib.clue.reasoner.find")
    classic = [classic_log(seed, 3 + seed % 4, 5 + seed)[0] for seed in range(25)]
    return classic + [
        generalized_log(seed, *SETTINGS[seed % 5], turns=5 + 5 * (seed // 5), lengths=(2, 8))[0]
        for seed in range(25)
    ]


def our_odds():
    answers = []
    for log in fifty_logs():
        odds = log.odds()
        rows = [*odds.held.values(), odds.hidden]
        answers.append([odds.deals, *(float(row[card]) for row in rows for card in log.cards)])
    return answers


def sdd_odds(log):
    """One compilation and one weighted count, which yields every chance at once.

    The peer is given our deductions, so it has a variable only for each cell still in doubt, and
    our order of the cards, which more than doubles its speed.
    """
    holders = propagate(holders_of(log, log.turns))
    order, alike = dealing_order(holders)
    cards = [*order, *cards_of(alike)]
    cells = [(i, card) for card in cards for i, h in enumerate(holders) if h.allowed >> card & 1]
    chance = {(i, card): 1.0 for i, holder in enumerate(holders) for card in cards_of(holder.held)}
    deals = 1
    if cells:
        manager = SddManager.from_vtree(Vtree(var_count=len(cells), vtree_type="right"))
        literal = {cell: manager.literal(number) for number, cell in enumerate(cells, 1)}

        def exactly(count, literals):
            ways = [manager.true()] + [manager.false()] * count
            for x in reversed(literals):
                fewer = [manager.false(), *ways]
                ways = [x & fewer[k] | ~x & ways[k] for k in range(count + 1)]
            return ways[count]

        formula = manager.true()
        for card in reversed(cards):
            formula &= exactly(1, [literal[cell] for cell in cells if cell[1] == card])
        for i, holder in sorted(enumerate(holders), key=lambda h: h[1].allowed.bit_count()):
            hand = manager.true()
            for mask, count in holder.quotas:
                own = [literal[i, card] for card in cards if (mask & holder.allowed) >> card & 1]
                hand &= exactly(count, own)
            for clause in holder.clauses:
                hand &= reduce(or_, (literal[i, card] for card in cards_of(clause)))
            formula &= hand
        counter = formula.wmc(log_mode=False)
        deals = counter.propagate()
        chance |= {cell: counter.literal_pr(x) for cell, x in literal.items()}
    every_cell = ((i, card) for i in range(len(holders)) for card in range(len(log.cards)))
    return [deals, *(chance.get(cell, 0.0) for cell in every_cell)]


def peer_odds():
    return [sdd_odds(log) for log in fifty_logs()]


def same_odds(ours, theirs):
    pairs = (pair for a, b in zip(ours, theirs, strict=True) for pair in zip(a, b, strict=True))
    return all(isclose(a, b, rel_tol=1e-9, abs_tol=1e-12) for a, b in pairs)


@cache
def long_games():
    """One long game saved at two lengths. Long lists keep a spectator in doubt throughout."""
    importlib.import_module("hatlib.clue.reasoner.find")
    folder = tempfile.TemporaryDirectory()
    log, hands = generalized_log(1, 3, 5, 5, 10_000, (13, 18), watch=True, only_yes=True)
    for turns in 1_000, 10_000:
        log.after(turns).save(Path(folder.name, f"{turns}.toml"))
    return folder, hands[None]


def truth_survives(turns):
    folder, hidden = long_games()
    odds = read_log(Path(folder.name, f"{turns}.toml")).odds()
    return odds.exact and all(odds.hidden[card] for card in hidden)


PAIRS = [
    Pair(
        "All Clue odds on 50 logs, against PySDD",
        our_odds,
        peer_odds,
        target=5,
        agree=same_odds,
        setup=fifty_logs,
    ),
    Pair(
        "Read a Clue log and count: 10,000 turns against 1,000",
        lambda: truth_survives(10_000),
        lambda: truth_survives(1_000),
        target=1 / 11,
        agree=lambda large, small: large and small,
        setup=long_games,
        repeats=3,
    ),
]
