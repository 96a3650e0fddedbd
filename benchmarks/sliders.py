"""From a key press on a slider to the new picture, in JupyterLab and Chromium."""

import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

import nbformat
from playwright.sync_api import Locator, Page

from benchmarks.timing import Line
from mlevalkit import widgets
from tools.checks import browsing

PRESSES = 30
# The peer is the usual way to use interact: a function that draws the figure from scratch.
PEER = """
import ipywidgets, matplotlib.pyplot as plt, mlevalkit as mk

def through_interact(explorer):
    slider = explorer.sliders[0]
    control = ipywidgets.SelectionSlider(
        options=[(slider.text(value), value) for value in slider.values], value=slider.start
    )

    def redraw(value):
        with mk.plots.style.styled():
            explorer.figure = plt.figure(figsize=explorer.size, dpi=80)
            for artist in explorer.draw(explorer.figure):
                artist.set_in_layout(False)
            print(explorer.move(**{**explorer.values, slider.name: value}))
            plt.show()

    ipywidgets.interact(redraw, value=control)
"""
# Resolves when a new picture has been decoded and the frame that shows it has been painted.
WATCH = """view => {
    const picture = () => view.querySelector('svg[role=img]') ?? view.querySelector('img');
    const old = picture();
    let pressed;
    addEventListener('keydown', event => pressed = event.timeStamp, {once: true, capture: true});
    const stuck = new Promise((_, fail) => setTimeout(fail, 20000, 'the picture did not change'));
    const changed = new Promise(done => new MutationObserver(async (_, observer) => {
        if (!picture() || picture() === old) return;
        observer.disconnect();
        await picture().decode?.();
        requestAnimationFrame(() => setTimeout(() => done(performance.now() - pressed)));
    }).observe(view, {childList: true, subtree: true}));
    window.latency = Promise.race([changed, stuck]);
}"""
# Notes when the slider last moved, and when the view last changed.
WATCH_DRAG = """view => {
    const note = name => new MutationObserver(() => window[name] = performance.now());
    note('moved').observe(view, {subtree: true, attributeFilter: ['aria-valuenow']});
    const picture = view.querySelector('.mk-stage, .widget-output');
    note('shown').observe(picture, {subtree: true, childList: true});
}"""


def lag_after_drag(page: Page, view: Locator) -> float:
    """Median seconds from the end of a quick drag, across most of the track, to the last update."""
    view.evaluate(WATCH_DRAG)
    lags = []
    for share in (0.9, 0.1) * 3:
        view.locator(".noUi-handle").first.hover()
        track = view.locator(".noUi-base").first.bounding_box()
        assert track is not None
        page.mouse.down()
        page.mouse.move(track["x"] + share * track["width"], track["y"], steps=60)
        page.wait_for_timeout(1500)
        lags.append(page.evaluate("shown - moved") / 1000)
        page.mouse.up()
    return float(statistics.median(lags))


def latency(page: Page, view: Locator, readout: str) -> tuple[float, list[str]]:
    """Median seconds for a step of the first slider, back and forth, and the readouts seen."""
    view.locator(readout).wait_for()
    view.evaluate("view => view.scrollIntoView()")
    view.locator(".noUi-handle").first.focus()
    page.wait_for_timeout(500)
    times, readouts = [], []
    for press in range(PRESSES):
        view.evaluate(WATCH)
        page.keyboard.press("ArrowLeft" if press % 2 else "ArrowRight")
        times.append(page.evaluate("latency") / 1000)
        page.wait_for_timeout(100)
        readouts.append(view.locator(readout).inner_text().strip())
    return statistics.median(times), readouts


def every_widget() -> Iterator[Line]:
    names = [kind.__name__ for kinds in widgets.BY_LESSON.values() for kind in kinds]
    with tempfile.TemporaryDirectory() as folder:
        for name in names:
            cells = [PEER, f"mk.widgets.{name}()", f"through_interact(mk.widgets.{name}())"]
            _write_notebook(Path(folder, f"{name}.ipynb"), cells)
        with browsing.chromium() as browser, browsing.jupyterlab(Path(folder)) as lab:
            page = browser.new_page(viewport={"width": 1280, "height": 1000})
            for name in names:
                lab.open(page, f"{name}.ipynb")
                lab.run_all(page)
                yield from _compare(page, name)
                lab.close(page)


def _compare(page: Page, name: str) -> Iterator[Line]:
    our_view, their_view = page.locator(".mk-explorer"), page.locator(".widget-interact")
    ours, our_text = latency(page, our_view, ".mk-readout")
    theirs, their_text = latency(page, their_view, "pre")
    assert our_text == their_text, f"{name} and its peer show different values"
    also = "under 50 ms", ours < 0.05
    yield Line(f"Slider to picture, `{name}`", "`interact`", ours, theirs, faster=5, also=also)
    if name == "Threshold":  # the slider with the most stops
        lags = lag_after_drag(page, our_view), lag_after_drag(page, their_view)
        yield Line(f"Last update after a long drag, `{name}`", "`interact`", *lags)


def _write_notebook(path: Path, sources: list[str]) -> None:
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    cells = list(map(nbformat.v4.new_code_cell, sources))
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), path)  # type: ignore[no-untyped-call]
