"""The best win as a function of p."""

from fractions import Fraction

from matplotlib import rcParams
from matplotlib.axes import Axes

from hatlib.exact import Exact, sign
from hatlib.hats.curves.envelope import HALF, Piece, pieces
from hatlib.hats.curves.patterns import P, pattern_name
from hatlib.hats.game import HatGame
from hatlib.inputs import read_probability, read_whole
from hatlib.views.canvas import BLUE, GREY, INK, ORANGE, figure, panels
from hatlib.views.curves import P_LABEL, Floats, curve, exact_label, label_middle, psi_curve
from hatlib.views.formulas import tex


def _middle(x: Floats, y: Floats) -> tuple[float, float]:
    return x[len(x) // 2], y[len(y) // 2]


def _mark_kinks(ax: Axes, envelope: tuple[Piece, ...]) -> list[Exact]:
    kinks = [piece.high for piece in envelope[:-1]]
    for kink in kinks:
        ax.axvline(float(kink), color=GREY, lw=0.5, ls=":", zorder=0)
    return kinks


def _circle_kinks(ax: Axes) -> list[Exact]:
    """Circle the kinks of Ψ(5,p), name them on the axis, and give their heights."""
    kinks = _mark_kinks(ax, pieces(5))
    heights = [HatGame(5, kink).solve().win for kink in kinks]
    ax.plot(list(map(float, kinks)), list(map(float, heights)), "o", mfc="white", mec=INK)
    ax.set_xticks([0, *map(float, kinks), 1], ["0", *map(exact_label, kinks), "1"])
    _, first_kink, _, last_kink, _ = ax.get_xticklabels()
    first_kink.set(horizontalalignment="right")  # centred, they would run into 1/2
    last_kink.set(horizontalalignment="left")
    return heights


@figure(
    caption="Three players, when colour 0 has probability $p$. The rule that is best for fair "
    "hats falls behind one player's guess once a colour is twice as likely as the other. "
    "The best rule never does.",
    alt="A bias helps the best rule, which rises from 3/4 at p = 1/2 to 1 at either end. It ruins "
    "the fair-hat rule, which falls from 3/4 to 0, and is below a lone guess outside 1/3 to 2/3.",
)
def three_player_wins(ax: Axes) -> None:
    fair_hat_rule = HatGame(players=3).solve().matrix
    classic = HatGame(players=3, p=P).score(fair_hat_rule)
    ax.plot(*psi_curve(3), color=BLUE, ls="-", label="best rule")
    ax.plot(*psi_curve(1), color=INK, ls=":", label="one guess")
    ax.plot(*curve(classic, 0, 1), color=ORANGE, ls="--", label="fair-hat rule")
    ticks = [Fraction(n, 6) for n in (0, 2, 3, 4, 6)]
    ax.set_xticks(list(map(float, ticks)), map(str, ticks))
    ax.set_yticks([0, 0.25, 0.5, 0.75, 1], ["0", "1/4", "1/2", "3/4", "1"])
    ax.set(xlim=(0, 1), ylim=(0, 1.02), xlabel=P_LABEL, ylabel="probability of winning")
    ax.legend(loc="lower center")


@figure(
    caption="The best win of one, three and five players. The five change strategy at the circles. "
    "The rule that is best for three fair hats falls away as soon as the coin is biased.",
    alt="Five players win 25/32 with a fair coin and three win 3/4, and both rise to 1 as either "
    "colour becomes certain. The fair-hat rule falls below a lone guess outside 1/3 to 2/3.",
)
def small_teams(ax: Axes) -> None:
    ax.plot(*psi_curve(5), color=INK, lw=rcParams["lines.linewidth"] * 1.5)
    three_player_wins(ax)
    names = ["five players", "three players", "one player", "the fair-hat rule"]
    ax.legend(ax.get_lines(), names, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
    levels = [HALF, Fraction(3, 4), min(_circle_kinks(ax), key=float), Fraction(1)]
    ax.set_yticks(list(map(float, levels)), map(exact_label, levels))
    _, three, five, _ = ax.get_yticklabels()
    three.set(verticalalignment="top")  # centred, they would meet in a small figure
    five.set(verticalalignment="baseline")
    ax.set_ylim(0.48, 1.01)


@figure(
    caption=r"$\Psi(5,p)$, the best win of five players. Four polynomials, one for each losing "
    "pattern, meet in three kinks (circles). The middle kink is the minimum.",
    alt="Five players do worst with a fair coin, at 25/32, and their win rises to 1 as either "
    "colour becomes certain. The best pattern changes at p = √2 − 1, 1/2 and 2 − √2.",
    aspect=0.7,
)
def psi_five(ax: Axes, *, p: object = "11/20") -> str | None:
    """A labelled diamond marks the win at `p`, unless `p` is None or "none"."""
    marked = None if str(p).strip().casefold() == "none" else read_probability(p)
    envelope = pieces(5)
    for index, piece in enumerate(envelope):
        outer = index in (0, len(envelope) - 1)
        x, y = curve(piece.win, piece.low, piece.high)
        colour, weight = (BLUE, 1) if outer else (ORANGE, 2)
        ax.plot(x, y, color=colour, lw=rcParams["lines.linewidth"] * weight)
        side = 1 if x[0] >= 0.5 else -1
        across, up = _middle(x, y)
        pointer = {"arrowstyle": "-", "lw": 0.5, "relpos": (0 if side > 0 else 1, 0.5)}
        # An inner piece is too short for its label, which stands past the kink and points back.
        ax.annotate(
            pattern_name(piece.pattern),
            (across, up),
            (across + side * (0.03 if outer else 0.07), up - 0.02),
            ha="left" if side > 0 else "right",
            va="center",
            arrowprops=None if outer else pointer,
        )
    heights = _circle_kinks(ax)
    levels = [*dict.fromkeys(heights), Fraction(9, 10), Fraction(1)]
    ax.set_yticks(list(map(float, levels)), map(exact_label, levels))
    ax.set(xlim=(0, 1), ylim=(0.755, 1.005), xlabel=P_LABEL, ylabel=r"$\Psi(5,p)$")
    if marked is None:
        return None
    _mark_win(ax, marked)
    return f"The diamond is at $p = {tex(marked)}$."


def _mark_win(ax: Axes, p: Exact) -> None:
    point = float(p), float(HatGame(5, p).solve().win)
    ax.plot(*point, "D", color=INK, ms=rcParams["font.size"] / 3, clip_on=False)
    # The label stands inside the bowl, where nothing else is drawn, whatever p is.
    ax.annotate(
        rf"$\Psi(5, {_short(p)}) \approx {point[1]:.4f}$",
        point,
        (0.5, max(point[1], 0.93) - 0.01),
        ha="center",
        va="center",
        bbox={"fc": "white", "ec": "none", "pad": 1},
        arrowprops={"arrowstyle": "-", "color": INK, "lw": 0.5, "shrinkB": 4},
    )


def _short(p: Exact) -> str:
    """LaTeX for p within a label: a short decimal, else its exact form, else its first digits."""
    decimal, exact = f"{float(p):.4f}".rstrip("0").rstrip("."), exact_label(p).strip("$")
    if Fraction(decimal) == p:
        return decimal
    return exact if len(exact) <= 20 else rf"{float(p):.4f}\ldots"


@figure(
    caption="The kinks, close up. Above: how far the inner pattern is ahead of the outer one, on "
    "each side of 1/2. The envelope is the top edge, drawn thick. Below: the slope of "
    r"$\Psi(5,p)$, which jumps at each kink.",
    alt="Between p = √2 − 1 and 2 − √2 the inner patterns lead the outer ones, by less than 0.004. "
    "The slope of the best win jumps upwards at those two points and at 1/2.",
    aspect=0.85,
)
def psi_five_kinks(ax: Axes) -> None:
    top, bottom = panels(ax, 2, 1, height_ratios=(3, 2))
    envelope, window = pieces(5), (0.36, 0.64)
    for piece, dashes in zip(envelope, ("-", "--", "--", "-"), strict=True):
        # Each half is measured from its own outer piece, which keeps the picture symmetric.
        upper = sign(piece.high - HALF) > 0
        lead = piece.win - envelope[-1 if upper else 0].win
        low, high = max(float(piece.low), window[0]), min(float(piece.high), window[1])
        colour = BLUE if dashes == "-" else ORANGE
        half = (0.5, window[1]) if upper else (window[0], 0.5)
        top.plot(*curve(lead, *half), dashes, color=colour, lw=0.7)
        x, y = curve(lead, low, high)
        top.plot(x, y, color=colour, lw=rcParams["lines.linewidth"] * 1.7)
        label_middle(top, pattern_name(piece.pattern), [_middle(x, y)], (0, 4), va="baseline")
        x, y = curve(piece.win.diff(P), low, high)
        bottom.plot(x, y, color=colour)
        inside = [end for end in (0, -1) if window[0] < x[end] < window[1]]
        bottom.plot(x[inside], y[inside], "o", mfc="white", mec=INK, ms=rcParams["font.size"] / 3)
    for panel in top, bottom:
        kinks = _mark_kinks(panel, envelope)
        panel.set_xticks(list(map(float, kinks)), map(exact_label, kinks))
        panel.set_xlim(window)
    top.set(
        ylabel="lead in win", ylim=(-0.003, 0.005), yticks=(-0.002, 0, 0.002, 0.004), xticklabels=[]
    )
    bottom.set(xlabel=P_LABEL, ylabel=r"slope of $\Psi$")


@figure(
    caption="Twenty *simulated* runs of the best five-player strategy, each of 200,000 rounds. A "
    "bar is one run's 95% interval, and the line is the exact win. A bar that misses it is drawn "
    "thick, with a cross.",
    alt="The rates of twenty simulated runs scatter on both sides of the exact win. About nineteen "
    "in twenty such intervals hold it.",
    aspect=0.5,
)
def simulated_runs(ax: Axes, *, p: object = "11/20", seed: object = 1) -> str:
    game, first = HatGame(5, p), read_whole(seed, "seed")
    best = game.solve()
    runs = [game.simulate(best.matrix, 200_000, first + later) for later in range(20)]
    misses = [run for run in runs if not run.interval[0] <= float(best.win) <= run.interval[1]]
    ax.axhline(float(best.win), color=GREY, lw=0.8)
    for place, run in enumerate(runs, 1):
        colour, weight, mark = (ORANGE, 2, "x") if run in misses else (BLUE, 1, "o")
        ax.vlines(place, *run.interval, color=colour, lw=rcParams["lines.linewidth"] * weight)
        ax.plot(place, run.rate, mark, color=INK, ms=rcParams["font.size"] * weight / 3)
    ax.ticklabel_format(axis="y", style="plain", useOffset=False)
    ax.set(xlabel="run", ylabel="share of rounds won", xticks=[1, 5, 10, 15, 20])
    return (
        f"Here $p = {tex(game.rows[0][0])}$, the seeds run from {first} to {runs[-1].seed}, and "
        f"{len(runs) - len(misses)} of the intervals hold the exact win."
    )
