"""Marking one submission with the checks of our own copy of the assignment."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from hatpaper.classroom.marking import judge
from hatpaper.classroom.marking.steps import Outcome, Step, run_steps
from hatpaper.classroom.marking.submissions import Cell
from hatpaper.classroom.marking.tasks import Task, find_seed, find_tasks
from hatpaper.running.catalog import find_section
from hatpaper.running.notebook_file import read_notebook, tags

_DEFAULT_SEED = 1
_SECONDS_TO_SET_UP = 120
_ONLY_A_CHECK = re.compile(r"\s*(check\(\d\)|marks\(\))\s*")  # which ours replaces


class Verdict(NamedTuple):
    word: str  # right, wrong, not yet or not run
    reason: str = ""
    note: str = ""
    cell: int | None = None  # after which it was given

    @property
    def mark(self) -> int:
        return 1 if self.word == "right" else 0


@dataclass
class Result:
    verdicts: dict[int, Verdict]  # by task
    notes: list[str]  # in our words alone, since a spreadsheet shows them
    cells: Sequence[Cell] = ()
    seed: int = _DEFAULT_SEED
    failures: dict[int, Outcome] = field(default_factory=dict)  # by cell
    explanations: dict[int, str | None] = field(default_factory=dict)

    @property
    def total(self) -> int:
        return sum(verdict.mark for verdict in self.verdicts.values())


class Marker:
    def __init__(self, seconds: int) -> None:
        ours = read_notebook(find_section("assignment")).cells
        self._source = "\n".join(cell.source for cell in ours if "marking" in tags(cell))
        self._checks = judge.load_checks(self._source, _DEFAULT_SEED)
        self._seconds = seconds
        self.names = {number: name for number, (name, _) in self._checks["_TASKS"].items()}

    def not_run(self, cause: object) -> Result:
        return Result(dict.fromkeys(self.names, Verdict("not run")), [f"Not run: {cause}."])

    def mark(self, cells: Sequence[Cell]) -> Result:
        tasks = find_tasks(cells, self.names)
        answers = [index for task in tasks for index in task.cells]
        if not answers:
            return self.not_run("none of its cells answers a task of the assignment")
        result = Result({}, [], cells, explanations=self._checks["_explanations"](cells))
        if (seed := find_seed(cells[: min(answers)])) is None:
            result.notes.append(f"Its seed is gone, so it is marked with seed {result.seed}.")
        else:
            result.seed = seed
        try:
            result.failures, verdicts = self._run(cells, tasks, result.seed)
        except RuntimeError:
            return self.not_run("its kernel did not start; mark it again")
        _settle(result, tasks, verdicts)
        return result

    def _run(
        self, cells: Sequence[Cell], tasks: Sequence[Task], seed: int
    ) -> tuple[dict[int, Outcome], dict[int, list[Verdict]]]:
        """The cells that failed, and each task's verdicts: after its cells, and at the very end."""
        set_up = f"from {judge.__name__} import Judge\n"
        set_up += f"get_ipython().judge = Judge(get_ipython(), {self._source!r}, {seed})"
        steps: dict[tuple[int, int | None], Step] = {}  # by cell, and by task for a verdict
        for index in range(len(cells) + 1):
            if index < len(cells) and _must_run(cells[index]):
                steps[index, None] = Step(cells[index]["source"], self._seconds)
            for task in tasks:
                if index in task.cells or index == len(cells):
                    code = f"get_ipython().judge.reply({task.number})"
                    steps[index, task.number] = Step(code, max(self._seconds // 3, 1))
        ready, *outcomes = run_steps([Step(set_up, _SECONDS_TO_SET_UP), *steps.values()])
        if ready.failure:
            raise RuntimeError(ready.detail)
        failures = {}
        verdicts: dict[int, list[Verdict]] = {task.number: [] for task in tasks}
        for (index, number), outcome in zip(steps, outcomes, strict=True):
            if number is not None:
                no_reply = "wrong", f"It {outcome.failure}.", f"its check {outcome.failure}"
                word, reason, note = outcome.reply or no_reply
                verdicts[number].append(Verdict(word, reason, note, index))
            elif outcome.failure:
                failures[index] = outcome
        return failures, verdicts


def _must_run(cell: Cell) -> bool:
    return cell["cell_type"] == "code" and not _ONLY_A_CHECK.fullmatch(cell["source"])


def _settle(result: Result, tasks: Sequence[Task], verdicts: Mapping[int, list[Verdict]]) -> None:
    """Enter each task's first right verdict, or else its last, and note whatever needs a look."""
    doubted: dict[str, list[str]] = {}
    for task in tasks:
        *given, at_end = verdicts[task.number]
        last = given[-1] if given else Verdict("not yet", f"No cell sets {task.name}.")
        counted = [each for each in given if each.mark]
        counted += [each for each in given if each.reason == last.reason]
        verdict = result.verdicts[task.number] = counted[0] if counted else last
        doubts = {
            "no cell below its question answers it": not task.own,
            "right only in a cell away from its question": (
                task.own and verdict.mark and verdict.cell not in task.own
            ),
            "marked right, but a later cell changes the answer": verdict.mark > last.mark,
            "not right in its own cell, but right at the end": at_end.mark > verdict.mark,
            verdict.note: verdict.note != "",
        }
        for doubt, holds in doubts.items():
            if holds:
                doubted.setdefault(doubt, []).append(str(task.number))
    result.notes += [f"Task {', '.join(which)}: {doubt}." for doubt, which in doubted.items()]
    result.notes += [f"Cell {i + 1} {each.failure}." for i, each in result.failures.items()]
    is_unanswered = all(verdict.word == "not yet" for verdict in result.verdicts.values())
    if is_unanswered and not result.notes and not any(result.explanations.values()):
        result.notes.append("Blank: nothing is answered or explained.")
