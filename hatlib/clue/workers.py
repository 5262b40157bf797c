"""Sharing games out among the cores.

Each worker is a fork: a copy of this process, made when the work starts. So it plays a player as
it stands in memory, whatever has been edited, reloaded or patched since Python started.
"""

import multiprocessing
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

from hatlib.inputs import read_whole

Task = TypeVar("Task")
Result = TypeVar("Result")

_work: Callable[[Any], Any]  # set in each worker, so that no player is ever pickled


def read_jobs(jobs: object) -> int:
    """A number of workers, where -1 means one for each core."""
    import joblib

    if str(jobs).strip() == "-1":
        return int(joblib.cpu_count())
    try:
        return read_whole(jobs, "jobs", 1, 256)
    except ValueError as error:
        raise ValueError(f"{error}, or -1 for every core") from None


def in_parallel(
    work: Callable[[Task], Result], tasks: Sequence[Task], workers: int
) -> Iterator[Result]:
    """The result of each task, in order. Windows cannot fork, so there this process does all."""
    workers = min(workers, len(tasks))
    if workers <= 1 or not hasattr(os, "fork"):
        yield from map(work, tasks)
        return
    lifeline, our_end = os.pipe()
    forks = multiprocessing.get_context("fork")
    pool = ProcessPoolExecutor(workers, forks, _start_worker, (work, lifeline, our_end))
    try:
        for future in [pool.submit(_do, task) for task in tasks]:
            yield future.result()
        pool.shutdown()
    finally:  # after an error or Ctrl-C, this ends the workers in the middle of their games
        os.close(our_end)
        os.close(lifeline)
        pool.shutdown()


def _start_worker(work: Callable[[Any], Any], lifeline: int, parents_end: int) -> None:
    """The worker lasts until the parent's end of the pipe closes, as it does if that is killed."""
    global _work
    _work = work
    os.close(parents_end)

    def end_with_parent() -> None:
        os.read(lifeline, 1)
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()


def _do(task: object) -> Any:
    return _work(task)
