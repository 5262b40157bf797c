"""Markdown and HTML as JupyterLab shows them, turned into pandoc's tree with nothing lost."""

import html
import re
import warnings
from collections.abc import Callable, Iterable
from functools import partial

from hatpaper import PrintWarning
from hatpaper.reading.formulas import Formulas, replace_formulas
from hatpaper.reading.grid import is_hidden, lay_out
from hatpaper.reading.markers import marker, replace_markers, split_at_markers
from hatpaper.reading.pandoc import Unprintable, pandoc_tree
from hatpaper.reading.tree import Node, attributes, node, rewrite

Text = tuple[str, str]  # "markdown" or "html", and the source

_UNSEEN = re.compile(r"<!--.*?-->|<style\b.*?</style>", re.DOTALL | re.IGNORECASE)
_STYLING = re.compile(r"</?(p|center|font|big|style|section|article|body|html)\b", re.IGNORECASE)
# Not a div with a class, whose style is how a handout's part looks in JupyterLab.
_COLOURED = re.compile(
    r"#T_\w+[^{}<]*\{\s*\w|<t[dr]\b[^>]*font-weight"
    r"|<(?:mark\b|(?!div class)\w+\s[^<>]*color\s*[:=])"
)
_SIZE = r"(\d+(?:\.\d+)?)\s*(px|%|em|mm|cm|in|pt|)"
_PIXELS = {"em": 16, "mm": 96 / 25.4, "cm": 96 / 2.54, "in": 96, "pt": 96 / 72}
_SETTINGS = ("count", "pitch", "widths", "across", "sheet")  # those of a handout's parts


class Reader:
    """Reads all the texts of a document at once, since each run of pandoc costs time."""

    def __init__(self, texts: Iterable[Text]) -> None:
        self._found: list[re.Match[str]] = []
        self._tex: list[str] = []
        distinct = list(dict.fromkeys(texts))
        sources = [
            node("CodeBlock", attributes(kind), replace_formulas(source, partial(self._lift, kind)))
            for kind, source in distinct
        ]
        parsed = pandoc_tree(sources, "--lua-filter=read.lua")
        self._trees = {text: tree.body for text, tree in zip(distinct, parsed, strict=True)}
        self._formulas = Formulas(self._found, self._tex)

    def blocks(self, text: Text, warn: Callable[[str], None] | None = None) -> list[Node]:
        warn = warn or partial(warnings.warn, category=PrintWarning)
        _, source = text
        if _COLOURED.search(source):
            warn("its colours and highlights are not printed; mark words or cells with **bold**")
        return _paragraphs(rewrite(self._trees[text], partial(self._restore, warn)))

    def _lift(self, kind: str, match: re.Match[str]) -> str:
        tex = match[match.lastgroup or 0]
        if "> " + match[0] in match.string:  # within a quotation
            tex = re.sub(r"\n *> ", "\n", tex)
        self._found.append(match)
        self._tex.append(html.unescape(tex) if kind == "html" else tex)
        return marker(str(len(self._found) - 1))

    def _restore(self, warn: Callable[[str], None], item: Node) -> list[Node] | None:
        if item.kind == "Str":
            return self._with_formulas(item.text, warn)
        if item.kind in ("Code", "CodeBlock"):
            item.text = self._as_typed(item.text)
        if item.kind in ("Link", "Image"):
            item.address, item.tooltip = self._as_typed(item.address), self._as_typed(item.tooltip)
        if item.kind in ("RawBlock", "RawInline"):
            tag = _UNSEEN.sub("", item.text).strip()
            if tag and not _STYLING.match(tag):
                raise Unprintable(f"the HTML {tag[:40]!r} cannot be printed; write it as Markdown")
            return []
        if item.kind == "Para" and not item.body:  # it held only definitions
            return []
        if item.kind == "Table":
            lay_out(item)
        if item.kind == "Div":
            item.body = _paragraphs(item.body)
        if item.has("attributes"):
            if is_hidden(item.settings):
                return []
            # A page that stands alone runs no script, and has its own style.
            if item.kind == "Image":
                item.pairs = _size(item.settings)
            else:
                item.pairs = [[name, value] for name, value in item.pairs if name in _SETTINGS]
        return None

    def _with_formulas(self, text: str, warn: Callable[[str], None]) -> list[Node]:
        inlines = []
        for letters, number in split_at_markers(text):
            if letters:
                inlines.append(node("Str", letters))
            if number is not None:
                inlines += self._formulas.inlines(int(number), warn)
        return inlines

    def _as_typed(self, text: str) -> str:
        return replace_markers(text, lambda number: self._found[int(number)][0])


def _paragraphs(blocks: list[Node]) -> list[Node]:
    """HTML's bare text as paragraphs, or else what follows would join its line."""
    return [node("Para", block.body) if block.kind == "Plain" else block for block in blocks]


def _size(settings: dict[str, str]) -> list[list[str]]:
    """A picture's width, or else its height, in pixels or per cent."""
    for side in "width", "height":
        styled = re.search(rf"(?<![\w-]){side}\s*:\s*{_SIZE}", settings.get("style", ""))
        found = styled or re.fullmatch(_SIZE, settings.get(side, "").strip())
        if not found:
            continue
        length, unit = float(found[1]), found[2]
        if unit != "%":
            return [[side, f"{length * _PIXELS.get(unit, 1):g}px"]]
        if side == "width":  # a page has no height to take a share of
            return [[side, f"{length:g}%"]]
    return []
