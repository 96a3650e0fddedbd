"""Each lesson, run in JupyterLab, with each of its widgets moved by keyboard and by mouse."""

import runpy
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from mlevalkit import widgets
from tools import browsing

pytestmark = pytest.mark.browser
HERE = Path(__file__).parent
LESSONS = sorted((HERE.parents[1] / "notebooks").glob("*.ipynb"))
PATIENCE = 60_000  # milliseconds


@pytest.fixture(scope="module")
def moves():
    files = sorted(HERE.glob("moves_*.py"))
    return {name: m for file in files for name, m in runpy.run_path(file)["MOVES"].items()}


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lessons")
    for lesson in LESSONS:
        shutil.copy(lesson, folder)
    with browsing.jupyterlab(folder) as server:
        context = browser.new_context(viewport={"width": 1280, "height": 1000})
        yield server, context.new_page()
        context.close()


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_lesson_runs_and_its_widgets_follow(lab, moves, lesson):
    server, page = lab
    server.open(page, lesson.name)
    try:
        notebook = page.locator(".jp-NotebookPanel:visible")
        expect(notebook).to_contain_text("Recap", timeout=PATIENCE)
        expect(notebook).not_to_contain_text("Error displaying widget")
        server.run_all(page)
        assert notebook.locator("[data-mime-type='application/vnd.jupyter.error']").count() == 0
        assert notebook.locator(".jp-OutputArea-output", has_text="Traceback").count() == 0
        for kind in widgets.BY_LESSON.get(lesson.name[:2], []):
            view, twin = notebook.locator(f".mk-{kind.__name__}").first, kind()
            press_arrow_keys(view, twin, moves[kind.__name__])
            drag_to_both_ends(page, view, twin)
    finally:
        server.close(page)


def press_arrow_keys(view, twin, steps):
    readout, layer = view.locator(".mk-readout"), view.locator("svg[role=img]")
    expect(readout).to_have_text(twin.readout, timeout=PATIENCE)
    names = [slider.name for slider in twin.sliders]
    for name, count, right in steps:
        before = readout.inner_text(), layer.inner_html()
        assert right not in before[0]
        handle = view.locator(".noUi-handle").nth(names.index(name))
        for _ in range(abs(count)):
            handle.press("ArrowRight" if count > 0 else "ArrowLeft")
        twin.controls[name].index += count
        expect(readout).to_have_text(twin.readout, timeout=PATIENCE)
        expect(readout).to_contain_text(right)
        assert layer.inner_html() != before[1]


def drag_to_both_ends(page, view, twin):
    """The picture must follow while the button is still down."""
    slider = twin.sliders[0]
    view.locator(".noUi-handle").first.hover()
    track = view.locator(".noUi-base").first.bounding_box()
    page.mouse.down()
    for x, end in [(track["width"] + 30, slider.values[-1]), (-30, slider.values[0])]:
        page.mouse.move(track["x"] + x, track["y"], steps=6)
        twin.set(**{slider.name: end})
        expect(view.locator(".mk-readout")).to_have_text(twin.readout, timeout=PATIENCE)
    page.mouse.up()
    picture, layer = (view.locator(part).bounding_box() for part in ("img", "svg[role=img]"))
    assert layer == pytest.approx(picture, abs=1)
