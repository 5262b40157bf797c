"""Text for notebooks. All of it is Markdown, which nbval compares and the exporter typesets."""

import base64
import html
import re
from dataclasses import dataclass
from typing import TypedDict

_NO_TEX = r"(?:[^$\\]|\\[^$a-zA-Z])*"
_LEADING_SIGN = rf"\$[-+.]?\d{_NO_TEX}"  # of a price, and the text up to the next sign
_TRAILING_SIGN = rf"(?<=\d)\$[\s,.;)/–-]{_NO_TEX}"
_OPENING_SIGN = r"[\s(]\$(?:[\w\\$(]|[-+.]\d)"  # it begins a word, so it closes no formula
_PRICES = [
    rf"{_LEADING_SIGN}\$\d",  # $5 or $10
    rf"{_TRAILING_SIGN}\d\$",  # 5$ or 10$
    rf"(?:{_LEADING_SIGN}|{_TRAILING_SIGN}){_OPENING_SIGN}",  # $5 for $x$
    r"(?<=\()\$\)",  # Stake ($)
]
_END_OF_TEXT = r"\n[ ]*\n|</[a-z]+>"  # a blank line, or the end of an element of HTML
_TEX = rf"(?>\\text\{{[^{{}}\n]*\}}|\\[\s\S]|(?!{_END_OF_TEXT})[^$\\])+"
# As in JupyterLab, a formula runs from one dollar sign to the next. Prices are the one exception.
FORMULA = rf"(?!{'|'.join(_PRICES)})\$(?P<tex>{_TEX})\$"
_MARKUP = re.compile(
    rf"""\\(?P<escaped>[!-/:-@[-`{{-~]) | (?P<ticks>`+)(?P<code>.+?)(?P=ticks)
      | (?P<double>\$)?{FORMULA}(?(double)\$)
      | (?P<entity>&\#?\w+;) | <(?P<address>\w+[:@][^\s<>]+)> | (?P<tag></?[a-z]+(?:\s[^<>]*)?/?>)
      | !?\[(?P<linked>(?:\\.|[^]\\])*)\]\((?:[^()]|\([^()]*\))*\)
      | (?<![^\W_])(?P<mark>\*\*|__|~~|\*|(?<!_)_)(?P<marked>(?!\s)(?:\\.|[^\\])+?)
        (?<!\s)(?P=mark)(?![\w*])""",
    re.VERBOSE,
)


class NamedTable(TypedDict):
    """What an output's metadata holds of a table, from which its files are written."""

    name: str
    number: str
    caption: str
    align: str
    cells: list[list[str]]  # Markdown, with the headers first
    csv: str


@dataclass(frozen=True, repr=False)
class Text:
    markdown: str
    tables: tuple[NamedTable, ...] = ()

    def __str__(self) -> str:
        return self.markdown

    def __repr__(self) -> str:
        return "<Markdown>"

    def _repr_markdown_(self) -> str:
        return self.markdown

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, str], dict[str, object]]:
        return {"text/markdown": self.markdown}, {"tables": self.tables} if self.tables else {}


def say(*paragraphs: object) -> Text:
    """Paragraphs of Markdown, or tables, or results that have a notebook display."""
    tables = (each for part in paragraphs if isinstance(part, Text) for each in part.tables)
    return Text("\n\n".join(map(markdown_of, paragraphs)), tuple(tables))


def escape(text: object) -> str:
    """A user's text, made safe to stand in Markdown as itself."""
    plain = re.sub(r"([\\`*_{}\[\]()#+\-.!|~^@<>&\"'=:])", r"\\\1", " ".join(str(text).split()))
    return plain.replace("$", "&#36;")  # JupyterLab looks for maths before it reads escapes


def without_markup(markdown: str) -> str:
    """The words that a line of Markdown shows. A formula keeps its TeX, and 2*p*q its stars."""

    def words(found: re.Match[str]) -> str:
        kind = found.lastgroup or ""
        if kind == "tag":
            return " " if found[0].startswith("<br") else ""
        if kind == "entity":
            return html.unescape(found[0])
        if kind in ("linked", "marked"):
            return without_markup(found[kind])
        return found[kind].strip() if kind == "tex" else found[kind]

    return _MARKUP.sub(words, markdown)


def data_uri(media_type: str, content: bytes) -> str:
    """An address that holds the file itself, so that a page needs no other."""
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def markdown_of(value: object) -> str:
    display = getattr(value, "_repr_markdown_", None)
    return str(display() if display else value)
