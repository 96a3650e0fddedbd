from pathlib import Path

import pytest

from mlevalkit_course.material import material
from mlevalkit_teach.cli import main
from tests.course.helpers import rows_by_student
from tests.teach.helpers import HOMEWORK


@pytest.mark.parametrize("source", [HOMEWORK, material() / "exercises/02_roc_by_hand.ipynb"])
def test_a_trial_class_is_graded_right_mixed_and_blank(source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    main(["issue", str(source), "--trial", "-o", "trial"])
    main(["grade", "trial/samples", "--key", "trial/key.json", "-o", "grades.csv"])
    rows = rows_by_student(Path("grades.csv"))
    right, mixed, blank = (float(rows[f"sample-{n}"]["total"]) for n in ("right", "mixed", "blank"))
    assert float(rows["sample-right"]["out_of"]) == right > mixed > blank == 0
    assert not any("had a problem" in row["notes"] for row in rows.values())
