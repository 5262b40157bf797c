"""Adequate sets drawn on their cubes."""

from collections.abc import Collection
from itertools import combinations

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from hatlib.hats.cube import Cube
from hatlib.hats.curves.classes import five_player_classes, read_class
from hatlib.hats.game import HatGame
from hatlib.views.canvas import BLUE, GREY, INK, PALE, figure, panels
from hatlib.views.curves import label_middle

Point = tuple[float, float]

# How far right and up a player's name stands from their edge of the 3-cube, and its angle.
_NAME_PLACES = {1: (0, 8, 0), 2: (7, 0, 90), 3: (-5, 5, 32)}


def _node(ax: Axes, point: Point, label: str, loses: bool, shape: str = "circle,pad=0.2") -> None:
    box = {"boxstyle": shape, "fc": INK if loses else "white", "ec": INK, "lw": 0.6}
    ax.text(*point, label, ha="center", va="center", color="white" if loses else INK, bbox=box)


def _edges(cube: Cube) -> list[tuple[int, int]]:
    return [(a, b) for a, b in combinations(range(cube.size), 2) if (a ^ b).bit_count() == 1]


@figure(
    caption="The eight configurations of three hats. Each edge joins two that one player cannot "
    "tell apart. The team loses on the black corners. An arrow is a guess: that player bets on "
    "its head, and is wrong at its tail. On a plain edge the player passes.",
    alt="The team loses only at the opposite corners 000 and 111 of the cube, where all three "
    "players are wrong. At each of the other six corners, exactly one player guesses, rightly.",
    aspect=0.6,
)
def three_player_cube(ax: Axes) -> None:
    best = HatGame(players=3).solve()
    cube, losing = best.game.cube, best.adequate_set
    at = [(2.0 * a + 0.95 * c, 1.35 * b + 0.6 * c) for a, b, c in map(cube.hats, range(8))]
    gap = 1.25 * rcParams["font.size"]
    for edge in _edges(cube):
        tail, head = sorted(edge, key=lambda corner: corner not in losing)
        if tail not in losing:
            ax.plot(*zip(at[tail], at[head], strict=True), color=GREY, lw=0.7, zorder=1)
            continue
        arrow = {"arrowstyle": "-|>", "color": BLUE, "lw": 1.3, "shrinkA": gap, "shrinkB": gap}
        ax.annotate("", at[head], at[tail], arrowprops=arrow)
        player = cube.hats(tail ^ head).index(1) + 1
        right, up, angle = _NAME_PLACES[player]
        shift = (right, up) if tail else (-right, -up)
        label_middle(ax, f"player {player}", [at[tail], at[head]], shift, rotation=angle, c=BLUE)
    for corner, point in enumerate(at):
        _node(ax, point, cube.word(corner), corner in losing)
    ax.set(xlim=(-0.3, 3.25), ylim=(-0.22, 2.17), aspect="equal")
    ax.axis("off")


