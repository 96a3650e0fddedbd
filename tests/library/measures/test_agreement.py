"""Kappa, and the correction for an imperfect judge."""

from itertools import combinations

import numpy as np
import pytest
from sklearn import metrics

import mlevalkit as mk


@pytest.mark.parametrize("labels", [[0, 1], ["a", "b", "c"], [False, True]])
def test_cohens_kappa_is_scikit_learns(labels):
    a, other = np.random.default_rng(0).choice(labels, (2, 50))
    b = np.where(np.arange(50) % 2, a, other)
    assert mk.cohen_kappa(a, b) == pytest.approx(metrics.cohen_kappa_score(a, b), rel=1e-12)


def test_fleiss_kappa_by_counting_pairs_and_from_statsmodels():
    ratings = np.sort(np.arange(60) ** 2 % 7 % 3).reshape(12, 5)
    ratings[:, 0] = np.arange(12) % 3
    observed = np.mean([a == b for row in ratings for a, b in combinations(row, 2)])
    chance = np.mean(ratings.reshape(-1, 1) == ratings.ravel())
    assert mk.fleiss_kappa(ratings) == pytest.approx((observed - chance) / (1 - chance))
    assert mk.fleiss_kappa(ratings.astype(str)) == pytest.approx(0.50774840)  # version 0.15.0


def test_one_label_has_no_kappa():
    for call in (lambda: mk.cohen_kappa([1, 1], [1, 1]), lambda: mk.fleiss_kappa([[1, 1]] * 3)):
        with pytest.warns(mk.UndefinedMeasureWarning, match="same label"):
            assert np.isnan(call())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mk.cohen_kappa([0, 1], ["0", "1"]), "same way"),
        (lambda: mk.cohen_kappa([0, 1], [0.2, 0.9]), "looks like scores"),
        (lambda: mk.fleiss_kappa([[0, 1], [1]]), "same number of ratings"),
        (lambda: mk.fleiss_kappa([[0, 1], [1, None]]), "missing"),
        (lambda: mk.corrected_prevalence(60, tpr=0.9, fpr=0.3), "5% as 0.05"),
        (lambda: mk.corrected_prevalence_interval(9, 5, mk.confusion([0, 1], [0, 1])), "first"),
        (lambda: mk.corrected_prevalence_interval(2, 5, mk.confusion([1, 1], [0, 1])), "both"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("prevalence", [0.01, 0.5, 0.9])
def test_the_correction_undoes_the_judge(prevalence):
    cm = mk.expected_confusion(prevalence, tpr=0.8, fpr=0.25)
    assert mk.corrected_prevalence(cm.tp + cm.fp, tpr=0.8, fpr=0.25) == pytest.approx(prevalence)


def test_a_correction_that_cannot_be_made_says_why():
    with pytest.warns(UserWarning, match="clipped"):
        assert mk.corrected_prevalence(0.05, tpr=0.9, fpr=0.1) == 0
    with pytest.warns(mk.UndefinedMeasureWarning, match="TPR equals FPR"):
        assert np.isnan(mk.corrected_prevalence(0.5, tpr=0.4, fpr=0.4))


def test_the_interval_agrees_with_the_delta_method_in_large_samples():
    audit = mk.Confusion(tp=4500, fn=500, fp=1500, tn=3500)
    interval = mk.corrected_prevalence_interval(6000, 10_000, audit)
    variance = 0.6 * 0.4 / 10_000 + 0.25 * 0.9 * 0.1 / 5000 + 0.25 * 0.3 * 0.7 / 5000
    margin = 1.96 * variance**0.5 / 0.6
    assert (interval.low, interval.high) == pytest.approx((0.5 - margin, 0.5 + margin), abs=0.001)


def test_a_judge_that_may_be_a_coin_tells_nothing():
    interval = mk.corrected_prevalence_interval(50, 100, mk.Confusion(tp=6, fn=4, fp=4, tn=6))
    assert (interval.low, interval.high) == (0, 1)


@pytest.mark.parametrize("blank", ["", "  ", None])
@pytest.mark.parametrize("kind", [list, np.array])
def test_a_blank_rating_is_missing(blank, kind):
    a, b = kind(["spam", "ham", blank, blank]), kind(["ham", "spam", blank, blank])
    for measure in (mk.cohen_kappa, mk.kappa_interval, mk.multiclass_confusion):
        with pytest.raises(ValueError, match=r"2 missing .* position 2"):
            measure(a, b)
    with pytest.raises(ValueError, match="2 missing"):
        mk.fleiss_kappa(np.column_stack([a, b]))


def test_kappas_interval_is_that_of_statsmodels_for_the_adjusted_table():
    from statsmodels.stats.inter_rater import cohens_kappa

    rng = np.random.default_rng(0)
    a = rng.choice(3, 5000, p=[0.6, 0.3, 0.1])
    b = np.where(rng.random(5000) < 0.7, a, rng.integers(3, size=5000))
    ours, theirs = (
        mk.kappa_interval(a, b),
        cohens_kappa(mk.multiclass_confusion(a, b).counts + 4 / 9),
    )
    assert ours.estimate == mk.cohen_kappa(a, b)
    assert (ours.low, ours.high) == pytest.approx((theirs.kappa_low, theirs.kappa_upp), abs=1e-5)
    copies = mk.kappa_interval(a.repeat(4), b.repeat(4), groups=np.arange(5000).repeat(4))
    assert (copies.low, copies.high) == pytest.approx((ours.low, ours.high), abs=1e-3)


def test_copies_in_an_audit_add_nothing_when_they_are_grouped():
    truth, verdict = np.repeat([[1, 1, 0, 0], [1, 0, 1, 0]], [180, 20, 60, 140], axis=1)
    once = mk.corrected_prevalence_interval(600, 1000, mk.confusion(truth, verdict))
    copies, groups = (truth.repeat(5), verdict.repeat(5)), np.arange(400).repeat(5)
    grouped = mk.corrected_prevalence_interval(600, 1000, copies, groups=groups)
    assert (grouped.low, grouped.high) == pytest.approx((once.low, once.high), abs=0.003)
    with pytest.raises(ValueError, match="audit's rows"):
        mk.corrected_prevalence_interval(600, 1000, mk.confusion(*copies), groups=groups)
