"""Running pandoc."""

import json
import os
import subprocess
from pathlib import Path

import pypandoc

from hatpaper.reading.tree import Node

_PROGRAM = Path(pypandoc.__file__).parent / "files" / "pandoc"  # the pinned one
_API = [1, 23]  # the tree of pandoc 3
_OPTIONS = [
    "--from=json",
    "--output=-",
    "--fail-if-warnings",
    "--wrap=none",
    "--eol=lf",
    "--data-dir=.",  # or the styles, templates and scripts in the user's own folder would be used
]


class Unprintable(ValueError):
    """Something that cannot be put on a page; whoever knows the cell adds its name."""


def pandoc(blocks: list[Node], *options: str) -> str:
    """Convert a tree to text."""
    return pandoc_bytes(blocks, *options).decode()


def pandoc_tree(blocks: list[Node], *options: str) -> list[Node]:
    """Pass a tree through filters."""
    document = json.loads(pandoc_bytes(blocks, "--to=json", *options), object_hook=_node)
    return list(document["blocks"])


def pandoc_bytes(blocks: list[Node], *options: str) -> bytes:
    """Convert a tree. A warning means that something would be lost, so it is an error."""
    try:
        result = subprocess.run(
            [str(_PROGRAM), *_OPTIONS, *options],
            input=json.dumps({"pandoc-api-version": _API, "meta": {}, "blocks": blocks}).encode(),
            capture_output=True,
            cwd=Path(__file__).parent,  # where the Lua filters are
            env={**os.environ, "SOURCE_DATE_EPOCH": "315532800"},  # a zip file's earliest date
        )
    except OSError as error:
        raise _broken(error.strerror) from None
    if not 0 <= result.returncode < 126:  # the system stopped it; pandoc's own statuses are lower
        raise _broken(f"status {result.returncode}")
    if result.returncode:
        said = result.stderr.decode(errors="replace").removeprefix("[WARNING] ")
        cause, _, _ = said.partition(", rendering as TeX")
        complaint = " ".join(cause.split())
        raise Unprintable(f"{complaint[:160]}; correct it, or write it in plainer Markdown and TeX")
    return result.stdout


def _broken(cause: str | None) -> ValueError:
    return ValueError(
        f"printing needs pandoc, but {_PROGRAM} cannot start or was stopped ({cause}); "
        "reinstall the package pypandoc-binary for this computer's processor"
    )


def _node(fields: dict[str, object]) -> dict[str, object]:
    return Node(fields) if "t" in fields else fields
