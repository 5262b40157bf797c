import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image

from hatpaper.export import export


@pytest.fixture(scope="session")
def paper(tmp_path_factory):
    """A folder with the whole paper in every format. Tests share it, so they must not change it."""
    folder = tmp_path_factory.mktemp("paper")
    export(folder, formats=["pdf", "html", "latex"])
    return folder


@pytest.fixture
def fullness(tmp_path):
    """For each A4 page of a PDF, the share of its height between the margins (mm) that is used."""
    if not shutil.which("pdftoppm"):
        pytest.skip("pdftoppm is not installed")

    def measure(pdf, margin):
        subprocess.run(["pdftoppm", "-gray", "-r", "25.4", pdf, tmp_path / "page"], check=True)
        shares = []
        for path in sorted(tmp_path.glob("page-*.pgm")):
            inked = np.array(Image.open(path))[margin:-margin].min(axis=1) < 240  # a row to a mm
            widest_gap = np.diff(np.flatnonzero([True, *inked, True])).max()
            shares.append(1 - widest_gap / len(inked))
        return shares

    return measure
