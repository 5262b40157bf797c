"""The game page, offline in Chromium, against the library."""

import json
import random
import re
import shutil
import time
from fractions import Fraction
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
import sympy

import hatlib
from hatlib.notebook import DecisionMatrix
from hatpaper.site import build

pytestmark = pytest.mark.slow

COLOURS = ["white", "black"]
CLASSIC = ["black", "pass", "pass", "white"]


SCREENS = {"phone": (375, 667), "laptop": (1366, 650), "projector": (1920, 1080)}
on_every_screen = pytest.mark.parametrize("page", SCREENS, indirect=True)
reads_storage_back = pytest.mark.usefixtures("web_address")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The pages, built from today's templates."""
    folder = tmp_path_factory.mktemp("site")
    for path, content in (build.game() | build.front_page()).items():
        (folder / path.name).write_bytes(content)
    return folder


@pytest.fixture
def web_address():
    """Chromium now and then gives a page reloaded from disk an empty storage, whatever its code."""
    return "http://localhost/play.html"  # answered from the folder, with no network


@pytest.fixture
def page(browser, folder, request):
    width, height = SCREENS[getattr(request, "param", "phone")]
    viewport = {"width": width, "height": height}
    with browser.new_context(viewport=viewport, offline=True, has_touch=True) as context:
        page, errors = context.new_page(), []
        context.on("weberror", lambda error: errors.append(error.error))
        if "web_address" in request.fixturenames:
            context.route("**/*.html", partial(answer_from, folder))
            page.goto(request.getfixturevalue("web_address"))
        else:
            page.goto((folder / "play.html").as_uri())
        yield page
        assert errors == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def answer_from(folder, route):
    route.fulfill(path=folder / route.request.url.rpartition("/")[2])


def hats_shown(page):
    return page.locator(".hat").all_inner_texts()


def enter_scores(page, rows):
    for number, row in enumerate(rows, 1):
        for field, value in zip(("plan", "wins", "rounds"), row, strict=True):
            page.get_by_label(f"{field}, row {number}").fill(str(value))


def enter_classic_plan(page):
    for cell, word in zip(page.locator("#plan select").all(), CLASSIC * 3, strict=True):
        cell.select_option(word)


def look_as_player_one(page):
    page.click("#deal")
    page.locator("#seats button").first.click()
    page.get_by_role("button", name="Show the hats").click()
    assert "Player 1 sees" in page.inner_text("#story")


def another_tab(page):
    other = page.context.new_page()
    other.goto(page.url)
    return other


def stored(page):
    return page.evaluate("JSON.stringify([{ ...localStorage }, { ...sessionStorage }])")


def groups(page):
    return [box.input_value() for box in page.locator("[name=group]").all()]


def totals(page):
    return [text.split(", or")[0] for text in page.locator("#pooled .result").all_inner_texts()]


def fraction(page, selector):
    return Fraction(re.search(r"([\d/]+), or", page.inner_text(selector))[1])


def rule(rows):
    return lambda player, seen: rows[player - 1][int("".join(map(str, seen)), 2)]


def test_any_plan_gets_the_librarys_chance_and_losing_deals(page):
    chance = random.Random(1)
    for p in 50, 37, 100:
        rows = [[chance.choice([0, 1, None, None]) for _ in range(4)] for _ in range(3)]
        page.fill("#p", str(p))
        for player, row in enumerate(rows):
            for sight, guess in enumerate(row):
                cell = f"[data-player='{player}'][data-sight='{sight}']"
                page.select_option(cell, "-" if guess is None else str(guess))
        game = hatlib.HatGame(3, Fraction(p, 100))
        assert fraction(page, "#chance") == game.score(rule(rows))
        losing = DecisionMatrix.from_rule(game.cube, rule(rows)).losing_set()
        assert [line.split(":")[0] for line in page.locator("#losses li").all_inner_texts()] == [
            ", ".join(COLOURS[hat] for hat in game.cube.hats(deal)) for deal in losing
        ]


