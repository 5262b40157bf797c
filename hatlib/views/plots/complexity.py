"""How large the searches are."""

from math import comb

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from hatlib.hats.cube import Cube
from hatlib.hats.sets.counts import strategy_counts
from hatlib.hats.sets.listing import search_nodes, smallest_sets
from hatlib.hats.sets.minimal import minimal_sets
from hatlib.inputs import read_whole
from hatlib.views.canvas import BLUE, GREY, INK, ORANGE, figure


@figure(
    caption="The number of decimal digits in each count, on a logarithmic scale. All three lines "
    "end up straight, so each count is doubly exponential in the number of players.",
    alt="The digits in each count roughly double with every player. From three players on, there "
    "are fewer subsets than matrices, even after Krzywkowski's reduction.",
)
def candidate_counts(ax: Axes, *, max_players: object = 8) -> None:
    teams = range(2, read_whole(max_players, "max_players", 2, 16) + 1)
    looks = (INK, "s-"), (ORANGE, "^--"), (BLUE, "o-")
    for name, (colour, line) in zip(strategy_counts(2), looks, strict=True):
        digits = [strategy_counts(n)[name].decimal.adjusted() + 1 for n in teams]
        ax.semilogy(teams, digits, line, color=colour, label=name)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.set(xlabel="players, $N$", ylabel="digits in the count")
    ax.legend()


@figure(
    caption="Candidates in a full scan (open marks) and nodes in our searches (solid marks). "
    "Squares are for all set sizes at once, and circles for the smallest size alone.",
    alt="Pruning saves nothing for two players, and more with each further one. For five players, "
    "each search examines hundreds of times fewer sets than the scan that it replaces.",
)
def search_effort(ax: Axes) -> None:
    cubes = [Cube(players) for players in range(2, 6)]
    sized = [(cube, len(smallest_sets(cube)[0])) for cube in cubes]
    series = [
        ("all subsets", [2**cube.size for cube in cubes], "s--", GREY),
        ("our minimal sets", [minimal_sets(cube).nodes for cube in cubes], "s-", INK),
        ("subsets of one size", [comb(cube.size, size) for cube, size in sized], "o--", ORANGE),
        ("our sets of one size", [len(list(search_nodes(*pair))) for pair in sized], "o-", BLUE),
    ]
    teams = [cube.players for cube in cubes]
    for label, counts, line, colour in series:
        fill = "white" if "--" in line else colour
        ax.semilogy(teams, counts, line, color=colour, mfc=fill, label=label)
    ax.set(xlabel="players, $N$", ylabel="candidates or nodes", xticks=teams)
    ax.legend()
