"""What the lessons print when a teacher changes their colours or their level."""

import io
import re

import pytest
from pypdf import PdfReader

from hatpaper.classroom.handouts import Handout, find
from hatpaper.formats.printing import Printing

pytestmark = pytest.mark.slow


def pages(name, side="", **parameters):
    files = Handout(find(name)).files(parameters, Printing())
    pdf = PdfReader(io.BytesIO(files[f"{name}{side}.pdf"]))
    return [" ".join(page.extract_text().split()) for page in pdf.pages]


def test_every_card_says_which_hat_is_which_and_none_is_drawn_in_the_wrong_colour():
    sheet = pages("strategy_cards", players=3, colours="black, white")
    assert not re.search("[○●]", " ".join(sheet))
    assert sheet[-1].count("B = black, W = white") == 3


def test_the_picture_of_the_team_says_which_hat_is_which():
    assert "R = red, B = blue" in pages("three_hats", colours="red, blue")[0]


def test_the_clue_levels_have_different_culprits():
    keys = [pages("clue_puzzle", "-key", difficulty=level) for level in ("easy", "medium", "hard")]
    assert len({re.search(r"(\w+), with the", " ".join(key))[1] for key in keys}) == 3
