"""Frozen values come from R's pROC 1.18.0, on the bundled scores, with

roc(label, score, levels = c(0, 1), direction = "<"),
ci.auc(forest, method = "delong") and roc.test(logistic, forest, method = "delong", paired = TRUE).
"""

import itertools
import math

import numpy as np
import pytest
from scipy import special, stats
from sklearn.metrics import roc_auc_score

import mlevalkit as mk

PROC_INTERVALS = {
    "german_credit": (0.764015237758034, 0.793604761904762, 0.82319428605149),
    "yeast": (0.79393387184871, 0.874231654820302, 0.954529437791894),
    "breast_cancer": (0.980574955852236, 0.989964853866075, 0.999354751879914),
    "hypothyroid": (0.990755026244789, 0.994339486327349, 0.997923946409909),
}
PROC_TESTS = {  # z, p, low, high
    "german_credit": (-1.792027129211, 0.07312862041236, -0.04237277006292, 0.001896579586732),
    "yeast": (2.130033807728, 0.03316882233346, 0.005461729297941, 0.1313487622428),
    "breast_cancer": (1.280692530549, 0.2003016844118, -0.002764658019340, 0.01318958270620),
    "hypothyroid": (-1.998019630007, 0.04571453198641, -0.02905512692603, -0.0002793623513804),
}


@pytest.mark.parametrize("name", PROC_INTERVALS)
def test_agrees_with_proc(name):
    scores = mk.datasets.scores(name)
    interval = mk.auroc_interval(scores.label, scores.forest, "delong")
    limits = interval.low, interval.estimate, interval.high
    assert limits == pytest.approx(PROC_INTERVALS[name], abs=1e-12)
    test = mk.compare_auroc(scores.label, scores.logistic, scores.forest, method="delong")
    assert (test.z, test.p_value, test.low, test.high) == pytest.approx(PROC_TESTS[name], rel=1e-10)


@pytest.mark.parametrize(
    ("level", "limits"),
    [(0.95, (0.370217788732096, 1)), (0.8, (0.490857036396425, 0.946642963603575))],
)
def test_ties_levels_and_clipping_agree_with_proc(level, limits):
    table = mk.datasets.twelve_instances()
    interval = mk.auroc_interval(table.label, table.score, "delong", level=level)
    assert (interval.low, interval.high) == pytest.approx(limits, abs=1e-12)
    mirrored = mk.auroc_interval(table.label, table.score, "delong", level=level, positive=0)
    assert (1 - mirrored.high, 1 - mirrored.low) == pytest.approx(limits, abs=1e-12)


@pytest.mark.parametrize("seed", range(10))
def test_the_paired_test_agrees_with_a_table_of_all_pairs(seed):
    rng = np.random.default_rng(seed)
    truth = rng.permutation(25) < 3 + seed
    a, b = rng.choice([-np.inf, 2, 3, 4, np.inf], size=(2, 25))

    def pairs(scores):
        return (scores[truth, None] > scores[~truth]) + (scores[truth, None] == scores[~truth]) / 2

    gaps = pairs(a) - pairs(b)
    variance = sum(gaps.mean(axis).var(ddof=1) / gaps.shape[1 - axis] for axis in (0, 1))
    test = mk.compare_auroc(np.where(truth, "ill", "well"), a, b, positive="ill")
    assert (test.difference, test.z) == pytest.approx((gaps.mean(), gaps.mean() / variance**0.5))
    welch = stats.ttest_ind(gaps.mean(1) + gaps.mean(), gaps.mean(0), equal_var=False)
    assert test.p_value == pytest.approx(welch.pvalue, abs=0.015)


def test_the_default_is_procs_standard_error_on_the_logit_scale():
    scores, (low, area, high) = mk.datasets.scores("german_credit"), PROC_INTERVALS["german_credit"]
    error = (high - low) / 2 / stats.norm.isf(0.025) / (area * (1 - area))
    limits = special.expit(stats.t.interval(0.95, 299, special.logit(area), error))
    found = mk.auroc_interval(scores.label, scores.forest)
    assert (found.low, found.high) == pytest.approx(limits)


def test_a_perfect_ranking_has_a_lower_limit_that_rises_with_the_cases():
    few, many = (mk.auroc_interval(np.arange(2 * n) >= n, np.arange(2 * n)) for n in (10, 100))
    assert 0.8 < few.low < many.low < many.high == 1
    assert mk.auroc_interval(np.arange(20) < 10, np.arange(20)).high == pytest.approx(1 - few.low)


