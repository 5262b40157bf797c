"""Reading the files that people save, and writing outputs so that a failure loses nothing."""

import os
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

MAX_FILE_BYTES = 5_000_000


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    """A user's file, within the limit on size."""
    if not isinstance(path, str | os.PathLike):
        raise ValueError(
            f"a {type(path).__name__} is not a file's path; save it, and give its path"
        )
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        where = "" if Path(path).is_absolute() else f" in {Path.cwd()}"
        raise ValueError(f"cannot read {path}{where}: {error.strerror}; check the path") from None
    if len(data) > MAX_FILE_BYTES:
        raise ValueError(f"{path} is larger than 5 MB, the limit for an input file")
    return data


def read_text(path: str | os.PathLike[str]) -> str:
    """A user's file as text with plain newlines, from UTF-8, UTF-16 or Windows-1252."""
    return as_text(read_bytes(path), path)


def as_text(data: bytes, path: str | os.PathLike[str]) -> str:
    from bs4 import UnicodeDammit

    if not data:
        return ""
    read = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])
    text = str(read.unicode_markup)
    if not str(read.original_encoding).startswith(("utf", "cp1252")) or "\0" in text:
        raise ValueError(f"{path} is not a text file; save it as UTF-8 text")
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def write_file(path: str | os.PathLike[str], content: str | bytes) -> Path:
    """Write where the shell's > would, but keep the old file whole until the new one is."""
    write_together({Path(path): content.encode() if isinstance(content, str) else content})
    return Path(path)


def write_together(files: Mapping[Path, bytes]) -> None:
    """Write all the files or none. Each is whole on the disk before any takes its place."""
    with ExitStack() as temporaries, ExitStack() as undo:
        staged = {
            target: temporaries.enter_context(_staged(target, data))
            for target, data in files.items()
            if not _is_device_or_pipe(target)
        }
        for target, data in files.items():
            with _writing(target):
                if target in staged:
                    old = target.read_bytes() if target.exists() else None
                    staged[target].replace(_real(target))
                    undo.callback(_restore, target, old)
                else:
                    target.write_bytes(data)
        undo.pop_all()


def require_writable(path: str | os.PathLike[str]) -> None:
    """Find out now, and not after a long run, that a file cannot be written."""
    if not _is_device_or_pipe(Path(path)):
        with _staged(Path(path), b"\n"):  # an empty file would fit on a full disk
            pass


def require_folder(folder: Path) -> None:
    """The same for a folder, which is made if it is missing."""
    with _writing(folder), _temporary(folder) as temporary:
        temporary.write_bytes(b"\n")


def _is_device_or_pipe(target: Path) -> bool:
    with _writing(target):
        return target.exists() and not (target.is_file() or target.is_dir())


def _real(target: Path) -> Path:
    return Path(os.path.realpath(target))


@contextmanager
def _staged(target: Path, data: bytes) -> Iterator[Path]:
    """A temporary file with the data, beside the target's real path and with its mode."""
    real = _real(target)
    with _writing(target), _temporary(real.parent) as temporary:
        temporary.touch()
        with suppress(FileNotFoundError):
            os.close(os.open(real, os.O_WRONLY))  # a move would not heed a read-only file
            shutil.copymode(real, temporary)
        temporary.write_bytes(data)
        yield temporary


@contextmanager
def _temporary(folder: Path) -> Iterator[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    temporary = folder / f".{secrets.token_hex(6)}.tmp"
    try:
        yield temporary
    finally:
        temporary.unlink(missing_ok=True)


def _restore(target: Path, old: bytes | None) -> None:
    with suppress(OSError, ValueError):  # the first error is the one to report
        if old is None:
            _real(target).unlink()
        else:
            write_file(target, old)


@contextmanager
def _writing(target: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        reason, mend = error.strerror, "choose another place"
        if isinstance(error, PermissionError):
            mend = f"make it writable, and its folder too, close it in other programs, or {mend}"
        if isinstance(error, FileExistsError):
            reason = "a file stands in a folder's place"
        raise ValueError(f"cannot write {target}: {reason}; {mend}") from None
