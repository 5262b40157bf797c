"""One contract that every player keeps, and what each technique does."""

import random
from dataclasses import replace

import numpy as np
import pytest

from hatlib import clue
from hatlib.clue.players import strangers
from hatlib.clue.players.deduction import HIDDEN, Contradiction, Knowledge
from hatlib.clue.players.learner import padding_profile
from hatlib.clue.players.matrix import halving_matrix
from hatlib.clue.players.patterns import Vanishing, shrinking_lists
from hatlib.clue.rules import Setting, cards_of, mask_of, name_of
from hatlib.clue.study.experiments import NO_INFERENCE, trials
from hatlib.clue.tournaments import PLAYERS, set_table

ENTRANTS = [
    *(kind() for kind in PLAYERS.values()),
    *(trial.candidate for trial in trials() if trial.experiment in ("bench", "parts")),
    *(trial.field for trial in trials() if trial.experiment == "rivals"),
    clue.Report(longest=1),
    clue.Report(padding=1, halving=0, infer_at=0),
]
EVERY_PLAYER = list({name_of(player): player for player in ENTRANTS}.values())
SMALL = [(2, 1, 1), (2, 1, 7), (2, 6, 1), (3, 2, 2), (4, 3, 5), (9, 1, 2)]


class Forgetful(clue.Player):
    """Asks for anything, even what it has been shown, and sometimes leaves on a whim."""

    def move(self, view):
        if view.must_guess or self.rng.random() < 0.05:
            return clue.Guess(self.rng.sample(sorted(view.cards), view.setting.hidden))
        size = self.rng.randint(1, view.setting.items)
        return clue.Ask(self.rng.choice(view.opponents), self.rng.sample(sorted(view.cards), size))


def games_of(player, seeds=3):
    field = [*(name for name in PLAYERS if name != "learner"), Forgetful]
    for setting in SMALL:
        table = set_table(field, Setting(*setting), seed=5)
        for number in range(0, seeds * (setting[0] + 1), setting[0] + 1):
            yield table.play(player, number), number % setting[0]


def questions(game, seat):
    return [e for e in game.history if isinstance(e, clue.Question) and e.asker == seat]


def view_of(setting, hand, *history):
    setting = Setting(*setting)
    names, opponents = ("Plain",) * setting.players, tuple(range(1, setting.players))
    return clue.View(setting, names, 0, frozenset(hand), opponents, history, False)


def asked(asker, target, cards, yes=True, shown=None):
    return clue.Question(asker, target, mask_of(cards), yes, shown)


def first_move(player, view):
    player.rng = random.Random(0)
    player.start(view._replace(history=()))
    return player.move(view)


@pytest.mark.parametrize("player", EVERY_PLAYER, ids=name_of)
class TestContract:
    def test_plays_legally_and_leaves_long_before_the_round_limit(self, player):
        for game, seat in games_of(player):
            assert sorted(game.guesses) == list(range(game.setting.players))
            assert game.moves(seat) < game.setting.round_limit / 2

    def test_repeats_from_its_seed_and_leaves_the_original_untouched(self, player):
        before = dict(vars(player))
        first, second = ([g.history for g, _ in games_of(player, seeds=1)] for _ in range(2))
        assert first == second
        assert vars(player) == before

    def test_guesses_when_forced_to_at_once(self, player):
        view = view_of((3, 2, 2), [0, 1])._replace(must_guess=True)
        move = first_move(replace(player) if vars(player) else type(player)(), view)
        assert isinstance(move, clue.Guess)
        assert len(set(move.cards) - view.hand) == 2


@pytest.mark.parametrize(
    "player",
    [
        clue.Random(),
        clue.Plain(),
        clue.Deducer(),
        clue.Short(),
        clue.Omitter(),
        clue.Decoy(),
        strangers.Echo(),
        strangers.Turncoat(),
        clue.Report(infer_at=None, frequency=False, doubleton=True),
        clue.Detective(read_habits=False, race=False),
    ],
    ids=name_of,
)
def test_a_sound_player_is_never_wrong(player):
    assert all(game.correct(seat) for game, seat in games_of(player, seeds=25))


def test_no_deduction_contradicts_the_true_deal():
    deduced = 0
    for game, seat in games_of(Forgetful(), seeds=25):
        truth = [*map(mask_of, game.hands), mask_of(game.hidden)]
        knowledge = Knowledge(game.view(seat, 0))
        for moves in range(len(game.history) + 1):
            view = game.view(seat, moves)
            knowledge.update(view)
            for holds, hand, may in zip(knowledge.holds, truth, knowledge.may, strict=True):
                assert not holds & ~hand and not hand & ~may
            deduced += (mask_of(view.unseen) & ~knowledge.may[HIDDEN]).bit_count()
        assert knowledge.solved
    assert deduced > 100


