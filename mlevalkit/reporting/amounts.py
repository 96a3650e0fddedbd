"""The numbers for regression."""

import math

import numpy as np

from mlevalkit.measures.intervals import Interval
from mlevalkit.measures.regression import regression_errors
from mlevalkit.reporting.estimates import Extras, Numbers, bare, bootstrapped, ranged
from mlevalkit.reporting.inputs import Settings
from mlevalkit.support.inputs import Array


def baseline(truth: Array, settings: Settings) -> Numbers:
    """Always predicting the mean of these cases."""
    errors = regression_errors(truth, np.full(len(truth), truth.mean()))
    return {"mean": float(truth.mean()), "rmse": errors.rmse, "mae": errors.mae}


def model(name: str, truth: Array, predicted: Array, settings: Settings, extras: Extras) -> Numbers:
    errors = regression_errors(truth, predicted)
    extras.drawings[name] = {"errors": errors}
    numbers = subgroup(truth, predicted, {})
    if extras.may_bootstrap:
        numbers["rmse"] = bootstrapped(
            lambda *rows: regression_errors(*rows).rmse, truth, predicted
        )
        numbers["mae"] = bootstrapped(lambda *rows: regression_errors(*rows).mae, truth, predicted)
    return numbers | {name: bare(getattr(errors, name)) for name in ("rae", "correlation")}


def subgroup(truth: Array, predicted: Array, model: Numbers) -> Numbers:
    errors = regression_errors(truth, predicted)
    mse, mae = _mean_of(errors.residuals**2), _mean_of(abs(errors.residuals))
    low, high = np.sqrt(np.maximum([mse.low, mse.high], 0)).tolist()
    return {
        "rmse": ranged(Interval(errors.rmse, low, high, mse.level, mse.method)),
        "mae": ranged(Interval(errors.mae, max(mae.low, 0), mae.high, mae.level, mae.method)),
        "mean_residual": ranged(_mean_of(errors.residuals)),
        "r2": bare(errors.r2),
    }


def mae_gap(truth: Array, a: Array, b: Array, level: float) -> Numbers:
    """The paired t-test of each case's absolute error."""
    from scipy.stats import ttest_1samp

    gaps = abs(regression_errors(truth, a).residuals) - abs(regression_errors(truth, b).residuals)
    mean = ranged(_mean_of(gaps, level))
    p_value = float(ttest_1samp(gaps, 0).pvalue) if gaps.any() else 1.0
    numbers = {"difference": mean["estimate"], "low": mean["low"], "high": mean["high"]}
    return {"measure": "mae", "method": "paired t", **numbers, "p_value": p_value}


def _mean_of(values: Array, level: float = 0.95) -> Interval:
    from scipy.stats import ttest_1samp

    low = high = math.nan
    if values.min() < values.max():
        low, high = ttest_1samp(values, 0).confidence_interval(level)
    return Interval(float(values.mean()), float(low), float(high), level, "t")
