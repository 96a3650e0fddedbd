"""`mlevalkit projector`, started as a lecturer would start it."""

import re
import subprocess
import sys
import threading

import pytest
from playwright.sync_api import expect

from mlevalkit import widgets
from mlevalkit_teach.cli import main
from mlevalkit_teach.publishing.projecting import Projector, choose_widgets
from tests.browser.dragging import drag_in_the_chart

SCREEN = {"width": 1280, "height": 720}


@pytest.mark.browser
def test_the_command_shows_a_lesson_that_follows_the_keyboard(page):
    command = [sys.executable, "-m", "mlevalkit", "projector", "04", "--no-browser"]
    readout = page.locator(".mk-readout:visible")
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            page.goto(re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0])
            expect(page.locator("nav")).to_contain_text("N next widget")
            before = page.locator(".mk-layer:visible").inner_html()
            readout.click()
            opening = readout.text_content()
            for _ in range(8):
                page.keyboard.press("ArrowLeft")
            expect(readout).to_contain_text(f"precision is {0.9 / (0.9 + 9.99):.3f}")
            assert page.locator(".mk-layer:visible").inner_html() != before
            for key in ["ArrowUp", "Home"]:  # round to the last slider: an FPR of 0.1%
                page.keyboard.press(key)
            expect(readout).to_contain_text(f"precision is {0.9 / (0.9 + 0.999):.3f}")
            page.keyboard.press("r")
            expect(readout).to_have_text(opening)
            page.keyboard.press("f")
            page.wait_for_function("document.fullscreenElement !== null")
            page.keyboard.press("n")
            expect(readout).to_contain_text("Threshold 0.5:")
            assert page.evaluate("document.fullscreenElement !== null")
        finally:
            server.terminate()
    page.keyboard.press("ArrowLeft")
    expect(readout).to_contain_text("The projector has stopped")


@pytest.mark.browser
def test_the_tallest_widget_and_the_one_with_most_sliders_fill_the_screen(page):
    page.set_viewport_size(SCREEN)
    with Projector([widgets.Threshold, widgets.FourCells]) as projector:
        threading.Thread(target=projector.serve_forever, args=[0.01]).start()
        try:
            for name in projector.explorers:
                page.goto(f"{projector.url}{name}/")
                size = "(page => [page.scrollWidth, page.scrollHeight])(document.documentElement)"
                assert page.evaluate(size) == list(SCREEN.values())
                picture, layer = (
                    page.locator(f"{tag}:visible").bounding_box() for tag in ("img", "svg")
                )
                assert layer == pytest.approx(picture, abs=1)
                assert picture["width"] > 1000
                for text in page.locator("label, .mk-readout").all():
                    assert text.evaluate("e => parseFloat(getComputedStyle(e).fontSize)") >= 24
            page.goto(f"{projector.url}Threshold/")
            drag_in_the_chart(page, page.locator(".mk-explorer:visible"), widgets.Threshold())
            for path in ["Costs/", "Threshold/frame?at=101", "Threshold/frame?at=1,2", "run.py"]:
                assert page.goto(projector.url + path).status == 404
            with pytest.raises(ValueError, match="Leave out --port"):
                Projector([], projector.server_port)
        finally:
            projector.shutdown()


def test_a_widget_is_chosen_by_lesson_or_by_name(capsys):
    for name in ["4", "04", "04_base_rates.ipynb"]:
        assert choose_widgets(name) == [widgets.Prevalence, widgets.Threshold]
    assert choose_widgets("threshold") == [widgets.Threshold]
    assert main(["projector", "00"]) == 1
    assert "03 (Costs)" in capsys.readouterr().err
