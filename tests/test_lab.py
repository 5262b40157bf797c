"""`make lab` on a copy of the project, in a real browser."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import psutil
import pytest
from playwright.sync_api import expect

import hatlib
from hatlib import HatGame
from hatlib.clue import read_log
from hatpaper.article import relink

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
OPTIONS = (
    "--no-browser --ip=127.0.0.1 --port=0 --LabApp.news_url= --LabApp.extension_manager=readonly "
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate "
    "--LabApp.expose_app_in_browser=True"
)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    copy = tmp_path_factory.mktemp("my project")
    shutil.copytree(ROOT / "notebooks", copy / "notebooks")
    shutil.copy(ROOT / "Makefile", copy)
    (copy / "my-class").mkdir()
    shutil.copy(ROOT / "notebooks/handouts/three_hats.ipynb", copy / "my-class")
    return copy


@pytest.fixture(scope="module")
def visit(project, tmp_path_factory, browser):
    """Opens a page of a JupyterLab of its own, on loopback."""
    if not shutil.which("make"):
        pytest.skip("needs make")
    home = tmp_path_factory.mktemp("home")
    folders = {f"JUPYTER_{k.upper()}_DIR": str(home / k) for k in ("config", "data", "runtime")}
    (project / ".venv").symlink_to(sys.prefix)
    with (home / "server.log").open("wb") as log:
        server = psutil.Popen(
            ["make", "--old-file=.venv/has-test", "lab", f"LAB_OPTIONS={OPTIONS}"],
            cwd=project,
            env={"HOME": str(home), "PATH": os.defpath, "SHELL": "/bin/bash", **folders},
            stdout=log,
            stderr=subprocess.STDOUT,
        )
    try:
        while not (found := [f for f in home.glob("runtime/jpserver-*.json") if f.stat().st_size]):
            assert server.poll() is None, (home / "server.log").read_text("utf-8")
            time.sleep(0.2)
        about = json.loads(found[0].read_text("utf-8"))

        def open_page(address):
            page = browser.new_page(viewport={"width": 1200, "height": 5000})
            page.set_default_timeout(180_000)
            page.goto(f"{about['url']}{address}?token={about['token']}")
            return page

        yield open_page
    finally:
        family = [*server.children(recursive=True), server] if server.poll() is None else []
        for process in family:
            process.terminate()
        for survivor in psutil.wait_procs(family, timeout=15)[1]:
            survivor.kill()


@pytest.fixture(scope="module")
def lab(visit):
    page = visit("lab")
    page.set_viewport_size({"width": 1200, "height": 720})
    page.wait_for_function("window.jupyterapp")
    page.evaluate("jupyterapp.restored.then(() => {})")
    return page


@pytest.mark.parametrize(
    "name",
    ["notebooks/00_start_here.ipynb", "notebooks/explorer.ipynb", "my-class/three_hats.ipynb"],
)
def test_opening_and_saving_a_notebook_changes_nothing(lab, project, name):
    before, written = (project / name).read_text("utf-8"), (project / name).stat().st_mtime
    lab.evaluate(
        """async path => {
            window.panel = await jupyterapp.commands.execute("docmanager:open", { path });
        }""",
        name,
    )
    lab.wait_for_function("panel.model.getMetadata('language_info')?.version")
    lab.evaluate("panel.context.save()")
    assert (project / name).stat().st_mtime > written
    assert (project / name).read_text("utf-8").splitlines() == before.splitlines()


def test_a_citation_leads_to_its_own_sources_with_two_notebooks_open(lab, project):
    for path, notebook in relink.link_notebooks(project / "notebooks")[0].items():
        nbformat.write(notebook, path)
    show = """async path => {
        const { content, context } = await jupyterapp.commands.execute("docmanager:open", { path });
        await context.ready;
        const cites = (cell) => cell.model.sharedModel.source.includes('"vanuem2022")');
        await content.scrollToItem(content.widgets.findIndex(cites));
    }"""
    paths = "notebooks/01_adequate_sets.ipynb", "notebooks/02_asymmetric_theorem.ipynb"
    lab.evaluate(show, paths[1])
    for path in paths:
        lab.evaluate(show, path)
        current = lab.locator(".jp-NotebookPanel:visible")
        sources = current.get_by_role("heading", name="Sources")
        expect(sources).not_to_be_in_viewport()
        current.locator("a[title='vanuem2022']:visible").first.click()
        expect(sources).to_be_in_viewport(timeout=60_000)


def test_the_terminal_finds_hatlib(lab, project):
    lab.evaluate("jupyterapp.commands.execute('terminal:create-new').then(() => {})")
    lab.locator(".xterm-screen").click()
    answer = project / "answer.txt"
    lab.keyboard.type("hatlib --version > said.txt 2>&1; mv said.txt answer.txt\n")
    for _ in range(600):
        if not answer.exists():
            lab.wait_for_timeout(100)
    assert answer.read_text() == f"hatlib {hatlib.__version__}\n"


def open_alone(visit, path):
    page = visit(f"doc/tree/{path}")
    page.get_by_text("| Idle").wait_for()
    return page


def run_all(page, *parameters):
    """Type these lines at the end of the parameters cell, and choose Run All Cells."""
    if parameters:
        page.locator(".jp-CodeCell .cm-content").first.click()
        page.keyboard.press("Control+End")
        page.keyboard.insert_text("".join(f"\n{line}" for line in parameters))
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu [data-command='runmenu:run-all']").click()


def wait_for(page, text):
    page.locator(".jp-OutputArea").get_by_text(text).first.wait_for()


def wait_for_win(page, players, p):
    wait_for(page, f"exactly {HatGame(players, p).solve().win} ")


def slider(page, name):
    return page.locator(".widget-slider", has=page.get_by_text(name, exact=True))


def test_the_explorer_in_jupyterlab(visit, project):
    folder, page = project / "notebooks", open_alone(visit, "notebooks/explorer.ipynb")
    stored_sheet = page.get_by_alt_text("The chance that each holder has each card")
    assert stored_sheet.bounding_box()["width"] > 300  # before it is run, or trusted
    assert "Odds(deals" not in page.locator(".jp-Notebook").inner_text()

    run_all(page)
    wait_for_win(page, 5, "0.55")
    curve, box = page.locator("img.widget-image").first, page.get_by_label("or type p")
    before = curve.screenshot()
    box.fill("")
    box.press_sequentially("0.90")  # with no Enter
    wait_for_win(page, 5, "0.9")
    assert curve.screenshot() != before

    track = slider(page, "p").locator(".noUi-base").bounding_box()
    assert track["width"] >= 350  # several pixels for each hundredth
    page.mouse.click(track["x"] + 0.58 * track["width"] + 1, track["y"] + track["height"] / 2)
    wait_for_win(page, 5, "0.58")
    assert box.input_value() == "0.58"
    slider(page, "p").locator(".noUi-handle").press("ArrowRight")
    wait_for_win(page, 5, "0.59")
    slider(page, "players").locator(".noUi-handle").press("ArrowRight")
    wait_for_win(page, 6, "0.59")
    page.get_by_role("button", name="Deal a round").click()
    wait_for(page, "Rounds won with these settings")

    page.get_by_role("button", name="Next turn").click()
    wait_for(page, "Bo shows Candlestick")
    slider(page, "turn").locator(".noUi-handle").press("End")
    wait_for(page, "Solved. Accuse: Mustard, Rope, Study")
    widths = page.locator("img.widget-image").evaluate_all("all => all.map(i => i.naturalWidth)")
    assert len(widths) == 2
    assert min(widths) > 300
    assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0

    run_all(page, "p = 1/3", 'log_file = "my_game.toml"')
    wait_for_win(page, 5, "1/3")
    wait_for(page, f"cannot read my_game.toml in {folder}")
    own_game = page.locator("code.language-toml").inner_text()
    (folder / "my_game.toml").write_text(own_game, "utf-8")
    run_all(page)
    wait_for(page, f"{read_log(folder / 'my_game.toml').after(0).odds().deals:,} deals")
    page.close()


def test_the_documented_rerun_shows_a_miss_among_twenty_runs(visit):
    page = open_alone(visit, "notebooks/02_asymmetric_theorem.ipynb")
    page.set_viewport_size({"width": 1200, "height": 20_000})  # only cells in view are drawn
    run_all(page, "p = 0.9")
    wait_for(page, "0.91801")
    page.get_by_text("| Idle").wait_for()
    wait_for(page, "seeds run from 1 to 20, and 19 of the intervals hold")
    page.close()
