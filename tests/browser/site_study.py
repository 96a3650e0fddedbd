"""What a learner does on the site, with real keystrokes. test_site.py runs each job."""

import json
import re

from playwright.sync_api import expect

from mlevalkit_course.attempts import parse_line
from mlevalkit_course.questions import find
from tests.course.helpers import FROZEN


def question_on(page, question_id):
    return page.locator(f".mk-study[data-start*='\"{question_id}\"']")


def send(page, view, text):
    view.locator(".mk-line").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type(text)
    page.keyboard.press("Enter")


def write_code(page, view, code):
    view.locator(".CodeMirror").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type(code)  # the editor indents after a colon
    page.keyboard.press("Shift+Enter")


def answers_survive_a_reload(page, url, folder):
    page.goto(url)
    assert not page.workers, "Python loads only where there is a question"
    page.goto(f"{url}exercises/01_confusion_matrix.html")
    spam, npv = question_on(page, "01.1"), question_on(page, "01.4")
    send(page, spam, "46/63")
    expect(spam.locator(".mk-reply")).to_contain_text("is the recall")
    spam.get_by_role("button", name="Hint").click()
    expect(spam.locator(".mk-reply")).to_contain_text("Hint 1 of 2")
    send(page, spam, "82.1%")
    expect(spam.locator(".mk-reply")).to_contain_text("Precision starts from what the filter said")
    write_code(page, npv, "def npv(truth, said):\nreturn np.mean(truth[said == 0] == 0)")
    expect(npv.locator(".mk-reply")).to_contain_text("Correct on all")
    page.reload()
    expect(spam.locator(".mk-line")).to_have_value("82.1%")
    expect(spam.locator(".mk-reply")).to_contain_text("Correct")
    expect(npv.locator(".CodeMirror")).to_contain_text("truth[said == 0]")
    spam.locator(".mk-line").fill("0.5")
    expect(spam.locator(".mk-verdict")).to_have_count(0)
    page.reload()
    expect(npv.locator(".mk-verdict")).to_contain_text("Correct on all")
    expect(spam.locator(".mk-verdict")).to_have_count(0)
    write_code(page, npv, "def npv(truth, said):\nwhile True:\npass")
    expect(npv.locator(".mk-status")).to_contain_text("a loop that never ends")
    expect(npv).not_to_contain_text("Correct on all")


def real_data_need_no_pandas_and_a_decision_needs_a_reason(page, url, folder):
    page.goto(f"{url}exercises/02_roc_by_hand.html")
    grades = question_on(page, "02.7")
    loading = 'loans = given("02.7").loans\nprint("<b>", len(loans))\n'
    write_code(page, grades, loading + 'answer = mk.auroc(loans["label"], loans["grade"])')
    expect(grades.locator(".mk-reply")).to_contain_text("write your reason")
    grades.get_by_label("Your reason").fill("It ranks better than chance.")
    grades.get_by_role("button", name="Check").click()
    expect(grades.locator(".mk-reply")).to_contain_text("A model answer")
    expect(grades.locator(".mk-reply")).to_contain_text("<b> 500")


def practice_the_quiz_and_the_record(page, url, folder):
    page.goto(f"{url}notebooks/00_start_here.html")
    send(page, question_on(page, "00.A"), "34 / 54")
    expect(question_on(page, "00.A").locator(".mk-reply")).to_contain_text("Correct")

    page.goto(f"{url}exercises/revision.html?question=04.1#practise")
    practice, quiz, record = (page.locator(".mk-study").nth(place) for place in range(3))
    expect(practice).to_contain_text("A plagiarism detector")
    asked = practice.locator(".mk-question").inner_text()
    page.reload()
    send(page, practice, "0.999")
    practice.locator(".mk-reply", has_text="Not yet").wait_for()
    assert practice.locator(".mk-question").inner_text() == asked
    practice.get_by_role("button", name="Another").click()
    expect(practice.locator(".mk-question")).not_to_have_text(asked, use_inner_text=True)

    quiz.locator("[name=size]").fill("2")
    quiz.get_by_role("button", name="Start a quiz").click()
    for number in (1, 2):
        expect(quiz).to_contain_text(f"Question {number} of 2")
        quiz.get_by_role("button", name="Skip").dblclick(delay=150)
    page.once("dialog", lambda dialog: dialog.dismiss())
    quiz.get_by_role("button", name="Start a quiz").click()
    page.reload()
    quiz.get_by_role("button", name="Finish").click()
    expect(quiz).to_contain_text("0 of 2 right")

    expect(record).to_contain_text("Next:")
    record.locator(".mk-load").set_input_files(FROZEN / "record_1.jsonl")
    expect(record).to_contain_text("2 times. Reread")
    expect(record.locator(".mk-skills li .mk-weak").first).to_be_visible()
    with page.expect_download() as saving:
        record.get_by_role("button", name="Save it").click()
    attempts = [parse_line(line) for line in saving.value.path().read_bytes().splitlines()]
    assert {each.question for each in attempts if each.correct} == {"00.A", "01.A", "01.1"}
    record.get_by_role("link", name="Ties, and classes").first.click()
    expect(page.get_by_role("heading", name="Ties, and classes")).to_be_in_viewport()


