"""Each finding fires on a planted case, and stays quiet on a sound one."""

import re
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import mlevalkit as mk
from benchmarks.report_findings import sliced_false_alarms
from mlevalkit_review.reporting import estimates
from tools.checks.simulate_findings import false_alarms, sound_model

RNG = np.random.default_rng(0)
Y, P = sound_model(RNG, 2000)
NOISE = RNG.normal(size=2000)
FEW = np.concatenate([np.flatnonzero(Y)[:12], np.flatnonzero(Y == 0)[:60]])
CLASSES = RNG.integers(3, size=2000)
GUESSES = np.where(NOISE > 1, 0, CLASSES)
AMOUNTS = RNG.normal(size=2000) * 3


def fired(*columns, **options):
    return {finding.id for finding in mk.report(*columns, **options).findings}


@pytest.mark.parametrize(
    ("expected", "columns", "options"),
    [
        ("no_better_than_majority", (Y, P), {"threshold": 0.9999}),
        ("no_better_than_majority", (Y, 0 * Y), {"task": "labels"}),
        ("no_better_than_majority", (CLASSES, CLASSES[::-1]), {"task": "multiclass"}),
        ("no_better_than_mean", (AMOUNTS, AMOUNTS + 10), {"task": "regression"}),
        ("no_cheaper_than_no_model", (Y, P), {"cost_fn": 50}),
        ("few_positives", (Y[FEW], P[FEW]), {}),
        ("few_negatives", (1 - Y[FEW], 1 - P[FEW]), {}),
        ("few_cases", (CLASSES[:40], GUESSES[:40]), {"task": "multiclass"}),
        ("inverted", (Y, 1 - P), {}),
        ("inverted", (Y, -5 * Y), {}),
        ("inverted", (Y, P < 0.5), {"task": "labels"}),
        ("near_chance", (Y, NOISE), {}),
        ("labels_as_scores", (Y, P > 0.5), {}),
        ("constant_scores", (Y, 0 * P + 0.3), {}),
        ("too_perfect", (Y, Y + NOISE / 100), {}),
        ("too_perfect", (CLASSES, CLASSES), {"task": "multiclass"}),
        ("too_perfect", (AMOUNTS, AMOUNTS + NOISE / 100), {"task": "regression"}),
        ("poor_calibration", (Y, P**2), {}),
        ("threshold_chosen_here", (Y, P), {"threshold": mk.roc(Y, P).best().threshold}),
        ("within_noise", (Y, {"a": P, "b": P**2}), {}),
        ("within_noise", (CLASSES, {"a": GUESSES, "b": GUESSES}), {"task": "multiclass"}),
        (
            "within_noise",
            (AMOUNTS, {"a": AMOUNTS + NOISE, "b": AMOUNTS - NOISE}),
            {"task": "regression"},
        ),
        ("tiny_difference", (Y, {"a": P, "b": P + Y / 1000}), {}),
    ],
)
def test_a_planted_trap_is_found(expected, columns, options):
    assert expected in fired(*columns, **options)


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        ((Y, P), {}),
        ((Y, P), {"threshold": 0.25, "cost_fn": 3}),
        ((Y, {"a": P, "b": 3 * P + NOISE}), {}),
        ((Y, P > 0.5), {"task": "labels"}),
        ((CLASSES, GUESSES), {"task": "multiclass"}),
        ((AMOUNTS, {"a": AMOUNTS + NOISE, "b": AMOUNTS + 2 * NOISE}), {"task": "regression"}),
    ],
)
def test_a_sound_model_has_no_findings(columns, options):
    assert fired(*columns, **options) == set()


@pytest.mark.parametrize(("rows", "prevalence"), [(200, 0.3), (2000, 0.05)])
def test_false_alarms_are_neither_commoner_nor_rarer_than_the_docs_say(rows, prevalence):
    page = (Path(__file__).parents[3] / "docs" / "report.md").read_text(encoding="utf-8")
    (row,) = re.findall(rf"(?m)^\| {rows:,} \| {prevalence:.0%} \|.*", page)
    stated = {name: float(rate) / 100 for name, rate in re.findall(r"`(\w+)` ([\d.]+)%", row)}
    fired = false_alarms(rows, prevalence, repeats=200)
    for name in {*stated, *fired}:
        fewest, most = stats.binom.interval(0.99, 200, stated.get(name, 0.001))
        assert fewest <= fired[name] <= most, name


