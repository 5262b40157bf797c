"""More than five players, and more than two colours."""

from itertools import permutations, product
from string import ascii_uppercase
from typing import Any

import numpy as np
import sympy
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from hatlib.hats.curves.envelope import pieces
from hatlib.hats.curves.formulas import psi_bounds
from hatlib.hats.curves.patterns import P
from hatlib.hats.curves.three_colours import CHANCES, contenders
from hatlib.hats.game import HatGame
from hatlib.views.canvas import BLUE, GREY, INK, ORANGE, PALE, figure, panels
from hatlib.views.curves import exact_label, psi_values

_LINES = [(GREY, "-."), (GREY, "-"), (ORANGE, "--"), (BLUE, "-"), (INK, ":")]


@figure(
    caption="A best strategy for six players when colour 0 is common. Players 1 and 2 are pair A, "
    "and 3 and 4 are pair B; only the number of 1s in a pair matters, and a count of 1 "
    "stands for both 01 and 10. The team loses on the black cells. Each white cell names "
    "those who guess there.",
    alt="Three rows of three blocks of four cells. Ten cells are black, and stand for 14 "
    "configurations. Every white cell is one hat away from a black one.",
    aspect=0.32,
)
def fourteen_members(ax: Axes) -> None:
    game = HatGame(players=6, p="7/10")
    members = game.optimal_sets()[0]
    matrix = game.matrix(members)
    pairs, lasts = ["00", "01", "11"], ["00", "01", "11", "10"]
    for b, panel in enumerate(panels(ax, 1, 3)):
        for a, last in product(range(3), range(4)):
            hats = int(pairs[a] + pairs[b] + lasts[last], 2)
            fill = INK if hats in members else "white"
            panel.bar(last, 1, 1, a - 0.5, fc=fill, ec=GREY, lw=0.5)
            guesses = zip("AABB56", matrix.guesses(hats), strict=True)
            names = dict.fromkeys(name for name, guess in guesses if guess is not None)
            if hats not in members:
                panel.text(last, a, ",".join(names), ha="center", va="center")
        panel.set(title=f"1s in pair B: {b}", xlabel="hats 5 and 6", xlim=(-0.5, 3.5))
        if b == 0:
            panel.set(ylabel="1s in pair A", yticks=range(3))
        else:
            panel.set_yticks([])
        panel.set_ylim(2.5, -0.5)
        panel.set_xticks(range(4), lasts)
        panel.tick_params(length=0)
        panel.spines[:].set_visible(False)


@figure(
    caption=r"Left: the best win $\Psi(N,p)$ of two to eight players, for $p \ge 1/2$; the other "
    "half is its mirror image. Circles mark a change of strategy. Right: what the fifth, sixth "
    "and seventh players add. The fourth and the eighth add nothing.",
    alt="The best win rises with p and reaches 1 at p = 1. For fair hats it is 1/2 for two "
    "players, 3/4 for three or four, 25/32 for five, 13/16 for six and 7/8 for seven or eight. "
    "The seventh player adds 1/16 for fair hats, and the fifth and sixth 1/32 each; every gain "
    "vanishes at p = 1.",
    aspect=0.6,
)
def psi_two_to_eight(ax: Axes) -> None:
    wins, gains = panels(ax, 1, 2)
    switches = {n: [piece.low for piece in pieces(n) if piece.low > 0.5] for n in range(2, 9)}
    kinks = [kink for found in switches.values() for kink in found]
    p = np.sort([*np.linspace(0.5, 1, 101), *map(float, kinks)])
    teams: dict[tuple[sympy.Expr, ...], list[int]] = {}
    for players in switches:
        teams.setdefault(tuple(piece.win for piece in pieces(players)), []).append(players)
    for (n, *same), (colour, dashes) in zip(teams.values(), _LINES, strict=True):
        label = ", ".join(map(str, [n, *same]))
        wins.plot(p, psi_values(n, p), color=colour, ls=dashes, label=f"$N$ = {label}")
        at = np.array(switches[n], float)
        wins.plot(at, psi_values(n, at), "o", mfc="white", mec=INK, zorder=3)
        if n >= 5:
            gain = psi_values(n, p) - psi_values(n - 1, p)
            gains.plot(p, gain, color=colour, ls=dashes, label=f"player {n}")
    marks = ["\n" + exact_label(kink) for kink in kinks]
    for panel in wins, gains:
        panel.set(xlim=(0.5, 1), xlabel="$p$")
        panel.set_xticks([0.5, *map(float, kinks), 0.75, 1], ["1/2", *marks, "3/4", "1"])
        labels = panel.get_xticklabels()[1:]
        for kink, mark, side in zip(kinks, labels, ["right", "left"], strict=False):
            panel.axvline(float(kink), color=PALE, lw=0.6, zorder=0)
            mark.set(ha=side)  # the two switches are close together
    wins.set_yticks([0.5, 0.75, 0.875, 1], ["1/2", "3/4", "7/8", "1"])
    gains.set_yticks([0, 1 / 32, 1 / 16], ["0", "1/32", "1/16"])
    wins.set(ylim=(0.5, 1), ylabel=r"$\Psi(N,p)$")
    gains.set(ylim=(0, 0.068), ylabel="gain in win")
    tight: dict[str, Any] = {"labelspacing": 0.1, "borderaxespad": 0, "handlelength": 1.6}
    wins.legend(loc="lower right", reverse=True, **tight)
    gains.legend(loc="upper right", reverse=True, **tight)


