"""The explorer's two panels. They use no Output widget, since one can hang a batch run."""

import random
from fractions import Fraction
from functools import cache
from html import escape
from typing import Any

import ipywidgets as widgets
from matplotlib.axes import Axes

from hatlib.clue.notes.log import Log
from hatlib.exact import Exact
from hatlib.hats.curves.envelope import pieces
from hatlib.hats.game import HatGame
from hatlib.hats.matrix import STAR
from hatlib.inputs import read_probability, read_whole
from hatlib.views.canvas import BLUE, GREY, ORANGE, svg
from hatlib.views.clue_sheet import advice_text, basis_text, sheet_svg, turn_text
from hatlib.views.curves import psi_curve
from hatlib.views.hat_display import column_blocks

MOST_PLAYERS = 8
_TABLE = "border-collapse: collapse; line-height: 1.4; margin-bottom: 0.5em"
_CELL = "border: 1px solid #999; padding: 0 0.5em; text-align: center; white-space: nowrap"
_MARKED = f"; background: {ORANGE}; color: black; font-weight: bold"


class _Panel(widgets.VBox):  # type: ignore[misc]
    def __repr__(self) -> str:
        return "Run this notebook in JupyterLab to use the controls."


class HatPanel(_Panel):
    """Controls for the players and p, the best matrix for them, and a button that deals a round.

    The box holds p, which may be any exact number. The slider writes hundredths into the box.
    """

    def __init__(self, players: object = 5, p: object = "0.55", seed: object = 1) -> None:
        self.dice = random.Random(read_whole(seed, "seed"))
        self.p = read_probability(p)
        self.players = widgets.IntSlider(
            read_whole(players, "players", 2, MOST_PLAYERS),
            min=2,
            max=MOST_PLAYERS,
            description="players",
            continuous_update=False,
        )
        self.slider = widgets.IntSlider(
            _hundredths(self.p), max=100, description="p", readout=False, layout={"width": "40em"}
        )
        self.box = widgets.Text(_p_text(self.p), description="or type p", layout={"width": "15em"})
        self.button = widgets.Button(description="Deal a round")
        self.complaint, self.curve, self.summary = widgets.HTML(), _picture(), widgets.HTML()
        self.round, self.matrix = widgets.HTML(), widgets.HTML()
        self.players.observe(self._solve, "value")
        self.slider.observe(self._slide, "value")
        self.box.observe(self._read_box, "value")
        self.button.on_click(self._deal)
        p_controls = widgets.HBox([self.slider, self.box], layout={"flex_flow": "row wrap"})
        results = self.curve, self.summary, self.button, self.round, self.matrix
        super().__init__([self.players, p_controls, self.complaint, *results])
        self._solve()

    def _slide(self, _: Any) -> None:
        if self.slider.value != _hundredths(self.p):  # otherwise it only followed the box
            self.box.value = _p_text(Fraction(self.slider.value, 100))

    def _read_box(self, _: Any) -> None:
        try:
            self.p = read_probability(self.box.value)
        except ValueError as error:  # JupyterLab would hide an error raised in a callback
            reason = f"{error}. The results are still for p = {_p_text(self.p)}."
            self.complaint.value = f'<b role="alert">{escape(reason)}</b>'
            return
        self.complaint.value = ""
        self.slider.value = _hundredths(self.p)
        self._solve()

    def _solve(self, _: Any = None) -> None:
        self.best = HatGame(self.players.value, self.p).solve()
        self.results: list[bool] = []
        self.curve.value = _curve_svg(self.players.value, float(self.p), float(self.best.win))
        self.summary.value = (
            f"With {self.players.value} players and p = {_p_text(self.p)}, the best team wins with "
            f"chance <b>{float(self.best.win):.6f}</b>, exactly {self.best.win} (evidence: "
            f"{self.best.evidence}). It loses on {len(self.best.adequate_set)} of the "
            f"{self.best.game.cube.size} configurations."
        )
        self.round.value = ""
        self._show_matrix(marked=set())

    def _show_matrix(self, marked: set[tuple[int, int]]) -> None:
        rows = [[cell.replace(STAR, "★") for cell in row] for row in self.best.matrix.cells()]
        self.matrix.value = _table(rows, marked)

    def _deal(self, _: Any) -> None:
        cube = self.best.game.cube
        hats = [int(self.dice.random() >= float(self.p)) for _ in range(cube.players)]
        dealt = cube.code(hats)
        rows = [["player", "hat", "sees", "S-code", "says", "result"]]
        used_cells = set()
        for player, guess in enumerate(self.best.matrix.guesses(dealt), 1):
            hat, s_code = hats[player - 1], cube.s_code(dealt, player)
            sees = " ".join(map(str, [*hats[: player - 1], "?", *hats[player:]]))
            rows.append([str(player), str(hat), sees, str(s_code), *_said(guess, hat)])
            used_cells.add((player, s_code + 1))  # the first column names the players
        won = dealt not in self.best.adequate_set
        self.results.append(won)
        self.round.value = (
            f"{_table(rows, set())}<b>The team {'wins' if won else 'loses'}.</b> "
            f"Rounds won with these settings: {sum(self.results)} of {len(self.results)}."
        )
        self._show_matrix(used_cells)


