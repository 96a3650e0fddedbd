"""What the same classifier gives when positives are rarer or more common."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlevalkit.measures.binary import Confusion
from mlevalkit.measures.labels import choose_classes, is_label
from mlevalkit.support.inputs import Array, columns, number, shares
from mlevalkit.support.undefined import no_value


def precision_at(prevalence: ArrayLike, tpr: ArrayLike, fpr: ArrayLike) -> Any:
    """Bayes' rule: the precision at a given prevalence. It is an array if any input is one.

    prevalence: the share of cases that are positive.
    tpr, fpr: the classifier's true and false positive rates.

    >>> round(precision_at(0.001, tpr=0.9, fpr=0.01), 5)
    0.08264
    """
    positives = shares(prevalence, "prevalence")
    true_alarms = shares(tpr, "tpr") * positives
    alarms = true_alarms + shares(fpr, "fpr") * (1 - positives)
    if not alarms.all():
        no_value("Nothing is predicted positive at these rates")
    with np.errstate(invalid="ignore"):
        precision = true_alarms / alarms
    return precision if precision.ndim else float(precision)


def expected_confusion(prevalence: float, tpr: float, fpr: float, cases: float = 1) -> Confusion:
    """The four cells to expect in a test set with this number of `cases`.

    prevalence: the share of cases that are positive.
    tpr, fpr: the classifier's true and false positive rates.

    >>> expected_confusion(0.01, tpr=0.9, fpr=0.1, cases=1000)
    Confusion(tp=9, fn=1, fp=99, tn=891)
    """
    positives = number(cases, "cases") * number(prevalence, "prevalence", high=1)
    negatives = cases - positives
    tp, fp = number(tpr, "tpr", high=1) * positives, number(fpr, "fpr", high=1) * negatives
    return Confusion(tp=tp, fn=positives - tp, fp=fp, tn=negatives - fp)


def prevalence_weights(y_true: ArrayLike, prevalence: float, positive: Any = None) -> Array:
    """Weights, with mean 1, under which the positives make up `prevalence` of the cases.

    y_true: the true label of each case.
    positive: the positive label. Not needed for 0/1, −1/+1 or False/True.

    >>> prevalence_weights([1, 1, 0, 0], 0.25).tolist()
    [0.5, 0.5, 1.5, 1.5]
    """
    (truth,) = columns(y_true=y_true)
    is_positive = is_label(truth, choose_classes(positive, y_true=truth)[0])
    wanted, seen = number(prevalence, "prevalence", high=1), is_positive.mean()
    if seen in (0, 1):
        raise ValueError(f"y_true has no {'negative' if seen else 'positive'} case to reweight.")
    return np.asarray(np.where(is_positive, wanted / seen, (1 - wanted) / (1 - seen)))
