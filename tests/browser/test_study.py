"""A learner at the keyboard in JupyterLab, on two days."""

import random
import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from mlevalkit_course.notebooks.notebook_format import (
    Cell,
    as_notebook,
    notebook_text,
    read_document,
)
from mlevalkit_course.notebooks.workspace import copy_course
from mlevalkit_course.questions import find
from tests.course.helpers import write_notebook
from tools.checks import browsing

pytestmark = pytest.mark.browser
STUDY = [
    "import mlevalkit as mk\nfrom mlevalkit.course import practise, quiz, record",
    'practise("04.1")',
    "quiz(lessons=[2], size=2)",
    "mk.widgets.Threshold()",
    "record()",
]
SENTENCE = "Adding a dozen odd checks is a good deal, and misses do add up."


@contextmanager
def a_day(browser, folder):
    with browsing.jupyterlab(folder) as lab:
        context = browser.new_context(viewport={"width": 900, "height": 1000})
        yield lab, context.new_page()
        context.close()


def save(page):
    page.evaluate("async () => { await jupyterapp.shell.currentWidget.context.save() }")


def test_an_audit_keeps_its_case_its_form_and_its_answer(browser, tmp_path, monkeypatch):
    monkeypatch.delenv("MLEVALKIT_RECORD")
    copy_course(tmp_path)
    with a_day(browser, tmp_path) as (lab, page):
        lab.open(page, "exercises/audits.ipynb")
        cell, names = page.locator(".jp-CodeCell").first, []
        for gives_verdict in (False, True, True):
            cell.locator(".cm-content").click()
            page.keyboard.press("Control+Enter")
            count = f"[{len(names) + 1}]"
            expect(cell.locator(".jp-InputPrompt")).to_contain_text(count, timeout=60_000)
            heading = cell.locator(".mk-form h3").inner_text()
            names.append(heading.removeprefix("Your verdict on "))
            expect(cell.locator("h3").first).to_contain_text(names[-1])
            if gives_verdict:
                cell.get_by_label("From", exact=True).fill("0.4")
                cell.get_by_label("to", exact=True).fill("0.6")
                cell.get_by_label("more data").check()
                cell.get_by_role("button", name="Submit").click()
                expect(cell).to_contain_text("Your range, 0.4 to 0.6")
        save(page)
        lab.close(page)
    assert names[0] == names[1] != names[2]
    assert (tmp_path / "mlevalkit-record.jsonl").read_text(encoding="utf-8").count('"held"') == 2
    assert "Your score" in (tmp_path / "exercises/audits.ipynb").read_text(encoding="utf-8")


def test_practice_a_reason_and_the_record_survive_a_restart(browser, tmp_path, monkeypatch):
    monkeypatch.delenv("MLEVALKIT_RECORD")
    copy_course(tmp_path)
    study = notebook_text(as_notebook([Cell("code", source, "") for source in STUDY]))
    (tmp_path / "exercises/study.ipynb").write_text(study, encoding="utf-8")

    with a_day(browser, tmp_path) as (lab, page):
        lab.open(page, "exercises/study.ipynb")
        lab.run_all(page)
        practise_by_keyboard(page, page.locator(".mk-form").first)
        take_the_quiz(page, page.locator(".mk-form").last)
        expect(page.locator(".jp-Notebook .jp-Cell")).to_have_count(len(STUDY))
        restart_under_a_widget(page)
        save(page)
        lab.close(page)
        write_a_reason(lab, page, tmp_path / "exercises/01_confusion_matrix.ipynb")

    with a_day(browser, tmp_path) as (lab, page):
        lab.open(page, "exercises/study.ipynb")
        notebook = page.locator(".jp-NotebookPanel:visible")
        expect(notebook).to_contain_text("For an answer box, run the cells above")
        expect(notebook.locator(".jp-RenderedImage img")).to_be_visible()
        expect(notebook).to_contain_text("A still picture of how it opened")
        expect(notebook).not_to_contain_text(re.compile("Error displaying|Loading widget"))
        lab.run_all(page)
        finish_the_quiz(page, page.locator(".mk-form").last)
        expect(notebook.locator("tr", has_text="04 Base rates")).to_contain_text("1 of 14")
        notebook.get_by_role("link", name="lesson 04, “By hand”").last.click()
        expect(page.get_by_role("heading", name="By hand")).to_be_in_viewport()


