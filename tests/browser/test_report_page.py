"""The report in Chromium: as a page, at a phone's width too, and behind the upload form."""

import nbformat
import numpy as np
import pytest
from playwright.sync_api import expect

import mlevalkit as mk
from tools.checks import browsing

pytestmark = pytest.mark.browser
PATIENCE = 60_000  # milliseconds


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


def test_uploading_a_bad_file_and_then_a_good_one(page, tmp_path):
    code = "import mlevalkit as mk\nmk.widgets.Upload()"
    shown = "mk.report([1, 0], {'$x$': [0.9, 0.1]})"
    cells = [nbformat.v4.new_code_cell(source) for source in (code, shown)]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), tmp_path / "up.ipynb")
    with browsing.jupyterlab(tmp_path) as lab:
        lab.open(page, "up.ipynb")
        lab.run_all(page)
        form = page.locator(".mk-upload")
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
        expect(form.frame_locator("iframe").locator("body")).to_contain_text(
            "0.125", timeout=PATIENCE
        )
        expect(page.locator(".mk-report")).to_contain_text("“$x$”")
        assert page.locator(".mk-report mjx-container").count() == 0
        lab.close(page)
