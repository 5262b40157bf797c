"""Which of a submission's cells answer which task. Only their text is read, never ids or tags."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from hatpaper.classroom.marking.submissions import Cell


class Task(NamedTuple):
    number: int
    name: str  # of the variable or function that holds the answer
    own: list[int]  # the code cells below its question that use the name
    cells: set[int]  # all those after which it is judged


def find_tasks(cells: Sequence[Cell], names: Mapping[int, str]) -> list[Task]:
    """A task is judged after its own cells, and after each call of its check.

    If none of its own cells sets its name, it is also judged after each other cell that does.
    """
    code, below, question = {}, {}, None
    for index, cell in enumerate(cells):
        for number, name in names.items():
            if re.search(rf"^{number}\. .*`{name}[`(]", cell["source"], re.MULTILINE):
                question = number
        if cell["cell_type"] == "code":
            code[index], below[index] = cell["source"], question
    tasks = []
    for number, name in names.items():
        own = [i for i in code if below[i] == number and re.search(rf"\b{name}\b", code[i])]
        checks = {i for i in code if re.search(rf"^check\({number}\)", code[i], re.MULTILINE)}
        setting = {i for i in code if _sets(code[i], name)}
        others = checks if setting & set(own) else checks | setting
        tasks.append(Task(number, name, own, others | set(own)))
    return tasks


def _sets(source: str, name: str) -> bool:
    """Whether a line that is not indented defines the name, or assigns to it."""
    pattern = rf"^(def +{name}\b|(\w+ *, *)*{name} *(, *\w+ *)*[:=](?!=))"
    return bool(re.search(pattern, source, re.MULTILINE))


def find_seed(opening: Sequence[Cell]) -> int | None:
    """The last one above the set-up, below which a student may use the name for something else."""
    seed = None
    for cell in opening:
        if _sets(cell["source"], "plan"):
            break
        if found := re.search(r"""^seed *= *["']?(\d{1,100})""", cell["source"], re.MULTILINE):
            seed = int(found[1])
    return seed