def test_equally_good_models_are_told_apart_in_one_report_of_twenty(monkeypatch):
    monkeypatch.setattr(estimates, "BOOTSTRAP_ROWS", 0)
    rng, told_apart = np.random.default_rng(0), 0
    for _ in range(300):
        truth = rng.integers(2, size=200)
        a, b = 3 + truth + rng.normal(size=(2, 200))
        told_apart += "within_noise" not in fired(truth, {"a": a, "b": b})
    fewest, most = stats.binom.interval(0.99, 300, 0.05)
    assert 0 < fewest <= told_apart <= most


def test_a_million_rows_do_not_make_a_trifle_a_finding():
    labels, probabilities = sound_model(np.random.default_rng(1), 1_000_000)
    result = mk.report(labels, probabilities * 0.98)
    assert result.numbers["models"][0]["calibration"]["p_value"] < 1e-6
    assert result.findings == []


def finding(name, *columns, **options):
    (found,) = (each for each in mk.report(*columns, **options).findings if each.id == name)
    return found


WEST = np.arange(2000) >= 1500


@pytest.mark.parametrize(
    ("truth", "sound", "task"),
    [
        (Y, P, "binary"),
        (Y, P > 0.5, "labels"),
        (CLASSES, GUESSES, "multiclass"),
        (AMOUNTS, AMOUNTS + NOISE, "regression"),
    ],
)
def test_a_subgroup_or_a_period_at_chance_is_named(truth, sound, task):
    options = {"task": task, "by": np.where(WEST, "west", "east"), "time": np.arange(2000) // 500}
    assert fired(truth, sound, **options) == set()
    found = mk.report(truth, np.where(WEST, np.roll(sound, 1), sound), **options).findings
    titles = {each.id: each.title for each in found}
    assert ("“west”" in titles["weak_subgroup"], "“3”" in titles["weak_period"]) == (True, True)


def test_a_model_that_only_tells_the_subgroups_apart_is_found_out():
    truth = np.where(WEST, NOISE > -1, NOISE > 1)
    assert "also weak" in finding("weak_subgroup", truth, WEST + P / 10, by=WEST).evidence


def test_luck_among_twenty_subgroups_is_seldom_a_finding():
    assert sliced_false_alarms(0.7, groups=20, repeats=40)["weak_subgroup"] <= 3


def test_a_fall_in_precision_is_found_with_the_prevalence_as_given():
    found = finding("precision_falls_in_use", Y, P, prevalence=0.0005)
    assert "At a prevalence of 0.05%, precision at threshold 0.5" in found.evidence
    assert fired(Y, P, prevalence=0.25) == set()


def test_a_finding_on_costs_names_the_threshold_and_prices_and_whether_any_pays():
    dear = finding("no_cheaper_than_no_model", Y, P, cost_fn=50)
    assert "threshold 0.5" in dear.title
    assert "1 for a false positive and 50 for a false negative" in dear.evidence
    useless = finding("no_cheaper_than_no_model", Y, NOISE - 2 * Y, cost_fn=50)
    assert useless.title == "No threshold is better than having no model"


def test_swapping_the_classes_keeps_the_calibration_of_a_large_tie():
    scores = np.repeat([0.65, 0.75, 0.9], [40, 40, 920])
    truth = np.arange(1000) >= 116
    for y, p in [(truth, scores), (~truth, 1 - scores)]:
        error = mk.report(y, p).numbers["models"][0]["calibration"]["error"]
        assert error == pytest.approx((40 * 0.65 + 40 * 0.75 + 884 - 920 * 0.9) / 1000)


def test_many_rows_do_not_make_up_for_few_positive_subjects():
    subjects = np.where(Y, np.arange(2000) % 10, 10 + np.arange(2000))
    assert "positives come from 10" in finding("few_subjects", Y, P, subject=subjects).evidence
