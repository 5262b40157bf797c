import contextlib
import json
import tomllib
import unicodedata
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hatlib.clue import Log, read_log
from hatlib.folders import DATA
from tests.hatlib.clue.made_up_logs import small_log

GAME = """\
format = 1
me = "Ann"
hand = ["Plum", "Green", "Rope", "Dagger", "Hall", "Study"]

[players]
Ann = 6
Bo = 6
"Zoë" = 6

[[turn]]
asker = "Ann"
cards = ["White", "Revolver", "Kitchen"]
passed = ["Bo"]
refuter = "Zoë"
shown = "Kitchen"

[[turn]]
wrong_accusation = "Bo"
cards = ["White", "Revolver", "Lounge"]

[[turn]]
leaves = "Bo"
cards = ["Mustard", "Peacock", "Wrench", "Candlestick", "Library", "Ballroom"]

[[turn]]
reveals = "Zoë"
cards = "Kitchen"

[[turn]]
accusation = "Zoë"
cards = ["Plum", "Rope", "Hall"]
right = false
"""

pytestmark = pytest.mark.filterwarnings("ignore:turn .* (skips|asks for)")


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("logs") / "game.txt"

    def read(text, encoding="utf-8"):
        path.write_bytes(text.encode(encoding, "surrogatepass"))
        return read_log(path)

    return read


def test_a_log_with_every_kind_of_turn(read):
    odds = read(GAME).odds()
    assert (odds.deals, odds.hidden["White"]) == (15, Fraction(7, 15))
    assert odds.known["Kitchen"] == "Zoë"


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ('"Plum"', '"  pLUM "'),
        ('"White"', '"Mrs. White"'),
        ('"Mustard"', '"Col Mustard"'),
        ('"Dagger"', '"Knife"'),
        ('"Candlestick"', '"candle stick"'),
        ('"Zoë" = 6', "Zoë = 6"),
        ('refuter = "Zoë"', 'refuter = "ZOE"'),
        ('refuter = "Zoë"', unicodedata.normalize("NFD", 'refuter = "Zoë"')),
        ("Bo = 6", 'Bo = " 6"'),
        ("Bo = 6", "Bo = 6.0"),
        ('me = "Ann"', "Me\xa0= “Ann”"),
        ("[[turn]]", "[[Turn]]"),
        ("wrong_accusation", "wrong accusation"),
        ("wrong_accusation", "right = false\naccusation"),
        ('["Bo"]', '"Bo"'),
        ('["White", "Revolver", "Kitchen"]', '"White, Revolver, Kitchen"'),
        ("false", '"No"'),
        ("format = 1", ""),
        ("format = 1", "```toml"),
        ("\n", "\r\n"),
    ],
)
def test_a_log_as_typed_is_the_clean_log(read, clean, typed):
    assert clean in GAME
    assert read(GAME.replace(clean, typed)) == read(GAME)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_json_and_other_encodings(read, encoding):
    assert read(GAME, encoding) == read(GAME)
    assert read(json.dumps(tomllib.loads(GAME), ensure_ascii=False), encoding) == read(GAME)


def test_json_with_comments_and_a_last_comma(read):
    log = read('// ours\n{"players": {"A // B,}": 18,},}')
    assert log.players == {"A // B,}": 18}


def test_names_need_no_quotes_as_keys(read):
    log = read("[players]\nMrs. White = 6\nO'Brien = 6\n李 = 6")
    assert list(log.players) == ["Mrs. White", "O'Brien", "李"]


def test_numbers_are_names(read):
    log = read(
        'me = 1\nhand = ["1"]\n[players]\n1 = 1\n2 = 1\n[deck]\nitem = [1, 2, 3]\n'
        '[[turn]]\nasker = "1"\ncards = [2.0]\nrefuter = 2'
    )
    assert log.odds().known == {"1": "1", "2": "2", "3": None}


def test_names_that_differ_only_by_an_accent_stay_apart():
    log = Log({"Rene": 1, "René": 1}, {"item": ["a", "b", "c"]}, me="RENÉ", hand=["a"])
    assert log.me == "René"
    with pytest.raises(ValueError, match="unknown player"):
        Log(log.players, log.deck, me="Renè", hand=["a"])


