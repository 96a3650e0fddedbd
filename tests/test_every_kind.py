"""Every kind of question, in every output. The same answer earns the same mark in each."""

import csv
import json
import re
from dataclasses import replace
from html import unescape
from pathlib import Path

import pytest

from mlevalkit.course import practise
from mlevalkit_course.notebooks.notebook_format import read_document
from mlevalkit_course.questions import find
from mlevalkit_course.questions.loading import KINDS
from mlevalkit_teach.answer_key import read_key
from mlevalkit_teach.cli import main
from mlevalkit_teach.site.questions import question_html
from tests.course.helpers import ROOT, rows_by_student, write_notebook

EXAMPLES = {  # from the bank, but set as an instructor's own files
    "calculation": "01.9",
    "data": "05.9",
    "decision": "01.7",
    "choice": "01.6",
    "function": "01.4",
    "code": "02.10",
    "written": "05.12",
    "drawing": "02.15",
    "parts": "01.13",
}
MIXED = """+++
title = "A part of each kind"
kind = "parts"
+++
A miss costs $20 and a false alarm costs $5. The labels, by falling score, are {{labels}}.

## Numbers
```python
labels = [1, *dice.shuffled([1, 1, 0, 0, 0])]
```

# Part a
Draw the ROC curve.

## Drawing
```python
kit.Path(3, 3)
```

## Answer
```python
kit.staircase(labels, [6, 5, 4, 3, 2, 1])
```

# Part b
What is the area under your curve?

## Answer
```python
np.trapezoid(a[:, 1], a[:, 0]) / 9
```

# Part c
Which way does a negative case step?

## Options
- [ ] Up
- [x] Right
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kinds")
    sources = {kind: (ROOT / find(name).place.file).read_text() for kind, name in EXAMPLES.items()}
    sources["prediction"] = sources["drawing"].replace('"drawing"', '"prediction"')
    sources["mixed"] = MIXED
    for kind, source in sources.items():
        (folder / f"{kind}.md").write_text(source, encoding="utf-8")
    del sources["prediction"]  # it earns no mark
    for name, left_out in (("all", ()), ("paper", ("data", "code"))):
        entries = [f'file = "{kind}.md"' for kind in sources if kind not in left_out]
        entries.append('id = "audit"\nlesson = 4')
        (folder / f"{name}.toml").write_text("".join(f"[[question]]\n{e}\n" for e in entries))
    (folder / "class.txt").write_text("right\nwrong")
    return folder


@pytest.fixture(autouse=True)
def in_folder(folder, monkeypatch):
    monkeypatch.chdir(folder)


def test_no_kind_is_left_out():
    assert {find(name).kind for name in EXAMPLES.values()} | {"prediction"} == set(KINDS)


def wrong_line(posed):
    """An answer with a named slip, as it is typed, for a kind that takes one line."""
    if not posed.is_typed:
        return None
    if posed.title == "A part of each kind":  # a wrong curve, its own area, and nothing for c
        return "RRUUUR; 1/3"
    wrong = posed.wrong_answers[0]
    return wrong.written


def code_for(posed, is_right):
    if posed.outline:
        return f"{posed.imports}\n{posed.working}\ncheck('{posed.id}', {posed.function_name})"
    if posed.kind == "audit":
        return f"check('{posed.id}', {posed.answer_in_cell})"
    return f"check('{posed.id}', {posed.answer if is_right else wrong_line(posed)!r})"


def expected_score(posed, is_right):
    if is_right or not posed.is_typed:
        return 1
    return replace(posed, sealed=False).judge(posed.observe(wrong_line(posed))).score


def assert_marks(table, posed_for):
    for student, row in rows_by_student(table).items():
        for posed in (e for e in posed_for(student) if e.is_automatic):
            expected = expected_score(posed, student == "right")
            assert float(row[f"{posed.id} score"]) == pytest.approx(expected, abs=0.001), (
                posed.title
            )


def test_homework_in_a_notebook_and_on_a_page():
    assert main(["issue", "all.toml", "--students", "class.txt", "-o", "week"]) == 0
    key = read_key(Path("week/key.json"))

    def posed_for(student):
        return key.posed_in(key.variants[student])

    page = Path("week/browser/index.html").read_text(encoding="utf-8")
    for student in key.students:
        handout = read_document(Path(f"week/handouts/{student}.ipynb"))
        words = "".join(cell.source for cell in handout.cells)
        assert "costs <span>&#36;</span>20" in words
        assert words.count("data:image/svg") == words.count("mk.draw(") == 2
        set_up = [c.source for c in handout.cells if c.kind == "code"]
        answers = [code_for(e, student == "right") for e in posed_for(student) if e.has_judge]
        write_notebook(Path(f"in/{student}.ipynb"), set_up + answers)
    assert all(f'data-id="{each.id}"' in page for each in key.questions)
    assert main(["grade", "in", "--key", "week/key.json", "-o", "grades.csv"]) == 0
    assert_marks(Path("grades.csv"), posed_for)
    mixed = next(each for each in posed_for("wrong") if each.title == "A part of each kind")
    assert expected_score(mixed, is_right=False) > 0
    assert "steps through tied cases" in Path("grades-summary.html").read_text(encoding="utf-8")


def test_a_printed_exam_and_its_typed_answers():
    assert main(["exam", "paper.toml", "--students", "class.txt", "-o", "exam"]) == 0
    key = read_key(Path("exam/key.json"))

    def posed_for(student):
        return key.posed_in(key.variants[student])

    paper = Path("exam/version-A.html").read_text(encoding="utf-8")
    assert paper.count('alt="A grid of') == 2
    assert "costs $20 and a false alarm costs $5" in paper
    rows = list(rows_by_student(Path("exam/answers.csv")).values())
    for row in rows:
        for number, posed in enumerate(posed_for(row["student"]), start=1):
            if posed.is_automatic and posed.is_typed:
                is_right = row["student"] == "right"
                row[f"Q{number} answer"] = posed.written_answer if is_right else wrong_line(posed)
            elif posed.is_automatic:
                row[f"Q{number} points"] = "1"
    with Path("exam/answers.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    assert main(["grade", "exam/answers.csv", "--key", "exam/key.json", "-o", "exam.csv"]) == 0
    assert_marks(Path("exam.csv"), posed_for)


@pytest.mark.parametrize(("system", "file"), [("moodle", "quiz.xml"), ("canvas", "quiz.zip")])
def test_an_export_carries_each_or_names_it_as_left_out(system, file, capsys):
    assert main(["export", "all.toml", "--to", system, "--variants", "2", "-o", file]) == 0
    said = capsys.readouterr().out
    left_out = re.findall(r"Left out own\.\d+ ([^:]*):", said)
    titles = [find(EXAMPLES[kind]).title for kind in ("data", "function", "code", "drawing")]
    assert left_out == [*titles, "A part of each kind"]
    assert "follows from a wrong earlier one" in said
    assert b".svg" in Path(file).read_bytes()


def test_a_preview_has_every_question_and_overwrites_only_a_preview():
    for _ in range(2):
        assert main(["preview", "all.toml", "-o", "look.html"]) == 0
    assert Path("look.html").read_text(encoding="utf-8").count("<section data-id") == 11
    assert main(["preview", "mixed.md", "-o", "class.txt"]) == 1


@pytest.mark.parametrize("kind", [*EXAMPLES, "mixed", "prediction"])
def test_practice_and_the_site(kind):
    practice = practise(f"{kind}.md", seed=1)
    posed = practice.question
    answer = posed.run_working()[posed.function_name] if posed.outline else posed.answer
    practice.answer(answer, reason="A miss is worse.")
    screen = practice.screen()
    assert "Solution" in screen.reply or "The answer is" in screen.reply
    if kind in EXAMPLES and not posed.needs:
        boards = re.search('data-boards="(.*?)"', question_html(EXAMPLES[kind]))[1]
        assert len(json.loads(unescape(boards))) == len(screen.boards)
