"""Assignment files, rosters and exams."""

import re

import pytest

from mlevalkit.course import questions
from mlevalkit_teach.assignment import Assignment, bank_question, read_assignment
from mlevalkit_teach.handouts import personal_cells
from mlevalkit_teach.roster import read_roster
from tests.teach.helpers import CANVAS, MOODLE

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
    assignment = Assignment("All", list(map(bank_question, questions())))
    cells = personal_cells(assignment, 10**6, feedback=True)
    code = "\n".join(cell.source for cell in cells if cell.kind == "code")
    compile(code, "handout", "exec")
    assert re.findall(r'check\("(.*?)"', code) == [
        e.id for e in assignment.questions if e.has_judge
    ]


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
        (b"id\n5.01E+11", "lost digits"),
        (b"\n", "no student"),
        (bytes(range(256)), "not text"),
        (b"Nom,Matricule\nx,1", "--id-column.*Nom, Matricule"),
        (b"name,id\nx,1\ny,", "line 3 has nothing under 'id'"),
    ],
    ids=range(7),
)
def test_a_bad_roster_is_refused(roster, message, tmp_path):
    (tmp_path / "class.csv").write_bytes(roster)
    with pytest.raises(ValueError, match=message):
        read_roster(tmp_path / "class.csv")


@pytest.mark.parametrize("text", ["Name,ID\nOne,50101.0\n", "50101.0\n"])
def test_an_id_that_was_saved_as_a_decimal_is_mended_with_a_warning(text, tmp_path):
    (tmp_path / "class.csv").write_text(text)
    roster = read_roster(tmp_path / "class.csv")
    assert roster.students[0].id == "50101"
    assert "50101.0" in roster.cautions[0]
