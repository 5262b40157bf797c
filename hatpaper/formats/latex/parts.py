"""Tables in the LaTeX that plain pdflatex sets, in one column or in two."""

import re

from hatlib.views.markdown import NamedTable
from hatlib.views.tables import table
from hatpaper.formats.latex.symbols import as_latex, raw, self_contained
from hatpaper.formats.layout import column_widths
from hatpaper.reading.grid import Box, grid
from hatpaper.reading.links import without_links
from hatpaper.reading.markup import Reader
from hatpaper.reading.tree import SPACE, Node, attributes, descendants, joined, node, plain, rewrite

_TALL = re.compile(r"frac|binom|\\(begin|sum|prod|int|over|under|boxed|stackrel)")
_LINE = 80  # characters across a page
_PROSE = 24  # a longer cell may wrap
_GAP = 3  # characters between two columns
_LETTERS = {"right": "r", "center": "c"}
_WRAPPED = {"right": r"\raggedleft", "center": r"\centering"}


def table_file(about: NamedTable) -> str:
    """A named table as a bare tabular, so that an author chooses its float and its caption."""
    headers, *rows = about["cells"]
    body = "markdown", table(headers, rows, about["align"]).markdown
    caption = "markdown", about["caption"]
    reader = Reader([body, caption])
    read = next(item for item in descendants(reader.blocks(body)) if item.kind == "Table")
    title = " ".join(_standing_alone(reader.blocks(caption)).split())
    needs = "% Needs the packages amsmath, amssymb and booktabs."
    return f"{needs}\n% \\caption{{{title}}}\n{_standing_alone([tabular(read)])}"


def tabular(table: Node, part: slice = slice(None), line: int = _LINE) -> Node:
    """A table with booktabs rules. Pandoc's own is a longtable, which two columns refuse.

    It has the whole head, and this part of the body's rows.
    """
    boxes, heads = grid(table), len(table.head_rows)
    chosen = [*range(heads), *range(heads, len(boxes))[part]]
    columns = _columns(table.alignments, [boxes[y] for y in chosen], line)
    is_tall = any(item.kind == "Math" and _TALL.search(item.text) for item in descendants(table))
    # In a column that wraps, \raggedright has given \\ another meaning.
    ending = " \\tabularnewline" if columns and columns[-1].startswith("p") else " \\\\"
    parts = [raw(f"\\begin{{tabular}}{{@{{}}{''.join(columns)}@{{}}}}\n\\toprule\n")]
    for place, y in enumerate(chosen):
        row = [box for x, box in enumerate(boxes[y]) if x == box.columns.start]
        for box in row:
            x = box.columns.start
            has_text = y == box.rows.start or place == heads  # each part repeats a tall cell's
            text = _inlines(box.body) if has_text else []
            if x > 0:
                parts.append(raw(" & "))
            if len(box.columns) > 1:
                text = _multicolumn(text, len(box.columns), line)
            elif columns[x].startswith("p"):
                parts.append(raw(_WRAPPED.get(table.alignments[x], r"\raggedright") + " "))
            parts += text
        if y == heads - 1:
            below = "\n\\midrule"
        elif y < heads and (rules := _rules_under_spans(row, y)):
            below = f" {rules}"
        elif is_tall and y != chosen[-1]:
            below = " \\addlinespace[4pt]"  # or the formulas would touch
        else:
            below = ""
        parts.append(raw(f"{ending}{below}\n"))
    return node("Plain", [*parts, raw("\\bottomrule\n\\end{tabular}")])


def _standing_alone(blocks: list[Node]) -> str:
    return self_contained(as_latex(without_links(blocks)))


def _multicolumn(text: list[Node], count: int, line: int) -> list[Node]:
    wraps = _width(text) > 2 * line / 3
    kind = f"p{{{line / 3:.0f}em}}" if wraps else "c"
    return [raw(f"\\multicolumn{{{count}}}{{{kind}}}{{"), *text, raw("}")]


def _rules_under_spans(row: list[Box], y: int) -> str:
    spans = [box.columns for box in row if len(box.columns) > 1 and box.rows[-1] == y]
    return "".join(f"\\cmidrule(lr){{{span.start + 1}-{span.stop}}}" for span in spans)


def _columns(alignments: list[str], rows: list[list[Box]], line: int) -> list[str]:
    """l, c or r; but where the table is wider than a line, long text wraps in what is left."""
    columns = [
        [_inlines(row[x].body) for row in rows if len(row[x].columns) == 1]
        for x in range(len(alignments))
    ]
    most = [max(map(_width, column), default=0) for column in columns]
    letters = [_LETTERS.get(alignment, "l") for alignment in alignments]
    room = line - _GAP * len(columns)
    if sum(most) <= room:
        return letters
    widths = column_widths(list(map(_least_width, columns)), most, room)
    return [
        f"p{{{width / 2 + 0.5:.1f}em}}" if width < whole else letter  # two characters to an em
        for letter, width, whole in zip(letters, widths, most, strict=True)
    ]


def _least_width(column: list[list[Node]]) -> int:
    """No word is broken. A heading may wrap, but of the cells below it only those of prose."""
    longest_word = max((_width([item]) for cell in column for item in cell), default=0)
    longest_cell = max(map(_width, column[1:]), default=0)
    return max(longest_word, min(longest_cell, _PROSE))


def _width(inlines: list[Node]) -> int:
    """Roughly, in characters: a command is one, and braces are none."""
    return len(re.sub(r"[{}^_]", "", re.sub(r"\\[a-zA-Z]+", "x", plain(inlines))))


def _inlines(blocks: list[Node]) -> list[Node]:
    lines = [
        [node("Code", attributes(), block.text)] if block.kind == "CodeBlock" else block.body
        for block in descendants(blocks)
        if block.kind in ("Plain", "Para", "Header", "CodeBlock")
    ]
    return rewrite(joined(lines, SPACE), lambda item: [SPACE] if item.kind == "LineBreak" else None)
