import io
import re
from pathlib import Path

import matplotlib
import pytest
from matplotlib.figure import Figure
from matplotlib.image import imread
from matplotlib.text import Text
from pypdf import PdfReader

from hatlib.views.canvas import style
from hatlib.views.figure import figures
from hatpaper.running.catalog import sections
from hatpaper.running.notebook_file import read_notebook

COMMITTED = Path(__file__).parents[3] / "figures"
STALE = "run make update"


def test_the_committed_figures_are_those_in_the_notebooks():
    """nbval draws each afresh, and compares it with the notebook's."""
    shown = sorted(
        (output.metadata.figure.name, output.data["image/svg+xml"])
        for path in sections()
        for cell in read_notebook(path).cells
        for output in cell.get("outputs", ())
        if "figure" in output.get("metadata", {})
    )
    assert len(dict(shown)) == len(shown) and set(figures()) <= set(dict(shown))
    assert dict(shown) == {path.stem: path.read_text("utf-8") for path in COMMITTED.iterdir()}, (
        STALE
    )


def test_a_figure_ignores_the_users_style():
    with matplotlib.rc_context({"lines.linewidth": 9, "axes.grid": True, "savefig.bbox": "tight"}):
        files, _ = figures()["three_player_wins"].render()
    assert files["svg"] == (COMMITTED / "three_player_wins.svg").read_bytes(), STALE


def assert_nothing_is_cut_off(png):
    pixels = imread(io.BytesIO(png))
    assert all(edge.min() > 0.9 for edge in (pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]))


@pytest.mark.filterwarnings("error::UserWarning")  # a missing glyph, or a collapsed layout
@pytest.mark.parametrize("name", figures())
def test_a_figure_fits_a_journal_column_in_every_format(name, caplog):
    files, _ = figures()[name].render(["pdf", "png", "eps"], width_mm=84, font_size=8)
    width = pytest.approx(84 / 25.4 * 72)
    (page,) = PdfReader(io.BytesIO(files["pdf"])).pages
    assert float(page.mediabox.width) == width
    fonts = page["/Resources"]["/Font"]
    assert {fonts[key]["/Subtype"] for key in fonts} == {"/Type0"}
    sizes = {float(size) for size in re.findall(rb"([\d.]+) Tf", page.get_contents().get_data())}
    assert max(sizes) == 8
    assert_nothing_is_cut_off(files["png"])
    eps = files["eps"].decode("latin-1")
    left, _, right, _ = map(float, re.search("%%HiResBoundingBox:(.*)", eps)[1].split())
    assert right - left == width and "CreationDate" not in eps
    assert "transparency" not in caplog.text


@pytest.mark.slow
@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("name", figures())
def test_a_figure_fills_a_slide(name):
    files, _ = figures()[name].render(["png"], width_mm=160, font_size=10, height_mm=90)
    assert_nothing_is_cut_off(files["png"])


def test_lengths_are_as_in_tex(cli, tmp_path):
    size = "--width", "229.5pt", "--height", "144bp", "--font-size", "8"
    assert cli("figure", "three_player_wins", *size, "--out", tmp_path)[0] == 0
    (page,) = PdfReader(tmp_path / "three_player_wins.pdf").pages
    assert [page.mediabox.width, page.mediabox.height] == pytest.approx([229.5 * 72 / 72.27, 144])


@pytest.mark.parametrize("name", ["psi_five", "twelve_classes"])
def test_a_plot_keeps_to_the_axes_it_is_given(name):
    with style(7):
        canvas = Figure()
        left, right = canvas.subplots(1, 2)
        figures()[name](ax=right)
    drawn = [ax for ax in canvas.axes if ax.has_data()]
    assert drawn and left not in drawn and all(ax.get_position().x0 > 0.5 for ax in drawn)
    assert {text.get_fontsize() for text in canvas.findobj(Text) if text.get_text()} == {7}


@pytest.mark.parametrize(
    ("p", "labels"),
    [("0.9", [r"$\Psi(5, 0.9) \approx 0.9180$"]), (None, []), ("none", []), (" None", [])],
)
def test_the_diamond_of_psi_five_is_labelled_or_left_out(p, labels):
    ax = figures()["psi_five"](ax=Figure().subplots(), p=p)
    assert [text.get_text() for text in ax.texts if "Psi" in text.get_text()] == labels
    assert sum(line.get_marker() == "D" for line in ax.lines) == len(labels)
