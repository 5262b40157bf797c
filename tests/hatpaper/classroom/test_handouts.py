"""The handouts: their answers, their pages, and the command that prints them."""

import copy
import io
import os
import re
import subprocess
import sys
import zipfile
from fractions import Fraction
from functools import cache
from itertools import product
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from pypdf import PdfReader

from hatlib.notebook import make_puzzle, read_colours, rounded
from hatpaper.classroom.handouts import Handout, built_in, check_printing, find
from hatpaper.formats.printing import Printing
from hatpaper.reading.cells import blocks_of
from hatpaper.reading.tree import descendants, node, plain, role, words

pytestmark = pytest.mark.slow

WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
FOR_PAPER = [name for name in built_in() if name != "assignment"]
BIASES = {
    "2/3": "a d6",
    "1/2": "a d6",
    "0.7": "a d10",
    "45%": "a d20",
    "0.99": "a number below 0.99",
    "2-sqrt(2)": "a number below 0.5858",
}
TEAMS = [(3, "1/2"), (3, "1"), (4, "0"), (5, "11/20"), (6, "0.6"), (6, "0.3"), (7, "9/10")]
TEAMS += [(5, "1/2")]
SETTINGS = {
    "biased_hats": [{"p": p} for p in BIASES],
    "clue_puzzle": [{"difficulty": "easy"}, {"difficulty": "hard"}],
    "strategy_cards": [{"players": players, "p": p} for players, p in TEAMS],
}


@cache
def _runs(name):
    handout = Handout(find(name))
    settings = SETTINGS.get(name, [{}, {}])
    values = [handout.check({**s, "seed": n}) for n, s in enumerate(settings)]
    return list(handout.run_each(values))


def runs(name):
    """A handout's variants for several seeds and parameters."""
    return copy.deepcopy(_runs(name))


def printed(name, variants, values=None, **choices):
    return Handout(find(name)).bind(variants, values or {}, Printing(len(variants), **choices))


def for_pupils(variant):
    return variant.sheet()


def answers(variant):
    return [cell for cell in variant.key(with_notes=False) if "key" in cell.tags]


def text(cells):
    return " ".join(plain(blocks_of(cells)).split())


def rows_of(tree):
    """Each table's body, as rows of text."""
    tables = (item for item in descendants(tree) if item.kind == "Table")
    return [[[plain(cell.body) for cell in row] for row in table.body_rows] for table in tables]


def word_part(docx, name="word/document.xml"):
    with zipfile.ZipFile(io.BytesIO(docx)) as package:
        return ElementTree.fromstring(package.read(name))


def pages(pdf):
    source = io.BytesIO(pdf) if isinstance(pdf, bytes) else pdf
    return [" ".join(page.extract_text().split()) for page in PdfReader(source).pages]


def save(path, *cells):
    nbformat.write(new_notebook(cells=list(cells)), path)
    return path


@pytest.fixture
def no_kernel(monkeypatch):
    monkeypatch.setattr(
        "hatpaper.classroom.runs.execute", lambda *_, **__: pytest.fail("a kernel was started")
    )


@pytest.mark.parametrize(
    "name, paper, size",
    [(name, "letter", (612, 792)) for name in FOR_PAPER]  # the shortest page
    + [("three_hats", "a4", (595, 842)), ("clue_puzzle", "a3", (842, 1191))],
)
def test_each_variant_has_at_most_four_pages_and_starts_a_fresh_sheet(name, paper, size):
    variants = runs(name)[-2:]
    sheet, key = printed(name, variants, paper=paper)
    box = PdfReader(io.BytesIO(sheet)).pages[0].mediabox
    assert (round(box.width), round(box.height)) == size
    assert "Short answers" in pages(key)[0] and "Short answers" not in "".join(pages(sheet))
    for texts in pages(sheet), pages(key)[2:]:
        starts = [index for index, page in enumerate(texts) if "Page 1 of" in page]
        assert len(starts) == len(variants)
        for number, (start, end) in enumerate(
            zip(starts, [*starts[1:], len(texts)], strict=True), 1
        ):
            assert start % 2 == 0 and end - start <= 4
            assert all(f"Variant {number}" in page for page in texts[start:end] if page)
    if name == "strategy_cards":  # nothing is printed on the back of the cards
        assert all("Cut along" in page for page in pages(sheet)[2::4])
        assert not any(pages(sheet)[3::4])


