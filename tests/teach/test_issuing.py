import json

import nbformat
import pytest

from mlevalkit_course.notebooks.notebook_format import read_document
from mlevalkit_course.questions.catalogue import find
from mlevalkit_teach.answer_key import read_key
from mlevalkit_teach.cli import main
from mlevalkit_teach.issuing import issue_assignment
from mlevalkit_teach.roster import Roster, Student
from tests.course.helpers import notebook_of, rows_by_student, write_notebook

ONE = Roster([Student("student_01")])


@pytest.fixture(scope="module")
def assignment(tmp_path_factory):
    root = tmp_path_factory.mktemp("assignment")
    (root / "class.txt").write_text("student_01\n\n student_02 \nstudent_03\n", encoding="utf-8")
    notebook, roster = notebook_of("exercises", "01"), root / "class.txt"
    assert main(["issue", str(notebook), "--students", str(roster), "-o", str(root / "week")]) == 0
    return root / "week"


def test_each_handout_is_a_valid_notebook_that_states_its_own_numbers(assignment):
    key = read_key(assignment / "key.json")
    assert len(set(key.variants.values())) == 3
    for student, variant in key.variants.items():
        path = assignment / "handouts" / f"{student}.ipynb"
        nbformat.validate(nbformat.read(path, as_version=4))
        text = path.read_text(encoding="utf-8")
        assert f"sent {find('01.1').in_variant(variant).draw.data.caught} spam messages" in text
        assert f"use_variant({variant}, shuffled=True)" in text
        right = key.answers(student)["01.6"]
        situation = find("01.6").in_variant(variant)
        words = "".join(cell.source for cell in nbformat.read(path, as_version=4).cells)
        assert f"**({right})** {situation.options[situation.answer]}" in words
        assert "<!--" not in text
        assert "../notebooks" not in text


def test_a_notebook_is_graded_against_the_keys_variant_for_its_name(assignment, tmp_path, capsys):
    handout = read_document(assignment / "handouts" / "student_01.ipynb")
    entry = json.loads((assignment / "key.json").read_bytes())["students"]["student_01"]
    typed = [f'check("{name}", {answer!r})' for name, answer in entry["answers"].items()]
    write_notebook(tmp_path / "in" / "student_01.ipynb", [*handout.cells, *typed])
    public_answer = 'check("01.1", 46 / 56)'
    from_given = 'd = given("01.3")\ncheck("01.3", d.fp / (d.fp + d.tn))'
    write_notebook(
        tmp_path / "in" / "student_02.ipynb", [*handout.cells, public_answer, from_given]
    )

    table = tmp_path / "in" / "grades.csv"
    main(["grade", str(tmp_path / "in"), "--key", str(assignment / "key.json"), "-o", str(table)])
    own, borrowed, absent = rows_by_student(table).values()
    assert (own["total"], own["01.4 score"], own["notes"]) == (str(len(typed)), "0", "")
    assert (absent["final"], absent["notes"]) == ("0", "Nothing was handed in.")
    assert (borrowed["01.1 score"], borrowed["01.3 score"]) == ("0", "1")
    assert borrowed["notes"] == "The notebook was issued to student_01."
    assert "No file from: student_03" in capsys.readouterr().out


def test_issuing_from_the_solutions_gives_nothing_away(tmp_path):
    issue_assignment(notebook_of("solutions", "01"), ONE, tmp_path, feedback=False)
    text = (tmp_path / "handouts" / "student_01.ipynb").read_text(encoding="utf-8")
    assert "feedback=False" in text
    assert not any(word in text for word in ("SOLUTION", "Rubric", "Correct", "<!--"))


def test_an_earlier_key_is_never_replaced(assignment):
    with pytest.raises(ValueError, match="not empty"):
        issue_assignment(notebook_of("exercises", "01"), ONE, assignment)


def test_a_key_that_disagrees_with_the_package_is_refused(assignment, tmp_path):
    content = json.loads((assignment / "key.json").read_bytes())
    content["students"]["student_02"]["answers"]["01.1"] += 0.01
    (tmp_path / "key.json").write_text(json.dumps(content), encoding="utf-8")
    with pytest.raises(ValueError, match=r"01\.1 for student_02"):
        read_key(tmp_path / "key.json")


def test_an_interrupted_issue_leaves_nothing(tmp_path, monkeypatch):
    def interrupt(key):
        raise KeyboardInterrupt

    monkeypatch.setattr("mlevalkit_teach.answer_key.AnswerKey.text", interrupt)
    with pytest.raises(KeyboardInterrupt):
        issue_assignment(notebook_of("exercises", "01"), ONE, tmp_path / "week")
    assert list(tmp_path.iterdir()) == []
