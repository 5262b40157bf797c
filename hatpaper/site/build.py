"""Builds the ready-made files in docs/, and writes the library's version into CITATION.cff."""

import io
import re
import tempfile
from fractions import Fraction
from pathlib import Path
from typing import Any

import jinja2
import sympy
from matplotlib.image import imread
from PIL import Image

import hatlib
from hatlib.files import write_file
from hatlib.notebook import Exact, pieces
from hatlib.views.markdown import data_uri
from hatpaper.classroom.handouts import Handout, built_in
from hatpaper.export import export
from hatpaper.formats.pictures import converted
from hatpaper.formats.printing import Printing

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
DOCS = ROOT / "docs"
NAMES = [f"Player {number}" for number in range(1, 9)]
THUMBNAIL_SHARE = 0.22  # of the page's height

Files = dict[Path, bytes]

_PAGES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(HERE),
    autoescape=True,
    trim_blocks=True,
    keep_trailing_newline=True,
    undefined=jinja2.StrictUndefined,
)
_POWERS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def paper() -> Files:
    with tempfile.TemporaryDirectory() as folder:
        return {DOCS / path.name: path.read_bytes() for path in export(Path(folder))}


def lessons() -> Files:
    files: dict[str, bytes] = {}
    for lesson in _lessons():
        name = lesson["name"]
        handout = Handout(built_in()[name])
        files |= handout.files({}, Printing(formats=tuple(lesson["formats"])))
        files[f"{name}.png"] = _thumbnail(files[f"{name}.pdf"])
        for stem, parameters in lesson["versions"].items():
            if stem != name:
                files |= handout.files(parameters, Printing(name=stem))
    return {DOCS / "handouts" / name: content for name, content in files.items()}


def front_page() -> Files:
    """It holds the notebooks: opened from disk, a browser shows a linked one as raw JSON."""
    notebooks = {
        path.name: data_uri("application/x-ipynb+json", path.read_bytes())
        for path in (DOCS / "handouts").glob("*.ipynb")
    }
    return _page("index.html", lessons=_lessons(), notebooks=notebooks)


def game() -> Files:
    teams = range(3, len(NAMES) + 1)
    best = {players: _stretches(players) for players in teams}
    fair = {players: _best_strategy(players, 0.5) for players in teams}  # as on the lessons' cards
    return _page("play.html", data={"names": NAMES, "best": best, "fair": fair})


def citation() -> Files:
    path = ROOT / "CITATION.cff"
    text = re.sub(r"(?m)^version: .*", f"version: {hatlib.__version__}", path.read_text("utf-8"))
    return {path: text.encode()}


PARTS = citation, game, lessons, front_page, paper  # the front page reads the lessons' files


def is_current(path: Path, content: bytes) -> bool:
    if not path.is_file():
        return False
    if path.suffix != ".png":
        return path.read_bytes() == content
    kept, new = imread(path), imread(io.BytesIO(content))
    return kept.shape == new.shape and abs(kept - new).max() < 0.05  # processors shade differently


def _thumbnail(sheet: bytes) -> bytes:
    """The top of the first page. Lower down, one lesson states what another asks pupils to find."""
    page = Image.open(io.BytesIO(converted(sheet, "png", ppi=90)))
    head = io.BytesIO()
    page.crop((0, 0, page.width, round(THUMBNAIL_SHARE * page.height))).save(head, "png")
    return head.getvalue()


def _page(name: str, **values: object) -> Files:
    return {DOCS / name: _PAGES.get_template(name).render(values).encode()}


def _lessons() -> list[dict[str, Any]]:
    """What each handout says of itself, with the parameters of its ready-made PDFs, by name."""
    listed = []
    for name, path in built_in().items():
        handout = Handout(path)
        defaults = handout.parameters.defaults
        versions = {}
        for parameter, values in handout.about.get("ready-made", {}).items():
            for value in values:
                stem = name if value == defaults[parameter] else f"{name}-{value}"
                versions[stem] = {parameter: value}
        about = {"formats": ["pdf", "docx"], **handout.about}
        listed.append({"name": name, "title": handout.title, "versions": versions, **about})
    # The three hats come first, since the other lessons give their answer away; then by age.
    listed.sort(key=lambda lesson: (lesson["name"] != "three_hats", int(lesson["ages"].split()[0])))
    return listed


def _best_strategy(players: int, p: float) -> list[str]:
    rows = hatlib.HatGame(players, p).solve().matrix.rows
    return ["".join(str(cell) if cell in (0, 1) else "-" for cell in row) for row in rows]


def _stretches(players: int) -> list[dict[str, object]]:
    """From one switch point to the next, with a strategy that is best all the way."""
    return [
        {
            "low": _as_point(piece.low),
            "high": _as_point(piece.high),
            "end": round(float(piece.high), 6),
            "formula": _as_text(piece.win),
            # Off the middle, which may be 1/2, where strategies tie that are worse elsewhere.
            "strategy": _best_strategy(players, round(float(piece.low + 2 * piece.high) / 3, 2)),
        }
        for piece in pieces(players)
    ]


def _as_point(p: Exact) -> str:
    """A surd is given as a decimal too, since the slider shows decimals."""
    exact = _as_text(sympy.together(p))
    return exact if isinstance(p, Fraction) else f"{exact} ≈ {float(p):.3f}"


def _as_text(expression: sympy.Expr) -> str:
    text = sympy.sstr(expression, order="rev-lex")
    text = re.sub(r"\*\*(\d+)", lambda power: power[1].translate(_POWERS), text)
    text = re.sub(r"sqrt\((\d+)\)", r"√\1", text)
    text = re.sub(r"-(\d+) \+ (√\d+)", r"\2 - \1", text)
    return text.replace("*", "").replace("-", "\N{MINUS SIGN}")


def main() -> None:
    """Rewrite only what has changed, since these files are large."""
    for part in PARTS:
        for path, content in part().items():
            if not is_current(path, content):
                print(write_file(path, content))


if __name__ == "__main__":
    main()
