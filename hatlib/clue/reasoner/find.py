"""From a log to its odds: deduce, then count, and past the budget sample."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from math import prod

from hatlib.clue.reasoner.clash import can_be_dealt, describe_clash
from hatlib.clue.reasoner.constraints import Holder, OverBudget, holders_of, propagate
from hatlib.clue.reasoner.counting import count_deals, multinomial
from hatlib.clue.reasoner.odds import Chance, Odds
from hatlib.clue.reasoner.sampling import sample_deals
from hatlib.clue.records import Notes
from hatlib.inputs import read_whole

BUDGET = 40_000_000


def find_odds(log: Notes, budget: int | None, seed: int) -> Odds:
    budget = read_whole(BUDGET if budget is None else budget, "budget", 0, 10**12)
    seed = read_whole(seed, "seed", 0, 2**64)
    holders = propagate(holders_of(log, log.turns))
    if holders is None:
        raise ValueError(describe_clash(log, BUDGET))
    pools, pool_of = _pool(holders)
    deals: int | None = None
    error, samples = 0.0, 0
    shares: dict[tuple[int, int], Chance]
    try:
        total, counts = count_deals(pools, budget)
    except OverBudget:
        with suppress(OverBudget):
            if not can_be_dealt(pools):
                raise ValueError(describe_clash(log, BUDGET)) from None
        sampled, error, samples = sample_deals(pools, seed)
        shares = dict(sampled)
    else:
        if not total:
            raise ValueError(describe_clash(log, BUDGET))
        shares = {cell: Fraction(count, total) for cell, count in counts.items()}
        deals = total * prod(
            multinomial([h.need for h, own in zip(holders, pool_of, strict=True) if own == pool])
            for pool in range(len(pools))
        )

    number = float if deals is None else Fraction
    rows: list[dict[str, Chance]] = []
    for holder, pool in zip(holders, pool_of, strict=True):
        part = Fraction(holder.need, pools[pool].need or 1)
        row: dict[str, Chance] = {}
        for i, card in enumerate(log.cards):
            is_open = (pool, i) in shares
            row[card] = shares[pool, i] * part if is_open else number(holder.held >> i & 1)
        rows.append(row)
    held = dict(zip(log.players, rows[:-1], strict=True))
    return Odds(log, deals, rows[-1], held, error, samples, seed)


def _pool(holders: Sequence[Holder]) -> tuple[list[Holder], list[int]]:
    """Merge the holders that the log cannot tell apart into one with a larger hand."""
    pools: list[Holder] = []
    pool_of = []
    plain: dict[int, int] = {}
    for holder in holders:
        pool = len(pools)
        if not holder.clauses and len(holder.quotas) <= 1:
            pool = plain.setdefault(holder.allowed, pool)
        if pool == len(pools):
            pools.append(holder)
        elif holder.need:
            need = pools[pool].need + holder.need
            pools[pool] = Holder(holder.allowed, ((holder.allowed, need),), ())
        pool_of.append(pool)
    return pools, pool_of
