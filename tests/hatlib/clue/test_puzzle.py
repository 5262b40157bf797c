import io
import re
from dataclasses import replace
from itertools import combinations
from zipfile import ZipFile

import pytest

from hatlib.clue.puzzle import ENVELOPE, LEVELS, ME, make_puzzle
from hatlib.folders import NOTEBOOKS
from hatpaper.classroom.handouts import Handout
from hatpaper.formats.printing import Printing


@pytest.mark.parametrize("difficulty", LEVELS)
@pytest.mark.parametrize("seed", [*range(5), 2**70])
def test_a_puzzle_has_one_answer_and_sound_steps(difficulty, seed):
    puzzle = make_puzzle(difficulty, seed)
    odds = puzzle.log.odds()
    assert odds.exact
    assert [odds.hidden[card] for card in puzzle.answer] == [1, 1, 1]
    places = {**odds.held, ENVELOPE: odds.hidden}
    assert all(places[holder][card] == mark for (card, holder), mark in puzzle.marks.items())
    text = " ".join(puzzle.steps)
    assert set(re.findall(r"\*\*([\w ]*) is in the envelope", text)) == set(puzzle.answer)
    assert ("showed a card" in text) == (difficulty != "easy")
    assert bool(re.search("no other card|must be somewhere", text)) == (difficulty == "hard")
    assert all(bool(t.shown) == (ME in (t.asker, t.refuter)) for t in puzzle.log.turns)


@pytest.mark.parametrize("difficulty", LEVELS)
def test_each_step_follows_from_the_turns_that_it_cites(difficulty):
    puzzle = make_puzzle(difficulty, 1)
    rests_on = []
    for step in puzzle.steps:
        turns = {int(number) - 1 for number in re.findall(r"turn (\d+)", step)}
        turns.update(*(rests_on[int(number) - 1] for number in re.findall(r"step (\d+)", step)))
        rests_on.append(turns)
        known = replace(puzzle.log, turns=[puzzle.log.turns[t] for t in turns]).odds().known
        if hidden := re.search(r"\*\*(.*) is in the envelope", step):
            assert known[hidden[1]] is None
        else:
            player, card = re.search(r"So (\w+) has (.*)\.", step).groups()
            hand = [card for card, holder in known.items() if holder == player]
            assert card in hand or len(hand) == puzzle.log.players[player]


def test_the_seed_fixes_the_puzzle():
    assert make_puzzle("medium", 3) == make_puzzle("Medium", 3) != make_puzzle("medium", 4)


def test_a_single_puzzle_is_as_released():
    assert [make_puzzle(level, 1).answer for level in LEVELS] == [
        ("Plum", "Candlestick", "Lounge"),
        ("Plum", "Rope", "Dining Room"),
        ("Plum", "Wrench", "Kitchen"),
    ]


@pytest.mark.parametrize(
    ("difficulty", "seed", "count", "mixed"),
    [
        ("medium", 7, 8, False),
        ("easy", 7, 8, True),
        pytest.param("easy", 1, 36, False, marks=pytest.mark.slow),
    ],
)
def test_variants_spread_their_answers(difficulty, seed, count, mixed):
    puzzles = (make_puzzle(difficulty, seed, variant=k + 1, mixed=mixed) for k in range(count))
    answers = [set(puzzle.answer) for puzzle in puzzles]
    assert not any(one & other for one, other in combinations(answers[:6], 2))
    assert all(len(one & other) <= 1 for one, other in combinations(answers, 2))


@pytest.mark.parametrize(("seed", "variant"), [(1, 1), (4, 1), (1, 6), (2, 12)])
def test_the_levels_of_a_mixed_class_share_no_card(seed, variant):
    puzzles = {level: make_puzzle(level, seed, variant=variant, mixed=True) for level in LEVELS}
    assert len({card for puzzle in puzzles.values() for card in puzzle.answer}) == 9
    assert puzzles["medium"] == make_puzzle("medium", seed, variant=variant)


@pytest.mark.slow
def test_the_handout_prints_each_variants_answer_in_the_key_alone():
    handout = Handout(NOTEBOOKS / "handouts" / "clue_puzzle.ipynb")
    files = handout.files({"difficulty": "hard"}, Printing(variants=3, formats=("docx",)))
    sheet, key = (ZipFile(io.BytesIO(f)).read("word/document.xml").decode() for f in files.values())
    for variant in 1, 2, 3:
        answer = "{}, with the {}, in the {}".format(
            *make_puzzle("hard", 1, variant=variant, mixed=True).answer
        )
        assert answer in re.sub("<.*?>", "", key) and answer not in re.sub("<.*?>", "", sheet)