def test_disjoint_lists_can_fill_a_hand():
    knowledge = Knowledge(view_of((3, 2, 2), [0, 1], asked(2, 1, [2, 3]), asked(2, 1, [4, 5])))
    assert cards_of(knowledge.may[1]) == [2, 3, 4, 5]
    with pytest.raises(Contradiction):
        knowledge.assuming([(1, mask_of([6, 7]))])
    assert cards_of(knowledge.assuming([(1, mask_of([2]))]).may[1]) == [2, 4, 5]
    assert knowledge.holds[1] == 0


def test_reduced_lists_are_sure_of_a_yes_and_padded_by_a_third():
    game = clue.play([NO_INFERENCE] * 4, hand_size=4, hidden=3, seed=1)
    known, left = set(game.hands[0]), dict.fromkeys((1, 2, 3), 4)
    assert len(questions(game, 0)) == 19 - 3 - 4
    for question in questions(game, 0):
        assert question.yes and question.shown not in known
        assert len(question.cards - known) == (19 - len(known)) - left[question.target] + 1
        assert len(question.cards & known) >= len(known) / 3
        known.add(question.shown)
        left[question.target] -= 1


def test_without_masking_a_list_is_every_unknown_card():
    game = clue.play([replace(NO_INFERENCE, reduced=False, padding=None)] * 3, seed=1)
    for turn, question in enumerate(questions(game, 0)):
        assert question.cards == game.view(0, 3 * turn).unseen


def test_showing_again():
    view = view_of((3, 4, 1), range(4))
    for again, different in ((True, 1), (False, 4)):
        player = clue.Report(show_again=again)
        first_move(player, view)
        assert len({player.show(view, 1, (0, 1, 2, 3)) for _ in range(50)}) == different


def test_the_matrix_keeps_its_sums_and_halves():
    history = asked(0, 1, [5, 6], shown=5), asked(0, 1, [6, 7], shown=7)
    matrix = halving_matrix(view_of((5, 5, 3), range(5), *history))
    assert np.allclose(matrix.sum(axis=0), 1) and np.allclose(matrix.sum(axis=1), [5] * 5 + [3])
    assert matrix[1, 6] / matrix[2, 6] == pytest.approx(matrix[1, 8] / matrix[2, 8] / 4)


def test_singleton_search_needs_a_yes():
    for yes, found in ((True, 1), (False, 0)):
        player = clue.Report()
        first_move(player, view_of((3, 2, 2), [0, 1], asked(1, 2, [0, 1, 5], yes)))
        assert player.holds[2] == found << 5


def test_doubleton_search_clears_a_pair_that_two_players_share():
    view = view_of((3, 1, 1), [0], asked(1, 2, [0, 1, 2]), asked(2, 1, [1, 2]))
    assert first_move(clue.Report(doubleton=True), view) == clue.Guess([3])
    assert isinstance(first_move(clue.Report(), view), clue.Ask)


def test_frequencies_of_the_table_and_of_one_player():
    history = [asked(0, 1, [1, 2, 3], shown=1), asked(2, 0, [0, 3], shown=0)]
    history += [asked(1, 0, [0, 2], shown=0)] * 2
    view = view_of((3, 1, 1), [0], *history)
    assert first_move(clue.Report(), view) == clue.Guess([2])
    assert first_move(clue.Report(per_player=True), view) == clue.Guess([3])
    assert isinstance(first_move(clue.Report(frequency=False), view), clue.Ask)


def test_shrinking_lists_are_read_once_past_the_threshold():
    view = view_of((3, 3, 3), [0, 1, 2], asked(1, 2, range(6, 12)), asked(1, 2, range(7, 12)))
    assert shrinking_lists(view) == [(1, 2, 6)]
    for switches, inferences in (
        ({}, [(2, 6)]),
        ({"infer_at": 0.5}, []),
        ({"count_own": False}, []),
        ({"distrusts": ("Plain",)}, []),
    ):
        first_move(player := clue.Report(**switches), view)
        assert player.inferences == inferences


def test_the_last_player_is_sure_only_if_it_reads_departed_hands():
    class Quitter(clue.Player):
        def move(self, view):
            return clue.Guess(range(3))

    def wins(player):
        return sum(clue.play([Quitter, player], seed=seed).correct(1) for seed in range(20))

    assert wins(clue.Report()) == 20
    assert wins(clue.Report(read_departed=False)) < 8


def test_a_vanished_card_is_read_through_padding_unless_the_asker_names_it_again():
    vanishing = Vanishing()
    vanishing.note([asked(1, 2, [0, 4, 5, 6]), asked(1, 2, [1, 2, 5, 6, 7], yes=False)])
    assert vanishing.clauses([1]) == [(2, mask_of([0, 4]))]
    assert vanishing.clauses([2]) == []
    vanishing.note([asked(1, 2, [0, 4], yes=False)])
    assert vanishing.clauses([1]) == [(2, 0)]


