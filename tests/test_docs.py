"""Every example in the manual runs, and every link in it leads somewhere."""

import ast
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import hatlib
from hatlib import notebook
from hatpaper.running import catalog
from hatpaper.running.notebook_file import read_notebook

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RELEASED = sorted((ROOT / "tests/release").glob("*/manual/*.md"))  # the last release's examples
BLOCK = re.compile(r"(?:<!-- file: (\S+) -->\s*)?^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
PUBLIC_MODULES = {
    "hatlib",
    "hatlib.notebook",
    "hatlib.workings",
    "hatlib.hats.proof",
    "hatlib.clue",
    "hatlib.clue.study",
    "hatlib.views.explorer",
    "hatlib.views.figure",
}

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def python(*words):
    """Run Python in the scratch folder, on scripts and inputs that the page names from the root."""
    paths = [ROOT / word if word.startswith("hatlib/") else word for word in words]
    run = subprocess.run([sys.executable, *paths], capture_output=True, text=True)
    return run.returncode, run.stdout, run.stderr


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES + RELEASED, ids=lambda page: str(page.relative_to(ROOT)))
def test_the_examples_run(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for file, language, body in BLOCK.findall(page.read_text("utf-8")):
        if file:
            Path(file).write_text(body, "utf-8")
        elif language == "python":
            exec(body, names)
        elif language == "console":
            for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", body, re.MULTILINE):
                program, *words = shlex.split(command, comments=True)
                status, out, err = {"hatlib": cli, "python": python}[program](*words)
                assert status == 0, err
                assert all(line in out for line in shown.splitlines() if line.strip() != "...")


@each_page
def test_links_and_make_targets_exist(page):
    text = page.read_text("utf-8")
    links = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", BLOCK.sub("", text))
    assert [link for link in links if not (page.parent / link).exists()] == []
    targets = re.findall(r"^(\w+):", (ROOT / "Makefile").read_text("utf-8"), re.MULTILINE)
    assert set(re.findall(r"(?:^|`)make ([a-z]+)", text, re.MULTILINE)) <= set(targets)


def test_every_name_for_notebooks_is_in_the_manual():
    text = "".join(
        (ROOT / "docs" / page).read_text("utf-8") for page in ("notebooks.md", "teaching.md")
    )
    assert [name for name in notebook.__all__ if not re.search(f"`{name}[`(]", text)] == []


@pytest.mark.parametrize("path", catalog.paper(), ids=lambda path: path.stem)
def test_a_section_imports_only_what_the_manual_lists(path):
    prose = "".join(BLOCK.sub("", page.read_text("utf-8")) for page in PAGES)
    listed = set(re.findall(r"\w+", " ".join(re.findall(r"`[^`]*`", prose))))
    code = "\n".join(cell.source for cell in read_notebook(path).cells if cell.cell_type == "code")
    imports = [
        (node.module, alias.name)
        for node in ast.walk(ast.parse(code))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("hat")
        for alias in node.names
    ]
    assert {module for module, _ in imports} <= PUBLIC_MODULES
    assert imports and [name for _, name in imports if name not in listed] == []


def test_versions_agree():
    assert f"version: {hatlib.__version__}\n" in (ROOT / "CITATION.cff").read_text("utf-8")
    project, pins, conda = (
        (ROOT / name).read_text("utf-8").replace("_", "-")
        for name in ("pyproject.toml", "requirements.txt", "environment.yml")
    )
    exact = re.findall(r'"([\w-]+==[\d.]+)"', project)
    exact += [
        f"{n}=={v}" for n, v in re.findall(r"- (?!python|freetype)(\w+)(?:-base)?=([\d.]+)", conda)
    ]
    assert len(exact) > 4 and set(exact) <= set(pins.splitlines())
