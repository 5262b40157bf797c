"""Seeded logs of games with a known deal, and a brute-force count that shares no reasoning."""

import itertools
import random
from collections import Counter

from hatlib.clue import Accusation, Leaving, Log, Reveal, Suggestion
from hatlib.clue.records import CLASSIC_DECK


def deal(rng, deck, hidden, sizes):
    hands = {None: [c for kind, cards in deck.items() for c in rng.sample(cards, hidden[kind])]}
    rest = [card for cards in deck.values() for card in cards if card not in hands[None]]
    rng.shuffle(rest)
    for player, size in sizes.items():
        hands[player], rest = rest[:size], rest[size:]
    return hands


def ask(rng, hands, me, asker, cards, opponents):
    passed = []
    for player in opponents:
        if matches := [card for card in cards if card in hands[player]]:
            shown = rng.choice(matches) if me in (asker, player) else None
            return Suggestion(asker, cards, passed, player, shown)
        passed.append(player)
    return Suggestion(asker, cards, passed)


def ask_all(rng, hands, asker, cards, opponents):
    """As in Master Detective, everyone who can shows a card. About half of them are seen."""
    matches = {player: [card for card in cards if card in hands[player]] for player in opponents}
    refuters = [player for player in opponents if matches[player]]
    shown = [rng.choice([None, rng.choice(matches[player])]) for player in refuters]
    return Suggestion(asker, cards, [p for p in opponents if not matches[p]], refuters, shown)


def classic_log(seed, players, turns, watch=False):
    rng = random.Random(seed)
    sizes = {f"P{seat + 1}": len(range(seat, 18, players)) for seat in range(players)}
    hands = deal(rng, CLASSIC_DECK, dict.fromkeys(CLASSIC_DECK, 1), sizes)
    me, seats, records = None if watch else "P1", list(sizes) * 2, []
    for turn in range(turns):
        cards = [rng.choice(group) for group in CLASSIC_DECK.values()]
        asker, *others = seats[turn % players :][:players]
        records.append(ask(rng, hands, me, asker, cards, others))
    return Log(sizes, me=me, hand=hands[me] if me else (), turns=records), hands


def generalized_log(seed, players, hand_size, hidden, turns, lengths, watch=False, only_yes=False):
    """A 2003 game of random questions, each with a length in the range `lengths`."""
    rng = random.Random(seed)
    items = [str(item + 1) for item in range(players * hand_size + hidden)]
    sizes = {f"P{seat + 1}": hand_size for seat in range(players)}
    hands = deal(rng, {"item": items}, {"item": hidden}, sizes)
    me, records = None if watch else "P1", []
    while len(records) < turns:
        asker = list(sizes)[len(records) % players]
        opponent = rng.choice([player for player in sizes if player != asker])
        question = ask(rng, hands, me, asker, rng.sample(items, rng.randint(*lengths)), [opponent])
        if question.refuter or not only_yes:
            records.append(question)
    return Log(
        sizes, {"item": items}, {"item": hidden}, me, hands[me] if me else (), records
    ), hands


def small_log(seed, lies=0):
    """Any kind of game and turn on at most nine cards. A lie comes from another deal."""
    rng = random.Random(seed)
    shape = rng.choice([(8,), (9,), (4, 4), (3, 5), (3, 3, 3), (2, 3, 4)])
    deck = {f"k{i}": [f"c{i}{j}" for j in range(size)] for i, size in enumerate(shape)}
    hidden = {kind: rng.randint(0, min(3, len(cards) - 1)) for kind, cards in deck.items()}
    cards = [card for group in deck.values() for card in group]
    sizes = dict.fromkeys("ABCD"[: rng.randint(2, 4)], 0)
    for player in rng.choices(list(sizes), k=len(cards) - sum(hidden.values())):
        sizes[player] += 1
    truth = deal(rng, deck, hidden, sizes)
    me, records = rng.choice([None, None, "A"]), []
    for _ in range(rng.randint(0, 7) + 4 * bool(lies)):
        hands = deal(rng, deck, hidden, sizes) if rng.random() < lies else truth
        asker, *others = rng.sample(list(sizes), rng.randint(2, len(sizes)))
        guess, kind = deal(rng, deck, hidden, sizes)[None], rng.random()
        if kind < 0.05:
            records.append(Leaving(asker, hands[asker]))
        elif kind < 0.1:
            records.append(Accusation(asker, hands[None], right=True))
        elif kind < 0.3:
            records.append(Accusation(asker, guess, right=set(guess) == set(hands[None])))
        elif kind < 0.4 and hands[asker]:
            records.append(
                Reveal(asker, rng.sample(hands[asker], min(len(hands[asker]), rng.randint(1, 2))))
            )
        elif kind < 0.6:
            records.append(ask_all(rng, hands, asker, rng.sample(cards, rng.randint(2, 4)), others))
        else:
            records.append(ask(rng, hands, me, asker, rng.sample(cards, rng.randint(1, 4)), others))
    return Log(sizes, deck, hidden, me, truth[me] if me else (), records)


def fits(turn, hands):
    cards = set(turn.cards)
    if isinstance(turn, Leaving):
        return hands[turn.player] == cards
    if isinstance(turn, Accusation):
        return (hands[None] == cards) == turn.right
    if isinstance(turn, Reveal):
        return cards <= hands[turn.player]
    if any(hands[player] & cards for player in turn.passed):
        return False
    if isinstance(turn.refuter, tuple):
        shown = turn.shown or [None] * len(turn.refuter)
        return all(
            hands[p] & ({c} if c else cards) for p, c in zip(turn.refuter, shown, strict=True)
        )
    return not turn.refuter or bool(hands[turn.refuter] & ({turn.shown} if turn.shown else cards))


def all_deals(log):
    def deal_out(cards, players):
        if not players:
            yield {}
            return
        for hand in map(set, itertools.combinations(sorted(cards), log.players[players[0]])):
            if players[0] != log.me or hand == set(log.hand):
                yield from ({players[0]: hand} | d for d in deal_out(cards - hand, players[1:]))

    piles = (itertools.combinations(cards, log.hidden[kind]) for kind, cards in log.deck.items())
    for parts in itertools.product(*piles):
        hidden = set(itertools.chain(*parts))
        yield from (d | {None: hidden} for d in deal_out(set(log.cards) - hidden, [*log.players]))


def brute_force(log):
    """The number of deals that fit, and of those that give each (holder, card)."""
    deals = [hands for hands in all_deals(log) if all(fits(turn, hands) for turn in log.turns)]
    return len(deals), Counter((h, c) for hands in deals for h in hands for c in hands[h])
