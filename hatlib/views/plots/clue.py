"""The figures of the Clue postmortem."""

import functools

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from hatlib.clue import Detective, average
from hatlib.clue.rules import Setting
from hatlib.clue.study import AUTHORS, FIELDS, NO_INFERENCE, TECHNIQUES, masker, stored_study
from hatlib.clue.study import experiments as plan
from hatlib.clue.study.measures import LEAKS, forecasts
from hatlib.inputs import read_whole
from hatlib.views.canvas import BLUE, GREY, INK, ORANGE, figure, panels

STYLES = ((BLUE, "o"), (ORANGE, "s"), (INK, "^"))
STRIPE = "#f0f0f0"

_cached_forecasts = functools.lru_cache(maxsize=1)(forecasts)


@figure(
    caption="The standing of the authors' player among copies of each rival, from 0 (white) for "
    "always first to 1 for always last. The cells of a row share their deals.",
    alt="The authors' player always wins among Plains and Deducers, and does worst among Omitters. "
    "Among Tallys, Decoys and Group1s it nearly always wins with two players, but not with more.",
    aspect=0.47,
)
def clue_crossed(ax: Axes) -> str:
    games = stored_study().among_copies("crossed", AUTHORS, plan.RIVALS)
    ranks = games.pivot_table("rank", list(Setting._fields), "rival")
    standings = (ranks - 1).div(ranks.index.get_level_values("players") - 1, axis=0)
    standings = standings[standings.mean().round(6).sort_values(kind="stable").index]
    _heat_map(ax, standings, standings, "{:.2f}")
    ax.tick_params("x", labelrotation=35, labelrotation_mode="xtick")
    ax.set(ylabel="game $(N, c, k)$")
    return f"Simulated: {plan.CROSSED_DEALS} deals a cell, seed {plan.SEED}."


