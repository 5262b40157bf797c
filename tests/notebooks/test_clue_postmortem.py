"""Section 6: a reader's own player, and the counts that other pages repeat."""

import ast
import csv
import io
from collections import Counter
from pathlib import Path

import nbformat
import pytest

from hatlib import clue
from hatlib.folders import NOTEBOOKS

ROOT = Path(__file__).parents[2]
CELLS = {
    cell.id: cell.source for cell in nbformat.read(NOTEBOOKS / "06_clue_postmortem.ipynb", 4).cells
}


@pytest.mark.parametrize("entered", ["Sleuth", "Sleuth()"])
def test_a_readers_player_is_in_the_table_under_its_own_name(entered):
    player = CELLS["newcomer"].replace("Newcomer", "Sleuth").replace("= Sleuth", f"= {entered}")
    names = {"players": 3, "hand_size": 2, "hidden": 2, "games": 6, "seed": 1}
    for source in CELLS["set-up"], player, CELLS["live"]:
        exec(source, names)
    *steps, last = ast.parse(CELLS["live-table"]).body
    exec("\n".join(map(ast.unparse, steps)), names)
    said = eval(ast.unparse(last), names)

    (row,) = csv.DictReader(io.StringIO(said.tables[0]["csv"]))
    played = clue.tournament(names["Sleuth"], "class", **names["setting"], games=6)
    assert float(row["Sleuth"]) == played["rank"].mean()
    assert "newcomer" not in said.markdown.lower()


@pytest.mark.parametrize("page", ["README.md", "notebooks/00_start_here.ipynb"])
def test_the_headline_counts_are_those_of_the_table(page):
    with (ROOT / "tables/clue_verdicts.csv").open(encoding="utf-8") as table:
        count = Counter(row["verdict"] for row in csv.DictReader(table))
    assert (
        f"{count.total()} claims, "
        f"{count['reproduced']} are reproduced in our main field of rivals, "
        f"{count['reproduced under a stated condition']} only under a condition, and "
        f"{count['not reproduced']} not; {count['not tested']} were not tested, and "
        f"{count['not testable']} cannot be."
    ) in (ROOT / page).read_text("utf-8")