def test_the_shown_strategy_wins_psi(page):
    assert not page.is_visible("#psi")
    page.click("#best summary")
    beside_switches = {5: [41, 42, 49, 51, 58, 59], 6: [38, 39, 61, 62]}
    for players in range(3, 9):
        page.select_option("#players", str(players))
        formula = hatlib.psi(players)
        for p in 0, 25, 99, *beside_switches.get(players, []), 50:
            page.fill("#p", str(p))
            rows = [
                [{"W": 0, "B": 1}.get(cell) for cell in row.split()[1:]]
                for row in page.locator("#matrix tbody tr").all_inner_texts()
            ]
            psi = formula.subs(*formula.free_symbols, sympy.Rational(p, 100))
            assert fraction(page, "#psi") == psi
            assert hatlib.HatGame(players, p / 100).score(rule(rows)) == psi
        if players == 3:
            assert rows == [[1, None, None, 0]] * 3  # the rule that the first lesson teaches
        if players == 4:
            assert page.inner_text("#formula") == "1 − p + p²"
        if players == 5:
            assert "78.13%" in page.inner_text("#psi")


@on_every_screen
def test_the_strategy_changes_in_sight_of_the_slider_at_the_marked_points(page):
    page.click("#best summary")
    for players, marked in [
        (3, []),
        (6, ["(3 − √5)/2 ≈ 0.382", "(√5 − 1)/2 ≈ 0.618"]),
        (5, ["√2 − 1 ≈ 0.414", "1/2", "2 − √2 ≈ 0.586"]),
    ]:
        page.select_option("#players", str(players))
        assert page.locator("#curve [data-players] text:visible").all_text_contents() == marked
    page.fill("#p", "58")
    before = page.inner_text("#matrix")
    page.press("#p", "ArrowRight")
    assert page.inner_text("#matrix") != before
    assert page.inner_text("#stretch") == "Strategy 4 of 4: best from 2 − √2 ≈ 0.586 to 1."
    top = page.locator("#p").bounding_box()["y"]
    for part in "#matrix", "#curve":
        box = page.locator(part).bounding_box()
        assert top < box["y"] and box["y"] + box["height"] < top + page.viewport_size["height"]


@reads_storage_back
def test_a_scroll_that_starts_on_the_slider_leaves_p_and_a_drag_moves_it(page):
    touch = page.context.new_cdp_session(page)

    def swipe(across, down):
        box = page.locator("#p").bounding_box()
        x, y = box["x"] + 0.3 * box["width"], box["y"] + box["height"] / 2
        for step in range(11):
            point = {"x": x + across * step, "y": y + down * step}
            kind = "touchMove" if step else "touchStart"
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    swipe(15, 0)
    dragged = page.inner_text("#p-shown")
    assert float(dragged) > 0.7
    swipe(1, -12)
    page.wait_for_function("scrollY > 0")
    assert page.inner_text("#p-shown") == dragged
    page.reload()
    assert page.inner_text("#p-shown") == dragged


def test_each_result_shows_a_biased_p_and_a_way_back(page):
    for panel in "Play a round", "Your plan for three players":
        notice = page.get_by_role("region", name=panel).locator(".biased")
        assert not notice.is_visible()
        page.fill("#p", "46")
        assert "biased: p = 0.46" in notice.inner_text()
        notice.get_by_role("button", name="Back to p = 1/2").click()
        assert page.input_value("#p") == "50" and "At p = 0.5," in page.inner_text("#chance")


@on_every_screen
def test_the_grid_is_the_sheets_and_clips_no_word(page):
    rows = page.locator("#plan tr")
    heads = [" ".join(text.split()) for text in rows.first.locator("th").all_inner_texts()]
    assert heads == ["Player", "I see WW", "I see WB", "I see BW", "I see BB"]
    rows.nth(3).locator("select").nth(1).select_option("white")
    assert "white, black, black: Player 3 is wrong" in page.inner_text("#losses")
    page.select_option("#players", "8")
    for box in rows.nth(3).locator("select").nth(1), page.get_by_label("Player 1 says"):
        given = box.bounding_box()["width"]
        box.evaluate("box => box.style.cssText = 'width: max-content; max-width: none'")
        assert box.bounding_box()["width"] <= given


