"""Inter-annotator agreement: how much more often raters agree than they would by chance."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike

from mlevalkit.measures.intervals import Interval, t_value
from mlevalkit.measures.labels import distinct, listing, refuse_scores
from mlevalkit.measures.multiclass import MOST_CLASSES
from mlevalkit.measures.subjects import Subjects, linear_mean
from mlevalkit.support.inputs import Array, columns
from mlevalkit.support.undefined import ratio

ONE_LABEL = "Every rating is the same label, and chance agreement is 1"


def cohen_kappa(a: ArrayLike, b: ArrayLike) -> float:
    """Agreement between two raters, on a scale where chance agreement is 0 and full is 1.

    a, b: each rater's label for each case.

    >>> cohen_kappa([1, 1, 0, 0], [1, 0, 0, 0])
    0.5
    """
    first, second = columns(a=a, b=b)
    labels = _labels([first, second])
    observed = np.mean(first == second)
    chance = sum(np.mean(first == label) * np.mean(second == label) for label in labels)
    return ratio(observed - chance, 1 - chance, undefined=ONE_LABEL)


def kappa_interval(
    a: ArrayLike, b: ArrayLike, level: float = 0.95, groups: ArrayLike | None = None
) -> Interval:
    """Cohen's kappa with a confidence interval, from Fleiss, Cohen and Everitt's variance.

    a, b: each rater's label for each case.
    level: the confidence level.
    groups: each row's subject, if a subject can have several rows.

    >>> round(kappa_interval([1, 1, 0, 0] * 25, [1, 0, 0, 0] * 25).low, 2)
    0.33
    """
    estimate, method = cohen_kappa(a, b), "adjusted Wald"
    if math.isnan(estimate):
        return Interval(estimate, math.nan, math.nan, level, method)
    rows, cols = np.split(Subjects.named(np.concatenate(columns(a=a, b=b))).codes, 2)
    size = int(max(rows.max(), cols.max())) + 1
    if size > MOST_CLASSES:
        raise ValueError(f"{size} labels are too many for a table. Are these scores or ids?")
    subjects = None if groups is None else Subjects.named(columns(a=a, groups=groups)[1])
    cases = subjects.count if subjects else len(rows)
    # Spread four more cases over the table, so that a rare kind of disagreement has a margin.
    added = 4 * len(rows) / cases / size**2
    counts = np.bincount(rows * size + cols, minlength=size**2).reshape(size, size) + added
    table = counts / counts.sum()
    in_a, in_b = table.sum(axis=1), table.sum(axis=0)
    chance = in_a @ in_b
    kappa = (table.trace() - chance) / (1 - chance)

    influence = (np.eye(size) - (1 - kappa) * (in_b[:, None] + in_a)) / (1 - chance)  # of each cell
    influence -= (table * influence).sum()
    variance = (table * influence**2).sum() / counts.sum()
    if subjects:
        variance *= subjects.design_effect(linear_mean(influence[rows, cols])[1])
        method += ", by subject"
    margin = t_value(level, cases) * math.sqrt(variance)
    low, high = np.clip([kappa - margin, kappa + margin], -1, 1).tolist()
    return Interval(estimate, min(low, estimate), max(high, estimate), level, method)


def fleiss_kappa(ratings: ArrayLike) -> float:
    """Kappa for two or more ratings of each case. The raters may differ from case to case.

    ratings: labels, with a row for each case and a column for each rating. They are not counts.

    >>> round(fleiss_kappa([[1, 1, 1], [1, 0, 0], [0, 0, 0], [1, 1, 0]]), 3)
    0.333
    """
    table = np.asarray(ratings, dtype=object)
    if table.ndim != 2 or table.shape[1] < 2:
        raise ValueError(
            "ratings needs a row for each case. Give every row the same number of ratings, 2 or "
            "more."
        )
    labels = _labels(columns(**{f"rating {at}": each for at, each in enumerate(table.T)}))
    cases, raters = table.shape
    votes = np.column_stack([(table == label).sum(axis=1, dtype=float) for label in labels])

    observed = (votes * (votes - 1)).sum() / (cases * raters * (raters - 1))  # pairs that agree
    chance = ((votes.sum(axis=0) / table.size) ** 2).sum()
    return ratio(observed - chance, 1 - chance, undefined=ONE_LABEL)


def _labels(raters: list[Array]) -> list[object]:
    used = [distinct(each) for each in raters]
    for labels in used:
        refuse_scores(labels, "y_pred", shown="A column of ratings")
        if isinstance(labels[0], str) != isinstance(used[0][0], str):
            raise ValueError(
                f"One rater gives {listing(used[0])}, and another {listing(labels)}. "
                "One is text and the other is numbers. Write both in the same way."
            )
    return list(dict.fromkeys(label for labels in used for label in labels))
