from dataclasses import replace

import pytest

from hatlib import HatGame
from hatlib.clue import Log, Suggestion, read_log
from hatlib.folders import DATA, NOTEBOOKS
from hatlib.views.explorer import CluePanel, HatPanel
from hatpaper.running.execute import execute

EXPLORER = NOTEBOOKS / "explorer.ipynb"


@pytest.mark.parametrize("players", range(2, 9))
def test_the_sliders_update_the_curve_and_the_matrix(players):
    panel = HatPanel(3, "2-sqrt(2)")
    before = panel.curve.value
    panel.players.value, panel.slider.value = players, 70
    assert f"exactly {HatGame(players, 0.7).solve().win} " in panel.summary.value
    assert panel.matrix.value.count("<td") == players * 2 ** (players - 1)
    assert panel.curve.value != before


@pytest.mark.parametrize(
    ("typed", "hundredths"),
    [("0.90", 90), ("0,9", 90), ("58 %", 58), ("2/3", 67), ("2-sqrt(2)", 59)],
)
def test_a_typed_p_applies_exactly_and_moves_the_slider(typed, hundredths):
    panel = HatPanel()
    panel.box.value = typed
    assert f"exactly {HatGame(5, typed).solve().win} " in panel.summary.value
    assert (panel.slider.value, panel.box.value) == (hundredths, typed)


@pytest.mark.parametrize("typed", ["", "1.5", "<i>half"])
def test_a_bad_p_says_what_the_results_are_for(typed):
    panel = HatPanel()
    panel.box.value = typed
    assert "still for p = 0.55" in panel.complaint.value
    assert "<i>" not in panel.complaint.value
    panel.slider.value = 58
    assert (panel.complaint.value, panel.box.value) == ("", "0.58")


def test_a_dealt_round_is_played_by_the_matrix():
    panel = HatPanel(3, "1/2")
    for _ in range(200):
        panel.button.click()
        shown = panel.round.value
        outcome = shown.count(">right<"), shown.count(">wrong<"), "wins" in shown
        assert outcome in [(1, 0, True), (0, 3, False)]
        assert panel.matrix.value.count("bold") == 3
    assert 130 < sum(panel.results) < 170
    panel.slider.value = 100
    assert not panel.round.value
    panel.button.click()
    assert "0 ? 0" in panel.round.value


def test_the_clue_panel_steps_through_a_log():
    log = read_log(DATA / "classic_game.toml")
    panel = CluePanel(log)
    first = panel.sheet.value
    assert panel.back.disabled
    panel.on.click()
    assert "Bo shows Candlestick" in panel.story.value
    assert f"{log.after(1).odds().deals:,} deals" in panel.story.value
    assert panel.sheet.value != first
    panel.back.click()
    assert panel.sheet.value == first


def test_the_clue_panel_shows_a_clash_and_keeps_names_as_text():
    log = Log({"<i>": 1, "B": 1}, {"item": ["a", "b", "c"]})
    panel = CluePanel(replace(log, turns=[Suggestion("<i>", ["a", "b", "c"], passed=["B"])]))
    panel.on.click()
    assert "contradictory" in panel.story.value
    assert "<i>" not in panel.story.value


@pytest.mark.slow
def test_a_batch_run_ends():
    parameters = {"players": 8, "p": "2/3", "log_file": "data/generalized_game.toml"}
    notebook = execute(EXPLORER, parameters, cell_time_limit=120)
    assert "132,860" in str(notebook.cells)
