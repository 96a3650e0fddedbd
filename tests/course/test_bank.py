"""What must hold for each question in the bank. A new lesson is picked up automatically."""

import re
import subprocess
import sys
from functools import cache
from itertools import combinations

import numpy as np
import pytest

import mlevalkit as mk
from mlevalkit.course import question
from mlevalkit_course.notebooks.notebook_format import read_document
from mlevalkit_course.questions import Question
from mlevalkit_course.questions.catalogue import exercises_of, faults_in_file
from mlevalkit_course.questions.computed import evaluate
from mlevalkit_course.questions.kinds.calculation import Calculation, Decision
from mlevalkit_course.questions.kinds.choice import Choice
from mlevalkit_course.questions.kinds.code_task import CodeTask
from mlevalkit_course.questions.kinds.drawing import Drawing
from mlevalkit_course.questions.kinds.function import Function
from mlevalkit_course.questions.kit import Chart
from mlevalkit_course.questions.lessons import lesson_numbers
from mlevalkit_course.questions.values import margin, read_numbers
from mlevalkit_course.questions.variant import PUBLIC
from tests.course.helpers import EXERCISES, ROOT, VARIANTS, each, each_lesson, notebook_of


@each_lesson
def test_a_lesson_has_six_or_more_exercises_of_the_four_main_kinds(lesson):
    exercises = exercises_of(lesson)
    assert len(exercises) >= 6
    assert {type(exercise) for exercise in exercises} >= {Calculation, Function, Choice, Decision}
    assert [each.id for each in exercises] == [f"{lesson}.{n + 1}" for n in range(len(exercises))]


@each(Question)
def test_every_variant_has_finished_words(exercise):
    assert len(exercise.hints) >= 2 or exercise.kind == "prediction"
    for variant in VARIANTS[: 2 if exercise.needs or exercise.figure_code else 6]:
        posed = question(exercise.id, variant)
        prose = re.sub(r"(?s)```.*?```", "", posed.text + posed.solution)
        assert not re.search(r"[{}]|<!--|\b(nan|inf)\b(?![`\"])", prose)


@each(Calculation, but=Drawing)
def test_neither_the_question_nor_a_hint_shows_the_answer(exercise):
    text = re.sub(
        r"(?m)^\|.*#1 .*(\n\|.*)*|(?s:`\w+` has .*)|!\[.*", "", question(exercise.id).stem
    )
    hints = exercise.bare_hints
    written = [
        read_numbers(found.replace(",", ""))
        for found in re.findall(r"(?<![\w.])\d[\d,]*(?:\.\d+)?%?", text + " ".join(hints))
    ]
    assert not all(
        any(abs(number - value) <= margin(value, exercise.tolerance) for number in written)
        for value in exercise.in_variant(PUBLIC).draw.right.flat
    )


@each(Question)
def test_check_questions_finds_no_fault(exercise):
    """The solution and the answer's formula are separate, so each tests the other."""
    assert not [str(fault) for fault in faults_in_file(ROOT / exercise.place.file, variants=8)]


@each(Calculation, but=Drawing)
def test_the_solution_shows_a_right_answer_and_code_that_runs_as_printed(exercise):
    posed = question(exercise.id, variant=7)
    assert posed.check(eval(re.match(r"\*\*Answer: (.*)\*\*", posed.solution)[1])).correct
    names = {}
    exec("import numpy as np, mlevalkit as mk; from mlevalkit.course import given", names)
    exec(re.search(r"(?s)```python\n(.*?)```", posed.solution)[1], names)
    assert posed.check(names["answer"]).correct


