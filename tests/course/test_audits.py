"""Audits are a fair game, on a quick sample. `python -m benchmarks.audits` plays hundreds."""

import json
import re
import shutil
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from benchmarks.audits import LAZY_PLAYS
from benchmarks.reference_auditor import flaws_in
from mlevalkit.course import audit, flaws, record
from mlevalkit_course.audits import cases, form, library, making, plans
from mlevalkit_course.audits.answers import AuditResult
from mlevalkit_course.audits.history import audit_history
from mlevalkit_course.audits.marking import Review, marks_for
from mlevalkit_course.audits.measuring import FIGURES, Measured, run_script
from mlevalkit_course.audits.worlds import make_world
from mlevalkit_course.kernel_state import state
from mlevalkit_course.questions.code import UnusableDrawError
from mlevalkit_course.questions.dice import Dice
from tests.course.fingerprints import digest
from tests.course.helpers import FROZEN, ROOT
from tests.course.test_bank import headings_of

SEEDS = range(16)
SETTINGS = cases._settings(None)
case_of = cache(audit)
ONCE_WRONG = [(81002, 20), (81009, 20), (132, 8)]  # in the first edition


def run_plainly(script, data):
    """As a learner would, so that a warning fails the test."""
    exec(script, names := {"data": data})
    return names["claimed"]


def answer_to(case):
    return case.submit([], (0, 1), "no")


@pytest.mark.parametrize(("seed", "lesson"), [*((seed, 20) for seed in SEEDS), *ONCE_WRONG])
def test_the_script_gives_the_claim_and_the_repair_gives_the_truth(seed, lesson):
    case = audit(seed, lesson=lesson)
    result = answer_to(case)
    claimed, mended = (run_plainly(s, case.data) for s in (case.script, result.repaired))
    assert f"**{claimed:.3f}**".replace("-", "−") in case.memo
    assert abs(mended - result.truth) <= result.key.error
    assert (abs(claimed - result.truth) > result.key.error) == bool(result.flaws)
    low, high, bar = mended - result.key.margin, mended + result.key.margin, result.key.bar
    assert result.decision == ("yes" if low > bar else "no" if high < bar else "more data")
    assert all(each.added > result.key.error for each in result.key.planted.values())
    assert repr(result).count("Harmless here") == len(result.key.innocent)
    assert (claimed >= bar - 5e-4) == case._made.plan.recommends == ("against" not in case.memo)
    assert not re.search(r"\{\{|\bnan\b|\b(LABEL|SEED)\b", repr(case) + repr(result))


def test_an_auditor_with_only_the_case_finds_the_flaws_and_lazy_play_fails():
    played = [(case_of(seed), answer_to(case_of(seed))) for seed in SEEDS]
    agreeing = [flaws_in(c.memo, c.script, c.data) == {*r.flaws} for c, r in played[:8]]
    assert sum(agreeing) >= 7
    for lazy in LAZY_PLAYS.values():
        assert np.mean([AuditResult(r.key, lazy(r.key)).score for _, r in played]) < 0.35
    for case, r in played:
        assert case.submit(r.flaws, (r.truth, r.truth), r.decision).score == 1


@pytest.mark.parametrize("edition", [1, 2])
def test_a_seed_keeps_its_case(edition):
    """An issued audit is made again from its seed, in each student's notebook."""
    for seed, frozen in json.loads((FROZEN / f"audits_{edition}.json").read_bytes()).items():
        result = answer_to(case := audit(int(seed), edition=edition))
        found = [digest(case.script), result.flaws, result.claimed, result.truth, result.key.bar]
        assert found == frozen


def test_about_a_quarter_are_sound_and_every_flaw_and_setting_comes_up():
    drawn = [next(plans.plans_for(seed, plans.Terms(20, SETTINGS))) for seed in range(300)]
    assert 0.2 <= np.mean([not plan.planted for plan in drawn]) <= 0.35
    assert {name for plan in drawn for name in plan.planted} == set(flaws())
    assert {plan.setting for plan in drawn} == set(SETTINGS)
    assert len(flaws()) == 17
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
            assert -1 <= (claimed := run_plainly(script, world.data)) <= 1
            if mode != library.FLAWED:  # a sound figure reads the test labels
                stages = plan.stages(())
                stages["figure"] = (
                    f"test = test.assign(**{{LABEL: 1 - test[LABEL]}})\n{stages['figure']}"
                )
                script = plans.fill_in(plans.as_script(stages), world.constants)
                assert run_plainly(script, world.data) != claimed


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


@pytest.mark.parametrize("shape", [(80, 30), (8, 3), (2, 2)])
def test_the_honest_range_earns_the_best_mark_however_unsure_the_reviewer_is(shape):
    truths = stats.beta(*shape).ppf(np.linspace(0.0025, 0.9975, 200))
    key = answer_to(case_of(0)).key
    keys = [replace(key, truth=truth) for truth in truths]

    def mean_mark(low, high):
        review = Review((), tuple(stats.beta(*shape).ppf([low, high])), "no")
        return np.mean([marks_for(key, review)["range"] for key in keys])

    for other in [(0.225, 0.775), (0.15, 0.9), (0.05, 0.9), (0.1, 0.85), (0.1, 0.95), (0.5, 0.5)]:
        assert mean_mark(0.1, 0.9) > mean_mark(*other)


