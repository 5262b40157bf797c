"""The adequate set generator."""

import math
import time
from collections.abc import Iterable, Iterator
from functools import cache, reduce
from itertools import combinations, islice
from operator import or_
from typing import Any, NamedTuple

from hatlib.hats.adequate import AdequateSet, is_minimal
from hatlib.hats.cube import MAX_ENUMERATED, Cube
from hatlib.hats.sets.masks import (
    Swap,
    Teams,
    exchange,
    images_of,
    mask_of,
    members_of,
    split,
    swapped,
)
from hatlib.inputs import read_positive, read_whole

MAX_SEARCHED = 1024
_LEAST_FOR_ORBITS = 5  # members still to choose; with fewer, the plain search is quicker
_NODES_PER_LOOK = 10_000  # at the clock
MAX_LISTED_MEMBERS = 40_000_000  # four million sets of ten


class PartialSet(NamedTuple):
    """A step of the search. Each field is a bit mask of configurations."""

    chosen: int
    barred: int
    covered: int


_ROOT = PartialSet(0, 0, 0)


def adequate_sets(
    players: int,
    colours: int = 2,
    *,
    size: int | None = None,
    minimal: bool = False,
    time_limit: float = 60,
) -> list[AdequateSet]:
    """The adequate sets of one size, or the minimal ones, in lexicographic order.

    An empty list proves that there is none. A search that runs out of time raises TimeoutError.
    """
    cube = Cube.read(players, colours)
    seconds = read_positive(time_limit, "time_limit")
    if size is not None:
        size = read_whole(size, "size")
    if minimal and (size is None or cube.size <= MAX_ENUMERATED):
        from hatlib.hats.sets.minimal import minimal_sets

        family = minimal_sets(cube)
        every = map(family.at, range(len(family.members)))
        return [members for members in every if size in (None, len(members))]
    if size is None:
        raise ValueError("say which adequate sets to list: give size=..., or minimal=True")
    return _Listing(cube, size, minimal, seconds).sets()


def smallest_sets(cube: Cube) -> list[AdequateSet]:
    sizes = range(counting_bound(cube), cube.size + 1)
    return next(filter(None, (adequate_sets(cube.players, cube.colours, size=n) for n in sizes)))


