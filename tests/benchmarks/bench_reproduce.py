"""`make paper` on two cores: in at most 0.65 of the time at commit 07eff60, and under 1 GB."""

import compileall
import os
import shutil
import subprocess
import sys
import tempfile
from functools import cache, partial
from pathlib import Path

from harness import Pair

ROOT = Path(__file__).parents[2]
RELEASE = "07eff60"


@cache
def release():
    """That commit, from git, in a folder that lasts as long as this process."""
    folder = tempfile.TemporaryDirectory()
    archive = Path(folder.name, "release.zip")
    subprocess.run(["git", "archive", "-o", archive, RELEASE], cwd=ROOT, check=True)
    shutil.unpack_archive(archive, folder.name)
    return folder


def prepare():
    """Both sides start with their Python compiled, and on Linux they keep to two cores."""
    for code in Path(release().name), ROOT:
        for package in "hatlib", "hatpaper":
            compileall.compile_dir(code / package, quiet=1)
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])


def reproduce(old=False):
    code = release().name if old else str(ROOT)
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "hatlib", "reproduce", "--out", out]
        subprocess.run(command, cwd=code, env={**os.environ, "PYTHONPATH": code}, check=True)
        return sorted(path.name for path in Path(out, "notebooks").iterdir())


PAIRS = [
    Pair(
        f"hatlib reproduce, everything, against commit {RELEASE}",
        ours=reproduce,
        peer=partial(reproduce, old=True),
        target=1 / 0.65,
        setup=prepare,
        memory_limit=1000,
    )
]
