"""How well probabilities for many classes rank: the classes of a case, or the cases of a class."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlevalkit.measures.areas import auroc
from mlevalkit.measures.labels import listing
from mlevalkit.measures.probabilities import class_probabilities, in_columns, row_sums
from mlevalkit.support.inputs import whole
from mlevalkit.support.undefined import no_value


def top_k_accuracy(
    y_true: ArrayLike, probabilities: ArrayLike, k: int, classes: Iterable[Any] | None = None
) -> float:
    """Share of cases whose true class is among the `k` most probable. Ties share the credit.

    y_true: the true label of each case.
    probabilities: a row for each case and a column for each class.
    classes: each column's label. By default a DataFrame's headings, or the sorted labels.

    >>> top_k_accuracy(["a", "c"], [[0.3, 0.6, 0.1], [0.5, 0.3, 0.2]], k=2, classes="abc")
    0.5
    """
    true_class, table, _ = class_probabilities(y_true, probabilities, classes)
    given_to_truth = in_columns(table, true_class)[:, None]
    places_left = whole(k, "k", least=1) - row_sums(table > given_to_truth)
    tied = row_sums(table == given_to_truth)
    return float(np.clip(places_left / tied, 0, 1).mean())


def multiclass_auroc(
    y_true: ArrayLike, probabilities: ArrayLike, classes: Iterable[Any] | None = None
) -> float:
    """Mean, over the classes, of the AUROC of that class against the rest.

    y_true: the true label of each case.
    probabilities: a row for each case and a column for each class.
    classes: each column's label. By default a DataFrame's headings, or the sorted labels.

    >>> multiclass_auroc([0, 1, 2], [[0.5, 0.3, 0.2], [0.6, 0.3, 0.1], [0.2, 0.3, 0.5]])
    0.6666666666666666
    """
    true_class, table, names = class_probabilities(y_true, probabilities, classes)
    cases = np.bincount(true_class, minlength=len(names))
    if absent := [name for name, count in zip(names, cases, strict=True) if not count]:
        return no_value(f"y_true has no case of {listing(absent)} to rank")
    per_class = [auroc(true_class == at, table[:, at]) for at in range(len(names))]
    return sum(per_class) / len(per_class)
