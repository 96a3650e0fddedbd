"""The report's statistics, against SciPy and against simulated worlds whose truth is known."""

import math

import numpy as np
import pytest
from scipy import stats

import mlevalkit as mk
from mlevalkit_review.reporting.estimates import mean_of
from mlevalkit_review.reporting.f1_interval import f1_interval, precision_interval_at
from mlevalkit_review.reporting.tasks.regression import RegressionTask
from mlevalkit_review.reporting.tasks.two_classes.probabilities import g_test


def mae_gap(a, b, level=0.95):
    return RegressionTask.paired_test.gap(np.zeros(len(a)), np.array(a), np.array(b), level, None)


@pytest.mark.parametrize("cases", [2, 7, 500])
@pytest.mark.parametrize("level", [0.8, 0.99])
def test_the_paired_t_test_agrees_with_scipy(cases, level):
    a, b = np.random.default_rng(cases).exponential(size=(2, cases))
    ours, theirs = mae_gap(a, b, level), stats.ttest_rel(a, b)
    assert ours.p_value == pytest.approx(theirs.pvalue)
    low, high = theirs.confidence_interval(level)
    assert ours.low <= low + 1e-12 and ours.high >= high - 1e-12
    nearer_0, its_own = (ours.low, low) if ours.difference > 0 else (ours.high, high)
    assert nearer_0 == pytest.approx(its_own)


def test_differences_without_spread():
    assert mae_gap([1, 2], [1, 2]).p_value == 1
    assert math.isnan(mae_gap([1, 2], [2, 3]).p_value)
    assert math.isnan(mae_gap([1], [2]).p_value)


def test_the_intervals_for_mean_errors_hold_the_truth_as_often_as_they_say():
    samples = np.random.default_rng(0).normal(scale=2, size=(1000, 300))
    for power, truth in [(2, 4), (1, 2 * math.sqrt(2 / math.pi))]:
        held = [truth in mean_of(abs(each) ** power, None) for each in samples]
        assert 0.935 < np.mean(held) < 0.985
    assert mean_of(np.array([0.0] * 9 + [9]), None, low=0).low == 0
    assert math.isnan(mean_of(np.arange(9.0), None).low)


def test_g_agrees_with_scipy():
    rng = np.random.default_rng(0)
    bins = mk.reliability(rng.random(400) < 0.5, rng.uniform(0.3, 0.7, 400), 5, "quantile")
    seen, expected = (
        np.ravel([bins.counts * share, bins.counts * (1 - share)])
        for share in (bins.observed, bins.predicted)
    )
    theirs = stats.power_divergence(seen, expected, ddof=4, lambda_="log-likelihood")
    assert g_test(bins) == pytest.approx(theirs.pvalue)


def test_the_g_test_rejects_true_probabilities_at_its_stated_rate():
    rng, rejected = np.random.default_rng(0), []
    for said in rng.uniform(0.1, 0.9, size=(600, 1000)):
        bins = mk.reliability(rng.random(1000) < said, said, strategy="quantile")
        rejected.append(g_test(bins) < 0.1)
    assert 0.065 < np.mean(rejected) < 0.135  # three standard errors


@pytest.mark.parametrize("shares", [(0.2, 0.1, 0.1, 0.6), (0.04, 0.03, 0.08, 0.85)])
def test_the_intervals_for_f1_and_precision_hold_the_truth(shares):
    def table(cells):
        return mk.Confusion(**dict(zip(("tp", "fn", "fp", "tn"), cells, strict=True)))

    world = table(shares)
    tables = [table(cells) for cells in np.random.default_rng(0).multinomial(400, shares, 2000)]
    assert 0.935 < np.mean([world.f1 in f1_interval(cm) for cm in tables]) < 0.965
    in_use = mk.precision_at(0.01, world.tpr, world.fpr)
    assert 0.95 < np.mean([in_use in precision_interval_at(0.01, cm) for cm in tables]) < 1
