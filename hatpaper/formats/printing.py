"""How a handout is printed: the teacher's choices, and the words around each page."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from hatlib.views.wording import translate

FORMATS = ("pdf", "docx", "ipynb")
MOST_VARIANTS = 100
FONT_SIZES = 8, 36


class Paper(NamedTuple):
    width: float  # in mm
    height: float
    font_size: float  # at which the pages break where their author meant


PAPERS = {"a4": Paper(210, 297, 12), "letter": Paper(215.9, 279.4, 12), "a3": Paper(297, 420, 17)}


@dataclass(frozen=True)
class Printing:
    variants: int = 1
    title: str = ""
    paper: str = "a4"
    font: Path | None = None
    font_size: float | None = None
    formats: tuple[str, ...] = ("pdf",)
    name: str = ""  # of the files

    def size(self, is_key: bool) -> float:
        """Of the text, in points. A key is set a little smaller, unless a size was asked for."""
        if self.font_size:
            return self.font_size
        usual = PAPERS[self.paper].font_size
        return 0.875 * usual if is_key else usual

    @property
    def zoom(self) -> float:
        """By how much pictures and room to write grow with the type."""
        return self.size(is_key=False) / PAPERS["a4"].font_size

    @property
    def crowding(self) -> float:
        """How much larger the type is than the paper was meant for."""
        return self.size(is_key=False) / PAPERS[self.paper].font_size


class Frame(NamedTuple):
    """All that is printed around one variant of one side, as plain text."""

    is_key: bool
    title: str
    badge: str
    footer: str
    name: str
    date: str
    page: str  # with the fields {{page}} and {{pages}}
    language: str


def frame(
    words: Mapping[str, str], title: str, is_key: bool, number: int | None, settings: str
) -> Frame:
    def said(english: str, **values: object) -> str:
        # The table lists these in small letters, so that replacing "Name" everywhere works too.
        listed = english.lower() if english.lower() in words else english
        return translate(words, listed, **values)

    def joined(*parts: str) -> str:
        return " · ".join(part for part in parts if part)

    variant = said("Variant {{n}}", n=number) if number else ""
    return Frame(
        is_key,
        title,
        badge=joined(said("Teacher's key") if is_key else "", variant),
        footer=joined(said("Key") if is_key else "", variant, settings),
        name=said("Name"),
        date=said("Date"),
        page=said("Page {{page}} of {{pages}}"),
        language=words.get("language code", "en-GB"),
    )
