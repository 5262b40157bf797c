"""Each stranger does the one thing that it was written for. The contract is in test_players."""

import random

from hatlib import clue
from hatlib.clue.players.strangers import Echo, Framer, Sprinter, Turncoat
from hatlib.clue.rules import Setting, mask_of

HAND = frozenset(range(4))
UNSEEN = set(range(4, 14))


def moves(player, *lists, times=1):
    """Its moves in seat 0, after hearing seat 1 put these lists to seat 2."""
    history = tuple(clue.Question(1, 2, mask_of(cards), True, None) for cards in lists)
    view = clue.View(Setting(3, 4, 2), ("?",) * 3, 0, HAND, (1, 2), history, False)
    player.rng = random.Random(0)
    player.start(view)
    return [player.move(view) for _ in range(times)]


def test_echo_repeats_a_list_unless_it_has_nothing_to_learn_from_it():
    assert set(moves(Echo(), [4, 5], [0, 6, 7])[0].cards) == {0, 6, 7}
    assert set(moves(Echo(), [0, 1])[0].cards) == UNSEEN


def test_framer_swaps_its_suspects_for_its_own_cards():
    assert set(moves(Framer(), [12, 13])[0].cards) == UNSEEN - {12, 13} | {0, 1}


def test_turncoat_drops_more_and_more_after_two_open_lists():
    lists = [set(move.cards) for move in moves(Turncoat(), times=6)]
    assert [len(UNSEEN - cards) for cards in lists] == [0, 0, 1, 2, 3, 3]
    assert lists[4] < lists[3] < lists[2] < UNSEEN


def test_sprinter_guesses_on_a_lead_of_one_and_otherwise_names_everything():
    assert moves(Sprinter(), [12, 13]) == [clue.Guess([12, 13])]
    assert set(moves(Sprinter(), [11, 12, 13])[0].cards) == HAND | UNSEEN
