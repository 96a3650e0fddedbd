"""How far people who label the same cases agree, beyond what chance would give."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from mlevalkit.measures.labels import distinct, listing, refuse_scores
from mlevalkit.support.inputs import Array, columns
from mlevalkit.support.undefined import ratio

ONE_LABEL = "Every rating is the same label, and chance agreement is 1"


def cohen_kappa(a: ArrayLike, b: ArrayLike) -> float:
    """Share of the way from chance agreement to full agreement, for two raters.

    a, b: each rater's label for each case.

    >>> cohen_kappa([1, 1, 0, 0], [1, 0, 0, 0])
    0.5
    """
    first, second = columns(a=a, b=b)
    labels = _labels([first, second])
    observed = np.mean(first == second)
    chance = sum(np.mean(first == label) * np.mean(second == label) for label in labels)
    return ratio(observed - chance, 1 - chance, undefined=ONE_LABEL)


def fleiss_kappa(ratings: ArrayLike) -> float:
    """Kappa for two or more ratings of each case. The raters may differ from case to case.

    ratings: labels, with a row for each case and a column for each rating. They are not counts.

    >>> round(fleiss_kappa([[1, 1, 1], [1, 0, 0], [0, 0, 0], [1, 1, 0]]), 3)
    0.333
    """
    table = np.asarray(ratings, dtype=object)
    if table.ndim != 2 or table.shape[1] < 2:
        raise ValueError("ratings needs a row for each case, all of one length, 2 or more.")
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
                "One is text and the other numbers: write both in the same way."
            )
    return list(dict.fromkeys(label for labels in used for label in labels))
