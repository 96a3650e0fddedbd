"""Questions in parts, figures and drawn answers, and what `check-questions` asks of them."""

import itertools
import re

import numpy as np
import pytest
from sklearn import metrics, model_selection, naive_bayes, neighbors

from mlevalkit.course import draw, practise, question, questions, reason, record
from mlevalkit_course.questions import all_lessons, fairness, faults_in_file, figures, kit
from mlevalkit_course.questions.kinds.drawing import Drawing
from mlevalkit_course.questions.kinds.parts import InParts
from mlevalkit_course.showing import for_notebook
from tests.course.helpers import each

ALARMS = """+++
title = "The night's alarms"
kind = "calculation"
+++
The chart shows last night's {{alarms}} alarms.

## Numbers
```python
alarms, real = dice.integer(200, 900), dice.integer(21, 99)
```

## Figure
```python
ax.bar_label(ax.bar(["real", "false"], [real, alarms - real]))
```
A bar chart of the real and the false alarms.

# Part a
What is the precision?

## Answer
```python
real / alarms
```

# Part b
+++
points = 3
+++
How many of 5,000 such alarms would be real?

## Answer
```python
5000 * a
```
"""
ONE_PART = ALARMS.partition("# Part a")[0] + "## Answer\n```python\nreal / alarms\n```\n"


@pytest.fixture
def own(tmp_path):
    def saved(source):
        (path := tmp_path / "own.md").write_text(source, encoding="utf-8")
        return path

    return saved


def test_each_part_earns_its_share_and_may_follow_from_a_wrong_one(own):
    posed = question(own(ALARMS), variant=5)
    a, b = posed.answer.values()
    for answer, status, score in [
        ({"a": a, "b": b}, "correct", 1),
        ({"a": a, "b": ...}, "partly", 0.25),
        ((a, ...), "partly", 0.25),
        ({"b": b}, "partly", 0.75),
        ({"a": 0.9, "b": 4500}, "partly", 0.75),
        ({"a": 0.9, "b": b}, "partly", 0.75),
        ({"a": 0.9, "b": 4000}, "wrong", 0),
        ({"a": 0, "b": 0}, "wrong", 0),
        ({"a": ..., "b": ""}, "blank", 0),
        ({"a": "a few", "b": b}, "unreadable", 0.75),
        ({"c": 1}, "unreadable", 0),
        (f"{a:.3g}; {5000 * float(f'{a:.3g}')}", "correct", 1),
        (f"(a) {a:.1%} (b) {b}".replace(f"{a:.1%}", f"{a:.3%}"), "correct", 1),
        (f"a = {a}, b = {b}", "correct", 1),
        (f"; {b}", "partly", 0.75),
    ]:
        verdict = posed.check(answer)
        assert (verdict.status, verdict.score) == (status, score), answer


@pytest.mark.parametrize(
    ("source", "problem"),
    [
        (ALARMS.replace("Part b", "Part c"), "`# Part b` must come next"),
        (ALARMS.replace("alarms, real =", "a = 1\nalarms, real ="), "`a` is the answer to part a"),
        (ALARMS.replace("of 5,000", "of {{a}}"), "the name `a` is unknown"),
        (ALARMS.replace("points = 3", "points = 0"), "must be above 0"),
        (re.sub(r"ax\.bar_label.*", "pass", ALARMS), "the figure is empty"),
        (re.sub(r"ax\.bar_label.*", "ax.plot(real, 5)\nax.set(xlim=(0, 1))", ALARMS), "is empty"),
        (re.sub("A bar chart.*", "", ALARMS), "its alt text"),
        (
            re.sub("A bar chart.*", "Just {{real / alarms:.5f}} is real.", ONE_PART),
            "states the ans",
        ),
        (re.sub("A bar chart.*", "Just {{real / alarms:.5f}} is real.", ALARMS), "states the ans"),
        (ONE_PART.replace("[real, alarms - real]", "[1, 2]"), "two draws look the same"),
        (ALARMS.replace("[real, alarms - real]", "[round(real, -1), 2]"), "look the same"),
        (
            re.sub(r"(?s)## Figure.*?alarms\.\n", "", ONE_PART).replace(
                "{{alarms}}", "{{alarms}}, of which {{real / 1000:.0%}} of a thousand are real"
            ),
            "`real` is",
        ),
        (
            ONE_PART.replace("alarms, real =", "picture = mk.plots.panels()\nalarms, real ="),
            "is never shown",
        ),
    ],
    ids=range(13),
)
def test_check_questions_stops_a_question_that_cannot_be_answered(own, source, problem):
    assert problem in " ".join(map(str, faults_in_file(own(source), 3)))


