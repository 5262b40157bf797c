"""A game of Clue as one seat wrote it down: checked, read, saved and turned into odds."""

import os
import warnings
from dataclasses import dataclass, replace
from pathlib import Path

from hatlib.clue.notes.checks import checked
from hatlib.clue.notes.files import fields_in, text_of
from hatlib.clue.notes.turns import doubts_about
from hatlib.clue.reasoner.odds import Odds
from hatlib.clue.records import Notes
from hatlib.files import read_text, write_file
from hatlib.inputs import read_whole


@dataclass(frozen=True)
class Log(Notes):
    """A game as seen by `me`, or by a spectator. `players` gives hand sizes in seat order."""

    def __post_init__(self) -> None:
        for name, value in vars(checked(self)).items():
            object.__setattr__(self, name, value)

    def after(self, turns: int) -> "Log":
        """The log as it stood after so many turns."""
        return replace(self, turns=self.turns[: read_whole(turns, "turns", -len(self.turns))])

    def odds(self, *, budget: int | None = None, seed: int = 0) -> Odds:
        """Where each card is, over all deals that fit; sampled if counting passes the budget."""
        from hatlib.clue.reasoner.find import find_odds  # loads numpy

        return find_odds(self, budget, seed)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the log as JSON if the name ends in .json, and otherwise as TOML."""
        write_file(path, text_of(self, as_json=Path(path).suffix.lower() == ".json"))


def read_log(path: str | os.PathLike[str]) -> Log:
    """Read a log, with a warning for each turn that looks like a slip."""
    text = read_text(path)
    try:
        log = Log(**fields_in(text))
    except ValueError as error:
        raise ValueError(f"{Path(path).name}: {error}") from None
    for doubt in doubts_about(log):
        warnings.warn(doubt, stacklevel=2)
    return log