def test_the_others_are_told_to_look_away_and_calls_made_aloud_are_judged(page):
    page.click("#deal")
    seen = []
    for player, others in (0, "Player 2 and Player 3"), (1, "Player 1 and Player 3"):
        page.locator("#seats button").nth(player).click()
        assert f"{others} must look away" in page.inner_text("#story")
        assert hats_shown(page) == ["unseen"] * 3
        page.get_by_role("button", name="Show the hats").click()
        seen.append(hats_shown(page))
        assert seen[player][player] == "unseen"
    page.get_by_role("button", name="Hide the hats").click()
    page.get_by_label("Player 1 says").select_option(seen[1][0])
    assert hats_shown(page) == ["unseen"] * 3 and page.inner_text("#tally") == ""
    page.click("#reveal")
    assert "wins!" in page.inner_text("#story") and page.inner_text("#tally") == "Won 1 of 1"
    page.get_by_label("Player 2 says").select_option(COLOURS[seen[0][1] == "white"])
    assert "loses: Player 2 is wrong" in page.inner_text("#story")
    page.click("#deal")
    assert page.inner_text("#tally") == "Won 0 of 1"
    assert page.get_by_label("Player 2 says").input_value() == "-"


@reads_storage_back
def test_the_tally_and_the_round_outlast_all_but_clearing(page):
    page.select_option("#players", "7")
    page.select_option("#using", "best")
    for button in ["#deal", "#reveal"] * 3:
        page.click(button)

    def shown():
        return page.inner_text("#tally"), page.inner_text("#story"), hats_shown(page)

    before = shown()
    assert before[0].endswith("of 3")
    page.select_option("#plan select >> nth=0", "black")
    assert shown() == before
    other = another_tab(page)
    other.select_option("#players", "4")
    enter_scores(other, [("", 1, 2)])
    page.get_by_text("won 1 of 2").wait_for()
    assert shown() == before
    page.reload()
    assert page.inner_text("#tally") == "" and page.is_visible("#other-tallies")
    page.select_option("#using", "best")
    assert shown() == before
    page.fill("#p", "60")
    assert page.inner_text("#tally") == ""
    page.fill("#p", "50")
    assert shown() == before
    page.get_by_role("button", name="Clear the tally").click()
    assert page.inner_text("#tally") == ""


@reads_storage_back
def test_after_back_the_controls_agree_with_the_results(page):
    def shown():
        controls = "all => all.map(control => control.value)"
        return page.eval_on_selector_all("select, input", controls), page.inner_text("main")

    page.select_option("#players", "5")
    page.fill("#p", "70")
    page.click("#deal")
    page.get_by_label("Player 4 says").select_option("white")
    enter_scores(page, [("Ours", 3, 4)])
    before = shown()
    page.get_by_role("link", name="Back to the lessons").click()
    assert page.inner_text(":target") == "The lessons"
    page.go_back()
    assert shown() == before
    page.get_by_role("link", name="Back to the lessons").click()
    page.get_by_role("link", name="Play the hat game").click()
    page.select_option("#players", "3")
    page.fill("#p", "20")
    page.get_by_label("Remove row 1").click()
    before = shown()
    page.go_back()
    page.go_back()
    assert shown() == before


