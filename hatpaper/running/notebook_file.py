"""Reading a notebook: its file, its language, and its cells' tags and numbers."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from hatlib.inputs import quote

Numbered = tuple[int, NotebookNode]  # a cell, after its place in the file that its author edits

INJECTED = "injected-parameters"

_LANGUAGES = {"sagemath": "Sage", "ir": "R"}  # of kernels that do not always state theirs


def read_notebook(path: Path) -> NotebookNode:
    """A notebook of any format as format 4.5, with cell ids that are the same on each reading."""
    with _reading(path):
        # nbformat.read would make up random ids, and warn of it.
        saved = nbformat.reader.reads(path.read_text("utf-8-sig"))
        ids = {cell.get("id") for cell in saved.get("cells", ())} - {None}
        notebook: NotebookNode = nbformat.convert(saved, 4)
        if len(ids) < len(notebook.cells):
            for number, cell in enumerate(notebook.cells, 1):
                cell.id = f"cell-{number}"
        notebook.nbformat_minor = max(notebook.nbformat_minor, 5)
        nbformat.validate(notebook)
    return notebook


def require_python(notebook: NotebookNode, path: Path) -> None:
    """Another language may run as Python with no error: in Sage and R, 2^5 is 32."""
    kernel = notebook.metadata.get("kernelspec", {})
    language = (
        kernel.get("language")
        or _LANGUAGES.get(kernel.get("name"))
        or notebook.metadata.get("language_info", {}).get("name")
        or notebook.metadata.get("language")  # where format 3 keeps it
    )
    if language and "python" not in str(language).lower():
        named = f", for the kernel {kernel.display_name} ({kernel.name})" if kernel else ""
        raise ValueError(
            f"{path.name} is written in {language}{named}, and only Python can be run; "
            "if its code is Python, choose a Python kernel in Jupyter and save it"
        )


def tags(cell: NotebookNode) -> list[str]:
    """In small letters and with hyphens, however they were typed."""
    return [tag.strip().lower().replace("_", "-") for tag in cell.metadata.get("tags", ())]


def numbered(notebook: NotebookNode) -> list[Numbered]:
    """Each cell with its place in the file that its author edits, which has no injected cell."""
    cells, number = [], 0
    for cell in notebook.cells:
        if INJECTED not in tags(cell):
            number += 1
        cells.append((cell.metadata.get("number", number), cell))  # a handout repeats its cells
    return cells


def cell_name(path: Path, number: int, source: str) -> str:
    """How every message names a cell: counted from 1 among all the cells, with its first line."""
    first_line = source.strip().partition("\n")[0]
    return f"{path.name}, cell {number} ({quote(first_line)})"


def before_save(model: dict[str, Any], **_: object) -> None:
    """A hook for JupyterLab, which would stamp each notebook with this machine's Python version."""
    if model["type"] == "notebook":
        metadata = model["content"]["metadata"]
        if metadata.get("language_info", {}).get("name") == "python":
            metadata["language_info"] = {"name": "python"}
        if metadata.get("kernelspec", {}).get("name") == "python3":
            metadata["kernelspec"]["display_name"] = "Python 3"


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        where = "" if path.is_absolute() else f" in {Path.cwd()}"
        raise ValueError(f"cannot read {path}{where}: {error.strerror}; check the path") from None
    except UnicodeError:
        raise ValueError(f"{path} is not in UTF-8, as a Jupyter notebook must be") from None
    except Exception as error:  # nbformat has no one error for a malformed file
        cause = f"it has no {error}" if isinstance(error, KeyError) else str(error)
        cause = cause.partition("\n")[0][:100]
        raise ValueError(
            f"{path} is not a Jupyter notebook ({cause}); save it from JupyterLab"
        ) from None
