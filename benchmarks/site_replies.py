"""Time the site's replies in Chromium: `python -m benchmarks.site_replies build/site`."""

import statistics
import sys
from pathlib import Path

from tools.checks import browsing

READING_MS = 2000
_FIRST_PAINT = 'performance.getEntriesByName("first-contentful-paint")[0]?.startTime'
# From the press of Check to the reply's being in the page.
_TIME_A_REPLY = """async ([view, answer]) => {
    view.querySelector(".mk-line").value = answer;
    const shown = new Promise((done) =>
        new MutationObserver(done).observe(view.querySelector(".mk-reply"), {childList: true}));
    const start = performance.now();
    view.querySelector(".mk-buttons button").click();
    await shown;
    const taken = performance.now() - start;
    await new Promise(requestAnimationFrame);
    return taken;
}"""


def main(site: Path) -> None:
    first, later, painted, after_reading = [], [], [], []
    with browsing.chromium() as browser, browsing.served(site) as url:
        for path in sorted(site.glob("exercises/[0-9]*.html")):
            page = browser.new_page()  # with an empty cache
            page.goto(f"{url}exercises/{path.name}")
            views = page.query_selector_all(".mk-study:has(.mk-line:not([hidden]))")
            times = [page.evaluate(_TIME_A_REPLY, [view, "0.4321"]) for view in views * 2]
            first.append(times[0])
            later += times[1:]
            page.close()
        for path in sorted(site.glob("notebooks/*.html")):
            page = browser.new_page()
            page.goto(f"{url}notebooks/{path.name}")
            painted.append(page.wait_for_function(_FIRST_PAINT).json_value())
            view = page.query_selector_all(".mk-study:has(.mk-line:not([hidden]))")[0]
            view.scroll_into_view_if_needed()
            page.wait_for_timeout(READING_MS)
            after_reading.append(page.evaluate(_TIME_A_REPLY, [view, "0.4321"]))
            page.close()
    for name, times, target in [
        ("A lesson's first paint", painted, 1000),
        (
            f"Its first reply, {READING_MS} ms after the question comes into view",
            after_reading,
            2000,
        ),
        ("The first reply, asked for at once", first, 5000),
        ("Later ones", later, 100),
    ]:
        print(
            f"{name}: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms, "
            f"{sum(time > target for time in times)} of {len(times)} over {target} ms"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
