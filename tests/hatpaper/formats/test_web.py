"""The web paper in Chromium, on a desktop and on a phone."""

import csv
import io
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
import sympy
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from pypdf import PdfReader

from hatlib.notebook import tex
from hatpaper.article.mentions import mentions
from hatpaper.export import export
from hatpaper.running.catalog import sections

pytestmark = pytest.mark.slow

TOP = "target => target.getBoundingClientRect().top"
TOO_WIDE = "all => all.filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.textContent)"


@pytest.fixture(scope="module")
def address(paper, tmp_path_factory):
    """The page saved alone."""
    return Path(shutil.copy(paper / "paper.html", tmp_path_factory.mktemp("web"))).as_uri()


@pytest.fixture(scope="module", params=[1280, 375])
def opened(request, browser, address):
    context = browser.new_context(
        offline=True,
        viewport={"width": request.param, "height": 800},
        permissions=["clipboard-read", "clipboard-write"],
    )
    page = context.new_page()
    page.set_default_timeout(120_000)
    trouble = []
    page.on(
        "request", lambda asked: asked.url.startswith(("data:", address)) or trouble.append(asked)
    )
    page.on("pageerror", lambda error: trouble.append(error))
    page.goto(address)
    yield page
    context.close()
    assert trouble == []


@pytest.fixture
def page(opened):
    yield opened
    opened.evaluate("document.querySelectorAll('details[open]').forEach(d => d.open = false)")


def clipboard(page):
    return page.evaluate("navigator.clipboard.readText()")


def test_the_skip_link_comes_first_and_the_contents_are_always_at_hand(page):
    page.reload()
    page.keyboard.press("Tab")
    skip = page.locator(":focus")
    assert skip.inner_text() == "Skip to the text" and skip.evaluate(TOP) >= 0
    page.keyboard.press("Enter")
    assert 0 <= page.locator("#section-0").evaluate(TOP) < 200
    page.locator("#references").scroll_into_view_if_needed()
    back = page.locator(".tools").get_by_text("Contents")
    assert 0 <= back.evaluate(TOP) < 50
    back.click()
    assert 0 <= page.locator("#contents").evaluate(TOP) < 100
    titles = page.locator("#theorems a").all_inner_texts()
    assert len(titles) >= 7 and len({re.search(r"\((.+)\)", t, re.S)[1] for t in titles}) == len(
        titles
    )


def test_every_mention_is_a_link_that_lands_on_what_it_names(page):
    page.locator("main p a", has_text="Theorem 2").first.click()
    assert 30 < page.locator("#theorem-2").evaluate(TOP) < 100  # below the bar at the top
    unlinked = page.evaluate(
        """() => {
        const text = document.querySelector("main").cloneNode(true);
        text.querySelectorAll("a, .name, nav, details.code, code, math, h2, h3, h4")
            .forEach(part => part.replaceWith("\\0"));
        return text.textContent; }"""
    )
    assert [unlinked[start - 30 : end] for start, end, _ in mentions(unlinked)] == []
    paragraphs = page.locator("main :is(p, li, td, caption, figcaption)").evaluate_all(
        """all => all.map(part => [...part.childNodes].map(item => {
        const target = item.hash && document.getElementById(item.hash.slice(1));
        return [item.textContent, target ? target.textContent.trim().slice(0, 30) : null]; }))"""
    )
    landings = []
    for parts in paragraphs:
        targets = [target for text, target in parts for _ in text]
        for _, end, label in mentions("".join(text for text, _ in parts)):
            if target := targets[end - 1]:
                kind, _, number = label.partition("-")
                name = number if kind == "section" else f"{kind} {number}"
                landings.append((name, " ".join(target.lower().split())))
    assert len(landings) > 40
    assert [(n, text) for n, text in landings if not re.match(rf"{n}(?!\.?\d)", text)] == []
    lost = "all => all.filter(a => !document.getElementById(a.hash.slice(1))).map(a => a.hash)"
    assert page.locator("a[href^='#']").evaluate_all(lost) == []
    assert page.locator(".reference a[href='https://arxiv.org/abs/2211.09819']").count() == 1


def test_no_statement_code_or_page_scrolls_sideways(page):
    page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    frames = page.locator(".statement :is(math[display=block], .long, .scrolls), pre, .sourceCode")
    assert frames.count() > 100 and frames.evaluate_all(TOO_WIDE) == []
    parts = [cell.bounding_box() for cell in page.locator("#theorem-2 mtd:visible").all()]
    assert len(parts) == 8  # four formulas and their ranges, each whole and on one line
    assert all(box["x"] + box["width"] <= page.viewport_size["width"] for box in parts)
    assert all(box["height"] < 40 for box in parts)
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")


def test_every_formula_is_wholly_in_sight(page):
    page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
    formulas = page.locator("math[display=block], .long")
    assert formulas.count() > 50 and formulas.evaluate_all(TOO_WIDE) == []
    assert page.locator(".more").count() == 0


