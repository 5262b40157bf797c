"""Logs of Clue as people play it: other editions, house rules and slips of the pen."""

import json
import warnings
from itertools import count

import pandas as pd
import pytest

from hatlib.clue import Log, Reveal, Suggestion, read_log
from hatlib.clue.records import CLASSIC_DECK

HAND = ["Scarlet", "Plum", "Dagger", "Wrench", "Library", "Study"]
THREE = {"me": "Ann", "hand": HAND, "players": {"Ann": 6, "Bo": 6, "Cy": 6}}
FACE_DOWN = {"me": "Ann", "hand": [*HAND, "Lounge"], "players": {"Ann": 7, "Bo": 7, "Table": 4}}
MASTER = {
    "me": "Ann",
    "hand": "plum, gray, brunette, pipe, dining, kitchen, studio",
    "players": {"Ann": 7, "Bo": 7, "Cy": 6, "Di": 7},
    "deck": {
        "suspect": "mustard,white,plum,peacock,green,scarlet,rose,gray,brunette,peach",
        "weapon": "revolver,knife,rope,pipe,wrench,candlestick,poison,horseshoe",
        "room": "dining,conservatory,kitchen,studio,library,billiard,courtyard,gazebo,drawing,"
        "carriage,trophy,fountain",
    },
}
GUESS = ["Green", "Rope", "Hall"]


def asks(asker="Ann", cards=GUESS, **answers):
    return {"asker": asker, "cards": cards, **answers}


@pytest.fixture
def read(tmp_path):
    """A game and its turns as a log, with the warnings that it draws."""

    def read(game, *turns):
        path = tmp_path / "game"
        path.write_text(game if isinstance(game, str) else json.dumps(game | {"turn": turns}))
        with warnings.catch_warnings(record=True, action="always") as doubts:
            log = read_log(path)
        return log, [str(doubt.message) for doubt in doubts]

    return read


@pytest.mark.parametrize(
    ("game", "turns", "deals"),
    [
        (THREE, [asks(cards="Dr. Orchid, Rope, Hall", refuter="Bo", shown="Dr. Orchid")], 38_808),
        (THREE, [asks(refuter="nobody")], 924),
        (THREE, [asks(refuter=["None"], passed="Bo", shown="none")], 924),
        (THREE, [{"accusation": "Bo", "cards": GUESS, "right": True}], 924),
        (THREE, [{"accusation": "Bo", "cards": GUESS, "right": False}], 103_488 - 924),
        (THREE, [{"reveals": "Cy", "cards": ["Green"]}], 38_808),
        (THREE | {"players": ["Ann", "Bo", "Cy"]}, [], 103_488),
        (
            MASTER,
            [
                asks(
                    cards="mustard, knife, billiard",
                    passed=["Cy"],
                    refuter=["Bo", "Di"],
                    shown=["billiard", "mustard"],
                )
            ],
            4_116_752_640,
        ),
        *(
            (
                game,
                [
                    asks(**no_answer),
                    asks(cards=["Kitchen"], refuter="Table", shown="Kitchen"),
                    asks("Bo", "Plum, Rope, Hall", refuter="Ann"),
                ],
                780,
            )
            for game in (FACE_DOWN, FACE_DOWN | {"players": "Ann, Bo, table"})
            for no_answer in ({"passed": "Bo"}, {"refuter": "nobody"})
        ),
    ],
)
def test_a_real_game_is_counted_with_no_warning_and_saved_whole(read, tmp_path, game, turns, deals):
    log, doubts = read(game, *turns)
    assert (log.odds().deals, doubts) == (deals, [])
    for name in "saved.toml", "saved.json":
        log.save(tmp_path / name)
        assert read_log(tmp_path / name) == log


def test_a_player_may_be_called_nobody():
    log = Log(["Ann", "Nobody", "Cy"], turns=[Suggestion("Ann", GUESS, refuter="nobody")])
    assert log.turns[0].refutations == [("Nobody", None)] and not log.turns[0].passed


def test_nobody_says_nothing_false_of_a_player_who_has_left(read):
    hand = [*GUESS, "White", "Revolver", "Kitchen"]
    log, _ = read(THREE, {"leaves": "Bo", "cards": hand}, asks(refuter="nobody"))
    assert log.turns[1].passed == ("Cy",) and log.odds().deals == 2 * 2 * 5


@pytest.mark.parametrize(
    "players",
    [
        "[players]\nJ.R. = 6\nAnn = 6\nMrs.White = 6",
        "players = {J.R. = 6, Ann = 6, Mrs.White=6}  # {a, b.c = 1}",
        "players.J.R. = 6\nplayers.Ann = 6\nplayers.Mrs.White = 6",
    ],
)
def test_names_with_dots_need_no_quotes(read, players):
    log, _ = read(f'me = "Ann"\nhand = {json.dumps(HAND)}\n{players}')
    assert (list(log.players), log.odds().deals) == (["J.R.", "Ann", "Mrs.White"], 103_488)


def card_meant(typed, deck):
    size = sum(len(cards) - 1 for cards in (deck or CLASSIC_DECK).values())
    return Log({"A": size}, deck, turns=[Reveal("A", [typed])]).turns[0].cards[0]


OWN = {
    "who": ["Miss Scarlett", "Mr. Green", "Mrs. Green", "gray", "Dr. Orchid", "Mrs. White"],
    "what": ["Knife", "Lead Piping", "Pistol", "Revolver", "billiard", "Item 12"],
}


