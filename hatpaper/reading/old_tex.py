"""Older TeX that JupyterLab accepts and pandoc does not, in today's spelling."""

import re
from collections.abc import Callable, Container


def _balanced(depth: int) -> str:
    """A pattern for TeX whose braces are in pairs, nested up to this deep."""
    nested = rf"|\{{{_balanced(depth - 1)}\}}" if depth else ""
    return rf"(?:\\.|[^{{}}\\]{nested})*"


INSIDE = _balanced(8)  # what a group holds
GROUP = rf"\{{{INSIDE}\}}"
ARGUMENT = rf"\s*({GROUP}|\\[a-zA-Z]+|[^\s{{}}\\])"

_SWITCHES = {
    r"\rm": r"\mathrm",
    r"\bf": r"\mathbf",
    r"\it": r"\mathit",
    r"\cal": r"\mathcal",
    r"\sf": r"\mathsf",
    r"\tt": r"\mathtt",
}
_INFIXES = {
    r"\over": r"\frac{%s}{%s}",
    r"\choose": r"\binom{%s}{%s}",
    r"\atop": r"{\begin{matrix}%s\\%s\end{matrix}}",
    r"\brace": r"{\begin{Bmatrix}%s\\%s\end{Bmatrix}}",
    r"\brack": r"{\begin{bmatrix}%s\\%s\end{bmatrix}}",
}
_LENGTH = r"\s*-?[\d.]+\s*(?:em|ex|pt|mu|mm|cm|in|px)"
_SPELLINGS = {
    r"hbox|mbox|textnormal|textup": r"\\text",
    r"Bbb": r"\\mathbb",
    r"bold": r"\\mathbf",
    r"bm": r"\\boldsymbol",
    r"frak": r"\\mathfrak",
    r"emph": r"\\textit",
    r"cfrac": r"\\dfrac",
    r"[dt]binom": r"\\binom",
    r"lt": "<",
    r"gt": ">",
    r"colonequals|coloneqq?": ":=",
    r"newline|cr": r"\\\\",
    r"textdegree|degree": r"{}^\\circ",
    r"((?:La)?TeX)": r"\\text{\1}",
    r"enspace|space": r"\\;",
    r"thinspace": r"\\,",
    r"hfill": r"\\quad",
    r"hphantom": r"\\phantom",
    rf"(?:hskip|m?kern|mskip){_LENGTH}": r"\\;",
    r"root\s*(.+?)\s*\\of": r"\\sqrt[\1]",
    r"notag|nonumber|mathstrut|strut|smash|allowbreak": "",
}
_WITH_GROUP = {
    r"(?:require|vphantom)": "",
    r"(fbox)": r"\\boxed{\\text{\2}}",
    r"(p?matrix|cases)": r"\\begin{\1}\2\\end{\1}",
    r"(eqalign)": r"\\begin{aligned}\2\\end{aligned}",
    r"(displaylines)": r"\\begin{gathered}\2\\end{gathered}",
}
# LaTeX wants braces round these when they are a power or an index.
_BARE_SCRIPT = re.compile(
    rf"""(?<=[_^])(?:\\(?:[dt]frac|binom){ARGUMENT * 2}
      | \\(?:sqrt|boxed|cancel|overline|bar|hat|tilde|vec|operatorname|boldsymbol)(?![a-z[])
        {ARGUMENT}
      | \\(?:max|min|sup|inf|log|ln|sin|cos)(?![a-z]))""",
    re.VERBOSE,
)
_LOOKS = re.compile(
    rf"""(?<!\\)\\(?:(?:text)?color\s*(?:\[\w+\])?{GROUP} | bbox(?:\[[^]]*\])?
      | (?:tiny|small|(?:normal|script|footnote)size|[lL]arge|LARGE|[hH]uge)(?![a-zA-Z]))""",
    re.VERBOSE,
)
# In \text these are plain characters, except within a formula there. Elsewhere % opens a comment.
_TEXT_OR_COMMENT = re.compile(rf"(?P<text>\\text[a-z]*\s*{GROUP})|\\.|%[^\n]*", re.DOTALL)
_SPECIAL = re.compile(r"\\?(?P<special>[%#&_])(?P<space> )?|\\.|\$[^$]*\$")
_TOKEN = re.compile(
    rf"\\(?:text[a-z]*|begin|end)\s*{GROUP}|{GROUP}|\\(?:left|right)\s*(?:\\[a-zA-Z]+|\\?.)"
    r"|\\[a-zA-Z]+|\\.|.",
    re.DOTALL,
)
_BOUNDARY = re.compile(r"&|\\\\|\\(?:begin|end|left|right)\b")


def modernised(tex: str, warn: Callable[[str], None]) -> str:
    for old, new in _SPELLINGS.items():
        tex = re.sub(rf"(?:(?<!\\)|(?<=\\\\))\\(?:{old})(?![a-zA-Z])", new, tex)
    for old, new in _WITH_GROUP.items():
        tex = re.sub(rf"\\{old}\s*\{{({INSIDE})\}}", new, tex)
    tex = _TEXT_OR_COMMENT.sub(_without_comments, tex)
    tex = _BARE_SCRIPT.sub(r"{\g<0>}", tex)
    if look := _LOOKS.search(tex):
        warn(f"its formula is printed without {look[0]}, as colours and sizes are dropped")
    tex = _LOOKS.sub("", tex)
    return _regrouped(re.sub(r"\n\s*\n", "\n", tex))


def _without_comments(found: re.Match[str]) -> str:
    if found["text"]:
        return _SPECIAL.sub(_escaped, found["text"])
    return "" if found[0].startswith("%") else found[0]


def _escaped(found: re.Match[str]) -> str:
    if not found["special"]:
        return found[0]
    space = "~" if found["space"] else ""  # pandoc would eat a plain one
    return f"\\{found['special']}{space}"


def _regrouped(tex: str) -> str:
    """A switch or an infix reaches to the end of its group, or of its cell in an array."""
    tokens = [
        f"{{{_regrouped(token[1:-1])}}}" if re.fullmatch(GROUP, token, re.DOTALL) else token
        for token in _TOKEN.findall(tex)
    ]
    while (at := _last(tokens, _SWITCHES)) is not None:
        end = _end(tokens, at)
        after = "".join(tokens[at + 1 : end]).strip()
        tokens[at:end] = [f"{_SWITCHES[tokens[at]]}{{{after}}}"]
    while (at := _last(tokens, _INFIXES)) is not None:
        start, end = _start(tokens, at), _end(tokens, at)
        before, after = "".join(tokens[start:at]).strip(), "".join(tokens[at + 1 : end]).strip()
        tokens[start:end] = [_INFIXES[tokens[at]] % (before, after)]
    return "".join(tokens)


def _last(tokens: list[str], commands: Container[str]) -> int | None:
    return max((at for at, token in enumerate(tokens) if token in commands), default=None)


def _start(tokens: list[str], at: int) -> int:
    return at - _reach(tokens[:at][::-1], ("\\end", "\\right"))


def _end(tokens: list[str], at: int) -> int:
    return at + 1 + _reach(tokens[at + 1 :], ("\\begin", "\\left"))


def _reach(tokens: list[str], openings: tuple[str, ...]) -> int:
    """How many tokens come before the first boundary that is not nested."""
    depth = 0
    for index, token in enumerate(tokens):
        if not _BOUNDARY.match(token):
            continue
        if token.startswith(openings):
            depth += 1
        elif depth == 0:
            return index
        elif token not in ("&", "\\\\"):
            depth -= 1
    return len(tokens)
