"""The values in a parameters cell, and a typed value in the type of its default."""

import ast
import json
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from hatlib.arithmetic import parse_number
from hatlib.inputs import quote, read_choice, read_whole
from hatlib.lists import typed_entries

LARGEST_WHOLE = 2**128

_MAGIC = re.compile(r"^[%!].*", re.MULTILINE)
_EXAMPLES: dict[type, str] = {list: "[7, 9]", tuple: "(7, 9)", set: "{7, 9}", dict: '{"size": 7}'}


@dataclass(frozen=True)
class Computed:
    """A default that only the kernel can work out, such as `range(3)`."""

    source: str

    def __str__(self) -> str:
        return self.source


def statements(source: str) -> list[ast.stmt]:
    """A cell's Python, without its magics. Nothing is run, since the notebook may be anybody's."""
    return ast.parse(_MAGIC.sub("", source)).body


def assigned_values(*lines: ast.stmt) -> dict[str, Any]:
    """What these statements assign to each name."""
    values: dict[str, Any] = {}
    for line in lines:
        if isinstance(line, ast.Assign | ast.AnnAssign):
            for target in line.targets if isinstance(line, ast.Assign) else [line.target]:
                values |= _assigned(target, line.value or ast.Constant(None))
    return values


def like(default: object, value: object, name: str) -> object:
    """The value in its default's type. Where that is not known, any literal, or else the text."""
    if isinstance(default, bool):
        return read_choice(value, name, ["true", "false"]) == "true"
    if isinstance(default, int):
        return read_whole(value, name, -LARGEST_WHOLE, LARGEST_WHOLE)
    try:
        if isinstance(default, float):
            return float(parse_number(str(value)))
        if isinstance(default, str) or not isinstance(value, str):
            return value
        if isinstance(default, list | tuple | set | dict):
            return _collection(default, value)
        return _literal(value)
    except ValueError as reason:
        raise ValueError(f"{name} = {quote(value)} will not do: {reason}") from None


def in_brackets(value: object) -> bool:
    return isinstance(value, str) and value.lstrip().startswith(("[", "(", "{"))


def _assigned(target: ast.expr, value: ast.expr) -> dict[str, Any]:
    match target, value:
        case ast.Name(name), _:
            return {name: _value(value)}
        case ast.Tuple(names), ast.Tuple(parts) if len(names) == len(parts):
            pairs = map(_assigned, names, parts)
            return {name: part for pair in pairs for name, part in pair.items()}
    return {}


def _value(node: ast.expr) -> object:
    """A literal, or arithmetic such as 10**3 or 1/3, as Python would have it."""
    source = ast.unparse(node)
    with suppress(ValueError, TypeError):
        return ast.literal_eval(node)
    with suppress(ValueError):
        if re.fullmatch(r"[-+*/.() \de]+", source):
            number = parse_number(source)
            whole = number == int(number) and not re.search("[/.e]", source)
            return int(number) if whole else float(number)
    return Computed(source)


def _literal(text: str) -> Any:
    """A value as Python or JSON writes it. What looks like neither is text."""
    for read in ast.literal_eval, json.loads:
        with suppress(ValueError, SyntaxError, TypeError, RecursionError):
            return read(text.strip())
    if in_brackets(text):
        raise ValueError("close its brackets, and put any words inside them in quotes")
    return text


def _collection(default: Any, text: str) -> object:
    kind: type = type(default)
    if in_brackets(text) or kind is dict:
        found = _literal(text)
    else:  # as in 7, 9; its entries are like the default's
        entry = next(iter(default)) if len(set(map(type, default))) == 1 else None
        found = [like(entry, part, "an entry") for part in typed_entries(text)]
    if not isinstance(found, dict if kind is dict else list | tuple | set):
        raise ValueError(f"its default is a {kind.__name__}; write it like {_EXAMPLES[kind]}")
    return kind(found)
