"""A small grammar for the numbers that people type. Nothing here evaluates code.

sum     = product {("+" | "-") product}
product = power {["*" | "/"] power}            the sign may be left out before a root
power   = ("+" | "-") power | atom ["^" power] ["%"]
atom    = decimal | "(" sum ")" | "sqrt" atom
"""

import re
import unicodedata
from fractions import Fraction

from hatlib.exact import Exact, sign, tidy

MAX_DIGITS = 200
_MAX_TOKENS = 60
_MAX_ROOTS = 3
_MAX_POWER = 64
_MAX_RADICAND = 10**12  # sympy factorises whatever stands under a root

_TOKEN = re.compile(r"\s*((?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?|sqrt|[-+*/^()%])", re.ASCII)
_SPELLINGS = {"−": "-", "–": "-", "⁄": "/", "÷": "/", "×": "*", "·": "*", "√": "sqrt", "**": "^"}
_TOO_LONG = f"it needs more than {MAX_DIGITS} digits"


def parse_number(text: str) -> Exact:
    """The exact value of the text, or a ValueError with a reason that completes a sentence."""
    if len(text) > 3 * MAX_DIGITS:
        raise ValueError(_TOO_LONG)
    if any(unicodedata.decomposition(character).startswith("<super>") for character in text):
        raise ValueError("write a power with ^")  # normalising would read 0.5² as 0.52
    text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", text)  # nor is 1½ the same as 11/2
    text = unicodedata.normalize("NFKC", text).lower().strip()
    for spelling, plain in _SPELLINGS.items():
        text = text.replace(spelling, plain)
    tokens = _TOKEN.findall(text)
    if _TOKEN.sub("", text) or not tokens:
        raise ValueError("it is not a number")
    if len(tokens) > _MAX_TOKENS or tokens.count("sqrt") > _MAX_ROOTS:
        raise ValueError("it has too many terms")
    parser = _Parser(tokens)
    value = parser.sum()
    if parser.tokens:
        raise ValueError("it is not one number")
    return value


def within_limits(number: Exact) -> Exact:
    """The number, tidied, unless it has more digits than exact work can bear."""
    number = tidy(number)
    parts = [number] if isinstance(number, Fraction) else number.atoms()
    for part in parts:
        size = max(abs(getattr(part, "numerator", 1)), getattr(part, "denominator", 1))
        if size > 10**MAX_DIGITS:
            raise ValueError(_TOO_LONG)
    return number


class _Parser:
    def __init__(self, tokens: list[str]) -> None:
        self.tokens = tokens[::-1]

    def take(self, *wanted: str) -> str | None:
        return self.tokens.pop() if self.tokens and self.tokens[-1] in wanted else None

    def sum(self) -> Exact:
        value = self.product()
        while operator := self.take("+", "-"):
            term = self.product()
            value = within_limits(value + term if operator == "+" else value - term)
        return value

    def product(self) -> Exact:
        value = self.power()
        while (operator := self.take("*", "/")) or self.tokens[-1:] == ["sqrt"]:
            factor = self.power()
            value = within_limits(value * (_inverse(factor) if operator == "/" else factor))
        return value

    def power(self) -> Exact:
        if operator := self.take("+", "-"):
            return -self.power() if operator == "-" else self.power()
        value = self.atom()
        if self.take("^"):
            value = _raised(value, self.power())
        return within_limits(value / 100) if self.take("%") else value

    def atom(self) -> Exact:
        if self.take("sqrt"):
            return _root(self.atom())
        if self.take("("):
            value = self.sum()
            if not self.take(")"):
                raise ValueError("a bracket is not closed")
            return value
        if not self.tokens or not re.search(r"\d", self.tokens[-1]):
            raise ValueError("a number is missing")
        decimal = self.tokens.pop().replace(",", ".")
        if abs(int(decimal.partition("e")[2] or 0)) > MAX_DIGITS:
            raise ValueError(_TOO_LONG)
        return within_limits(Fraction(decimal))


def _inverse(number: Exact) -> Exact:
    if sign(number) == 0:
        raise ValueError("it divides by zero")
    return 1 / number if isinstance(number, Fraction) else tidy((1 / number).radsimp())


def _raised(base: Exact, exponent: Exact) -> Exact:
    if not isinstance(exponent, Fraction) or exponent.denominator != 1:
        raise ValueError("a power must be whole; use sqrt for a root")
    if abs(exponent) > _MAX_POWER:
        raise ValueError(f"a power may be {_MAX_POWER} at most")
    factor = _inverse(base) if exponent < 0 else base
    value: Exact = Fraction(1)
    for _ in range(abs(int(exponent))):
        value = within_limits(value * factor)
    return value


def _root(number: Exact) -> Exact:
    if not isinstance(number, Fraction) or number < 0:
        raise ValueError("sqrt takes a fraction that is not negative")
    if max(number.numerator, number.denominator) > _MAX_RADICAND:
        raise ValueError("sqrt takes at most 12 digits")
    import sympy

    return tidy(sympy.sqrt(number))
