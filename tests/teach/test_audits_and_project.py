"""An audit and the project, set as coursework."""

import json
from pathlib import Path

import pytest

from mlevalkit_course.audits.question import Audit
from mlevalkit_course.notebooks.notebook_format import REASON_PLACEHOLDER, read_document
from mlevalkit_teach.answer_key import read_key
from mlevalkit_teach.cli import main
from mlevalkit_teach.gradebook.outputs import Outputs
from mlevalkit_teach.gradebook.queue import MarkingQueue
from mlevalkit_teach.gradebook.regrading import take_assignment, take_results
from mlevalkit_teach.gradebook.screen import address_of
from mlevalkit_teach.grading.results import MarkedWork
from mlevalkit_teach.grading.verdicts import judged
from mlevalkit_teach.pages import render
from tests.course.helpers import ROOT, rows_by_student

USUAL_AND_HARD = pytest.mark.parametrize("folder", [False, True], indirect=True)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, request):
    """It gives whether the homework's audit is hard."""
    hard = getattr(request, "param", False)
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    Path("class.txt").write_text("s0\ns1", encoding="utf-8")
    entry = '[[question]]\nid = "audit"\nlesson = 6\npoints = 4\n'
    Path("homework.toml").write_text(entry + "hard = true" * hard, encoding="utf-8")
    return hard


def hand_in(student, source, changes):
    notebook = json.loads(Path(source).read_bytes())
    changes |= {"your id": student, REASON_PLACEHOLDER: "The split leaks."}
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"])
        for old, new in changes.items():
            cell["source"] = cell["source"].replace(old, new)
    Path(f"in/{student}.ipynb").write_text(json.dumps(notebook), encoding="utf-8")


@USUAL_AND_HARD
def test_each_student_gets_their_own_audit_and_a_part_mark(folder):
    assert main(["issue", "homework.toml", "--students", "class.txt", "-o", "week"]) == 0
    key = read_key(Path("week/key.json"))
    stored = key.questions[0].stored
    assert len({case["wording"] for case in stored.values()}) == 2
    for student, variant in key.variants.items():
        case, wording = (stored[str(variant)][part] for part in ("key", "wording"))
        assert ("a hard case" in wording) == folder
        wrong = "yes" if case["decision"] == "no" else "no"
        decision = case["decision"] if student == "s0" else wrong
        hand_in(
            student,
            "week/homework.ipynb",
            {
                '"flaws": ...': f'"flaws": {list(case["planted"])}',
                "(..., ...)": f"({case['truth']}, {case['truth']})",
                '"decision": ...': f'"decision": {decision!r}',
                "\ncheck(": f"\nassert case.wording == {wording!r}\ncheck(",
            },
        )
    assert main(["grade", "in", "--key", "week/key.json", "-o", "grades.csv"]) == 0
    rows = rows_by_student(Path("grades.csv"))
    assert [rows[each]["own.1 score"] for each in ("s0", "s1")] == ["1", "0.75"]
    assert "The decision should be" in Path("grades-feedback/s1.txt").read_text(encoding="utf-8")
    assert "The split leaks." in Path("grades-reasons.txt").read_text(encoding="utf-8")


def test_the_right_sample_of_a_trial_answers_its_audit():
    assert main(["issue", "homework.toml", "--trial", "-o", "week"]) == 0
    assert main(["grade", "week/samples", "--key", "week/key.json", "-o", "grades.csv"]) == 0
    assert rows_by_student(Path("grades.csv"))["sample-right"]["own.1 score"] == "1"


def test_the_summary_names_every_missed_flaw_and_false_accusation_and_no_near_miss():
    audit = Audit.asked_for("own.1", 8, None)
    cases = (audit.issued_for([n]).in_variant(n) for n in range(1, 20))
    posed = next(each for each in cases if len(each.case["key"]["planted"]) == 2)
    key = posed.case["key"]
    wide = key["truth"] - key["error"] - 0.005, min(key["truth"] + key["error"] + 0.005, 1)
    right = {"flaws": list(key["planted"]), "estimate": wide, "decision": key["decision"]}
    works = [
        judged(
            MarkedWork(name, ["own.1"], {}, file=name, variant=posed.variant, ran="yes"),
            [posed],
            {"own.1": posed.observe(right | changes)},
            shuffled=True,
        )
        for name, changes in (("a", {}), ("b", {"flaws": ["within-noise"]}))
    ]
    with (outputs := Outputs(Path("grades.csv"))).opened(works) as store:
        take_assignment(store, {"own.1": posed}, None)
        take_results(store, works)
        outputs.write_all(store)
    page = Path("grades-summary.html").read_text(encoding="utf-8")
    counts = [
        page.count(w) for w in ("Missed the flaw", "not count here", "Partly right", "Wrong,")
    ]
    assert counts == [2, 1, 1, 0]


@USUAL_AND_HARD
def test_an_audit_is_printed_without_its_answer(folder):
    assert main(["exam", "homework.toml", "-o", "exam"]) == 0
    assert "Your reason (3 points)" in Path("exam/version-A.html").read_text(encoding="utf-8")
    assert main(["audit", "7", "-o", "seminar", *["--hard"] * folder]) == 0
    for case, answer in [("exam/version-A", "exam/answers-A"), ("seminar/case", "seminar/answer")]:
        case, answer = (Path(f"{each}.html").read_text(encoding="utf-8") for each in (case, answer))
        assert "☐ Accuracy with no baseline" in case
        assert ("a hard case" in case) == folder
        assert "A first look at the data" in case
        assert "The truth, measured" in answer
        assert "The truth, measured" not in case


def test_the_project_has_different_birds_for_each_student_and_one_written_answer():
    project = str(ROOT / "exercises" / "project.ipynb")
    assert main(["issue", project, "--students", "class.txt", "-o", "week"]) == 0
    birds = []
    for student in ("s0", "s1"):
        names = {}
        exec(read_document(Path(f"week/handouts/{student}.ipynb")).code, names)
        birds.append(set(names["birds"].index))
    assert birds[0] != birds[1]
    assert len(birds[0]) == len(birds[1]) == 310
    leak = (
        "from sklearn.neighbors import KNeighborsClassifier\n"
        "known = birds.dropna(subset='Sex')\n"
        "X, y = known.filter(like='Culmen'), known['Sex']\n"
        "KNeighborsClassifier(1).fit(X, y).score(X, y)"
    )
    hand_in("s0", "week/project.ipynb", {"# Your code.": leak})
    assert main(["grade", "in", "--key", "week/key.json", "-o", "grades.csv"]) == 0
    assert rows_by_student(Path("grades.csv"))["s0"]["final_out_of"] == "10"
    assert "    The split leaks.\n" in Path("grades-reasons.txt").read_text(encoding="utf-8")
    with Outputs(Path("grades.csv")).opened([]) as store:
        queue = MarkingQueue(store, "marker")
    page = render("marking.html", address_of=address_of, **queue.screen(*queue.answers()))
    assert "<b>Scored rows were trained on</b>, cell" in page