def search_shows_an_excerpt_and_opens_at_the_match(page, url, folder):
    page.goto(f"{url}search.html?q=penthouse")
    result = page.locator("ul.search li", has_text="Exercises 09").first
    expect(result.locator(".context")).to_contain_text("penthouse")
    result.locator("a").first.click()
    expect(page.locator("article span.highlighted").first).to_be_in_viewport()
    with page.expect_download() as saving:
        page.get_by_role("link", name="download the notebook").click()
    set_up = json.loads(saving.value.path().read_bytes())["cells"][0]["source"]
    wheel = set_up.split('WHEEL = "')[1].partition('"')[0]
    assert wheel.startswith(url)
    assert page.request.get(wheel).body().startswith(b"PK")


def search_puts_lessons_first_and_finds_an_exercise(page, url, folder):
    page.goto(f"{url}search.html?q=precision")
    expect(page.locator(".search-summary")).to_contain_text("Search finished")
    titles = page.locator("ul.search li > a").all_inner_texts()
    assert [sum(word in title for title in titles[:5]) for word in ("Glossary", "01")] == [1, 1]
    page.wait_for_load_state("networkidle")
    expect(page.locator("ul.search")).not_to_contain_text(re.compile("cannot check|Hint 1"))
    page.goto(f"{url}search.html?q=p-value")
    expect(page.locator("ul.search li > a").first).to_contain_text("10")
    expect(page.locator("ul.search .highlighted").first).to_have_text("p-value")
    expect(page.locator("ul.search")).not_to_contain_text("The confusion matrix")
    page.goto(f"{url}search.html?q=04.A")
    page.locator("ul.search li > a").first.click()
    expect(question_on(page, "04.A")).to_be_in_viewport()
    page.goto(f"{url}search.html?q=04.4")
    page.locator("ul.search li > a").first.click()
    expect(page.get_by_role("heading", name="04.4")).to_be_in_viewport()


CHANGE_WHILE_MARKING = """async form => {
    form.requestSubmit();
    form.querySelector("[type=checkbox]").click();
    await mkPython.start();
}"""


def an_audit_is_marked_and_survives_a_reload(page, url, folder):
    page.goto(f"{url}exercises/audits.html")
    view = page.locator(".mk-audit")
    expect(view.locator(".mk-case")).to_contain_text("The claim.")
    expect(view.locator(".mk-ticks label:visible")).to_have_count(3)
    view.get_by_label("Accuracy with no baseline").check()
    view.get_by_label("From").fill("40")
    view.get_by_label("to", exact=True).fill("60")
    view.get_by_label("more data").check()
    view.get_by_role("button", name="Submit").click()
    expect(view.locator(".mk-status")).to_contain_text("looks like percentages")
    view.get_by_label("From").fill("0,4")
    view.get_by_label("to", exact=True).fill("60%")
    page.keyboard.press("Enter")
    expect(view.locator(".mk-reply")).to_contain_text("Your range, 0.4 to 0.6")
    page.reload()
    expect(view.locator(".mk-reply img")).to_be_visible()
    expect(view.get_by_label("Accuracy with no baseline")).to_be_checked()
    page.route("**/audits/2.js", lambda route: route.abort(), times=1)
    view.get_by_role("button", name="Next case").click()
    expect(view.locator(".mk-loading")).to_contain_text("Case 2 could not be loaded")
    expect(view.get_by_label("Case", exact=True)).to_have_value("1")
    view.locator("form").evaluate(CHANGE_WHILE_MARKING)
    page.wait_for_timeout(500)
    expect(view.locator(".mk-reply")).to_be_empty()
    view.get_by_role("button", name="Next case").click()
    expect(view.locator(".mk-ticks label:visible")).to_have_count(17)
    expect(view.locator(".mk-reply")).to_be_empty()
    view.get_by_role("button", name="Next case").click()
    expect(view.locator(".mk-case")).to_contain_text("This is a hard case.")


