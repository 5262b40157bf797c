"""Which files each cell of a handout uses, and whether a solution may have left one of them.

The run without solutions is no test of a cell that reads such a file, since an earlier run or the
teacher's own session may have written it.
"""

import os
import re
import sys
import sysconfig
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import hatlib

# Pairs, in order: how a file is used, and its path. A cell "reads", "makes", "changes" or "seeks"
# a file, "names" one in its code, "shows" one as a picture, or "runs" a program.
Uses = list[list[str]]

_PROGRAMS = {"subprocess.Popen", "os.system", "os.posix_spawn", "os.forkpty"}
_COMPILED = re.compile(r"__pycache__.(\w+)\.[^.]+\.pyc$")  # which an import reads for its source
_STRING_OR_VARIABLE = re.compile(r"""["']([^"'\n]+)["']|(\w+)""")
_LIBRARIES = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]

by_cell: dict[int, Uses] = {}  # in the kernel, by execution count


def start(shell: Any) -> None:
    """In the kernel: from now on, note each use of a file in `by_cell`."""
    uses: dict[tuple[str, str], None] = {}
    stat = os.stat

    def note(how: str, path: object) -> None:
        if isinstance(path, str | bytes | os.PathLike):
            uses[how, str(Path(os.fsdecode(path)).absolute())] = None

    def hear(event: str, given: tuple[Any, ...]) -> None:
        if event == "open" and given[2] & (os.O_TRUNC | os.O_EXCL):
            note("makes", given[0])
        elif event == "open" and given[2] & (os.O_WRONLY | os.O_RDWR):
            note("changes", given[0])
        elif event == "open":
            note("reads", given[0])
        elif event == "os.rename" and "__pycache__" not in str(given[1]):
            note("reads", given[0])
            note("makes", given[1])
        elif event == "sqlite3.connect" and given[0] != ":memory:":
            note("changes", given[0])
        elif event in _PROGRAMS:
            uses["runs", ""] = None

    def noting_stat(path: Any, **options: Any) -> os.stat_result:
        note("seeks", path)  # a solution may write its file only if that is missing
        return stat(path, **options)

    def note_names(source: str) -> None:
        """A compiled library, such as HDF5, opens its file unheard."""
        for string, variable in _STRING_OR_VARIABLE.findall(source):
            path = string or shell.user_ns.get(variable)
            with suppress(OSError, TypeError, ValueError):  # it is no file's name
                stat(os.fspath(path))
                note("names", path)

    def end_cell(result: Any) -> None:
        if result and result.execution_count:
            note_names(result.info.raw_cell)
            by_cell[result.execution_count] = [list(use) for use in uses]
            uses.clear()

    sys.addaudithook(hear)
    os.stat = noting_stat
    shell.events.register("post_run_cell", end_cell)


def stale_reads(
    gapped: Mapping[int, Uses], whole: Mapping[int, Uses], solutions: Collection[int], folder: Path
) -> dict[int, str]:
    """The cells that, with no solution run, read what one may have written; and why.

    A file is suspect if it is written once the solutions begin, or if one has used it. A program
    cannot be watched, so it may have written or read any file in the folder.
    """
    first = min(solutions)
    later = [use for at, uses in whole.items() if at >= first for use in uses]
    written = _files([use for use in later if use[0] in ("makes", "changes")], folder)
    used, made, has_run, stale = set[Path](), set[Path](), False, {}
    for at, uses in gapped.items():
        for how, name in uses:
            files = _files([[how, name]], folder)
            if how != "shows":  # a picture is read after the whole run
                files -= made
            is_beside = any(file.is_relative_to(folder) for file in files)
            suspect = used if how == "names" else used | written  # a name may precede its file
            if how == "makes":
                made |= files
            elif how == "runs" and at > first and (written or used or has_run):
                stale[at] = "it runs a program, which may read what a solution has written"
            elif how != "seeks" and (files & suspect or (has_run and is_beside)):
                reason = f"it {how} {Path(name).name}, which a solution may have written"
                stale.setdefault(at, reason)
        if at in solutions:
            own = [use for use in whole[at] if use not in uses]
            used |= {file for file in _files(own, folder) if file.is_relative_to(folder)}
            has_run = has_run or ["runs", ""] in own
    return stale


def _files(uses: Uses, folder: Path) -> set[Path]:
    """Without folders, and without what Python and its libraries keep for themselves."""
    names = (name for _, name in uses if name and not name.startswith(_libraries(folder)))
    sources = (_COMPILED.sub(r"\1.py", name) for name in names)
    paths = (Path(os.path.realpath(name)) for name in sources if "__pycache__" not in name)
    return {path for path in paths if not os.path.isdir(path)}  # noqa: PTH112 (it never raises)


@cache
def _libraries(folder: Path) -> tuple[str, ...]:
    """Their folders and their caches, unless the notebook itself is kept in one."""
    places = [*_LIBRARIES, *hatlib.__path__, "/dev", *map(str, Path.home().glob(".*/"))]
    return tuple(place + os.sep for place in places if not folder.is_relative_to(place))
