"""What marking leaves in its folder: a row of marks.csv and a feedback page for each submission."""

import hashlib
import os
import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from threading import Lock

import jinja2

from hatlib.files import require_writable, write_file, write_together
from hatpaper.classroom.marking.marker import Result
from hatpaper.classroom.marking.sheet import Sheet
from hatpaper.classroom.marking.submissions import as_utf8

_PAGE = jinja2.Template(
    Path(__file__).with_name("feedback.html").read_text("utf-8"),
    autoescape=True,
    trim_blocks=True,
    undefined=jinja2.StrictUndefined,
)


class Records:
    def __init__(self, folder: Path, tasks: Iterable[int]) -> None:
        self.table, self.pages = folder / "marks.csv", folder / "feedback"
        self._folder = folder.resolve()
        self._columns = [*(f"task {number}" for number in tasks), "total", "note"]
        self._lock = Lock()
        require_writable(self.table)
        self._totals = Sheet(self.table).column("total")

    def enter(self, path: Path, result: Result) -> None:
        """At once, so that an interrupted run keeps what it has marked."""
        name = self._name(path)
        page = _PAGE.render(title=as_utf8(f"{path.parent.name}/{path.name}"), result=result)
        marks = [verdict.mark for verdict in result.verdicts.values()]
        with self._lock:
            table = self._with_row(name, [*marks, result.total, " ".join(result.notes)])
            write_together({self.table: table, self._page(name): as_utf8(page).encode()})

    def withdraw(self, paths: Sequence[Path], present: Collection[Path]) -> list[str]:
        """Clear the marks of what these paths no longer hold. The note keeps the old total."""
        searched, kept = [path.resolve() for path in paths], set(map(self._name, present))
        gone = [
            name
            for name, total in self._totals.items()
            if total and name.startswith(("./", "../")) and name not in kept
            if any(map((self._folder / name).resolve().is_relative_to, searched))
        ]
        for name in gone:
            note = f"No longer among the submissions. Its total was {self._totals[name]}."
            write_file(self.table, self._with_row(name, [*[""] * (len(self._columns) - 1), note]))
        return gone

    def _with_row(self, name: str, values: Sequence[object]) -> bytes:
        sheet = Sheet(self.table)  # afresh, since the lecturer may have saved it meanwhile
        sheet.enter(name, dict(zip(self._columns, values, strict=True)))
        return sheet.content()

    def _name(self, path: Path) -> str:
        """The same from any working folder. It starts with a dot, and so never as a formula."""
        relative = as_utf8(Path(os.path.relpath(path, self._folder)).as_posix())
        return relative if relative.startswith("../") else f"./{relative}"

    def _page(self, name: str) -> Path:
        words = re.sub(r"\W+", "_", "/".join(name.split("/")[-2:])).strip("_")
        short = words.encode()[:120].decode(errors="ignore")
        return self.pages / f"{short}-{hashlib.sha256(name.encode()).hexdigest()[:8]}.html"