def test_each_part_has_a_box_and_keeps_its_answer(browser, tmp_path):
    right = find("03.12").for_practice(random.Random(1)).written_answer.split("; ")
    call = 'from mlevalkit.course import practise\npractise("03.12", seed=1)'
    write_notebook(tmp_path / "parts.ipynb", [call])
    with a_day(browser, tmp_path) as (lab, page):
        lab.open(page, "parts.ipynb")
        lab.run_all(page)
        panel = page.locator(".mk-form")
        panel.get_by_label("(a)").click()
        for letter, typed in zip("abc", [right[0], right[1], ""], strict=True):
            expect(panel.get_by_label(f"({letter})")).to_be_focused()
            send(page, typed)
        expect(panel).to_contain_text("(c) Not answered")
        expect(panel.get_by_label("(a)")).to_be_focused()
        panel.get_by_label("(c)").click()
        send(page, right[2])
        expect(panel).to_contain_text("Correct.")
        expect(panel).not_to_contain_text("Not answered")
        expect(panel.get_by_label("(a)")).to_be_focused()
        page.keyboard.press("Enter")
        for letter in "abc":
            expect(panel.get_by_label(f"({letter})")).to_have_value("")
        lab.close(page)


def send(page, text):
    page.keyboard.type(text)
    page.keyboard.press("Enter")


def numbers_in(panel):
    expect(panel).to_contain_text("What is the probability")
    text = panel.inner_text()
    return [int(each) for each in re.search(r"(\d+)% of copied.* (\d+)%.* in (\d+)", text).groups()]


def practise_by_keyboard(page, panel):
    tpr, fpr, one_in = numbers_in(panel)
    panel.locator("input").click()
    for number in (1, 2):
        send(page, f"{tpr}%")
        expect(panel).to_contain_text("is the recall")
        expect(panel.locator("input")).to_have_value("")
        send(page, "hint")
        expect(panel).to_contain_text(f"Hint {number} of 2")
        expect(panel.locator("input")).to_have_value("")
    first = panel.inner_text()[:300]
    send(page, f"{tpr} / ({tpr} + {fpr} * {one_in - 1})")
    expect(panel).to_contain_text("Count essays, not probabilities")
    expect(panel.locator("input")).to_have_value("")
    page.keyboard.press("Enter")
    expect(panel).not_to_contain_text("Count essays")
    assert panel.inner_text()[:300] != first
    panel.get_by_role("button", name="Hint").click()
    expect(panel.locator("input")).to_be_focused()
    with page.expect_request(lambda sent: sent.method == "PUT" and "study.ipynb" in sent.url):
        page.keyboard.press("Control+s")


def take_the_quiz(page, panel):
    panel.locator("input").click()
    for number in (1, 2):
        expect(panel).to_contain_text(f"Question {number} of 2")
        expect(panel.locator("input")).to_have_value("")
        send(page, "skip")
    expect(panel).to_contain_text("Finish the quiz?")
    panel.get_by_role("button", name="Back").click()
    expect(panel).to_contain_text("Question 2 of 2")


def finish_the_quiz(page, panel):
    expect(panel).to_contain_text("Question 2 of 2")
    panel.get_by_role("button", name="Skip").dblclick()
    panel.get_by_role("button", name="Finish").click()
    expect(panel).to_contain_text("0 of 2 right")
    expect(panel).to_contain_text("Reread lesson 02")


def restart_under_a_widget(page):
    stage = page.locator(".mk-stage")
    stage.scroll_into_view_if_needed()
    page.evaluate(
        "async () => { await jupyterapp.shell.currentWidget.sessionContext.restartKernel() }"
    )
    view = page.locator(".mk-explorer.jupyter-widgets-disconnected")
    before = "part => getComputedStyle(part, '::before').content"
    assert "run the cells above this one" in view.evaluate(before)
    assert {part.evaluate(before) for part in view.locator(".jupyter-widgets").all()} == {"none"}
    picture, layer = (stage.locator(tag).bounding_box() for tag in ("img", "svg"))
    assert layer == pytest.approx(picture, abs=1)


def write_a_reason(lab, page, path):
    """Do as the cell says: click there, and type."""
    before = read_document(path).cells
    lab.open(page, f"exercises/{path.name}")
    page.get_by_text("Click here, and replace this line").first.click()
    page.keyboard.press("End")
    page.keyboard.press("Shift+Home")
    page.keyboard.type(SENTENCE)
    lab.run_all(page)
    page.get_by_text("Open a model answer").click()
    expect(page.get_by_text("Use the eager rule")).to_be_visible()
    save(page)
    after = read_document(path)
    assert after.reason("01.7") == SENTENCE
    assert [cell.id for cell in after.cells] == [cell.id for cell in before]
