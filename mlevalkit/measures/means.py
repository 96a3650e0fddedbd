"""Three ways to average precision and recall, and the weighted one that is F-beta."""

from __future__ import annotations

import math

from mlevalkit.support.inputs import number


def arithmetic_mean(a: float, b: float) -> float:
    """Half the sum of `a` and `b`."""
    return (number(a, "a") + number(b, "b")) / 2


def geometric_mean(a: float, b: float) -> float:
    """The square root of the product of `a` and `b`."""
    return math.sqrt(number(a, "a") * number(b, "b"))


def harmonic_mean(a: float, b: float, alpha: float = 0.5) -> float:
    """One over the mean of 1/a and 1/b, with weight `alpha` on the first.

    It tends to 0 as either does, so a 0 that has any weight gives 0.

    >>> harmonic_mean(0.25, 1.0)
    0.4
    """
    alpha = number(alpha, "alpha", high=1)
    weighted = [(alpha, number(a, "a")), (1 - alpha, number(b, "b"))]
    if any(weight and not value for weight, value in weighted):
        return 0.0
    return 1 / sum(weight / value for weight, value in weighted if weight)


def f_beta(precision: float, recall: float, beta: float = 1) -> float:
    """The harmonic mean with weight 1 / (1 + beta²) on precision: above 1, recall weighs more.

    precision, recall: each from 0 to 1.
    beta: recall gets beta² times the weight of precision.

    >>> round(f_beta(precision=0.5, recall=1.0, beta=2), 3)
    0.833
    """
    alpha = 1 / (1 + number(beta, "beta") ** 2)
    return harmonic_mean(
        number(precision, "precision", high=1), number(recall, "recall", high=1), alpha
    )
