import math

import numpy as np
import pytest
from scipy import stats

import mlevalkit as mk


# statsmodels 0.15.0: mcnemar([[3, only_a], [only_b, 4]], exact=True).pvalue
@pytest.mark.parametrize(
    ("only_a", "only_b", "p_value"),
    [(8, 2, 0.109375), (0, 6, 0.03125), (5, 5, 1), (130, 170, 0.02418198247326274), (1, 0, 1)],
)
def test_mcnemar_agrees_with_statsmodels(only_a, only_b, p_value):
    counts = [3, only_a, only_b, 4]
    a, b = np.repeat([1, 1, 0, 0], counts), np.repeat([1, 0, 1, 0], counts)
    test = mk.mcnemar(np.ones(sum(counts)), a, b)
    assert (test.only_a, test.only_b) == (only_a, only_b)
    assert test.difference == pytest.approx(a.mean() - b.mean())
    assert test.p_value == pytest.approx(p_value, rel=1e-12)


def test_mcnemar_agrees_with_counting_the_tosses():
    for only_a, only_b in np.ndindex(25, 25):
        tosses, fewer = only_a + only_b, min(only_a, only_b)
        exact = min(1, 2 * sum(math.comb(tosses, k) for k in range(fewer + 1)) / 2**tosses)
        a, b = (np.repeat(right, [1, only_a, only_b]) for right in ([1, 1, 0], [1, 0, 1]))
        p_value = mk.mcnemar(np.ones(len(a)), a, b).p_value
        assert p_value == (1 if exact == 1 else pytest.approx(exact, rel=1e-12, abs=0))


def test_mcnemar_takes_many_classes_and_ignores_two_different_errors():
    test = mk.mcnemar(list("abca"), list("abbd"), list("acab"))
    assert (test.only_a, test.only_b) == (1, 0)


def test_identical_models_give_p_of_one():
    assert mk.mcnemar([1, 0, 1], [1, 1, 0], [1, 1, 0]).p_value == 1
    assert mk.corrected_t_test([0.7, 0.9], [0.7, 0.9], test_share=0.5).p_value == 1


@pytest.mark.parametrize(
    ("truth", "message", "a"),
    [
        ([1, 0], "looks like scores", [0.9, 0.2]),
        (["y", "n"], "same way", [1, 0]),
        ([1, -1], "same way", [1, 0]),
    ],
)
def test_mcnemar_refuses(truth, message, a):
    with pytest.raises(ValueError, match=message):
        mk.mcnemar(truth, a, truth)


@pytest.mark.parametrize(("folds", "repeats"), [(2, 1), (5, 3), (10, 10)])
def test_the_corrected_test_is_scipys_paired_test_with_a_larger_error(folds, repeats):
    a, b = np.random.default_rng(folds).uniform(0.7, 0.9, (2, folds * repeats))
    plain = stats.ttest_rel(a, b)
    widening = math.sqrt(1 + folds * repeats / (folds - 1))
    test = mk.corrected_t_test(a, b, test_share=1 / folds)
    assert test.t == pytest.approx(plain.statistic / widening)
    assert test.p_value == pytest.approx(2 * stats.t.sf(abs(test.t), plain.df))
    low, high = plain.confidence_interval()
    assert test.high - test.low == pytest.approx((high - low) * widening)
    assert (test.high + test.low) / 2 == pytest.approx(a.mean() - b.mean())


def test_the_same_gap_in_every_fold_has_no_p_value():
    with pytest.warns(mk.UndefinedMeasureWarning, match="every fold"):
        assert math.isnan(mk.corrected_t_test([0.8, 0.9], [0.7, 0.8], test_share=0.5).p_value)


@pytest.mark.parametrize(
    ("scores", "share", "message"),
    [([0.8], 0.2, "two or more"), ([0.8, 0.7], 5, "test_share"), ([0.8, 0.7], 0, "1 / 5")],
)
def test_the_corrected_test_refuses(scores, share, message):
    with pytest.raises(ValueError, match=message):
        mk.corrected_t_test(scores, scores, test_share=share)
