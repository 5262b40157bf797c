"""The programme of section 8, which lives in its notebook. Its cells are run in this process."""

import csv
import io
import re
from fractions import Fraction
from itertools import combinations, product

import pytest

from hatlib import HatGame
from hatlib.notebook import read_probability, sign
from hatpaper.running.catalog import find_section
from hatpaper.running.notebook_file import read_notebook
from hatpaper.running.parameters import Parameters

PATH = find_section("other_rules")
BOWTIE = "1-2 1-3 2-3 1-4 1-5 4-5"

# Computed apart from the notebook, by CP-SAT on whole-number weights.
KNOWN = [
    (5, BOWTIE, 1, True, "1/2", "3/4"),
    (5, BOWTIE, 1, True, "4/5", "21/25"),
    (5, BOWTIE, 1, True, "9/10", "91449/100000"),
    (5, "1-2 1-3 1-4 1-5 2-3 2-4 2-5 3-4 3-5", 1, True, "3/4", "841/1024"),
    (4, "1-2 2-3 3-4 4-1", 1, True, "7/10", "7/10"),
    (4, "1>2 1>3 1>4 2>1 3>2 3>4 4>2 4>3", 1, True, "1/2", "5/8"),
    (4, "all", 2, True, "1/2", "9/16"),
    (3, "all", 3, False, "3/4", "9/16"),
    (3, "all", 2, False, "1/2", "3/4"),
]

DEFINITIONS = (
    "parameters parameter-checks imports game play programme ceiling found run-solver search "
    "clique clique-strategy head-start milder solve"
)


@pytest.fixture(scope="module")
def cells():
    return {cell.id: cell.source for cell in read_notebook(PATH).cells}


def defined(cells):
    names = {}
    for cell in DEFINITIONS.split():
        exec(cells[cell], names)
    return names


def tables_of(cells, names, chosen):
    """The caption and CSV rows of each table that follows the cell `chosen`, by name."""
    made, table = [], names["table"]
    names["table"] = lambda *rows, **options: made.extend(table(*rows, **options).tables)
    for source in chosen, cells["chosen-table"], cells["chosen-strategy"]:
        exec(source, names)
    return {
        about["name"]: (about["caption"], list(csv.DictReader(io.StringIO(about["csv"]))))
        for about in made
    }


def with_parameters(cells, *values, seconds=60):
    given = ["players", "sees", "right", "passing", "p", "time_limit"]
    names = defined(cells) | dict(zip(given, [*values, seconds], strict=True))
    exec(cells["parameter-checks"], names)
    return tables_of(cells, names, cells["chosen"])


def answer(cells, *values, seconds=60):
    """The one row of other_rules.csv, and its caption."""
    caption, (row,) = with_parameters(cells, *values, seconds=seconds)["other_rules"]
    return row, caption


def less_one_edge(players):
    return " ".join(f"{i}-{j}" for i, j in list(combinations(range(1, players + 1), 2))[:-1])


@pytest.mark.parametrize("case", KNOWN, ids=str)
def test_a_known_value_is_reproduced(cells, case):
    row, _ = answer(cells, *case[:-1])
    assert (row["win"], row["at most"], row["evidence"]) == (case[-1], case[-1], "solver")


def best_of_all_strategies(sight, right, passing, p):
    deals = list(product((0, 1), repeat=len(sight)))
    views = {x: [(i, *(x[j - 1] for j in seen)) for i, seen in enumerate(sight)] for x in deals}
    every_view = sorted({view for x in deals for view in views[x]})
    won_sets = set()
    for answers in product((0, 1, None) if passing else (0, 1), repeat=len(every_view)):
        plan, won = dict(zip(every_view, answers, strict=True)), []
        for x in deals:
            said = [(plan[view], hat) for view, hat in zip(views[x], x, strict=True)]
            spoilt = passing and any(guess == 1 - hat for guess, hat in said)
            if not spoilt and sum(guess == hat for guess, hat in said) >= right:
                won.append(x)
        won_sets.add(tuple(won))
    return max(sum(p ** x.count(0) * (1 - p) ** x.count(1) for x in won) for won in won_sets)


