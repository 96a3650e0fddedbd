"""Is the difference between two models significant? Three paired, two-sided tests of A minus B."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlevalkit.measures.delong import pairs_in_order, variance_of_mean
from mlevalkit.measures.intervals import tail, z_value
from mlevalkit.measures.labels import distinct, listing, refuse_scores
from mlevalkit.measures.ranking import scored_cases
from mlevalkit.support.inputs import columns, finite, number
from mlevalkit.support.result import Result
from mlevalkit.support.undefined import no_value


@dataclass(frozen=True, repr=False)
class AurocComparison(Result):
    """A's AUROC minus B's, with its confidence interval and DeLong's test."""

    difference: float
    low: float
    high: float
    z: float
    p_value: float


@dataclass(frozen=True, repr=False)
class McNemarTest(Result):
    """A's accuracy minus B's, and the numbers of cases that only one of them gets right."""

    difference: float
    only_a: int
    only_b: int
    p_value: float


@dataclass(frozen=True, repr=False)
class FoldComparison(Result):
    """The mean over folds of A's score minus B's, with the corrected interval and t-test."""

    difference: float
    low: float
    high: float
    t: float
    p_value: float


def compare_auroc(
    y_true: ArrayLike,
    score_a: ArrayLike,
    score_b: ArrayLike,
    positive: Any = None,
    level: float = 0.95,
    method: str = "t",
) -> AurocComparison:
    """DeLong's test of two models' scores for the same cases.

    y_true, positive: as for `auroc`.
    score_a, score_b: each model's score for each case.
    level: the confidence level of the interval for the difference.
    method: "t" allows for the standard error being estimated from few cases, as Welch's test
        does. "delong" is the original, with the bell curve, which then gives too small a p-value.

    >>> compare_auroc([1, 1, 0, 0], [4, 2, 3, 1], [40, 20, 30, 10]).p_value
    1.0
    """
    if method not in ("t", "delong"):
        raise ValueError(f"method must be 't' or 'delong', not {method!r}.")
    truth, a, b = columns(y_true=y_true, score_a=score_a, score_b=score_b)
    a_positives, a_negatives = pairs_in_order(scored_cases(truth, a, positive))
    b_positives, b_negatives = pairs_in_order(scored_cases(truth, b, positive))

    # As in auroc_interval, but on each case's difference: what both models find hard cancels.
    of_positives, of_negatives = a_positives - b_positives, a_negatives - b_negatives
    m, n = len(of_positives), len(of_negatives)
    difference = float(of_positives.sum()) / (m * n)
    variances = variance_of_mean(of_positives, n), variance_of_mean(of_negatives, m)
    error = math.sqrt(sum(variances))
    z, critical = _in_standard_errors(difference, error, "case"), z_value(level)
    as_normal, least_reach = abs(z), 0.0
    if method == "t" and error > 0:
        degrees = error**4 / (variances[0] ** 2 / (m - 1) + variances[1] ** 2 / (n - 1))
        # Wallace's formula turns Student's t into a normal z, and back, with no need of SciPy.
        shrink = (8 * degrees + 1) / (8 * degrees + 3)
        as_normal = shrink * math.sqrt(degrees * math.log1p(z**2 / degrees))
        critical = math.sqrt(degrees * math.expm1((critical / shrink) ** 2 / degrees))
        # Near an AUROC of 1, a test set may lack the few hard cases that set two models apart.
        least_reach = math.copysign(z_value(level) ** 2 * (1 / m + 1 / n) / 4, difference)
    limits = np.clip(
        difference + np.array([-critical * error, critical * error, least_reach]), -1, 1
    )
    low, high = float(limits.min()), float(limits.max())
    return AurocComparison(difference, low, high, z, p_value=math.erfc(as_normal / math.sqrt(2)))


def mcnemar(y_true: ArrayLike, pred_a: ArrayLike, pred_b: ArrayLike) -> McNemarTest:
    """McNemar's exact test of two models' predicted labels for the same cases.

    y_true: the true label of each case.
    pred_a, pred_b: each model's predicted label for each case.

    >>> mcnemar([1] * 6, [1] * 6, [0] * 6)
    McNemarTest(difference=1, only_a=6, only_b=0, p_value=0.03125)
    """
    from scipy.special import betainc  # scipy.stats is slow to load, and every report comes here

    truth, a, b = columns(y_true=y_true, pred_a=pred_a, pred_b=pred_b)
    _check_labels(distinct(truth), pred_a=distinct(a), pred_b=distinct(b))
    a_right, b_right = a == truth, b == truth
    only_a, only_b = int((a_right & ~b_right).sum()), int((b_right & ~a_right).sum())
    # Under the null hypothesis, each model is equally likely to win each disagreement.
    fewer, more = sorted([only_a, only_b])
    # betainc is the chance of at most `fewer` heads. No split is more even than a gap of 0 or 1.
    p_value = 2 * float(betainc(more, fewer + 1, 0.5)) if more - fewer > 1 else 1.0
    return McNemarTest((only_a - only_b) / len(truth), only_a, only_b, p_value)


def corrected_t_test(
    scores_a: ArrayLike, scores_b: ArrayLike, *, test_share: float, level: float = 0.95
) -> FoldComparison:
    """Nadeau and Bengio's t-test of two learning algorithms' scores on the same folds.

    scores_a, scores_b: each algorithm's value of a measure, one for each fold.
    test_share: the share of the rows that one fold tests: 1/k for k folds, repeated or not.
    level: the confidence level of the interval for the difference.

    >>> round(corrected_t_test([0.9, 0.8, 0.7], [0.8, 0.8, 0.5], test_share=1 / 3).p_value, 3)
    0.388
    """
    from scipy.stats import t as student

    a, b = columns(scores_a=scores_a, scores_b=scores_b)
    differences = finite(a, "scores_a") - finite(b, "scores_b")
    folds, mean = len(differences), float(differences.mean())
    if folds < 2:
        raise ValueError("There is one score for each model. Give one per fold, for two or more.")
    if number(test_share, "test_share", high=1) in (0, 1):
        raise ValueError("test_share must lie between 0 and 1. For 5 folds it is 1 / 5.")
    # The plain test has only 1 / folds here. The second term is for the shared training rows.
    error = math.sqrt(differences.var(ddof=1) * (1 / folds + test_share / (1 - test_share)))
    if error < 1e-12 * abs(mean):  # only rounding tells the differences apart
        error = 0
    t = _in_standard_errors(mean, error, "fold")
    margin = float(student.isf(tail(level), folds - 1)) * error
    p_value = 2 * float(student.sf(abs(t), folds - 1))
    return FoldComparison(mean, mean - margin, mean + margin, t, p_value)


def _check_labels(classes: list[Any], **predicted: list[Any]) -> None:
    refuse_scores(classes, "y_true")
    for name, labels in predicted.items():
        refuse_scores(labels, "y_pred")
        unknown = set(labels) - set(classes)
        # With many classes a small test set may lack one that a model predicts; with two, not.
        if (len(classes) == 2 and unknown) or (len(classes) > 2 and unknown == set(labels)):
            raise ValueError(
                f"y_true holds {listing(classes)}, but {name} holds {listing(labels)}. "
                "Write the labels in the same way on both sides."
            )


def _in_standard_errors(difference: float, error: float, unit: str) -> float:
    if error:
        return difference / error
    if difference:
        return no_value(f"The difference is the same for every {unit}, and its variance is 0")
    return 0.0
