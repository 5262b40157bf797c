"""A notebook's parameters, for sections, handouts and users' own notebooks alike.

The cell tagged `parameters` holds their defaults. The cell tagged `parameter-checks` reads them,
as in `players = read_whole(players, "players", 2, 8)`. That cell is also run here, so that a bad
value is refused before a kernel starts. A parameter that it leaves alone takes its default's type.
"""

import ast
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from hatlib.inputs import read_choice
from hatpaper.running.notebook_file import (
    INJECTED,
    cell_name,
    numbered,
    read_notebook,
    require_python,
    tags,
)
from hatpaper.running.values import Computed, assigned_values, in_brackets, like, statements


class Parameters:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.notebook = read_notebook(path)
        require_python(self.notebook, path)
        self._code = [each for each in numbered(self.notebook) if each[1].cell_type == "code"]
        try:
            self.defaults = assigned_values(*statements(self._source("parameters")))
            self.injected = assigned_values(*statements(self._source(INJECTED)))  # by a run
        except SyntaxError as error:
            raise ValueError(
                f"line {error.lineno} of the parameters cell of {path.name} is not Python: "
                f"{error.msg}"
            ) from None
        try:
            self._checks = ast.parse(self._source("parameter-checks"))
        except SyntaxError as error:
            raise self._broken_checks(error) from None
        names = [node for node in ast.walk(self._checks) if isinstance(node, ast.Name)]
        self._used_by_checks = {name.id for name in names}
        assigned = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        self.checked = [name for name in self.defaults if name in assigned]

    def read(self, given: Mapping[str, object]) -> dict[str, Any]:
        """Every parameter's value, as the notebook will have it after its checks."""
        values = self.defaults | self._typed(given)
        if any(isinstance(values.get(name), Computed) for name in self._used_by_checks):
            return values  # only the kernel can run these checks
        try:
            exec(compile(self._checks, self.path.name, "exec"), values)
        except ValueError:
            raise
        except Exception as error:  # it is the notebook's own code
            raise self._broken_checks(error) from None
        return {name: values[name] for name in self.defaults}

    def to_inject(self, given: Mapping[str, object]) -> dict[str, Any]:
        """The given values, checked. One that its check makes into an object goes as typed."""
        values = self.read(given) if given else {}
        for name in given:
            self._refuse_if_default_is_used(name, given)
            self._refuse_if_overwritten(name)
        return {
            name: values[name] if isinstance(values[name], int | float | str) else typed
            for name, typed in self._typed(given).items()
        }

    def _source(self, tag: str) -> str:
        return "\n".join(cell.source for _, cell in self._code if tag in tags(cell))

    def _refuse_if_default_is_used(self, name: str, given: Mapping[str, object]) -> None:
        """A value is injected after the cell that sets it, too late for that cell's own lines."""
        for number, cell in self._code:
            lines = statements(cell.source) if "parameters" in tags(cell) else []
            for line in lines if name in assigned_values(*lines) else []:
                derived = assigned_values(line)
                is_replaced = derived and derived.keys() <= given.keys()
                if _reads(line, name) and not is_replaced:
                    raise ValueError(
                        f"{cell_name(self.path, number, cell.source)} would use the default of "
                        f"{name} in line {line.lineno}; move that line to a later cell"
                    )

    def _refuse_if_overwritten(self, name: str) -> None:
        """After the parameters, the first line to mention the name must not just set it anew."""
        last = max(at for at, (_, cell) in enumerate(self._code) if "parameters" in tags(cell))
        for number, cell in self._code[last + 1 :]:
            if {INJECTED, "skip-execution"} & set(tags(cell)):
                continue
            try:
                lines = statements(cell.source)
            except SyntaxError:  # only the kernel can read it, and it may use the value
                return
            for line in lines:
                if _reads(line, name):
                    return
                if name in assigned_values(line):
                    raise ValueError(
                        f"{cell_name(self.path, number, cell.source)} sets {name} again before "
                        f"the given value is used; delete its line {line.lineno}"
                    )

    def _typed(self, given: Mapping[str, object]) -> dict[str, object]:
        """Each value in its default's type, unless it is text that a check will read."""
        typed = dict(given)
        for name, value in given.items():
            if name not in self.defaults:
                raise ValueError(f"{self.path.name} has no {name}; add it to the parameters cell")
            default = self.defaults[name]
            if name not in self.checked:
                typed[name] = like(default, value, name)
            elif in_brackets(value) and not isinstance(default, int | float):
                with suppress(ValueError):  # as in (sqrt(5)-1)/2
                    typed[name] = like(default, value, name)
        return typed

    def _broken_checks(self, error: Exception) -> ValueError:
        return ValueError(
            f"the parameter-checks cell of {self.path.name} stopped with "
            f"{type(error).__name__}: {error}; it must run alone, with its own imports"
        )


def _reads(line: ast.stmt, name: str) -> bool:
    names = (node for node in ast.walk(line) if isinstance(node, ast.Name))
    return any(node.id == name and isinstance(node.ctx, ast.Load) for node in names)


def share_out(given: Mapping[str, object], notebooks: Sequence[Parameters]) -> list[dict[str, Any]]:
    """For each notebook, those of the given values that it takes, checked."""
    known = dict.fromkeys(name for notebook in notebooks for name in notebook.defaults)
    if given and not known:
        names = ", ".join(notebook.path.name for notebook in notebooks)
        raise ValueError(f"{names} has no cell tagged parameters; leave out {', '.join(given)}")
    chosen: dict[str, object] = {}
    for typed, value in given.items():
        name = typed if typed in known else read_choice(typed, "parameter", known)  # n is not N
        if chosen.setdefault(name, value) != value:
            raise ValueError(f"{name} is given twice, as {chosen[name]} and {value}")
    shares = []
    for notebook in notebooks:
        own = {name: chosen[name] for name in notebook.defaults if name in chosen}
        try:
            shares.append(notebook.to_inject(own))
        except ValueError as error:
            raise ValueError(f"{notebook.path.stem}: {error}") from None
    return shares
