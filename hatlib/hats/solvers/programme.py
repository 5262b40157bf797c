"""The hat game as an integer programme, solved by HiGHS in a process of its own.

HiGHS can run for minutes without looking at the clock or at Ctrl-C, but a process can be ended
at any moment. So this file is also a script, which reports each improvement as a line of JSON.
"""

import json
import os
import queue
import signal
import subprocess
import sys
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import highspy
import numpy as np
from numpy.typing import NDArray

from hatlib.hats.sets.pruning import lines_through

TOLERANCE = 1e-7  # for integrality, feasibility and reduced costs alike
OPTIONS = {
    "output_flag": False,
    "mip_rel_gap": 0,
    **{f"{name}_feasibility_tolerance": TOLERANCE for name in ("mip", "primal", "dual")},
}
_REPORT = "report "

Report = tuple[float, list[int] | None]  # a lower bound on the cost, and perhaps a better set


class Solver:
    """HiGHS at work on a game, until it is closed. A failure is a warning that gives its reason."""

    def __init__(
        self, players: int, colours: int, costs: Sequence[float], start: Sequence[int]
    ) -> None:
        self.finished = self.failed = False
        self._lines: queue.Queue[str] = queue.Queue()
        self._last_words = ""
        self._child = subprocess.Popen(
            [sys.executable, "-P", __file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )
        task = json.dumps([players, colours, costs, start, OPTIONS])
        threading.Thread(target=self._relay, args=[task], daemon=True).start()

    def news(self, wait: float) -> Iterator[Report]:
        """The reports so far, after waiting up to so many seconds for the first."""
        with suppress(queue.Empty):
            while line := self._lines.get(timeout=wait):
                wait = 0
                if line.startswith(_REPORT):
                    if line.endswith("\n"):  # or it was killed while it wrote
                        yield json.loads(line.removeprefix(_REPORT))
                elif line.strip():
                    self._last_words = line.strip()
            self.failed = self._child.wait() != 0
            self.finished = not self.failed
            if self.failed:
                warnings.warn(f"HiGHS stopped early: {self._reason()}", stacklevel=1)

    def close(self) -> None:
        self._child.kill()
        self._child.wait()

    def _relay(self, task: str) -> None:
        with suppress(OSError), self._child as child:
            assert child.stdin and child.stdout
            with suppress(OSError):  # one that ended at once has still said why
                print(task, file=child.stdin, flush=True)
            for line in child.stdout:
                self._lines.put(line)
        self._lines.put("")

    def _reason(self) -> str:
        status = self._child.returncode
        if status > 0:
            return self._last_words or f"its process ended with status {status}"
        killed = ", as the system does when memory runs short" if status == -9 else ""
        ending = f"its process was ended by signal {-status} ({signal.strsignal(-status)}){killed}"
        return f"{ending}. {self._last_words}".removesuffix(". ")


def variables(players: int, colours: int) -> int:
    size = int(colours**players)
    return size if colours == 2 else size + size * players + size // colours * players


def _require(status: Any, what: str) -> None:
    if status == highspy.HighsStatus.kError:
        raise RuntimeError(f"it refused {what}")


def _model(players: int, colours: int, costs: list[float], options: dict[str, Any]) -> Any:
    """The first columns are 1 for the configurations that lose."""
    highs = highspy.Highs()
    for name, value in options.items():
        _require(highs.setOptionValue(name, value), f"the option {name} = {value}")

    def columns(*shape: int) -> NDArray[np.int64]:
        first, count = highs.getNumCol(), int(np.prod(shape))
        _require(highs.addVars(count, np.zeros(count), np.ones(count)), "the variables")
        return np.arange(first, first + count).reshape(shape)

    def rows(terms: NDArray[np.int64], factors: list[int], least: int, most: float) -> None:
        count, width = terms.shape
        entries = terms.size, np.arange(count) * width, terms.ravel(), np.tile(factors, count)
        status = highs.addRows(count, np.full(count, least), np.full(count, most), *entries)
        _require(status, "the constraints")

    size = len(costs)
    loses = columns(size)
    _require(highs.changeColsCost(size, loses, np.array(costs)), "the costs")
    _require(highs.changeColsIntegrality(size, loses, np.ones(size, np.uint8)), "whole variables")
    if colours == 2:
        winners = loses[:, None] ^ (1 << np.arange(players))
    else:
        # On each line the player guesses at most one configuration, and the others then lose.
        winners, speaks = columns(size, players), columns(size // colours * players)
        line = lines_through(players, colours).ravel()
        guesses = winners.ravel()[np.argsort(line, kind="stable")].reshape(-1, colours)
        rows(np.column_stack([speaks, guesses]), [-1] + [1] * colours, 0, 0)
        wrong = np.column_stack([loses.repeat(players), winners.ravel(), speaks[line]])
        rows(wrong, [1, 1, -1], 0, np.inf)
    rows(np.column_stack([loses, winners]), [1] * (players + 1), 1, np.inf)
    return highs


def _serve() -> None:
    players, colours, costs, start, options = json.loads(sys.stdin.readline())

    def leave_with_parent() -> None:
        sys.stdin.read()
        os._exit(0)

    threading.Thread(target=leave_with_parent, daemon=True).start()
    highs, size, told = _model(players, colours, costs, options), len(costs), 0.0
    highs.setSolution(size, np.arange(size), np.isin(np.arange(size), start).astype(float))

    def report(bound: float, values: Any = None) -> None:
        nonlocal told
        members = None if values is None else np.flatnonzero(np.array(values)[:size] > 0.5).tolist()
        if members or told < bound < np.inf:
            told = bound if told < bound < np.inf else told
            print(_REPORT + json.dumps([told, members]), flush=True)

    highs.cbMipInterrupt += lambda event: report(event.data_out.mip_dual_bound)
    highs.cbMipImprovingSolution += lambda event: report(0, event.data_out.mip_solution)
    highs.run()
    if (status := highs.getModelStatus()) != highspy.HighsModelStatus.kOptimal:
        raise RuntimeError(f"its status is '{highs.modelStatusToString(status)}'")
    report(highs.getInfo().mip_dual_bound, highs.getSolution().col_value)


if __name__ == "__main__":
    try:
        _serve()
    except Exception as error:
        print(error if type(error) is RuntimeError else repr(error), flush=True)
        os._exit(1)
    os._exit(0)  # a plain exit would wait for the thread that reads stdin
