"""exercises/ and solutions/ are views of the bank."""

import re

import pytest

from mlevalkit.course import question, use_variant
from mlevalkit_course.notebooks.notebook_format import read_document
from mlevalkit_course.questions import exercises_of
from mlevalkit_course.questions.kinds.calculation import Calculation
from mlevalkit_course.questions.lessons import all_lessons, lesson_numbers, lesson_of
from mlevalkit_teach.edited_lessons import GIVEN_NUMBER, SOLUTION, blank, with_numbers_of
from mlevalkit_teach.publishing import prose
from tests.course.helpers import EXERCISES, ROOT, VARIANTS, each_lesson, notebook_of
from tools.authoring.make_exercises import exercise_text, is_up_to_date
from tools.authoring.place_turns import place_turns


@pytest.mark.parametrize("folder", ["solutions", "exercises"])
def test_every_notebook_has_a_folder_of_questions_and_every_folder_a_notebook(folder):
    stems = sorted(path.stem for path in (ROOT / folder).glob("[0-9]*.ipynb"))
    assert stems == [lesson_of(number).notebook for number in lesson_numbers()]


@each_lesson
def test_the_notebooks_are_up_to_date(lesson):
    advice = "run python -m tools.authoring.make_exercises"
    assert is_up_to_date(notebook_of("solutions", lesson), lesson_of(lesson)), advice
    saved = notebook_of("exercises", lesson).read_text(encoding="utf-8")
    assert saved == exercise_text(lesson_of(lesson)), advice


@each_lesson
def test_every_saved_solution_was_marked_correct(lesson):
    saved = notebook_of("solutions", lesson).read_text(encoding="utf-8")
    assert all(f"{each.id}: Correct" in saved for each in exercises_of(lesson) if each.has_judge)


@each_lesson
def test_the_exercise_notebook_shows_no_solution(lesson):
    path = notebook_of("exercises", lesson)
    assert '"output_type"' not in path.read_text(encoding="utf-8")
    text = "\n".join(cell.source for cell in read_document(path).cells)
    assert "<!--" not in GIVEN_NUMBER.sub("", text)
    assert not re.search("SOLUTION|Rubric|A model answer", text)
    for block in SOLUTION.finditer(read_document(notebook_of("solutions", lesson)).code):
        assert not all(line.strip() in text for line in block[0].splitlines()[1:-1])


@pytest.mark.parametrize(
    "exercise",
    [each for each in EXERCISES if isinstance(each, Calculation) and not each.is_turn],
    ids=lambda exercise: exercise.id,
)
def test_a_handout_made_from_a_reworded_notebook_reads_as_the_bank_does(exercise):
    cells = read_document(notebook_of("exercises", exercise.lesson)).cells
    (posed,) = (cell.source for cell in cells if cell.source.startswith(f"## {exercise.id} "))
    for variant in VARIANTS:
        assert exercise.in_variant(variant).prose() in with_numbers_of(posed, variant)


def test_a_handout_tells_a_numbers_sign_from_a_subtraction():
    cut, caught = (question(name, 7).given for name in ("14.6", "01.1"))
    text = '-9<!--= given("14.6").cut -->, 100−9<!--= given("01.1").caught -->'
    assert with_numbers_of(text, 7) == f"−{-cut.cut}, 100−{caught.caught}"


@pytest.mark.parametrize("lesson", all_lessons(), ids=lambda lesson: lesson.number)
def test_a_lesson_holds_its_turns_and_needs_no_answer_to_them(lesson):
    notebook = prose.read(notebook_of("notebooks", lesson.number))
    assert len(lesson.turn_ids) >= 2
    assert not place_turns(notebook, lesson), "run python -m tools.authoring.place_turns"
    others = [cell.source for cell in notebook.cells if not cell.id.startswith("turn-")]
    assert "your_answer" not in "".join(others)


def test_the_notebooks_variant_changes_the_printed_question():
    use_variant(7)
    assert question("04.1").text == question("04.1", 7).text != question("04.1", 0).text


@each_lesson
def test_an_instructors_solutions_notebook_is_issued_as_its_exercises(lesson):
    blanked = blank(read_document(notebook_of("solutions", lesson)))
    exercises = read_document(notebook_of("exercises", lesson)).cells
    assert [cell.source for cell in blanked] == [cell.source for cell in exercises]
