"""Finding what a class handed in, and reading it."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from hatlib.views.wording import KEY_MARK

Cell = dict[str, str]  # its cell_type and its source
_MOST_BYTES = 100_000_000
_LITTER = re.compile(r"\..*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|marks\.csv")


def find(paths: Sequence[Path], out: Path) -> list[Path]:
    """Each of the files, and each file in the folders, once."""
    found = set()
    for path in paths:
        if not path.exists():
            raise ValueError(f"there is no {path}; give a notebook, or a folder of them")
        found |= set(_search(path.resolve(), out.resolve())) if path.is_dir() else {path.resolve()}
    if not found:
        raise ValueError(f"there is no submission in {paths[0]}; check the folder")
    return sorted(found)


def _search(folder: Path, out: Path, is_top: bool = True) -> Iterator[Path]:
    """A file that is no notebook may be all that a student sent, so it is listed too."""
    entries = [entry for entry in folder.iterdir() if not _LITTER.fullmatch(entry.name)]
    notebooks = [entry for entry in entries if entry.suffix.lower() == ".ipynb"]
    is_one_students = not is_top and len(notebooks) == 1
    for entry in entries:
        if entry.is_dir() and entry not in (out, out / "feedback"):
            yield from _search(entry, out, is_top=False)
        elif entry.is_file() and (entry in notebooks or not is_one_students):
            yield entry


def read_cells(path: Path) -> list[Cell]:
    """No more than marking needs, since editors leave ids, tags and outputs in any state."""
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise ValueError("it is larger than 100 MB")
        cells = json.loads(path.read_bytes())["cells"]
        return [
            {"cell_type": cell["cell_type"], "source": as_utf8("".join(cell["source"]))}
            for cell in cells
        ]
    except OSError as error:
        raise ValueError(f"it cannot be read ({error.strerror})") from None
    except (json.JSONDecodeError, UnicodeError, LookupError, TypeError, RecursionError):
        raise ValueError("it is not a Jupyter notebook, or is damaged") from None


def is_key(cells: Sequence[Cell]) -> bool:
    """By the lecturer's notes, which no student would paste in along with an answer."""
    return any(cell["source"].startswith(f"{KEY_MARK}\n\n## Before the class") for cell in cells)


def as_utf8(text: str) -> str:
    """JSON and file names can hold half a character, which no file can."""
    return text.encode(errors="backslashreplace").decode()
