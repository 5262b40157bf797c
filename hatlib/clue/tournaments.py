"""Seat one candidate against a field, over deals that are the same for every candidate."""

from __future__ import annotations

import copy
import functools
import random
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from hatlib.clue.players.classmates import Group1, Group3, Group7
from hatlib.clue.players.detective import Detective
from hatlib.clue.players.learner import Learner
from hatlib.clue.players.report import Report
from hatlib.clue.players.rivals import Decoy, Deducer, Omitter, Plain, Random, Short, Tally
from hatlib.clue.referee import Game, Referee
from hatlib.clue.rules import Player, Setting, View, name_of, read_setting, values_in
from hatlib.clue.workers import in_parallel, read_jobs
from hatlib.inputs import quote, read_choice, read_whole

if TYPE_CHECKING:
    import pandas as pd

Entrant = str | Player | type[Player]

PLAYERS: dict[str, type[Player]] = {
    "random": Random,
    "plain": Plain,
    "deducer": Deducer,
    "report": Report,
    "learner": Learner,
    "detective": Detective,
    "tally": Tally,
    "short": Short,
    "omitter": Omitter,
    "decoy": Decoy,
    "group1": Group1,
    "group3": Group3,
    "group7": Group7,
}
MIXED = ("plain", "deducer", "report")
CLASS = (*MIXED, "tally", "short", "omitter", "decoy", "group1", "group3", "group7")
MIXES = {"mixed": MIXED, "class": CLASS}
MOST_GAMES = 1_000_000


def read_player(entrant: object, role: str = "player") -> Player:
    """A player to copy for each game, from a name, a class or an instance."""
    if isinstance(entrant, str):
        entrant = PLAYERS[read_choice(entrant, role, tuple(PLAYERS))]
    if isinstance(entrant, type) and issubclass(entrant, Player):
        try:
            entrant = entrant()
        except TypeError as error:
            raise ValueError(f"{role}: {error}; pass an instance instead of the class.") from error
    if not isinstance(entrant, Player):
        raise ValueError(
            f"{role} is {quote(entrant)}; give a subclass of clue.Player, an instance of one, "
            f"or one of the names {', '.join(PLAYERS)}."
        )
    if type(entrant).move is Player.move:
        raise ValueError(f"{name_of(entrant)} cannot play; give it a method move(self, view).")
    return entrant


def read_field(field: object) -> tuple[Player, ...]:
    if isinstance(field, str):
        name = read_choice(field, "field", (*PLAYERS, *MIXES))
        field = MIXES.get(name, name)
    return tuple(read_player(entrant, "field") for entrant in _in_order(field) or [field])


def _in_order(entrants: object) -> list[object] | None:
    """A set has no order, so a seed would not fix its games."""
    return None if isinstance(entrants, Set) else values_in(entrants)


@dataclass(frozen=True)
class Table:
    """A numbered series of games. Each deal is played once with the candidate in each seat."""

    field: tuple[Player, ...]
    setting: Setting
    seed: int | str

    def play(self, candidate: Player, number: int, to_the_end: bool = True) -> Game:
        deal, seat = divmod(number, self.setting.players)
        seed = f"{self.seed} {tuple(self.setting)} {deal}"
        seated = random.Random(f"{seed} field").choices(self.field, k=self.setting.players)
        seated[seat] = candidate
        referee = Referee([copy.deepcopy(player) for player in seated], self.setting, seed)
        return referee.play(until=None if to_the_end else seat)

    def ready(self, candidate: Player) -> Player:
        """The candidate, trained against this field on other deals if it is a learner."""
        if not isinstance(candidate, Learner) or not candidate.practice:
            return candidate
        rehearsal = replace(self, seed=f"{self.seed} practice")

        def practise(player: Player, number: int) -> tuple[View, float]:
            game, seat = rehearsal.play(player, number), number % self.setting.players
            return game.view(seat), game.rank(seat)

        return candidate.train(practise)

    def results(
        self, candidate: Player, numbers: range
    ) -> list[tuple[int, int, int, float, bool, int]]:
        rows = []
        for number in numbers:
            deal, seat = divmod(number, self.setting.players)
            game = self.play(candidate, number, to_the_end=False)
            rows.append((number, deal, seat, game.rank(seat), game.correct(seat), game.moves(seat)))
        return rows


def set_table(field: object, setting: Setting, seed: object) -> Table:
    table = Table((Report(),), setting, read_whole(seed, "seed"))
    return replace(table, field=tuple(map(table.ready, read_field(field))))


def play(players: Sequence[Entrant], *, hand_size: int = 3, hidden: int = 3, seed: int = 0) -> Game:
    """One game between these players, in seat order."""
    entrants = _in_order(players)
    if entrants is None:
        raise ValueError(f"players is {quote(players)}; give a list, such as ['report', 'plain'].")
    setting = read_setting(len(entrants), hand_size, hidden)
    seated = [copy.deepcopy(read_player(entrant)) for entrant in entrants]
    return Referee(seated, setting, str(read_whole(seed, "seed"))).play()


def replay(
    candidate: Entrant,
    field: Entrant | Sequence[Entrant] = "report",
    *,
    players: int = 5,
    hand_size: int = 3,
    hidden: int = 3,
    game: int = 0,
    seed: int = 0,
) -> Game:
    """The whole record of one game of the tournament with the same arguments."""
    player, number = read_player(candidate, "candidate"), read_whole(game, "game", 0, MOST_GAMES)
    table = set_table(field, read_setting(players, hand_size, hidden), seed)
    return table.play(table.ready(player), number)


def tournament(
    candidate: Entrant,
    field: Entrant | Sequence[Entrant] = "report",
    *,
    players: int = 5,
    hand_size: int = 3,
    hidden: int = 3,
    games: int = 200,
    seed: int = 0,
    jobs: int = 1,
    progress: bool | None = None,
) -> pd.DataFrame:
    """The candidate's result in each game. The results do not depend on `jobs` (-1: every core).

    By default the progress bar shows on a terminal and in a notebook.
    """
    import pandas as pd
    from tqdm.auto import tqdm

    player, games = read_player(candidate, "candidate"), read_whole(games, "games", 1, MOST_GAMES)
    workers = read_jobs(jobs)
    table = set_table(field, read_setting(players, hand_size, hidden), seed)
    player = table.ready(player)
    at_once = max(10, games // 1000)
    batches = [range(first, min(first + at_once, games)) for first in range(0, games, at_once)]
    rows = []
    with tqdm(total=games, unit="game", disable=None if progress is None else not progress) as bar:
        for batch in in_parallel(functools.partial(table.results, player), batches, workers):
            rows += batch
            bar.update(len(batch))
    results = pd.DataFrame(rows, columns=["game", "deal", "seat", "rank", "correct", "moves"])
    results.attrs["deals"] = f"{tuple(table.setting)}, seed {table.seed}"
    return results
