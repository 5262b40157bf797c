import base64
import json
from fractions import Fraction
from xml.etree import ElementTree

import pytest
from matplotlib.figure import Figure

from hatlib.clue import Accusation, Leaving, Log, Odds, Reveal, Suggestion, read_log
from hatlib.folders import DATA
from hatlib.views.clue_sheet import heat_map, turn_text
from hatpaper.cli.clue import sheet_text

CLASSIC, GENERALIZED = DATA / "classic_game.toml", DATA / "generalized_game.toml"


def test_the_command_prints_the_sheet_and_advice(cli):
    status, out, err = cli("clue", CLASSIC)
    assert (status, err) == (0, "")
    assert out.startswith("Exact: 3 deals fit.")
    assert "Rope - - - - yes" in [" ".join(line.split()) for line in out.splitlines()]
    assert out.endswith("Solved. Accuse: Mustard, Rope, Study.\n")
    assert "Suggested question to Seat " in cli("clue", GENERALIZED)[1]


def test_json_has_exact_numbers_as_strings(cli):
    answer, odds = json.loads(cli("clue", GENERALIZED, "--json")[1]), read_log(GENERALIZED).odds()
    assert (answer["exact"], answer["deals"]) == (True, str(odds.deals))
    assert {card: Fraction(text) for card, text in answer["hidden"].items()} == odds.hidden


def test_a_sampled_answer_says_so(cli):
    assert cli("clue", GENERALIZED, "--budget", 0)[1].startswith("Sampled, not exact")
    answer = json.loads(cli("clue", GENERALIZED, "--budget", 0, "--json")[1])
    assert (answer["exact"], answer["deals"]) == (False, None)
    assert 0 < answer["error"] < 0.03


def test_a_warning_and_a_clash_go_to_standard_error(cli, tmp_path):
    path, text = tmp_path / "log.toml", CLASSIC.read_text("utf-8")
    path.write_text(text.replace('passed = ["Cy"]\n', "", 1), "utf-8")
    status, _, err = cli("clue", path)
    assert status == 0
    assert err.startswith("hatlib: warning: turn 2 skips Cy")
    path.write_text(text + '[[turn]]\nasker = "Cy"\ncards = ["Hall"]\npassed = ["Bo"]', "utf-8")
    status, out, err = cli("clue", path)
    assert (status, out, err.count("\n")) == (2, "", 2)
    assert err.startswith("hatlib: warning: turn 17 asks for Hall, with none")  # it may be why
    assert "turns 9 and 17 clash" in err


def test_rounding_never_shows_certainty():
    log = Log({"A": 1}, {"item": ["a", "b"]})
    odds = Odds(log, None, {"a": 0.9999, "b": 0.0001}, {"A": {"a": 0.0001, "b": 0.9999}}, 0.01)
    assert "a <1% >99%" in " ".join(sheet_text(odds).split())
    assert not odds.known


def test_the_heat_map_draws_the_odds_on_given_axes():
    odds, ax = read_log(CLASSIC).after(5).odds(), Figure().add_subplot()
    assert heat_map(odds, ax) is ax
    assert list(ax.collections[0].get_array()[:, -1]) == list(map(float, odds.hidden.values()))
    assert [label.get_text() for label in ax.get_yticklabels()] == list(odds.hidden)


@pytest.mark.filterwarnings("error::UserWarning")  # a missing glyph, or a collapsed layout
@pytest.mark.parametrize("name", ["$x^$", "<script>--></script>", "李 <b>"])
def test_names_stay_text_in_the_notebook_display(name):
    odds = Log({name: 1, "B": 1}, {"item": [name, "b", "c"]}).odds()
    svg = odds._repr_svg_()
    assert svg == odds._repr_svg_()
    assert not {"script", "b"} & {e.tag.split("}")[1] for e in ElementTree.fromstring(svg).iter()}


def test_an_untrusted_notebook_shows_the_same_picture_as_an_image():
    odds = Log({"A": 1}, {"item": ["a", "b"]}).odds()
    image = ElementTree.fromstring(odds._repr_html_() + "</img>")
    assert base64.b64decode(image.get("src").partition(",")[2]).decode() == odds._repr_svg_()
    assert "2 deals fit" in image.get("alt")


def test_every_kind_of_turn_is_put_in_words():
    turns = {
        Suggestion("A", "xy", "B", ("C", "D"), (None, "y")): (
            "A asks for x, y. B passes. C shows a card. D shows y."
        ),
        Accusation("A", "x", right=True): "A rightly accuses x.",
        Accusation("A", "x", right=False): "A wrongly accuses x.",
        Reveal("A", "x"): "A reveals x.",
        Leaving("A", "xy"): "A leaves, holding x, y.",
    }
    assert {turn: turn_text(turn) for turn in turns} == turns
