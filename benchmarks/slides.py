"""Time the decks' widgets in Chromium: `python -m benchmarks.slides build/slides`."""

import statistics
import sys
from pathlib import Path

from tools.checks import browsing

ONE_FRAME = 16  # milliseconds
# Shows the widget, then steps its first slider. Each step is timed from the start of a screen
# frame, through the new picture's layout and painting, to the next task.
_TIME_STEPS = """async (name) => {
    const view = document.querySelector(`.mk-explorer[data-name=${name}]`), times = [];
    Reveal.slide(Reveal.getSlides().indexOf(view.closest("section")));
    await new Promise((done) => setTimeout(done, 300));
    const slider = view.querySelector("input");
    for (let step = 0; step < 40; step++) {
        await new Promise(requestAnimationFrame);
        const start = performance.now();
        slider.value = (slider.valueAsNumber + 1) % (Number(slider.max) + 1);
        slider.dispatchEvent(new Event("input", {bubbles: true}));
        await new Promise((done) => setTimeout(done));
        times.push(performance.now() - start);
    }
    return times;
}"""
_NAMES = "[...new Set([...document.querySelectorAll('.mk-explorer')].map(v => v.dataset.name))]"


def main(folder: Path) -> None:
    with browsing.chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        for deck in sorted(folder.resolve().glob("[0-9]*.html")):
            page.goto(deck.as_uri())
            page.wait_for_selector(".reveal.ready")
            for name in page.evaluate(_NAMES):
                times = page.evaluate(_TIME_STEPS, name)
                late = sum(time > ONE_FRAME for time in times)
                print(
                    f"{name}: median {statistics.median(times):.1f} ms, slowest {max(times):.1f}, "
                    f"{late} of {len(times)} over {ONE_FRAME} ms"
                )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
