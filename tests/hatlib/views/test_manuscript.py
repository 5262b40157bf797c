import re
import shutil
import subprocess
from fractions import Fraction

import pytest
import sympy

from hatlib import HatGame, latex, psi, psi_bounds


def test_psi_has_ascending_powers_and_both_ends_of_each_range():
    assert latex(psi(5)).splitlines() == [
        r"\begin{cases}",
        r"1 - p + 2 p^{2} - 2 p^{3} + p^{5} & 0 \le p \le \sqrt{2} - 1 \\",
        r"5 p - 10 p^{2} + 6 p^{3} + p^{4} - p^{5} & \sqrt{2} - 1 \le p \le \frac{1}{2} \\",
        r"1 - 2 p + 4 p^{2} - 4 p^{4} + p^{5} & \frac{1}{2} \le p \le 2 - \sqrt{2} \\",
        r"1 - 2 p + 6 p^{2} - 8 p^{3} + 5 p^{4} - p^{5} & 2 - \sqrt{2} \le p \le 1",
        r"\end{cases}",
    ]


def test_a_surd_and_the_bias_are_written_as_in_the_paper():
    assert r"\frac{3 - \sqrt{5}}{2} \le p \le \frac{\sqrt{5} - 1}{2}" in latex(psi(6))
    assert latex(psi(31)) == r"\frac{31}{32} + \frac{\left(2 p - 1\right)^{16}}{32}"
    assert r"\left|{2 p - 1}\right|^{\frac{13}{2}}" in latex(psi_bounds(12)[1])
    p = sympy.Symbol("p")
    assert latex((p**2 + p - 1) ** 2) == r"\left(-1 + p + p^{2}\right)^{2}"


def test_other_conditions_are_given_no_range():
    x = sympy.Symbol("x")
    assert r"x & x \leq 3 \\" in latex(sympy.Piecewise((x, x <= 3), (0, True)))


def test_a_narrow_formula_keeps_its_terms_and_its_brackets():
    p = sympy.Symbol("p")
    long = sympy.expand((1 + p) ** 12)
    broken = latex(long, narrow=True).splitlines()[1:-1]
    terms = [
        line.removeprefix("&").removeprefix(r"\quad {}").removesuffix(r" \\") for line in broken
    ]
    assert len(broken) > 1 and " ".join(terms) == latex(long)
    assert latex(sympy.sqrt(long), narrow=True) == latex(sympy.sqrt(long))


@pytest.mark.parametrize("players", [9, 11, 12, 15])
def test_a_narrow_bound_differs_from_the_wide_one_in_layout_alone(players):
    def signs(formula):
        layout = r"\\(begin|end)\{aligned\}(\[t\])?|\\(left|right|big[lr]|quad|\\)|\{\}|[&\s]"
        return re.sub(layout, "", formula).replace("tfrac", "frac")

    for bound in psi_bounds(players):
        assert signs(latex(bound, narrow=True)) == signs(latex(bound))


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_both_bounds_and_a_long_bracket_are_no_wider_than_a_column(tmp_path):
    p = sympy.Symbol("p")
    formulas = [bound for players in (*range(2, 18), 27, 110) for bound in psi_bounds(players)]
    formulas.append(p * (1 - p) * sympy.expand((2 + p) ** 9))
    lines = [r"\documentclass[twocolumn]{article}\usepackage{amsmath}\begin{document}"]
    for formula in formulas:
        lines.append(rf"\sbox0{{$\displaystyle \Psi(11,p) \ge {latex(formula, narrow=True)}$}}")
        lines.append(r"\typeout{spare \the\dimexpr\columnwidth-\wd0}")
    (tmp_path / "bounds.tex").write_text("\n".join([*lines, r"\end{document}"]), "utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "bounds.tex"]
    log = subprocess.check_output(command, cwd=tmp_path, text=True)
    spare = [float(points) for points in re.findall(r"spare (\S+)pt", log)]
    assert len(spare) == len(formulas) and min(spare) > 0


def test_numbers_and_sets():
    assert latex(Fraction(3, 4)) == r"\frac{3}{4}" and latex(psi(3)) == "1 - p + p^{2}"
    assert latex({7, 0}) == latex(HatGame(3).solve().adequate_set) == r"\{0, 7\}"


@pytest.mark.parametrize("game", [HatGame(5, "0.55"), HatGame(6), HatGame(3, colours=3)])
def test_every_cell_of_a_matrix_is_in_its_place(game):
    matrix = game.solve().matrix
    rows = {str(player): [] for player in range(1, game.players + 1)}
    for line in latex(matrix).splitlines():
        player, *cells = line.removesuffix(r" \\ \hline").replace(r"$\star$", "*").split(" & ")
        rows.get(player, []).extend(cells)
    assert [[player, *cells] for player, cells in rows.items()] == matrix.cells()[1:]


def test_a_solution_says_what_it_rests_on():
    best = HatGame(p=["1/2", "2/3", "3/4"]).solve()
    parts = [r"$p_{2} = \frac{2}{3}$", latex(best.win), "exhaustive", latex(best.matrix)]
    assert all(part in latex(best) for part in parts)


@pytest.mark.parametrize("value", ["0.55", None, True, [(0, 7), (1, 6)], lambda player, seen: 0])
def test_anything_else_is_refused(value):
    with pytest.raises(ValueError, match="cannot set .* as LaTeX; give one decision matrix"):
        latex(value)