@each(Calculation, but=Drawing)
def test_slips_are_told_apart_and_named_in_every_variant(exercise):
    slips = [slip for slip in exercise.slips if slip.steers]
    assert len({slip.id for slip in slips}) == len(slips) >= 2
    for variant in VARIANTS:
        posed, drawn = question(exercise.id, variant), exercise.in_variant(variant).draw
        wrong = [each.value for each in drawn.wrong[: len(slips)]]
        for first, second in combinations([drawn.right, *wrong], 2):
            assert first.shape != second.shape or any(
                abs(a - b) > margin(a, exercise.tolerance) + margin(b, exercise.tolerance)
                for a, b in zip(first.flat, second.flat, strict=True)
            )
        for value, slip in zip(wrong, slips, strict=True):
            verdict = posed.check(value)
            assert (verdict.correct, verdict.slip) == (False, slip.id if value.any() else None)
            assert slip.message.fill(drawn.names) in verdict.message or not value.any()


@each(Calculation, but=Drawing)
def test_students_answers_differ_from_each_other_and_from_the_public_one(exercise):
    answers = [exercise.in_variant(variant).draw.right for variant in VARIANTS]
    assert len({answer.round(6).tobytes() for answer in answers}) > len(VARIANTS) / 2
    assert not any(question(exercise.id, each).check(answers[0]).correct for each in VARIANTS[1:])


@each(Calculation, but=Drawing)
def test_the_text_states_all_of_each_variants_numbers_without_rounding(exercise):
    for variant in VARIANTS:
        posed = question(exercise.id, variant)
        text = (posed.prose() if posed.figure_code else posed.text).replace("−", "-")
        found = re.findall(r"-?\d+(?:,\d{3})*(?:\.\d+)?%?", text)
        written = read_numbers([number.replace(",", "") for number in found])
        for name, value in vars(exercise.in_variant(variant).draw.data).items():
            if isinstance(value, np.recarray):
                assert f"`{name}` has {len(value):,} rows" in text
            elif not isinstance(value, str | Chart):
                assert all(np.isclose(written, n, rtol=1e-9).any() for n in np.ravel(value)), name


def seen_from(exercise, formula):
    """What would be observed from a learner who wrote this formula out themselves."""
    values = [evaluate(formula, names) for names, _ in exercise.cases.worked]
    return {"results": [{"value": value.tolist()} for value in values]}


@each(Function)
def test_the_worked_function_passes_and_each_mistaken_one_is_named(exercise):
    name = re.match(r"\s*def (\w+)", exercise.working)[1]
    assert question(exercise.id).check(exercise.run_working()[name]).correct
    assert len(exercise.slips) >= 2
    for slip in exercise.slips:
        verdict = exercise.judge(seen_from(exercise, slip.code))
        assert not verdict.correct
        assert (verdict.slip, verdict.cause) == (slip.id, slip.message.source)


@each(Function)
def test_a_constant_or_a_borrowed_function_fails(exercise):
    posed, cases = question(exercise.id), exercise.cases.worked
    for _, right in (cases[0], cases[-1]):
        constant = np.nan_to_num(right)
        assert not posed.check(lambda *arguments, value=constant: value).correct
    assert "calls mlevalkit" in posed.check(lambda *args: mk.harmonic_mean([1, 2])).message


@each(Choice)
def test_the_right_option_is_right_wherever_it_is_shuffled_to(exercise):
    assert question(exercise.id, variant=0).check(exercise.answer).correct
    letters = set()
    for variant in range(12):
        posed, situation = (
            question(exercise.id, variant, shuffled=True),
            exercise.in_variant(variant),
        )
        (letter,) = (each for each in posed.options if posed.check(each).correct)
        right = situation.listed[situation.right_letter]
        assert f"- **({letter})** {right.text}" in posed.text
        assert right.reply in posed.check(letter).message
        assert posed.solution.startswith(f"**Answer: ({letter})**")
        assert posed.solution.count(f"({letter})") > 1, "the explanation names the right letter"
        letters.add(letter)
    assert len(letters) > 1


@each(Choice)
def test_a_choice_has_several_situations_with_different_right_answers(exercise):
    situations = exercise.each_situation
    assert len({each.options[each.answer] for each in situations}) == len(situations) >= 3
    assert all(len(each.hints) >= 2 for each in situations)


@each(Decision)
def test_a_decision_has_three_marks(exercise):
    assert len(exercise.rubric) == 3
    assert all(line in question(exercise.id).solution for line in exercise.rubric)


