"""Putting given values into a notebook, in a cell after each one that is tagged `parameters`."""

from collections.abc import Mapping, Sequence

from nbformat.v4 import new_code_cell
from papermill.translators import PythonTranslator

from hatpaper.running.notebook_file import INJECTED, Numbered, tags


def with_parameters(cells: Sequence[Numbered], values: Mapping[str, object]) -> list[Numbered]:
    """The cells with these values, in place of any that an earlier run injected."""
    if not values:
        return list(cells)
    lines = [f"{name} = {_literal(value)}\n" for name, value in values.items()]
    source = "# Parameters\n" + "".join(lines)
    result, label = [], INJECTED
    for number, cell in cells:
        if INJECTED not in tags(cell):
            result.append((number, cell))
        if "parameters" in tags(cell):
            result.append((number, new_code_cell(source, id=label, metadata={"tags": [INJECTED]})))
            label = f"{INJECTED}-{number}"  # no two cells may share an id
    return result


def _literal(value: object) -> str:
    """papermill would write a tuple, a set or a mapping's keys as text."""
    return str(PythonTranslator.translate(value)) if isinstance(value, str | float) else repr(value)
