"""The works that the notebooks cite. Each stands once, as CSL JSON, in references.json."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from hatlib import __version__
from hatlib.files import read_text
from hatlib.folders import NOTEBOOKS
from hatlib.inputs import quote, read_choice
from hatlib.views.markdown import Text, escape

Work = Mapping[str, Any]

THIS_PAPER: Work = {
    "id": "hatpaper2026",
    "type": "document",
    "author": [{"literal": "The hat-paper contributors"}],
    "title": "Hats and Clues: How a Team Acts on Partial Information",
    "genre": f"Version {__version__}",
    "issued": {"date-parts": [[2026]]},
}

_MONTHS = "January February March April May June July August September October November December"


@dataclass(frozen=True, repr=False)
class Sources(Text):
    """A list of works, whose entries travel in the output's metadata for the exporter."""

    works: tuple[Work, ...] = ()

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, str], dict[str, object]]:
        return {"text/markdown": self.markdown}, {"references": self.works}


def known_works(notes: bool = True) -> dict[str, Work]:
    works = [*json.loads(read_text(NOTEBOOKS / "references.json")), THIS_PAPER]
    return {work["id"]: work if notes else without_note(work) for work in works}


def without_note(work: Work) -> Work:
    return {field: value for field, value in work.items() if field != "note"}


def sources(*works: str | Work, notes: bool = False) -> Text:
    """A notebook's sources: keys of references.json, or CSL JSON entries of your own.

    `notes` is for our own notebooks: it adds how much of each work we read.
    """
    known = known_works(notes)
    entries = tuple(
        known[read_choice(work, "reference", known)] if isinstance(work, str) else _checked(work)
        for work in works
    )
    return Sources("\n".join(f"- {describe(entry)}" for entry in entries), works=entries)


def describe(work: Work) -> str:
    """A work as a line of Markdown."""
    journal = escape(work.get("container-title", ""))
    volume = escape(work.get("volume", ""))
    if "issue" in work:
        volume += f"({escape(work['issue'])})"
    parts = [
        escape(_authors(work)),
        f"*{escape(work['title'])}*" if "title" in work else "",
        escape(work.get("genre", "")),
        f"{journal} {volume}".strip(),
        escape(str(work.get("page", "")).replace("-", "\N{EN DASH}")),
        escape(work.get("publisher", "")),
        escape(work.get("number", "")),
        escape(_date(work)),
    ]
    line = ", ".join(filter(None, parts)) + "."
    if address := address_of(work):
        line += f" <{address}>"
    if "note" in work:
        line += f" ({escape(work['note'])})"
    return line


def address_of(work: Work) -> str:
    by_doi = f"https://doi.org/{work['DOI']}" if "DOI" in work else ""
    return str(work.get("URL") or by_doi)


def listed(names: Sequence[str]) -> str:
    if len(names) < 2:
        return "".join(names)
    return f"{', '.join(names[:-1])} and {names[-1]}"


def _checked(work: object) -> Work:
    if not isinstance(work, Mapping) or not isinstance(work.get("id"), str):
        raise ValueError(f"the source {quote(work)} is neither a key nor a CSL entry with an id")
    try:
        describe(work)
    except (AttributeError, LookupError, TypeError, ValueError):
        raise ValueError(
            f"the source {quote(work['id'])} is not CSL JSON; write its author as "
            '[{"given": "T.", "family": "Ebert"}] and issued as {"date-parts": [[1998]]}'
        ) from None
    return {"type": "document", **work}


def _authors(work: Work) -> str:
    order = "literal", "given", "dropping-particle", "non-dropping-particle", "family"
    names = [
        " ".join(person[part] for part in order if person.get(part))
        for person in work.get("author", ())
    ]
    return listed(names)


def _date(work: Work) -> str:
    if "issued" not in work:
        return ""
    parts = list(work["issued"]["date-parts"][0])
    if len(parts) > 1:
        parts[1] = _MONTHS.split()[int(parts[1]) - 1]
    return " ".join(map(str, reversed(parts)))
