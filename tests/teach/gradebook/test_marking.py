"""The marking screen in a browser, and several markers."""

import threading
from pathlib import Path

import pytest

from mlevalkit_teach.cli import main
from mlevalkit_teach.gradebook.outputs import Outputs
from mlevalkit_teach.gradebook.screen import MarkingServer
from tests.course.helpers import rows_by_student
from tests.teach.helpers import edit, grade, mark, queue_of, result
from tools.checks import browsing

TABLE = Path("grades.csv")


@pytest.fixture(autouse=True)
def graded(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    grade(TABLE, *(result(f"pupil{n}", reason=f"<b>{n}</b>", name=f"Sample {n}") for n in range(3)))


def column(name):
    assert main(["finish", str(TABLE)]) == 0
    return [row[name] for row in rows_by_student(TABLE).values()]


@pytest.fixture(scope="module")
def browser():
    if not browsing.find_chromium():
        pytest.skip(browsing.NO_BROWSER)
    with browsing.chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    def finish():
        with (outputs := Outputs(TABLE)).opened() as store:
            return outputs.write_all(store)

    with MarkingServer(queue_of(TABLE), 0, finish) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        assert page.goto(server.address.replace(server.secret_path, "/")).status == 403
        page.goto(server.address)
        yield page
        page.close()
        server.shutdown()


def press(page, *keys, until):
    for key in keys:
        page.keyboard.press(key)
    page.wait_for_selector(f"text={until}")
    page.wait_for_load_state()


@pytest.mark.browser
def test_back_and_reload_keep_a_comment_with_its_student(page):
    assert page.inner_text("#answer") == "<b>0</b>"
    model = page.locator("#model").bounding_box()
    assert model["y"] + model["height"] < 720
    press(page, "2", "Tab", *"Good", until="Saved")
    page.reload()
    assert (page.inner_text("#answer"), page.input_value("#comment")) == ("<b>0</b>", "Good")
    press(page, "Enter", until="Answer 2 of 3")
    page.go_back()
    assert (page.inner_text("#answer"), page.input_value("#comment")) == ("<b>0</b>", "Good")
    assert column("01.7 comment") == ["Good", "", ""]


@pytest.mark.browser
def test_a_refused_mark_stores_nothing(page):
    press(page, "1", "5", "Enter", until="Not saved. The mark must be a number from 0 to 3")
    assert column("01.7 reason") == ["", "", ""]


@pytest.mark.browser
def test_a_key_that_is_pressed_before_the_next_answer_shows_is_not_added_to_this_mark(page):
    held = []
    page.route("**/*", lambda route: held.append(route), times=1)
    page.keyboard.type("0\n2")
    assert page.input_value("#mark") == "0"
    while not held:
        page.wait_for_timeout(10)
    held[0].continue_()
    page.wait_for_selector("text=Answer 2 of 3")
    assert column("01.7 reason") == ["0", "", ""]


@pytest.mark.browser
def test_a_reusable_comment_is_given_by_keyboard_and_a_change_reaches_everyone(page):
    press(page, "3", "+", "-", "1", "Tab", *"No cost", "Enter", until="with comments, 2")
    press(page, "Enter", until="Answer 2 of 3")
    press(page, "2", "a", until="with comments, 1")
    page.locator(".points").first.fill("-0.5")
    press(page, "Enter", until="with comments, 1.5")
    press(page, "Shift+Enter", until="with comments, 2.5")
    assert column("01.7 reason") == ["2.5", "1.5", ""]
    assert "(-0.5) No cost" in Path("grades-feedback/pupil0.txt").read_text(encoding="utf-8")


@pytest.mark.browser
def test_finish_warns_of_unmarked_answers_and_owns_up_to_a_failure(page):
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.accept()))
    (lock := Path(".~lock.grades.csv#")).touch()
    page.keyboard.type("1")
    page.click("#finish")
    page.wait_for_selector("text=/Not finished.*open in a spreadsheet/")
    lock.unlink()
    page.click("#finish")
    page.wait_for_selector("text=Finished. You can")
    assert asked == ["2 answer(s) have no mark yet. Finish anyway?"] * 2
    assert rows_by_student(TABLE)["pupil0"]["01.7 reason"] == "1"


@pytest.mark.browser
def test_an_answer_that_is_replaced_meanwhile_comes_back_with_the_old_one(page):
    grade(TABLE, result("pupil0", reason="Second thoughts."))
    press(page, "3", "Enter", until="has handed in a new answer")
    page.reload()
    assert (page.inner_text("#answer"), page.input_value("#mark")) == ("Second thoughts.", "")
    assert page.inner_text("aside").split()[-4:] == ["Mark:", "3", "(marker)", "<b>0</b>"]


def test_shares_cover_each_answer_once_and_conflicts_are_listed(capsys):
    assert main(["share", str(TABLE), "--markers", "x", "y", "--hide-names"]) == 0
    x, y = sorted(Path("shares").iterdir())
    assert not any(word in x.read_bytes() + y.read_bytes() for word in (b"pupil", b"Sample"))
    assert [len(queue_of(path).answers()) for path in (x, y)] == [1, 2]
    for path, student in ((x, "pupil0"), (y, "pupil1"), (y, "pupil2")):
        mark(path, student, mark="1")
    mark(TABLE, "pupil1", mark="1")
    mark(TABLE, "pupil2", mark="3")
    for _ in range(2):
        assert main(["merge", str(TABLE), str(x), str(y)]) == 0
        conflicts = [line for line in capsys.readouterr().out.splitlines() if "Conflict" in line]
        assert conflicts == ["Conflict for pupil2: 01.7 reason is '3' by grades, or '1' by y."]
    assert column("final") == ["4", "4", ""]
    edit(TABLE, "pupil2", {"01.7 reason": "2"})
    assert column("final") == ["4", "4", "5"]
    assert ",y,pupil2,01.7 reason,1," in Path("grades-history.csv").read_text(encoding="utf-8")


def test_a_share_of_other_marks_and_a_file_that_is_none_are_refused(capsys):
    grade(Path("other.csv"), "pupil0")
    assert main(["share", "other.csv", "--markers", "x"]) == 0
    for path, message in (("shares/x.marks", "other marks"), ("other.csv", "cannot be used")):
        assert main(["merge", str(TABLE), path]) == 1
        assert message in capsys.readouterr().err


def test_a_mark_typed_in_the_table_is_the_whole_mark_and_keeps_its_comments():
    name = queue_of(TABLE).save_reusable("01.7", "", "+2", "Well argued")
    mark(TABLE, "pupil0", mark="", reused=[name])
    assert column("01.7 reason")[0] == "2"
    edit(TABLE, "pupil0", {"01.7 reason": "0.5"})
    assert column("01.7 reason")[0] == "0.5"
    assert "Well argued" in Path("grades-feedback/pupil0.txt").read_text(encoding="utf-8")
    edit(TABLE, "pupil0", {"01.7 reason": "15"})
    assert column("final")[0] == ""


@pytest.mark.browser
def test_an_unreadable_answer_has_no_final_mark_until_it_is_marked_on_the_screen(page):
    grade(TABLE, result("pupil1", typed="about four fifths"))
    assert column("final") == ["3", "", "3"]
    page.goto(page.url.partition("?")[0])
    assert page.inner_text("#answer") == "about four fifths"
    press(page, *"1.5", "Enter", until="Answer 1 of 3")
    assert (column("01.1 score")[1], column("final")[1]) == ("0.75", "2.5")
