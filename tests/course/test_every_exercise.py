"""What must hold for each exercise of each lesson. A new lesson is picked up automatically."""

import re
from itertools import combinations

import numpy as np
import pytest

from mlevalkit.classroom.issuing import fill_in
from mlevalkit.course import checking
from mlevalkit.course.blanking import GIVEN_NUMBER, SOLUTION, headings
from mlevalkit.course.catalogue import exercises_of, find, lesson_numbers
from mlevalkit.course.dice import PUBLIC
from mlevalkit.course.documents import REASON_LABEL, ids_checked_in, read_document
from mlevalkit.course.exercise import Calculation, Choice, Decision, Function
from mlevalkit.course.judging import judge
from mlevalkit.course.observing import observe
from mlevalkit.course.values import margin, read_numbers
from mlevalkit.course.variants import arguments_of, cases_of, evaluate, variant_of
from tests.course.helpers import ROOT, notebook_of
from tools.make_exercises import exercise_text

VARIANTS = [PUBLIC, *range(1, 20), 10**12]
EXERCISES = [exercise for lesson in lesson_numbers() for exercise in exercises_of(lesson)]
each_lesson = pytest.mark.parametrize("lesson", lesson_numbers())


def each(kind):
    chosen = [exercise for exercise in EXERCISES if isinstance(exercise, kind)]
    return pytest.mark.parametrize("exercise", chosen, ids=lambda exercise: exercise.id)


def verdict_on(exercise, answer, variant=PUBLIC):
    return judge(exercise, variant, observe(exercise, answer))


def sections(folder, lesson):
    """The text of each exercise's cells, by id."""
    text = "\n".join(cell.source for cell in read_document(notebook_of(folder, lesson)).cells)
    return {part[:4]: part for part in re.split(r"(?m)^## ", text)[1:]}


@pytest.mark.parametrize("folder", ["solutions", "exercises"])
def test_every_notebook_has_a_module_and_every_module_a_notebook(folder):
    assert sorted(path.name[:2] for path in (ROOT / folder).glob("*.ipynb")) == lesson_numbers()


@each_lesson
def test_a_lesson_has_six_or_more_exercises_of_all_four_kinds(lesson):
    exercises = exercises_of(lesson)
    assert len(exercises) >= 6
    assert {type(exercise) for exercise in exercises} == {Calculation, Function, Choice, Decision}
    assert all(len(exercise.hints) >= 2 for exercise in exercises)


@each_lesson
def test_the_notebook_poses_the_packages_exercises_in_order(lesson):
    worked = read_document(notebook_of("solutions", lesson))
    ids = [exercise.id for exercise in exercises_of(lesson)]
    assert ids == [f"{lesson}.{number}" for number in range(1, len(ids) + 1)]
    assert headings(worked) == ids_checked_in(worked.code) == ids


@each_lesson
def test_the_exercise_notebook_is_up_to_date(lesson):
    generated = notebook_of("exercises", lesson).read_text(encoding="utf-8")
    expected = exercise_text(notebook_of("solutions", lesson))
    assert generated == expected, "run python -m tools.make_exercises"


@each_lesson
def test_the_exercise_notebook_links_to_its_lesson(lesson):
    path = notebook_of("exercises", lesson)
    assert f"(../notebooks/{path.name})" in read_document(path).cells[0].source


@each_lesson
def test_the_exercise_notebook_shows_no_solution(lesson):
    path = notebook_of("exercises", lesson)
    assert '"output_type"' not in path.read_text(encoding="utf-8")
    text = "\n".join(cell.source for cell in read_document(path).cells)
    assert "<!--" not in GIVEN_NUMBER.sub("", text)
    assert not re.search("SOLUTION|Rubric|model answer", text)
    for block in SOLUTION.finditer(read_document(notebook_of("solutions", lesson)).code):
        assert block[0].splitlines()[-2].strip() not in text


@each(Calculation)
def test_neither_the_question_nor_a_hint_shows_the_answer(exercise):
    right = variant_of(exercise.id, PUBLIC).right
    text = sections("exercises", exercise.lesson)[exercise.id][4:] + " ".join(exercise.hints)
    written = [
        read_numbers(found.replace(",", ""))
        for found in re.findall(r"(?<![\w.])\d[\d,]*(?:\.\d+)?%?", text)
    ]
    tolerance = exercise.tolerance
    assert not all(
        any(abs(number - value) <= margin(value, tolerance) for number in written)
        for value in right.flat
    )


