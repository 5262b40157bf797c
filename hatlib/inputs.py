"""One reading of each kind of value, for Python, the command line and notebook parameters."""

import difflib
import math
import numbers
import re
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from hatlib.arithmetic import parse_number, within_limits
from hatlib.exact import Exact, sign

_SMALL_DENOMINATOR = 10_000
_MOST_LISTED = 20
_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2},\d{3}(?!\d)")  # one to some, 1000 to others


def read_probability(value: object, name: str = "p", least: object = 0, most: object = 1) -> Exact:
    """An exact number from 0 to 1. The float 0.55 means 11/20, and the float 1/3 means a third."""
    try:
        number = _number(value)
        if sign(number) < 0 or sign(1 - number) < 0:
            raise ValueError("it is not between 0 and 1")
    except ValueError as reason:
        raise ValueError(
            f"{name} = {quote(value)} is not a probability: {reason}; "
            'write it like 0.55, "11/20", "55%" or "2-sqrt(2)"'
        ) from None
    if sign(number - _number(least)) < 0 or sign(_number(most) - number) < 0:
        raise ValueError(f"{name} = {quote(value)} will not do here; give {least} to {most}")
    return number


def read_whole(value: object, name: str, least: int = 0, most: int | None = None) -> int:
    try:
        number = _amount(value)
    except ValueError:
        number = None
    if (
        isinstance(number, Fraction)
        and number.denominator == 1
        and least <= number <= (number if most is None else most)
    ):
        return int(number)
    allowed = f"of at least {least}" if most is None else f"from {least} to {most}"
    raise ValueError(f"{name} = {quote(value)} will not do; give a whole number {allowed}")


def read_positive(value: object, name: str) -> float:
    """A size or a duration, which need not be exact."""
    try:
        number = float(_amount(value))
    except ValueError as reason:
        raise ValueError(
            f"{name} = {quote(value)} will not do: {reason}; give a number above 0, like 1000"
        ) from None
    if number <= 0:
        raise ValueError(f"{name} = {quote(value)} will not do; give a number above 0")
    return number


def read_choice(value: object, name: str, choices: Iterable[str]) -> str:
    """One of the choices, whatever its case and outer spaces, and with - or space for _."""
    known = {_plain(choice): choice for choice in choices}
    word = _plain(str(value))
    if word in known:
        return known[word]
    close = nearest(word, known.values())
    hint = f"did you mean {close}? " if close else ""
    raise ValueError(
        f"unknown {name} {quote(value)}: {hint}choose from {', '.join(known.values())}"
    )


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known name that a misspelt word most likely means, if any is close."""
    names = {name.casefold(): name for name in known}
    matches = difflib.get_close_matches(word[:100].casefold(), names, n=1)
    return names[matches[0]] if matches else None


def quote(value: object) -> str:
    """A user's value, short enough for a one-line message."""
    try:
        text = repr(value) if isinstance(value, str) else " ".join(str(value).split())
    except (ValueError, RecursionError):
        return "(too long to print)"
    return text if len(text) <= 60 else f"{text[:40]}...{text[-10:]}"


def listing(values: Sequence[object], separator: str = ", ") -> str:
    """Values for a message. Of very many it gives the first, and counts the rest."""
    shown = separator.join(map(str, values[:_MOST_LISTED]))
    rest = len(values) - _MOST_LISTED
    return f"{shown} and {rest:,} more" if rest > 0 else shown


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{quote(count)} {noun}s"


def _plain(word: str) -> str:
    return word.strip().casefold().replace("-", "_").replace(" ", "_")


def _amount(value: object) -> Exact:
    """A number that may run to thousands, unlike a probability."""
    if isinstance(value, str) and _THOUSANDS.search(unicodedata.normalize("NFKC", value)):
        raise ValueError("its comma is ambiguous, since it may mark decimals or thousands")
    return _number(value)


def _number(value: Any) -> Exact:
    if isinstance(value, bool):
        raise ValueError("it is not a number")
    if isinstance(value, numbers.Rational):
        return within_limits(Fraction(int(value.numerator), int(value.denominator)))
    if isinstance(value, float) and (fraction := _simple_fraction(value)) is not None:
        return fraction
    if isinstance(value, str | numbers.Real | Decimal):
        return parse_number(str(value))
    if getattr(value, "is_number", False) is True and value.is_real:
        import sympy

        decimals = {part: parse_number(str(part)) for part in value.atoms(sympy.Float)}
        return within_limits(sympy.radsimp(value.subs(decimals)))
    raise ValueError("it is not a real number")


def _simple_fraction(number: float) -> Fraction | None:
    """The fraction with a small denominator to which this float is the nearest, if there is one."""
    if not math.isfinite(number) or abs(number) > _SMALL_DENOMINATOR:  # larger floats are coarse
        return None
    fraction = Fraction(number).limit_denominator(_SMALL_DENOMINATOR)
    return fraction if float(fraction) == number else None
