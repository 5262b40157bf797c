"""The LaTeX paper, the saved tables and the manual's article, compiled by plain pdflatex."""

import re
import shutil
import subprocess
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook
from PIL import Image

from hatlib import HatGame, latex, psi
from hatpaper.article.on_paper import DAGGER_NOTE
from hatpaper.export import export
from hatpaper.running.catalog import sections
from hatpaper.running.notebook_file import read_notebook, tags
from tests.hatpaper.programs import run

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[3]


def compiled(source, runs=1):
    """The log of a run that lacks no character, reference or citation, and overflows nowhere."""
    if not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex, from Debian's texlive-latex-recommended and lmodern")
    for _ in range(runs):
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", source.name]
        done = subprocess.run(command, cwd=source.parent, capture_output=True)
        assert done.returncode == 0, done.stdout.decode(errors="replace")[-1500:]
    log = source.with_suffix(".log").read_text("latin-1")
    assert not re.findall(r"Missing character.*|.*(?:undefined ref|multiply defined).*", log)
    return log


def overflows(log):
    return [float(points) for points in re.findall(r"Overfull \\[hv]box \(([\d.]+)pt", log)]


def files(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}


def test_the_paper_compiles_with_its_theorems_figures_and_references(paper, tmp_path):
    folder = shutil.copytree(paper / "latex", tmp_path / "latex")
    source, bib = ((folder / name).read_text("utf-8") for name in ("paper.tex", "paper.bib"))
    cells = [cell for path in sections() for cell in read_notebook(path).cells]
    in_print = [c for c in cells if not {"reference", "notebook-only"} & set(tags(c))]
    outputs = [output for cell in in_print for output in cell.get("outputs", [])]
    figures = sum("figure" in output.get("metadata", {}) for output in outputs)
    assert len(list(folder.glob("figures/*.pdf"))) == source.count(r"\captionof{figure}") == figures
    assert re.search(r"\\numbered\{theorem\}\{2\}\n\\begin\{theorem\}\[\{[^(]", source)
    assert r"\begin{proof}" in source and r"\hyperref[theorem-2]{Theorem 2}" in source
    cited = set(",".join(re.findall(r"\\cite\{(.*?)\}", source)).split(","))
    assert "vanuem2022" in cited and cited | {"hatpaper2026"} == set(
        re.findall(r"@\w+\{(.*),", bib)
    )
    assert "arXiv 2211.09819" in bib
    assert source.count(DAGGER_NOTE) == 1
    assert max(overflows(compiled(folder / "paper.tex", runs=2)), default=0) < 10

    def numbers():
        return re.findall(r"\\bibitem\{(.*?)\}", (folder / "paper.bbl").read_text("utf-8"))

    ours = numbers()
    subprocess.run(["bibtex", "paper"], cwd=folder, check=True, capture_output=True)
    assert numbers() == ours


def test_the_saved_tables_compile_in_two_columns(tmp_path):
    tables = sorted(ROOT.glob("tables/*.tex"))
    assert tables
    for table in tables:
        shutil.copy(table, tmp_path)
    floats = (rf"\begin{{table*}}\input{{{t.name}}}\end{{table*}}\clearpage" for t in tables)
    compiled(article(tmp_path, *floats))


def article(folder, *parts):
    start = r"\documentclass[twocolumn]{article}\usepackage{amsmath,amssymb,booktabs}"
    text = "\n\n".join([start, r"\begin{document}", *parts, r"\end{document}"])
    (folder / "article.tex").write_text(text, "utf-8")
    return folder / "article.tex"


def test_results_fit_one_column_of_two(tmp_path):
    games = HatGame(5, "2-sqrt(2)"), HatGame(3, colours=3), HatGame(8, "0.7")
    formulas = [rf"\[\Psi({n},p) = {latex(psi(n), narrow=True)}\]" for n in (3, 5, 6, 7)]
    source = article(tmp_path, *formulas, *(latex(game.solve()) for game in games))
    assert overflows(compiled(source)) == []


