"""Where a text may be labelling an answer. How far a label reaches is never worked out."""

import html
import re
import unicodedata
from collections.abc import Iterator

from hatpaper.classroom.answers.stretches import ATTRIBUTE, TAG, without_code
from hatpaper.classroom.answers.words import (
    INSTRUCTIONS,
    LINKS,
    QUALIFIERS,
    TASKS,
    WORD,
    names_an_answer,
)

GAP = "________"

_GAP = re.compile(r"(?:\\?_){3,}|(?:(?:write|type|put|enter) )?your \w+ (?:goes )?here", re.I)
_STYLING_TAGS = (
    "h[1-6]|blockquote|summary|caption|dt|label|a|b|i|u|s|em|strong|mark|ins|font|span|big|small|"
    "sub|sup"
)
_HEADING_OR_EMPHASIS = re.compile(
    rf"""^[ >]*\#.* | ^.+(?=\n[ ]*(?:=+|-+)[ ]*$)
      | (?P<stars>\*{{1,3}})[^\s*](?:.|\n(?!\n))*?(?P=stars) | (?<!\S)\*\*\S.*
      | (?<![\w\\])(?P<bars>_{{1,3}})[^\s_](?:.|\n(?!\n))*?(?P=bars)(?!\w)
      | <(?P<tag>{_STYLING_TAGS})>(?s:.*?)(?:</(?P=tag)>|\Z) | \[[^]\n]*\]\(\)
      | \\(?:text(?:bf|it|sc)|mathbf|emph|underline|(?:sub)*section|paragraph)\*?\{{[^}}]*""",
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
_NUMBER = r"[#(]?(?:q?\d+(?:\.\d+)*[a-z]?|[a-z]|[ivx]+)\b\)?"
_COLON = re.compile(rf"""(?:[ ]*(?:{_NUMBER}|\(.*?\)|is))?(?:[ *_$}}"'`]|</\w+>)*:""", re.I)
_MARKUP = re.compile(r"</?\w+>|\\[a-z]+(?:\{proof\})?")
_PHRASE_START = re.compile(r"(?=[.?!:$。(\[<>]| [-–—] |(?<!\w)#)")
_PHRASE_END = re.compile(r"[:.!=—–()<*_$/\]}]|-[- ]|$")
_TOKEN = re.compile(r"[^\W_]+")
# A gap clears a label, but not with a bare value beside it, which "out of 8" is not.
_VALUE = r"(?:-?\d+(?:[.,/]\d+)?|[A-Z]{4}\w*)"
_BESIDE_A_GAP = re.compile(
    rf""":.*?{_VALUE}[*$]*[ ]+{GAP}                     # Answer: x = 42 ____
      | :[ *_$]*{_VALUE}[*$]*[.,]?[ ]+[A-Z][a-z]        # Answer: 42. Next, ____
      | {GAP}.*(?<!of)(?<!/)[ (*$]{_VALUE}[ )*$.]*$     # Answer: ____ (it is 42)
    """,
    re.VERBOSE,
)
_TABLE = re.compile(r"^.*\|.*\n[ |:]*-[-| :]*(?:\n.*\|.*)*", re.MULTILINE)
# Other tools' syntax: a fence, an admonition, an anchor, a span, a role, a picture, or TeX.
_DIRECTIVE = re.compile(
    r"""^[ >]*(?:```|~~~|:::).+(?:\n[ ]*(?::\w|\#\|).*)*
      | ^[ >]*(?:[?!/]{3}\+?[ ]|===[ ]"|\.\.[ ]|\[!|\{:).* | ^\([\w-]+\)= | \{%.*?%\}
      | (?<=\])\{.*?\} | \{[.\#].*?\} | \{\w+\}` | !\[[^]]*\](?:\([^)]*)?
      | \\begin\{\w+\} | \\[A-Za-z]+""",
    re.VERBOSE | re.MULTILINE,
)
_CODE_SETTING = re.compile(r"^ *(?:#\||# *@title|(?:# *)?%|# *to_remove|# *[A-Z]+ *$).*", re.M)
_COMMENT_OR_STRING = re.compile(r"""(?:#+|"{3})(?: *@markdown)?(.+)|".*?"|'.*?'""")
# And their marks that do without our words, or that open and close a region.
_OTHER_MARK = re.compile(
    r"""^[ >]*>![ ].* | \{(?:toggle|dropdown)\} | printanswers | correct[ ]answer[ ]is
      | (?:^|<br>)(?:answer|solution)[ ]is\b
      | (?-i:\*\*A[*_ ]*:(?![\s\S]*\bB[*_]*:))""",
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
_REGION = rf"(?:{WORD.pattern}|(?:your )?code(?: here)?|strip|teacher)"
_EDGE = "(?:begin|start|end|stop)s?"
_OTHER_EDGE = re.compile(
    rf"^[^\w\n]*(?:{_EDGE}(?: of)?[ _-]*{_REGION}|{_REGION}[ _-]+{_EDGE}(?: here)?)"
    rf"(?: #+ \(.*\))?[^\w\n.]*$|^ *# *</?{_REGION}>",
    re.MULTILINE | re.IGNORECASE,
)


def in_prose(text: str) -> Iterator[str]:
    """The labels in Markdown, HTML or plain text."""
    text = unicodedata.normalize("NFKC", re.sub(r"data:[\w/+]+;base64,[\w+/=\s]*", "", text))
    for tag in TAG.finditer(text):
        names = [tag["name"]]
        for name, value in ATTRIBUTE.findall(tag["rest"]):
            names += [] if name in ("href", "style") else [name, value]
        if any(map(names_an_answer, names)):
            yield tag[0]
    yield from filter(names_an_answer, _DIRECTIVE.findall(text))
    yield from _OTHER_MARK.findall(text) + _OTHER_EDGE.findall(text)
    yield from _labelled_lines(_as_read(text))


def in_code(code: str) -> Iterator[str]:
    """The labels in comments, docstrings and other tools' settings."""
    yield from filter(names_an_answer, _CODE_SETTING.findall(code))
    yield from _OTHER_EDGE.findall(code)
    for comment in _COMMENT_OR_STRING.findall(code):
        if any(_labelled_lines(_as_read(f"* {comment}"))):
            yield comment


def _labelled_lines(text: str) -> Iterator[str]:
    words = list(WORD.finditer(text))
    if not words:
        return
    formulas_blanked = re.sub(r"\$[^$\n]+\$", lambda tex: re.sub("[*_]", " ", tex[0]), text)
    prominent = list(_HEADING_OR_EMPHASIS.finditer(without_code(formulas_blanked)))
    for word in words:
        before = text[: word.start()].rpartition("\n")[2]
        after = text[word.end() :].partition("\n")[0]
        stands_out = any(each.start() <= word.start() < each.end() for each in prominent)
        is_label = stands_out or _COLON.match(after) or _stands_alone(before, word[0], after)
        is_blank = GAP in after and not _BESIDE_A_GAP.search(after)
        if is_label and not is_blank:
            yield (word[0] + after).replace("**", "")


def _stands_alone(before: str, word: str, after: str) -> bool:
    """Whether its phrase says nothing else, as in "Model answer." or "Solution to exercise 2"."""
    lead = _PHRASE_START.split(_MARKUP.sub(" <", before))[-1]
    if not all(token in QUALIFIERS | TASKS for token in _words(lead)):
        return False
    if lead.startswith("#"):  # a heading that shares its line
        return True
    rest = _PHRASE_END.split(after)[0]
    following = _words(rest.removeprefix(" key"))
    if after[len(rest) :].lstrip(" *_").startswith(":") and len(following) <= 4:
        return not INSTRUCTIONS & set(following[:1])
    names_its_task = following and following[0] in LINKS and following[-1] in LINKS | TASKS
    has_a_partner = len(following) == 2 and following[0] == "and"  # "Answers and comments"
    if following and not (names_its_task or has_a_partner):
        return False
    # Running prose can wrap just before "the answer.", but then it has no capital and no markup.
    is_prose = word[0].islower() and re.fullmatch(r"[$ ]*|[^A-Z*_#<\[]*[a-z] ", lead)
    return not is_prose


def _words(phrase: str) -> list[str]:
    """In small letters, and without the numbers of questions, such as 2b or iv."""
    tokens = _TOKEN.findall(phrase.casefold())
    return [token for token in tokens if not re.fullmatch(_NUMBER, token)]


def _as_read(text: str) -> str:
    """With no attributes or addresses, one spelling of a gap, and a line for each entry."""
    text = TAG.sub(r"<\g<closes>\g<name>>", re.sub(r"\]\([^)\s]*\)", "]()", text))
    text = re.sub(r"(?i)<br>|</(p|div|li|td|th)>", "\n* ", text)
    text = re.sub(r"(?<!_)___([^\W_][^_\n]*)___(?!_)", r"***\1***", text)  # emphasis, and no gap
    text = _TABLE.sub(lambda table: "\n".join(_entries(table[0])), _GAP.sub(GAP, text))
    return re.sub(r"[^\S\n]+", " ", html.unescape(text))


def _entries(table: str) -> Iterator[str]:
    """A table's entries as a list. The heading of an empty row or column is given a gap."""
    head, _, *body = (re.sub(r"^ *\||\| *$", "", line).split("|") for line in table.split("\n"))
    is_even = all(len(row) == len(head) for row in body)
    for row in head, *body:
        for index, entry in enumerate(row):
            headed = [each[index] for each in body] if row is head and is_even else row[index + 1 :]
            is_room = all(GAP in each or not html.unescape(each).strip() for each in headed)
            is_heading = bool(headed) and not re.search(r":\W*\w", entry)
            yield f"* {entry} {GAP}" if is_heading and is_room else f"* {entry}"
