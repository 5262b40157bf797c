"""Running a handout twice: with a gap for each solution, and then whole.

What a cell shows in the first run cannot have come from a solution, unless it came by a file.
"""

import json
import re
import secrets
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from hatlib.views.wording import WORDS_VARIABLE
from hatpaper.classroom.answers.marked import (
    CODE_GAP,
    KEY,
    SHARED_ONLY,
    changed,
    replaced,
    shown,
    starter,
    texts_of,
)
from hatpaper.classroom.file_watch import Uses, stale_reads
from hatpaper.running.execute import execute
from hatpaper.running.injection import with_parameters
from hatpaper.running.notebook_file import Numbered, tags

Code = dict[int, NotebookNode]  # code cells, by their place among all the cells

_WATCH = "import hatpaper.classroom.file_watch as watch; watch.start(get_ipython())"
_FRESH_START = """
import gc, random, numpy
gc.freeze()  # or each reset would search all the libraries for garbage
random.seed({0}), numpy.random.seed({0})  # both runs draw alike, even if the notebook seeds nothing
%reset -f
"""
_REPORT = """
import IPython.display, hatpaper.classroom.file_watch as watch
IPython.display.display_json(watch.by_cell, raw=True)
"""
_BY_CHANCE = re.compile(r'( at 0x|T_|[#"][pm])[0-9a-f]{5,}')  # addresses, and ids in HTML and SVG
_PICTURE = re.compile(r"""(?:\]\(<?|\]: *|src=["']?)([^:"'()<>\n]+\.(?:png|jpe?g|gif|svg))""", re.I)


class Run(NamedTuple):
    cells: list[Numbered]  # marked, with their outputs
    unsolved: Code  # from the run with gaps
    differing: set[int]  # the places of the other cells whose output a solution changes
    stale: dict[int, str]  # and of those that may read a solution's file, with the reason


def run_twice(
    cells: Sequence[Numbered],
    settings: Sequence[Mapping[str, object]],
    path: Path,
    words: Mapping[str, str],
) -> list[Run]:
    """A run for each set of parameters. With no solution among the code, one run does for both."""
    variants = [with_parameters(cells, values) for values in settings]
    seeds = [secrets.randbits(32) for _ in variants]
    environment = {WORDS_VARIABLE: json.dumps(words), "PYTHONHASHSEED": "0"}
    code = [_code(each) for each in variants]
    gapped = [{at: _with_gaps(cell) for at, cell in each.items()} for each in code]
    whole = [{at: _whole(cell) for at, cell in each.items()} for each in code]
    solutions = [at for at, cell in code[0].items() if KEY in tags(cell)]
    gapped_uses = _run(gapped, seeds, path, environment) if solutions else []
    whole_uses = _run(whole, seeds, path, environment)
    runs = []
    for index, marked in enumerate(variants):
        first, second = gapped[index], whole[index]
        for at, cell in second.items():
            number, source = marked[at]
            ran = changed(source, outputs=cell.outputs, execution_count=cell.execution_count)
            marked[at] = number, ran
        if solutions:
            stale = _stale(marked, gapped_uses[index], whole_uses[index], solutions, path)
            runs.append(Run(marked, first, _differing(first, second, solutions[0]), stale))
        else:
            runs.append(Run(marked, second, set(), {}))
    return runs


def _differing(gapped: Code, whole: Code, first_solution: int) -> set[int]:
    """Before any solution an output can differ only by chance, or if one updates its display."""
    differing = set()
    for at, cell in whole.items():
        can_depend = at > first_solution or "display_id" in cell.source
        outputs = {_BY_CHANCE.sub("", shown(each)) for each in (cell, gapped[at])}
        if can_depend and KEY not in tags(cell) and cell.outputs and len(outputs) > 1:
            differing.add(at)
    return differing


def _stale(
    cells: Sequence[Numbered],
    gapped: Mapping[int, Uses],
    whole: dict[int, Uses],
    solutions: Sequence[int],
    path: Path,
) -> dict[int, str]:
    folder = path.resolve().parent
    for at in solutions:
        if "skip-execution" in tags(cells[at][1]):  # run by hand, so as unseen as a program
            whole[at] = [["runs", ""]]
    uses = {at: gapped.get(at, []) + _pictures(cell, folder) for at, (_, cell) in enumerate(cells)}
    return stale_reads(uses, whole, solutions, folder)


def _pictures(cell: NotebookNode, folder: Path) -> Uses:
    """The files that the pupils' part of a cell shows by their addresses."""
    texts = [] if KEY in tags(cell) else [holder[name] for holder, name in texts_of(cell)]
    addresses = _PICTURE.findall(replaced("\n".join(texts), SHARED_ONLY))
    return [["shows", str(folder / unquote(address))] for address in addresses]


def _code(cells: Sequence[Numbered]) -> Code:
    code = {at: changed(cell) for at, (_, cell) in enumerate(cells) if cell.cell_type == "code"}
    for at, cell in code.items():
        cell.metadata["number"] = cells[at][0]  # for messages
    return code


def _with_gaps(cell: NotebookNode) -> NotebookNode:
    source = starter(cell.source)
    return changed(cell, ["raises-exception"], source=source, outputs=[], execution_count=None)


def _whole(cell: NotebookNode) -> NotebookNode:
    return changed(cell, source=replaced(cell.source, {}), outputs=[])


def _run(
    variants: list[Code], seeds: list[int], path: Path, environment: Mapping[str, str]
) -> list[dict[int, Uses]]:
    """Give the cells their outputs, and list the files that each one used.

    All run in one kernel, whose start is most of the cost.
    """
    if not variants[0]:
        return []
    sent = [new_code_cell(_WATCH)]
    for code, seed in zip(variants, seeds, strict=True):
        sent.append(new_code_cell(_FRESH_START.format(seed)))
        sent += [cell for cell in code.values() if not _is_only_a_gap(cell)]
    sent.append(new_code_cell(_REPORT))
    joined = new_notebook()
    joined.cells = [changed(cell, id=f"cell-{index}") for index, cell in enumerate(sent)]
    results = execute(path, notebook=joined, environment=environment).cells
    files = results[-1].outputs[-1].data["application/json"]
    for cell, ran in zip(sent, results, strict=True):
        cell.update(outputs=ran.outputs, execution_count=ran.execution_count)
    return [
        {at: files.get(str(cell.execution_count), []) for at, cell in code.items()}
        for code in variants
    ]


def _is_only_a_gap(cell: NotebookNode) -> bool:
    return bool(cell.source == CODE_GAP and "raises-exception" in tags(cell))