@pytest.mark.parametrize(
    ("typed", "deck", "card"),
    [
        ("Must", {}, "Mustard"),
        ("Col. M", {}, "Mustard"),
        ("lead", {}, "Lead Pipe"),
        ("Gun", {}, "Revolver"),
        ("Span", {}, "Wrench"),
        ("Billiards", {}, "Billiard Room"),
        ("Doctor Orch", {}, "Orchid"),
        ("Scarlet", OWN, "Miss Scarlett"),
        ("mrs green", OWN, "Mrs. Green"),
        ("Sgt. Grey", OWN, "gray"),
        ("orchid", OWN, "Dr. Orchid"),
        ("Rev", OWN, "Revolver"),
        ("Dagger", OWN, "Knife"),
        ("the pipe", OWN, "Lead Piping"),
        ("Billiard Room", OWN, "billiard"),
    ],
)
def test_a_card_goes_by_any_name_that_can_mean_only_it(typed, deck, card):
    assert card_meant(typed, deck) == card


@pytest.mark.parametrize(
    ("typed", "deck", "reason"),
    [
        ("B", {}, "could be Ballroom, Billiard Room"),
        ("K", {}, "could be Dagger, Kitchen"),
        ("Spa", {}, r"list all its cards in \[deck\]"),
        ("Mrs.", {}, "unknown card"),
        ("...", {}, "unknown card"),
        ("Green", OWN, "could be Mr. Green, Mrs. Green"),
        ("Gun", OWN, "could be Pistol, Revolver"),
        ("Item 1", OWN, "unknown card"),
    ],
)
def test_a_name_that_may_mean_another_card_is_refused(typed, deck, reason):
    with pytest.raises(ValueError, match=reason):
        card_meant(typed, deck)


@pytest.mark.parametrize(
    ("game", "turn", "doubt"),
    [
        (THREE, asks("Bo", "Rope, Rope, Study", refuter="Cy"), "2 of the category weapon"),
        (THREE, asks("Bo", "Plum, Knife, Dagger, Hall", refuter="Cy"), "2 of the category weapon"),
        (THREE, asks(cards="Green, Rope", refuter="nobody"), "none of the category room"),
        (THREE, asks(cards="Green", refuter="Bo"), "none of the category weapon"),
        (FACE_DOWN, asks(cards="Green, Rope", passed="Table"), "none of the category room"),
        (MASTER, asks(cards="rose, rope, gazebo", refuter="Di, Bo"), "skips Cy between Ann and Di"),
    ],
)
def test_a_likely_slip_draws_one_warning_that_names_the_turn(read, game, turn, doubt):
    (warning,) = read(game, turn)[1]
    assert warning.startswith("turn 1 ") and doubt in warning


@pytest.mark.parametrize(
    ("game", "turn", "reason"),
    [
        (THREE, {"accusation": "Ann", "cards": GUESS}, "turn 1: was the accusation right?"),
        (THREE, {"right_accusation": "Ann", "cards": GUESS}, "mean 'accusation'"),
        (THREE, {"accuses": "Ann", "cards": GUESS}, "accusation"),
        (THREE, asks(refused="Bo"), "'refuter' (who showed a card)"),
        (THREE, {"asked": "Bo", "cards": GUESS}, "'asker' (who put the question)"),
        (THREE, {"leaves": "Bo", "cards": GUESS}, "use reveals"),
        (THREE, asks(refuter="Bo", shown="Lounge"), "use reveals"),
        (THREE, asks(passed="all"), 'refuter = "nobody"'),
        (THREE, asks(passed="nobody"), "neither passed nor refuter"),
        (THREE, asks(refuter="nobody", shown="Rope"), "shown, but by nobody"),
        (THREE, asks(refuter="Table"), "give Table its number of cards"),
        (THREE, asks(refuter="Bo, Cy", shown="Rope"), "refuter lists 2 and shown lists 1"),
        (THREE, asks(refuter="Bo, bo"), "Bo is a refuter twice"),
        (THREE, asks(cards="Orchid, White, Hall", refuter="Bo"), "both Mrs. White and Dr. Orchid"),
        (THREE | {"deck": {"suspect": CLASSIC_DECK["suspect"]}}, {}, "list every category"),
        (FACE_DOWN | {"players": {"Ann": 7, "Bo": 7}}, {}, "dealt to nobody to Table"),
        (FACE_DOWN | {"players": ["Ann", "Bo"]}, {}, "equal hands have 9 cards, but hand lists 7"),
        (
            {"players": list("ABCD")},
            {},
            "do not divide evenly among 4 players; give the hand sizes",
        ),
        ({"players": ["A", "B", "Table"]}, {}, "on the table is not known; give the hand sizes"),
        ({"players": [5, 4, 9]}, {}, "has no names"),
        ("asker,suspect,refuter\nBo,Plum,Ed\n", {}, "TOML or JSON file, and this is neither; copy"),
    ],
)
def test_a_refusal_points_only_to_what_is_true(read, game, turn, reason):
    with pytest.raises(ValueError) as refusal:
        read(game, *filter(None, [turn]))
    assert reason in str(refusal.value) and "wrong_accusation" not in str(refusal.value)


def test_a_table_or_series_gives_its_values_or_a_refusal():
    game = {"players": {"A": 2, "B": 1}, "deck": {"item": pd.Series([0, 1, 2, 3])}, "me": "A"}
    assert Log(**game, hand=pd.Series([2, 3])).hand == ("2", "3")
    for field in (
        {"hand": pd.DataFrame([[2, 3]])},
        {"hand": {0: 2, 1: 3}},
        {"hand": count()},
        {"players": pd.Series({"A": 2, "B": 1})},
        {"deck": pd.DataFrame({"item": [0, 1, 2, 3]})},
        {"hidden": pd.Series({"item": 1})},
        {"turns": pd.DataFrame([asks()])},
        {"turns": [asks()]},
    ):
        with pytest.raises(ValueError, match=next(iter(field))):
            Log(**game | {"hand": [2, 3]} | field)
