"""Side-by-side benchmarks: python tests/benchmarks/harness.py [WORD ...]

Each bench_*.py here defines PAIRS. Every side runs in a new process, so caches are cold, and is
timed after its module's imports. A word keeps only the pairs whose name contains it.
"""

import importlib
import operator
import os
import pickle
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil


@dataclass(frozen=True)
class Pair:
    """Our way and a peer's. Each returns its answer, which must pickle.

    The ratio is the peer's time over ours, and should be at least `target`. For "ten times the
    work", ours is the large run, the peer is the small one, and the target is about 1/10.
    """

    name: str
    ours: Callable[[], Any]
    peer: Callable[..., Any]
    target: float
    agree: Callable[[Any, Any], bool] = operator.eq  # of our answer and the peer's
    setup: Callable[[], object] | None = None  # untimed, before either side: imports and inputs
    peer_limit: float | None = None  # if set, the peer is given this multiple of our seconds
    memory_limit: float | None = None  # megabytes, for all the processes of ours together
    repeats: int = 1  # the median is reported


@dataclass(frozen=True, order=True)
class Run:
    seconds: float
    megabytes: float


def run_side(module, index, side, result_file, *limit):
    pair = importlib.import_module(module).PAIRS[int(index)]
    if pair.setup:
        pair.setup()
    start = time.perf_counter()
    answer = getattr(pair, side)(*map(float, limit))
    seconds = time.perf_counter() - start
    Path(result_file).write_bytes(pickle.dumps((seconds, resident(os.getpid()), answer)))


def resident(pid):
    """The memory of a process and its descendants together, with shared pages counted in each.

    Linux also records each one's peak, which may have come between two looks.
    """
    tree, total, peaks = [], 0, []
    with suppress(psutil.Error):  # any of them may end at any time
        tree = [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]
    for process in tree:
        with suppress(psutil.Error, OSError):
            total += process.memory_info().rss
            status = Path(f"/proc/{process.pid}/status").read_text().splitlines()
            peaks += [int(line.split()[1]) * 1024 for line in status if line.startswith("VmHWM")]
    return max([total, *peaks])


def measure(module, index, side, *limit):
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder, "result")
        words = [sys.executable, __file__, "--side", module, index, side, result, *limit]
        child = subprocess.Popen(list(map(str, words)), stdout=subprocess.DEVNULL)
        peak = 0
        while child.poll() is None:
            time.sleep(0.2)
            peak = max(peak, resident(child.pid))
        if child.returncode:
            raise SystemExit(f"{module}: the side '{side}' of pair {index} failed")
        seconds, last_peak, answer = pickle.loads(result.read_bytes())
    return Run(seconds, max(peak, last_peak) / 1e6), answer


def compare(module, index, pair):
    """Print one row, and return whether the answers agree."""
    our_runs, peer_runs, agreed = [], [], True
    for _ in range(pair.repeats):
        ours, our_answer = measure(module, index, "ours")
        limit = [pair.peer_limit * ours.seconds] if pair.peer_limit else []
        peer, peer_answer = measure(module, index, "peer", *limit)
        our_runs.append(ours)
        peer_runs.append(peer)
        agreed &= bool(pair.agree(our_answer, peer_answer))
    ours, peer = (sorted(runs)[len(runs) // 2] for runs in (our_runs, peer_runs))
    ratio = peer.seconds / ours.seconds
    met = ratio >= pair.target and ours.megabytes < (pair.memory_limit or float("inf"))
    verdict = "ANSWERS DIFFER" if not agreed else "met" if met else "MISSED"
    sides = (f"{run.seconds:.3g} s, {run.megabytes:.0f} MB" for run in (ours, peer))
    print(
        "", pair.name, *sides, speed(ratio), speed(pair.target), verdict, "", sep=" | ", flush=True
    )
    return agreed


def speed(ratio):
    if ratio == 1:
        return "faster"
    return f"{ratio:.3g}x faster" if ratio >= 1 else f"{1 / ratio:.3g}x as long"


def main(words):
    print(" | Work | Ours | Peer | Ratio | Target | Verdict |\n" + " |---" * 6 + "|")
    agreed = [
        compare(path.stem, index, pair)
        for path in sorted(Path(__file__).parent.glob("bench_*.py"))
        for index, pair in enumerate(importlib.import_module(path.stem).PAIRS)
        if not words or any(word.lower() in pair.name.lower() for word in words)
    ]
    return 0 if all(agreed) else 1


if __name__ == "__main__":
    sys.exit(run_side(*sys.argv[2:]) if sys.argv[1:2] == ["--side"] else main(sys.argv[1:]))
