from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from hatlib.exact import rational_below, sign
from hatlib.inputs import read_choice, read_positive, read_probability, read_whole

SPELLINGS = [
    *("0.55", ".55", "11/20", "0,55", "55%", "55 %", "5.5e-1", "5,5E-1", " 11 / 20 ", "+0.55"),
    *("55\u00a0%", "０．５５", "1 − 9/20", "11⁄20", "sqrt(121/400)", "(1/2)**1 + 0.05"),
    *(0.55, Fraction(11, 20), Decimal("0.55"), np.float64(0.55), np.float32(0.55)),
    *(sympy.Rational(11, 20), sympy.Float("0.55")),
]


@pytest.mark.parametrize("spelling", SPELLINGS, ids=repr)
def test_every_spelling_is_the_same_fraction(spelling):
    value = read_probability(spelling)
    assert (value, type(value)) == (Fraction(11, 20), Fraction)


@pytest.mark.parametrize(
    "spelling", ["2-sqrt(2)", "2 − √2", "2/(2+sqrt(2))", "√2*(√2-1)", 2 - sympy.sqrt(2)]
)
def test_roots_stay_exact(spelling):
    assert read_probability(spelling) == 2 - sympy.sqrt(2)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("55", "between 0 and 1"),
        ("-0.1", "between 0 and 1"),
        ("1½", "not one number"),
        ("0.5²", "with \\^"),
        ("", "not a number"),
        ("nan", "not a number"),
        ("__import__('os')", "not a number"),
        ("0.5 0.5", "not one number"),
        ("0.9,0.6", "not one number"),
        ("1/0", "divides by zero"),
        ("1/(sqrt(8)-2sqrt(2))", "divides by zero"),
        ("(1/2", "bracket"),
        ("1/", "missing"),
        ("sqrt(-1)", "not negative"),
        ("1e-999999999", "200 digits"),
        ("9^9^9^9", "64 at most"),
        ("(((1/9)^64)^64)^64", "200 digits"),
        ("(" * 250 + "1" + ")" * 250, "too many terms"),
        (float("inf"), "not a number"),
        (True, "not a number"),
        (None, "not a real number"),
        (sympy.Symbol("p"), "not a real number"),
        (sympy.I, "not a real number"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_probability_is_refused_with_its_reason(text, reason):
    with pytest.raises(ValueError, match=f"^p = .*{reason}"):
        read_probability(text)


def test_an_enormous_value_still_gets_a_short_message():
    with pytest.raises(ValueError, match="200 digits") as refusal:
        read_probability(Fraction(1, 10**9000))
    assert len(str(refusal.value)) < 200


PIECES = [*"0123456789.,+-*/^()% e", "sqrt", "√", "sqrt(2)", "1/3", "e-9", "½", "٣"]


@settings(max_examples=600)
@given(st.text(max_size=12) | st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_any_text_gives_a_probability_or_a_clear_error(text):
    try:
        value = read_probability(text)
    except ValueError as error:
        assert "is not a probability" in str(error) and "\n" not in str(error)
    else:
        assert 0 <= float(value) <= 1
        assert read_probability(str(value)) == value


def test_whole_numbers():
    assert {read_whole(value, "n") for value in (5, "5", " 5 ", 5.0, "5.0", np.int64(5))} == {5}
    for bad in "5.5", "five", 0, 9, True, "1,000":
        with pytest.raises(ValueError, match="n = .* from 1 to 8"):
            read_whole(bad, "n", 1, 8)


@pytest.mark.parametrize("bad", [0, -1, "soon", "(sqrt(2)-1)^2-1"])
def test_a_duration_must_be_positive(bad):
    with pytest.raises(ValueError, match="above 0"):
        read_positive(bad, "time_limit")


def test_a_choice_forgives_case_and_suggests_a_near_name():
    assert read_choice(" Max-Players", "parameter", ["p", "max_players"]) == "max_players"
    with pytest.raises(ValueError, match="did you mean players"):
        read_choice("palyers", "parameter", ["p", "players"])


def test_the_sign_is_exact_far_beyond_floating_point():
    root = sympy.sqrt(2)
    below = rational_below(root, 150)
    assert (sign(root - below), sign(root - below - Fraction(1, 10**150))) == (1, -1)
    assert sign(sympy.sqrt(3 + 2 * root) - 1 - root) == 0
