"""Homework on a tablet: from the issued page to the marks."""

import json
import re
import shutil
import subprocess
import sys

import nbformat
import pytest
from playwright.sync_api import expect

from mlevalkit_course.notebooks.coursework import digest_of
from mlevalkit_course.questions.catalogue import find
from mlevalkit_teach.answer_key import read_key
from mlevalkit_teach.assignment import Assignment
from mlevalkit_teach.browser_homework import write_page
from mlevalkit_teach.cli import main
from tests.course.helpers import rows_by_student
from tests.teach.helpers import CANVAS, HOMEWORK, worked
from tests.teach.test_export import AWKWARD, OWN
from tools.checks import browsing

pytestmark = pytest.mark.browser
TABLET = {"viewport": {"width": 820, "height": 1180}, "has_touch": True}
REASON = 'A miss is """worse""" \\N </script> é'
MORE = """
[[question]]
id = "01.2"

[[question]]
id = "audit"
lesson = 4
reason_points = 0
"""


@pytest.fixture(scope="module")
def week(tmp_path_factory):
    folder = tmp_path_factory.mktemp("homework")
    (folder / "homework.toml").write_text(HOMEWORK.read_text("utf-8") + MORE, "utf-8")
    (folder / "roster.csv").write_text(CANVAS, "utf-8")
    given = [folder / "homework.toml", "--students", folder / "roster.csv", "-o", folder / "week"]
    assert main(["issue", *map(str, given)]) == 0
    return folder / "week"


def enter(context, address, student):
    page = context.new_page()
    page.goto(address)
    page.locator("#student").fill(student)
    page.get_by_role("button", name="Show my questions").tap()
    return page


def field(page, name, value=None):
    return page.locator(f'[name="{name}"]' + (f'[value="{value}"]' if value else ""))


@pytest.fixture(scope="module")
def handed_in(week):
    """50101 answers everything but own.1 rightly, with a reload and a closed tab on the way."""
    if not browsing.find_chromium():
        pytest.skip(browsing.NO_BROWSER)
    key, file = read_key(week / "key.json"), week.parent / "50101.ipynb"
    answers, variant = key.answers("50101"), key.variants["50101"]
    case = key.questions[-1].in_variant(variant).case["key"]
    with browsing.served(week / "browser") as address, browsing.chromium() as browser:
        context = browser.new_context(**TABLET)
        page = enter(context, address, " SONE ")
        for name in ("01.1", "01.2", "01.7"):
            field(page, f"{name} answer").fill(str(answers[name]))
        field(page, "own.1 answer").fill("1/4")
        page.reload()
        for name in ("01.6", "own.2"):
            field(page, f"{name} answer", answers[name]).tap()
        field(page, "01.4 code").fill(find("01.4").working)
        for name in case["planted"]:
            field(page, "own.4 answer", name).tap()
        for end in ("low", "high"):
            field(page, f"own.4 {end}").fill(str(case["truth"]))
        field(page, "own.4 decision", case["decision"]).tap()
        field(page, "01.7 reason").fill(REASON)
        page.close()
        page = context.new_page()
        page.goto(address)
        expect(page.locator("#status")).to_have_text("Still to answer: own.3 (in words).")
        assert page.evaluate("document.documentElement.scrollWidth") <= 820
        with page.expect_download() as download:
            page.get_by_role("button", name="Download my answers").tap()
        download.value.save_as(file)
    return file


def test_the_file_is_graded_beside_notebooks_and_its_own_claims_are_ignored(
    week, handed_in, tmp_path
):
    nbformat.validate(nbformat.read(handed_in, as_version=4))
    folder = tmp_path / "in"
    folder.mkdir()
    notebook = json.loads(handed_in.read_bytes())
    notebook["metadata"]["mlevalkit"] |= {"score": 99, "typed": {"own.1 answer": "0.75"}}
    (folder / "download (1).ipynb").write_text(json.dumps(notebook), "utf-8")
    (folder / "50102.ipynb").write_text(worked(week, "50102"), "utf-8")
    table = tmp_path / "grades.csv"
    assert main(["grade", str(folder), "--key", str(week / "key.json"), "-o", str(table)]) == 0
    rows = rows_by_student(table)
    scores = {name: mark for name, mark in rows["50101"].items() if name.endswith(" score")}
    assert scores == dict.fromkeys(scores, "1") | {"own.1 score": "0"}
    assert len(scores) == 8
    assert "problem" not in rows["50101"]["notes"]
    assert rows["50102"]["01.1 score"] == "1"
    (reasons,) = tmp_path.glob("grades-reasons.*")
    assert "\\N" in reasons.read_text("utf-8")


def test_the_page_holds_no_answer_and_names_nobody(week):
    text, key = (week / "browser/index.html").read_text("utf-8"), read_key(week / "key.json")
    secrets = ["50101", "sone", "Sample", "Says that the classes", find("01.4").working[-25:]]
    secrets += [f"{key.answers('50101')['01.7']:.6f}", "planted", '"truth"']
    assert [each for each in secrets if each in text] == []