@figure(
    caption=r"What is known of $\Psi(N,p)$ for nine to sixteen players. It lies in the shaded "
    "band, between the best strategy that we know (solid) and the ceiling that we prove by hand "
    "(dashed). For 15 and 16 players the two coincide. The dotted curve is the win of eight.",
    alt="For each of nine to sixteen players, the band in which the best win lies, for p from 1/2 "
    "to 1. The bands narrow as p grows, and are a single curve for fifteen and "
    "sixteen players. All lie above the win of eight players, and close at p = 1.",
    aspect=0.6,
)
def psi_nine_to_sixteen(ax: Axes) -> None:
    p = np.linspace(0.5, 1, 101)
    for n, panel in enumerate(panels(ax, 2, 4), 9):
        floor, ceiling = (sympy.lambdify(P, bound)(p) for bound in psi_bounds(n))
        panel.fill_between(p, floor, ceiling, color=PALE, lw=0)
        panel.plot(p, ceiling, color=ORANGE, ls="--", zorder=3)
        panel.plot(p, floor, color=BLUE)
        panel.plot(p, psi_values(8, p), color=GREY, ls=":")
        panel.text(0.52, 0.998, f"$N$ = {n}", va="top")
        panel.set(xlim=(0.5, 1), ylim=(0.87, 1))
        panel.set_xticks([0.5, 0.75, 1], ["1/2", "3/4", "1"])
        panel.set_yticks([7 / 8, 15 / 16, 1], ["7/8", "15/16", "1"])
        panel.set(xlabel="$p$", ylabel="win")
        panel.label_outer()


@figure(
    caption="The best strategy of three players with three colours, across the triangle of "
    "probabilities. At a corner one colour is certain, and at the centre all are fair. The dashed "
    r"wedge is $p \ge q \ge r$; renaming the colours gives the other five.",
    alt="Which set is best, over the triangle of three colours' probabilities. Set A is best in a "
    "star around the centre, where the colours are nearly fair; set D in a leaf from each corner, "
    "where one colour is common; and set B elsewhere, including the sides.",
    aspect=0.5,
)
def three_colour_map(ax: Axes) -> None:
    # A grid over the wedge: just off its edges, where sets tie, and finest along p = q.
    steps = np.linspace(1e-4, 1 - 1e-4, 48)
    out, across = np.meshgrid(steps, 1 - 1e-6 - (1 - steps) ** 3)
    r = (1 - out) / 3
    q = r + out * across / 2
    p = 1 - q - r
    losses = np.array([sympy.lambdify(CHANCES, loss)(p, q, r) for _, loss in contenders()])
    winners = np.unique(losses.argmin(axis=0)).tolist()
    corners = np.array([(0.5, 0.75**0.5), (0, 0), (1, 0)])
    keys = []
    for k, shade in zip(winners, (BLUE, PALE, ORANGE), strict=True):
        lead = losses[[other for other in winners if other != k]].min(axis=0) - losses[k]
        for first, second, third in permutations(corners):
            x, y = (p * first[i] + q * second[i] + r * third[i] for i in (0, 1))
            region = ax.contourf(x, y, lead, [0, 1], colors=[shade])
            region.set(edgecolor=shade, linewidth=0.3, antialiased=True)  # hides the seams
        keys.append(Patch(color=shade, label=f"set {ascii_uppercase[k]}"))
    ax.fill(*corners.T, fill=False, color=INK, lw=0.6)
    wedge = np.array([corners[:count].mean(axis=0) for count in (1, 3, 2)])
    ax.plot(*wedge.T, color=INK, lw=0.8, ls="--")
    for corner, chance, rise in zip(corners, CHANCES, (0.05, -0.06, -0.06), strict=True):
        ax.text(corner[0], corner[1] + rise, f"${chance} = 1$", ha="center", va="center")
    ax.text(wedge[2, 0], wedge[2, 1], "$p = q = 1/2$ ", ha="right", va="bottom")
    ax.legend(handles=keys, loc="upper left", bbox_to_anchor=(0.8, 1))
    ax.set(aspect="equal", xlim=(-0.08, 1.08), ylim=(-0.1, 0.96))
    ax.set_axis_off()
