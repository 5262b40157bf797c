"""Pandoc's JSON tree: building it, walking it, and reading its nodes by name."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Generic, NamedTuple, TypeVar

Value = TypeVar("Value")

# What pandoc's positional contents mean. Any other kind of node holds just a body.
_FIELDS = {
    "Str": ["text"],
    "Code": ["attributes", "text"],
    "CodeBlock": ["attributes", "text"],
    "Math": ["mode", "text"],
    "RawInline": ["format", "text"],
    "RawBlock": ["format", "text"],
    "Quoted": ["marks", "body"],
    "Cite": ["citations", "body"],
    "Span": ["attributes", "body"],
    "Div": ["attributes", "body"],
    "Link": ["attributes", "body", "target"],
    "Image": ["attributes", "body", "target"],
    "Header": ["level", "attributes", "body"],
    "Figure": ["attributes", "caption", "body"],
    "BulletList": ["entries"],
    "OrderedList": ["numbering", "entries"],
    "Table": ["attributes", "caption", "columns", "head", "bodies", "foot"],
}


class _Field(Generic[Value]):
    """One of a node's contents, or the part of it at `path`."""

    def __init__(self, name: str, *path: int) -> None:
        self._name, self._path = name, path

    def __get__(self, item: "Node", owner: type) -> Value:
        holder, key = self._place(item)
        value: Value = holder[key]
        return value

    def __set__(self, item: "Node", value: Value) -> None:
        holder, key = self._place(item)
        holder[key] = value

    def _place(self, item: "Node") -> tuple[Any, Any]:
        if not item.has(self._name):
            raise AttributeError(f"a {item.kind} has no {self._name}")
        names = _FIELDS.get(item.kind, ["body"])
        steps: list[str | int] = ["c", *self._path]
        if len(names) > 1:  # a lone field is the contents, and several are a list
            steps.insert(1, names.index(self._name))
        holder: Any = item
        for step in steps[:-1]:
            holder = holder[step]
        return holder, steps[-1]


class Node(dict[str, Any]):
    """A node as pandoc's JSON has it. Each field can be read and assigned."""

    body = _Field[list["Node"]]("body")  # its blocks or inlines; a picture's alt text
    text = _Field[str]("text")
    format = _Field[str]("format")  # of raw text
    mode = _Field["Node"]("mode")  # InlineMath or DisplayMath
    level = _Field[int]("level")
    label = _Field[str]("attributes", 0)
    classes = _Field[list[str]]("attributes", 1)
    pairs = _Field[list[list[str]]]("attributes", 2)
    address = _Field[str]("target", 0)
    tooltip = _Field[str]("target", 1)
    entries = _Field[list[list["Node"]]]("entries")  # a list's items, each a list of blocks
    start = _Field[int]("numbering", 0)
    caption = _Field[list["Node"]]("caption", 1)
    _columns = _Field[list[Any]]("columns")
    _head = _Field[list[Any]]("head", 1)
    _bodies = _Field[list[Any]]("bodies")
    _foot = _Field[list[Any]]("foot", 1)

    @property
    def kind(self) -> str:
        return str(self["t"])

    def has(self, field: str) -> bool:
        return "c" in self and field in _FIELDS.get(self.kind, ["body"])

    @property
    def settings(self) -> dict[str, str]:
        return {pair[0]: pair[1] for pair in self.pairs}

    @property
    def displayed(self) -> bool:
        """Whether this is a formula on a line of its own."""
        return self.kind == "Math" and self.mode.kind == "DisplayMath"

    @property
    def alignments(self) -> list[str]:
        """For each column of a table: left, right, center or default."""
        return [align.kind.removeprefix("Align").lower() for align, _ in self._columns]

    @property
    def head_rows(self) -> list[list["TableCell"]]:
        return _cells(self._head)

    @property
    def body_rows(self) -> list[list["TableCell"]]:
        rows = [row for _, _, head, rest in self._bodies for row in head + rest]
        return _cells(rows + self._foot)

    def give_row_headers(self) -> None:
        """Make a table's first column the header of each row, unless that would cut a cell."""
        spans_columns = any(cell.width > 1 for row in self.body_rows for cell in row)
        for body in self._bodies:
            body[1] = 0 if spans_columns else 1  # how many columns are headers


class TableCell(NamedTuple):
    attributes: list[Any]
    alignment: Node
    height: int
    width: int
    body: list[Node]  # the table's own list, so it can be changed in place


def _cells(rows: list[Any]) -> list[list[TableCell]]:
    return [[TableCell(*cell) for cell in cells] for _, cells in rows]


def node(kind: str, *content: Any) -> Node:
    if not content:
        return Node(t=kind)
    return Node(t=kind, c=content[0] if len(content) == 1 else list(content))


SPACE = node("Space")


def attributes(role: str = "", label: str = "", **settings: str) -> list[Any]:
    return [label, [role] if role else [], [list(pair) for pair in settings.items()]]


def div(role: str, blocks: list[Node], label: str = "", **settings: str) -> Node:
    return node("Div", attributes(role, label, **settings), blocks)


def span(role: str, inlines: list[Node], label: str = "", **settings: str) -> Node:
    return node("Span", attributes(role, label, **settings), inlines)


def role(item: Node) -> str:
    """The class of a Div or a Span, which says what part of the page it is."""
    return item.classes[0] if item.kind in ("Div", "Span") and item.classes else ""


def words(text: str) -> list[Node]:
    """Text that stays text."""
    return joined(([node("Str", word)] for word in text.split()), SPACE)


def joined(parts: Iterable[list[Node]], separator: Node) -> list[Node]:
    """The parts in a row, with the separator between each two."""
    result: list[Node] = []
    for index, part in enumerate(parts):
        if index > 0:
            result.append(separator)
        result += part
    return result


def link(inlines: list[Node], label: str) -> Node:
    return node("Link", attributes(), inlines, [f"#{label}", ""])


def rewrite(tree: list[Any], rule: Callable[[Node], list[Node] | None]) -> list[Any]:
    """A copy of the tree with each node, innermost first, replaced by what the rule returns."""
    result: list[Any] = []
    for child in tree:
        if isinstance(child, Node):
            item = Node(child)
            if isinstance(item.get("c"), list):
                item["c"] = rewrite(item["c"], rule)
            replacement = rule(item)
            result += [item] if replacement is None else replacement
        elif isinstance(child, list):
            result.append(rewrite(child, rule))
        else:
            result.append(child)
    return result


def descendants(tree: Any) -> Iterator[Node]:
    waiting = [tree]  # a stack, since each level of recursion would slow every node below it
    while waiting:
        item = waiting.pop()
        if isinstance(item, Node):
            yield item
            item = item.get("c")
        if isinstance(item, list):
            waiting += reversed(item)


def plain(tree: Any) -> str:
    """The words of a tree, without their formatting."""
    parts = []
    for item in descendants(tree):
        if item.kind in ("Str", "Code", "Math"):
            parts.append(item.text)
        elif item.kind in ("Space", "SoftBreak", "LineBreak", "Para", "Plain"):
            parts.append(" ")
    return "".join(parts).strip()