@pytest.fixture
def phone(browser, tmp_path):
    """A short paper with long formulas and a piece of code, at 375 pixels."""
    long = " + ".join(map(str, range(100, 130)))
    pair = r"a + b + c + d + e + f = g, \qquad h + i + j + k + l + m = n"
    texts = [f"Inline ${long}$.", f"$${long}$$", f"$${pair}$$"]
    cells = [*map(new_markdown_cell, texts), new_code_cell("hats = 3", execution_count=1)]
    nbformat.write(new_notebook(cells=cells), tmp_path / "note.ipynb")
    (path,) = export(tmp_path, tmp_path, ["html"])
    size = {"width": 375, "height": 800}
    with browser.new_context(viewport=size, permissions=["clipboard-read"]) as context:
        page = context.new_page()
        page.goto(path.as_uri())
        yield page


def test_a_formula_that_scrolls_says_so_once_at_any_width(phone):
    assert len(phone.locator("math[display=block], .long").evaluate_all(TOO_WIDE)) == 2
    assert phone.locator(".more:visible").count() == 2
    assert phone.locator("mtr:visible").count() == 2  # the pair, one under the other
    phone.set_viewport_size({"width": 400, "height": 800})
    phone.evaluate("new Promise(requestAnimationFrame)")
    assert phone.locator(".more:visible").count() == 2


def test_a_copy_saved_by_the_browser_gains_nothing_and_its_button_works(phone, tmp_path):
    (tmp_path / "saved.html").write_text(phone.content(), "utf-8")
    elements = phone.locator("*").count()
    phone.goto((tmp_path / "saved.html").as_uri())
    assert phone.locator("*").count() == elements
    phone.locator("details.code summary").click()
    phone.get_by_role("button", name="Copy with the earlier code").click()
    assert clipboard(phone) == "hats = 3\n"


def test_no_statement_scrolls_at_360_pixels_either(page):
    size = page.viewport_size
    page.set_viewport_size({"width": 360, "height": 800})
    page.evaluate("new Promise(requestAnimationFrame)")
    too_wide = page.locator(".statement :is(math[display=block], .long)").evaluate_all(TOO_WIDE)
    page.set_viewport_size(size)
    assert too_wide == []


def test_a_copied_table_keeps_its_rows_and_its_values_and_offers_its_files(page):
    holder = page.locator("#theorem-2 ~ .captioned", has=page.locator("msqrt")).first
    holder.locator("tbody").evaluate("rows => getSelection().selectAllChildren(rows)")
    page.keyboard.press("Control+c")
    rows = [line.split("\t") for line in clipboard(page).strip().splitlines()]
    files = {}
    for kind in "CSV", "LaTeX":
        with page.expect_download() as download:
            holder.get_by_role("link", name=kind).click()
        files[kind] = Path(download.value.path()).read_text("utf-8")
    _, *saved = csv.reader(io.StringIO(files["CSV"]))
    assert r"\sqrt{2} - 1" in rows[0] and r"\sqrt{2} - 1" in files["LaTeX"]
    values = [[c if c.isdigit() else tex(sympy.sympify(c)) for c in row] for row in saved]
    assert rows == values


def test_a_copied_formula_is_its_tex(page):
    def copied(part):
        part.evaluate("part => getSelection().selectAllChildren(part)")
        page.keyboard.press("Control+c")
        return clipboard(page).strip()

    def sources(part):
        return [text.strip() for text in part.locator("annotation").all_text_contents()]

    theorem = page.locator("#theorem-2")
    cases = sources(theorem.locator(".wide"))[0]
    assert r"\begin{cases}" in cases
    assert copied(theorem.locator("math[display=block]:visible")).split() == cases.split()
    for statement in page.locator(".statement:not(:has(table, .narrow))").all()[::3]:
        text = " ".join(copied(statement).split())
        assert re.findall(r"\$+(.*?)\$+", text) == [" ".join(t.split()) for t in sources(statement)]
    assert "$$" + cases[:10] in copied(theorem)


def test_punctuation_stays_with_its_formula_and_columns_stay_apart(page):
    parted = page.locator("main p math:not([display=block]):visible").evaluate_all(
        """all => all.filter(formula => {
        const frame = formula.closest(".long") ?? formula, next = frame.nextSibling;
        if (!/^[.,;:)?]/.test(next?.data ?? "")) return false;
        const mark = new Range();
        mark.setStart(next, 0), mark.setEnd(next, 1);
        return mark.getBoundingClientRect().left < frame.getBoundingClientRect().right - 2;
        }).map(formula => formula.textContent)"""
    )
    assert parted == [] and page.locator("main p .tied").count() > 100
    gaps = page.locator("tr > * + *").evaluate_all(
        """all => all.map(cell => getComputedStyle(cell)).map(style =>
        [parseFloat(style.paddingLeft) / parseFloat(style.fontSize), style.borderLeftStyle])"""
    )
    assert min(gap for gap, _ in gaps) > 0.45
    assert page.viewport_size["width"] > 375 or {rule for _, rule in gaps} == {"solid"}


