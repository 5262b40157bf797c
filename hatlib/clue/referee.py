"""Deal the cards, enforce the 2003 rules and rank the players."""

import random
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from hatlib.clue.notes.log import Log
from hatlib.clue.records import Leaving, Suggestion, Turn
from hatlib.clue.rules import (
    Ask,
    Departure,
    Event,
    Guess,
    Player,
    Question,
    Setting,
    View,
    cards_of,
    mask_of,
    name_of,
    values_in,
)
from hatlib.inputs import quote, read_whole


class IllegalMove(ValueError):
    """A player broke a rule of the game."""


@dataclass(frozen=True)
class Game:
    """The record of a game, with nothing concealed. `guesses` is in order of departure."""

    setting: Setting
    players: tuple[Player, ...]
    names: tuple[str, ...]
    hands: tuple[frozenset[int], ...]
    hidden: frozenset[int]
    history: tuple[Event, ...]
    guesses: dict[int, frozenset[int]]

    def correct(self, seat: int) -> bool:
        return self.guesses[self._seat(seat)] == self.hidden

    def rank(self, seat: int) -> float:
        """Right guessers rank in order; wrong ones share the mean of the places that are left."""
        seat = self._seat(seat)
        right = [guesser for guesser, guess in self.guesses.items() if guess == self.hidden]
        if seat in right:
            return right.index(seat) + 1.0
        return (len(right) + 1 + self.setting.players) / 2

    def moves(self, seat: int) -> int:
        """The seat's questions, and its guess."""
        seat = self._seat(seat)
        return 1 + sum(isinstance(e, Question) and e.asker == seat for e in self.history)

    def view(self, seat: int, moves: int | None = None) -> View:
        """What the seat knew after so many moves of the whole table, or at the end."""
        seat = self._seat(seat)
        if moves is not None:
            moves = read_whole(moves, "moves", -len(self.history))
        history = tuple(_as_seen(event, seat) for event in self.history[:moves])
        gone = {event.seat for event in history if isinstance(event, Departure)}
        opponents = _others([s for s in range(self.setting.players) if s not in gone], seat)
        hand = self.hands[seat]
        return View(self.setting, self.names, seat, hand, opponents, history, not opponents)

    def log(self, seat: int | None = None) -> Log:
        """The game as a log for the reasoner, from one seat or as a spectator saw it."""
        if seat is not None:
            seat = self._seat(seat)
        return Log(
            players={f"Seat {s}": self.setting.hand_size for s in range(self.setting.players)},
            deck={"item": _labels(range(self.setting.items))},
            hidden={"item": self.setting.hidden},
            me=None if seat is None else f"Seat {seat}",
            hand=() if seat is None else _labels(self.hands[seat]),
            turns=tuple(_as_turn(_as_seen(event, seat)) for event in self.history),
        )

    def _seat(self, seat: object) -> int:
        return read_whole(seat, "seat", 0, self.setting.players - 1)


def _labels(cards: Iterable[int]) -> tuple[str, ...]:
    return tuple(map(str, sorted(cards)))


def _as_turn(event: Event) -> Turn:
    if isinstance(event, Departure):
        return Leaving(f"Seat {event.seat}", _labels(event.cards))
    asker, target, cards = f"Seat {event.asker}", f"Seat {event.target}", _labels(event.cards)
    if not event.yes:
        return Suggestion(asker, cards, passed=(target,))
    shown = None if event.shown is None else str(event.shown)
    return Suggestion(asker, cards, refuter=target, shown=shown)


def _as_seen(event: Event, seat: int | None) -> Event:
    if isinstance(event, Departure) or seat in (event.asker, event.target):
        return event
    return Question(event.asker, event.target, event.mask, event.yes, None)


def _among(number: object, allowed: tuple[int, ...]) -> bool:
    return getattr(number, "ndim", 0) == 0 and number in allowed


def _others(playing: Sequence[int], seat: int) -> tuple[int, ...]:
    return (*(s for s in playing if s > seat), *(s for s in playing if s < seat))


