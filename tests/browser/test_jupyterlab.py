"""One JupyterLab for a whole lesson, the upload form, and every widget, by keyboard and mouse.

nbval runs all the lessons, so here the cells that show their widgets share one notebook.
"""

import importlib
import shutil

import nbformat
import pytest
from playwright.sync_api import expect

from mlevalkit import widgets
from mlevalkit_teach.publishing import prose, publishing
from tests.browser.dragging import drag_in_the_chart
from tools.checks import browsing

pytestmark = pytest.mark.browser
KINDS = [kind for kinds in widgets.BY_LESSON.values() for kind in kinds]
PATIENCE = 60_000  # milliseconds


def moves_of(kind):
    """From the widget's own tests: a slider, a count of arrow-key steps, and what must be shown."""
    module = kind.__module__.rpartition(".")[2]
    return importlib.import_module(f"tests.library.widgets.test_{module}").moves()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("lessons")


@pytest.fixture(scope="module")
def lab(browser, folder):
    shutil.copy(publishing.lessons()[1], folder / "lesson.ipynb")
    lessons = [prose.read(path) for path in publishing.lessons()]
    shown = {publishing.widget_name(cell) for each in lessons for cell in each.cells}
    sources = [f"mk.widgets.{kind.__name__}()" for kind in KINDS if kind.__name__ in shown]
    cells = list(map(nbformat.v4.new_code_cell, ["import mlevalkit as mk", *sources]))
    notebook = nbformat.v4.new_notebook(cells=cells, metadata=lessons[0].metadata)
    nbformat.write(notebook, folder / "widgets.ipynb")
    with browsing.jupyterlab(folder) as server:
        context = browser.new_context(viewport={"width": 1280, "height": 1000})
        yield server, context.new_page()
        context.close()


def test_a_saved_lesson_opens_and_runs(lab):
    server, page = lab
    server.open(page, "lesson.ipynb")
    notebook = page.locator(".jp-NotebookPanel:visible")
    expect(notebook).to_contain_text("Recap", timeout=PATIENCE)
    expect(notebook).not_to_contain_text("Error displaying widget")
    server.run_all(page)
    expect(notebook.locator(".mk-readout").first).to_be_visible()
    assert notebook.locator("[data-mime-type='application/vnd.jupyter.error']").count() == 0
    assert notebook.locator(".jp-OutputArea-output", has_text="Traceback").count() == 0
    server.close(page)


def test_uploading_a_bad_file_and_then_a_good_one(lab, folder, tmp_path):
    server, page = lab
    code = "import mlevalkit as mk\nmk.widgets.Upload()"
    shown = "mk.report([1, 0], {'$x$': [0.9, 0.1]})"
    cells = [nbformat.v4.new_code_cell(source) for source in (code, shown)]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), folder / "up.ipynb")
    server.open(page, "up.ipynb")
    server.run_all(page)
    notebook = page.locator(".jp-NotebookPanel:visible")
    form = notebook.locator(".mk-upload")
    readout = form.locator(".mk-readout")

    def upload(name, text, button="Upload"):
        (tmp_path / name).write_text(text, encoding="utf-16")
        with page.expect_file_chooser() as chooser:
            form.get_by_role("button", name=button).click()
        chooser.value.set_files(tmp_path / name)

    expect(readout).to_contain_text("500 cases", timeout=PATIENCE)
    upload("huge.csv", "x" * 26_000_000)
    expect(readout).to_contain_text("huge.csv has 52.0 MB", timeout=PATIENCE)
    expect(form.locator("iframe")).to_have_count(0)
    upload("long.csv", f"label,text,score\n1,{'x' * 6_000_000},0.9\n0,y,0.2\n")  # 12 MB
    expect(readout).to_contain_text("long.csv. Report on 2 cases", timeout=PATIENCE)
    upload("bad.csv", "label;score\n1;0,9\n0;<b>\n")
    expect(readout).to_contain_text("bad.csv: line 3, column 'score': '<b>'", timeout=PATIENCE)
    expect(form.locator("iframe")).to_have_count(0)
    upload("good.csv", "label;score\nspam;0,9\nham;0,6\nspam;0,6\nham;0,1\n")
    expect(readout).to_contain_text("with the box “Positive label”", timeout=PATIENCE)
    form.get_by_label("Positive label").fill("spam")
    form.get_by_label("Positive label").press("Enter")
    expect(readout).to_contain_text("good.csv. Report on 4 cases", timeout=PATIENCE)
    expect(form.frame_locator("iframe").locator("body")).to_contain_text("0.875")
    with page.expect_download() as download:
        form.get_by_text("Download this report").click()
    assert "good.csv" in download.value.path().read_text(encoding="utf-8")
    upload("truth.csv", "label\nham\nham\nspam\nspam\n", "Add a file of labels")
    expect(form.frame_locator("iframe").locator("body")).to_contain_text("0.125", timeout=PATIENCE)
    expect(notebook.locator(".mk-report")).to_contain_text("“$x$”")
    assert notebook.locator(".mk-report mjx-container").count() == 0
    server.close(page)


@pytest.fixture(scope="module")
def page(lab):
    server, page = lab
    server.open(page, "widgets.ipynb")
    server.run_all(page)
    yield page
    server.close(page)


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.__name__)
def test_a_widget_follows_the_keyboard_and_the_mouse(page, kind, monkeypatch):
    monkeypatch.setattr(widgets.base, "png", lambda *_, **__: b"")  # the twin is never shown
    view, twin = page.locator(f".jp-NotebookPanel:visible .mk-{kind.__name__}"), kind()
    press_arrow_keys(view, twin, moves_of(kind))
    drag_to_both_ends(page, view, twin)
    if twin.grip:
        drag_in_the_chart(page, view, twin)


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
