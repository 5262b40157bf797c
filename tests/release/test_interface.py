"""What the manual of commit 07eff60 offered. `test_docs.py` also runs its examples."""

import inspect
import pkgutil

import pytest

from hatlib import clue
from hatlib.views.figure import figures
from hatpaper import reproduce

# Each callable's first arguments, in order; those after a * were only ever given by name.
# More may be added if they have defaults.
CALLS = {
    "hatlib:HatGame": "players p colours",
    "hatlib:HatGame.solve": "self time_limit * start",
    "hatlib:HatGame.optimal_sets": "self",
    "hatlib:HatGame.matrix": "self adequate_set",
    "hatlib:HatGame.losing_set": "self strategy",
    "hatlib:HatGame.score": "self strategy",
    "hatlib:HatGame.simulate": "self strategy rounds seed",
    "hatlib:adequate_sets": "players colours size minimal time_limit",
    "hatlib:HatGame.classes": "self sets flips",
    "hatlib:HatGame.pattern": "self members",
    "hatlib:psi": "players",
    "hatlib:psi_bounds": "players",
    "hatlib:latex": "value * narrow",
    "hatlib.clue:average": "games column minus",
    "hatlib.notebook:table": "headers rows align * name number caption",
    "hatlib.notebook:shown": "value markdown",
    "hatlib.notebook:make_puzzle": "difficulty seed word",
    "hatlib.notebook:read_choice": "value name choices",
    "hatlib.notebook:read_colours": "value name",
    "hatlib.notebook:read_probability": "value name least most",
    "hatlib.notebook:read_whole": "value name least most",
    "hatlib.notebook:rounded": "number places",
    "hatlib.notebook:uncovered": "cube members",
    "hatlib:read_strategy": "path colours",
    "hatlib.clue:tournament": "candidate field players hand_size hidden games seed jobs progress",
    "hatlib.clue:play": "players hand_size hidden seed",
    "hatlib.clue:replay": "candidate field players hand_size hidden game seed",
    "hatlib.clue:read_log": "path",
    "hatlib.clue:Ask": "seat cards",
    "hatlib.clue:Guess": "cards",
    "hatlib.clue:Report": "* doubt reduced longest padding show_again halving infer_at count_own "
    "infer_again frequency singleton read_departed doubleton per_player "
    "distrusts",
    "hatlib.clue:Learner": "* doubt reduced longest padding show_again halving infer_at count_own "
    "infer_again frequency singleton read_departed doubleton per_player "
    "distrusts practice",
    "hatlib.clue:Detective": "read_habits choose_questions race",
    "hatlib.clue:Plain": "",
    "hatlib.clue:Random": "",
    "hatlib.clue:Deducer": "",
    "hatlib.clue:Log.odds": "self budget seed",
    "hatlib.clue:Log.after": "self turns",
    "hatlib.clue:Log.save": "self path",
    "hatlib.clue:Game.rank": "self seat",
    "hatlib.clue:Game.correct": "self seat",
    "hatlib.clue:Game.moves": "self seat",
    "hatlib.clue:Game.view": "self seat moves",
    "hatlib.clue:Game.log": "self seat",
    "hatlib.views.clue_sheet:heat_map": "odds ax",
    "hatlib.notebook:say": "paragraphs",
    "hatlib.notebook:tex": "value",
    "hatlib.notebook:lines": "count",
    "hatlib.notebook:ruled": "headers rows height widths align",
    "hatlib.notebook:beside": "parts widths",
    "hatlib.notebook:cards": "faces across",
    "hatlib.notebook:picture": "draw alt width height",
    "hatlib.notebook:page_break": "fresh_sheet",
    "hatlib.views.figure:figure": "caption alt aspect",
    "hatlib.views.figure:show": "plot parameters",
}
FLAGS = {
    "reproduce": "-p --p --players --out --update --cell-time-limit",
    "solve": "--players --p --colours --colors --time-limit --json --save",
    "score": "--players --p --colours --colors --time-limit --json",
    "figure": "--width --font-size --format -p --p --players --out",
    "verify": "CERTIFICATE",
    "clue": "--json --budget --seed",
    "handout": "--all --seed --variants --title --paper --font --source -p --p --players --out "
    "--font-size --format --name",
    "export": "--from --out --author --format --title",
}
NOTEBOOKS = {
    "00_start_here": {"p": "0.9"},
    "01_adequate_sets": {"players": "8", "colours": "2", "size": "256"},
    "02_asymmetric_theorem": {"p": "2-sqrt(2)", "seed": "3"},
    "03_symmetric_classes": {"pattern": "13210"},
    "04_complexity": {"max_players": "16"},
    "05_beyond_five_players": {"players": "8", "p": "55%"},
    "06_clue_postmortem": {
        "players": "9",
        "hand_size": "16",
        "hidden": "32",
        "games": "10000",
        "seed": "0",
    },
    "07_certificates": {"certificate": "15"},
    "explorer": {"players": "8", "p": "1/3", "log_file": "mine.toml", "seed": "2"},
}
FIGURES = {
    "candidate_counts": "max_players",
    "class_on_cube": "pattern",
    "clue_calibration": "games seed",
    "clue_grid": "",
    "clue_leakage": "",
    "clue_round_robin": "",
    "clue_techniques": "",
    "dominance_diagram": "",
    "psi_five": "p",
    "psi_five_kinks": "",
    "psi_nine_to_sixteen": "",
    "psi_two_to_eight": "",
    "search_effort": "",
    "simulated_runs": "p seed",
    "three_colour_map": "",
    "three_colour_set": "",
    "three_player_cube": "",
    "three_player_wins": "",
    "twelve_classes": "",
}
# (candidate, field): the sums of rank, moves and correct over twelve seeded games.
TOURNAMENTS = {
    ("report", "report"): [24, 78, 11],
    ("report", "mixed"): [23, 74, 11],
    ("plain", "report"): [30, 76, 12],
    ("deducer", "mixed"): [29, 79, 12],
    ("random", "mixed"): [33, 81, 12],
}