@pytest.mark.parametrize(
    ("clean", "typed", "message"),
    [
        ('"Lounge"', '"Longue"', "turn 2: unknown card 'Longue'; did you mean 'Lounge'"),
        ('"Lounge"', '"Xyz"', "turn 2: unknown card 'Xyz'; choose from"),
        ('leaves = "Bo"', 'leaves = "Bob"', "turn 3: unknown player 'Bob'; did you mean 'Bo'"),
        ("refuter", "refutor", "turn 1: unknown key 'refutor'; did you mean 'refuter'"),
        ("[[turn]]", "[[turns]]", "unknown key 'turns'; did you mean 'turn'"),
        ("format = 1", "format = 2", "format = 2"),
        ("Bo = 6", "Bo = 5", "add up to 17, but 18"),
        ("Bo = 6", "Bo = 6.5", "hand size of Bo = 6.5"),
        ("Bo = 6", "Bo = true", "hand size of Bo"),
        ("Bo = 6", "Bo = 3\nBO = 3", "listed twice"),
        ("Bo = 6", "Bo = 6\nBo = 6", "line 8"),
        ('me = "Ann"', "", "a hand but no me"),
        ('"Green", ', "", "Ann's hand size is 6"),
        ('"Green"', '"plum"', "5 different"),
        ('passed = ["Bo"]\nrefuter = "Zoë"\nshown = "Kitchen"', "", "turn 1: neither passed nor"),
        ('refuter = "Zoë"', "", "turn 1: 'Kitchen' is shown, but by nobody"),
        ('refuter = "Zoë"', 'refuter = "Bo"', "turn 1: Bo is both"),
        ('refuter = "Zoë"', 'refuter = "Ann"', "turn 1: Ann both asks and answers"),
        ('shown = "Kitchen"', 'shown = "Hall"', "turn 1: 'Hall' is shown but was not asked"),
        ('shown = "Kitchen"', 'shown = "Kitchen"\nShown = "White"', "turn 1: .* same key twice"),
        ('"Lounge"', '"Plum"', "turn 2: the accusation names 2"),
        ('leaves = "Bo"', 'leaves = "Bo"\nshown = "Hall"', "turn 3: shown does not go with"),
        ("false", '"maybe"', "turn 5: right = 'maybe'"),
        ('cards = "Kitchen"', "cards = []", "turn 4: cards is empty"),
        ('leaves = "Bo"', "", "turn 3: give cards, and exactly one of"),
        ('"Library", ', "", "turn 3: Bo's hand size is 6"),
        ('"Plum"', '"Plum\\u001b"', "control character"),
    ],
)
def test_a_fault_is_named(read, clean, typed, message):
    assert clean in GAME
    with pytest.raises(ValueError, match=message) as refusal:
        read(GAME.replace(clean, typed))
    assert "\n" not in str(refusal.value)


ABSURD = {
    "nested lists": ("hand = " + "[" * 5000 + "]" * 5000, "nested"),
    "nested objects": ('{"a":' * 900_000, "nested"),
    "nested keys": ("a" + ".a" * 1_000_000 + " = 1", "nested"),
    "keys after a long string": ("a = {x = '''a'b''', " + "b." * 100_000 + "c = 1}", "nested"),
    "long list": ("hand = [" + "1," * 2_000_000 + "]", "limit is 512"),
    "long number": ("[players]\nA = " + "9" * 1_000_000, "too long"),
    "long hex number": ("[players]\nA = 0x" + "f" * 1_000_000, "too long"),
    "huge exponent": ('[players]\nA = "1e999999999"', "hand size of A"),
    "infinite name": ("me = inf\n[players]\nA = 18", "player"),
    "players": ("[players]\n" + "".join(f"P{n} = 1\n" for n in range(17)), "limit is 16"),
    "cards": (
        f"[players]\nA = 1\n[deck]\na = {[*range(300)]}\nb = {[*range(300)]}",
        "limit is 512",
    ),
    "turns": ("[[turn]]\n" * 10_001, "10,000 turns"),
    "repeated key": ('{"players": {"A": 9, "A": 9}}', "'A' stands twice"),
    "misplaced hand": ('[players]\nA = 18\nme = "A"\nhand = []', "move them to the top"),
    "empty": ("", "no .players. table"),
}


@pytest.mark.parametrize("case", ABSURD)
def test_absurd_files_are_refused(read, case):
    text, message = ABSURD[case]
    with pytest.raises(ValueError, match=message) as refusal:
        read(text)
    assert len(str(refusal.value)) < 250


def test_skipped_seats_draw_a_warning_only_with_several_categories(read, recwarn):
    read(GAME)
    read_log(DATA / "generalized_game.toml")
    assert not recwarn
    with pytest.warns(UserWarning, match="turn 1 skips Bo between Ann and Zoë"):
        read(GAME.replace('passed = ["Bo"]', ""))


@pytest.mark.parametrize("suffix", [".toml", ".json"])
def test_a_saved_log_reads_back(tmp_path, suffix):
    odd = Log({'A "B" \\ #1': 1, "李": 1}, {"[x]": ["a, b", "it’s", "🎩"]}, me="李", hand=["a, b"])
    for log in odd, *map(small_log, range(30)):
        log.save(tmp_path / f"log{suffix}")
        assert read_log(tmp_path / f"log{suffix}") == log


@settings(max_examples=300)
@given(
    st.integers(0, len(GAME)), st.integers(0, 30), st.text("\"'[]{}=,.#\n\\ 1-eëAnnBo", max_size=6)
)
def test_any_edit_gives_odds_or_a_clear_error(read, place, length, insert):
    with contextlib.suppress(ValueError):
        assert read(GAME[:place] + insert + GAME[place + length :]).odds().deals > 0


WORDS = st.sampled_from(["Ann", "Bo", "Rope", "room", "asker", "cards", "", "6", "\ud800"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=5,
)


@settings(max_examples=300)
@given(st.data(), VALUES)
def test_any_value_anywhere_gives_odds_or_a_clear_error(read, data, value):
    game = tomllib.loads(GAME) | {"deck": None, "hidden": {"room": 1}}
    table = data.draw(st.sampled_from([game, game["players"], game["hidden"], *game["turn"]]))
    table[data.draw(st.sampled_from(list(table)))] = value
    with contextlib.suppress(ValueError):
        assert read(json.dumps(game)).odds().deals > 0