def test_a_round_is_played_by_keyboard_alone(page):
    keys = page.keyboard

    def tab_to(selector, key="Tab"):
        for _ in range(40):
            keys.press(key)
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
        pytest.fail(f"the keyboard cannot reach {selector}")

    tab_to("#p")
    for _ in range(8):
        keys.press("ArrowRight")
    assert page.inner_text("#p-shown") == "0.58"
    tab_to("#using")
    keys.press("ArrowDown")
    for word in CLASSIC * 3:
        tab_to("#plan select")
        keys.press(word[0])
    assert fraction(page, "#chance") == 1 - Fraction(58, 100) ** 3 - Fraction(42, 100) ** 3
    tab_to("#deal", "Shift+Tab")
    keys.press("Enter")
    assert hats_shown(page) == ["unseen"] * 3
    tab_to("#seats :nth-child(2) > button")
    keys.press("Space")
    tab_to("#look", "Shift+Tab")
    keys.press("Space")
    seen = hats_shown(page)
    tab_to("#reveal", "Shift+Tab")
    keys.press("Enter")
    keys.press("Enter")
    hats = hats_shown(page)
    assert seen == [hats[0], "unseen", hats[2]] and set(hats) <= set(COLOURS)
    won = len(set(hats)) == 2
    assert ("wins!" in page.inner_text("#story")) == won
    assert page.inner_text("#tally") == f"Won {int(won)} of 1"


def test_p_is_the_chance_of_white(page):
    for p, colour in ("100", "white"), ("0", "black"):
        page.fill("#p", p)
        page.click("#deal")
        page.click("#reveal")
        assert hats_shown(page) == [colour] * 3


@reads_storage_back
def test_scores_are_pooled_and_survive_a_reload_and_a_second_tab(page):
    other = another_tab(page)
    page.click("#add")
    enter_scores(page, [("<b>Clever", 9, 12), ("<b>clever ", 16, 20), ("", 5, 12), ("", 13, 12)])
    other.get_by_text("Row 4 is not counted").wait_for()
    other.wait_for_function("shared.scores[3].rounds === '12'")
    other.select_option("#players", "8")
    page.reload()
    assert page.locator("#pooled .result").all_inner_texts() == [
        "<b>Clever: won 25 of 32, or about 78.13%.",
        "No plan named: won 5 of 12, or about 41.67%.",
        "The whole class: won 30 of 44, or about 68.18%.",
    ]
    page.click("#clear")  # and the question is dismissed
    assert "25 of 32" in page.inner_text("#pooled")
    page.once("dialog", lambda question: question.accept())
    page.click("#clear")
    assert page.inner_text("#pooled") == ""


@reads_storage_back
def test_any_row_can_be_removed(page):
    enter_scores(page, [("", 25, 36), ("Clever", 26, 36), ("", 1, 2)])
    page.get_by_label("Remove row 2").click()
    page.reload()
    assert totals(page) == ["The whole class: won 26 of 38"]
    for _ in range(2):
        page.get_by_label("Remove row 1").click()
    page.click("#add")
    assert totals(page) == [] and page.locator("#scores tbody tr").count() == 1


@reads_storage_back
def test_what_the_released_page_saved_is_loaded(page):
    scores = [{"group": "Owls", "plan": "Ours", "wins": "9", "rounds": "12"}, {}, {}]
    saved = {"players": 3, "p": 60, "using": "plan", "plan": ["1--0"] * 3, "scores": scores}
    page.evaluate("text => localStorage.setItem('hat-game-1', text)", json.dumps(saved))
    later = another_tab(page)
    assert totals(later) == ["Ours: won 9 of 12", "The whole class: won 9 of 12"]
    assert later.get_by_label("group, row 1").input_value() == "Owls"
    later.click("#plan-fold summary")
    assert fraction(later, "#chance") == Fraction(18, 25)


def reload(page):
    page.reload()
    return page


def leave_and_go_back(page):
    page.get_by_role("link", name="Back to the lessons").click()
    page.go_back()
    return page


WAYS_BACK = [reload, leave_and_go_back, another_tab]


def prepare_a_lesson(page):
    """Leave every secret on the screen."""
    enter_classic_plan(page)
    page.select_option("#using", "plan")
    page.click("#deal")
    page.click("#reveal")
    page.click("#best summary")
    look_as_player_one(page)
    assert "3/4" in page.inner_text("#chance") and page.inner_text("#tally").endswith("of 1")


def assert_no_secret(text):
    assert "Play a round" in text
    assert not re.search(r"3/4|75%|I see|Won \d|says \w+:|Player \d sees|may look", text)