@pytest.mark.parametrize("passing", [True, False])
@pytest.mark.parametrize(
    ("sees", "sight"),
    [
        ("", [[]]),
        ("none", [[], [], []]),
        ("ALL", [[2], [1]]),
        ("1 \N{EN DASH} 2", [[2], [1], []]),
        ("1>2, 2>3; 3>1 1>2", [[2], [3], [1]]),
        ("1>2 1>3", [[2, 3], [], []]),
    ],
)
def test_a_small_game_agrees_with_trying_every_strategy(cells, sees, sight, passing):
    for right, p in product(range(1, len(sight) + 1), [0, Fraction(3, 10), 1]):
        row, _ = answer(cells, len(sight), sees, right, passing, p)
        assert Fraction(row["win"]) == best_of_all_strategies(sight, right, passing, Fraction(p))


@pytest.mark.parametrize("p", ["2-sqrt(2)", "0.9999", "0.000001"])
def test_the_usual_rules_give_psi_for_a_surd_and_for_a_very_lopsided_coin(cells, p):
    row, _ = answer(cells, 5, "all", 1, True, p)
    assert read_probability(row["win"]) == HatGame(5, p).solve().win


@pytest.mark.parametrize("p", [Fraction(9999, 10**4), Fraction(1, 10**6)])
def test_a_very_lopsided_coin_is_settled_by_a_milder_one(cells, p):
    row, _ = answer(cells, 3, "all", 3, False, p)
    rare = min(p, 1 - p)
    assert Fraction(row["win"]) == Fraction(row["at most"]) == (1 + (1 - 2 * rare) ** 3) / 2
    assert (Fraction(row["p"]), row["evidence"]) == (p, "solver")


def test_a_clique_that_meets_psi_settles_the_game_without_a_search(cells):
    row, _ = answer(cells, 8, less_one_edge(8), 1, True, "3/5", seconds=1e-6)
    assert row["largest clique"] == row["win"] == row["at most"] == "547/625"
    assert row["evidence"] == HatGame(8, "3/5").solve().evidence


def test_a_search_stops_at_a_win_that_is_enough(cells):
    names = defined(cells)
    found = names["search"](names["Game"](6), Fraction(1, 2), 60, enough=Fraction(3, 4))
    assert found.win >= Fraction(3, 4) and not found.is_best() and not found.out_of_time


def test_a_clique_needs_sight_both_ways(cells):
    row, _ = answer(cells, 3, "1-2 2-3 1>3", 1, True, "1/2")
    assert (row["largest clique"], row["win"]) == ("1/2", "5/8")


@pytest.mark.parametrize(("right", "passing", "win"), [(1, False, "1"), (2, True, "1/2")])
def test_neither_the_clique_nor_psi_is_used_for_another_way_of_winning(cells, right, passing, win):
    row, _ = answer(cells, 3, "all", right, passing, "1/2")
    assert (row["largest clique"], row["win"], row["at most"]) == ("", win, win)


def test_a_gap_within_the_solvers_tolerance_is_not_called_closed(cells):
    row, caption = answer(cells, 4, "1>2 1>3 1>4 2>4 3>2 4>1 4>2", 2, False, "0.5001")
    best = Fraction(4375249999990001, 5000000000000000)
    assert Fraction(row["win"]) <= best <= Fraction(row["at most"]) < best + Fraction(1, 10**8)
    assert row["evidence"] == "bounds" and "tolerance" in caption


@pytest.mark.parametrize("p", ["0.5001", "0.50000001", "0.4999999999", "sqrt(2)/2"])
@pytest.mark.parametrize("passing", [True, False])
def test_no_ceiling_is_below_the_best_of_all_strategies(cells, passing, p):
    row, _ = answer(cells, 3, "1>2 2>3 3>1", 2, passing, p)
    best = best_of_all_strategies([[2], [3], [1]], 2, passing, read_probability(p))
    win, ceiling = read_probability(row["win"]), read_probability(row["at most"])
    assert sign(best - win) >= 0 and sign(ceiling - best) >= 0
    assert (row["evidence"] == "bounds") == (win != ceiling)


@pytest.mark.parametrize("seconds", [1e-6, 0.3])
@pytest.mark.parametrize("p", ["0.6", "0.999"])
def test_a_game_that_runs_out_of_time_lies_between_its_clique_and_psi(cells, p, seconds):
    row, caption = answer(cells, 7, less_one_edge(7), 1, True, p, seconds=seconds)
    assert row["evidence"] == "bounds" and "only bounds" in caption
    clique, win, ceiling = (Fraction(row[key]) for key in ("largest clique", "win", "at most"))
    assert HatGame(6, p).solve().win == clique <= win <= ceiling <= HatGame(7, p).solve().win
    assert ceiling >= win_of_seven(Fraction(p))


