"""What a cell puts on the page: texts still to be read, and blocks that are ready."""

from __future__ import annotations

import base64
import json
import mimetypes
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from hatlib.views.markdown import data_uri
from hatpaper.reading.artists import is_left_by_plotting
from hatpaper.reading.markup import Text
from hatpaper.reading.pandoc import Unprintable
from hatpaper.reading.tree import Node, attributes, div, node, words
from hatpaper.running.notebook_file import tags

if TYPE_CHECKING:
    from nbformat import NotebookNode

PICTURES = {"image/svg+xml": "svg", "image/png": "png", "image/jpeg": "jpg", "image/gif": "gif"}
CAPTION_FOLLOWS = div("caption-follows", [])

_TEXTS = {"text/markdown": "markdown", "text/html": "html", "text/latex": "markdown"}
# Colours, and whatever a carriage return has written over, such as a progress bar's past.
_TERMINAL_CODES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[^\n]*\r(?!\n|$)|[\r\a\b]")
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]{6,}(?=>)")  # as in <function f at 0x7f3a2c>
_FRONT_MATTER = re.compile(r"\s*---[ ]*\n[\w-]+:.*?\n---[ ]*(\n|$)", re.DOTALL)
_CELL_OPTION = re.compile(r"\s*# ?\| *[\w.-]+:")
_PAGE_BREAK = re.compile(r"\\(newpage|clearpage|pagebreak)\s*")


def contents(cell: NotebookNode, warn: Callable[[str], None]) -> Iterator[Text | Node]:
    given = set(tags(cell))
    options = _CELL_OPTION if cell.cell_type == "code" else _FRONT_MATTER
    if options.match(cell.source) and "remove-cell" not in given:
        warn("Quarto's options are not read; use a heading, and tags such as remove-output")
    if cell.cell_type == "markdown":
        yield "markdown", cell.source
    elif given & {"remove-cell", "remove-output"}:
        return
    elif cell.cell_type == "raw":
        yield from _raw(cell, warn)
    else:
        should_have_run = cell.source.strip() and "skip-execution" not in given
        if should_have_run and cell.get("execution_count") is None:
            raise Unprintable("it has not been run; run the whole notebook and save it")
        yield from _outputs(cell, warn)


def stored_picture(kind: str, content: str) -> str:
    """The address of a picture in a notebook, which holds SVG as it is and the rest in base 64."""
    if content.lstrip().startswith("<"):
        return data_uri(kind, content.encode())
    return f"data:{kind};base64,{''.join(content.split())}"


def picture_beside(address: str, folder: Path) -> dict[str, str]:
    """The file at a picture's address, as a notebook would hold it; empty if there is none."""
    path = folder / unquote(address)
    kind = mimetypes.guess_type(path.name)[0] or ""
    if ":" in address or not kind.startswith("image/") or not path.is_file():
        return {}
    return {kind: base64.b64encode(path.read_bytes()).decode()}


def embed_picture(cell: NotebookNode, folder: Path, item: Node) -> None:
    """Put a picture's bytes in place of its address, so that the page needs no other file."""
    if item.kind != "Image":
        return
    address = unquote(item.address)
    if address.startswith(tuple(f"data:{kind};base64," for kind in PICTURES)):
        return
    attached = cell.get("attachments", {}).get(address.removeprefix("attachment:"), {})
    found = attached or picture_beside(item.address, folder)
    kind = next((kind for kind in PICTURES if kind in found), None)
    if kind is None:
        raise Unprintable(
            f"the picture {address[:60]!r} is not a PNG, JPEG, GIF or SVG file beside the "
            "notebook; paste it into the cell"
        )
    item.address = stored_picture(kind, found[kind])


def _outputs(cell: NotebookNode, warn: Callable[[str], None]) -> Iterator[Text | Node]:
    for output in cell.get("outputs", []):
        if output.output_type == "error":
            if "raises-exception" not in tags(cell):
                raise Unprintable(
                    f"it stopped with {output.ename}; mend it and run the notebook again"
                )
            yield _verbatim(f"{output.ename}: {output.evalue}")
        elif output.get("name") == "stderr":
            warning = re.search(r"\w*Warning: .*", output.text)
            warn(f"left off the page: {warning[0][:100] if warning else 'its standard error'}")
        elif output.output_type == "stream":
            yield _verbatim(output.text)
        elif output.data and not is_left_by_plotting(output, cell):
            yield from _display(output.data, output.get("metadata", {}))


def _raw(cell: NotebookNode, warn: Callable[[str], None]) -> Iterator[Text | Node]:
    kind = cell.metadata.get("raw_mimetype") or cell.metadata.get("format") or "text/plain"
    if _FRONT_MATTER.fullmatch(cell.source.strip()):
        return
    if _PAGE_BREAK.fullmatch(cell.source.strip()):
        yield div("page-break", [], sheet="0")
    elif kind == "text/markdown":
        yield "markdown", cell.source
    elif kind in ("text/plain", "-"):
        yield _verbatim(cell.source)
    elif cell.source.strip():
        warn(f"a raw {kind} cell is skipped; make it a Markdown cell to print it")


def _display(data: dict[str, Any], metadata: dict[str, Any]) -> Iterator[Text | Node]:
    kinds = PICTURES if "figure" in metadata else [*_TEXTS, *PICTURES]
    kind = next((kind for kind in kinds if kind in data), None)
    others = sorted(set(data) - {"text/plain"})
    if "caption_of" in metadata:
        yield CAPTION_FOLLOWS
    if kind in _TEXTS:
        yield _TEXTS[kind], data[kind]
    elif kind:
        about, size = metadata.get("figure", {}), metadata.get(kind, {})
        width = {"width": f"{size['width']}px"} if "width" in size else {}
        target = [stored_picture(kind, data[kind]), ""]
        picture = node("Image", attributes(**width), words(about.get("alt", "")), target)
        yield div("figure" if about else "picture", [node("Plain", [picture])])
    elif "application/json" in data:
        yield _verbatim(json.dumps(data["application/json"], indent=1, ensure_ascii=False))
    elif "widget" in metadata or any("widget" in other for other in others):
        raise Unprintable("a widget cannot be printed; tag its cell remove-output, or show text")
    elif others:
        raise Unprintable(f"its {others[0]} output cannot be printed; show a picture or text")
    else:
        yield _verbatim(data["text/plain"])


def _verbatim(text: str) -> Node:
    shown = _ADDRESS.sub("", _TERMINAL_CODES.sub("", text))
    return node("CodeBlock", attributes(), shown.rstrip())
