"""hatlib reproduce"""

import argparse
import sys
import threading
import time
from pathlib import Path

from tqdm.auto import tqdm

from hatlib import folders
from hatlib.files import require_folder, require_writable
from hatlib.views.references import listed
from hatpaper import CELL_TIME_LIMIT, NotebookFailed, reproduce
from hatpaper.cli.options import add_cell_time_limit, add_parameters, read_cell_time_limit
from hatpaper.reproduce import Job, Run
from hatpaper.running import catalog
from hatpaper.running.kernel import side_by_side
from hatpaper.running.verdict import published, verdict

_UNCOMMITTED = ".pdf", ".png"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "names",
        nargs="*",
        metavar="NAME",
        help="a notebook of ours, or any FILE.ipynb (default: the sections and the explorer)",
    )
    add_parameters(parser)
    parser.add_argument("--out", default="build", type=Path, metavar="DIR", help="default: build")
    aim = parser.add_mutually_exclusive_group()
    aim.add_argument(
        "--check", action="store_true", help="exit with 1 if the paper's results differ"
    )
    aim.add_argument("--update", action="store_true", help="also rewrite the committed results")
    add_cell_time_limit(parser, seconds=CELL_TIME_LIMIT)


def run(args: argparse.Namespace) -> int:
    jobs = reproduce.plan(args.names, args.parameters)
    if args.update and not args.names:
        jobs += [Job(path, {}) for path in catalog.companions() if path not in catalog.paper()]
    seconds = read_cell_time_limit(args)
    if args.check:
        _require_comparable(jobs)
    _check_destination(args, jobs)

    batch = _Batch(args.out, seconds, len(jobs))
    independent = [job for job in jobs if job.independent]
    independent.sort(key=lambda job: catalog.LONGEST_FIRST.index(job.path.stem))
    side_by_side(batch.run, independent)
    for job in jobs:
        if not job.independent:
            batch.run(job)

    done = [(job, batch.done[job.path]) for job in jobs if job.path in batch.done]
    failures = len(jobs) - len(done)
    if not failures:
        written = sorted({str(args.out / name.partition("/")[0]) for name in batch.files})
        print(f"Wrote {', '.join(written)}")
        if args.update:
            _update(done)
    differs = _give_verdict(done)
    if failures:
        untouched = "; the committed files are as they were" if args.update else ""
        print(f"hatlib: {failures} of {len(jobs)} notebooks failed{untouched}", file=sys.stderr)
    return 1 if failures or (args.check and differs) else 0


class _Batch:
    """Runs notebooks, in any thread, and saves and announces each as it ends."""

    def __init__(self, out: Path, cell_time_limit: int, size: int) -> None:
        self._out, self._cell_time_limit, self._size = out, cell_time_limit, size
        self._lock = threading.Lock()
        self._ended = 0
        self.done: dict[Path, Run] = {}
        self.files: dict[str, bytes] = {}

    def run(self, job: Job) -> None:
        start = time.monotonic()
        try:
            result = reproduce.run(job, self._cell_time_limit)
            with self._lock:
                reproduce.add(self.files, result.files, job.path.name)
        except (NotebookFailed, ValueError) as failure:
            if isinstance(failure, ValueError) and self._size == 1:
                raise
            self._announce(job, "failed")
            self._explain(job, failure)
        else:
            reproduce.save(result.files, self._out)
            self.done[job.path] = result
            self._announce(job, f"done in {time.monotonic() - start:.0f} s")

    def _announce(self, job: Job, how: str) -> None:
        with self._lock:
            self._ended += 1
            # This keeps clear of the progress bars of the notebooks that still run.
            tqdm.write(f"[{self._ended}/{self._size}] {job.folder / job.path.stem} {how}")
            sys.stdout.flush()

    def _explain(self, job: Job, failure: Exception) -> None:
        whose = f"{job.folder}: " if job.folder.name else ""
        tqdm.write(f"hatlib: {whose}{failure}", sys.stderr)
        if (self._out / job.saved_as).is_file():
            stale = f"{self._out / job.folder} still holds the results of an earlier run"
            tqdm.write(f"hatlib: {stale} of {job.path.name}", sys.stderr)


def _give_verdict(done: list[tuple[Job, Run]]) -> bool:
    """Say how the runs compare with the paper, and return whether anything differs."""
    outcomes = [outcome for _, result in done for outcome in result.outcomes]
    varied = [job.path.stem for job, _ in done if published(job.path) and not job.compare_with]
    if varied and outcomes:
        print(f"Not compared, because of other parameters: {listed(varied)}.")
    elif varied:
        print("Nothing was compared, because the parameters are not the paper's.")
    for line in verdict(outcomes):
        print(line, flush=True)
    return any(outcome.difference for outcome in outcomes)


def _update(done: list[tuple[Job, Run]]) -> None:
    assert folders.CHECKOUT  # or the command was refused
    kept: dict[str, bytes] = {}
    for job, result in done:
        names = result.files if published(job.path) else [job.saved_as]  # not a handout's tables
        kept |= {name: result.files[name] for name in names if not name.endswith(_UNCOMMITTED)}
    reproduce.save(kept, folders.CHECKOUT)
    print(f"Updated the notebooks, figures and tables in {folders.CHECKOUT}")


def _require_comparable(jobs: list[Job]) -> None:
    """A check that left a notebook out could pass with nothing compared."""
    if names := [job.path.name for job in jobs if not published(job.path)]:
        raise ValueError(f"--check compares with the paper, which has no {listed(names)}")
    if names := [job.path.stem for job in jobs if not job.compare_with]:
        raise ValueError(
            f"with other parameters nothing can be compared in {listed(names)}; "
            "use the paper's parameters, or leave out --check"
        )


def _check_destination(args: argparse.Namespace, jobs: list[Job]) -> None:
    if args.update and args.parameters:
        raise ValueError("--update stores the default run; leave out the parameters, or --update")
    if args.update and not folders.CHECKOUT:
        raise ValueError("--update needs a checkout installed with pip install -e; use --out here")
    if (args.out / "notebooks").resolve() == folders.NOTEBOOKS:
        raise ValueError(
            f"--out {args.out} would overwrite the paper's own notebooks; "
            "choose another folder, and add --update if that is the aim"
        )
    for job in jobs:
        target = args.out / job.saved_as
        if args.update and not job.ours:
            raise ValueError(f"--update stores the paper's own notebooks; leave out {job.path}")
        if target.resolve() == job.path:
            raise ValueError(f"--out {args.out} would overwrite {job.path}; choose another folder")
        require_writable(target)
    for name in "figures", "tables":
        if (args.out / name).exists():
            require_folder(args.out / name)