def test_a_search_from_nothing_that_runs_out_of_time_says_so(cells):
    row, caption = answer(cells, 6, "all", 2, True, "1/2", seconds=1e-6)
    assert row["evidence"] == "bounds" and "did not finish" in caption
    assert Fraction(row["win"]) <= Fraction(3, 4) <= Fraction(row["at most"]) <= 1


def win_of_saved_strategy(rows, p):
    """Play the rows of other_rules_strategy.csv under the usual way of winning."""
    total = 0
    for deal in product("01", repeat=len(rows)):
        right = []
        for row, hat in zip(rows, deal, strict=True):
            view = "".join(deal[int(j) - 1] for j in re.findall(r"\d", row["sees"]))
            for colour in "01":
                if {view, "always"} & set(row[f"guesses {colour} on seeing"].split(", ")):
                    right.append(colour == hat)
        if right and all(right):
            total += p ** deal.count("0") * (1 - p) ** deal.count("1")
    return total


@pytest.mark.parametrize("sees", ["all", "none", BOWTIE, "2-4 4-5 2-5 4>1 5>3"])
def test_the_saved_strategy_wins_what_the_row_says(cells, sees):
    tables = with_parameters(cells, 5, sees, 1, True, "9/10")
    (_, (row,)), (caption, strategy) = tables["other_rules"], tables["other_rules_strategy"]
    assert win_of_saved_strategy(strategy, Fraction(9, 10)) == Fraction(row["win"])
    assert "otherwise passes" in caption


def test_the_tables_follow_a_game_and_a_coin_that_are_typed_into_the_cell(cells):
    typed = 'chosen = Game(4, "1-2 3-4 1>3 1>4 3>2 4>2")\nfound = solve(chosen, 0.5)'
    tables = tables_of(cells, defined(cells), typed)
    (_, (row,)), (_, strategy) = tables["other_rules"], tables["other_rules_strategy"]
    assert (row["sees"], row["p"], row["win"]) == ("1-2 3-4 1>3 1>4 3>2 4>2", "1/2", "5/8")
    assert [player["sees"] for player in strategy] == ["2, 3, 4", "1", "2, 4", "2, 3"]
    assert win_of_saved_strategy(strategy, Fraction(1, 2)) == Fraction(5, 8)


def test_a_typed_game_past_the_limit_is_refused(cells):
    with pytest.raises(ValueError, match="from 1 to 8"):
        tables_of(cells, defined(cells), "solve(Game(12), p)")


def stored_text(cell_id):
    (cell,) = (cell for cell in read_notebook(PATH).cells if cell.id == cell_id)
    return cell.outputs[0]["data"]["text/markdown"]


def test_the_loop_gives_a_row_for_each_graph():
    assert stored_text("several").count("| 4 |") == 3


def win_of_seven(p):
    return 1 - p + 3 * p**2 - 8 * p**3 + 14 * p**4 - 12 * p**5 + 4 * p**6


def test_the_printed_set_of_seven_players_is_adequate_and_beats_six():
    lost = set(map(int, re.findall(r"\d+", stored_text("seven-set"))))
    other_blocks = [[64], [32], [16], [8], [4], [2, 3], [1, 3]]  # as the hats to change
    for deal in set(range(128)) - lost:
        assert any(all(deal ^ change in lost for change in block) for block in other_blocks)
    for p in (Fraction(k, 21) for k in range(1, 21)):
        win = 1 - sum(p ** (7 - x.bit_count()) * (1 - p) ** x.bit_count() for x in lost)
        assert win == win_of_seven(p) > HatGame(6, p).solve().win


@pytest.mark.parametrize(
    ("given", "named"),
    [
        ({"sees": "1-2 2-6"}, "2-6, but the players are 1 to 5"),
        ({"sees": "0>1"}, "0>1, but the players are 1 to 5"),
        ({"sees": "1-2 3-3"}, "3-3, but nobody sees their own"),
        ({"sees": "1-2-3"}, "'1-2-3', which is not a pair"),
        ({"sees": "1 2"}, "'1', which is not a pair"),
        ({"sees": "all 1-2"}, "'all', which is not a pair"),
        ({"right": "6"}, "from 1 to 5"),
        ({"passing": "maybe"}, "passing 'maybe'"),
        ({"players": "9"}, "from 1 to 8"),
        ({"time_limit": "0"}, "time_limit = '0'"),
    ],
)
def test_bad_input_is_refused_before_a_kernel_starts(given, named):
    with pytest.raises(ValueError, match=named):
        Parameters(PATH).read(given)
