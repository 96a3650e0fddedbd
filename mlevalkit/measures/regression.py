"""How far predicted numbers are from the true ones."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from mlevalkit.measures.definitions import Measures
from mlevalkit.support.inputs import Array, columns, finite, number
from mlevalkit.support.result import Result
from mlevalkit.support.undefined import no_value, quietly, ratio

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SUMMARY = ("mse", "rmse", "mae", "rse", "rrse", "rae", "correlation")
PERFECT_BASELINE = "The target is constant, and the baseline has no error to compare with"


@dataclass(frozen=True, eq=False, repr=False)
class RegressionErrors(Result):
    """Predictions, the truth, and the constant `baseline` (None: the mean of `y_true`)."""

    MEASURES: ClassVar[Measures] = Measures()

    y_true: Array
    y_pred: Array
    baseline: float | None

    @property
    def residuals(self) -> Array:
        """Truth minus prediction: above 0 where the prediction is too low."""
        return np.asarray(self.y_true - self.y_pred)

    @property
    def baseline_residuals(self) -> Array:
        """The residuals of always predicting the baseline."""
        return _centred(self.y_true) if self.baseline is None else self.y_true - self.baseline

    @property
    @MEASURES.define(
        "MSE", "mean(residual²)", "The mean squared error is {:.4g}.", higher_is_better=False
    )
    def mse(self) -> float:
        """Mean squared error."""
        residuals = self.residuals
        return float(np.mean(np.square(residuals, out=residuals)))

    @property
    @MEASURES.define(
        "RMSE",
        "√MSE",
        "The typical error is {:.4g}, with more weight on large errors.",
        higher_is_better=False,
        headline=True,
        unit="target",
    )
    def rmse(self) -> float:
        """Root mean squared error, in the target's own units."""
        return math.sqrt(self.mse)

    @property
    @MEASURES.define(
        "MAE",
        "mean(|residual|)",
        "The mean size of an error is {:.4g}.",
        higher_is_better=False,
        headline=True,
        unit="target",
    )
    def mae(self) -> float:
        """Mean absolute error, in the target's own units."""
        return float(np.mean(abs(self.residuals)))

    @property
    @MEASURES.define(
        "Mean residual",
        "mean(residual)",
        "Truth minus prediction is {:.4g} on average.",
        higher_is_better=None,
        headline=True,
        unit="target",
    )
    def mean_residual(self) -> float:
        """Mean of truth minus prediction: above 0 where predictions are too low on average."""
        return float(np.mean(self.residuals))

    @property
    @MEASURES.define(
        "Relative squared error",
        "MSE / the baseline's MSE",
        "The squared error is {:.1%} of the baseline's.",
        higher_is_better=False,
    )
    def rse(self) -> float:
        """Relative squared error: our squared error as a share of the baseline's."""
        return ratio(self.mse, np.mean(self.baseline_residuals**2), undefined=PERFECT_BASELINE)

    @property
    @MEASURES.define(
        "Root relative squared error",
        "√RSE",
        "The RMSE is {:.1%} of the baseline's.",
        higher_is_better=False,
    )
    def rrse(self) -> float:
        """Root relative squared error."""
        return math.sqrt(self.rse)

    @property
    @MEASURES.define(
        "R²", "1 − RSE", "The model removes {:.1%} of the baseline's squared error.", headline=True
    )
    def r2(self) -> float:
        """1 − RSE. With the default baseline, this is scikit-learn's R²."""
        return 1 - self.rse

    @property
    @MEASURES.define(
        "Relative absolute error",
        "MAE / the baseline's MAE",
        "The absolute error is {:.1%} of the baseline's.",
        higher_is_better=False,
        headline=True,
    )
    def rae(self) -> float:
        """Relative absolute error: our absolute error as a share of the baseline's."""
        return ratio(self.mae, np.mean(abs(self.baseline_residuals)), undefined=PERFECT_BASELINE)

    @property
    @MEASURES.define(
        "Correlation",
        "covariance / the product of the standard deviations",
        "Truth and prediction correlate at {:.3f}, whatever their offset or scale.",
        headline=True,
    )
    def correlation(self) -> float:
        """Pearson's correlation: how close truth and prediction lie to some straight line."""
        truth, predicted = _centred(self.y_true), _centred(self.y_pred)
        spread = np.linalg.norm(truth) * np.linalg.norm(predicted)
        if not spread:
            constant = "prediction" if truth.any() else "target"
            return no_value(f"The {constant} is constant, and has no correlation")
        return float(np.clip(truth @ predicted / spread, -1, 1))

    def plot(self, ax: Axes | None = None, kind: str = "residuals") -> Axes:
        """Draw a dot for each case on `ax`, or on a new figure.

        kind: what is plotted against the prediction, the "residuals" or the "truth".
        """
        return self._draw(ax, kind=kind)

    def summary(self) -> dict[str, Any]:
        with quietly():
            return {name: getattr(self, name) for name in SUMMARY}


def regression_errors(
    y_true: ArrayLike, y_pred: ArrayLike, baseline: float | None = None
) -> RegressionErrors:
    """Measures of predicted numbers, all made from the residuals, y_true − y_pred.

    y_true: the true number for each case.
    y_pred: the predicted number for each case.
    baseline: the constant prediction that the relative measures compare with, such as the
        training set's mean. By default, the mean of `y_true`.

    Each formula is a property of the result: see `mk.RegressionErrors??`.

    >>> errors = regression_errors([10, 20, 30, 40], [13, 20, 26, 40])
    >>> errors.rmse, errors.mae, errors.rse
    (2.5, 1.75, 0.05)
    """
    truth, predicted = columns(y_true=y_true, y_pred=y_pred)
    if baseline is not None:
        baseline = float(number(baseline, "baseline", low=-math.inf))
    return RegressionErrors(finite(truth, "y_true"), finite(predicted, "y_pred"), baseline)


def _centred(values: Array) -> Array:
    # Shifting first keeps the small digits of values near 1e9, and makes a constant exactly 0.
    shifted = values - values[0]
    return np.asarray(shifted - shifted.mean())