def test_no_script_copies_rows_before_it_encodes_them():
    """A copy would lend its label to the row that it copies, even in the repaired script."""
    known = library.all_flaws()
    for copying in ("resampled-before-split", "resampled-probabilities"):
        assert known["selected-features"].order < known[copying].order


@pytest.mark.parametrize("edition", [1, 2])
def test_a_memo_calls_its_figure_what_the_script_works_out(edition):
    drawn = {
        s: next(plans.plans_for(s, plans.Terms(4, SETTINGS, False, edition))) for s in range(40)
    }
    named = set()
    for seed in [seed for seed, plan in drawn.items() if plan.measure == "balanced"][:8]:
        case = audit(seed, lesson=4, edition=edition)
        ran, label = run_script(case.script, case.data), case.data.columns[-1]
        named.add(name := re.search(r"model's (.*?) is", case.memo)[1])
        measure = getattr(metrics, f"{name.replace(' ', '_')}_score")
        assert measure(ran["test"][label], ran["predicted"]) == pytest.approx(ran["claimed"])
    assert {"accuracy", "balanced accuracy"} <= named


def test_a_case_is_refused_if_a_second_repair_disagrees():
    """The first edition's repair of this one copies rows before it encodes them, and so leaks."""
    made, dice = audit(81002, edition=1)._made, Dice("audit/20/worlds", 81002)
    worlds = (make_world(made.plan, dice.integer(0, 2**31)) for _ in range(20))
    world, key = next(each for each in worlds if each.data.equals(made.data)), made.key
    truth = Measured(key.truth, key.error)
    with pytest.raises(UnusableDrawError):
        making._require_a_second_repair(made.plan, world, truth, key.decision, key.bar)


def test_a_hard_case_is_long_and_some_of_its_flawed_code_does_not_count():
    hard = [audit(seed, hard=True) for seed in range(6)]
    assert any(case._made.plan.slight for case in hard)
    for case in hard:
        result = case.submit(case._made.plan.slight, (0, 1), "no")
        assert 50 <= len(case.script.splitlines()) <= 100
        assert "A first look" not in repr(case)
        assert "A first look" in case.wording  # on paper, it stands in for experiments
        assert "{{" not in repr(result)
        assert run_plainly(case.script, case.data) == pytest.approx(result.claimed, abs=6e-4)
        assert repr(result).count("The script alone could not") == len(case._made.plan.slight)


def test_a_beginners_case_stays_until_its_verdict_and_its_answer_stays_after(monkeypatch, tmp_path):
    monkeypatch.setenv("MLEVALKIT_RECORD", str(tmp_path))
    first = audit()
    assert (first.lesson, first._made.key.edition, audit().call) == (4, 2, first.call)
    assert f"Case {first.seed}:" in repr(first)
    result = first.submit([], (0.2, 0.4), "no")
    assert first.call != audit().call != audit(new=True).call
    assert "damaged" not in record()._repr_markdown_()
    shown = []
    monkeypatch.setattr(form, "show_form", lambda *arguments: shown.extend(arguments))
    first.form()
    assert (shown[0], shown[-1]) == (first.name, result)


@pytest.mark.parametrize("lesson", [4, 6, 8])
def test_a_case_keeps_to_what_has_been_taught(lesson):
    for seed in range(30):
        plan = next(plans.plans_for(seed, plans.Terms(lesson, SETTINGS)))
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
    case = case_of(2, edition=1)
    (flaw,) = case.submit(["duplicates"], ("10%", "20%"), "no").flaws
    case.submit([flaw], (0.1, 0.2), "no")
    history = audit_history()
    assert (history.counts(flaw), history.counts("duplicates")) == ((0, 1, 0), (0, 0, 1))
    assert history.need_of(flaw) > history.need_of("no-baseline")
    assert "with all the labels | 0 of 1 |" in record()._repr_markdown_()
    assert "damaged" not in record()._repr_markdown_()


def test_a_stored_unfinished_case_opens(monkeypatch, tmp_path):
    monkeypatch.setenv("MLEVALKIT_RECORD", str(tmp_path))
    shutil.copy(FROZEN / "opened_audit_1.json", tmp_path / "mlevalkit-audit.json")
    assert audit().call == "audit(0, lesson=20)"


def test_a_stored_audit_still_counts():
    state.unsaved = (FROZEN / "audit_record_2.jsonl").read_text(encoding="utf-8").splitlines()
    assert audit_history().counts("selected-features") == (0, 1, 0)


def test_an_accused_twin_is_explained():
    result = case_of(12, edition=1).submit(["same-subjects"], (0.8, 0.85), "yes")
    assert "used on those very farms" in repr(result)
    assert result.score == pytest.approx(0.25 + 0.25 * (1 - 0.05), abs=6e-4)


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
