"""Assignment files, rosters and exams."""

import re

import pytest

from mlevalkit.classroom.assignment import Assignment, bank_item, read_assignment
from mlevalkit.classroom.exams.paper import write_exam
from mlevalkit.classroom.handouts import personal_cells
from mlevalkit.classroom.pages import render
from mlevalkit.classroom.roster import read_roster
from mlevalkit.cli import main
from mlevalkit.course import question, questions
from mlevalkit.course.bank.dice import FIRST_ISSUED
from tests.classroom.helpers import CANVAS, HOMEWORK, MOODLE

OWN = 'id = "own.1"\ntext = "?"\n'


@pytest.mark.parametrize(
    ("entry", "field"),
    [
        ("id = 1.2", "id"),
        ('id = "01.77"', "id"),
        ('id = "01.1"', "id"),
        ('id = "01.A"', "id"),
        ('id = "01.2"\npoints = -1', "points"),
        ('id = "01.2"\npoint = 2', "point"),
        ('id = "01.2"\nreason_points = 2', "reason_points"),
        ('id = "own.1"\nanswer = 1', "text"),
        ('id = "own.1"\ntext = "\\frac"\nanswer = 1', "text"),
        (OWN, "answer"),
        (OWN + 'answer = "b"', "answer"),
        (OWN + "answer = nan", "answer"),
        (OWN + 'answer = "c"\noptions = ["x", "y"]', "answer"),
        (OWN + 'answer = "a"\noptions = ["b", "a"]', "answer"),
        (OWN + 'answer = "a"\noptions = ["x"]', "options"),
        (OWN + 'answer = 1\nrubric = ["x"]', "answer"),
    ],
)
def test_a_mistake_is_named_by_question_and_field(entry, field, tmp_path):
    (tmp_path / "a.toml").write_text(f'[[question]]\nid = "01.1"\n[[question]]\n{entry}')
    with pytest.raises(ValueError, match=rf"question 2 \(.*\): `{field}`"):
        read_assignment(tmp_path / "a.toml")


def test_every_question_of_the_bank_can_be_set():
    assignment = Assignment("All", list(map(bank_item, questions())))
    cells = personal_cells(assignment, FIRST_ISSUED, feedback=True)
    code = "\n".join(cell.source for cell in cells if cell.kind == "code")
    compile(code, "handout", "exec")
    assert re.findall(r'check\("(.*?)"', code) == questions()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize(
    ("text", "column", "ids"),
    [
        (CANVAS, None, ["50101", "50102", "50104", "50105"]),
        (CANVAS, "sis login id", ["sone", "edeux", "stwin1", "stwin2"]),
        (MOODLE, None, ["7001", "7004", "7005"]),
        ("Class list\n\nName;Student ID\nÉlodie;007\n;\nZoë;8\n", None, ["007", "8"]),
        ("Nom\tMatricule\nÉlodie\t12\n", "Matricule", ["12"]),
        ("Deux, Échantillon\r\nOne, Sample\r\n", None, ["Deux, Échantillon", "One, Sample"]),
        ("id\nél\n", None, ["él"]),
    ],
    ids=range(7),
)
def test_a_roster_as_it_comes(text, column, ids, encoding, tmp_path):
    (tmp_path / "class.csv").write_bytes(text.encode(encoding))
    assert [each.id for each in read_roster(tmp_path / "class.csv", column).students] == ids


@pytest.mark.parametrize(
    ("roster", "message"),
    [
        (b"a\n../b", "line 2"),
        (b"a\nA", "twice"),
        (b"\n", "no student"),
        (bytes(range(256)), "not text"),
        (b"Nom,Matricule\nx,1", "--id-column.*Nom, Matricule"),
        (b"name,id\nx,1\ny,", "line 3 has nothing under 'id'"),
    ],
    ids=range(6),
)
def test_a_bad_roster_is_refused(roster, message, tmp_path):
    (tmp_path / "class.csv").write_bytes(roster)
    with pytest.raises(ValueError, match=message):
        read_roster(tmp_path / "class.csv")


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


def test_every_paper_question_prints_and_one_on_data_is_refused(tmp_path):
    on_paper = [n for n in questions() if question(n).kind in ("paper", "choice", "function")]
    write_exam(Assignment("All", list(map(bank_item, on_paper))), 1, tmp_path / "x", seed=0)
    for page in (tmp_path / "x").iterdir():
        text = page.read_text(encoding="utf-8")
        assert text.count("<section>") == len(on_paper)
        assert not re.search(r"!\[|\|--|\\frac", text)
    with pytest.raises(ValueError, match=r"question 1 \(01.7\) needs a computer"):
        write_exam(Assignment("", [bank_item("01.7")]), 1, tmp_path / "y", seed=0)


def test_an_instructors_text_stays_text():
    words = r"<script> $\text{<script>}$ costs $5 and $6"
    values = {"version": "A", "parts": [], "answers": False, "in_points": str}
    page = render("exam.html", title=words, instructions=words, **values)
    assert "<script>" not in page
    assert page.count("costs $5 and $6") == 3