def a_drawing_and_a_figure_are_answered(page, url, folder):
    page.goto(f"{url}exercises/02_roc_by_hand.html")
    view, posed = question_on(page, "02.14"), find("02.14")
    for path, reply in [(posed.answer[::-1], "Look at step"), (posed.answer, "Correct")]:
        view.get_by_role("button", name="Start again").click()
        view.locator(".mk-drawing svg").focus()
        for step in path:
            page.keyboard.press({"U": "ArrowUp", "R": "ArrowRight"}[step])
        view.get_by_role("button", name="Check").click()
        expect(view.locator(".mk-reply")).to_contain_text(reply)
        expect(view.locator('.mk-reply img[alt^="Your drawing is"]')).to_be_visible()
    page.goto(f"{url}exercises/revision.html?question=01.13#practise")
    figure = page.locator(".mk-question img").first
    expect(figure).not_to_have_js_property("naturalWidth", 0)
    real, false = map(int, re.findall(r"\d+", figure.get_attribute("alt")))
    practice = page.locator(".mk-study").first
    expect(practice.get_by_label("(a)")).to_be_focused()
    page.keyboard.type(f"\n{real} / {real + false}\n\n")
    expect(practice.locator(".mk-reply")).to_contain_text("Partly right")
    page.reload()
    expect(practice.get_by_label("(b)")).to_have_value(f"{real} / {real + false}")
    expect(practice.locator(".mk-line")).to_be_hidden()


def a_tapped_choice_shows_on_the_home_pages_map(page, url, folder):
    page.goto(url)
    expect(page.get_by_role("link", name="Start the course")).to_be_in_viewport()
    histogram = page.locator(".mk-grip").first
    histogram.click(position={"x": histogram.bounding_box()["width"] / 4, "y": 40})
    expect(page.locator(".mk-readout")).to_contain_text("Threshold 0.25:")
    page.goto(f"{url}exercises/06_imbalanced_data.html")
    view, right = question_on(page, "06.6"), find("06.6").answer
    expect(view.locator(".mk-line")).to_be_hidden()
    for letter, reply in [("a" if right != "a" else "b", "Not yet"), (right, "Correct")]:
        view.locator("label", has_text=f"({letter})").click()
        view.get_by_role("button", name="Check").click()
        expect(view.locator(".mk-reply")).to_contain_text(reply)
    page.reload()
    expect(view.locator(":checked")).to_have_value(right)
    page.goto(url)
    expect(page.locator(".mk-map a", has_text="06")).to_contain_text("1 of ")
    expect(page.locator(".mk-start")).to_contain_text("Go on with 06")


def an_answered_quiz_is_not_discarded_from_its_first_question(page, url, folder):
    page.goto(f"{url}exercises/revision.html")
    quiz = page.locator(".mk-study[data-start*=placement]")
    quiz.get_by_role("button", name="Start").click()
    expect(quiz).to_contain_text("Question 1 of 10")
    quiz.locator(".mk-line").fill("0.5")
    quiz.get_by_role("button", name="Answer").click()
    quiz.get_by_role("button", name="Back").click()
    expect(quiz).to_contain_text("You answered")
    asked = []
    page.once("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    quiz.get_by_role("button", name="Start the").click()
    assert "Discard" in asked[0]
    expect(quiz).to_contain_text("You answered")


JOBS = [
    a_tapped_choice_shows_on_the_home_pages_map,
    an_answered_quiz_is_not_discarded_from_its_first_question,
    a_drawing_and_a_figure_are_answered,
    an_audit_is_marked_and_survives_a_reload,
    answers_survive_a_reload,
    real_data_need_no_pandas_and_a_decision_needs_a_reason,
    search_puts_lessons_first_and_finds_an_exercise,
    practice_the_quiz_and_the_record,
    search_shows_an_excerpt_and_opens_at_the_match,
]
