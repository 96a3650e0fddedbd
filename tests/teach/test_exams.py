"""Paper exams, from the printer to the gradebook."""

import re
from pathlib import Path

import pytest

from mlevalkit.course import question, questions
from mlevalkit_course.assigned import from_stored
from mlevalkit_course.questions.catalogue import find
from mlevalkit_teach.answer_key import read_key
from mlevalkit_teach.assignment import Assignment, bank_question
from mlevalkit_teach.cli import main
from mlevalkit_teach.exams.paper import write_exam
from tests.course.helpers import rows_by_student
from tests.teach.helpers import CANVAS, HOMEWORK, edit

GRADE = ["grade", "x/answers.csv", "--key", "x/key.json"]


def test_each_answer_sheet_fits_its_own_paper(tmp_path):
    (tmp_path / "a.toml").write_text(HOMEWORK.read_text().replace("01.7", "01.3"))
    assert main(["exam", str(tmp_path / "a.toml"), "--versions=3", "-o", str(tmp_path / "x")]) == 0
    precisions, letters = set(), set()
    for version in "ABC":
        paper, sheet = (
            (tmp_path / "x" / f"{name}-{version}.html").read_text(encoding="utf-8")
            for name in ("version", "answers")
        )
        tp, fn, fp = map(int, re.search(r"sent (\d+) spam.*let (\d+).*sent (\d+)", paper).groups())
        answers = re.findall(r"Answer: (.*?)<", sheet)
        assert float(answers[0]) == pytest.approx(tp / (tp + fp), abs=5e-4)
        recall = re.search(r"<td>([\d.]+)</td><td>This is the recall", sheet)[1]
        assert float(recall) == pytest.approx(tp / (tp + fn), abs=5e-4)
        assert f"<b>{answers[-1]}</b> F1" in paper
        assert all(part in paper for part in ("<table>", "<mfrac>", "Name"))
        assert not any(secret in paper for secret in ("0.75", "unbalanced"))
        precisions.add(answers[0])
        letters.add(answers[-1])
    assert len(precisions) == len(letters) == 3


def test_every_question_that_fits_on_paper_prints_and_one_on_data_is_refused(tmp_path):
    kinds = ("calculation", "choice", "function", "decision")
    on_paper = [name for name in questions() if question(name).kind in kinds]
    write_exam(Assignment("All", list(map(bank_question, on_paper))), 1, tmp_path / "x", seed="v0")
    for name in ("answers-A.html", "version-A.html"):
        text = (tmp_path / "x" / name).read_text(encoding="utf-8")
        assert text.count("<section") == len(on_paper)
        assert not re.search(r"!\[|\|--|\\frac|<td>Code<", text)
    assert not re.search(r"On paper|the lesson|Going further", text)
    with pytest.raises(ValueError, match=r"question 1 \(01.7\) needs a computer"):
        write_exam(Assignment("", [find("01.7")]), 1, tmp_path / "y", seed="0")