@pytest.mark.parametrize("name", ["three_hats", "clue_puzzle"])
def test_the_sheet_does_not_depend_on_the_key(name):
    true, forged = runs(name)[0], runs(name)[0]
    for cell in forged.cells:
        if "key" in cell.tags:
            cell.blocks = [node("Para", words("Something else entirely."))]
    ours, theirs = (printed(name, [each], formats=("pdf", "docx")) for each in (true, forged))
    assert ours[::2] == theirs[::2] and ours[1] != theirs[1] and ours[3] != theirs[3]


@pytest.mark.parametrize("name", FOR_PAPER)
def test_the_key_has_notes_for_the_teacher(name):
    notes = text([cell for cell in runs(name)[0].cells if "notes" in cell.tags]).lower()
    assert all(word in notes for word in ("minutes", "materials", "to say", "mistakes"))


@pytest.mark.parametrize(
    "name, index, results",
    [
        ("three_hats", 0, [r"\frac{1}{8}", r"\frac{1}{2}", r"\frac{3}{4}", "6 wrong guesses in 2"]),
        ("seven_hats", 0, [r"\frac{7}{8}", r"\frac{15}{16}", "128 / 8 = 16", r"\frac{25}{32}"]),
        (
            "biased_hats",
            0,
            [r"\frac{7}{9}", r"2 - \sqrt{2}", "They are equally good", r"\frac{199}{243}"],
        ),
        ("biased_hats", 1, [r"\frac{3}{4}", r"\frac{25}{32}", "Today rule A or B"]),
        ("biased_hats", 2, [r"\frac{79}{100}", "The solo rule is better"]),
        ("biased_hats", 3, [r"\sqrt{2} - 1", "0.7943", "The classic rule is better"]),
        ("biased_hats", 5, [r"14 \sqrt{2} - 19", "Today rule A or B"]),
        ("strategy_cards", 3, [r"\frac{2541771}{3200000}"]),
        ("biased_hats", 4, ["Even twelve rounds should show it"]),
        ("strategy_cards", 7, ["78.13%"]),
        ("strategy_cards", 6, ["92.62%"]),
    ],
)
def test_answers_are_in_the_key_and_not_on_the_sheet(name, index, results):
    cells = runs(name)[index]
    for result in results:
        assert result in text(answers(cells))
        assert result not in text(for_pupils(cells))


@pytest.mark.parametrize("name", FOR_PAPER)
def test_the_seed_varies_the_exercises(name):
    first, second = runs(name)[:2]
    assert text(for_pupils(first)) != text(for_pupils(second))


def test_biased_hats_are_dealt_with_a_die_where_one_fits():
    for (p, way), cells in zip(BIASES.items(), runs("biased_hats"), strict=True):
        sheet = text(for_pupils(cells))
        assert way in sheet
        if die := re.search(r"a d(\d+)\).*?: (\d+) to (\d+) gives a white", sheet):
            faces = int(die[3]) - int(die[2]) + 1
            assert Fraction(faces, int(die[1])) == Fraction(p.replace("%", "/100"))
        assert bool(die) == way.startswith("a d")
        assert set(rows_of(blocks_of(for_pupils(cells)))[0][0][1:13]) == {""}  # no hat is dealt


def test_every_question_of_biased_hats_varies():
    variants = list(Handout(find("biased_hats")).run_each([{"seed": seed} for seed in range(4)]))
    lists = ([b for b in blocks_of(each.sheet()) if b.kind == "OrderedList"] for each in variants)
    wordings = [set(map(plain, versions)) for versions in zip(*lists, strict=True)]
    assert len(wordings) == 13 and all(len(each) > 1 for each in wordings)
    for variant in variants:  # the answers to one of them, by hand
        asked = float(
            re.search(r"By how much does it do so at p = (0\.\d+)", text(variant.sheet()))[1]
        )
        margin = float(plain(variant.short_answers()[5]))
        assert margin == pytest.approx(asked - (1 - asked**3 - (1 - asked) ** 3), abs=6e-5)


