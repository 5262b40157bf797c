"""Clue puzzles for the classroom: a short log with one answer, and the steps that lead to it."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from hatlib.clue.notes.log import Log
from hatlib.clue.records import CLASSIC_DECK, Suggestion
from hatlib.inputs import read_choice, read_whole

ME, ENVELOPE = "You", "Envelope"

# The hand sizes, and the least and most steps. Each level needs a rule that the one before lacks.
LEVELS = {
    "easy": ({ME: 6, "Bo": 6, "Cy": 6}, 3, 3),
    "medium": ({ME: 6, "Bo": 6, "Cy": 6}, 5, 7),
    "hard": ({ME: 5, "Bo": 5, "Cy": 4, "Di": 4}, 9, 12),
}
EASY, MEDIUM, HARD = range(len(LEVELS))
TURNS = range(7, 15)

Word = Callable[..., str]  # an English phrase and values for its {{fields}}, as it is to be printed
_CITED = "\0"  # where a step's text names the source of something that it uses


@dataclass(frozen=True)
class Puzzle:
    log: Log
    answer: tuple[str, ...]
    steps: tuple[str, ...]
    marks: dict[tuple[str, str], bool]  # by card and holder: every tick and cross that is forced


class _Step(NamedTuple):
    """A deduction. Its text has _CITED for the source of each thing that it uses."""

    text: str
    uses: tuple[_Source, ...]


_Source = str | _Step  # a turn or the reader's own hand, or an earlier deduction


def _in_english(phrase: str, /, **values: object) -> str:
    return phrase.replace("{{", "{").replace("}}", "}").format(**values)


def make_puzzle(
    difficulty: str, seed: int, word: Word = _in_english, variant: int = 1, mixed: bool = False
) -> Puzzle:
    """Play at random until the level's rules solve the case, then drop every turn not needed.

    For a `mixed` class, the three levels of one seed and variant share no card of their answers.
    """
    difficulty = read_choice(difficulty, "difficulty", LEVELS)
    level = list(LEVELS).index(difficulty)
    sizes, least, most = LEVELS[difficulty]
    variant = read_whole(variant, "variant", 1)
    rng = random.Random(seed if variant == 1 else f"{seed}, variant {variant}")
    hidden = None
    if mixed and level != MEDIUM:
        hidden = _spread_answer("medium", seed, variant, shift=level - MEDIUM)
    elif variant > 1:
        hidden = _spread_answer(difficulty, seed, variant)
    while True:
        hand, turns = _play(sizes, rng, hidden)
        if not _Sheet(sizes, hand, turns, level).solved:
            continue
        # The reader's own questions give the most away, so the harder levels lose those first.
        mine = [turn for turn in turns if turn.asker == ME]
        theirs = [turn for turn in turns if turn.asker != ME]
        for turn in (theirs + mine) if level == EASY else (mine + theirs):
            fewer = [other for other in turns if other is not turn]
            if _Sheet(sizes, hand, fewer, level).solved:
                turns = fewer
        sheet = _Sheet(sizes, hand, turns, level, word)
        steps = _write(list(sheet.envelope.values()), word)
        too_easy = level > EASY and _Sheet(sizes, hand, turns, level - 1).solved
        if len(turns) in TURNS and least <= len(steps) <= most and not too_easy:
            break
    log = Log(sizes, me=ME, hand=hand, turns=turns)
    odds = log.odds()
    answer = tuple(card for card, chance in odds.hidden.items() if chance)
    if set(answer) != set(sheet.envelope):
        raise AssertionError("the exact count does not confirm the puzzle's answer")
    marks = {
        (card, holder): chance == 1
        for holder, chances in (odds.held | {ENVELOPE: odds.hidden}).items()
        for card, chance in chances.items()
        if chance in (0, 1)
    }
    return Puzzle(log, answer, steps, marks)


@cache
def _first_answer(difficulty: str, seed: int) -> tuple[str, ...]:
    return make_puzzle(difficulty, seed).answer


def _spread_answer(difficulty: str, seed: int, variant: int, shift: int = 0) -> list[str]:
    """A cell of a Latin square: the first 6 variants share no card, the first 36 at most one."""
    first, rng = _first_answer(difficulty, seed), random.Random(seed)
    suspects, weapons, rooms = (
        sorted(cards, key=lambda card: (card not in first, rng.random()))
        for cards in CLASSIC_DECK.values()
    )
    lap, place = divmod(variant - 1, len(suspects))
    suspect = (place + shift) % len(suspects)
    weapon = (suspect + lap) % len(weapons)
    room = (suspect + weapon + lap // len(weapons)) % len(rooms)
    return [suspects[suspect], weapons[weapon], rooms[room]]


def _play(
    sizes: dict[str, int], rng: random.Random, hidden: list[str] | None
) -> tuple[list[str], list[Suggestion]]:
    hidden = hidden or [rng.choice(cards) for cards in CLASSIC_DECK.values()]
    dealt = [card for cards in CLASSIC_DECK.values() for card in cards if card not in hidden]
    owners = rng.sample(list(sizes), len(dealt), counts=list(sizes.values()))
    owner = dict(zip(dealt, owners, strict=True))
    seats, turns = list(sizes), []
    for turn in range(36):
        first = turn % len(seats)
        asker, *others = seats[first:] + seats[:first]
        cards = [rng.choice(group) for group in CLASSIC_DECK.values()]
        for seat, player in enumerate(others):
            if matches := [card for card in cards if owner.get(card) == player]:
                shown = rng.choice(matches) if ME in (asker, player) else None
                turns.append(Suggestion(asker, cards, others[:seat], player, shown))
                break
    return [card for card in dealt if owner[card] == ME], turns


class _Sheet:
    """A pupil's sheet, filled in by the rules of one level, the simplest rule first."""

    def __init__(
        self,
        sizes: dict[str, int],
        hand: Sequence[str],
        turns: Sequence[Suggestion],
        level: int,
        word: Word = _in_english,
    ) -> None:
        self.sizes, self.turns, self.word = sizes, turns, word
        self.cards = [card for cards in CLASSIC_DECK.values() for card in cards]
        self.ticks: dict[tuple[str, str], _Source] = {}
        self.crosses: dict[tuple[str, str], tuple[str, _Source]] = {}  # with the reason in words
        self.envelope: dict[str, _Source] = {}
        for card in hand:
            self.tick(card, ME, word("your hand"))
        for number, turn in enumerate(turns, 1):
            for refuter, shown in turn.refutations:
                if shown:
                    self.tick(shown, refuter, word("turn {{n}}", n=number))
        for card in self.cards:
            self.cross(card, ME, word("see {{source}}", source=_CITED), word("your hand"))
        for number, turn in enumerate(turns, 1):
            for player in turn.passed:
                reason = self.say("{{player}} said no in {{source}}", player=player)
                for card in turn.cards:
                    self.cross(card, player, reason, word("turn {{n}}", n=number))
        rules = [self.find_in_envelope, self.find_card_shown, self.find_by_counting][: level + 1]
        progress = True
        while progress and not self.solved:
            progress = any(rule() for rule in rules)  # each makes one deduction, if it can

    @property
    def solved(self) -> bool:
        return len(self.envelope) == len(CLASSIC_DECK)

    def say(self, phrase: str, **names: object) -> str:
        """A phrase in the reader's words, as are the names of players and cards in it."""
        said = {field: self.word(str(name)) for field, name in names.items()}
        return self.word(phrase, **said, source=_CITED)

    def listing(self, parts: Sequence[str], last_word: str) -> str:
        return f"{', '.join(parts[:-1])} {self.word(last_word)} {parts[-1]}"

    def tick(self, card: str, holder: str, source: _Source) -> None:
        self.ticks.setdefault((card, holder), source)
        where = {ME: "it is in {{source}}", ENVELOPE: "it is in the envelope, from {{source}}"}
        reason = self.say(where.get(holder, "{{player}} has it, from {{source}}"), player=holder)
        for other in (*self.sizes, ENVELOPE):
            self.cross(card, other, reason, source)
        if holder == ENVELOPE:
            self.envelope[card] = source
            reason = self.say("{{card}} is, from {{source}}", card=card)
            for other in next(cards for cards in CLASSIC_DECK.values() if card in cards):
                self.cross(other, ENVELOPE, reason, source)

    def cross(self, card: str, holder: str, reason: str, source: _Source) -> None:
        if (card, holder) not in self.ticks:
            self.crosses.setdefault((card, holder), (reason, source))

    def conclude(
        self, card: str, holder: str, start: str, cells: dict[str, tuple[str, str]]
    ) -> bool:
        """Tick a cell because all these others, each with a label, are crossed."""
        reasons = [f"{self.word(label)} ({self.crosses[cell][0]})" for label, cell in cells.items()]
        if holder == ENVELOPE:
            end = self.say("So **{{card}} is in the envelope**.", card=card)
        else:
            end = self.say("So {{player}} has {{card}}.", player=holder, card=card)
        uses = tuple(self.crosses[cell][1] for cell in cells.values())
        self.tick(card, holder, _Step(f"{start} {self.listing(reasons, 'or')}. {end}", uses))
        return True

    def last(self, cells: list[tuple[str, str]]) -> tuple[str, str] | None:
        """The only one of these cells without a cross, if it has no tick yet."""
        left = [cell for cell in cells if cell not in self.crosses]
        return left[0] if len(left) == 1 and left[0] not in self.ticks else None

    def find_in_envelope(self) -> bool:
        for card in self.cards:
            if self.last([(card, h) for h in (*self.sizes, ENVELOPE)]) == (card, ENVELOPE):
                cells = {_who(player): (card, player) for player in self.sizes}
                start = self.say("{{card}} is not with", card=card)
                return self.conclude(card, ENVELOPE, start, cells)
        for category, cards in CLASSIC_DECK.items():
            if cell := self.last([(card, ENVELOPE) for card in cards]):
                cells = {card: (card, ENVELOPE) for card in cards if card != cell[0]}
                start = self.say("The {{kind}} in the envelope is not", kind=category)
                return self.conclude(*cell, start, cells)
        return False

    def find_card_shown(self) -> bool:
        for number, turn in enumerate(self.turns, 1):
            player = str(turn.refuter)
            if cell := self.last([(card, player) for card in turn.cards]):
                cells = {card: (card, player) for card in turn.cards if card != cell[0]}
                phrase = "In turn {{n}}, {{player}} showed a card. It was not"
                start = self.say(phrase, n=number, player=player)
                return self.conclude(*cell, start, cells)
        return False

    def find_by_counting(self) -> bool:
        for card in self.cards:
            if cell := self.last([(card, holder) for holder in (*self.sizes, ENVELOPE)]):
                others = (player for player in self.sizes if player != cell[1])
                cells = {self.say("with {{player}}", player=_who(p)): (card, p) for p in others}
                cells["in the envelope"] = card, ENVELOPE
                start = self.say("{{card}} must be somewhere. It is not", card=card)
                return self.conclude(*cell, start, cells)
        for player, size in self.sizes.items():
            hand = {card: source for (card, h), source in self.ticks.items() if h == player}
            blank = [c for c in self.cards if c not in hand and (c, player) not in self.crosses]
            if blank and len(hand) == size:
                known = self.listing([f"{self.word(card)} ({_CITED})" for card in hand], "and")
                phrase = "{{player}} has {{n}} cards: {{cards}}. So {{player}} has no other card."
                text = self.say(phrase, player=player, n=size, cards=known)
                reason = self.say("{{player}}'s hand is full, from {{source}}", player=player)
                for card in blank:
                    self.cross(card, player, reason, _Step(text, tuple(hand.values())))
                return True
        return False


def _write(goals: Sequence[_Source], word: Word) -> tuple[str, ...]:
    """The steps that the goals rest on, each after those that it uses."""
    written: dict[_Step, str] = {}

    def cite(source: _Source) -> str:
        if isinstance(source, str):
            return source
        if source not in written:
            text = source.text
            for used in source.uses:
                text = text.replace(_CITED, cite(used), 1)
            written[source] = text
        return word("step {{n}}", n=list(written).index(source) + 1)

    for goal in goals:
        cite(goal)
    return tuple(written.values())


def _who(player: str) -> str:
    return "you" if player == ME else player
