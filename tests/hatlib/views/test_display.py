from fractions import Fraction

import pypandoc
import sympy
from IPython.core.formatters import DisplayFormatter

from hatlib import HatGame, adequate_sets, psi
from hatlib.views.formulas import tex
from hatlib.views.markdown import escape
from hatlib.views.tables import table


def markdown(value):
    return DisplayFormatter().format(value)[0]["text/markdown"]


def test_a_game_a_set_a_matrix_and_a_solution_are_typeset():
    game = HatGame(3, "2/3")
    assert r"$p = \frac{2}{3}$" in markdown(game)
    assert r"| 2 | $\frac{3}{5}$ | $\frac{2}{5}$ |" in markdown(HatGame(p=[0.9, 0.6]))
    assert markdown(adequate_sets(3, size=2)[0]) == r"$\{0, 7\}$"
    says_pass = '<span class="pass" style="opacity:.4;font-size:70%">pass</span>'
    assert rf"| 3 | $\star$ | {says_pass} | {says_pass} | 0 |" in markdown(game.matrix([0, 1, 7]))
    assert r"\frac{7}{9} \approx 0.777778$ (*exhaustive*" in markdown(game.solve())


def test_a_game_reads_as_a_sentence():
    assert markdown(HatGame(1, colours=4)) == "One player wears one of 4 equally likely colours."
    assert markdown(HatGame(3, colours=[0, 1, 0])) == (
        "Each of 3 players wears one of 3 colours, with probabilities $0$, $1$ and $0$."
    )


def test_a_large_matrix_says_that_it_is_cut_short():
    assert "first 128 of 16,384 S-codes" in markdown(HatGame(15).solve())


def test_numbers_and_formulas_read_as_people_write_them():
    assert tex(Fraction(-1, 2)) == r"-\frac{1}{2}"
    assert tex(14 * sympy.sqrt(2) - 19) == r"14 \sqrt{2} - 19"
    assert tex(psi(3)) == "1 - p + p^{2}"


def test_a_users_text_stays_text_in_a_table():
    name = r"<b>*Zoë*</b> | $x$ [a](b) `c` \ _d_"
    plain = pypandoc.convert_text(str(table(["name"], [[escape(name)]])), "plain", "gfm")
    assert name in plain