def test_the_clever_plan_is_on_a_later_sheet_than_the_vote():
    sheet = pages(printed("three_hats", runs("three_hats")[:1])[0])
    assert "how you will vote" in sheet[1] and "A cleverer plan" in sheet[2]


def test_the_grid_of_three_hats_is_marked_as_it_is_spelt(cli, tmp_path):
    blocks = blocks_of(runs("three_hats")[0].sheet())
    grid = [item for item in descendants(blocks) if item.kind == "Table"][1]
    header = ",".join(plain(cell.body) for cell in grid.head_rows[0])
    rows = "".join(f"{name},B,pass,pass,W\n" for name in ("1 Ann", "2 Bo", "3 Cy"))
    (tmp_path / "plan.csv").write_text(f"{header}\n{rows}")
    status, out, _ = cli("score", tmp_path / "plan.csv")
    assert status == 0 and "3/4" in out


def test_only_the_clue_key_names_the_level_and_it_marks_every_forced_box():
    easy = runs("clue_puzzle")[0]
    sheet, key = printed("clue_puzzle", [easy], {"difficulty": "easy", "seed": 0})
    assert "easy" not in " ".join(pages(sheet)) and "difficulty = easy" in pages(key)[0]
    odds = make_puzzle("easy", 0, mixed=True).log.odds()
    places = [*odds.held.values(), odds.hidden]
    rows = [row for table in rows_of(blocks_of(answers(easy))) for row in table]
    assert len(rows) == 21
    for card, *marks in rows:
        assert marks == [{1: "✓", 0: "✗"}.get(place[card], "") for place in places]


@pytest.mark.parametrize(
    "number, places, digits",
    [(Fraction(2500, 32), 2, "78.13"), (Fraction(1, 8), 2, "0.13"), (Fraction(5, 2), 0, "3")]
    + [(Fraction(-1, 3), 2, "-0.33"), (Fraction(-1, 1000), 2, "0.00"), (8, 1, "8.0")],
)
def test_halves_round_up(number, places, digits):
    assert rounded(number, places) == digits


@pytest.mark.parametrize(
    "given", [("black", "blue"), "black, blue", "black and blue", "black blue"]
)
def test_colours_with_one_initial_get_two_letters(given):
    assert read_colours(given).letters == ("B", "L")


@pytest.mark.parametrize("name", FOR_PAPER)
def test_a_handout_opens_folded_with_its_key_marked_and_uses_public_names(name):
    cells = nbformat.read(find(name), 4).cells
    for cell in cells:
        shown = cell.source if cell.cell_type == "markdown" else str(cell.outputs)
        assert ("<mark>Key only</mark>" in shown) == ("key" in cell.metadata.get("tags", []))
        assert cell.cell_type == "markdown" or cell.metadata.jupyter.source_hidden
    imported = set(re.findall(r"(?:from|import) (hatlib\S*)", "\n".join(c.source for c in cells)))
    assert imported <= {"hatlib", "hatlib.clue", "hatlib.notebook"}


@pytest.mark.parametrize("name", FOR_PAPER)
def test_a_copy_can_be_translated_whole_without_touching_its_code(name, tmp_path):
    def translated(english):
        """Each word becomes xx, but for fields and formulas."""
        kept = r"\{\{.*?\}\}|\$.*?\$|&\w+;|<mark>.*?</mark>|^\| `.*?`"
        return re.sub(f"({kept})|[A-Za-z]{{2,}}", lambda m: m[1] or "xx", english, flags=re.M)

    notebook = nbformat.read(find(name), 4)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = translated(cell.source).replace("xx-xx |", "es |", 1)
        cell.source = cell.source.replace('("white", "black")', '("xx", "yxx")')
    nbformat.write(notebook, tmp_path / "copy.ipynb")
    given = {"difficulty": "hard"} if name == "clue_puzzle" else {}
    files = Handout(tmp_path / "copy.ipynb").files(given, Printing(2, formats=("docx",)))
    for docx in files.values():
        parts = word_part(docx), word_part(docx, "word/footer1.xml")
        texts = [item.text or "" for part in parts for item in part.iter(f"{WORD}t")]
        assert set(re.findall(r"[A-Za-z]*[a-z]{2,}", " ".join(texts))) <= {"xx", "yxx"}