def counting_bound(cube: Cube) -> int:
    """No adequate set is smaller: a win costs Q-1 wrong guesses, and a loss holds at most N."""
    wrong = cube.colours - 1
    return -(-cube.size * wrong // (cube.players + wrong))


def search_nodes(cube: Cube, size: int, start: PartialSet = _ROOT) -> Iterator[PartialSet]:
    """The search for the adequate sets of at most this size, node by node.

    Each node takes its first uncovered configuration and tries every way to cover it. A way that
    has been tried is barred from the later branches, so no set is reached twice.
    """
    lines, balls = _lines(cube), _balls(cube)
    total, reach, binary = cube.size, cube.players + 1, cube.colours == 2
    stack = [start]
    while stack:
        yield (node := stack.pop())
        chosen, barred, covered = node
        gap = ~covered & (covered + 1)
        spare = size - chosen.bit_count() - 1
        if gap >> total or spare < 0:
            continue
        if binary:  # a short cut: each line needs just the one neighbour
            ways = balls[gap.bit_length() - 1] & ~barred
        else:
            needs = (line & ~gap & ~chosen for line in lines[gap.bit_length() - 1])
            ways = gap & ~barred | sum(need & -need for need in needs if not need & barred)
        branches, least_covered = [], total - spare * reach
        while ways and barred.bit_count() <= total - size:  # or too few are left to fill the set
            way = ways & -ways
            place = way.bit_length() - 1
            if binary:
                now_covered = covered | balls[place]
            else:
                rests = (line & ~chosen & ~way for line in lines[place])
                now_covered = covered | way | sum(r for r in rests if r.bit_count() == 1)
            if now_covered.bit_count() >= least_covered:
                branches.append(PartialSet(chosen | way, barred, now_covered))
            barred |= way
            ways ^= way
        stack += reversed(branches)


def completions(size: int, node: PartialSet) -> Iterator[AdequateSet]:
    """The sets of this size that a fully covered node stands for."""
    chosen = members_of(node.chosen)
    free = members_of(node.covered & ~node.chosen & ~node.barred) if len(chosen) < size else []
    for extra in combinations(free, size - len(chosen)):
        yield AdequateSet(sorted([*chosen, *extra]))


def completion_count(size: int, node: PartialSet) -> int:
    free = node.covered & ~node.chosen & ~node.barred
    return math.comb(free.bit_count(), size - node.chosen.bit_count())


@cache
def _lines(cube: Cube) -> list[list[int]]:
    """For each configuration, a mask of each line through it."""
    through: list[list[int]] = [[] for _ in range(cube.size)]
    for player in range(1, cube.players + 1):
        for s_code in range(cube.sights):
            mask = mask_of(line := cube.line(player, s_code))
            for place in line:
                through[place].append(mask)
    return through


@cache
def _balls(cube: Cube) -> list[int]:
    return [reduce(or_, through) for through in _lines(cube)]


class _Listing:
    """The sets of one size. With two colours, one branch of the search stands for its images.

    A *leaf* is a fully covered node. Each stands for at least one set, and no two for the same,
    so the leaves take no more memory than the answer.
    """

    def __init__(self, cube: Cube, size: int, minimal: bool, seconds: float) -> None:
        self.cube, self.size, self.minimal, self.seconds = cube, size, minimal, seconds
        self.deadline = time.monotonic() + seconds
        self.everything = (1 << cube.size) - 1
        self.count = self.nodes = 0
        self.progress: Any = None

    def sets(self) -> list[AdequateSet]:
        cube, size = self.cube, self.size
        if not counting_bound(cube) <= size <= cube.size:
            return []
        if cube.size > MAX_SEARCHED:
            raise ValueError(
                f"{cube} make {cube.size:,} configurations, and sets are listed for at most "
                f"{MAX_SEARCHED:,}; HatGame.solve finds one good set"
            )
        # The supersets of one easy strategy's losing set are adequate, and may alone be too many.
        hamming = cube.size >> ((cube.players + 1).bit_length() - 1)
        easy = hamming if cube.colours == 2 else cube.size - cube.sights
        if not self.minimal and size >= easy:
            self._require_listable(math.comb(cube.size - easy, size - easy))
        try:
            leaves = self._by_orbits(_ROOT, None) if cube.colours == 2 else self._plainly(_ROOT)
        finally:
            if self.progress is not None:
                self.progress.close()
        return sorted(members for leaf in leaves for members in completions(size, leaf))

    def _by_orbits(self, node: PartialSet, teams: Teams | None) -> list[PartialSet]:
        """The leaves below a node that the teams' renumberings fix, or below the root."""
        chosen, barred, covered = node
        players, spare = self.cube.players, self.size - chosen.bit_count()
        if covered == self.everything or spare < _LEAST_FOR_ORBITS or len(teams or ()) == players:
            return self._plainly(node)
        if covered.bit_count() + spare * (players + 1) < self.cube.size:
            return []
        balls = _balls(self.cube)
        gap = (~covered & (covered + 1)).bit_length() - 1
        leaves = []
        while (ways := balls[gap] & ~barred) and self._has_room(barred):
            first = members_of(ways)[0]
            finer = (2**players - 1,) if teams is None else split(teams, first)
            found = self._by_orbits(
                PartialSet(chosen | 1 << first, barred, covered | balls[first]), finer
            )
            leaves += found
            tried = 1 << first
            # Each image takes the sets that hold it, and none of the images before it.
            for image in images_of(players, first, teams):
                open_ = balls[gap] & ~barred & ~tried and self._has_room(barred | tried)
                if found and open_ and image != first:
                    leaves += self._moved(found, exchange(players, first, image, teams), tried)
                tried |= 1 << image
            barred |= tried
        return leaves

    def _moved(self, leaves: list[PartialSet], swaps: list[Swap], banned: int) -> list[PartialSet]:
        clash = swapped(banned, swaps)
        return self._counted(
            PartialSet(swapped(chosen, swaps), swapped(barred, swaps) | banned, covered)
            for chosen, barred, covered in leaves
            if not chosen & clash
        )

    def _plainly(self, start: PartialSet) -> list[PartialSet]:
        leaves = []
        nodes = search_nodes(self.cube, self.size, start)
        while batch := list(islice(nodes, _NODES_PER_LOOK)):
            self._spend(len(batch))
            full = [node for node in batch if node.covered == self.everything]
            leaves += self._counted(filter(self._is_minimal, full) if self.minimal else full)
        return leaves

    def _is_minimal(self, leaf: PartialSet) -> bool:
        if leaf.chosen.bit_count() < self.size:
            return False
        self._spend(self.size)  # the test takes each member out in turn
        return is_minimal(self.cube, tuple(members_of(leaf.chosen)))

    def _has_room(self, barred: int) -> bool:
        return barred.bit_count() <= self.cube.size - self.size

    def _counted(self, nodes: Iterable[PartialSet]) -> list[PartialSet]:
        leaves = [node for node in nodes if self._has_room(node.barred)]
        self.count += sum(completion_count(self.size, leaf) for leaf in leaves)
        self._require_listable(self.count)
        return leaves

    def _require_listable(self, count: int) -> None:
        if count * self.size > MAX_LISTED_MEMBERS:
            raise ValueError(
                f"{self.cube} have more than {MAX_LISTED_MEMBERS // self.size:,} adequate sets of "
                f"size {self.size}, too many to list; ask for a smaller size, or for minimal=True"
            )

    def _spend(self, nodes: int) -> None:
        self.nodes += nodes
        if self.nodes < 5 * _NODES_PER_LOOK:  # a short search need not load the progress bar
            return
        if time.monotonic() > self.deadline:
            raise TimeoutError(
                f"the search did not finish in {self.seconds:g} s, which shows nothing about "
                "whether such sets exist; raise time_limit"
            )
        if self.progress is None:
            from tqdm import tqdm

            self.progress = tqdm(unit=" nodes", unit_scale=True, disable=None, delay=1, leave=False)
        self.progress.update(nodes)