@reads_storage_back
@pytest.mark.parametrize("come_back", WAYS_BACK)
def test_a_saved_plan_and_its_score_wait_until_they_are_asked_for(page, come_back):
    prepare_a_lesson(page)
    later = come_back(page)
    assert_no_secret(later.inner_text("main"))
    later.get_by_text("one is saved").click()
    assert fraction(later, "#chance") == Fraction(3, 4)
    later.select_option("#using", "plan")
    assert later.inner_text("#tally").endswith("of 1")


@reads_storage_back
@pytest.mark.parametrize("come_back", WAYS_BACK)
def test_a_private_look_is_never_saved_and_the_deal_is(page, come_back):
    look_as_player_one(page)
    seen = hats_shown(page)
    assert not re.search("chosen|looking", stored(page))
    later = come_back(page)
    assert hats_shown(later) == ["unseen"] * 3 and not later.is_visible("#look")
    later.click("#reveal")
    assert hats_shown(later)[1:] == seen[1:]


@reads_storage_back
def test_opening_on_a_storage_that_seems_empty_overwrites_nothing(page):
    page.get_by_label("group, row 1").fill("Foxes")
    blind = page.context.new_page()
    blind.add_init_script("Storage.prototype.getItem = () => null")
    blind.goto(page.url)
    assert groups(blind) == ["", "", ""]
    assert "Foxes" in stored(blind)


def test_a_look_does_not_return_with_its_settings(page):
    look_as_player_one(page)
    for p in "60", "50":
        page.fill("#p", p)
    assert hats_shown(page) == ["unseen"] * 3


def test_a_page_that_the_browser_kept_whole_has_no_secret_on_going_back(browser, folder):
    """Chromium keeps only pages that a server sent, and Playwright turns that off."""
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), handler) as server,
        browser.browser_type.launch(
            executable_path=shutil.which("chromium"),
            ignore_default_args=["--disable-back-forward-cache"],
        ) as keeping,
    ):
        Thread(target=server.serve_forever, daemon=True).start()
        page = keeping.new_page()
        page.goto(f"http://127.0.0.1:{server.server_port}/play.html")
        prepare_a_lesson(page)
        # This runs before the page's own handler, and only if the page was kept.
        page.evaluate("""() => {
            const ours = window.onpageshow;
            window.onpageshow = () => { console.info(document.body.innerText); ours(); };
        }""")
        page.get_by_role("link", name="Back to the lessons").click()
        with page.expect_console_message(lambda message: message.type == "info") as first_sight:
            page.evaluate("history.back()")
        server.shutdown()
        assert_no_secret(first_sight.value.text)


@reads_storage_back
def test_a_plan_typed_in_one_tab_is_folded_in_another_and_cleared_in_both(page):
    projector = another_tab(page)
    projector.select_option("#using", "plan")
    enter_classic_plan(page)
    projector.wait_for_function("shared.plan.every((row) => row === '1--0')")
    assert_no_secret(projector.inner_text("main"))
    assert projector.input_value("#using") == "aloud"
    projector.fill("#p", "60")
    page.get_by_text("At p = 0.5, its chance of winning is 3/4").wait_for()

    projector.get_by_role("button", name="Clear the plan").click()
    page.get_by_text("its chance of winning is 0").wait_for()
    projector.get_by_role("button", name="Bring back the plan").click()
    assert projector.is_visible("#plan-saved") and not projector.is_visible("#plan")
    projector.get_by_role("button", name="Clear the plan").click()
    projector.reload()
    assert fraction(projector, "#chance") == 0 and not projector.is_visible("#plan-back")