@figure(
    caption="The halving matrix's chance that an unseen card is hidden, against the share of "
    "deals in which it is (left) and against how often it really was (right). Four of the report's "
    "players, $c = k = 3$. Bars span the middle 90% of cases (left) or a 95% interval (right).",
    alt="The matrix is right on average: its chances follow both the exact chance and the observed "
    "frequency along the diagonal, though single cases scatter widely around the exact chance.",
    aspect=0.45,
)
def clue_calibration(ax: Axes, *, games: object = 150, seed: object = 1) -> str:
    deals, start = read_whole(games, "games", 30, 10_000), read_whole(seed, "seed")
    cases = _cached_forecasts(Setting(4, 3, 3), deals, start)
    counted, observed = panels(ax, 1, 2)
    for _, group in cases.groupby((cases["matrix"] * 10).round(6).round()):
        claimed, truth = round(group["matrix"].mean(), 4), average(group, "is_hidden")
        low, high = group["exact"].quantile([0.05, 0.95]).round(4)
        counted.vlines(claimed, low, high, color=BLUE)
        counted.plot(claimed, round(group["exact"].mean(), 4), "o", color=BLUE)
        if np.isfinite(truth.margin):
            mean, margin = np.round(truth, 4)
            observed.errorbar(claimed, mean, margin, fmt="o", color=BLUE)
    for panel, name in ((counted, "exact chance"), (observed, "observed frequency")):
        panel.plot([0, 1], [0, 1], color=GREY, linewidth=0.6, zorder=0)
        panel.set(xlabel="the matrix's chance", ylabel=name, xlim=(0, 1.03), ylim=(0, 1.03))
        panel.set(xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
    return f"Simulated: {deals} games, seed {start}."


@figure(
    caption="What each technique is worth to the authors' player: the places gained over the same "
    "player without it, on the same deals of the bench, with 95% intervals. The gambler guesses "
    "one card early, without the frequency inference. A star marks what was proposed in 2003 and "
    "not built.",
    alt="The inferences together gain over a place in every field, but which one matters depends "
    "on the field: frequencies among report players, shrinking lists in the mixed field, and "
    "shrinking lists and singletons in the class field, where reading departed hands gains one "
    "place. The masks gain a fraction of a place, and the unbuilt ideas little or nothing.",
    aspect=0.8,
)
def clue_techniques(ax: Axes) -> str:
    study, rows = stored_study(), np.arange(len(TECHNIQUES))
    for field, (colour, marker), shift in zip(FIELDS, STYLES, (-0.26, 0, 0.26), strict=True):
        gains = [study.gain("bench", *pair, field) for pair in TECHNIQUES.values()]
        means, margins = np.round(gains, 4).T
        name = f"{field} field"
        ax.errorbar(means, rows + shift, xerr=margins, fmt=marker, color=colour, label=name, ms=3)
    ax.axvline(0, color=GREY, linewidth=0.6, zorder=0)
    for row in rows[::2]:
        ax.axhspan(row - 0.5, row + 0.5, color=STRIPE, linewidth=0, zorder=-1)
    ax.set_yticks(rows, list(TECHNIQUES))
    ax.set(xlabel="places gained", ylim=(len(rows) - 0.5, -0.5))
    ax.legend(
        loc="center right", bbox_to_anchor=(1, 0.33), handletextpad=0.2, frameon=True, framealpha=1
    )
    deals = ", ".join(f"{len(plan.BENCH) * plan.BENCH_DEALS[field]} ({field})" for field in FIELDS)
    return f"Deals: {deals}."


@figure(
    caption="Padding against leakage. Halfway through a game of five players with $c = k = 5$, an "
    "onlooking player has ten of its rivals' cards still to see. The lines show how many of them "
    "each method clears. A least share of 0 still pads, by a random amount. Means and 95% "
    "intervals over 40 deals.",
    alt="Masking stops the report's own inference, but only dents the vanishing card, which still "
    "clears between two and four of ten cards whatever the padding. Reduced lists leak nothing "
    "by shrinking, and sound deduction finds nothing in any of these lists.",
    aspect=0.52,
)
def clue_leakage(ax: Axes) -> None:
    names = ("sound deduction", "shrinking lists", "vanishing cards")
    full, reduced = panels(ax, 1, 2)
    for panel, is_reduced in ((full, False), (reduced, True)):
        trials = [
            stored_study().games("leak", NO_INFERENCE, masker(is_reduced, p)) for p in plan.PADDINGS
        ]
        for leak, name, (colour, marker) in zip(LEAKS, names, STYLES, strict=True):
            means, margins = np.round([average(games, leak) for games in trials], 4).T
            panel.errorbar(
                range(len(means)), means, margins, fmt=f"{marker}-", color=colour, label=name
            )
        panel.set_xticks(range(len(plan.PADDINGS)), ["none", "0", "1/3", "2/3", "1"])
        panel.set(xlabel="least share of padding", ylim=(-0.2, 5.6))
    full.set(title="full lists", ylabel="cards leaked")
    reduced.set(title="reduced lists", yticklabels=[])
    reduced.legend(loc="upper center", handlelength=1.2, handletextpad=0.4, borderaxespad=0)


@figure(
    caption="A round robin with five players and $c = k = 3$. Each cell is the mean rank of the "
    "row's player among four copies of the column's: 1 (white) is first, and 3 is par. On the "
    "right, over the whole row, are the percentages of its questions that drew a no and of its "
    "guesses that were wrong.",
    alt="In this one setting, the authors' player ranks anywhere from first to nearly last. The "
    "detective ranks 1.5 or better among every other kind. Short and Group7 draw most of the noes.",
    aspect=0.85,
)
def clue_round_robin(ax: Axes) -> str:
    games = stored_study().round_robin().replace({plan.label(AUTHORS): "authors"})
    ranks = games.pivot_table("rank", "entrant", "rival", sort=False)
    ranks = ranks.loc[ranks.mean(axis="columns").round(6).sort_values(kind="stable").index]
    totals = games.groupby("entrant")[["noes", "moves", "correct"]].mean().loc[ranks.index]
    habits = pd.DataFrame(
        {"noes": totals["noes"] / (totals["moves"] - 1), "wrong": 1 - totals["correct"]}
    )
    left, right = panels(ax, 1, 2, width_ratios=[len(ranks), 2])
    ranks = ranks[ranks.index.drop("authors")]
    _heat_map(left, ranks, (ranks - 1) / (plan.ROUND_ROBIN.players - 1), "{:.1f}")
    _heat_map(right, 100 * habits, habits, "{:.0f}", colours="Oranges")
    left.set(xlabel="among copies of", ylabel="player")
    right.set(xlabel="per cent", yticks=[])
    for panel in (left, right):
        panel.tick_params("x", labelrotation=90)
    return f"Simulated: {plan.ROUND_ROBIN_DEALS} deals a cell, seed {plan.SEED}."


@figure(
    caption="Mean rank across the 2003 grid, averaged over the hidden counts. The shade runs from "
    "white for first place to dark for last.",
    alt="The detective is near first place across the grid in both fields. The authors' player "
    "ranks lower, and lower in the class field than in the mixed one.",
    aspect=0.66,
)
def clue_grid(ax: Axes) -> None:
    shown = {
        f"{name}, {field} field": (player, field)
        for field in ("mixed", "class")
        for name, player in (("authors", AUTHORS), ("detective", Detective()))
    }
    for place, (panel, title) in enumerate(zip(panels(ax, 2, 2), shown, strict=True)):
        games = stored_study().games("grid", *shown[title])
        ranks = games.pivot_table("rank", "players", "hand_size")
        _heat_map(panel, ranks, (ranks - 1).div(ranks.index - 1, axis=0), "{:.1f}")
        panel.set_title(title)
        if place >= 2:
            panel.set_xlabel("hand size $c$")
        if place % 2 == 0:
            panel.set_ylabel("players")


def _heat_map(
    ax: Axes, values: pd.DataFrame, shades: pd.DataFrame, style: str, colours: str = "Blues"
) -> None:
    """Print each value in a cell whose shade runs from 0, white, to 1, dark."""
    darkness = shades.round(4).to_numpy()
    ax.pcolormesh(darkness, cmap=colours, vmin=0, vmax=1)
    for (row, column), value in np.ndenumerate(values.round(4).to_numpy()):
        if not np.isnan(value):
            ink = "white" if darkness[row, column] > 0.6 else INK
            ax.text(column + 0.5, row + 0.5, style.format(value), ha="center", va="center", c=ink)
    ax.set_xticks(np.arange(values.shape[1]) + 0.5, map(str, values.columns))
    ax.set_yticks(np.arange(values.shape[0]) + 0.5, map(str, values.index))
    ax.invert_yaxis()
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
