"""Audits are a fair game, on a quick sample. `python -m benchmarks.audits` plays hundreds."""

import json
import re
from functools import cache

import numpy as np
import pytest
from sklearn import metrics

from benchmarks.audits import LAZY_PLAYS
from benchmarks.reference_auditor import Auditor
from mlevalkit.course import audit, flaws, record
from mlevalkit_course.audits import cases, library, plans
from mlevalkit_course.audits.answers import AuditResult
from mlevalkit_course.audits.history import audit_history
from mlevalkit_course.audits.marking import interval_score
from mlevalkit_course.audits.measuring import FIGURES, run_script
from mlevalkit_course.audits.worlds import make_world
from mlevalkit_course.kernel_state import state
from tests.course.fingerprints import digest
from tests.course.helpers import FROZEN, ROOT
from tests.course.test_bank import headings_of

SEEDS = range(24)
SETTINGS = cases._settings(None)
case_of = cache(audit)


def answer_to(case):
    return case.submit([], (0, 1), "no")


@pytest.mark.parametrize("seed", SEEDS)
def test_the_script_gives_the_claim_and_the_repair_gives_the_truth(seed):
    case = case_of(seed)
    result = answer_to(case)
    claimed, mended = (run_script(s, case.data)["claimed"] for s in (case.script, result.repaired))
    assert f"**{claimed:.3f}**".replace("-", "−") in case.memo
    assert abs(mended - result.truth) <= result.key.error
    assert (abs(claimed - result.truth) > result.key.error) == bool(result.flaws)
    low, high, bar = mended - result.key.margin, mended + result.key.margin, result.key.bar
    assert result.decision == ("yes" if low > bar else "no" if high < bar else "more data")
    assert not re.search(r"\{\{|\bnan\b|\b(LABEL|SEED)\b", repr(case) + repr(result))


def test_an_auditor_with_only_the_case_finds_the_flaws_and_lazy_play_fails():
    played = [(case_of(seed), answer_to(case_of(seed))) for seed in SEEDS]
    agreeing = [set(Auditor(c.memo, c.script, c.data).flaws()) == set(r.flaws) for c, r in played]
    assert sum(agreeing) >= 0.9 * len(SEEDS)
    for lazy in LAZY_PLAYS.values():
        assert np.mean([AuditResult(r.key, lazy(r.key)).score for _, r in played]) < 0.5
    for case, r in played:
        assert case.submit(r.flaws, (r.truth - 0.01, r.truth + 0.01), r.decision).score == 1


def test_a_seed_keeps_its_case():
    """An issued audit is made again from its seed, in each student's notebook."""
    for seed, frozen in json.loads((FROZEN / "audits_1.json").read_bytes()).items():
        case, result = case_of(int(seed)), answer_to(case_of(int(seed)))
        found = [digest(case.script), result.flaws, result.claimed, result.truth, result.key.bar]
        assert found == frozen


def test_about_a_quarter_are_sound_and_every_flaw_and_setting_comes_up():
    drawn = [next(plans.plans_for(seed, 20, SETTINGS)) for seed in range(300)]
    assert 0.2 <= np.mean([not plan.planted for plan in drawn]) <= 0.35
    assert {name for plan in drawn for name in plan.planted} == set(flaws())
    assert {plan.setting for plan in drawn} == set(SETTINGS)
    assert len(flaws()) == 14
    assert 3 * sum(bool(each.real_rows) for each in SETTINGS) >= len(SETTINGS) >= 8


@pytest.mark.parametrize("flaw", library.all_flaws().values(), ids=flaws())
def test_each_spelling_runs_and_its_lesson_has_the_section(flaw):
    assert len(flaw.spellings(library.FLAWED)) >= 3
    assert flaw.section in headings_of(f"{flaw.lesson:02}")
    for mode in (library.FLAWED, library.TWIN, library.REPAIRED):
        for spelling in range(len(flaw.spellings(mode))):
            topics = [plans.Topic(flaw, mode, spelling)]
            setting = next(each for each in SETTINGS if plans._choices(each, topics, 20))
            measure, prevalence, _ = plans._choices(setting, topics, 20)[0]
            model = library.shared()["models"]["linear"][0]
            figure = library.shared()["measures"][measure]["code"][0]
            plan = plans.Plan(setting, topics, measure, prevalence, model, figure, flaw.id)
            world = make_world(plan, 0)
            script = plans.fill_in(plans.as_script(plan.stages(())), world.constants)
            assert -1 <= run_script(script, world.data)["claimed"] <= 1