def test_from_a_folder_each_student_has_their_own_numbers_and_work(week, handed_in, browser):
    key, context = read_key(week / "key.json"), browser.new_context(**TABLET)
    page = enter(context, (week / "browser/index.html").as_uri(), "nobody")
    expect(page.get_by_role("alert")).to_contain_text("not on the class list")
    page.on("dialog", lambda dialog: dialog.accept())
    for student in ("50101", "50102"):
        page.locator("#student").fill(student)
        page.keyboard.press("Enter")
        posed = key.questions[0].in_variant(key.variants[student], shuffled=True)
        for number in vars(posed.given).values():
            expect(page.locator(".words").first).to_contain_text(str(number))
        expect(field(page, "own.1 answer")).to_have_value("")
        page.locator("#earlier").set_input_files(handed_in)
        if student == "50101":
            expect(field(page, "01.7 reason")).to_have_value(REASON)
            page.get_by_role("button", name="That is not me").tap()
    expect(page.locator("#status")).to_contain_text("not a file that you downloaded")
    expect(page.locator('[data-id="01.7"] table:not(.wide)')).to_be_visible()
    page.set_viewport_size({"width": 360, "height": 700})
    expect(page.locator('[data-id="01.2"] table.wide')).to_be_visible()
    link = page.get_by_role("link", name="Download your").get_attribute("href")
    (table,) = vars(
        key.questions[3].in_variant(key.variants["50102"], shuffled=True).given
    ).values()
    assert len((week / "browser" / link).read_text("utf-8").splitlines()) == len(table) + 1
    for name in ("Straße ΟΔΟΣ", "Iş\u0131l İz", "e\u0301" * 40, "x" * 41, "x" * 42, "李"):
        assert page.evaluate("digestOf", name) == digest_of(key.code, name)
    context.close()


def test_a_file_that_an_earlier_release_wrote_is_still_graded(tmp_path):
    frozen = HOMEWORK.parents[1] / "page_1"
    folder = shutil.copytree(frozen, tmp_path / "in", ignore=shutil.ignore_patterns("key.json"))
    (folder / "ada.json").rename(folder / "ada.ipynb")
    table = tmp_path / "grades.csv"
    assert main(["grade", str(folder), "--key", str(frozen / "key.json"), "-o", str(table)]) == 0
    assert rows_by_student(table)["ada"]["total"] == "2"


def test_what_an_earlier_release_kept_in_the_browser_is_still_there(browser, tmp_path):
    frozen = HOMEWORK.parents[1] / "audit_3"
    key, kept = read_key(frozen / "key.json"), (frozen / "kept_by_the_page.json").read_text()
    digests = [[digest_of(key.code, student)] for student in key.students]
    assignment, stamp = Assignment(key.title, key.questions), {"assignment": key.code}
    write_page(tmp_path / "page", assignment, digests, [], stamp, feedback=True)
    with browser.new_context(**TABLET) as context:
        context.add_init_script(f"Object.assign(localStorage, {kept})")
        page = context.new_page()
        page.goto((tmp_path / "page" / "index.html").as_uri())
        assert (
            page.evaluate("answers()")
            == json.loads((frozen / "s1.json").read_bytes())["metadata"]["mlevalkit"]["typed"]
        )


def test_own_questions_and_code_are_graded_where_nothing_can_be_stored(browser, tmp_path):
    (tmp_path / "pair.md").write_text(OWN)
    entries = ['file = "pair.md"', 'id = "01.4"', 'id = "01.7"']
    (tmp_path / "set.toml").write_text("".join(f"[[question]]\n{each}\n" for each in entries))
    (tmp_path / "class.txt").write_text("Zoë O'Neill", "utf-8")

    def run(*arguments):  # in a process of its own, since Playwright holds this one's event loop
        subprocess.run([sys.executable, "-m", "mlevalkit", *arguments], cwd=tmp_path, check=True)

    run("issue", "set.toml", "--students", "class.txt", "-o", "week")
    context = browser.new_context(**TABLET)
    context.add_init_script("Storage.prototype.setItem = () => { throw new Error() }")
    page = enter(context, (tmp_path / "week/browser/index.html").as_uri(), "zoë o'neill")
    expect(page.get_by_role("alert")).to_contain_text("cannot keep your answers")
    expect(page.locator(".words").first).to_contain_text(AWKWARD)
    number = int(re.search(r"Give (\d+)", page.locator(".words").first.inner_text())[1])
    field(page, "own.1 answer").fill(f"{number}, {2 * number}")
    field(page, "01.4 code").fill("def npv(:")
    code = f"patients = given(“01.7”).patients\n{find('01.7').working}"
    field(page, "01.7 code").fill(code)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download my answers").tap()
    download.value.save_as(tmp_path / "in" / download.value.suggested_filename)
    context.close()
    run("grade", "in", "--key", "week/key.json", "-o", "grades.csv")
    (row,) = rows_by_student(tmp_path / "grades.csv").values()
    assert [row[f"{name} score"] for name in ("own.1", "01.4", "01.7")] == ["1", "0", "1"]
