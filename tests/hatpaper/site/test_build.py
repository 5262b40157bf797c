from pathlib import Path

import pytest
from PIL import Image
from pypdf import PdfReader

import hatlib
from hatpaper.site import build

HANDOUTS = build.DOCS / "handouts"


def slow_if_printed(part):
    is_printed = part in (build.lessons, build.paper)
    return pytest.param(part, id=part.__name__, marks=pytest.mark.slow if is_printed else ())


@pytest.mark.parametrize("part", [slow_if_printed(part) for part in build.PARTS])
def test_the_ready_made_files_are_not_stale(part):
    files = part()
    stale = [path.name for path, content in files.items() if not build.is_current(path, content)]
    assert files and stale == [], "run make update"
    if part is build.lessons:
        assert set(HANDOUTS.iterdir()) == set(files)


def test_the_citation_takes_the_librarys_version(monkeypatch):
    monkeypatch.setattr(hatlib, "__version__", "7.8.9")
    [(path, content)] = build.citation().items()
    changed = set(content.decode().splitlines()) - set(path.read_text("utf-8").splitlines())
    assert changed == {"version: 7.8.9"}


@pytest.mark.slow
@pytest.mark.parametrize("width", [375, 1920])
def test_the_front_page_leads_to_every_file(browser, width):
    page = browser.new_page(viewport={"width": width, "height": 800}, offline=True)
    page.goto((build.DOCS / "index.html").as_uri())
    links = page.eval_on_selector_all(
        "a:not([download], [href^='#'])", "links => links.map(link => link.href)"
    )
    patterns = "paper.*", "play.html", "handouts/*.pdf", "handouts/*.docx"
    assert set(links) == {path.as_uri() for each in patterns for path in build.DOCS.glob(each)}
    assert page.evaluate("[...document.images].map(image => image.naturalWidth)") == [744] * 6
    assert page.evaluate("document.documentElement.scrollWidth") <= width

    for version, name in [("Easy", "clue_puzzle-easy"), ("7 players", "strategy_cards-7")]:
        assert (
            page.get_by_label(f"{version}: key").get_attribute("href").endswith(f"{name}-key.pdf")
        )
    assert [item.split(":")[0] for item in page.locator(".lesson li").all_inner_texts()] == [
        *("Easy", "Medium (as above)", "Hard"),
        *("3 players", "4 players", "5 players (as above)", "6 players", "7 players"),
    ]
    first_lesson = page.locator(".lesson").first.inner_text()
    assert "vote" in first_lesson and "three times in four" not in first_lesson


@pytest.mark.slow
def test_the_notebooks_are_saved_and_not_shown_when_the_page_is_opened_from_disk(browser, tmp_path):
    [content] = build.front_page().values()
    (tmp_path / "index.html").write_bytes(content)
    page = browser.new_page(offline=True)
    page.goto((tmp_path / "index.html").as_uri())
    saved = {}
    for link in page.get_by_role("link", name="Jupyter notebook").all():
        with page.expect_download() as download:
            link.click()
        saved[download.value.suggested_filename] = Path(download.value.path()).read_bytes()
    assert list(saved) == ["assignment.ipynb", "assignment-key.ipynb"]
    assert saved == {name: (HANDOUTS / name).read_bytes() for name in saved}
    assert "hat-paper" in page.inner_text("#install")


def text_in_thumbnail(name):
    page = PdfReader(HANDOUTS / f"{name}.pdf").pages[0]
    picture = Image.open(HANDOUTS / f"{name}.png")
    cut = page.mediabox.height - page.mediabox.width * picture.height / picture.width
    shown = []

    def note(text, matrix, place, font, size):
        top = matrix[5] + matrix[3] * place[5] + size / 2  # of the small letters
        if top > cut:
            shown.append(text)

    page.extract_text(visitor_text=note)
    return " ".join("".join(shown).split())


@pytest.mark.parametrize("name", build.built_in())
def test_a_thumbnail_states_no_rule_to_play_by(name):
    text = text_in_thumbnail(name)
    assert "Name" in text
    assert not any(words in text for words in ("classic", "cover rule", "other colour", "you see"))