@reads_storage_back
def test_the_look_and_the_plan_that_release_1_2_saved_are_hidden_and_its_tallies_open(page):
    looking = {"hats": [0, 1, 1], "calls": ["-"] * 3, "chosen": 0, "looking": True}
    tables = {
        "3,50,aloud": {"wins": 2, "rounds": 5, "round": looking | {"revealed": False}},
        "3,50,1--0,1--0,1--0": {"wins": 8, "rounds": 11, "round": looking | {"revealed": True}},
    }
    settings = {"players": 3, "p": 50, "using": "plan", "plan": ["1--0"] * 3}
    for storage, saved in [("local", settings | {"tables": tables}), ("session", settings)]:
        page.evaluate(f"text => {storage}Storage.setItem('hat-game-1', text)", json.dumps(saved))
    page.reload()
    assert hats_shown(page) == ["unseen"] * 3 and not page.is_visible("#plan")
    assert page.inner_text("#tally") == "Won 2 of 5"
    assert not re.search("chosen|looking", stored(page))
    page.select_option("#using", "plan")
    assert page.inner_text("#tally") == "Won 9 of 12"


def test_a_new_row_names_no_plan(page):
    enter_scores(page, [("", 1, 2), ("", 1, 2), ("Clever", 3, 4)])
    page.click("#add")
    assert page.get_by_label("plan, row 4").input_value() == ""


@reads_storage_back
@on_every_screen
def test_a_double_click_removes_one_group_and_removed_rows_come_back_in_their_places(page):
    for number, group in enumerate(["Foxes", "Owls", "Bats"], 1):
        page.get_by_label(f"group, row {number}").fill(group)
    enter_scores(page, [("", 1, 2), ("", 3, 4), ("", 5, 6)])
    page.get_by_label("Remove row 2").dblclick()
    assert groups(page) == ["Foxes", "Bats"]
    page.get_by_label("Remove row 1").click()
    page.reload()
    for _ in range(2):
        page.get_by_role("button", name="Bring back the row").click()
    assert groups(page) == ["Foxes", "Owls", "Bats"] and not page.is_visible("#rows-back")

    page.once("dialog", lambda question: question.accept())
    page.click("#clear")
    enter_scores(page, [("", 0, 10)])
    page.get_by_role("button", name="Bring back 3 rows").click()
    assert totals(page) == ["The whole class: won 9 of 22"]


def test_a_double_tap_removes_one_group(page):
    enter_scores(page, [("", 1, 2), ("", 3, 4), ("", 5, 6)])
    cross = page.get_by_label("Remove row 1")
    cross.scroll_into_view_if_needed()
    box = cross.bounding_box()
    touch = page.context.new_cdp_session(page)
    finger, start = [{"x": box["x"] + 9, "y": box["y"] + 9}], time.time()
    for step, (kind, points) in enumerate([("touchStart", finger), ("touchEnd", [])] * 2):
        event = {"type": kind, "touchPoints": points, "timestamp": start + 0.06 * step}
        touch.send("Input.dispatchTouchEvent", event)
    assert totals(page) == ["The whole class: won 8 of 10"]


@reads_storage_back
def test_a_cleared_tally_comes_back_with_the_rounds_played_since(page):
    page.fill("#p", "100")
    page.click("#deal")
    page.get_by_label("Player 1 says").select_option("white")
    page.click("#reveal")
    page.get_by_role("button", name="Clear the tally").dblclick()
    assert page.inner_text("#tally") == ""
    page.reload()
    page.click("#deal")
    page.click("#reveal")
    page.get_by_role("button", name="Bring back the tally").click()
    assert page.inner_text("#tally") == "Won 1 of 2" and not page.is_visible("#tally-back")


def test_nothing_is_played_before_the_deal(page):
    for control in "#reveal", "#seats button >> nth=0", "#reveal":
        page.click(control, force=True)
    assert page.inner_text("#tally") == ""
    assert page.inner_text("#story") == "Deal the hats to begin."


@on_every_screen
def test_a_table_says_that_it_scrolls_just_when_it_does(page):
    page.select_option("#players", "8")
    page.click("#best summary")
    page.get_by_text("Scroll sideways for all 128 columns").wait_for()
    for players in range(3, 8):
        page.select_option("#players", str(players))
        scrolled = page.eval_on_selector(
            "#matrix-box", "box => (box.scrollBy(99, 0), box.scrollLeft)"
        )
        assert page.is_visible("#scrolls") == (scrolled > 0)
