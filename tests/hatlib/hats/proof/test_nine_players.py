import json
from fractions import Fraction

import pytest

from hatlib.hats.proof import nine_players


def test_the_checker_accepts_a_ceiling_just_under_nine_tenths():
    assert nine_players.ceiling() == Fraction(235929, 262144) < Fraction(9, 10)


def test_a_tree_with_a_branch_cut_off_gives_no_ceiling(tmp_path, monkeypatch):
    tree = json.loads(nine_players.TREE.read_text("utf-8"))
    del tree["in"]
    monkeypatch.setattr(nine_players, "TREE", tmp_path / "cut.json")
    nine_players.TREE.write_text(json.dumps(tree), "utf-8")
    with pytest.raises(ValueError, match="cut.json is damaged .a branch is missing"):
        nine_players.ceiling.__wrapped__()
