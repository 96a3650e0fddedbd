"""Models with a closed form, so that a fitted answer is the same on every machine."""

from typing import Any

import numpy as np

from mlevalkit.support.inputs import Array


def bayes_log_odds(X: Array, y: Array, new: Array) -> Any:
    """Gaussian naive Bayes, with scikit-learn's smoothing of the variances."""

    def log_density(rows: Array) -> Any:
        variance = rows.var(axis=0) + 1e-9 * X.var(axis=0).max()
        terms = np.log(variance) + (new - rows.mean(axis=0)) ** 2 / variance
        return np.log(len(rows)) - terms.sum(axis=1) / 2

    return log_density(X[y == 1]) - log_density(X[y == 0])


def nearer_centre(X: Array, y: Array, new: Array) -> Any:
    """Whether each new row is nearer to the mean of class 1 than to that of class 0."""
    to_0, to_1 = (((new - X[y == label].mean(axis=0)) ** 2).sum(axis=1) for label in (0, 1))
    return to_1 < to_0


def least_squares(X: Array, y: Array, new: Array) -> Any:
    slopes = np.linalg.lstsq(X - X.mean(axis=0), y - y.mean())[0]
    return y.mean() + (new - X.mean(axis=0)) @ slopes
