"""hatlib handout"""

import argparse
import os
import re
from dataclasses import replace
from pathlib import Path

from hatlib.files import require_writable, write_together
from hatlib.inputs import counted, quote, read_choice, read_positive, read_whole
from hatlib.lists import typed_entries
from hatpaper.classroom.handouts import Handout, built_in, check_printing, find
from hatpaper.cli.options import add_parameters
from hatpaper.formats.printing import FONT_SIZES, FORMATS, MOST_VARIANTS, PAPERS, Printing
from hatpaper.running.parameters import share_out

_LONGEST_TITLE = 300
_FOR_PRINTING = "seed", "variants", "title", "format", "paper", "font", "font_size"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("handout", nargs="?", metavar="NAME", help="a handout, or your FILE.ipynb; none lists them")
    add("--all", action="store_true", help="print every handout")
    add("--seed", metavar="N", help="varies the exercises (default 1)")
    add("--variants", metavar="N", help="so many numbered versions in one file")
    add("--title", metavar="TEXT", help="printed in place of the handout's own")
    add("--format", action="append", metavar="pdf|docx|ipynb", help="default: pdf; may repeat")
    add("--paper", metavar="a4|letter|a3", help="default: a4")
    add("--font-size", metavar="POINTS", help="for large print (default 12, or 17 on A3)")
    add("--font", type=Path, metavar="FILE", help="for the title, and for missing characters")
    add("--name", metavar="STEM", help="of the files, in place of the handout's own")
    add("--source", action="store_true", help="copy the notebook out for editing")
    add_parameters(parser)
    add("--out", default="build/handouts", type=Path, metavar="DIR", help="default: %(default)s")


def run(args: argparse.Namespace) -> int:
    if args.all and args.handout is not None:
        raise ValueError(f"--all makes every handout; leave out either it or {quote(args.handout)}")
    if args.all and args.name is not None:
        raise ValueError("--name would give every handout the same name; with --all, use --out")
    stem = "" if args.name is None else _read_stem(args.name)
    paths = list(built_in().values()) if args.handout is None else [find(args.handout)]
    handouts = [Handout(path) for path in paths]
    settings = [getattr(args, option) for option in _FOR_PRINTING]
    for_printing = args.parameters or any(value is not None for value in settings)
    if args.handout is None and not args.all:
        if for_printing or args.source or stem:
            raise ValueError(f"say which handout: {', '.join(built_in())}, or --all")
        print(*(handout.describe() for handout in handouts), sep="\n")
    elif args.source:
        if for_printing:
            raise ValueError(
                "--source only copies the notebook; give the other options to print it"
            )
        _save({args.out / f"{stem or path.stem}.ipynb": path.read_bytes() for path in paths})
    else:
        _print(handouts, args, stem)
    return 0


def _print(handouts: list[Handout], args: argparse.Namespace, stem: str) -> None:
    given = dict(args.parameters)
    if args.seed is not None and given.setdefault("seed", args.seed) != args.seed:
        raise ValueError(f"seed is given twice, as {args.seed} and {given['seed']}")
    shares = share_out(given, [handout.parameters for handout in handouts])
    printing = Printing(
        read_whole("1" if args.variants is None else args.variants, "--variants", 1, MOST_VARIANTS),
        _read_title(args.title or ""),
        read_choice("a4" if args.paper is None else args.paper, "paper", PAPERS),
        args.font,
        None if args.font_size is None else _read_font_size(args.font_size),
        name=stem,
    )
    jobs = [
        (handout, share, replace(printing, formats=_read_formats(args.format or handout.formats)))
        for handout, share in zip(handouts, shares, strict=True)
    ]
    if printing.variants > 1 and not args.format:  # which no notebook can hold
        jobs = [(handout, share, printing) for handout, share, _ in jobs]
    names = [name for handout, _, own in jobs for name in handout.file_names(own)]
    for handout, share, _ in jobs:
        handout.check(share, printing.variants)
    check_printing(jobs[0][2])
    for name in names:
        require_writable(args.out / name)
    files: dict[Path, bytes] = {}
    for handout, share, own in jobs:
        files |= {args.out / name: data for name, data in handout.files(share, own).items()}
    _save(files)
    for handout in handouts:
        cells = counted(handout.answer_cells, "cell")
        print(f"{handout.path.stem}: {cells} went to the key, whole or in part")


def _save(files: dict[Path, bytes]) -> None:
    """A notebook may hold a student's work or a teacher's edits, so none is ever changed."""
    notebooks = (path for path in files if path.suffix == ".ipynb" and path.is_file())
    if changed := [str(path) for path in notebooks if path.read_bytes() != files[path]]:
        raise ValueError(
            f"nothing was written, because other content, which may be somebody's work, is in "
            f"{' and '.join(changed)}; give another --out or --name, or move it away"
        )
    replaced = {path for path in files if path.is_file()}
    write_together(files)
    for path in files:
        print(f"{path} (replaced)" if path in replaced else path)


def _read_formats(given: list[str]) -> tuple[str, ...]:
    names = [name.lstrip(".").lower() for each in given for name in typed_entries(each) or [each]]
    chosen = {read_choice("docx" if name == "word" else name, "format", FORMATS) for name in names}
    return tuple(kind for kind in FORMATS if kind in chosen)


def _read_font_size(text: str) -> float:
    size = read_positive(text.strip().lower().removesuffix("pt"), "--font-size")
    least, most = FONT_SIZES
    if not least <= size <= most:
        raise ValueError(f"--font-size {quote(text)} will not do; give {least} to {most} points")
    return size


def _read_stem(text: str) -> str:
    stem = re.sub(r"\.(pdf|docx|ipynb)$", "", text.strip(), flags=re.IGNORECASE)
    if not stem.strip(".") or re.search(r'[/\\<>:"|?*\x00-\x1f]', stem):
        raise ValueError(
            f"--name {quote(text)} cannot name a file; give a word like clue-easy, "
            "and a folder with --out"
        )
    return stem


def _read_title(title: str) -> str:
    if any("\ud800" <= character <= "\udfff" for character in title):  # the locale is not UTF-8
        try:
            title = os.fsencode(title).decode()
        except UnicodeError:
            title = title.encode(errors="surrogateescape").decode("cp1252", "replace")
    if len(title) > _LONGEST_TITLE:
        raise ValueError(f"--title has {len(title)} characters; give at most {_LONGEST_TITLE}")
    return " ".join(title.split())
