"""Whether any deal fits a log and, if none does, which turns clash."""

from collections.abc import Sequence

from hatlib.clue.reasoner.constraints import (
    Budget,
    Holder,
    OverBudget,
    disjoint,
    holders_of,
    open_cards,
    propagate,
)
from hatlib.clue.reasoner.counting import count_deals
from hatlib.clue.records import Notes
from hatlib.clue.rules import cards_of, union

SEARCH_STEPS = 1_000_000


def fill(slots: Sequence[int]) -> list[int] | None:
    """A different card for each slot from the set that it accepts, by augmenting paths."""
    chosen: list[int] = []
    slot_of: dict[int, int] = {}
    used = 0
    for new in range(len(slots)):
        queue, wanted_by, seen = [new], {}, 0
        for slot in queue:
            if free := slots[slot] & ~used:
                break
            for card in cards_of(slots[slot] & ~seen):
                wanted_by[slot_of[card]] = slot
                queue.append(slot_of[card])
            seen |= slots[slot]
        else:
            return None
        card = cards_of(free)[0]
        used |= 1 << card
        chosen.append(card)
        while slot != new:
            slot_of[card] = slot
            chosen[slot], card, slot = card, chosen[slot], wanted_by[slot]
        chosen[new], slot_of[card] = card, new
    return chosen


def can_be_dealt(holders: Sequence[Holder]) -> bool:
    """Whether a deal fits, by a complete search. Raises OverBudget if that takes too long."""
    budget = Budget(SEARCH_STEPS)
    # One holder's clauses at a time first, or a clash within one hand is found over and over.
    bare = [holder._replace(clauses=()) for holder in holders]
    alone = [[*bare[:i], holder, *bare[i + 1 :]] for i, holder in enumerate(holders)]
    return all(_search(trial, budget) for trial in (*alone, holders))


def _search(start: Sequence[Holder], budget: Budget) -> bool:
    stack = [list(start)]
    while stack:
        holders = propagate(stack.pop())
        if holders is None:
            continue
        budget.spend(open_cards(holders).bit_count() + sum(len(h.clauses) + 9 for h in holders))
        slots = [_slots(holder) for holder in holders]
        if (cards := fill([slot for own in slots for slot in own])) is None:
            continue
        dealt = iter(cards)
        hands = [union(1 << next(dealt) for _ in own) for own in slots]
        unmet = [
            (clause.bit_count(), index, clause)
            for index, holder in enumerate(holders)
            for clause in holder.clauses
            if not clause & hands[index]
        ]
        if not unmet:
            return True
        _, index, clause = min(unmet)
        holder = holders[index]
        card = max(cards_of(clause), key=lambda card: sum(c >> card & 1 for c in holder.clauses))
        without = holder._replace(allowed=holder.allowed & ~(1 << card))
        with_it = holder._replace(clauses=(*holder.clauses, 1 << card))
        stack += [[*holders[:index], guess, *holders[index + 1 :]] for guess in (without, with_it)]
    return False


def _slots(holder: Holder) -> list[int]:
    apart = disjoint(holder.clauses) if len(holder.quotas) == 1 else []
    return apart + holder.slots[len(apart) :]


def describe_clash(log: Notes, budget: int) -> str:
    """Name turns of a contradictory log that clash, and would not if any one were left out."""
    undecided = False

    def clashes(turns: list[int]) -> bool:
        nonlocal undecided
        holders = propagate(holders_of(log, (log.turns[turn] for turn in turns)))
        try:
            try:
                return holders is None or not can_be_dealt(holders)
            except OverBudget:
                return count_deals(holders or [], budget)[0] == 0
        except OverBudget:
            undecided = True
            return False

    def narrow(kept: list[int], suspects: list[int], test_kept: bool) -> list[int]:
        """Junker's QuickXplain: the suspects that are needed, beside `kept`, for a clash."""
        if test_kept and clashes(kept):
            return []
        if len(suspects) == 1:
            return suspects
        early, late = suspects[: len(suspects) // 2], suspects[len(suspects) // 2 :]
        needed = narrow(kept + early, late, True)
        return narrow(kept + needed, early, bool(needed)) + needed

    *first, last = (turn + 1 for turn in narrow([], list(range(len(log.turns))), False))
    given = "the hand sizes" if log.me is None else f"{log.me}'s hand and the hand sizes"
    mend = "correct whichever was written down wrongly"
    if not first:
        return f"the log is contradictory: turn {last} cannot be true, given {given}; {mend}"
    return (
        f"the log is contradictory: turns {', '.join(map(str, first))} and {last} clash, given "
        f"{given}; {mend}" + (" (fewer of them may clash too)" if undecided else "")
    )
