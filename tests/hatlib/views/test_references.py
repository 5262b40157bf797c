import pytest

from hatlib import __version__
from hatlib.notebook import sources
from hatlib.views.references import THIS_PAPER, known_works


def shown(*works):
    return str(sources(*works, notes=True)).replace("\\", "")


def test_a_work_is_listed_with_its_link_and_how_much_was_read():
    assert shown("buhler2002", "lenstra2002").splitlines() == [
        "- J. Buhler, *Hat Tricks*, Math. Intelligencer 24(4), 44–49, 2002. (Second-hand.)",
        "- H. W. Lenstra and G. Seroussi, *On Hats and other Covers*, ISIT, arXiv:cs/0509045, 2002."
        " <https://arxiv.org/abs/cs/0509045> (Abstract only.)",
    ]
    assert "New York Times, 10 April 2001." in shown("robinson2001")


def test_every_work_says_how_much_of_it_was_read():
    readings = ("Read in", "Abstract only", "Second-hand")
    works = [work for work in known_works().values() if work != THIS_PAPER]
    assert [work["id"] for work in works if not work["note"].startswith(readings)] == []


def test_an_author_gets_no_reading_note_of_ours_and_may_cite_this_paper():
    assert "Read in" in shown("vanuem2022")
    assert "Read in" not in str(sources("vanuem2022")._repr_mimebundle_())
    assert f"Partial Information*, Version {__version__}, 2026." in shown("hatpaper2026")


def test_an_author_may_give_an_entry_of_their_own():
    mine = {"id": "mine", "title": "On *stars*", "DOI": "10.1000/182"}
    assert str(sources(mine)) == r"- *On \*stars\**. <https://doi.org/10.1000/182>"


@pytest.mark.parametrize(
    "work, named",
    [
        ("vanuem2021", "vanuem2022"),
        ({"title": "No key"}, "with an id"),
        ({"id": "mine", "author": "T. Ebert"}, "family"),
        ({"id": "mine", "issued": 1998}, "date-parts"),
    ],
)
def test_a_bad_source_is_refused(work, named):
    with pytest.raises(ValueError, match=named):
        sources(work)
