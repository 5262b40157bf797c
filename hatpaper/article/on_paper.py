"""What the PDF and the LaTeX do differently, since a printed page can fold nothing away."""

from itertools import pairwise

from hatpaper.article.structure import heading
from hatpaper.reading.links import labels
from hatpaper.reading.tree import (
    SPACE,
    Node,
    div,
    joined,
    link,
    node,
    plain,
    rewrite,
    role,
    span,
    words,
)

DAGGER_NOTE = "Reference matter, which is in the web paper and the notebooks but is not printed."
_MARK = "\N{DAGGER}"
_PAGE = 3000  # characters


def for_print(blocks: list[Node]) -> list[Node]:
    """Without code and reference matter, with the solutions last, and with each pass a blank."""
    left_out = [block for block in blocks if role(block) == "left-out"]
    notes = {f"#{label}": part.settings["note"] for part in left_out for label in labels(part)}

    def printed(item: Node) -> list[Node] | None:
        if item.kind == "Link" and item.address in notes:
            dagger = span("dagger", [node("Superscript", words(_MARK))])
            return [link([*item.body, dagger], notes[item.address])]
        return [] if role(item) in ("code", "offer", "pass", "left-out") else None

    pages = _with_solutions_last(rewrite(blocks, printed))
    if len(plain(pages)) > _PAGE:  # a single page keeps its order
        for block in pages:
            if role(block) in ("figure", "captioned"):
                block.pairs.append(["floats", "yes"])
    kept = [block for block, following in pairwise(pages) if not _heads_one_line(block, following)]
    return kept + pages[-1:]


def _heads_one_line(block: Node, following: Node) -> bool:
    return role(following) == "endnote" and plain(block) == "Sources"


def where_the_rest_is(file: str, left_out: list[Node], label: str) -> Node:
    """The line that ends a section, to which each mention of its reference matter leads."""
    headings = [block for block in left_out if block.kind == "Header" and block.level == 2]
    named = joined(([node("Emph", each.body)] for each in headings), node("Str", "; "))
    text = words(f"{_MARK} This section’s reference matter is in the web paper and {file}")
    if named:
        text += [node("Str", ". It includes "), *named]
    if not plain(text).endswith((".", "?", "!")):
        text += words(".")
    return div("endnote", [node("Para", text)], label)


def _with_solutions_last(blocks: list[Node]) -> list[Node]:
    """Each solution leaves a link to it behind."""
    text: list[Node] = []
    solutions: list[Node] = []
    for block in blocks:
        if role(block) != "solution" or not block.label:
            text.append(block)
            continue
        exercise = block.label.replace("solution", "exercise")
        marked = [node("Str", "["), link(words("Solution"), block.label), node("Str", "]")]
        pointer = span("pointer", marked, exercise)
        if text and _ends_in_prose(text[-1]):
            text[-1] = node("Para", [*text[-1].body, SPACE, pointer])
        else:
            text.append(node("Para", [pointer]))
        title = "Section {section}, exercise {exercise}.".format(**block.settings)
        back = node("Strong", [link(words(title), exercise)])
        answer = [part for part in block.body if role(part) != "summary"]
        opening = answer.pop(0).body if answer and answer[0].kind in ("Para", "Plain") else []
        blocks_of_answer = [node("Para", [back, SPACE, *opening]), *answer]
        solutions.append(div("answer", blocks_of_answer, block.label))
    return [*text, heading(1, words("Solutions"), "solutions"), *solutions] if solutions else text


def _ends_in_prose(block: Node) -> bool:
    return block.kind == "Para" and bool(block.body) and not block.body[-1].displayed