@each_lesson
def test_the_solutions_are_right_in_other_students_variants(lesson):
    """The notebook's code and the package's formulas are separate, so each tests the other."""
    code = read_document(notebook_of("solutions", lesson)).code
    for variant in VARIANTS[-4:]:
        seen = {}
        checking.state.variant, checking.state.hand_in = variant, seen.__setitem__
        exec(code, {"__name__": "__main__"})
        for exercise in exercises_of(lesson):
            verdict = judge(exercise, variant, seen[exercise.id])
            assert verdict.correct, f"{exercise.id}, variant {variant}: {verdict.message}"


@each(Calculation)
def test_mistakes_are_told_apart_and_named_in_every_variant(exercise):
    assert len(exercise.mistakes) >= 2
    for variant in VARIANTS:
        data = variant_of(exercise.id, variant).data
        right = evaluate(exercise.answer, data)
        wrong = [evaluate(mistake.compute, data) for mistake in exercise.mistakes]
        for first, second in combinations([right, *wrong], 2):
            assert first.shape != second.shape or any(
                abs(a - b) > margin(a, exercise.tolerance) + margin(b, exercise.tolerance)
                for a, b in zip(first.flat, second.flat, strict=True)
            )
        assert verdict_on(exercise, right, variant).correct
        for value, mistake in zip(wrong, exercise.mistakes, strict=True):
            verdict = verdict_on(exercise, value, variant)
            assert not verdict.correct
            assert mistake.message in verdict.message


@each(Calculation)
def test_students_answers_differ_from_each_other_and_from_the_public_one(exercise):
    answers = [variant_of(exercise.id, variant).right for variant in VARIANTS]
    assert len({answer.round(6).tobytes() for answer in answers}) > len(VARIANTS) / 2
    assert not any(verdict_on(exercise, answers[0], variant).correct for variant in VARIANTS[1:])


@each_lesson
def test_a_question_states_each_variants_numbers_without_rounding(lesson):
    for text in sections("exercises", lesson).values():
        for found in GIVEN_NUMBER.finditer(text):
            assert fill_in(found[0], PUBLIC) == found[1]
            for variant in VARIANTS:
                written = fill_in(found[0], variant).replace(",", "")
                exact = getattr(variant_of(found[2], variant).data, found[3])
                assert read_numbers(written) == pytest.approx(exact, rel=1e-9)


@each(Calculation)
def test_a_learner_is_shown_all_of_the_data(exercise):
    question = sections("exercises", exercise.lesson)[exercise.id]
    stated = {name for _, _, name in GIVEN_NUMBER.findall(question)}
    loaded = f'given("{exercise.id}")' in GIVEN_NUMBER.sub("", question)
    assert loaded or stated == set(vars(variant_of(exercise.id, PUBLIC).data))


def seen_from(exercise, formula):
    """What would be observed from a learner who wrote this formula out themselves."""
    values = [evaluate(formula, *arguments_of(case)) for case in cases_of(exercise.id)]
    return {"results": [{"value": value.tolist()} for value in values]}


@each(Function)
def test_each_mistaken_function_is_caught_and_named(exercise):
    assert len(exercise.mistakes) >= 2
    assert judge(exercise, PUBLIC, seen_from(exercise, exercise.answer)).correct
    for mistake in exercise.mistakes:
        verdict = judge(exercise, PUBLIC, seen_from(exercise, mistake.compute))
        assert not verdict.correct
        assert mistake.message in verdict.message


@each(Function)
def test_a_constant_or_a_borrowed_function_fails(exercise):
    cases = cases_of(exercise.id)
    for case in (cases[0], cases[-1]):
        constant = np.nan_to_num(evaluate(exercise.answer, *arguments_of(case)))
        assert not verdict_on(exercise, lambda *arguments, value=constant: value).correct
    assert "calls mlevalkit" in verdict_on(exercise, lambda *args: exercise.answer(*args)).message


@each(Choice)
def test_every_option_is_posed_and_explained_and_one_is_right(exercise):
    question = sections("exercises", exercise.lesson)[exercise.id]
    assert re.findall(r"(?m)^- \*\*\((\w)\)\*\*", question) == list(exercise.options)
    verdicts = {letter: verdict_on(exercise, letter) for letter in exercise.options}
    assert [letter for letter in verdicts if verdicts[letter].correct] == [exercise.answer]
    assert all(text in verdicts[letter].message for letter, text in exercise.options.items())


@each_lesson
def test_decisions_have_a_model_answer_a_rubric_and_room_for_a_reason(lesson):
    posed = sections("exercises", lesson)
    for exercise_id, text in sections("solutions", lesson).items():
        is_decision = isinstance(find(exercise_id), Decision)
        assert ("**Rubric.**" in text) == is_decision
        assert (exercise_id in REASON_LABEL.findall(text)) == is_decision
        assert (exercise_id in REASON_LABEL.findall(posed[exercise_id])) == is_decision
