"""Characters and commands that plain pdflatex lacks: each is supplied, or refused by name."""

import re
import unicodedata
from functools import partial
from pathlib import Path

from hatpaper.reading.markup import Reader
from hatpaper.reading.old_tex import ARGUMENT
from hatpaper.reading.pandoc import Unprintable, pandoc
from hatpaper.reading.tree import Node, node, plain, rewrite

raw_block = partial(node, "RawBlock", "latex")
raw = partial(node, "RawInline", "latex")

# Past the letters and punctuation that LaTeX's own fonts have.
_SYMBOL = re.compile(r"([^\x00-\u017f\u2013\u2014\u2018\u2019\u201c\u201d\u2026\u20ac])")
_SYMBOLS = {"√": r"\surd", "✓": r"\checkmark", "✗": r"\times", "○": r"\circ", "●": r"\bullet"}
_SCRIPTS = {"<super>": "^", "<sub>": "_"}
# TeX makes a quotation mark of `, joins pairs such as <<, and takes * for part of a line break.
_MISREAD = re.compile(r"(`|(?<=<)(?=<)|(?<=>)(?=>)|(?<=,)(?=,)|(?<=–)(?=-)|^(?=\*))")
_COMMAND = re.compile(r"\\([a-zA-Z]+|.)")
_KNOWN = Path(__file__).with_name("commands.txt")  # those of MathJax that amsmath and amssymb have
_BLACKBOARD_DIGITS = re.compile(r"\\mathbb(?=\s*(?:\d|\{\d+\}))")
_CAPITALS_ONLY = re.compile(rf"(?!{_BLACKBOARD_DIGITS.pattern})\\math(?:bb|cal|scr){ARGUMENT}")
_SUPPLIED = {
    "mathscr": r"[1]{\text{\usefont{U}{rsfs}{m}{n}#1}}",
    "cancel": r"[1]{\text{\sbox0{$#1$}\begin{picture}(0,0)"
    r"\linethickness{0.3pt}\qbezier(0,-\dp0)(.5\wd0,.5\ht0-.5\dp0)(\wd0,\ht0)\end{picture}$#1$}}",
}


def as_latex(blocks: list[Node]) -> str:
    """LaTeX with its text as typed. Symbols are left for `declarations` or `self_contained`."""
    return pandoc(rewrite(blocks, _as_typed), "--to=latex", "--syntax-highlighting=none")


def check_commands(formulas: list[Node]) -> None:
    known = {*_KNOWN.read_text("utf-8").split(), *_SUPPLIED}
    for formula in formulas:
        for name in _COMMAND.findall(formula.text):
            if name.isalpha() and name not in known:
                raise Unprintable(f"plain LaTeX lacks \\{name}; write its formula without it")
        for found in _CAPITALS_ONLY.finditer(formula.text):
            if re.search(r"[a-z\d]", _COMMAND.sub("", found[1])):
                raise Unprintable(f"LaTeX has only capitals for {found[0]}; use \\mathbf")


def declarations(latex: str) -> str:
    """The lines of a preamble that supply the commands and the symbols of a text."""
    lines, formulas = _definitions(latex), _formulas(latex)
    for symbol in sorted(set(_SYMBOL.findall(latex))):
        code = f"{ord(symbol):04X}"
        if symbol not in formulas:
            raise Unprintable(f"pdflatex lacks the character {symbol!r} (U+{code}); replace it")
        lines += f"\\DeclareUnicodeCharacter{{{code}}}{{{formulas[symbol]}}}\n"
    return lines


def self_contained(latex: str) -> str:
    """The same for a text that will stand under somebody else's preamble."""
    return _definitions(latex) + latex.translate(str.maketrans(_formulas(latex)))


def _as_typed(item: Node) -> list[Node] | None:
    if item.kind == "Math":
        tex = _BLACKBOARD_DIGITS.sub(r"\\mathbf", item.text)
        item.text = re.sub(r"[^\x00-\x7f]", _in_formula, tex)
    if item.kind != "Str":
        return None
    first, *rest = _MISREAD.split(item.text)
    inlines = [node("Str", first)]
    for misread, following in zip(rest[::2], rest[1::2], strict=True):
        mend = r"\textasciigrave{}" if misread == "`" else r"{\kern0pt}"
        inlines += [raw(mend), node("Str", following)]
    return inlines


def _in_formula(found: re.Match[str]) -> str:
    return found[0] if _SYMBOL.match(found[0]) else rf"\text{{{found[0]}}}"


def _definitions(latex: str) -> str:
    used = sorted(set(_COMMAND.findall(latex)) & set(_SUPPLIED))
    return "".join(f"\\providecommand{{\\{name}}}{_SUPPLIED[name]}\n" for name in used)


def _formulas(latex: str) -> dict[str, str]:
    """The TeX of each symbol that has one. Pandoc knows most from its reading of MathML."""
    texts = {each: ("html", f"<math><mo>{each}</mo></math>") for each in _SYMBOL.findall(latex)}
    if not texts:
        return {}
    reader = Reader(texts.values())
    formulas = {symbol: _tex(symbol, plain(reader.blocks(text))) for symbol, text in texts.items()}
    return {symbol: rf"\ensuremath{{{tex}}}" for symbol, tex in formulas.items() if tex.isascii()}


def _tex(symbol: str, from_pandoc: str) -> str:
    if symbol in _SYMBOLS:
        return _SYMBOLS[symbol]
    form, _, _ = unicodedata.decomposition(symbol).partition(" ")
    if form in _SCRIPTS:
        base = unicodedata.normalize("NFKC", symbol).replace("\N{MINUS SIGN}", "-")
        return f"{{}}{_SCRIPTS[form]}{{{base}}}"
    return from_pandoc or r"\,"  # it makes nothing of a space
