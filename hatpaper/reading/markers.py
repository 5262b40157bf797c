"""Markers: notes of ours that travel inside a text, as through pandoc, and are found again.

A marker is spelt in Unicode's noncharacters, which are set apart for a program's inner use. They
mean nothing in Markdown, HTML or TeX, and no writing has them, so a user's text stays text.
"""

import re
from collections.abc import Callable

MARKER_LETTERS = "\ufdd0-\ufde0"  # for a character class of a regular expression

_HEX = "0123456789abcdef"
_DIGITS = "".join(map(chr, range(0xFDD0, 0xFDE0)))
_END = "\ufde0"
_MARKER = re.compile(f"((?:[{_DIGITS}] ?)*){_END}")  # pandoc spaces out a formula's letters
_CHARACTER_REFERENCE = re.compile(r"&#0*(\d{5})(?!\d)|&#[xX]0*([0-9a-fA-F]{4})(?![0-9a-fA-F])")


def marker(note: str) -> str:
    return note.encode().hex().translate(str.maketrans(_HEX, _DIGITS)) + _END


def replace_markers(text: str, replacement: Callable[[str], str]) -> str:
    """The text with each marker replaced by what the function makes of its note."""
    return _MARKER.sub(lambda found: replacement(_note(found[1])), text)


def split_at_markers(text: str) -> list[tuple[str, str | None]]:
    """Each stretch of the text, with the note of the marker that ends it. The last has None."""
    parts = _MARKER.split(text)
    notes = [_note(digits) for digits in parts[1::2]]
    return list(zip(parts[::2], [*notes, None], strict=True))


def refuse_markers(text: str, place: str) -> None:
    """A user's text must not pass for a marker, be it typed out or written as &#xFDD0;."""
    references = _CHARACTER_REFERENCE.findall(text)
    referred_to = (int(decimal) if decimal else int(code, 16) for decimal, code in references)
    if found := re.search(f"[{MARKER_LETTERS}]", text + "".join(map(chr, referred_to))):
        raise ValueError(f"{place}: U+{ord(found[0]):04X} is a noncharacter; delete it")


def _note(digits: str) -> str:
    return bytes.fromhex(digits.replace(" ", "").translate(str.maketrans(_DIGITS, _HEX))).decode()