def test_questions_need_only_numpy_unless_they_say_so():
    code = """if True:
        import sys
        sys.modules.update(dict.fromkeys(["pandas", "sklearn", "scipy", "matplotlib", "IPython"]))
        from mlevalkit.course import question, questions
        posed = [question(each, variant=3) for each in questions()]
        print(len([(q.text, q.solution, q.check(0.5)) for q in posed if not q.needs]))
    """
    total = sum(len(exercises_of(lesson)) for lesson in lesson_numbers())
    assert int(subprocess.check_output([sys.executable, "-c", code])) >= 0.85 * total


@pytest.mark.parametrize("variant", [-1, 1.5, "7", True])
def test_a_variant_is_a_whole_number(variant):
    with pytest.raises(ValueError, match="whole number"):
        question("01.1", variant)


@each(Question)
def test_an_issued_variants_solution_is_withheld(exercise):
    assert "coursework" in question(exercise.id, 10**12).solution
    assert "Answer" not in question(exercise.id, 10**12).solution


@each(Calculation, but=Drawing)
def test_a_further_slip_is_named_and_summarised_in_its_own_words(exercise):
    def verdict_in(variant, slip):
        value = evaluate(slip.code, exercise.in_variant(variant).draw.names)
        return question(exercise.id, variant).check(value)

    for slip in (slip for slip in exercise.slips if not slip.is_symptom):
        if not evaluate(slip.code, exercise.in_variant(PUBLIC).draw.names).any():
            continue  # too many mistakes give 0 for one to be named
        cause = f"The answer {slip.message.without_numbers}"
        verdicts = (verdict_in(variant, slip) for variant in VARIANTS)
        verdict = next((v for v in verdicts if (v.slip, v.cause) == (slip.id, cause)), None)
        assert verdict, f"{slip.id} is never named"
        if "{{" not in slip.message.source:
            assert exercise.slip_in_words(slip.id, verdict.message) == cause


@each(CodeTask)
def test_a_trial_passes_its_working_and_fails_its_starter_and_a_constant(exercise):
    posed, names = question(exercise.id), exercise.run_working()
    assert posed.check(names[posed.answer_name]).correct
    exec(posed.starter, names)
    assert not posed.check(names[posed.answer_name]).correct
    for constant in (0.5, 1.0):
        assert not posed.check(lambda *arguments, value=constant: value).correct


@each(Question)
def test_a_question_and_its_slips_point_to_headings_that_exist(exercise):
    for section in {exercise.taught_in(slip) for slip in [None, *(s.id for s in exercise.slips)]}:
        assert section.heading in headings_of(section.lesson)


@cache
def headings_of(lesson):
    cells = read_document(notebook_of("notebooks", lesson)).cells
    text = "\n".join(cell.source for cell in cells if cell.kind == "markdown")
    return re.findall(r"(?m)^#{2,3} (.*)", text)


RULES_OF_THUMB = {
    "longest": lambda options: max(options, key=lambda letter: len(options[letter])),
    "shortest": lambda options: min(options, key=lambda letter: len(options[letter])),
    "longest that does not scold": lambda options: max(
        options,
        key=lambda each: (not re.search("should|too few", options[each]), len(options[each])),
    ),
    "longest with no absolute": lambda options: max(
        options,
        key=lambda each: (
            not re.search("(?i)only|never|always|cannot", options[each]),
            len(options[each]),
        ),
    ),
} | {f"always {letter}": lambda options, letter=letter: letter for letter in "abcd"}


@pytest.mark.parametrize("rule", RULES_OF_THUMB)
def test_no_rule_of_thumb_does_much_better_than_chance_on_the_choices(rule):
    choices = [s for e in EXERCISES if isinstance(e, Choice) for s in e.each_situation]
    picks = [RULES_OF_THUMB[rule](c.options) for c in choices]
    assert np.mean([pick == c.answer for pick, c in zip(picks, choices, strict=True)]) <= 0.4
