"""Time how soon a drawing follows the pointer, in JupyterLab and on a page.

`python -m benchmarks.drawings`. Each time runs from a pointer's move to the end of the layout.
"""

import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import Page

from mlevalkit_course.notebooks.notebook_format import Cell, as_notebook, notebook_text
from mlevalkit_course.questions import find
from mlevalkit_teach.assignment import Assignment
from mlevalkit_teach.browser_homework import alone, preview_page
from tools.checks import browsing

QUESTIONS = ["01.11", "02.15", "02.17", "04.12"]
FRAME = 1000 / 60  # milliseconds
TIMING = """svg => {
    window.times = [];
    const move = svg.onpointermove;
    svg.onpointermove = (event) => {
        const start = performance.now();
        move(event);
        svg.getBoundingClientRect();
        times.push(performance.now() - start);
    };
}"""


def report(page: Page, place: str) -> None:
    times: list[float] = []
    for board in page.locator(".mk-drawing svg").all():
        board.locator("[data-handle]").first.hover()
        board.evaluate(TIMING)
        size = board.bounding_box()
        assert size
        page.mouse.down()
        for across, up in ((0.9, 0.1), (0.3, 0.8), (0.8, 0.5)):
            x, y = size["x"] + across * size["width"], size["y"] + up * size["height"]
            page.mouse.move(x, y, steps=25)
        page.mouse.up()
        times += page.evaluate("times")
    late = sum(time > FRAME for time in times)
    print(
        f"{place}: median {statistics.median(times):.1f} ms, slowest {max(times):.1f} ms. "
        f"{late} of {len(times)} moves took over a frame."
    )


def main() -> None:
    cells = ["import mlevalkit as mk", *(find(each).blank_answer("answer") for each in QUESTIONS)]
    with tempfile.TemporaryDirectory() as scratch, browsing.chromium() as browser:
        folder, page = Path(scratch), browser.new_page()
        page.set_content(preview_page(Assignment("", list(map(alone, QUESTIONS))), 0))
        report(page, "On a page")
        notebook = as_notebook([Cell("code", source) for source in cells])
        (folder / "drawn.ipynb").write_text(notebook_text(notebook), encoding="utf-8")
        with browsing.jupyterlab(folder) as lab:
            lab.open(page, "drawn.ipynb")
            lab.run_all(page)
            page.locator(".mk-drawing").nth(len(QUESTIONS) - 1).wait_for(timeout=60_000)
            report(page, "In JupyterLab")


if __name__ == "__main__":
    main()
