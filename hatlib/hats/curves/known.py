"""The best losing sets that we know for equal players, with colour 0 the likelier."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from hatlib.folders import DATA
from hatlib.hats.adequate import require_adequate
from hatlib.hats.cube import Cube
from hatlib.hats.proof.stored import certified_sets, with_idle_player

Members = tuple[int, ...]

BEST_SETS = DATA / "best_sets.json"
FORMAT = 1
SCRIPT = DATA / "find_best_sets.py"  # which adds to them
TEAMS = range(9, 15)


def known_sets(players: int) -> tuple[Members, ...]:
    """For two colours and up to 16 players: at each p >= 1/2, one of these is the best we know."""
    if players == 1:
        return ((1,),)
    found = certified_sets(players) or stored_sets(Cube(players))
    return found or tuple(map(with_idle_player, known_sets(players - 1)))


def doubled(players: int, members: Sequence[int]) -> Members:
    """From an adequate set C, one for 2N + 1 players: (u, u + v, parity(u) + 1) with v in C."""
    words = (
        (u << players | u ^ v) << 1 | (u.bit_count() + 1) % 2
        for u in range(2**players)
        for v in members
    )
    return tuple(sorted(words))


@cache
def stored_sets(cube: Cube, path: Path = BEST_SETS) -> tuple[Members, ...]:
    """What searches have found for this many players and colours."""
    return tuple(game["set"] for game in stored_games(path, cube))


def stored_games(path: Path, cube: Cube | None = None) -> list[dict[str, Any]]:
    """The entries of a file of best sets, or those for one cube. Each is checked to be adequate."""
    try:
        stored = json.loads(path.read_text("utf-8"))
        if stored["format"] != FORMAT:
            raise ValueError(f"its format is {stored['format']}, not {FORMAT}")
        return [
            {**game, "set": require_adequate(cube_of(game), game["set"])}
            for game in stored["games"]
            if cube in (None, cube_of(game))
        ]
    except (OSError, ValueError, LookupError, TypeError) as reason:
        mend = "reinstall" if path == BEST_SETS else "choose another file"
        raise ValueError(f"cannot use the stored sets in {path} ({reason}); {mend}") from None


def cube_of(game: dict[str, Any]) -> Cube:
    return Cube.read(game["players"], len(game["colours"]))