@figure(
    caption="A best strategy for three players and three fair colours. The team loses on the black "
    "cells. Each white cell names the players who guess there. For such a player the other two "
    "cells of the line are black: across the panels for player 1, down a column for player 2, "
    "along a row for player 3.",
    alt="Three players with three colours lose on 12 of the 27 configurations. Each of the other "
    "15 completes a line of losing ones, and the player of that line guesses it.",
    aspect=0.48,
)
def three_colour_set(ax: Axes) -> None:
    best = HatGame(players=3, colours=3).solve()
    for first, panel in enumerate(panels(ax, 1, 3)):
        cells = [[9 * first + 3 * second + third for third in range(3)] for second in range(3)]
        losing = [[cell in best.adequate_set for cell in row] for row in cells]
        edges = [-0.5, 0.5, 1.5, 2.5]
        panel.pcolormesh(edges, edges, losing, cmap="Greys", vmin=0, vmax=1.1, ec=GREY, lw=0.5)
        for cell in set(range(9 * first, 9 * first + 9)) - set(best.adequate_set):
            guesses = enumerate(best.matrix.guesses(cell), 1)
            speakers = ",".join(str(player) for player, guess in guesses if guess is not None)
            panel.text(cell % 3, cell // 3 % 3, speakers, ha="center", va="center")
        panel.set(title=f"hat 1 is {first}", xlabel="hat 3", xticks=range(3))
        if first == 0:
            panel.set(ylabel="hat 2", yticks=range(3))
        else:
            panel.set_yticks([])
        panel.set(ylim=(2.5, -0.5), aspect="equal")
        panel.tick_params(length=0)
        panel.spines[:].set_visible(False)


def _four_cube(ax: Axes, members: set[int], labels: list[str]) -> None:
    """A column for each distance from 0000, whose ball is shaded."""
    columns = [[x for x in range(16) if x.bit_count() == ones] for ones in range(5)]
    at = {
        corner: (ones, len(column) / 2 - place)
        for ones, column in enumerate(columns)
        for place, corner in enumerate(column)
    }
    for x, y in _edges(Cube(4)):
        covers = (x == 0 and x in members) or (x.bit_count() <= 1 and y in members)
        colour, width = (BLUE, 1.8) if covers else (GREY, 0.4)
        ax.plot(*zip(at[x], at[y], strict=True), color=colour, lw=width)
    for x, label in enumerate(labels):
        _node(ax, at[x], label, x in members, "round,pad=0.2")
    ax.axvspan(-0.45, 1.45, color=PALE, lw=0, zorder=0)
    ax.set(xlim=(-0.45, 4.45), ylim=(-2.5, 3.5), xticks=range(5), yticks=[])
    ax.set_xlabel("distance from 0000")
    ax.spines["left"].set_visible(False)


@figure(
    caption="Two adequate sets of four players, in black, with the ball of 0000 shaded. Thick "
    "edges cover it. Left: each member covers at most two of its five corners, so it takes three. "
    "Right: the surplus $s$ at each corner, for a set in which 0000 is isolated.",
    alt="Two drawings of the four-dimensional cube. On the left, 0001, 0110 and 1100 each cover "
    "two corners of the ball of 0000, and 0100 is covered twice. On the right the surplus is -2 at "
    "0000 and 2 at each of its four neighbours, which makes 6.",
    aspect=0.47,
)
def four_player_counting(ax: Axes) -> None:
    left, right = panels(ax, 1, 2)
    _four_cube(left, {0b0001, 0b0110, 0b1011, 0b1100}, [f"{x:04b}" for x in range(16)])
    members = {0b0000, 0b0111, 0b1011, 0b1101, 0b1110}
    near = [sum((x ^ a).bit_count() in (1, 2) for a in members) for x in range(16)]
    own = [4 if x in members else 0 for x in range(16)]
    surplus = [own[x] + 2 * near[x] - 6 for x in range(16)]
    _four_cube(right, members, [f"${s}$" for s in surplus])


def _five_cube(ax: Axes, losing: Collection[int], weight: float) -> dict[int, Point]:
    """Draw the edges, with a column for each number of zeros, and say where the corners are."""
    at = {}
    for zeros in range(6):
        column = [corner for corner in range(32) if 5 - corner.bit_count() == zeros]
        spacing = 1.5 if len(column) < 10 else 1
        for place, corner in enumerate(column):
            at[corner] = float(zeros), ((len(column) - 1) / 2 - place) * spacing
    edges = _edges(Cube(5))
    for losing_ends, colour, width in (0, PALE, 0.5), (1, GREY, 0.7), (2, BLUE, 3.0):
        lines = [(at[a], at[b]) for a, b in edges if len({a, b} & set(losing)) == losing_ends]
        ax.add_collection(LineCollection(lines, colors=colour, linewidths=width * weight, zorder=1))
    ax.set(xlim=(-0.3, 5.3), ylim=(-5.1, 5.1), yticks=[])
    ax.spines["left"].set_visible(False)
    return at


@figure(
    caption="The first set of one class on the 5-cube, with a column for each number of zeros. "
    "The black corners lose, and counting them by column gives the pattern. Darker edges are "
    "guesses. A thick edge joins two losing corners, and is a star in the matrix.",
    alt="Seven losing corners of the 5-cube cover the other 25. Two edges join losing corners, "
    "and they share an end.",
    aspect=0.8,
)
def class_on_cube(ax: Axes, *, pattern: object = "022210") -> str:
    name = read_class(pattern)
    losing = five_player_classes()[name][0]
    for corner, point in _five_cube(ax, losing, 1).items():
        _node(ax, point, str(corner), corner in losing, "round,pad=0.15")
    ax.set(xlabel="number of zeros", xticks=range(6))
    return f"This is class {name}."


@figure(
    caption="The first set of each class on the 5-cube, with its pattern and the class size. "
    "In each picture the columns hold the corners with 0 to 5 zeros, from left to right.",
    alt="The twelve classes spread their seven losing corners differently over the columns of the "
    "5-cube, yet in each, three losing corners form a path of two edges.",
    aspect=1.05,
)
def twelve_classes(ax: Axes) -> None:
    scale = rcParams["font.size"] / 10
    for panel, (name, sets) in zip(panels(ax, 4, 3), five_player_classes().items(), strict=True):
        at = _five_cube(panel, sets[0], 0.6 * scale)
        winning = sorted(at.keys() - set(sets[0]))
        for corners, size, fill in (winning, 2.2, "white"), (sets[0], 5, INK):
            x, y = zip(*(at[corner] for corner in corners), strict=True)
            panel.plot(x, y, "o", ms=size * scale, mfc=fill, mec=INK, mew=0.4)
        panel.set_title(f"{name} ({len(sets)} sets)", pad=2)
        panel.axis("off")
