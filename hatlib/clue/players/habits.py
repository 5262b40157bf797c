"""How likely a rival's lists are, for each style of asking and each place that a card may be."""

from functools import lru_cache

import numpy as np

from hatlib.clue.players.matrix import Matrix, indicator
from hatlib.clue.players.styles import STYLES, column, shares
from hatlib.clue.rules import Departure, Question, Setting, View

ODD_LENGTH = 0.2  # the chance of a list of the wrong length, for each slip that a style allows
WHIM = 0.4  # a steady asker's share counts as this many lists, against its record with a card
SHOWN_AT_MOST = 0.9  # no card is taken to be shown for certain, unless we saw it

# What a card is to the asker. It cannot tell the first two apart, unless it has insight.
UNSEEN, UNSEEN_HIDDEN, OWN, SEEN, SEEN_AT_TARGET = range(5)

_REPEATS, _SLIPS = column("repeats"), column("slips")
_STEADY, _INSIGHT = column("steady")[:, None, None], column("insight")[:, None]


class Habit:
    """One rival's record. Each card is followed on its own, as a chain from unseen to seen.

    `unseen[style, holder, card]` is the chance of the card's record in the lists so far, and of
    the rival's not having seen it, if that is its style and the holder has the card.
    """

    def __init__(self, seat: int, setting: Setting) -> None:
        self.seat, self.setting = seat, setting
        self.unseen = np.ones((len(STYLES), setting.players + 1, setting.items))
        self.unseen[:, seat] = 0
        self.seen = 1 - self.unseen
        self.score = np.zeros(len(STYLES))  # for each style, what is not in the two arrays
        self.surplus = np.zeros((len(STYLES), 3, setting.items))  # times named, less expected
        self.lists = 0
        self.to_see = [
            0 if other == seat else setting.hand_size for other in range(setting.players)
        ]
        self.shown_by_us = 0

    def likelihood(self) -> Matrix:
        return self.unseen + self.seen

    def hear(self, question: Question, departed: int, denied: int) -> None:
        """Weigh a list. Naming a card that the target has `denied`, or not, says nothing."""
        named, mute = indicator([question.mask, departed | denied], self.setting.items)
        expected, score = _expect(*self._count(question, departed))
        self.score += score
        fit = self._fit(expected, named, 1 - mute)
        self.unseen *= fit[:, [UNSEEN] * self.setting.players + [UNSEEN_HIDDEN]]
        kinds = [SEEN] * (self.setting.players + 1)
        kinds[self.seat], kinds[question.target] = OWN, SEEN_AT_TARGET
        self.seen *= fit[:, kinds]
        if question.yes:
            self._see(question, named, expected[:, UNSEEN])
        self.lists += 1
        if self.lists % 8 == 0:  # often enough that nothing underflows
            self._rescale()

    def _count(self, question: Question, departed: int) -> tuple[tuple[int, int, int], int, int]:
        """The arguments of `shares`, among the cards still in play."""
        _, hand_size, hidden = self.setting
        unseen, unfound = hidden + sum(self.to_see), self.to_see[question.target]
        in_play = self.setting.items - departed.bit_count()
        seen_elsewhere = in_play - unseen - hand_size - (hand_size - unfound)
        length = (question.mask & ~departed).bit_count()
        return (unseen, hand_size, seen_elsewhere), max(0, unfound - 1), length

    def _fit(self, expected: Matrix, named: Matrix, telling: Matrix) -> Matrix:
        """For each style, kind and card, the chance of its being named or left out as it was."""
        chance = np.repeat(expected, self.setting.items, axis=2)
        chance[:, :SEEN] += self.surplus * (_STEADY / (WHIM + self.lists))
        self.surplus += (named - expected[:, :SEEN]) * telling
        chance[:, UNSEEN_HIDDEN] += _INSIGHT * (1 - chance[:, UNSEEN_HIDDEN])
        slip = _SLIPS[:, None, None] / (self.setting.items + 2)
        chance = np.minimum(np.maximum(chance, slip), 1 - slip)
        if_named, if_left_out = named * telling, (1 - named) * telling
        return np.asarray(chance * (if_named - if_left_out) + (1 - if_named))

    def _see(self, question: Question, named: Matrix, share: Matrix) -> None:
        """The target showed one of the cards named."""
        target = question.target
        if question.shown is None:
            shown = named / np.maximum(share * self.to_see[target], 1 / SHOWN_AT_MOST)
            self.to_see[target] = max(0, self.to_see[target] - 1)
        else:
            shown = indicator([1 << question.shown], self.setting.items)
            self.shown_by_us |= 1 << question.shown
            self.to_see[target] = self.setting.hand_size - self.shown_by_us.bit_count()
        self.seen[:, target] += self.unseen[:, target] * shown
        self.unseen[:, target] *= 1 - shown

    def _rescale(self) -> None:
        scale = self.likelihood().max(axis=1, keepdims=True)
        self.unseen /= scale
        self.seen /= scale
        self.score += np.log(scale).sum(axis=(1, 2))


@lru_cache(maxsize=16384)
def _expect(counts: tuple[int, int, int], spare: int, length: int) -> tuple[Matrix, Matrix]:
    """For each style, the chance of naming each kind of card, and the score of this length."""
    named, fits = shares(counts, spare, length)
    chances = np.column_stack([named[:, 0], named, _REPEATS * named[:, 0]])
    return chances[:, :, None], np.log(np.where(fits, 1, ODD_LENGTH * _SLIPS))


class Habits:
    """The record of every rival, including those who have left."""

    def __init__(self, view: View) -> None:
        self.of = {seat: Habit(seat, view.setting) for seat in view.opponents}
        self.denied = [0] * view.setting.players
        self.departed = self.events_read = 0

    def update(self, view: View) -> None:
        for event in view.history[self.events_read :]:
            if isinstance(event, Departure):
                self.departed |= event.mask
                for habit in self.of.values():
                    habit.to_see[event.seat] = 0
                continue
            if event.asker in self.of:
                self.of[event.asker].hear(event, self.departed, self.denied[event.target])
            if not event.yes:
                self.denied[event.target] |= event.mask
        self.events_read = len(view.history)
