"""Hat games and Generalized Clue, computed exactly: the library behind the paper."""

from hatlib.hats.curves.formulas import psi, psi_bounds
from hatlib.hats.game import HatGame
from hatlib.hats.plans.strategy_file import read_strategy
from hatlib.hats.sets.listing import adequate_sets
from hatlib.views.manuscript import latex

__version__ = "2.0.0"
__all__ = ["HatGame", "adequate_sets", "latex", "psi", "psi_bounds", "read_strategy"]