def test_a_seed_that_was_noted_under_an_earlier_release_gives_the_same_versions(tmp_path):
    items = list(map(bank_question, ["01.1", "01.6", "03.3", "04.5", "01.4", "04.9"]))
    write_exam(Assignment("", items), 3, tmp_path / "old", seed="v7")
    sheet = (tmp_path / "old" / "answers-C.html").read_text(encoding="utf-8")
    assert re.findall(r"Answer: (.*?)<", sheet) == ["0.9167", "(c)", "0.7021", "0.1373", "(d)"]
    key = write_exam(Assignment("", items), 3, tmp_path / "new", seed="7")
    assert {variant // 10**13 for each in key.versions for variant in each.values()} == {1}


def test_an_instructors_text_stays_text_and_reaches_the_answer_sheet(tmp_path):
    words = r"<script> $\text{<script>}$ costs $5 and $6"
    write_exam(
        Assignment(words, [from_stored({"id": "own.1", "text": words, "answer": 1})]),
        1,
        tmp_path,
        seed="0",
    )
    for name in ("version-A.html", "answers-A.html"):
        page = (tmp_path / name).read_text(encoding="utf-8")
        assert "<script>" not in page
        assert page.count("costs $5 and $6") == 3


@pytest.fixture
def sat(tmp_path, monkeypatch):
    """Everyone's answers are right. Q2 is a function, Q4 a decision and Q7 a written answer."""
    monkeypatch.chdir(tmp_path)
    Path("roster.csv").write_text(CANVAS, encoding="utf-8")
    assert main(["exam", str(HOMEWORK), "--students", "roster.csv", "--seed=v1", "-o", "x"]) == 0
    key = read_key(Path("x/key.json"))
    for student in list(key.students)[:3]:
        right = key.answers(student)
        typed = {f"Q{n} answer": right[key.questions[n - 1].id] for n in (1, 3, 5, 6)}
        edit(Path("x/answers.csv"), student, typed | {"Q2 points": "0,5", "Q4 reason": "2"})
    return key


def test_typed_answers_give_marks_slips_a_summary_and_the_lms_file(sat, capsys):
    recall = find("01.1").in_variant(sat.versions[1]["01.1"]).draw.wrong[0].value
    edit(Path("x/answers.csv"), "50102", {"Q1 answer": f"{recall:.1%}", "Q1 points": "0.5"})
    edit(Path("x/answers.csv"), "50104", {"Q5 answer": "-", "Q7 reason": "2"})
    assert main(GRADE) == 0
    rows = rows_by_student(Path("grades.csv"))
    finals = {"50101": "7.5", "50102": "6", "50104": "8.5", "50105": "0"}
    assert {student: row["final"] for student, row in rows.items()} == finals
    assert "2 written or unreadable answer(s) await" in capsys.readouterr().out
    for name in ("grades-summary.html", "grades-feedback/50102.txt"):
        assert "is the recall" in Path(name).read_text(encoding="utf-8")
    upload = Path("grades-canvas.csv").read_text(encoding="utf-8")
    assert ("edeux" in upload, "stwin1,Section 1,18.55" in upload) == (False, True)
    papers = Path("x/papers.html").read_text(encoding="utf-8")
    assert re.findall(r"<p>Version (.)", papers) == list("ABAB")


@pytest.mark.parametrize(
    "typed",
    [{"Q5 answer": "04-Mar"}, {"Q5 answer": "3/4/2026"}, {"Q3 answer": "7"}, {"Q2 points": ""}],
)
def test_an_answer_that_cannot_be_read_gives_no_mark_rather_than_a_wrong_one(typed, sat):
    edit(Path("x/answers.csv"), "50101", typed)
    assert main(GRADE) == 0
    row = rows_by_student(Path("grades.csv"))["50101"]
    assert row["final"] == ""
    assert next(iter(typed)) in row["notes"]


def test_a_correction_to_the_sheet_counts_and_so_does_undoing_it(sat):
    for answer, final in (("0.1", "6.5"), ("3/4", "7.5"), ("0.1", "6.5")):
        edit(Path("x/answers.csv"), "50101", {"Q5 answer": answer})
        assert main(GRADE) == 0
        assert rows_by_student(Path("grades.csv"))["50101"]["final"] == final


def test_a_second_copy_of_the_sheet_adds_to_the_first(sat):
    whole = rows_by_student(sheet := Path("x/answers.csv"))["50101"]
    empty = {column: "" for column in whole if column.startswith("Q")}
    for typed, final in ((["Q1 answer", "Q2 points", "Q4 reason"], ""), (["Q3 answer"], "")):
        edit(sheet, "50101", empty | {column: whole[column] for column in typed})
        for other in ("50102", "50104"):
            edit(sheet, other, empty)
        assert main(GRADE) == 0
        assert rows_by_student(Path("grades.csv"))["50101"]["final"] == final
    edit(sheet, "50101", empty | {column: whole[column] for column in ("Q5 answer", "Q6 answer")})
    assert main(GRADE) == 0
    assert rows_by_student(Path("grades.csv"))["50101"]["final"] == "7.5"


def test_a_part_typed_under_another_version_erases_nothing(sat):
    assert main(GRADE) == 0
    whole = rows_by_student(sheet := Path("x/answers.csv"))["50101"]
    other = {"version": "B" if whole["version"] == "A" else "A"}
    edit(sheet, "50101", other | {"Q1 answer": ""})
    assert main(GRADE) == 1
    assert rows_by_student(Path("grades.csv"))["50101"]["final"] == "7.5"
    edit(sheet, "50101", whole | other)
    assert main(GRADE) == 0
    assert rows_by_student(Path("grades.csv"))["50101"]["01.1 score"] == "0"


@pytest.mark.parametrize("typed", [{"version": "C"}, {"student": "9"}, {"Q1 points": "3"}])
def test_a_slip_of_the_typist_is_refused(typed, sat):
    edit(Path("x/answers.csv"), "50101", typed)
    assert main(GRADE) == 1
    assert not Path("grades.csv").exists()
