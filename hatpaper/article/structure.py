"""What turns notebook prose into a paper: numbered headings, statements, captions, solutions."""

import re
from collections.abc import Mapping

from hatlib.views.markdown import NamedTable
from hatpaper.article.crosslinks import Section
from hatpaper.article.mentions import NAME, STATEMENTS, label_of
from hatpaper.reading.links import CELL, LOCAL, labels
from hatpaper.reading.tree import (
    SPACE,
    Node,
    attributes,
    descendants,
    div,
    joined,
    node,
    plain,
    rewrite,
    role,
    span,
    words,
)

_READ_ROLES = {"named-table", "page-break", "pass", "picture", "solution", "summary"}
_EXERCISE = re.compile(r"(?:Exercise )?(\d+)(?:\.(?!\d)|$| \()")


class Article:
    """Takes the sections' cells in order, and keeps the counts that run through all of them."""

    def __init__(self) -> None:
        self.sections: list[Section] = []
        self._labels: set[str] = set()
        self._figures = self._subsection = 0
        self._exercise = ""

    def start_section(self, file: str, number: int, title: list[Node]) -> Node:
        self.sections.append(Section(file, number, label_of("section", number)))
        self._subsection, self._exercise = 0, ""
        return heading(1, title, self._claim("section", number), str(number))

    def arrange(self, blocks: list[Node], tables: Mapping[str, NamedTable]) -> list[Node]:
        """One cell's blocks as they stand in the paper. `tables` are its own, by number."""
        rest = rewrite(blocks, lambda item: item.body if role(item) == "named-table" else None)
        result: list[Node] = []
        while rest:
            block = rest.pop(0)
            name = _name(block)
            if block.kind == "Header":
                result.append(self._subheading(block))
            elif role(block) == "figure":
                result.append(self._figure(block))
            elif name and name[1] == "Table" and rest and rest[0].kind == "Table":
                result.append(self._table(block, rest.pop(0), name[2], tables.get(name[2])))
            elif name and name[1] in STATEMENTS:
                result.append(self._statement(block, rest, name[1], name[2]))
            elif _opens_proof(block):
                result.append(_proof(block, rest))
            elif role(block) == "solution" and self._exercise and _is_answer(block):
                result.append(self._solution(block))
            else:
                if exercise := _EXERCISE.match(_opening(block, "Strong")):
                    self._exercise = exercise[1]
                result.append(block)
        return result

    def anchor(self, cell_id: str, blocks: list[Node]) -> list[Node]:
        """What a link to this cell needs in front of it. Its own anchors become targets too."""
        targets, label = self.sections[-1].targets, self.sections[-1].local(CELL + cell_id)
        anchor = [] if label in targets else [div("anchor", [], label)]
        targets |= {each: each for each in labels(anchor + blocks) if each.startswith(LOCAL)}
        return anchor

    def _claim(self, kind: str, number: object) -> str:
        """A label that nothing else has, since two notebooks may each have a Table 1."""
        label = asked = label_of(kind, number)
        while label in self._labels:
            label += "-again"
        self._labels.add(label)
        self.sections[-1].targets.setdefault(asked, label)
        return label

    def _subheading(self, header: Node) -> Node:
        section, label, number = self.sections[-1], header.label, ""
        if header.level <= 2 and plain(header) != "Sources":
            self._subsection += 1
            self._exercise = ""
            number = f"{section.number}.{self._subsection}"
            label = self._claim("section", number)
        for name in filter(None, (header.label, section.local(plain(header)))):
            section.targets.setdefault(name, label)
        return heading(2 if number else max(header.level, 3), header.body, label, number)

    def _figure(self, figure: Node) -> Node:
        picture, *caption = figure.body
        lines = [line.body for line in descendants(caption) if line.kind in ("Para", "Plain")]
        text = joined(lines, SPACE)
        name = NAME.match(plain(text[:1]))
        if not name:
            self._figures += 1
        number = name[2] if name else str(self._figures)
        if name or plain(text[:1]) == "Figure.":
            text = text[2:]
        lead = span("name", [node("Strong", words(f"Figure {number}."))])
        numbered = div("caption", [node("Plain", [lead, SPACE, *text])])
        return div("figure", [picture, numbered], self._claim("figure", number), number=number)

    def _table(self, title: Node, grid: Node, number: str, saved: NamedTable | None) -> Node:
        files = {"name": saved["name"], "csv": saved["csv"]} if saved else {}
        caption = div("table-caption", [node("Plain", _named(title))])
        label = self._claim("table", number)
        return div("captioned", [caption, grid], label, number=number, **files)

    def _statement(self, opening: Node, rest: list[Node], kind: str, number: str) -> Node:
        blocks = [node("Para", _named(opening))]
        while rest and _continues(blocks, rest):
            blocks.append(rest.pop(0))
        return div("statement", blocks, self._claim(kind, number), kind=kind, number=number)

    def _solution(self, solution: Node) -> Node:
        section = self.sections[-1].number
        label = self._claim("solution", f"{section}.{self._exercise}")
        return div("solution", solution.body, label, exercise=self._exercise, section=str(section))


