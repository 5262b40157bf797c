"""From pandoc's tree to PDF through Typst, with no LaTeX and none of the system's fonts."""

import json
import re
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import typst

from hatpaper.formats.layout import is_led_into
from hatpaper.formats.pdf.formulas import for_typst
from hatpaper.formats.pictures import picture_file
from hatpaper.reading.grid import Box, grid
from hatpaper.reading.links import without_loose_ends
from hatpaper.reading.markers import replace_markers
from hatpaper.reading.pandoc import Unprintable, pandoc
from hatpaper.reading.tree import Node, attributes, descendants, div, node, plain, rewrite, role

_SPARE_FONTS = ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf")  # for symbols; they come with matplotlib
_MARKUP = re.compile(r"^\d+\.$|^[-+=/]+$|-[-?]")  # pandoc does not always escape these
_LONGEST_LEAD = 400  # characters
_raw = partial(node, "RawBlock", "typst")
_raw_inline = partial(node, "RawInline", "typst")


def typeset(
    blocks: list[Node],
    template: str,
    font: Path | None = None,
    files: Mapping[str, bytes] = {},
    **inputs: str,
) -> bytes:
    """The PDF. `inputs` reach the template as data, so they are never read as markup."""
    import matplotlib

    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for name in ("common.typ", template):
            shutil.copyfile(Path(__file__).with_name(name), folder / name)
        for name, content in files.items():
            (folder / name).write_bytes(content)
        if font:
            inputs["font"] = _install(font, folder)
        for name in _SPARE_FONTS:
            shutil.copyfile(Path(matplotlib.get_data_path(), "fonts/ttf", name), folder / name)
        source = f'#import "{template}": *\n#show: layout-document\n{_as_typst(blocks, folder)}'
        (folder / "main.typ").write_bytes(source.encode())
        fonts = typst.Fonts(include_system_fonts=False, font_paths=[folder])
        compiler = typst.Compiler(folder / "main.typ", font_paths=fonts, sys_inputs=inputs)
        try:
            pdf, warnings = compiler.compile_with_warnings()
        except typst.TypstError as error:
            raise Unprintable(f"Typst cannot set it: {error.message[:160]}") from None
        for warning in warnings:  # such as that something was left out
            if "deprecated" not in warning.message:
                raise Unprintable(f"Typst cannot set it: {warning.message[:160]}")
        _check_characters(compiler, takes_font=template == "handout.typ")
        return bytes(pdf)


def _as_typst(blocks: list[Node], folder: Path) -> str:
    """The pictures are saved in the folder."""
    tree = rewrite([div("body", without_loose_ends(blocks))], partial(_for_typst, folder))
    tree = rewrite(tree, lambda item: item.body if item.kind == "Div" else None)
    written = pandoc(tree, "--to=typst-smart", "--syntax-highlighting=none")
    return replace_markers(written, lambda code: code)


def _install(font: Path, folder: Path) -> str:
    """Copy a font file to where Typst looks, and give the name of its family."""
    try:
        shutil.copyfile(font, folder / "own.ttf")
    except OSError as error:
        raise ValueError(f"cannot read the font {font}: {error.strerror or error}") from None
    own = typst.Fonts(include_system_fonts=False, include_embedded_fonts=False, font_paths=[folder])
    if families := own.families():
        return str(families[0])
    raise ValueError(f"{font} is not a font; give --font a .ttf, .otf or .ttc file")


def _check_characters(compiler: Any, takes_font: bool) -> None:
    """Typst prints a box for a missing character, and objects only when asked for PDF/A."""
    try:
        compiler.compile(pdf_standards="a-2b")
    except typst.TypstError as error:
        if found := re.search(r'the text `"(.+?)"` could not be displayed', error.diagnostic):
            text = re.sub(r"\\u\{(\w+)\}", lambda code: chr(int(code[1], 16)), found[1])
            mend = "give --font a font file that has it" if takes_font else "replace it"
            raise Unprintable(
                f"the fonts lack the character {text!r} (U+{ord(text[0]):04X}); {mend}"
            ) from None


def _string(text: str) -> str:
    return json.dumps(" ".join(text.split()), ensure_ascii=False)