def test_the_truths_measures_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    y, said, old = rng.integers(0, 2, (3, 200))
    p = rng.random(200)
    expected = {
        "accuracy": metrics.accuracy_score(y, said),
        "balanced": metrics.balanced_accuracy_score(y, said),
        "precision": metrics.precision_score(y, said),
        "recall": metrics.recall_score(y, said),
        "auroc": metrics.roc_auc_score(y, p),
        "top": metrics.precision_score(y, p > np.quantile(p, 0.9)),
        "gain": metrics.accuracy_score(y, said) - metrics.accuracy_score(y, old),
    }
    assert {name: f(y, p, said, old) for name, f in FIGURES.items()} == pytest.approx(expected)


def test_the_honest_range_has_the_best_interval_score():
    truths = np.random.default_rng(0).beta(8, 3, 3000)
    mean = lambda low, high: np.mean([interval_score(low, high, t) for t in truths])  # noqa: E731
    low, high = np.quantile(truths, [0.1, 0.9])
    for lower, higher in [(0.03, 0), (-0.03, 0), (0, 0.03), (0, -0.03)]:
        assert mean(low, high) < mean(low + lower, high + higher)


@pytest.mark.parametrize("lesson", [4, 6, 8])
def test_a_case_keeps_to_what_has_been_taught(lesson):
    for seed in range(30):
        plan = next(plans.plans_for(seed, lesson, SETTINGS))
        assert {topic.flaw.id for topic in plan.topics} <= set(flaws(lesson))
    assert "hidden-group" not in repr(audit(0, lesson=lesson))


@pytest.mark.parametrize(
    ("verdict", "message"),
    [
        ((["duplicate"], (0.2, 0.4), "no"), "Did you mean 'duplicates'"),
        (([], (0.4, 0.2), "no"), "reversed"),
        (([], (20, 40), "no"), r"percentages.*\(0.2, 0.4\)"),
        (([], 0.3, "no"), "two numbers"),
        (([], (0.2, float("nan")), "no"), "lies between"),
        (([], (0.2, 0.4), "maybe"), "more data"),
        ((None, (0.2, 0.4), "no"), "as a list"),
    ],
)
def test_a_verdict_that_cannot_be_read_costs_no_attempt(verdict, message):
    with pytest.raises(ValueError, match=message):
        case_of(0).submit(*verdict)
    assert not audit_history().audits


def test_the_record_keeps_the_first_verdict_and_steers_to_what_was_missed():
    case = case_of(2)
    (flaw,) = case.submit(["duplicates"], ("10%", "20%"), "no").flaws
    case.submit([flaw], (0.1, 0.2), "no")
    history = audit_history()
    assert (history.counts(flaw), history.counts("duplicates")) == ((0, 1, 0), (0, 0, 1))
    assert history.need_of(flaw) > history.need_of("no-baseline")
    assert "with all the labels | 0 of 1 |" in record()._repr_markdown_()
    assert "damaged" not in record()._repr_markdown_()


def test_a_stored_audit_still_counts():
    state.unsaved = (FROZEN / "audit_record_2.jsonl").read_text(encoding="utf-8").splitlines()
    assert audit_history().counts("selected-features") == (0, 1, 0)


def test_an_accused_twin_is_explained():
    result = case_of(12).submit(["same-subjects"], (0.8, 0.85), "yes")
    assert "used on those very farms" in repr(result)
    assert result.score == 0.5


def test_an_issued_case_gives_no_answer():
    with pytest.raises(ValueError, match="coursework"):
        answer_to(cases.assigned_audit("own.1", lesson=4))


def test_an_instructors_setting_needs_only_its_file(tmp_path):
    guide = (ROOT / "docs" / "audits.md").read_text(encoding="utf-8")
    source = guide.split("````")[1].removeprefix("markdown\n")
    (path := tmp_path / "library.md").write_text(source, encoding="utf-8")
    assert "Overdue books" in repr(audit(3, setting=path))
    path.write_text(source.replace("study_cost", "# study_cost"), encoding="utf-8")
    with pytest.raises(ValueError, match="`study_cost` is missing"):
        audit(3, setting=path)
