"""A real browser and a real JupyterLab, for the tests that need them."""

import os

import pytest
from playwright.sync_api import expect

from tools.checks import browsing

expect.set_options(timeout=30_000)  # a wait, not a speed: the machine may be busy


# While Playwright lives it keeps an event loop running, which would stop the grader's tests.
@pytest.fixture(scope="module")
def browser():
    """Chromium. Without one the test is skipped, except in CI, where that would hide a fault."""
    if browsing.find_chromium() is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(browsing.NO_BROWSER)
    with browsing.chromium() as running:
        yield running


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1280, "height": 1000})
    yield context.new_page()
    context.close()


@pytest.fixture
def offline_page(browser):
    """A page with no network. Asking for any, missing a file or a script's error fails the test."""
    context, faults = browser.new_context(offline=True), []
    context.on("requestfailed", lambda r: "ABORTED" in r.failure or faults.append(r.url))
    context.on("weberror", lambda event: faults.append(event.error))
    yield context.new_page()
    context.close()
    assert faults == []