def test_check_questions_passes_a_sound_one_and_stops_endless_code(own, monkeypatch):
    assert not faults_in_file(own(ALARMS), 3)
    monkeypatch.setattr(fairness, "LONGEST_SECONDS", 0.2)
    plain = re.sub(r"(?s)## Figure.*?alarms\.\n", "", ONE_PART)
    (fault,) = faults_in_file(own(plain.replace("alarms, real =", "while True: pass\nreal =")))
    assert (fault.place.line, "endless loop" in fault.problem) == (9, True)


def test_a_chart_fits_its_axes_to_its_points_and_keeps_them_out_of_its_alt_text():
    chart = kit.Chart("Cases", "Cost", {"A": [(100, -20), (730, 55)]})
    places = re.findall(r'<circle cx="([\d.-]+)" cy="([\d.-]+)"', chart.svg)
    assert all(56 <= float(x) <= 376 and 14 <= float(y) <= 334 for x, y in places)
    assert len(places) == 2
    assert "730" not in chart.markdown.partition("(data:")[0]


@pytest.mark.parametrize(
    ("text", "prices"),
    [
        ("A false alarm costs $5 and a miss costs $20.", 2),
        ("From $5 to $6, where $x_1$ is `$a$`", 2),
        ("It costs 5$ or 20$, or \\$3.", 3),
        ("$P(a)$ and $$\\frac{1}{2}$$", 0),
    ],
)
def test_a_price_stays_a_price_in_a_notebook(text, prices):
    assert for_notebook(text).count("<span>&#36;</span>") == prices


def test_a_browsers_python_practises_on_the_figures_that_the_site_has(monkeypatch):
    names = {figure.name for figure in question("01.9").figures_for_the_site}
    monkeypatch.setattr(figures, "find_spec", lambda name: None)
    for seed in range(20):
        stem = practise("01.9", seed=seed).question.stem
        assert re.search(r"\(\.\./_static/figures/(.*)\)", stem)[1] in names


def test_the_staircase_is_scikit_learns_curve():
    for variant in range(30):
        posed = question("02.15", variant)
        labels, scores = posed.given.labels, posed.given.scores
        across, up = (posed.board.read(posed.answer) / [sum(1 - labels), sum(labels)]).T
        fpr, tpr, _ = metrics.roc_curve(labels, scores)
        assert set(zip(fpr, tpr, strict=True)) <= set(zip(across, up, strict=True))
        assert np.trapezoid(up, across) == pytest.approx(metrics.roc_auc_score(labels, scores))


def test_a_path_is_the_same_however_it_is_typed():
    read = kit.Path(3, 3).read
    for typed in ("u d d r", "U(UURR)R", "up, diagonal, diagonal, right", ["U", "(RU)", "D", "R"]):
        assert read(typed).tolist() == read("U(UR)(UR)R").tolist()


@each(Drawing)
def test_a_drawings_right_answer_is_taken_and_its_slips_are_named(exercise):
    if not exercise.has_judge:  # a guess is read, and never marked
        assert exercise.check(exercise.answer).status == "sealed"
        return
    for posed in map(exercise.in_variant, range(12)):
        assert posed.check(posed.answer).correct
        assert posed.check(posed.answer.lower().replace(",", " ")).correct
        assert posed.check("").status == "blank"
        assert posed.check("see my paper").status == "unreadable"
        for wrong in posed.wrong_answers:
            verdict = posed.check(wrong.written)
            assert verdict.slip == wrong.slip or verdict.status == "unreadable"
            assert "svg" in posed.picture_of(verdict.given)