@pytest.mark.parametrize("name", CALLS)
def test_a_call_keeps_its_arguments(name):
    in_order, _, by_name = (part.split() for part in CALLS[name].partition("*"))
    now = inspect.signature(pkgutil.resolve_name(name)).parameters
    assert list(now)[: len(in_order)] == in_order
    assert set(by_name) <= set(now)
    added = set(now) - {*in_order, *by_name}
    assert all(now[argument].default is not inspect.Parameter.empty for argument in added)


def test_clue_keeps_its_names():
    released = (
        "Accusation Decoy Departure Estimate Game GRID Group1 Group3 Group7 IllegalMove Leaving "
        "Log Odds Omitter Player Question Reveal Short Suggestion Tally View"
    )
    assert [name for name in released.split() if not hasattr(clue, name)] == []


@pytest.mark.parametrize("command", FLAGS)
def test_a_command_keeps_its_flags(command, cli, capsys):
    with pytest.raises(SystemExit):
        cli(command, "--help")
    offered = capsys.readouterr().out.replace(",", " ").split()
    assert set(FLAGS[command].split()) <= set(offered)


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_notebook_keeps_its_parameters(name):
    (job,) = reproduce.plan([name], NOTEBOOKS[name])
    assert job.path.stem == name and set(job.parameters) == set(NOTEBOOKS[name])


@pytest.mark.parametrize("name", FIGURES)
def test_a_figure_keeps_its_parameters(name):
    assert set(FIGURES[name].split()) <= set(figures()[name].parameters)


@pytest.mark.parametrize(("candidate", "field"), TOURNAMENTS)
def test_the_released_players_and_fields_play_as_they_did(candidate, field):
    games = clue.tournament(
        candidate, field=field, players=3, hand_size=3, hidden=2, games=12, seed=5
    )
    assert list(games[["rank", "moves", "correct"]].sum()) == TOURNAMENTS[candidate, field]
