"""Marking a class of sixty against marking six."""

import csv
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import nbformat
from harness import Pair

from hatpaper.running.catalog import find_section


def mark(students):
    """Each hands in the key's solutions, with their search, for a seed of their own."""
    solved = nbformat.read(find_section("assignment"), 4)
    solved.cells = [cell for cell in solved.cells if "key" not in cell.metadata.get("tags", ())]
    [parameters] = [cell for cell in solved.cells if "parameters" in cell.metadata.get("tags", ())]
    with tempfile.TemporaryDirectory() as folder:
        for student in range(students):
            parameters.source = f"seed = {student}"
            nbformat.write(solved, Path(folder, f"{student}.ipynb"))
        out = Path(folder, "marked")
        subprocess.run([sys.executable, "-m", "hatlib", "mark", folder, "--out", out], check=True)
        with (out / "marks.csv").open(encoding="utf-8") as file:
            return [row["total"] for row in csv.DictReader(file)]


PAIRS = [
    Pair(
        "hatlib mark, sixty submissions against six",
        partial(mark, 60),
        partial(mark, 6),
        1 / 11,
        agree=lambda sixty, six: sixty == ["9"] * 60 and six == ["9"] * 6,
        memory_limit=1000,
    )
]