@each(Drawing)
def test_no_drawing_is_right_as_it_starts(exercise):
    for posed in map(exercise.in_variant, range(30)):
        spec = posed.boards[0]["spec"]
        lazy = [axis["start"] for axis in spec.get("axes", ())] * len(spec.get("handles", ()))
        assert not posed.check(lazy or spec.get("boxes", ["U"])[:1] * 9).correct


def test_a_counterexample_is_judged_as_scikit_learn_would_judge_it():
    posed, rng, found = question("02.17", 4), np.random.default_rng(0), set()
    labels = np.arange(10) < posed.given.positives
    for _ in range(150):
        scores = (rng.integers(0, 12, 10) + 6 * labels + 9 * (np.arange(10) == 9)) / 20
        is_right = scores[~labels].max() > scores[labels].max()
        is_right &= metrics.roc_auc_score(labels, scores) > posed.given.area + 1e-9
        assert posed.check(scores).correct == is_right
        found |= {tuple(scores)} if is_right else set()
    assert len(found) > 10


def test_every_deal_that_keeps_patients_whole_is_right():
    posed = question("07.11", 2)
    who = posed.inputs["who"]
    for folds in itertools.product("123", repeat=len(set(who))):
        deal = [folds[sorted(set(who)).index(patient)] for patient in who]
        assert posed.check(deal).correct == all(deal.count(fold) == 3 for fold in "123")


def test_the_reply_marks_the_first_wrong_step_and_the_solution_lies_over_the_attempt():
    posed = question("02.14", 0)
    turn = posed.answer.index("UR")
    attempt = f"{posed.answer[:turn]}RU{posed.answer[turn + 2 :]}"
    assert f"Look at step {turn + 1}." in posed.check(attempt).message
    assert posed.answer not in posed.picture_of(attempt)
    assert f"Your drawing is {attempt}. A right answer is {posed.answer}." in posed.solution_over(
        attempt
    )


def test_draw_returns_its_literal():
    assert draw("02.14", "UUR") == "UUR"
    with pytest.raises(ValueError, match="has no drawing"):
        draw("01.1")


@each(InParts)
def test_a_part_names_its_slips_and_its_solution_runs_as_printed(exercise):
    posed, names = exercise.in_variant(7), {"np": np}
    exec(re.search(r"(?s)```python\n(.*?)```", posed.solution)[1], names)
    assert posed.check(names["answer"]).correct
    assert posed.check(posed.written_answer).correct
    for letter, part in posed.worked.items():
        for wrong in part.wrong_answers:
            assert posed.check({letter: wrong.value}).slip == wrong.slip


def test_a_derivation_is_solved_by_writing_it():
    practice = practise("05.12")
    practice.answer("")
    assert "Write your answer first" in practice.screen().reply
    reason("05.12", "The difference is a square.")
    assert "05.12" in record().solved


def test_the_two_usual_mistakes_with_given_folds_are_named():
    posed = question("07.8", 3)
    table, models = posed.given.proteins, [naive_bayes.GaussianNB(), neighbors.NearestCentroid()]
    given = model_selection.PredefinedSplit(table["fold"])
    for dropped, cv, slip in [
        (["label", "fold"], 5, "own-folds-ignored"),
        (["label"], 5, "own-folds-ignored"),
        (["label"], given, "fold-as-feature"),
    ]:
        X, y = table.drop(columns=dropped), table["label"]
        answer = [model_selection.cross_val_score(each, X, y, cv=cv).mean() for each in models]
        assert posed.check(answer).slip == slip


def test_each_lesson_names_five_to_do_first():
    for lesson in (e for e in all_lessons() if e.exercise_ids):
        assert len(set(lesson.first) & set(questions(lesson.number))) == 5
