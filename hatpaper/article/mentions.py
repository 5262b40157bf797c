"""How prose names a statement, a table, a figure or a section, and what each is labelled."""

import re
from collections.abc import Iterator
from typing import NamedTuple

STATEMENTS = ("Theorem", "Lemma", "Proposition", "Corollary", "Definition", "Conjecture")

_NUMBER = r"\d+(?:\.\d+)?(?![\w%]|[.,]\d)"
# What opens a statement or a caption, in bold.
NAME = re.compile(rf"({'|'.join(STATEMENTS)}|Table|Figure)\s({_NUMBER})(?=[.:]|\s\(|$|\*)")

_KIND = rf"(?i:{'|'.join(STATEMENTS)}|Section)|Table|Figure"
_AND = r"(?:,\s|,?\s(?:and|or|to)\s|[-\N{EN DASH}])"
_MENTION = re.compile(
    rf"\b(?P<one>{_KIND})\s{_NUMBER}"
    rf"|\b(?P<several>(?:{_KIND})s|[Cc]orollaries)\s{_NUMBER}(?:{_AND}{_NUMBER})*"
)
# "His Theorem 2" and "Table 1 of the report" belong to other works.
_OWNER_BEFORE = re.compile(r"(\b(his|her|its|their)|\w['\u2019]s|s['\u2019])\s$", re.IGNORECASE)
_OWNER_AFTER = re.compile(rf"\sof\s(?!{_KIND})([A-Z]|van\b|his\b|her\b|their\b|the (report|paper))")


class Mention(NamedTuple):
    start: int
    end: int
    label: str


def label_of(kind: str, number: object) -> str:
    return f"{kind.lower()}-{number}"


def mentions(text: str) -> Iterator[Mention]:
    """Each mention in plain text. "Sections 1 to 4" holds two: "Sections 1" and "4"."""
    for found in _MENTION.finditer(text):
        before = text[max(0, found.start() - 8) : found.start()]
        if _OWNER_BEFORE.search(before) or _OWNER_AFTER.match(text, found.end()):
            continue
        kind = found["one"] or found["several"].replace("ies", "ys").removesuffix("s")
        for index, number in enumerate(re.compile(_NUMBER).finditer(text, *found.span())):
            start = number.start() if index else found.start()
            yield Mention(start, number.end(), label_of(kind, number[0]))
