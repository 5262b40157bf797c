"""The largest run allowed: linear in its variants, and under 1 GB."""

import io
import operator
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from harness import Pair
from pypdf import PdfReader

from hatpaper.formats.printing import MOST_VARIANTS

HANDOUT = "strategy_cards"


def sheet(variants):
    with tempfile.TemporaryDirectory() as out:
        options = f"--players 7 --variants {variants} --format pdf --format docx".split()
        command = [sys.executable, "-m", "hatlib", "handout", HANDOUT, *options, "--out", out]
        subprocess.run(command, check=True)
        return Path(out, f"{HANDOUT}.pdf").read_bytes()


def begins_alike(ours, theirs):
    """Ours has ten times the pages, and begins with the same letters on each."""
    many, few = (PdfReader(io.BytesIO(pdf)).pages for pdf in (ours, theirs))
    letters = ([sorted("".join(p.extract_text().split())) for p in each] for each in (many, few))
    return len(many) == 10 * len(few) and all(map(operator.eq, *letters))


PAIRS = [
    Pair(
        f"100 variants of the handout {HANDOUT} for 7 players, in PDF and Word, against 10",
        ours=partial(sheet, MOST_VARIANTS),
        peer=partial(sheet, MOST_VARIANTS // 10),
        target=1 / 10,
        agree=begins_alike,
        memory_limit=1000,
    )
]
