"""Class probabilities, folds, subgroups, time, subjects and a second truth, against references."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedKFold, ShuffleSplit, StratifiedKFold, cross_val_predict

import mlevalkit as mk
from benchmarks.report_findings import repeated_subjects
from tools.checks.simulate_findings import sound_model

RNG = np.random.default_rng(0)
Y, P = sound_model(RNG, 600)
NAMES = np.array(list("abcde"))
TABLE = special.softmax(2 * RNG.normal(size=(600, 5)), axis=1)
CLASSES = NAMES[(TABLE.cumsum(axis=1) < RNG.random((600, 1))).sum(axis=1)]
GROUPS = RNG.choice(["x", "y"], 600, p=[0.7, 0.3])


def limits(measure):
    return [measure["low"], measure["high"]]


def test_class_probabilities_agree_with_scikit_learn():
    result = mk.report(CLASSES, TABLE[:, ::-1], classes=NAMES[::-1])
    found = result.numbers["models"][0]["probabilities"]
    theirs = {
        "top_2_accuracy": metrics.top_k_accuracy_score(CLASSES, TABLE, k=2),
        "top_3_accuracy": metrics.top_k_accuracy_score(CLASSES, TABLE, k=3),
        "log_loss": metrics.log_loss(CLASSES, TABLE),
        "macro_auroc": metrics.roc_auc_score(CLASSES, TABLE, multi_class="ovr"),
    }
    assert {name: found[name]["estimate"] for name in theirs} == pytest.approx(theirs)
    area = metrics.roc_auc_score(CLASSES == "e", TABLE[:, 4])
    assert found["classes"][0]["auroc"]["estimate"] == pytest.approx(area)
    assert result.findings == []
    too_sure = special.softmax(3 * np.log(TABLE), axis=1)
    assert [f.id for f in mk.report(CLASSES, too_sure).findings] == ["poor_calibration"]


def test_of_two_columns_the_positive_classs_is_the_score():
    table, area = np.column_stack([1 - P, P]), metrics.roc_auc_score(Y, P)
    assert mk.report(Y, table).numbers["auroc"] == pytest.approx(area)
    assert mk.report(Y, pd.DataFrame(table)).numbers["auroc"] == pytest.approx(area)
    words = np.where(Y, "bad", "good")
    assert mk.report(words, table[:, ::-1], "bad").numbers["auroc"] == pytest.approx(area)
    named = pd.DataFrame(table[:, ::-1], columns=["p1", "p0"])
    assert mk.report(Y, named).numbers["auroc"] == pytest.approx(area)
    with pytest.raises(ValueError, match="classes="):
        mk.report(Y, pd.DataFrame(table, columns=["left", "right"]))


def test_a_cross_validation_gives_its_out_of_fold_predictions():
    X, model, folds = P[:, None], LogisticRegression(), StratifiedKFold(3)
    theirs = cross_val_predict(model, X, Y, cv=folds, method="predict_proba")[:, 1]
    numbers = mk.report(mk.cross_validate(model, X, Y, folds)).numbers
    areas = [metrics.roc_auc_score(Y[test], theirs[test]) for _, test in folds.split(X, Y)]
    assert numbers["auroc"] == pytest.approx(np.mean(areas))
    repeated = mk.cross_validate(model, X, Y, RepeatedKFold(n_splits=2, n_repeats=2))
    assert "first test" in mk.report(repeated).numbers["notes"][1]
    held_out = mk.cross_validate(model, X, Y, ShuffleSplit(1, test_size=100))
    subgroups = mk.report(held_out, by=GROUPS).numbers["subgroups"]
    assert subgroups[0]["n"] == (GROUPS[held_out.folds[0].test] == "x").sum()
    assert mk.report(mk.cross_validate(model, TABLE, CLASSES, 2)).numbers["task"] == "multiclass"


def test_a_gap_between_subgroups_is_newcombes():
    (gap,) = mk.report(Y, P, by=GROUPS).numbers["subgroup_differences"]
    found = [(P >= 0.5)[(name == GROUPS) & (Y == 1)] for name in "yx"]
    theirs = mk.compare_groups(*(mk.wilson_interval(each.sum(), len(each)) for each in found))
    assert (gap["a"], gap["b"]) == ("y", "x")
    assert gap["recall"]["estimate"] == pytest.approx(found[0].mean() - found[1].mean())
    assert limits(gap["recall"]) == pytest.approx([theirs.low, theirs.high])


@pytest.mark.parametrize(
    ("times", "first", "count"),
    [
        (pd.date_range("2024-01-01", periods=600), "2024-01", 20),
        (pd.date_range("2024-01-01", periods=600, freq="4h"), "week of 2024-01-01", 15),
        (pd.date_range("2024-01-01", periods=600, freq="2D").astype(str), "2024 Q1", 14),
        (np.arange(600) // 50 + 1, "1", 12),
        (np.arange(600), "0 to 99", 6),
    ],
)
def test_periods_are_in_order_and_hold_every_case(times, first, count):
    periods = mk.report(Y[::-1], P[::-1], time=times[::-1]).numbers["periods"]
    assert (periods[0]["name"], len(periods), sum(p["n"] for p in periods)) == (first, count, 600)
    rows = slice(periods[0]["n"])
    area = periods[0]["models"][0]["auroc"]["estimate"]
    assert area == pytest.approx(metrics.roc_auc_score(Y[rows], P[rows]))


def all_limits(numbers, place=""):
    """Every interval in a report that is not the bootstrap's, by its place."""
    if isinstance(numbers, dict) and numbers.get("low") is not None:
        return {} if "bootstrap" in numbers["method"] else {place: limits(numbers)}
    parts = numbers.items() if isinstance(numbers, dict) else []
    parts = enumerate(numbers) if isinstance(numbers, list) else parts
    return {k: v for key, part in parts for k, v in all_limits(part, f"{place}.{key}").items()}


