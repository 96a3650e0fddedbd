import csv
import json
import zipfile
from dataclasses import replace
from pathlib import Path

from mlevalkit_course.notebooks.coursework import ID_PLACEHOLDER
from mlevalkit_course.notebooks.notebook_format import REASON_PLACEHOLDER
from mlevalkit_course.questions.catalogue import find
from mlevalkit_teach.assignment import bank_question
from mlevalkit_teach.cli import main
from mlevalkit_teach.gradebook.outputs import Outputs
from mlevalkit_teach.gradebook.queue import MarkingQueue
from mlevalkit_teach.gradebook.regrading import take_assignment, take_results
from mlevalkit_teach.gradebook.store import Store, student_key
from mlevalkit_teach.grading.results import MarkedWork, answer_digest
from mlevalkit_teach.grading.verdicts import judged
from tests.course.helpers import FROZEN, rows_by_student

HOMEWORK = FROZEN / "week_2" / "homework.toml"
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (88123),Current Score
    Points Possible,,,,,24.00,(read only)
"One, Sample",50101,U1001,sone,Section 1,,71
"Deux, Échantillon",50102,U1002,edeux,Section 1,,
"Twin, Sample",50104,U1004,stwin1,Section 1,,
"Twin, Sample",50105,U1005,stwin2,Section 2,,
"Student, Test",50199,,abc,Section 1,,
"""
MOODLE = """\
Identifier,"Full name","Email address",Grade,"Maximum Grade","Last modified (grade)"
"Participant 7001","Sample One",sone@uni.example,,12.00,-
"Participant 7004","Sample Twin",stwin1@uni.example,,12.00,-
"Participant 7005","Sample Twin",stwin2@uni.example,,12.00,-
"""


def worked(week, student, typed=None, reason="A miss is worse.", **instead):
    """The class's notebook, filled in with the key's answers, or others as in `own_1=3`."""
    answers = json.loads((week / "key.json").read_bytes())["students"][student]["answers"]
    notebook = json.loads((week / "homework.ipynb").read_bytes())
    changes = {f'"{ID_PLACEHOLDER}"': f'"{typed or student}"', REASON_PLACEHOLDER: reason}
    changes[find("01.4").outline] = find("01.4").working
    for name, answer in answers.items():
        name = name.replace(".", "_")
        changes[f"answer_{name} = ..."] = f"answer_{name} = {instead.get(name, answer)!r}"
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"])
        for old, new in changes.items():
            cell["source"] = cell["source"].replace(old, new)
    return json.dumps(notebook, indent=1)


def write_zip(target, files):
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return target


QUESTIONS = {"01.1": replace(bank_question("01.1"), points=2), "01.7": bank_question("01.7")}


def result(student, correct=True, reason="A miss is worse.", typed="", **more):
    """What grading a notebook would give, with no notebook run."""
    seen = {"01.1": {"value": 46 / 56}, "01.7": {"value": 1.571}} if correct else {}
    seen |= {"01.1": QUESTIONS["01.1"].observe(typed)} if typed else {}
    facts = {
        "file": f"{student}.ipynb",
        "content": answer_digest((correct, reason, typed)),
        "ran": "yes",
    }
    work = MarkedWork(student, list(QUESTIONS), {}, reasons={"01.7": reason}, **facts | more)
    return judged(work, list(QUESTIONS.values()), seen, shuffled=False)


def grade(table, *results):
    results = [result(each) if isinstance(each, str) else each for each in results]
    with (outputs := Outputs(table)).opened(results, QUESTIONS) as store:
        take_assignment(store, QUESTIONS, None)
        return "\n".join(take_results(store, results) + outputs.write_all(store))


def queue_of(path, author="marker"):
    return MarkingQueue(
        Store(Outputs(path).beside("store.sqlite") if path.suffix == ".csv" else path), author
    )


def mark(path, student, question="01.7", **entry):
    """Do as the screen does, on a table's store or a share."""
    queue, spot = queue_of(path, path.stem), (question, student_key(student))
    shown = queue.screen(spot)
    return queue.save(spot, shown["answer"], shown["seen"], **entry)


def save_rows(path, rows, *, encoding="utf-8", delimiter=",", header_at=0):
    columns = list(dict.fromkeys(column for row in rows for column in row))
    lines = [[row.get(column, "") for column in columns] for row in rows]
    lines.insert(header_at, columns)
    with path.open("w", encoding=encoding, errors="replace", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(lines)


def edit(path, student, changes, **style):
    """Change a row, and save as a spreadsheet does, sorted anew."""
    rows = rows_by_student(path)
    rows[student] |= changes
    save_rows(path, list(reversed(rows.values())), **style)


def mark_the_rest(table=Path("grades.csv"), points="0"):
    """Give every answer that awaits a person these points, and write the files."""
    for (question, key), is_marked in (queue := queue_of(table)).answers().items():
        if not is_marked:
            shown = queue.screen((question, key))
            queue.save((question, key), shown["answer"], shown["seen"], mark=points)
    assert main(["finish", str(table)]) == 0
