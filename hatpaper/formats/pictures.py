"""A picture of the tree as a file, and in the form that a format needs."""

import base64
import functools
import hashlib
import io
import tempfile
from pathlib import Path
from typing import NamedTuple

import typst

from hatpaper.reading.outputs import PICTURES
from hatpaper.reading.pandoc import Unprintable

_PPI = 300  # of a drawing that is made a bitmap
_PAGE = b"""#set document(date: none)
#set page(width: auto, height: auto, margin: 0pt)
#image("picture")"""


class Bitmap(NamedTuple):
    name: str
    content: bytes
    width: float  # on the page, in pixels of 96 to the inch
    height: float


def picture_file(address: str) -> tuple[str, bytes]:
    """A name, which equal pictures share, and the bytes that a picture's address holds."""
    kind, encoded = address.removeprefix("data:").split(";base64,")
    try:
        content = base64.b64decode(encoded)
    except ValueError:
        raise Unprintable("one of its pictures is cut short; paste it in again") from None
    return f"{hashlib.sha256(content).hexdigest()[:16]}.{PICTURES[kind]}", content


def converted(picture: bytes, kind: str, ppi: int = 144) -> bytes:
    """A picture of any kind as "pdf" or "png"."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "picture").write_bytes(picture)
        options = {"format": kind, "ppi": ppi, "pdf_standards": "1.5"}
        try:
            return bytes(typst.compile(_PAGE, root=folder, ignore_system_fonts=True, **options))
        except typst.TypstError as error:
            cause = error.message[:120]
            raise Unprintable(f"its image cannot be read ({cause}); paste it in again") from None


@functools.lru_cache(maxsize=32)
def as_bitmap(address: str) -> Bitmap:
    """A picture in a form that every word processor shows."""
    from PIL import Image

    name, content = picture_file(address)
    is_drawing = name.endswith(".svg")
    if is_drawing:
        name, content = name.replace(".svg", ".png"), converted(content, "png", _PPI)
    try:
        with Image.open(io.BytesIO(content)) as image:
            stated_ppi, _ = image.info.get("dpi", (0, 0))
            width, height = image.size
    except OSError:
        raise Unprintable("one of its pictures cannot be read; paste it in again") from None
    ppi = _PPI if is_drawing else (stated_ppi or 96)
    return Bitmap(name, content, width * 96 / ppi, height * 96 / ppi)