def test_the_page_alone_still_gives_its_pdf(page, paper):
    with page.expect_download() as download:
        page.locator(".tools").get_by_text("PDF").click()
    assert download.value.suggested_filename == "paper.pdf"
    assert Path(download.value.path()).read_bytes() == (paper / "paper.pdf").read_bytes()


def test_copied_code_runs_and_a_section_offers_its_notebook(page, tmp_path):
    code = page.locator("#section-2 ~ details.code").nth(2)
    code.locator("summary").click()
    code.get_by_role("button").click()
    copied = clipboard(page)
    assert code.locator("pre").last.text_content() in copied
    subprocess.run([sys.executable, "-c", copied], cwd=tmp_path, check=True, capture_output=True)
    code.get_by_role("link", name="hatlib").click()
    assert "pip install" in page.locator(":target").inner_text()
    with page.expect_download() as download:
        page.get_by_role("link", name=sections()[2].name).click()
    theirs, ours = (nbformat.read(path, 4) for path in (download.value.path(), sections()[2]))
    assert [cell.source for cell in theirs.cells] == [cell.source for cell in ours.cells]


def test_a_screen_reader_gets_captions_headers_and_passes(page):
    lacking = "table:not(:has(caption)), tbody tr:not(:has(> th[scope=row]:first-child))"
    assert page.locator("table").count() > 40 and page.locator(lacking).count() == 0
    matrix = page.get_by_role("table", name="Decision matrix").first
    spoken = matrix.aria_snapshot()
    assert 'rowheader "1"' in spoken and 'cell "pass"' in spoken
    assert "" not in [text.strip() for text in matrix.locator("td").all_text_contents()]


def test_the_dark_theme_follows_the_system_and_then_keeps_the_readers_choice(page):
    def lightness():
        style = "getComputedStyle(document.body)"
        colours = page.evaluate(f"[{style}.backgroundColor, {style}.color]")
        return [int(re.search(r"\d+", colour)[0]) > 128 for colour in colours]

    assert lightness() == [True, False]
    page.emulate_media(color_scheme="dark")
    assert lightness() == [False, True]
    page.get_by_role("button", name="Dark").click()
    assert lightness() == [True, False]
    page.emulate_media(color_scheme="light")
    page.get_by_role("button", name="Dark").click()
    page.reload()
    assert lightness() == [False, True] and page.get_by_role("button", pressed=True).count() == 1


def test_print_leaves_no_page_half_empty_and_no_matrix_without_its_label(
    browser, address, fullness, tmp_path
):
    page = browser.new_page()
    page.goto(address, timeout=120_000)
    count = page.locator("main > .scrolls:has(.matrix)").evaluate_all(
        """all => all.map(matrix => {
        let label = matrix.previousElementSibling;
        if (label.matches("details")) label = label.previousElementSibling;
        if (!label.matches("p")) return 0;
        label.append(" LABEL"), matrix.querySelector("th").append(" MATRIX");
        return 1; }).reduce((a, b) => a + b)"""
    )
    page.pdf(format="A4", path=tmp_path / "print.pdf")
    page.close()
    sheets = subprocess.check_output(["pdftotext", tmp_path / "print.pdf", "-"]).split(b"\f")
    labels, matrices = ([sheet.count(word) for sheet in sheets] for word in (b"LABEL", b"MATRIX"))
    assert labels == matrices and sum(labels) == count > 12
    assert min(fullness(tmp_path / "print.pdf", margin=20)[:-1]) > 0.6


def test_print_has_the_solutions_and_opened_code_whole_and_strands_no_heading(browser, tmp_path):
    nbformat.write(nbformat.read(sections()[2], 4), tmp_path / sections()[2].name)
    (path,) = export(tmp_path, tmp_path, ["html"])
    page = browser.new_page(viewport={"width": 390, "height": 800})
    page.goto(path.as_uri())
    opened, closed = page.locator("details.code").all()[1:3]
    opened.locator("summary").click()
    sheets = [sheet.extract_text() for sheet in PdfReader(io.BytesIO(page.pdf(format="A4"))).pages]

    def squeezed(text):
        return re.sub(r"[^a-z]", "", text.replace("ﬁ", "fi").replace("ﬂ", "fl").replace("ﬀ", "ff"))

    printed = squeezed("".join(sheets))
    answers = page.locator("details.solution p").evaluate_all(
        "all => all.map(p => p.firstChild.data)"
    )
    assert answers and all(squeezed(answer or "") in printed for answer in answers)
    assert squeezed(opened.locator("pre").last.text_content()) in printed
    assert squeezed(closed.locator("pre").last.text_content()) not in printed
    headings = set(map(squeezed, page.locator("main > :is(h2, h3, h4)").all_text_contents()))
    assert not headings & {squeezed(sheet.splitlines()[-1]) for sheet in sheets[2:]}
    page.set_viewport_size({"width": 700, "height": 800})
    page.emulate_media(media="print")
    assert page.evaluate("document.documentElement.scrollWidth") <= 700
    assert page.locator("details.solution[open]").count() == 0
    page.close()