def _dictionary(values: Mapping[str, str]) -> str:
    """The values are Typst already."""
    pairs = ", ".join(f"{_string(key)}: {value}" for key, value in values.items())
    return f"({pairs})" if values else "(:)"


def _call(opening: str, contents: list[list[Node]], closing: str = "") -> list[Node]:
    """A call of a template's function, with each list of blocks as one more argument."""
    between = [item for blocks in contents for item in (_raw("["), *blocks, _raw("],"))]
    return [_raw(f"#{opening}"), *between, _raw(f"){closing}")]


def _for_typst(folder: Path, item: Node) -> list[Node] | None:
    if item.kind == "Str" and _MARKUP.search(item.text):
        return [_raw_inline(f"#{_string(item.text)};")]
    if item.kind == "Math":
        item.text = for_typst(item.text)
    if item.kind == "Image":
        return [_raw_inline(_picture(folder, item))]
    if item.kind == "Span" and item.classes == ["blank"]:
        return [_raw_inline('#part("blank", (:));')]
    if item.kind == "Span" and item.label and not item.body:
        return [_raw_inline(f"#metadata(none)<{item.label}>")]
    if item.kind == "Table":
        return _for_typst(folder, div("table", _table(item)))
    if item.kind == "OrderedList":  # pandoc would set its own style of numbers
        return [div("question", _call(f"enum(tight: false, start: {item.start},", item.entries))]
    return [_part(item)] if item.kind == "Div" else None


def _picture(folder: Path, image: Node) -> str:
    name, content = picture_file(image.address)
    (folder / name).write_bytes(content)
    sizes = "".join(f", {side}: {size.replace('px', ' * 0.75pt')}" for side, size in image.pairs)
    picture = f'image("{name}", alt: {_string(plain(image.body))}{sizes})'
    return f"#box({picture});" if "%" in sizes else f"#fitted({picture});"


def _part(item: Node) -> Node:
    """A Div as a call of the template's `part`."""
    blocks = item.body
    for index, (block, following) in enumerate(pairwise(blocks)):
        if _leads_into(block, following):
            blocks[index] = div("lead", _call('part("lead", (:),', [[block]]))
    settings = _dictionary({key: _string(value) for key, value in item.settings.items()})
    contents = [[block] for block in blocks] if role(item) in ("cards", "beside") else [blocks]
    opening = f"part({_string(role(item))}, {settings},"
    calls = _call(opening, contents, f" <{item.label}>" if item.label else "")
    return node("Div", attributes(role(item)), calls)


def _leads_into(block: Node, following: Node) -> bool:
    """Whether a short paragraph should stay on the page of what it introduces."""
    if role(block) == "table":
        introduces = role(following) == "table"
    elif block.kind == "Para" or role(block) == "question":
        is_formula = following.kind == "Para" and any(item.displayed for item in following.body[:1])
        introduces = is_formula or following.kind == "CodeBlock" or is_led_into(following)
    else:
        return False
    return introduces and len(plain(block)) < _LONGEST_LEAD


def _table(table: Node) -> list[Node]:
    """A table as plain rows for the template, which measures them to fit the page."""
    boxes = grid(table)
    if not any(boxes):
        return table.caption
    aligns = ", ".join(align.replace("default", "auto") for align in table.alignments)
    longest = ", ".join(_string(_longest_word(column)) for column in zip(*boxes, strict=True))
    spans, cells = {}, []
    for y, row in enumerate(boxes):
        for x, box in enumerate(row):
            cells.append(box.body if box.starts_at(x, y) else [])
            width, height = len(box.columns), len(box.rows)
            if width > 1 or height > 1:
                corner = f"x: {box.columns.start}, y: {box.rows.start}"
                spans[f"{x} {y}"] = f"({corner}, width: {width}, height: {height})"
    heads = len(table.head_rows)
    opening = f"fitted-table(({aligns},), ({longest},), {heads}, {_dictionary(spans)},"
    return [*table.caption, *_call(opening, cells)]


def _longest_word(column: Iterable[Box]) -> str:
    """Of a cell that spans columns, each has a share."""
    found = [
        word[:: len(box.columns)]
        for box in column
        for item in descendants(box.body)
        if item.kind in ("Str", "Code")
        for word in item.text.split()
    ]
    return max(found, key=len, default="")