def without_foreign_roles(blocks: list[Node]) -> list[Node]:
    """An author's own HTML may use a class, such as "title", that means something else here."""

    def plainly(item: Node) -> None:
        if role(item) and role(item) not in _READ_ROLES:
            item.classes = []

    result = rewrite(blocks, plainly)
    for before, after in zip(blocks, result, strict=True):
        if _is_drawn_figure(before):
            after.classes = before.classes
    return result


def _is_drawn_figure(block: Node) -> bool:
    kinds = (item.kind for item in descendants(block))
    return role(block) == "figure" and list(kinds)[:3] == ["Div", "Plain", "Image"]


def heading(level: int, title: list[Node], label: str = "", number: str = "") -> Node:
    """Each format sets the number its own way."""
    return node("Header", level, attributes("", label, number=number), title)


def with_numbered_headings(blocks: list[Node]) -> list[Node]:
    def numbered(item: Node) -> None:
        if item.kind == "Header":
            if number := item.settings.get("number"):
                item.body = [node("Str", f"{number}\N{EN SPACE}"), SPACE, *item.body]
            item.pairs = []

    return rewrite(blocks, numbered)


def _opening(block: Node, kind: str) -> str:
    """The words in bold or in italics that begin a paragraph."""
    begun = block.kind == "Para" and block.body and block.body[0].kind == kind
    return plain(block.body[0]) if begun else ""


def _name(block: Node) -> re.Match[str] | None:
    return NAME.match(_opening(block, "Strong"))


def _named(paragraph: Node) -> list[Node]:
    """Its words, with the name that opens them marked, as that is no mention."""
    return [span("name", paragraph.body[:1]), *paragraph.body[1:]]


def _opens_proof(block: Node) -> bool:
    return (_opening(block, "Emph") or _opening(block, "Strong")).startswith("Proof")


def _proof(opening: Node, rest: list[Node]) -> Node:
    """A proof runs to its ∎. One that goes on into another cell stays as it is written."""
    blocks = [opening, *rest]
    for count, block in enumerate(blocks, 1):
        if block.kind == "Header" or _name(block):
            break
        if plain(block).endswith("∎"):
            del rest[: count - 1]
            return div("proof", blocks[:count])
    return opening


def _is_answer(folded: Node) -> bool:
    summary = plain([part for part in folded.body if role(part) == "summary"])
    return bool(re.search("solution|answer", summary, re.IGNORECASE))


def _continues(statement: list[Node], rest: list[Node]) -> bool:
    """Whether the next block belongs to a statement, which runs to its proof or its full stop."""
    if _opens_proof(rest[0]) or _name(rest[0]) or rest[0].kind == "Header":
        return False
    if any(map(_opens_proof, rest[:3])):
        return True
    finished = re.search(r"[.?∎](\s*\\end\{\w+\})?$", plain(statement))
    return not finished or rest[0].kind.endswith(("List", "Table"))
