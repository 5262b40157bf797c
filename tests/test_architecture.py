import ast
import graphlib
import subprocess
import sys
from pathlib import Path

import pytest

import hatlib

ROOT = Path(hatlib.__file__).parents[1]
FILES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for package in ("hatlib", "hatpaper")
    for path in (ROOT / package).rglob("*.py")
}
PACKAGES = sorted(name for name, path in FILES.items() if path.name == "__init__.py")
COMMAND = "hatlib.__main__"  # `python -m hatlib` hands over to the tools
NOT_FOR_A_GAME = ("hatlib.views", "matplotlib", "IPython", "ipywidgets", "nbformat", "papermill")
# A notebook flows this way, and no step imports a later one.
STEPS = [
    "running",
    "reading",
    "article",
    "formats",
    "reproduce",
    "classroom",
    "export",
    "cli",
    "site",
]
FORBIDDEN = {
    "hatlib": ("hatpaper",),
    "hatlib.hats": ("hatlib.clue", *NOT_FOR_A_GAME),
    "hatlib.clue": ("hatlib.hats", *NOT_FOR_A_GAME),
} | {
    f"hatpaper.{step}": tuple(f"hatpaper.{later}" for later in STEPS[place + 1 :])
    for place, step in enumerate(STEPS)
}


def within(name, *packages):
    return any(f"{name}.".startswith(f"{package}.") for package in packages)


def imports(node):
    """What a module imports, but for a display method's lazy hand-over to views."""
    if isinstance(node, ast.ImportFrom):
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    elif isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif not (isinstance(node, ast.FunctionDef) and node.name.startswith(("_repr_", "_ipython_"))):
        for child in ast.iter_child_nodes(node):
            yield from imports(child)


IMPORTS = {name: set(imports(ast.parse(path.read_text("utf-8")))) for name, path in FILES.items()}


@pytest.mark.parametrize("layer", FORBIDDEN)
def test_imports_run_one_way(layer):
    modules = [module for module in FILES.keys() - {COMMAND} if within(module, layer)]
    wrong_way = [
        f"{module} imports {name}"
        for module in modules
        for name in IMPORTS[module]
        if within(name, *FORBIDDEN[layer])
    ]
    assert modules and wrong_way == []


def neighbours(package, imported):
    """Which of the files and folders directly in a package import which others."""

    def room(name):
        return name.removeprefix(f"{package}.").partition(".")[0]

    graph = {}
    for module, names in imported.items():
        if module.startswith(f"{package}."):
            inside = {room(name) for name in names if name.startswith(f"{package}.")}
            graph.setdefault(room(module), set()).update(inside - {room(module)})
    return graph


@pytest.mark.parametrize("package", PACKAGES)
def test_no_files_or_folders_import_each_other_in_a_circle(package):
    graphlib.TopologicalSorter(neighbours(package, IMPORTS)).prepare()  # a CycleError names them


def test_a_circle_between_folders_is_seen_though_no_two_files_make_one():
    imported = {
        "hats.proof.tree": {"hats.solvers.best.pruned"},
        "hats.solvers.bounds": {"hats.proof.stored.certified"},
    }
    with pytest.raises(graphlib.CycleError):
        graphlib.TopologicalSorter(neighbours("hats", imported)).prepare()


def test_no_file_imports_in_a_circle_through_a_packages_own_file():
    graph = {
        module: {name if name in FILES else name.rpartition(".")[0] for name in names} - {module}
        for module, names in IMPORTS.items()
    }
    assert "hatlib.inputs" in graph["hatlib.hats.game"]
    graphlib.TopologicalSorter(graph).prepare()


@pytest.mark.parametrize(
    "line",
    [
        "reproduce --players 500",
        "handout strategy_cards --players 500",
        "figure psi_five --p 55",
    ],
)
def test_absurd_input_is_refused_before_the_slow_imports(line):
    script = "import sys, hatpaper.cli; print(hatpaper.cli.main(sys.argv[1:]), *sys.modules)"
    words = [sys.executable, "-c", script, *line.split()]
    status, *loaded = subprocess.check_output(words, text=True).split()
    assert status == "2" and not {"matplotlib", "sympy"} & set(loaded)


def test_importing_the_library_loads_nothing_heavy():
    script = "import sys, hatlib, hatlib.clue; hatlib.HatGame(5, 0.55).solve(); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert not loaded & {"sympy", "pandas", "matplotlib", "highspy", "joblib"}