def test_comparing_lengths_believes_every_card_that_went_missing():
    padded = [asked(1, 2, [3, 4, 5, 6]), asked(1, 2, [3, 4, 7])]
    view = view_of((3, 2, 2), [0, 1], *padded)
    assert shrinking_lists(view) == []
    assert shrinking_lists(view, by_length=True) == [(1, 2, 5), (1, 2, 6)]
    irregular = view_of((3, 2, 2), [0, 1], *padded, asked(1, 2, [3, 4, 7]))
    assert shrinking_lists(irregular, by_length=True) == []


def test_late_lists_are_read_only_when_asked_for():
    early = [asked(0, 1, [card], shown=card) for card in (3, 4, 5)] + [asked(0, 2, [6], shown=6)]
    late = [asked(1, 2, range(7, 12)), asked(1, 2, range(8, 12))]
    for infer_late, inferences in ((True, [(2, 7)]), (False, [])):
        player = clue.Report(infer_again=True, infer_late=infer_late)
        first_move(player, view_of((3, 3, 3), [0, 1, 2]))
        for moves in range(1, 4):
            player.move(view_of((3, 3, 3), [0, 1, 2], *early[:moves]))
        player.move(view_of((3, 3, 3), [0, 1, 2], *early, *late))
        assert player.inferences == inferences


def test_tally_guesses_once_the_most_named_cards_lead_by_two():
    lists = [asked(1, 2, [0, 1, 6, 7])] * 2
    assert isinstance(first_move(clue.Tally(), view_of((3, 2, 2), [0, 1], lists[0])), clue.Ask)
    assert first_move(clue.Tally(), view_of((3, 2, 2), [0, 1], *lists)) == clue.Guess([6, 7])


def test_short_names_three_cards_and_uses_everyones_noes():
    assert len(first_move(clue.Short(), view_of((3, 2, 2), [0, 1])).cards) == 3
    denials = asked(1, 2, [6, 7], yes=False), asked(2, 1, [6, 7], yes=False)
    assert first_move(clue.Short(), view_of((3, 2, 2), [0, 1], *denials)) == clue.Guess([6, 7])


def test_omitter_names_nearly_the_whole_deck_and_always_learns_a_card():
    game = clue.play(["omitter"] * 5, seed=1)
    asks = questions(game, 0)
    assert {len(question.cards) for question in asks} == {16}
    assert len({question.shown for question in asks} - {None}) == len(asks) == 12


def test_a_decoy_misleads_the_reader_of_shrinking_lists():
    def misread(rival):
        games = [clue.replay(clue.Report(infer_again=True), rival, game=n) for n in range(0, 50, 5)]
        return sum(c not in g.hands[s] for g in games for s, c in g.players[0].inferences)

    assert misread("plain") == 0 < misread("decoy")


def test_group_1_trusts_a_vanished_card_and_the_deducer_does_not():
    view = view_of((3, 2, 1), [0, 1], asked(1, 2, range(2, 7)), asked(1, 2, range(3, 7)))
    group = clue.Group1()
    first_move(group, view)
    assert cards_of(group.believe(view, ()).holds[2]) == [2]
    assert Knowledge(view).holds[2] == 0


def test_group_3_pads_with_all_but_the_targets_known_cards():
    view = view_of((2, 3, 2), [0, 1, 2], asked(0, 1, [3, 4], shown=3))
    assert first_move(clue.Group3(), view) == clue.Ask(1, [0, 1, 2, 4, 5, 6, 7])


def test_group_7_guesses_the_cards_that_long_lists_never_leave_out():
    lists = [asked(1, 2, [0, 1, 4, 5, 6, 7]), asked(2, 1, [0, 1, 2, 3, 6, 7])]
    assert isinstance(first_move(clue.Group7(), view_of((3, 2, 2), [0, 1], *lists)), clue.Ask)
    move = first_move(clue.Group7(), view_of((3, 2, 2), [0, 1], *lists * 6))
    assert isinstance(move, clue.Guess) and sorted(move.cards) == [6, 7]


def test_the_learner_finds_who_pads_and_by_how_much():
    seated = ["detective", "plain", "report", clue.Report(padding=1)]
    views = [clue.play(seated, hand_size=6, seed=seed).view(0) for seed in range(30)]
    assert padding_profile(views) == {
        "Plain": (0, 0),
        "Report": (1 / 3, 1),
        "Report(padding=1.0)": (1, 1),
    }


def test_the_learner_gives_up_a_gamble_that_does_not_pay():
    table = set_table(replace(NO_INFERENCE, longest=1), Setting(3, 3, 4), seed=0)
    trained = table.ready(clue.Learner(practice=30))
    assert not trained.frequency
    assert trained.distrusts == (name_of(table.field[0]),)


@pytest.mark.parametrize(
    "switch",
    [
        {"padding": 2},
        {"padding": False},
        {"doubt": -1},
        {"longest": 0},
        {"reduced": "no"},
        {"by_length": np.array([1, 0])},
        {"distrusts": {"Plain": False}},
    ],
)
def test_a_bad_switch_is_named(switch):
    with pytest.raises(ValueError, match=next(iter(switch))):
        clue.Report(**switch)
