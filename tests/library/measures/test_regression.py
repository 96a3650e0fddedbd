import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy.stats import pearsonr
from sklearn import metrics

import mlevalkit as mk


@pytest.mark.parametrize("seed", range(20))
def test_agrees_with_scikit_learn_and_scipy(seed):
    rng = np.random.default_rng(seed)
    truth = rng.normal(50, 10, rng.integers(2, 60))
    predicted = truth + rng.normal(seed - 10, 5, len(truth))
    errors = mk.regression_errors(truth, predicted)
    r2, mae = metrics.r2_score(truth, predicted), metrics.mean_absolute_error(truth, predicted)
    expected = {
        "mse": metrics.mean_squared_error(truth, predicted),
        "rmse": metrics.root_mean_squared_error(truth, predicted),
        "mae": mae,
        "rse": 1 - r2,
        "rrse": math.sqrt(1 - r2),
        "rae": mae / metrics.mean_absolute_error(truth, np.full(len(truth), truth.mean())),
        "correlation": pearsonr(truth, predicted).statistic,
    }
    assert errors.summary() == pytest.approx(expected, rel=1e-12)
    assert errors.r2 == pytest.approx(r2, rel=1e-12)
    assert {type(value) for value in errors.summary().values()} == {float}


@pytest.mark.parametrize(("baseline", "rse", "rae"), [(0, 5 / 14, 3 / 6), (-1, 5 / 29, 3 / 9)])
def test_a_given_baseline_replaces_the_mean(baseline, rse, rae):
    errors = mk.regression_errors([1, 2, 3], [2, 2, 5], baseline=baseline)
    assert (errors.rse, errors.rae) == pytest.approx((rse, rae))


@pytest.mark.parametrize("measure", ["rse", "rrse", "rae", "r2", "correlation"])
def test_a_constant_target_gives_nan_and_a_reason(measure):
    # The mean of three 0.1s is not 0.1 in floating point.
    errors = mk.regression_errors([0.1] * 3, [0.1, 0.2, 0.3])
    with pytest.warns(mk.UndefinedMeasureWarning, match="target is constant") as caught:
        assert math.isnan(getattr(errors, measure))
    assert len(caught) == 1
    assert errors.mae == pytest.approx(0.1)


def test_a_constant_target_can_be_compared_with_another_baseline():
    assert mk.regression_errors([5, 5], [4, 6], baseline=3).rse == 0.25


def test_a_constant_prediction_has_no_correlation():
    with pytest.warns(mk.UndefinedMeasureWarning, match="prediction is constant"):
        assert math.isnan(mk.regression_errors([1, 2, 3], [0.1] * 3).correlation)


def test_small_errors_in_large_values_keep_their_digits():
    rng = np.random.default_rng(0)
    truth = 1e9 + rng.normal(0, 1e-3, 50)
    predicted = truth + rng.normal(0, 1e-3, 50)
    y, p = (np.array([Fraction(value) for value in values]) for values in (truth, predicted))
    dy, dp = y - y.sum() / 50, p - p.sum() / 50
    errors = mk.regression_errors(truth, predicted)
    assert errors.rse == pytest.approx(float(sum((y - p) ** 2) / sum(dy**2)), rel=1e-12)
    assert errors.rae == pytest.approx(float(sum(abs(y - p)) / sum(abs(dy))), rel=1e-12)
    exact = float(sum(dy * dp)) / math.sqrt(sum(dy**2) * sum(dp**2))
    assert errors.correlation == pytest.approx(exact, rel=1e-12)


@pytest.mark.parametrize("dtype", [np.uint8, np.int8, np.float16])
def test_small_types_do_not_overflow(dtype):
    assert mk.regression_errors(np.array([0, 120], dtype), np.array([120, 0], dtype)).mse == 14400


def test_the_inputs_stay_the_callers():
    truth = np.array([1.0, 2.0])
    errors = mk.regression_errors(truth, [1, 2])
    truth[0] = 100
    assert errors.mse == 0


@pytest.mark.parametrize(
    ("truth", "predicted", "message"),
    [
        ([1, 2], [1, math.inf], "y_pred has 1 infinite value, the first at position 1"),
        ([1, None], [1, 2], "missing"),
        ([1, 2], [1], "Unequal lengths"),
        (["a", "b"], [1, 2], "non-numeric"),
        (pd.Series([1, 2]), pd.Series([1, 2], [1, 0]), "paired wrongly"),
    ],
)
def test_bad_input(truth, predicted, message):
    with pytest.raises(ValueError, match=message):
        mk.regression_errors(truth, predicted)
