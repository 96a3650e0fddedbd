"""An instructor's week, from the LMS's roster to the files that go back to it."""

import csv
import io
import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from mlevalkit.course import check, given, question, show_question, student
from mlevalkit_course.notebooks.notebook_format import read_document
from mlevalkit_course.questions.catalogue import find
from mlevalkit_teach.answer_key import read_key
from mlevalkit_teach.cli import main
from mlevalkit_teach.gradebook.outputs import Outputs
from mlevalkit_teach.lms.gradescope import autograde
from mlevalkit_teach.roster import read_roster
from tests.course.helpers import rows_by_student
from tests.teach.helpers import (
    CANVAS,
    HOMEWORK,
    MOODLE,
    edit,
    mark,
    mark_the_rest,
    queue_of,
    worked,
    write_zip,
)

GRADE = ["grade", "submissions.zip", "--key", "week/key.json"]
WEEK = Path("week")
UV_THAT_INSTALLS_NOTHING = f"""#!/bin/sh
[ "$1" = pip ] && exec grep -q numpy== "$6"
mkdir -p "$4/bin"
printf '#!/bin/sh\\nexec "{sys.executable}" "$@"' > "$4/bin/python"
chmod +x "$4/bin/python"
"""


def issue(roster, assignment=HOMEWORK):
    Path("roster.csv").write_text(roster, encoding="utf-8")
    assert main(["issue", str(assignment), "--students", "roster.csv", "-o", "week"]) == 0


def finals_in(table):
    return {student: row["final"] for student, row in rows_by_student(table).items()}


def lines_of(path):
    return list(csv.reader(Path(path).read_text(encoding="utf-8-sig").splitlines()))


