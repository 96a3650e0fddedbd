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
        (lambda: mk.fleiss_kappa([[0, 1], [1]]), "one length"),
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
