"""The report in Chromium: as a page, down to a phone's width."""

import numpy as np
import pytest

import mlevalkit as mk

pytestmark = pytest.mark.browser


@pytest.mark.parametrize("models", [2, 8])
def test_the_page_needs_nothing_else_and_never_scrolls_sideways(page, models):
    loans, long = mk.datasets.scores("german_credit").head(25), "unbroken_name" * 9
    scores = {f"{long}{power}": loans["logistic"] ** (power + 1) for power in range(models)}
    labels = np.where(loans["label"], long, "<b>")
    result = mk.report(labels, scores, long, cost_fn=5, prevalence=0.1, by=labels[::-1])
    page.on("request", lambda request: pytest.fail(request.url))
    page.set_content(result.to_html())
    assert page.locator("h2").first.inner_text() == "Findings"
    pictures = page.evaluate("[...document.images].map(i => i.naturalWidth > 0 && i.alt != '')")
    assert pictures == [True] * len(result.pictures)
    for width in (1280, 720, 375, 320):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