def test_questions_renumber_when_one_is_put_in_and_mentions_follow(tmp_path):
    notebook = nbformat.read(find("three_hats"), 4)
    notebook.cells.insert(1, new_markdown_cell("7. What is a hat?"))
    nbformat.write(notebook, tmp_path / "copy.ipynb")
    (variant,) = Handout(tmp_path / "copy.ipynb").run_each([{"colours": "red, blue"}])
    numbers = [block.start for block in blocks_of(variant.sheet()) if block.kind == "OrderedList"]
    assert numbers == list(range(1, 15)) and "By question 13," in text(variant.sheet())
    assert "a red hat (R)" in text(variant.sheet())
    assert not re.search("white|black", text(variant.sheet() + variant.key()))


def test_word_has_real_tables_equations_and_room_to_write():
    sheet, _ = printed("biased_hats", runs("biased_hats")[:1], formats=("docx",), font_size=18)
    document = word_part(sheet)
    rows = list(document.iter(f"{WORD}tr"))
    empty = [row for row in rows if not "".join(row.itertext())]
    assert len(empty) > 30 and len(rows) > len(empty) + 10
    assert all(int(row.find(f".//{WORD}trHeight").get(f"{WORD}val")) > 600 for row in empty)
    assert sum(item.tag.endswith("}oMath") for item in document.iter()) > 20
    assert word_part(sheet, "word/styles.xml").find(f".//{WORD}sz").get(f"{WORD}val") == "36"


@pytest.mark.parametrize("name", FOR_PAPER)
def test_large_print_is_large_and_stays_on_the_page(name):
    sheet, _ = printed(name, runs(name)[-2:][:1], font_size=20)
    seen = []

    def note(letters, matrix, place, font, size):
        if re.search("[a-z]{3}", letters):
            seen.append((abs(size * matrix[0] * place[0]), matrix[5] + matrix[3] * place[5]))

    for page in PdfReader(io.BytesIO(sheet)).pages:
        page.extract_text(visitor_text=note)
    body = [size for size, height in seen if height > 60]
    assert len(body) > 40 and min(body) > 19 and min(height for _, height in seen) > 20


def test_name_keeps_sheets_apart_and_a_replaced_file_is_reported(cli, tmp_path):
    path = save(tmp_path / "mine.ipynb", new_markdown_cell("1. Why?"))
    options = "handout", path, "--format", "docx", "--name", "easy", "--out", tmp_path
    (tmp_path / "easy.docx").write_text("old")
    assert cli(*options)[1].splitlines() == [
        f"{tmp_path / 'easy.docx'} (replaced)",
        str(tmp_path / "easy-key.docx"),
        "mine: 0 cells went to the key, whole or in part",
    ]


def test_a_destination_is_checked_before_the_work(cli, tmp_path, no_kernel):
    (tmp_path / "three_hats-key.pdf").mkdir()
    status, _, err = cli("handout", "three_hats", "--out", tmp_path)
    assert status == 2 and "three_hats-key.pdf" in err