def _hundredths(p: Exact) -> int:
    return round(100 * float(p))


def _p_text(p: Exact) -> str:
    """Such as 0.50 or 1/3, in a form that the box reads back exactly."""
    return f"{float(p):.2f}" if p == Fraction(_hundredths(p), 100) else str(p)


def _said(guess: int | None, hat: int) -> tuple[str, str]:
    if guess is None:
        return "pass", ""
    return str(guess), "right" if guess == hat else "wrong"


class CluePanel(_Panel):
    """A log, one turn at a time, with the odds as they stood."""

    def __init__(self, log: Log) -> None:
        self.record = log  # a widget's own `log` is its logger
        self._sheet_after = cache(self._sheet)
        self.turn = widgets.IntSlider(
            max=len(log.turns), description="turn", continuous_update=False
        )
        self.back = widgets.Button(description="Previous turn")
        self.on = widgets.Button(description="Next turn")
        self.story, self.sheet = widgets.HTML(), _picture()
        self.turn.observe(self._show, "value")
        self.back.on_click(lambda _: self._step(-1))
        self.on.on_click(lambda _: self._step(1))
        super().__init__([self.turn, widgets.HBox([self.back, self.on]), self.story, self.sheet])
        self._show()

    def _step(self, turns: int) -> None:
        self.turn.value += turns

    def _sheet(self, turns: int) -> tuple[str, bytes]:
        try:
            odds = self.record.after(turns).odds()
        except ValueError as error:  # JupyterLab would hide an error raised in a callback
            return f"No odds: {error}.", b'<svg xmlns="http://www.w3.org/2000/svg" height="1"/>'
        return f"{basis_text(odds)}. {advice_text(odds)}.", sheet_svg(odds).encode()

    def _show(self, _: Any = None) -> None:
        turns = self.turn.value
        verdict, self.sheet.value = self._sheet_after(turns)
        event = f"Turn {turns}. {turn_text(self.record.turns[turns - 1])}" if turns else "The deal."
        self.story.value = f"<b>{escape(event)}</b><br>{escape(verdict)}"
        self.back.disabled, self.on.disabled = turns == 0, turns == len(self.record.turns)


def _picture() -> Any:
    layout = {"align_self": "flex-start", "max_width": "100%"}
    return widgets.Image(format="svg+xml", layout=layout)


def _table(rows: list[list[str]], marked: set[tuple[int, int]]) -> str:
    def cell(y: int, x: int) -> str:
        tag = "td" if x and y else "th"
        style = _CELL + _MARKED if (y, x) in marked else _CELL
        return f'<{tag} style="{style}">{rows[y][x]}</{tag}>'

    cells = [[cell(y, x) for x in range(len(row))] for y, row in enumerate(rows)]
    tables = []
    for block in column_blocks(cells):
        body = "".join(f"<tr>{''.join(row)}</tr>" for row in block)
        tables.append(f'<table style="{_TABLE}">{body}</table>')
    return "".join(tables)


def _curve_svg(players: int, p: float, win: float) -> bytes:
    def draw(ax: Axes) -> None:
        ax.plot(*psi_curve(players), color=BLUE)
        for piece in pieces(players)[1:]:
            ax.axvline(float(piece.low), color=GREY, linewidth=0.6, linestyle=":")
        ax.plot(p, win, "o", color=ORANGE, markersize=8, clip_on=False, zorder=3)
        ax.set(xlim=(0, 1), ylim=(0.5, 1), xlabel="$p$", ylabel=rf"$\Psi({players}, p)$")

    return svg(draw, (5.5, 2.8), f"The best win of {players} players against p")