@pytest.fixture(scope="module")
def graded_once(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(root := tmp_path_factory.mktemp("week"))
        issue(CANVAS)
        slip = find("01.1").in_variant(read_key(WEEK / "key.json").variants["50102"]).draw.wrong[0]
        slipped = worked(WEEK, "50102", own_1=0.25, **{"01_1": slip.value.item()})
        files = {
            "onesample_50101_999_homework.ipynb": worked(WEEK, "50101", own_1=9),
            "onesample_50101_1000_homework-1.ipynb": worked(WEEK, "50101", "SONE", "<b>Bold</b>"),
            "onesample_50101_1001_homework.pdf": "%PDF",
            "deuxéchantillon_LATE_50102_1002_all.zip": write_zip(
                io.BytesIO(), {"work/hw.ipynb": slipped, "__MACOSX/work/._hw.ipynb": "x"}
            ).getvalue(),
            "twinsample_50105_1003_homework.ipynb": worked(WEEK, "50105"),
            "Thumbs.db": "x",
        }
        write_zip("submissions.zip", files)
        assert main(GRADE) == 0
        assert [line[1] for line in lines_of("grades-canvas.csv")[2:]] == [
            "50104"
        ]  # nothing to mark
        main(["finish", "grades.csv", "--no-scale"])
        mark_the_rest()
    return root


@pytest.fixture
def graded(graded_once, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(graded_once, tmp_path / "copy"))
    return Outputs(Path("grades.csv"))


def test_a_canvas_zip_is_graded_and_goes_back_to_canvas(graded):
    rows = rows_by_student(graded.table).values()
    assert [(row["student"], row["final"], row["final_out_of"], row["late"]) for row in rows] == [
        ("50101", "7", "12", ""),
        ("50102", "4", "12", "late"),
        ("50104", "0", "12", ""),
        ("50105", "7", "12", ""),
    ]
    header, possible, first, *_ = lines_of("grades-canvas.csv")
    assert (header[-1], possible[-1]) == ("Homework 1 (88123)", "12")
    assert first == ["One, Sample", "50101", "U1001", "sone", "Section 1", "7"]
    with zipfile.ZipFile("grades-feedback.zip") as archive:
        assert archive.namelist() == [
            "onesample_50101_1000_feedback.txt",
            "deuxéchantillon_LATE_50102_1002_feedback.txt",
            "twinsample_50105_1003_feedback.txt",
        ]


def test_another_maximum_in_the_lms_is_named_and_can_be_scaled_to(graded, capsys):
    main(["finish", "grades.csv"])
    assert "out of 24, and these marks are out of 12" in capsys.readouterr().out
    main(["finish", "grades.csv", "--scale"])
    assert [line[-1] for line in lines_of("grades-canvas.csv")[2:]] == ["14", "8", "0", "14"]


def test_the_summary_counts_slips_and_names_nobody(graded):
    page = Path("grades-summary.html").read_text(encoding="utf-8")
    assert "3 of 4 handed in" in page
    assert "<b>67%</b>" in page
    assert "<b>1</b><span>The answer is the recall" in page
    assert "Lesson 01, “" in page
    assert not any(word in page for word in ("5010", "Sample", "Deux", "Bold"))


def test_written_marks_reach_the_final_mark_and_the_student_and_outlive_grading(graded):
    mark(graded.table, "50101", mark="2,5", comment="=Say which rule")
    assert main(GRADE) == 0
    assert rows_by_student(graded.table)["50101"]["01.7 comment"] == "'=Say which rule"
    assert lines_of("grades-canvas.csv")[2][-1] == "9.5"
    feedback = Path("grades-feedback/50101.txt").read_text(encoding="utf-8")
    assert feedback.startswith("One, Sample (50101): 9.5 out of 12")
    assert "Written answer [2.5/3] =Say which rule" in feedback


def test_a_student_gets_their_numbers_from_any_of_their_ids_and_none_without(graded, capsys):
    cells = read_document(WEEK / "homework.ipynb").cells
    who, set_up = [cell.source for cell in cells if cell.kind == "code"][:2]
    for code in (who, set_up, "student('50103')"):
        with pytest.raises(ValueError, match=r"your id|class list"):
            exec(code, {"student": student})
    for call in (lambda: show_question("01.1"), lambda: given("01.7"), lambda: check("01.1", 1)):
        with pytest.raises(ValueError, match="not set yet"):
            call()
    key = read_key(WEEK / "key.json")
    for typed in (50102, " EDeux", "u1002"):
        student(typed)
        assert question("01.6").answer == key.answers("50102")["01.6"]
        assert question("01.1").variant == key.variants["50102"]
    assert "not shown" in question("01.1").solution
    show_question("own.2", ["Accuracy", "F1", "Specificity"])
    assert f"({key.answers('50102')['own.2']})** F1" in capsys.readouterr().out
    text = (WEEK / "homework.ipynb").read_text(encoding="utf-8")
    assert not any(secret in text for secret in ("0.75", "unbalanced", "edeux", "Sample"))


def test_a_moodle_week_with_the_instructors_own_data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("share.txt").write_text("0.75")
    top = 'files = ["share.txt"]\ninstall = "no-such-package"\n'
    Path("homework.toml").write_text(top + HOMEWORK.read_text(encoding="utf-8"))
    issue(MOODLE, "homework.toml")
    work = worked(WEEK, "7005", "stwin2@uni.example", own_1="?")
    work = work.replace("'?'", "open('share.txt').read()")
    write_zip("submissions.zip", {"Sample Twin_7005_assignsubmission_file/hw.ipynb": work})
    assert main(GRADE) == 0
    mark_the_rest()
    assert lines_of("grades-moodle.csv")[2:] == [
        ["Participant 7004", "Sample Twin", "stwin1@uni.example", "0", "12.00", "-"],
        ["Participant 7005", "Sample Twin", "stwin2@uni.example", "7", "12.00", "-"],
    ]
    with zipfile.ZipFile("grades-feedback.zip") as archive:
        assert archive.namelist() == ["Sample Twin_7005_assignsubmission_file_feedback.txt"]


def test_a_late_file_leaves_the_others_and_the_first_zip_does_not_undo_it(graded, capsys):
    before = rows_by_student(graded.table)
    Path("50102.ipynb").write_text(worked(WEEK, "50102"))
    rules = ["--due", "2026-03-01", "--late-penalty", "10", "--extend", "stwin1=3"]
    assert main(["grade", "50102.ipynb", *GRADE[2:], "--received", "2026-03-03 09:00", *rules]) == 0
    for _ in range(2):
        rows = rows_by_student(graded.table)
        assert [rows[s] for s in ("50101", "50105")] == [before["50101"], before["50105"]]
        assert [line[-1] for line in lines_of("grades-canvas.csv")[2:]] == ["7", "4.6", "7"]
        assert main(GRADE) == 0
    assert "this file is older or unusable: 50102" in capsys.readouterr().out
    assert "2 day(s) late, which cost 2.4" in Path("grades-feedback/50102.txt").read_text("utf-8")
    assert main(["finish", "grades.csv", "--excuse", "U1004"]) == 0
    assert lines_of("grades-canvas.csv")[4][-1] == "EX"
    assert rows["50104"]["roster_id"] == "U1004"


def test_a_student_who_joins_later_reaches_the_same_lms_file_and_other_work_is_refused(graded):
    Path("roster.csv").write_text("Student,ID,Section,Quiz (1)\nNew,50106,Section 2,\n")
    Path("other.toml").write_text('[[question]]\nid = "01.1"')
    for source, folder in ((HOMEWORK, "more"), ("other.toml", "other")):
        assert main(["issue", str(source), "--students", "roster.csv", "-o", folder]) == 0
    Path("50106.ipynb").write_text(worked(Path("more"), "50106"))
    assert main(["grade", "50106.ipynb", "--key", "more/key.json"]) == 0
    assert main(["grade", "50106.ipynb", "--key", "other/key.json"]) == 1
    assert main(["grade", "50106.ipynb"]) == 1
    mark_the_rest()
    lines = lines_of("grades-canvas.csv")
    assert [line[-1] for line in lines[2:]] == ["7", "4", "0", "7", "7"]
    assert lines[-1] == ["New", "50106", "", "", "Section 2", "7"]


def test_a_classmates_handout_and_an_untouched_one_replace_nothing(graded, capsys):
    before = rows_by_student(graded.table)
    Path("homework.ipynb").write_text(worked(WEEK, "50101", own_1=9))
    shutil.copy(WEEK / "handouts" / "50105.ipynb", "50105.ipynb")
    for file, said in (("homework.ipynb", "(as 50101). Name the file"), ("50105.ipynb", "Kept")):
        assert main(["grade", file, *GRADE[2:]]) == 0
        assert said in capsys.readouterr().out
        assert rows_by_student(graded.table) == before
    assert main(["grade", "50105.ipynb", *GRADE[2:], "--replace"]) == 0
    assert "Lower than before: 50105 (7 to 0)" in capsys.readouterr().out


def test_a_second_download_counts_and_a_newer_handout_does_not(graded):
    files = {
        "50104 (1).ipynb": worked(WEEK, "50104"),
        "50104.ipynb": worked(WEEK, "50104", own_1=9),
        "50104 (2).ipynb": (WEEK / "handouts" / "50104.ipynb").read_text("utf-8"),
    }
    assert main(["grade", str(write_zip(Path("late.zip"), files)), *GRADE[2:]]) == 0
    rows = rows_by_student(graded.table)
    assert (len(rows), rows["50104"]["final"], rows["50104"]["file"]) == (4, "7", "50104 (1).ipynb")


def test_work_with_other_numbers_gets_no_mark_and_replaces_none(graded, capsys):
    assert main(["issue", str(HOMEWORK), "--students", "roster.csv", "-o", "next"]) == 0
    Path("50101.ipynb").write_text(worked(Path("next"), "50101"))
    assert main(["grade", "50101.ipynb", "--key", "next/key.json"]) == 1
    assert "another key" in capsys.readouterr().err
    assert main(["grade", "50101.ipynb", *GRADE[2:]]) == 0
    assert rows_by_student(graded.table)["50101"]["final"] == "7"
    assert main(["grade", "50101.ipynb", "-o", "keyless.csv"]) == 0
    assert rows_by_student(Path("keyless.csv"))["50101"]["final"] == ""


def test_a_whole_table_brings_back_a_lost_store(graded, capsys):
    typed = {"01.1 score": "0.5", "01.7 reason": "2", "01.7 comment": "Good", "mine": "x"}
    edit(graded.table, "50101", typed)
    edit(graded.table, "50102", {"override": "6", "notes": "Was ill."})
    assert main(["finish", "grades.csv"]) == 0
    before = rows_by_student(graded.table)
    graded.beside("store.sqlite").unlink()
    assert main(["finish", "grades.csv"]) == 1
    assert "takes your marks back" in capsys.readouterr().err
    assert main(GRADE) == 0
    for name, row in rows_by_student(graded.table).items():
        assert row | {"as_graded": ""} == before[name] | {"as_graded": ""}


def test_a_lost_store_changes_no_mark_in_silence(graded, capsys):
    rule = ["--due", "2026-03-01", "--late-penalty"]
    comment = queue_of(graded.table).save_reusable("01.7", "", "2", "Well argued.")
    mark(graded.table, "50101", mark="", reused=[comment])
    edit(graded.table, "50102", {"late": "2"})
    assert main(["finish", "grades.csv", *rule, "10"]) == 0
    table, finals = graded.table.read_bytes(), finals_in(graded.table)
    assert rows_by_student(graded.table)["50102"]["penalty"]

    def restored(*options):
        graded.beside("store.sqlite").unlink()
        graded.table.write_bytes(table)
        return main([*GRADE, *options]), "".join(capsys.readouterr())

    status, said = restored()
    assert (status, graded.table.read_bytes(), "--late-penalty again" in said) == (1, table, True)
    assert not re.search("Not as in the table|Lower than", restored(*rule, "10")[1])
    assert finals_in(graded.table) == finals
    assert any("Well argued." in path.read_text("utf-8") for path in Path().glob("*-backup-*"))
    assert f"Not as in the table: 50102 ({finals['50102']} to " in restored(*rule, "0")[1]


def test_an_unmarked_answer_stays_out_of_the_lms_when_a_lost_store_takes_its_text(graded, capsys):
    mark(graded.table, "50101", mark="")
    assert main(["finish", "grades.csv"]) == 0
    graded.beside("store.sqlite").unlink()
    Path("50104.ipynb").write_text(worked(WEEK, "50104"))
    assert main(["grade", "50104.ipynb", *GRADE[2:]]) == 0
    assert "50101 (7 to none)" in capsys.readouterr().out
    assert "50101" not in Path("grades-canvas.csv").read_text("utf-8")
    assert main(GRADE) == 0
    assert rows_by_student(graded.table)["50101"]["notes"].count("inal") == 1
    assert finals_in(graded.table)["50101"] == "7"


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX permissions")
def test_keys_and_marks_are_private_and_never_reach_a_learner(graded, capsys):
    main(["exam", str(HOMEWORK), "-o", "exam"])
    main(["gradescope", "week/key.json"])
    main(["export", str(HOMEWORK), "--to", "canvas", "--variants", "1", "-o", "quiz.zip"])
    for name in (
        "week/key.json",
        "exam/key.html",
        "autograder.zip",
        "quiz.zip",
        "grades-store.sqlite",
    ):
        assert Path(name).stat().st_mode & 0o077 == 0
    shutil.copy(HOMEWORK, "week2.toml")
    shutil.copy("week/key.json", "answers.json")
    shutil.copy("grades.csv", "grades.xlsx")
    Path("late.ipynb").write_text(worked(WEEK, "50101"))
    main(["preview", str(HOMEWORK), "-o", "look.html"])
    shutil.copy("exam/answers-A.html", "midterm.html")
    shutil.copytree("grades-feedback", "returned")
    shutil.copy("grades-reasons.txt", "reasons.txt")
    Path("class.txt").write_text("Sample One")
    Path("people.csv").write_text("Name,Student ID,Email\nSample One,1,sone@uni.example")
    public = ["data/cases.csv", "homework.ipynb", "syllabus.md"]
    Path("data").mkdir()
    for name in public:
        shutil.copy(WEEK / "homework.ipynb", name)
    assert main(["init", "../mine", "--from", "."]) == 0
    given = [p.relative_to("../mine").as_posix() for p in Path("../mine").rglob("[!.]*.*")]
    assert sorted(given) == public
    assert "private file(s)" in capsys.readouterr().out


@pytest.mark.skipif(sys.platform == "win32", reason="It runs bash")
def test_gradescopes_scripts_run_from_any_folder(graded, tmp_path):
    root, tools, elsewhere = (tmp_path / name for name in ("auto grader", "tools", "elsewhere"))
    assert main(["gradescope", "week/key.json"]) == 0
    shutil.unpack_archive("autograder.zip", root / "source")
    shutil.copy(root / "source" / "run_autograder", root)
    for folder in (tools, elsewhere, root / "submission"):
        folder.mkdir()
    (root / "submission" / "homework.ipynb").write_text(worked(WEEK, "50101"))
    (root / "submission_metadata.json").write_text('{"users": [{"sid": "U1001"}]}')
    (tools / "uv").write_text(UV_THAT_INSTALLS_NOTHING)
    (tools / "uv").chmod(0o755)
    variables = {"AUTOGRADER_ROOT": str(root), "PATH": f"{tools}{os.pathsep}{os.environ['PATH']}"}
    for script in ("source/setup.sh", "run_autograder"):
        command = ["bash", os.path.relpath(root / script, elsewhere)]
        subprocess.run(command, cwd=elsewhere, env=os.environ | variables, check=True)
    tests = json.loads((root / "results" / "results.json").read_bytes())["tests"]
    assert tests and all(each["score"] == each["max_score"] for each in tests)
    assert not list(elsewhere.iterdir())


def test_a_canvas_roster_with_names_apart_goes_back_the_same_way(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    issue(
        "LastName,FirstName,ID,Section,Homework 1 (8)\n    Points Possible,,,,24.00\n"
        "One,Sample,24,S,\nStudent,Test,9,S,\n"
    )
    assert read_roster(Path("roster.csv")).cautions == []  # 24.00 is no student's id
    Path("24.ipynb").write_text(worked(WEEK, "24"))
    assert main(["grade", "24.ipynb", *GRADE[2:]]) == 0
    mark_the_rest()
    assert lines_of("grades-canvas.csv")[1:] == [
        ["    Points Possible", "", "", "", "24"],
        ["One", "Sample", "24", "S", "14"],
    ]


@pytest.mark.parametrize("opening", ["```csv\nStudent ID,Name", "```"])
def test_a_code_fence_is_no_student_and_a_huge_roster_is_refused(opening, tmp_path):
    (path := tmp_path / "roster.txt").write_text(f"{opening}\r\n7\r\n```\r\n")
    assert [each.id for each in read_roster(path).students] == ["7"]
    path.write_text("\n".join([opening, *map(str, range(10_001))]))
    with pytest.raises(ValueError, match="over 10,000 rows"):
        read_roster(path)


def test_a_second_moodle_upload_keeps_what_moodle_holds(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    issue(MOODLE)
    write_zip("submissions.zip", {f"{s}.ipynb": worked(WEEK, s) for s in ("7001", "7004", "7005")})
    assert main([*GRADE, "--due", "2026-03-01", "--late-penalty", "25"]) == 0
    mark(Path("grades.csv"), "7001", mark="3")
    mark_the_rest()
    assert lines_of("grades-moodle.csv")[1:] == []  # nothing says yet who was late
    early = '"Friday, 27 February 2026, 2:05 PM"'
    now, late = '"Friday, 6 March 2026, 2:05 PM"', '"Monday, 2 March 2026, 9:15 AM"'
    Path("fresh.csv").write_text(
        "Identifier,Grade,Maximum Grade,Last modified (submission),Last modified (grade),"
        f"Feedback comments\nParticipant 7001,,12.00,{early},{now},See me\n"
        f"Participant 7004,11.00,12.00,{early},{now},\nParticipant 7005,,12.00,{late},{now},\n"
    )
    assert main(["finish", "grades.csv", "--worksheet", "fresh.csv"]) == 0
    header, *rows = lines_of("grades-moodle.csv")
    assert "Feedback comments" not in header
    assert [(row[0][-4:], row[1], row[-1]) for row in rows] == [
        ("7001", "10", now.strip('"')),
        ("7005", "4", now.strip('"')),
    ]
    assert "7004 has 11 in Moodle" in capsys.readouterr().out
    edit(Path("grades.csv"), "7004", {"override": "9"})
    assert main(["finish", "grades.csv"]) == 0
    assert lines_of("grades-moodle.csv")[2][:2] == ["Participant 7004", "9"]
    assert rows_by_student(Path("grades.csv"))["7004"]["email"] == "stwin1@uni.example"
    Path("fresh.csv").write_text(MOODLE.replace("700", "800"))
    assert main(["finish", "grades.csv", "--worksheet", "fresh.csv"]) == 1


@pytest.mark.parametrize("sids", [[], ["U1001", "U1005"], ["nobody"]])
def test_gradescope_grades_a_group_or_no_user_on_the_notebooks_numbers(sids, graded):
    shutil.copytree(WEEK, "source")
    Path("submission").mkdir()
    Path("submission/final.ipynb").write_text(worked(WEEK, "50105"))
    Path("submission_metadata.json").write_text(json.dumps({"users": [{"sid": s} for s in sids]}))
    autograde(Path.cwd())
    results = json.loads(Path("results/results.json").read_bytes())
    assert [test["score"] for test in results["tests"]] == [2, 1, 1, 1, 1, 1]
    assert {each["output_format"] for each in (results, *results["tests"])} == {"text"}


@pytest.mark.skipif(sys.platform == "win32", reason="Gradescope runs Linux")
def test_the_autograder_runs_in_gradescopes_layout(graded):
    assert main(["gradescope", "week/key.json"]) == 0
    root = Path("autograder").resolve()
    shutil.unpack_archive("autograder.zip", root / "source")
    shutil.copy(root / "source/run_autograder", root)
    (root / "venv/bin").mkdir(parents=True)  # in place of the one that setup.sh downloads
    (root / "venv/bin/python").write_text(f'#!/bin/sh\nexec "{sys.executable}" "$@"\n')
    (root / "venv/bin/python").chmod(0o755)
    (root / "submission").mkdir()
    (root / "submission/final.ipynb").write_text(worked(WEEK, "50105", own_1=1))
    users = [{"name": "Sample Twin", "email": "a@uni.example", "sid": "U1005"}]
    (root / "submission_metadata.json").write_text(json.dumps({"users": users}))
    subprocess.run(["bash", root / "run_autograder"], check=True, env={"PATH": os.defpath})
    tests = json.loads((root / "results/results.json").read_bytes())["tests"]
    assert [test["score"] for test in tests] == [2, 1, 1, 1, 0, 1]