def test_the_printed_cards_win_as_often_as_the_best_strategy_and_give_the_keys_outcomes():
    six = 1 - 0.6 + 2 * 0.6**2 - 2 * 0.6**3 + 0.6**4
    six_biased = 3 * 0.7 - 3 * 0.7**2 - 0.7**3 + 3 * 0.7**4 - 0.7**5
    best = [3 / 4, 1, 1, 2541771 / 3200000, six, six_biased, 7 / 8 + 0.8**4 / 8, 25 / 32]
    for (players, p), win, cells in zip(TEAMS, best, runs("strategy_cards"), strict=True):
        faces = [item for item in descendants(blocks_of(cells.sheet())) if role(item) == "card"]
        cards = [{"".join(r[:-1]): r[-1] for rows in rows_of(f) for r in rows} for f in faces]
        assert len(cards) == players

        def wins(hats, cards=cards):
            calls = [card.get(f"{hats[:i]}?{hats[i + 1 :]}") for i, card in enumerate(cards)]
            pairs = zip(calls, hats, strict=True)
            return {(call == "white") == (hat == "○") for call, hat in pairs if call} == {True}

        white = Fraction(p)
        deals = map("".join, product("○●", repeat=players))
        won = [white ** d.count("○") * (1 - white) ** d.count("●") for d in deals if wins(d)]
        assert float(sum(won)) == pytest.approx(win)
        dealt, played = (
            rows_of(blocks_of(for_pupils(cells)))[0],
            rows_of(blocks_of(answers(cells)))[0],
        )
        assert [row[:-2] for row in dealt] == [row[:-2] for row in played]
        assert all((row[-1] == "win") == wins("".join(row[1:-2])) for row in played)


def test_the_mended_messages_are_hamming_codewords():
    for cells in runs("seven_hats"):
        for received, _, sent, message in rows_of(blocks_of(answers(cells)))[-1]:
            bits = dict(enumerate(map(int, sent.split()), 1))
            assert all(sum(bits[i] for i in bits if i & circle) % 2 == 0 for circle in (1, 2, 4))
            assert sum(a != b for a, b in zip(received, sent, strict=True)) <= 1
            assert message.split() == [str(bits[i]) for i in (3, 5, 6, 7)]


def test_the_same_seed_gives_the_same_bytes_in_another_folder_and_locale(cli, tmp_path):
    title = 'Año 7: #hats $5 *all* <b> "q" \\n @x // ] `'
    options = ["three_hats", "--seed", "7", "--variants", "2", "--title", title]
    options += ["--format", "pdf", "--format", "Word"]
    assert cli("handout", *options, "--out", tmp_path)[0] == 0
    folder = tmp_path / "Café des élèves"
    folder.mkdir()
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    environment = {**os.environ, **ascii_only, "TMPDIR": str(folder)}
    command = [sys.executable, "-m", "hatlib", "handout", *options]
    subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
    for name in "three_hats.pdf", "three_hats-key.pdf":
        assert (folder / "build/handouts" / name).read_bytes() == (tmp_path / name).read_bytes()
        assert title in pages(tmp_path / name)[0]
    for name in "three_hats.docx", "three_hats-key.docx":
        docx = (tmp_path / name).read_bytes()
        assert (folder / "build/handouts" / name).read_bytes() == docx
        assert title in "".join(word_part(docx).itertext())
    sheet = pages(tmp_path / "three_hats.pdf")
    assert sheet[1].replace("Variant 1", "Variant 2") != sheet[5]
    assert " ".join(pages(tmp_path / "three_hats-key.pdf")).count("The usual mistakes") == 1


@pytest.mark.parametrize("name", ["three_hats", "clue_puzzle"])
def test_a_handout_whose_code_is_folded_becomes_a_notebook_of_text(name):
    variant = runs(name)[0]
    students, key = (nbformat.reads(f, 4) for f in printed(name, [variant], formats=("ipynb",)))
    assert {cell.cell_type for cell in students.cells + key.cells} == {"markdown"}
    asked, answered = (" ".join(cell.source for cell in each.cells) for each in (students, key))
    assert "Your answer here" in asked and "Key only" in answered and "Key only" not in asked
    assert not re.search(r'{{|class="(fields|lines)"|The code says', asked + answered)


def test_neither_another_notebooks_key_nor_a_notebook_is_overwritten(cli, tmp_path, no_kernel):
    for name in "quiz", "quiz-key":
        save(tmp_path / f"{name}.ipynb", new_markdown_cell("1. Why?"))
    status, _, err = cli("handout", tmp_path / "quiz-key.ipynb", "--out", tmp_path)
    assert status == 2 and "the key of quiz" in err
    status, _, err = cli("handout", tmp_path / "quiz.ipynb", "--format", "ipynb", "--out", tmp_path)
    assert status == 2 and "somebody's work" in err