def test_the_manuals_article_compiles_on_one_page(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    manual = (ROOT / "docs/manuscripts.md").read_text("utf-8")
    blocks = dict(re.findall(r"^```(\w+)\n(.*?)^```", manual, re.DOTALL | re.MULTILINE))
    exec(blocks["python"], {})
    shutil.copytree(ROOT / "tables", "run/tables")
    assert cli(*re.search(r"hatlib (figure .*)", manual)[1].split())[0] == 0
    Path("article.tex").write_text(blocks["latex"], "utf-8")
    log = compiled(tmp_path / "article.tex", runs=2)
    assert overflows(log) == [] and "(1 page" in log


def own_paper(folder, *texts):
    cells = list(map(new_markdown_cell, texts))
    nbformat.write(new_notebook(cells=cells), folder / "mine.ipynb")
    return folder


def test_an_authors_text_stays_text_and_gives_the_same_bytes_twice(tmp_path):
    shutil.copy(ROOT / "figures/psi_five.svg", tmp_path)
    own_paper(
        tmp_path,
        "# Mine: $x^2$ & Ψ\n\nA 50% #1 a_b \\input{x} ≤ √2 ~~gone~~ `a_b{`, [here](#Part).",
        "".join(f'<div class="{name}">a</div>' for name in ("figure", "statement", "contents")),
        '<div class="alert"><h2>Boxed</h2><span class="cite">b</span></div>',
        "## Part\n\n**Lemma 1 (a [bracket]).** $a \\lt b$.\n\n*Proof.* [1] Plain. ∎",
        "\\begin{align} a &= b \\\\ c &= d \\end{align}\n\n```\n\\end{verbatim} ≤\n```",
        '<img src="psi_five.svg" width="50%">\n\n| [a] | b |\n|--|--|\n| [c] | `d` |\n| * | |',
    )
    for out in "one", "two":
        export(tmp_path / out, tmp_path, ["latex", "html", "pdf"], "50% & $1_", ["Ö. #1"])
    assert files(tmp_path / "one") == files(tmp_path / "two")
    source = tmp_path / "one/latex/paper.tex"
    assert r"\title{50\% \& \$1\_}" in source.read_text("utf-8")
    compiled(source, runs=2)


def test_each_further_part_of_a_long_table_says_that_it_continues(tmp_path):
    own_paper(tmp_path, "**Table 1.** Long.\n\n| n |\n|--|\n" + "| 1 |\n" * 70)
    export(tmp_path, tmp_path, ["latex"], "Mine", ["An author"])
    assert overflows(compiled(tmp_path / "latex/paper.tex", runs=2)) == []
    assert run("pdftotext", tmp_path / "latex/paper.pdf", "-").count("Table 1, continued") == 2


def test_each_kind_of_picture_reaches_latex_in_a_form_that_it_reads(tmp_path):
    for kind in "png", "jpg", "gif":
        Image.effect_noise((40, 30), 99).save(tmp_path / f"noise.{kind}")
    own_paper(tmp_path, '![a](noise.png) ![b](noise.jpg) <img src="noise.gif" width="1in">')
    export(tmp_path, tmp_path, ["latex"], "Mine", ["An author"])
    saved = sorted(tmp_path.glob("latex/figures/*"))
    assert [path.suffix for path in saved] == [".png", ".jpg", ".pdf"]
    assert "[width=72bp]" in (tmp_path / "latex/paper.tex").read_text("utf-8")
    assert saved[0].read_bytes() == (tmp_path / "noise.png").read_bytes()
    compiled(tmp_path / "latex/paper.tex", runs=2)


@pytest.mark.parametrize("text, named", [("帽", "U+5E3D"), (r"$\input{x}$", "input")])
def test_what_pdflatex_cannot_set_is_refused_by_cell(cli, tmp_path, text, named):
    own_paper(tmp_path, "# Mine", text, "Fine.")
    options = "--from", tmp_path, "--out", tmp_path, "--format", "LaTeX", "--title", "Mine"
    status, _, err = cli("export", *options)
    assert status == 2 and "mine.ipynb, cell 2" in err and named in err
    assert not (tmp_path / "latex").exists()
