import json
import runpy
import sys
from fractions import Fraction

import pytest

from hatlib import HatGame, adequate_sets
from hatlib.folders import DATA
from hatlib.hats.cube import Cube
from hatlib.hats.curves import known
from hatlib.hats.curves.known import known_sets, stored_sets
from hatlib.hats.solvers.weights import win_of

FIRST_FOUND = {  # at p = 3/5, 3/4 and 9/10, rounded down
    9: ("0.883656", "0.898193", "0.932550"),
    10: ("0.887150", "0.899970", "0.932712"),
    11: ("0.907756", "0.914353", "0.938123"),
    12: ("0.908517", "0.914423", "0.938123"),
    13: ("0.914334", "0.920020", "0.942498"),
    14: ("0.915289", "0.921539", "0.942625"),
}


@pytest.mark.parametrize("players", FIRST_FOUND)
def test_the_stored_sets_are_no_worse_than_those_first_found(players):
    for p, win in zip(("3/5", "3/4", "9/10"), FIRST_FOUND[players], strict=True):
        rows = HatGame(players, p).rows
        assert max(win_of(rows, members) for members in known_sets(players)) >= Fraction(win)


def test_the_script_keeps_just_the_sets_that_are_best_somewhere():
    script = runpy.run_path(str(DATA / "find_best_sets.py"))
    kept = script["lower_envelope"](5, adequate_sets(5, size=7))
    mild, strong = map(HatGame(5).pattern, kept)
    assert (mild, strong) == ((0, 2, 4, 0, 0, 1), (0, 2, 2, 2, 1, 0))
    for members, p in kept.items():
        assert win_of(HatGame(5, p).rows, members) == HatGame(5, p).solve().win


def test_the_script_finds_the_best_set_of_six_players_from_nothing():
    script, game = runpy.run_path(str(DATA / "find_best_sets.py")), HatGame(6, "7/10")
    *_, members = script["searched"](script["best_at"](6, Fraction(7, 10), []), 40, 1)
    assert win_of(game.rows, members) == game.solve().win


def test_a_second_addition_keeps_the_first(tmp_path, monkeypatch):
    records = [HatGame(9, p).solve(1e-9).adequate_set for p in ("3/4", "1/2")]
    (none := tmp_path / "none.json").write_text('{"format": 1, "games": []}')
    monkeypatch.setattr(known, "BEST_SETS", none)
    monkeypatch.setattr(known, "TEAMS", range(9, 10))
    script, added, mine = DATA / "find_best_sets.py", tmp_path / "set.txt", tmp_path / "mine.json"
    for record in records:
        added.write_text(str(record))
        monkeypatch.setattr(sys, "argv", ["script", "--add", str(added), "--out", str(mine)])
        runpy.run_path(str(script), run_name="__main__")
    kept = stored_sets(Cube(9), mine)
    assert records[0] in kept and min(map(len, kept)) == len(records[1]) < len(records[0])


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("{", "Expecting"),
        ('{"format": 2}', "its format is 2"),
        ('{"format": 1}', "games"),
        (
            json.dumps({"format": 1, "games": [{"players": 3, "colours": "pq", "set": [0]}]}),
            "not adequate",
        ),
    ],
)
def test_a_damaged_file_is_refused(text, reason, tmp_path):
    (path := tmp_path / "sets.json").write_text(text)
    with pytest.raises(ValueError, match=f"stored sets.*{reason}"):
        stored_sets(Cube(3), path)
