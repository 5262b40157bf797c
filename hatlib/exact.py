"""Exact real numbers: a Fraction where rational, a sympy number otherwise."""

from decimal import Decimal
from fractions import Fraction
from functools import cmp_to_key
from typing import TYPE_CHECKING, TypeAlias, Union

if TYPE_CHECKING:
    import sympy

Exact: TypeAlias = Union[Fraction, "sympy.Expr"]


def tidy(number: Exact | int) -> Exact:
    """The number multiplied out, and as a Fraction if it is rational."""
    if isinstance(number, int):
        return Fraction(number)
    if isinstance(number, Fraction):
        return number
    expanded = number.expand()
    return Fraction(int(expanded.p), int(expanded.q)) if expanded.is_Rational else expanded


def sign(number: Exact | int) -> int:
    """-1, 0 or 1, however near to zero the number is."""
    number = tidy(number)
    if not isinstance(number, Fraction):
        import sympy

        try:
            # Strict evaluation raises its precision until the leading digits are certain.
            number = number.evalf(15, strict=True, maxn=5000)
        except sympy.PrecisionExhausted:
            if number.equals(0):
                return 0
            raise ValueError("two numbers are too close to compare; use fractions") from None
    return bool(number > 0) - bool(number < 0)


def _compare(first: Exact, second: Exact) -> int:
    return sign(first - second)


by_size = cmp_to_key(_compare)  # a key for sorted, min and max


def rational_below(number: Exact, digits: int) -> Fraction:
    """The number if it is rational, or else the largest decimal of so many places below it."""
    if isinstance(number, Fraction):
        return number
    scaled = number * 10**digits
    whole = int(scaled.evalf(digits + 20)) + 1
    while sign(scaled - whole) < 0:
        whole -= 1
    return Fraction(whole, 10**digits)


def rounded(number: Exact | int, places: int) -> str:
    """A decimal whose halves round up, as pupils are taught: 0.125 is 0.13 to two places."""
    scaled = tidy(tidy(number) * 10**places + Fraction(1, 2))
    units = rational_below(scaled, 0) // 1
    return f"{Decimal(f'{units}e-{places}'):f}"
