"""hatlib mark"""

import argparse
from pathlib import Path

from hatpaper.classroom.marking import submissions
from hatpaper.cli.options import add_cell_time_limit, read_cell_time_limit

_MOST_KERNELS = 6  # at about 100 MB each


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "This is no sandbox: the students' code runs with your rights and your files."
    parser.add_argument(
        "paths", nargs="+", type=Path, metavar="PATH", help="a notebook, or a folder of them"
    )
    parser.add_argument("--out", default="marked", type=Path, metavar="DIR", help="default: marked")
    add_cell_time_limit(parser, seconds=30)


def run(args: argparse.Namespace) -> int:
    seconds = read_cell_time_limit(args)
    files = submissions.find(args.paths, args.out)

    from hatpaper.classroom.marking.marker import Marker
    from hatpaper.classroom.marking.records import Records
    from hatpaper.running.kernel import side_by_side

    marker = Marker(seconds)
    records = Records(args.out, marker.names)

    def mark(path: Path) -> bool:
        """Whether it was a submission."""
        try:
            cells = submissions.read_cells(path)
        except ValueError as cause:
            result = marker.not_run(cause)
        else:
            if submissions.is_key(cells):
                print(f"{path}: skipped, since it is a key\n", end="", flush=True)
                return False
            result = marker.mark(cells)
        records.enter(path, result)
        line = " ".join([f"{path}: {result.total} of {len(marker.names)}.", *result.notes])
        print(f"{line}\n", end="", flush=True)  # in one piece, as other threads print too
        return True

    print("Running the students' code, with your rights: this is no sandbox.", flush=True)
    was_marked = side_by_side(mark, files, most=_MOST_KERNELS)
    marked = [path for path, is_marked in zip(files, was_marked, strict=True) if is_marked]
    for name in records.withdraw(args.paths, marked):
        print(f"{name}: no longer among the submissions, so its marks are withdrawn")
    if not marked:
        raise ValueError("there is nothing but keys here; give the students' notebooks")
    print(f"Marked {len(marked)}. Wrote {records.table}, and a page for each in {records.pages}")
    return 0
