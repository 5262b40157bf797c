"""Generalized Clue: the 2003 game, its players and tournaments, and a reasoner for any Clue log."""

from hatlib.clue.estimates import Estimate, average
from hatlib.clue.notes.log import Log, read_log
from hatlib.clue.players.classmates import Group1, Group3, Group7
from hatlib.clue.players.detective import Detective
from hatlib.clue.players.learner import Learner
from hatlib.clue.players.report import Report
from hatlib.clue.players.rivals import Decoy, Deducer, Omitter, Plain, Random, Short, Tally
from hatlib.clue.reasoner.odds import Odds
from hatlib.clue.records import Accusation, Leaving, Reveal, Suggestion
from hatlib.clue.referee import Game, IllegalMove
from hatlib.clue.rules import GRID, Ask, Departure, Guess, Player, Question, View
from hatlib.clue.tournaments import play, replay, tournament

__all__ = [
    "GRID",
    "Accusation",
    "Ask",
    "Decoy",
    "Deducer",
    "Departure",
    "Detective",
    "Estimate",
    "Game",
    "Group1",
    "Group3",
    "Group7",
    "Guess",
    "IllegalMove",
    "Learner",
    "Leaving",
    "Log",
    "Odds",
    "Omitter",
    "Plain",
    "Player",
    "Question",
    "Random",
    "Report",
    "Short",
    "Tally",
    "Reveal",
    "Suggestion",
    "View",
    "average",
    "play",
    "read_log",
    "replay",
    "tournament",
]
