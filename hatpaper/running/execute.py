"""Running one notebook through papermill, in this Python, to the same bytes every time."""

import copy
import logging
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import papermill
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_output

from hatpaper import CELL_TIME_LIMIT, NotebookFailed
from hatpaper.running.injection import with_parameters
from hatpaper.running.kernel import Kernel
from hatpaper.running.notebook_file import cell_name, numbered, read_notebook, tags

_WIDGET = "application/vnd.jupyter.widget-view+json"  # which holds a random id

logging.getLogger("papermill").addHandler(logging.NullHandler())  # failures are reported here


def execute(
    path: Path,
    parameters: Mapping[str, object] | None = None,
    *,
    notebook: NotebookNode | None = None,
    environment: Mapping[str, str] | None = None,
    cell_time_limit: int = CELL_TIME_LIMIT,
) -> NotebookNode:
    """The notebook at `path` (or `notebook`, in its place), executed in its own folder."""
    source = copy.deepcopy(notebook or read_notebook(path))
    source.cells = [cell for _, cell in with_parameters(numbered(source), parameters or {})]
    tags_as_typed = {cell.id: cell.metadata.get("tags") for cell in source.cells}
    for cell in source.cells:  # papermill knows only one spelling of each
        cell.metadata.tags = list(set(tags(cell)))
    watch = _Watch(path)
    bar = {"desc": path.stem, "leave": False} if sys.stderr.isatty() else False
    with Kernel(environment) as kernel:
        try:
            result = papermill.execute_notebook(
                source,
                None,
                kernel_name="python3",
                # papermill's own cwd would change the folder of every thread.
                resources={"metadata": {"path": str(path.resolve().parent)}},
                progress_bar=bar,
                execution_timeout=cell_time_limit,
                km=kernel,
                on_notebook_start=watch.begin,
                on_cell_execute=watch.start,
                on_cell_error=watch.error,
            )
        except papermill.PapermillExecutionError as error:
            watch.index = error.cell_index
            raise watch.failure(f"{error.ename}: {error.evalue}") from None
        except CellTimeoutError:
            raise watch.failure(f"it ran for more than {cell_time_limit} s") from None
        except (DeadKernelError, RuntimeError) as error:
            raise watch.failure(f"the kernel stopped ({error})") from None
    for index, expected in watch.expected_errors.items():
        result.cells[index].outputs.append(expected)
    for cell in result.cells:
        cell.metadata.tags = tags_as_typed[cell.id]
    return _repeatable(result)


class _Watch:
    """Follows a run and judges its errors, since papermill takes sys.exit() for a finished run."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.names: list[str] = []
        self.index: int | None = None
        self.expected_errors: dict[int, NotebookNode] = {}

    def begin(self, notebook: NotebookNode) -> None:
        self.names = [cell_name(self.path, n, cell.source) for n, cell in numbered(notebook)]

    def start(self, cell: NotebookNode, cell_index: int) -> None:
        self.index = cell_index

    def error(self, cell: NotebookNode, cell_index: int, execute_reply: Mapping[str, Any]) -> None:
        name, value = (execute_reply["content"].get(key, "") for key in ("ename", "evalue"))
        if "raises-exception" not in tags(cell):
            raise self.failure(f"{name}: {value}")
        # Kept from papermill, which would stop at it; and a traceback has this machine's paths.
        cell.outputs = [output for output in cell.outputs if output.output_type != "error"]
        self.expected_errors[cell_index] = new_output(
            "error", ename=name, evalue=value, traceback=[f"{name}: {value}"]
        )

    def failure(self, cause: str) -> NotebookFailed:
        cause = " ".join(re.sub(r"\x1b\[[0-9;]*m", "", cause).split())[:400].rstrip(":")
        if self.index is None:
            return NotebookFailed(f"{self.path.name} failed before its first cell: {cause}")
        return NotebookFailed(f"{self.names[self.index]} failed: {cause}")


def _repeatable(notebook: NotebookNode) -> NotebookNode:
    """Without the times, versions and random ids that differ between runs."""
    for key in "papermill", "widgets":
        notebook.metadata.pop(key, None)
    notebook.metadata.language_info = {"name": "python"}
    for cell in notebook.cells:
        for key in "papermill", "execution":
            cell.metadata.pop(key, None)
        if not cell.metadata.get("tags"):
            cell.metadata.pop("tags", None)
        if cell.cell_type == "code":
            cell.outputs = _merged_streams(cell.outputs)
            for output in cell.outputs:
                data = output.get("data", {})
                if data.pop(_WIDGET, None) and list(data) == ["text/plain"]:
                    output.metadata["widget"] = True  # so that its repr is not taken for text
    return notebook


def _merged_streams(outputs: list[Any]) -> list[Any]:
    merged: list[Any] = []
    for output in outputs:
        if merged and output.output_type == "stream" and merged[-1].get("name") == output.name:
            merged[-1].text += output.text
        else:
            merged.append(output)
    return merged
