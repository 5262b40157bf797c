"""A log as constraints on each hand, and the deductions that need no search.

A set of cards is a bit mask over `log.cards`. The holders are the players in seat order and then
the hidden pile.
"""

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import and_
from typing import NamedTuple

from hatlib.clue.records import Accusation, Leaving, Notes, Reveal, Suggestion, Turn
from hatlib.clue.rules import union


class Holder(NamedTuple):
    allowed: int  # the cards not yet placed that it may hold
    quotas: tuple[tuple[int, int], ...]  # disjoint sets, and how many more of each it holds
    clauses: tuple[int, ...]  # it holds at least one card of each
    held: int = 0

    @property
    def need(self) -> int:
        return sum(count for _, count in self.quotas)

    @property
    def slots(self) -> list[int]:
        """For each card that it still needs, what that card may be."""
        return [cards & self.allowed for cards, count in self.quotas for _ in range(count)]


class OverBudget(Exception):
    """The steps ran out, which says nothing about the log."""


class Budget:
    """Work counted in steps, not seconds, so that every machine gives the same answer."""

    def __init__(self, steps: int) -> None:
        self.left = steps

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise OverBudget


def open_cards(holders: Iterable[Holder]) -> int:
    return union(holder.allowed for holder in holders)


def holders_of(log: Notes, turns: Iterable[Turn]) -> list[Holder]:
    """What the table, the log's own hand and these turns say of each holder."""
    bits = {card: 1 << index for index, card in enumerate(log.cards)}
    deck = union(bits.values())

    def mask(cards: Iterable[str]) -> int:
        return union(bits[card] for card in cards)

    allowed = dict.fromkeys((*log.players, None), deck)  # None is the hidden pile
    if log.me is not None:
        allowed[log.me] = mask(log.hand)
    clauses: dict[str | None, list[int]] = {holder: [] for holder in allowed}
    for turn in turns:
        cards = mask(turn.cards)
        match turn:
            case Suggestion():
                for player in turn.passed:
                    allowed[player] &= ~cards
                for player, shown in turn.refutations:
                    clauses[player].append(cards if shown is None else bits[shown])
            case Reveal():
                clauses[turn.player] += [bits[card] for card in turn.cards]
            case Leaving():
                allowed[turn.player] &= cards
            case Accusation(right=True):
                allowed[None] &= cards
            case Accusation():  # it names as many as are hidden, so it missed one
                clauses[None].append(deck & ~cards)
    quotas = tuple((mask(cards), log.hidden[category]) for category, cards in log.deck.items())
    return [
        Holder(allowed[player], ((deck, size),), tuple(clauses[player]))
        for player, size in log.players.items()
    ] + [Holder(allowed[None], quotas, tuple(clauses[None]))]


def propagate(holders: Sequence[Holder]) -> list[Holder] | None:
    """Place and rule out cards until nothing more follows. None means that no deal fits."""
    current, before = list(holders), None
    while current != before:
        before = list(current)
        for index, holder in enumerate(before):
            others = current[:index] + current[index + 1 :]
            allowed = holder.allowed & ~union(other.held for other in others)
            tightened = _tighten(holder, allowed, allowed & ~open_cards(others))
            if tightened is None:
                return None
            current[index] = tightened
    needed = sum(holder.need for holder in current)
    return current if open_cards(current).bit_count() == needed else None


def disjoint(clauses: Iterable[int]) -> list[int]:
    """Some clauses that share no card, so that each takes up a card of the hand."""
    chosen, used = [], 0
    for clause in clauses:
        if not clause & used:
            chosen.append(clause)
            used |= clause
    return chosen


def _tighten(holder: Holder, allowed: int, sure: int) -> Holder | None:
    """Give the holder the `sure` cards, and whatever its own constraints then force."""
    sure |= union(c & allowed for c in holder.clauses if (c & allowed).bit_count() == 1)
    for cards, count in holder.quotas:
        if (cards & allowed).bit_count() == count:
            sure |= cards & allowed
    allowed &= ~sure
    quotas = [(cards, count - (cards & sure).bit_count()) for cards, count in holder.quotas]
    if any(not 0 <= count <= (cards & allowed).bit_count() for cards, count in quotas):
        return None
    allowed &= union(cards for cards, count in quotas if count)
    need = sum(count for _, count in quotas)
    clauses = sorted({c & allowed for c in holder.clauses if not c & sure}, key=_shortest_first)
    apart = disjoint(clauses)
    if 0 in clauses or len(apart) > need:
        return None
    # A clause says nothing if the hand cannot be filled without it.
    clauses = [clause for clause in clauses if (allowed & ~clause).bit_count() >= need]
    if len(apart) == need:
        allowed &= reduce(and_, clauses, allowed) if need == 1 else union(apart)
    unfilled = tuple((cards, count) for cards, count in quotas if count)
    return Holder(allowed, unfilled, tuple(clauses), holder.held | sure)


def _shortest_first(clause: int) -> tuple[int, int]:
    return clause.bit_count(), clause
