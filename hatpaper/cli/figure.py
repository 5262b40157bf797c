"""hatlib figure"""

import argparse
import sys
import warnings
from pathlib import Path

from hatlib.files import require_folder, write_file
from hatlib.inputs import quote, read_choice, read_positive, read_probability
from hatlib.views import FONT_SIZE, FORMATS, WIDTH_MM
from hatpaper.cli.options import add_parameters

_MILLIMETRES = {"mm": 1, "cm": 10, "in": 25.4, "pt": 25.4 / 72.27, "bp": 25.4 / 72}  # as in TeX
_LENGTHS, _FONT_SIZES = (20, 600), (4, 48)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="leave it out to list the figures")
    parser.add_argument(
        "--width", default=f"{WIDTH_MM:g}mm", help="in mm, cm, in, pt or bp (%(default)s)"
    )
    parser.add_argument("--height", help="likewise (default: the figure's own shape)")
    parser.add_argument("--font-size", default=f"{FONT_SIZE:g}", help="in points (%(default)s)")
    parser.add_argument("--format", default="pdf", help="pdf (the default), svg, png or eps")
    add_parameters(parser)
    parser.add_argument(
        "--out", default="build/figures", type=Path, metavar="DIR", help="default: %(default)s"
    )


def run(args: argparse.Namespace) -> int:
    kind = read_choice(args.format.lstrip("."), "format", FORMATS)
    width = _length(args.width, "--width", "mm", _LENGTHS)
    height = None if args.height is None else _length(args.height, "--height", "mm", _LENGTHS)
    font_size = _length(args.font_size, "--font-size", "pt", _FONT_SIZES)
    if args.parameters.get("p", "none").strip().lower() != "none":
        read_probability(args.parameters["p"])  # refused now, and not after the slow import
    from hatlib.views.figure import figures, find_figure

    if args.name is None:
        for name, plot in figures().items():
            print(f"{name} ({', '.join(plot.parameters)})" if plot.parameters else name)
            print(f"    {plot.alt}")
        return 0
    plot = find_figure(args.name)
    if args.parameters and not plot.parameters:
        raise ValueError(f"{plot.name} has no parameters; leave out {', '.join(args.parameters)}")
    given = {read_choice(k, "parameter", plot.parameters): v for k, v in args.parameters.items()}
    require_folder(args.out)
    with warnings.catch_warnings(record=True) as caught:
        files, _ = plot.render([kind], given, width, font_size, height)
    if any("constrained_layout" in str(warning.message) for warning in caught):
        print("hatlib: the text crowds out the plot; try a smaller --font-size", file=sys.stderr)
    print(write_file(args.out / f"{plot.name}.{kind}", files[kind]))
    return 0


def _length(text: str, name: str, unit: str, limits: tuple[int, int]) -> float:
    """A length in `unit`, which is also what a bare number means."""
    text = text.strip().lower()
    given = next((each for each in _MILLIMETRES if text.endswith(each)), unit)
    try:
        scale = _MILLIMETRES[given] / _MILLIMETRES[unit]
        length = read_positive(text.removesuffix(given), name) * scale
    except ValueError:
        length = 0
    if not limits[0] <= length <= limits[1]:
        raise ValueError(
            f"{name} {quote(text)} will not do; give {limits[0]}{unit} to {limits[1]}{unit}, "
            f"in {', '.join(_MILLIMETRES)}"
        )
    return length