def test_a_failing_notebook_exits_with_1_and_writes_nothing(cli, tmp_path):
    status, _, err = cli(
        "handout", save(tmp_path / "bad.ipynb", new_code_cell("1 / 0")), "--out", tmp_path
    )
    assert status == 1 and "ZeroDivisionError" in err and not list(tmp_path.glob("*.pdf"))


def test_source_copies_the_notebook_with_its_checks_and_spares_edits(cli, tmp_path, no_kernel):
    assert cli("handout", "Strategy-Cards", "--source", "--out", tmp_path)[0] == 0
    copied = tmp_path / "strategy_cards.ipynb"
    assert copied.read_bytes() == find("strategy_cards").read_bytes()
    edited = copied.read_bytes().replace(b"How to play", b"Rules")
    copied.write_bytes(edited)
    assert cli("handout", "strategy_cards", "--source", "--out", tmp_path)[0] == 2
    assert copied.read_bytes() == edited
    status, _, err = cli("handout", copied.rename(tmp_path / "mine.ipynb"), "--players", "8")
    assert status == 2 and "from 3 to 7" in err


def test_no_name_lists_the_handouts(cli, no_kernel):
    status, out, _ = cli("handout")
    assert status == 0 and all(name in out for name in built_in())


@pytest.mark.parametrize(
    "options, named",
    [
        (["tree_hats"], "did you mean three_hats"),
        (["missing.ipynb"], "missing.ipynb"),
        (["three_hats", "--all"], "--all"),
        (["--seed", "3"], "which handout"),
        (["three_hats", "--p", "0.6"], "'p'"),
        (["three_hats", "--seed", "-1"], "seed = '-1'"),
        (["three_hats", "--seed", "1", "-p", "seed", "2"], "twice"),
        (["three_hats", "--variants", "0"], "'0'"),
        (["three_hats", "--paper", "a5"], "'a5'"),
        (["three_hats", "--format", "odt"], "'odt'"),
        (["three_hats", "--format", "ipynb", "--variants", "2"], "one variant"),
        (["three_hats", "--font-size", "200"], "8 to 36"),
        (["three_hats", "--font-size", "big"], "'big'"),
        (["three_hats", "--name", "../up"], "--out"),
        (["three_hats", "--name", "easy-key"], "as a key"),
        (["--all", "--name", "easy"], "--name"),
        (["three_hats", "-p", "colours", "red"], "two different words"),
        (["three_hats", "--source", "--seed", "2"], "--source"),
        (["three_hats", "--font", "missing.ttf"], "missing.ttf"),
        (["three_hats", "--font", __file__], "not a font"),
        (["three_hats", "--title", "Hats 帽"], "'帽' (U+5E3D); give --font"),
        (["three_hats", "--title", "\N{TOP HAT}"], "U+1F3A9"),
        (["three_hats", "--title", "x" * 400], "400 characters"),
        (["biased_hats", "--p", "1"], "0.01 to 0.99"),
        (["--all", "--players", "2"], "from 3 to 7"),
    ],
)
def test_bad_input_is_refused_before_a_kernel_starts(cli, tmp_path, no_kernel, options, named):
    status, _, err = cli("handout", *options, "--out", tmp_path)
    assert status == 2 and named in err and len(err.splitlines()) == 1
    assert not list(tmp_path.iterdir())


def test_a_font_supplies_a_missing_character():
    title = "Hats \N{HIRAGANA LETTER NO}"
    with pytest.raises(ValueError, match="--font"):
        check_printing(Printing(title=title))
    stix = Path(matplotlib.get_data_path(), "fonts/ttf/STIXGeneral.ttf")
    sheet, _ = printed("three_hats", runs("three_hats")[:1], title=title, font=stix)
    assert title in pages(sheet)[0]


def test_a_long_title_moves_no_page_break():
    short, long = (
        pages(printed("three_hats", runs("three_hats")[:1], title=title, paper="letter")[0])
        for title in ("Hats", "A very long title " * 16)
    )
    assert short[1:] == long[1:] and long[0].count("very long") == 16
