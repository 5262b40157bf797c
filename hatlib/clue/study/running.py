"""Play the study's trials: all of them into its file, or a sample to check that file."""

import random
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from tqdm import tqdm

from hatlib.clue.players.learner import Learner
from hatlib.clue.study.experiments import AUTHORS, EXAMPLE, SEED, Trial, label, trials
from hatlib.clue.study.measures import MEASURES, measure
from hatlib.clue.study.results import FORMAT, KEY, REGENERATE, stored_study
from hatlib.clue.tournaments import set_table
from hatlib.clue.workers import in_parallel
from hatlib.files import write_file

SAVE_EVERY = 30  # seconds
SAMPLE_TRIALS, SAMPLE_GAMES = 5, 10  # for each player

Row = Mapping[Any, Any]


def key_of(trial: Trial) -> tuple[object, ...]:
    return SEED, trial.experiment, label(trial.candidate), label(trial.field), *trial.setting


def run(trial: Trial, numbers: Sequence[int] | None = None) -> Row:
    """The trial's row of the file, or the part of it with these games."""
    table = set_table(trial.field, trial.setting, SEED)
    candidate, players = table.ready(trial.candidate), trial.setting.players
    games = [
        measure(table.play(candidate, number, to_the_end=False), number % players, trial.measures)
        for number in numbers or range(trial.deals * players)
    ]
    cells = {name: " ".join(f"{game[name]:g}" for game in games) for name in trial.measures}
    return {"format": FORMAT, **dict(zip(KEY, key_of(trial), strict=True)), **cells}


def regenerate(path: Path, chosen: Sequence[Trial], kept: Sequence[Row], workers: int) -> float:
    """Play the chosen trials, and save them with the rows kept. Returns the processor seconds.

    The file is saved as the work goes on, and always in the order of the plan.
    """
    rows = {_key(row): row for row in kept}
    seconds, saved_at = 0.0, time.monotonic()
    done = in_parallel(_timed, chosen, workers)
    for row, spent in tqdm(done, total=len(chosen), unit="trial", disable=None):
        rows[_key(row)] = row
        seconds += spent
        if time.monotonic() - saved_at > SAVE_EVERY:
            _save(path, rows)
            saved_at = time.monotonic()
    _save(path, rows)
    return seconds


def missing(planned: Sequence[Trial], stored: Sequence[Row]) -> list[Trial]:
    """The trials of which the stored rows lack a game or a measure."""
    rows = {_key(row): row for row in stored}

    def complete(trial: Trial) -> bool:
        row, games = rows.get(key_of(trial), {}), trial.deals * trial.setting.players
        return all(len(str(row.get(name)).split()) == games for name in trial.measures)

    return [trial for trial in planned if not complete(trial)]


def replay_sample(seed: int = SEED) -> int:
    """Replay some stored games of every player, and stop if they differ. Returns their number."""
    study, planned, rng = stored_study(), list(trials()), random.Random(seed)
    if lacking := missing(planned, study.records):
        raise ValueError(f"the stored study lacks {len(lacking)} of its trials; {REGENERATE}")
    rows, by_player, replayed = {_key(row): row for row in study.records}, defaultdict(list), 0
    for trial in filter(_quick, planned):
        for entrant in (trial.candidate, trial.field):
            by_player[label(entrant).lower()].append(trial)
    for played in by_player.values():
        for trial in (chosen := rng.sample(played, min(len(played), SAMPLE_TRIALS))):
            stored = _games(rows[key_of(trial)], trial)
            usual = _games(rows.get(key_of(trial._replace(candidate=AUTHORS)), {}), trial) or stored
            numbers = rng.sample(range(len(stored)), len(stored))
            # A switch shows only in the games that it changed, so those come first.
            numbers.sort(key=lambda n: stored[n][: len(usual[n])] == usual[n])
            del numbers[SAMPLE_GAMES // len(chosen) :]
            if _games(run(trial, numbers), trial) != [stored[number] for number in numbers]:
                who = f"{label(trial.candidate)} against {label(trial.field)}"
                raise ValueError(f"{who} no longer plays as in the stored study; {REGENERATE}")
            replayed += len(numbers)
    return replayed


def _quick(trial: Trial) -> bool:
    """A learner practises for 1,100 games first, so one small trial must do for it."""
    if isinstance(trial.candidate, Learner):
        return trial.field == "class" and trial.setting.players == 2
    return trial.setting.items <= EXAMPLE.items


def _games(row: Row, trial: Trial) -> list[tuple[str, ...]]:
    """For each game, those of the trial's measures that the row holds."""
    cells = (row[name].split() for name in trial.measures if isinstance(row.get(name), str))
    return list(zip(*cells, strict=True))


def _timed(trial: Trial) -> tuple[Row, float]:
    start = time.process_time()
    return run(trial), time.process_time() - start


def _key(row: Row) -> tuple[object, ...]:
    return tuple(row[name] for name in KEY)


def _save(path: Path, rows: Mapping[tuple[object, ...], Row]) -> None:
    """Rows that are not in the plan, such as those of an older study, follow the others."""
    order = {key_of(trial): place for place, trial in enumerate(trials())}
    keys = sorted(rows, key=lambda key: order.get(key, len(order)))
    table = pd.DataFrame([rows[key] for key in keys])
    columns = list(dict.fromkeys(("format", *KEY, *MEASURES, *table.columns)))
    write_file(path, table.reindex(columns=columns).to_csv(index=False, lineterminator="\n"))