class Referee:
    """Runs one game. The seed fixes the deal and each seat's random choices, whoever plays."""

    def __init__(self, players: Sequence[Player], setting: Setting, seed: str) -> None:
        self.players, self.setting = tuple(players), setting
        self.names = tuple(map(name_of, players))
        deck = random.Random(f"{seed} deal").sample(range(setting.items), setting.items)
        size, self.playing = setting.hand_size, list(range(setting.players))
        self.hands = tuple(frozenset(deck[s * size : (s + 1) * size]) for s in self.playing)
        self.hand_masks = [mask_of(hand) for hand in self.hands]
        self.hidden = frozenset(deck[-setting.hidden :])
        self.opponents = [_others(self.playing, seat) for seat in self.playing]
        self.history: list[Event] = []
        self.seen: list[list[Event]] = [[] for _ in players]
        self.guesses: dict[int, frozenset[int]] = {}
        for seat, player in enumerate(players):
            player.rng = random.Random(f"{seed} seat {seat}")
            player.start(self._view(seat))

    def play(self, until: int | None = None) -> Game:
        """Play to the end, or stop once the seat `until` has guessed right and so has its rank."""
        rounds = 0
        while self.playing and not self._has_won(until):
            rounds += 1
            for seat in tuple(self.playing):
                self._take_turn(seat, rounds > self.setting.round_limit or len(self.playing) == 1)
                if self._has_won(until):
                    break
        history = tuple(self.history)
        return Game(
            self.setting, self.players, self.names, self.hands, self.hidden, history, self.guesses
        )

    def _has_won(self, seat: int | None) -> bool:
        return seat in self.guesses and self.guesses[seat] == self.hidden

    def _view(self, seat: int, must_guess: bool = False) -> View:
        hand, opponents, history = self.hands[seat], self.opponents[seat], tuple(self.seen[seat])
        return View(self.setting, self.names, seat, hand, opponents, history, must_guess)

    def _foul(self, seat: int, deed: str, rule: str) -> IllegalMove:
        return IllegalMove(f"{self.names[seat]} in seat {seat} {deed}, but {rule}.")

    def _read_cards(self, seat: int, cards: Iterable[int]) -> int:
        values = cards if type(cards) is list else values_in(cards)
        # True and False would pass for the cards 1 and 0, but they come from a filter.
        if values is not None and not (values and isinstance(values[0], bool)):
            with suppress(KeyError, TypeError):
                mask = mask_of(values)
                if not mask >> self.setting.items:
                    return mask
        rule = f"a move takes a list of cards numbered 0 to {self.setting.items - 1}"
        raise self._foul(seat, f"named {quote(cards)}", rule)

    def _take_turn(self, seat: int, must_guess: bool) -> None:
        move = self.players[seat].move(self._view(seat, must_guess))
        event: Event
        if isinstance(move, Guess):
            event = self._leave(seat, self._read_cards(seat, move.cards))
        elif not isinstance(move, Ask):
            raise self._foul(seat, f"played {quote(move)}", "a move is an Ask or a Guess")
        elif must_guess:
            rule = "the last player, and everyone at the round limit, must guess (view.must_guess)"
            raise self._foul(seat, "asked a question", rule)
        else:
            event = self._answer(seat, move.seat, self._read_cards(seat, move.cards))
        self.history.append(event)
        public = _as_seen(event, None)
        for seen in self.seen:
            seen.append(public)
        if isinstance(event, Question):
            self.seen[seat][-1] = self.seen[event.target][-1] = event

    def _leave(self, seat: int, guess: int) -> Departure:
        if guess.bit_count() != self.setting.hidden:
            rule = f"a guess names as many different cards as are hidden, {self.setting.hidden}"
            raise self._foul(seat, f"guessed {quote(cards_of(guess))}", rule)
        self.guesses[seat] = frozenset(cards_of(guess))
        self.playing.remove(seat)
        self.opponents = [_others(self.playing, s) for s in range(self.setting.players)]
        return Departure(seat, self.hand_masks[seat])

    def _answer(self, seat: int, target: int, mask: int) -> Question:
        if not _among(target, self.opponents[seat]):
            rule = f"a question goes to an opponent still playing: {self.opponents[seat]}"
            raise self._foul(seat, f"asked seat {quote(target)}", rule)
        if not mask:
            raise self._foul(seat, "asked about no card", "a question names at least one")
        target = int(target)
        matches = tuple(cards_of(mask & self.hand_masks[target]))
        if not matches:
            return Question(seat, target, mask, False, None)
        shown = self.players[target].show(self._view(target), seat, matches)
        if not _among(shown, matches):
            rule = f"it must show a card that it holds and was asked for: {quote(matches)}"
            raise self._foul(target, f"showed {quote(shown)}", rule)
        return Question(seat, target, mask, True, int(shown))