def test_copies_of_a_subject_do_not_narrow_the_auroc():
    scores = mk.datasets.scores("german_credit")[:200]
    copies = scores.loc[scores.index.repeat(3)]
    once = mk.auroc_interval(scores.label, scores.forest)
    grouped = mk.auroc_interval(copies.label, copies.forest, groups=copies.index)
    assert (grouped.low, grouped.high) == pytest.approx((once.low, once.high))


def test_the_same_ranking_gives_p_of_one():
    table = mk.datasets.twelve_instances()
    test = mk.compare_auroc(table.label, table.score, table.score**3)
    assert (test.difference, test.z, test.p_value) == (0, 0, 1)


def test_a_difference_without_variance_has_no_p_value():
    with pytest.warns(mk.UndefinedMeasureWarning, match="variance is 0"):
        test = mk.compare_auroc([1, 1, 0, 0], [5, 4, 3, 2], [2, 3, 4, 5])
    assert test.difference == 1 and math.isnan(test.p_value)


def test_one_case_of_a_class_gives_nan_limits():
    with pytest.warns(mk.UndefinedMeasureWarning, match="two cases of each class"):
        interval = mk.auroc_interval([1, 0, 0], [3, 4, 2])
    assert interval.estimate == 0.5 and math.isnan(interval.low) and math.isnan(interval.high)
    with pytest.warns(mk.UndefinedMeasureWarning, match="two cases of each class"):
        assert math.isnan(mk.compare_auroc([1, 0, 0], [3, 4, 2], [5, 4, 2]).p_value)


@pytest.mark.parametrize("method", ["delong", "bootstrap"])
def test_a_perfect_ranking_warns_that_the_interval_has_no_width(method):
    with pytest.warns(UserWarning, match="no width"):
        interval = mk.auroc_interval([1, 1, 1, 0, 0, 0], [7, 6, 5, 4, 3, 2], method)
    assert (interval.low, interval.high) == (1, 1)


def test_the_bootstrap_agrees_with_proc():
    # set.seed(0); ci.auc(forest, method = "bootstrap", boot.n = 10000)
    scores = mk.datasets.scores("german_credit")
    interval = mk.auroc_interval(scores.label, scores.forest, "bootstrap", resamples=5000)
    assert (interval.low, interval.high) == pytest.approx((0.763264, 0.822193), abs=0.002)
    assert interval.estimate == mk.auroc(scores.label, scores.forest)


def test_redrawn_counts_match_all_possible_resamples():
    positives, negatives = [6, 5, 3], [5, 3, 2.5]
    labels = [1, 1, 1, 0, 0, 0]
    areas = [
        np.mean([(p > n) + (p == n) / 2 for p in ups for n in downs])
        for ups in itertools.product(positives, repeat=3)
        for downs in itertools.product(negatives, repeat=3)
    ]
    interval = mk.auroc_interval(labels, positives + negatives, "bootstrap", 0.5, resamples=5000)
    assert (interval.low, interval.high) == pytest.approx(np.quantile(areas, [0.25, 0.75]))


def test_many_cases_on_few_scores_agree_with_delong():
    scores = mk.datasets.scores("german_credit")
    coarse = scores.label, scores.forest.round(1)
    redrawn, delong = mk.auroc_interval(*coarse, "bootstrap"), mk.auroc_interval(*coarse, "delong")
    assert (redrawn.low, redrawn.high) == pytest.approx((delong.low, delong.high), abs=0.003)


def test_groups_are_redrawn_whole():
    scores = mk.datasets.scores("german_credit")[:120]
    options = {"groups": np.arange(120) // 4, "resamples": 30, "seed": 3}
    ours = mk.auroc_interval(scores.label, scores.forest, "bootstrap", **options)
    general = mk.bootstrap_interval(
        scores.label, scores.forest, measure=roc_auc_score, method="percentile", **options
    )
    assert (ours.low, ours.high) == pytest.approx((general.low, general.high))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "wald"}, "'delong' or 'bootstrap'"),
        ({"method": "delong", "groups": [1, 2]}, "independent rows"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        mk.auroc_interval([1, 0], [0.7, 0.2], **options)
