"""An audit that was issued, handed in and graded with 0.3.0."""

import json
import shutil
from pathlib import Path

import pytest

from mlevalkit.course import assigned_audit, audit
from mlevalkit_course.kernel_state import state
from mlevalkit_course.questions import Variant
from mlevalkit_teach.answer_key import read_key
from mlevalkit_teach.cli import main
from tests.course.helpers import FROZEN, rows_by_student

ISSUED = FROZEN / "audit_3"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ISSUED, tmp_path / "week"))
    for name in ("in", "files"):
        Path(name).mkdir()
    shutil.copy("seams.md", "files")
    for student in ("s0", "s1"):
        shutil.copy(f"{student}.json", f"in/{student}.ipynb")


def scores_in(table):
    rows = rows_by_student(Path(table))
    return {student: (row["own.1 score"], row["01.1 score"]) for student, row in rows.items()}


@pytest.mark.parametrize("table", ["grades.csv", "afresh.csv"])
def test_it_earns_the_marks_that_it_earned_then(table):
    assert main(["grade", "in", "--key", "key.json", "-o", table]) == 0
    assert scores_in(table) == scores_in(ISSUED / "grades.csv")
    assert scores_in(table) == {"s0": ("1", "1"), "s1": ("0.75", "0")}


def test_each_students_notebook_shows_the_case_that_is_in_the_key(monkeypatch):
    question, _ = json.loads(Path("key.json").read_bytes())["questions"]
    for variant, stored in question["audit"]["stored"].items():
        monkeypatch.setattr(state, "variant", Variant(int(variant)))
        case = assigned_audit("own.1", lesson=8, setting="seams.md")
        assert case.wording == stored["wording"]
        assert "miscounted" not in repr(case)
        assert audit(case.seed, lesson=8, setting="seams.md").data.equals(case.data)
        assert eval(case.call).script == case.script


def test_a_key_of_version_4_holds_the_cases_that_its_students_see(monkeypatch):
    key = read_key(FROZEN / "audit_key_4.json")
    for variant in key.variants.values():
        monkeypatch.setattr(state, "variant", Variant(variant))
        stored = json.loads((FROZEN / "audit_key_4.json").read_bytes())["questions"][0]["audit"][
            "stored"
        ]
        case = assigned_audit("own.1", lesson=8, edition=2, hard=True)
        assert case.wording == stored[str(int(variant))]["wording"]


def test_its_setting_still_gives_a_case():
    assert audit(3, lesson=8, setting="seams.md").title == "Weak seams"
