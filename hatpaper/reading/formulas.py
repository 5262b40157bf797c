"""Finding the formulas in a text, and putting them in the TeX that pandoc converts faithfully."""

import itertools
import re
from collections.abc import Callable, Sequence

from hatlib.views.markdown import FORMULA
from hatpaper.reading.arrays import with_plain_arrays
from hatpaper.reading.old_tex import GROUP, INSIDE, modernised
from hatpaper.reading.pandoc import Unprintable, pandoc_tree
from hatpaper.reading.tree import Node, attributes, node, plain

_NOT_MARKDOWN = re.compile(
    rf"""^[ ]*(?P<fence>```+|~~~+)[^`\n]*$.*?(?:^[ ]*(?P=fence)|\Z)
      | (?P<ticks>`+)(?:(?!\n\n).)+?(?P=ticks)
      | \$\$(?P<display>.+?)\$\$ | \\\\\[(?P<brackets>.+?)\\\\\] | \\\\\((?P<parens>.+?)\\\\\)
      | {FORMULA}
      | (?P<environment>\\begin\{{(?P<name>[a-zA-Z]+\*?)\}}.*?\\end\{{(?P=name)\}})
      | (?P<bare>\\(?:eqref|ref|cite[pt]?(?:\[[^][]*\])?)\{{[^{{}}]+\}})
      | (?P<dollar>\\\\?\$) | (?P<escape>\\.)""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_NAME = r"\\[a-zA-Z]+"
_DEFINITION = re.compile(
    rf"""\\(?:(?:re)?newcommand|providecommand|DeclareMathOperator)\*?\s*
           (?:\{{\s*{_NAME}\s*\}}|{_NAME})\s*(?:\[[^]]*\]\s*)*(?:{GROUP}|{_NAME})
      | \\def\s*{_NAME}[\s\#\d]*{GROUP}
      | \\let\s*{_NAME}\s*=?\s*{_NAME}""",
    re.VERBOSE,
)
_LABEL = re.compile(r"\\label\s*\{([^{}]*)\}")
_TAG = re.compile(rf"\\tag(?P<star>\*)?\s*\{{(?P<text>{INSIDE})\}}")
_REFERENCE = re.compile(r"\\(?P<command>eqref|ref)\s*\{(?P<label>[^{}]*)\}")
_CITATION = re.compile(r"\\cite[pt]?(?:\[(?P<note>[^][]*)\])?\{(?P<keys>[^{}]+)\}")
_END_OF_LINE = re.compile(r"(\\\\|\\end\{(?:align|gather|eqnarray|equation|multline)\*?\})")
_NUMBERS_EACH_LINE = re.compile(r"\\begin\{(align|gather|eqnarray)\*?\}")
_COMMA_IN_A_NUMBER = re.compile(r"(?<=\d)\{,\}(?=\d)")


def replace_formulas(text: str, replacement: Callable[[re.Match[str]], str]) -> str:
    """Like JupyterLab, lift formulas out first, so that a | or * in one is not Markdown."""

    def replaced(found: re.Match[str]) -> str:
        if found.lastgroup in ("fence", "ticks", "escape"):
            return found[0]
        if found.lastgroup == "dollar":  # JupyterLab takes one backslash before it, or two
            return r"\$"
        return replacement(found)

    return _NOT_MARKDOWN.sub(replaced, text)


class Formulas:
    """The formulas of a document, in order, since a macro or a label reaches beyond its cell."""

    def __init__(self, found: Sequence[re.Match[str]], sources: Sequence[str]) -> None:
        self._found = found
        self._numbers: dict[str, str] = {}
        expanded = _expanded(sources)
        taken = {tag["text"] for tex in expanded for tag in _TAG.finditer(tex)}
        self._free = (str(number) for number in itertools.count(1) if str(number) not in taken)
        self._tex = [self._with_tags(tex) for tex in expanded]

    def inlines(self, index: int, warn: Callable[[str], None]) -> list[Node]:
        formula, tex = self._found[index], self._tex[index].strip()
        if citation := _CITATION.fullmatch(tex):
            warn(f"{tex} has no bibliography, so its key is printed")
            keys, note = citation["keys"], citation["note"]
            return [node("Str", f"[{keys}, {note}]" if note else f"[{keys}]")]
        if reference := _REFERENCE.fullmatch(tex):
            return [node("Str", self._number(reference))]
        inline = formula.lastgroup in ("tex", "parens")
        stands_alone = formula[0] == formula.string.strip()
        if stands_alone and tex.startswith("\\displaystyle"):  # as sympy shows a result
            inline, tex = False, tex.removeprefix("\\displaystyle")
        tex = _REFERENCE.sub(lambda reference: rf"\text{{{self._number(reference)}}}", tex)
        tex = _TAG.sub(_printed_tag, tex)
        tex = _COMMA_IN_A_NUMBER.sub(r"\\text{,}", tex)
        tex = with_plain_arrays(modernised(tex, warn), inline)
        mode = node("InlineMath" if inline else "DisplayMath")
        return [node("Math", mode, tex)] if tex.strip() else []

    def _with_tags(self, tex: str) -> str:
        """Each labelled line with a tag at its end: its own, or the next free number."""
        lines = _END_OF_LINE.split(tex)
        numbers_each_line = _NUMBERS_EACH_LINE.search(tex)
        for index, line in enumerate(lines):
            labels = _LABEL.findall(line)
            if not labels:
                continue
            lines[index] = _LABEL.sub("", line)
            if tag := _TAG.search(line if numbers_each_line else tex):
                number = tag["text"]
            else:
                number = self._numbers.get(labels[0]) or next(self._free)
                lines[index] += rf"\tag{{{number}}}"
            self._numbers.update(dict.fromkeys(labels, number))
        return "".join(lines)

    def _number(self, reference: re.Match[str]) -> str:
        number = self._numbers.get(reference["label"])
        if number is None:
            raise Unprintable(f"no equation has the label of {reference[0]}; add its \\label")
        return f"({number})" if reference["command"] == "eqref" else number


def _printed_tag(tag: re.Match[str]) -> str:
    text = tag["text"] if tag["star"] else f"({tag['text']})"
    return rf"\qquad\text{{{text}}}"


def _expanded(sources: Sequence[str]) -> list[str]:
    """Each formula without its definitions, and with the macros defined so far applied."""
    formulas: list[str] = []
    definitions: list[str] = []
    requests: dict[int, Node] = {}
    for index, tex in enumerate(sources):
        definitions += [re.sub(r"^\\new", r"\\renew", each) for each in _DEFINITION.findall(tex)]
        formulas.append(_DEFINITION.sub("", tex))
        if definitions and "\\" in formulas[-1]:
            source = "".join([*definitions, f"\\[{formulas[-1]}\n\\]"])
            requests[index] = node("CodeBlock", attributes("macros"), source)
    if requests:
        answers = pandoc_tree(list(requests.values()), "--lua-filter=read.lua")
        for index, answer in zip(requests, answers, strict=True):
            formulas[index] = plain(answer) or formulas[index]
    return formulas