@pytest.mark.parametrize(
    ("truth", "models", "options"),
    [
        (Y, {"a": P, "b": P * TABLE[:, 0]}, {"prevalence": 0.1}),
        (Y, {"a": P > 0.5}, {"task": "labels"}),
        (CLASSES, {"a": TABLE}, {}),
        (P, {"a": P + TABLE[:, 0], "b": TABLE[:, 1]}, {"task": "regression"}),
    ],
)
def test_copies_of_a_subjects_row_narrow_no_interval(truth, models, options):
    def numbers(rows, **more):
        scores = {name: values[rows] for name, values in models.items()}
        more |= {"by": GROUPS[rows], "second_truth": np.roll(truth, 1)[rows]}
        return mk.report(truth[rows], scores, **options, **more).to_dict()

    rows = np.arange(600).repeat(5)
    once, copied = all_limits(numbers(np.arange(600))), all_limits(numbers(rows, subject=rows))
    assert len(once) > 15
    for place, (low, high) in once.items():
        assert 0.95 < np.ptp(copied[place]) / (high - low) < 1.5, place  # t widens a small one


def test_the_auroc_by_subject_is_near_the_bootstrap_of_subjects():
    truth, scores, subjects = repeated_subjects(np.random.default_rng(0), 150)
    ours = mk.auroc_interval(truth, scores, groups=subjects)
    theirs = mk.auroc_interval(truth, scores, "bootstrap", resamples=500, groups=subjects)
    naive = mk.auroc_interval(truth, scores)
    assert ours.high - ours.low == pytest.approx(theirs.high - theirs.low, rel=0.12)
    assert ours.high - ours.low > 1.5 * (naive.high - naive.low)


def test_the_labellers_agreement_is_on_the_cases_that_have_both_labels():
    second = np.where(TABLE[:, 0] > 0.6, 1 - Y, Y)
    found = mk.report(Y, P, second_truth=[*second[:400], *[None] * 200]).numbers["labellers"]
    y, other, flagged = Y[:400], second[:400], P[:400] >= 0.5
    theirs = [metrics.cohen_kappa_score(*p) for p in [(y, other), (flagged, y), (flagged, other)]]
    assert [pair["kappa"]["estimate"] for pair in found["pairs"]] == pytest.approx(theirs)
    paired = stats.ttest_rel((flagged == y) * 1, (other == y) * 1).confidence_interval()
    assert limits(found["pairs"][1]["versus_labellers"]) == pytest.approx(list(paired), abs=1e-3)
    redrawn = mk.bootstrap_interval(y, other, measure=mk.cohen_kappa, resamples=500)
    assert limits(found["pairs"][0]["kappa"]) == pytest.approx(
        [redrawn.low, redrawn.high], abs=0.02
    )


@pytest.mark.parametrize("subject", [[1, 1, 1, 1], [1, 1, 2, 3]])
@pytest.mark.parametrize(
    ("truth", "scores", "options"),
    [
        ([1, 0, 1, 0], {"a": [0.9, 0.1, 0.2, 0.4], "b": [3, 1, 2, 2]}, {"prevalence": 0.1}),
        ([1, 0, 1, 0], [0, 0, 0, 0], {"task": "labels", "prevalence": 0.1}),
        (list("abaa"), np.eye(3)[[0, 1, 2, 0]], {"classes": list("abc")}),
        ([3, 3, 1, 2], {"a": [3, 3, 1, 2], "b": [4, 4, 2, 3]}, {"task": "regression"}),
    ],
)
def test_four_cases_with_every_option_give_a_page_without_nan(truth, scores, options, subject):
    further = {"by": list("aabc"), "time": [1, 1, 1, 2], "second_truth": truth, "subject": subject}
    result = mk.report(truth, scores, **options, **further)
    assert json.loads(result.to_json(), parse_constant=pytest.fail)["subjects"] == len(set(subject))
    page = result.to_html() if subject[-1] == 1 else result._repr_html_()
    assert not re.search(r"\b(nan|None|np\.)\b", re.sub('src=".*?"', "", page))
