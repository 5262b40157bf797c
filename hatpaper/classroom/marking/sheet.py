"""marks.csv, which the lecturer may have sorted, added to and saved again in a spreadsheet."""

import codecs
import csv
import io
from collections.abc import Mapping
from pathlib import Path

from hatlib.files import read_text

KEY_COLUMN = "submission"


class Sheet:
    def __init__(self, path: Path) -> None:
        text = read_text(path) if path.exists() else ""
        has_mark = bool(text) and path.read_bytes().startswith(codecs.BOM_UTF8)
        self._encoding = "utf-8-sig" if has_mark else "utf-8"  # Excel needs the mark that it wrote
        for self._delimiter in ",;\t":
            file = io.StringIO(text.strip("\n") or KEY_COLUMN)
            self._rows = list(csv.reader(file, delimiter=self._delimiter))
            if headers := [row for row in self._rows if KEY_COLUMN in map(str.strip, row)]:
                self._header = headers[0]
                return
        raise ValueError(
            f"{path} has no column headed {KEY_COLUMN}; put it back, or choose another --out"
        )

    def column(self, heading: str) -> dict[str, str]:
        """What each submission has under a heading."""
        key, place = self._place(KEY_COLUMN), self._place(heading)
        below = self._rows[self._rows.index(self._header) + 1 :]
        return {row[key]: row[place] for row in below if row[key]}

    def enter(self, submission: str, values: Mapping[str, object]) -> None:
        """Change these cells of a submission's row, or add its row in the order of the paths."""
        key = self._place(KEY_COLUMN)
        if submission not in self.column(KEY_COLUMN):
            later = (
                i
                for i, row in enumerate(self._rows)
                if row[key].startswith(".") and row[key] > submission
            )
            self._rows.insert(next(later, len(self._rows)), [""] * key + [submission])
        for heading, value in values.items():
            place = self._place(heading)
            for row in self._rows:
                if row[key] == submission:
                    row[place] = str(value)

    def content(self) -> bytes:
        file = io.StringIO()
        csv.writer(file, delimiter=self._delimiter, lineterminator="\n").writerows(self._rows)
        return file.getvalue().encode(self._encoding)

    def _place(self, heading: str) -> int:
        """Of a column that every row reaches. A missing one is added, to the right of all else."""
        width = max(map(len, self._rows))
        is_new = heading not in map(str.strip, self._header)
        for row in self._rows:
            row += [""] * (width - len(row))
            if is_new:
                row.append(heading if row is self._header else "")
        return [*map(str.strip, self._header)].index(heading)
