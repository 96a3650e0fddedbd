"""Methods for class imbalance that change the training data. Never apply them to test data."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from mlevalkit.measures.labels import distinct, is_label, refuse_scores
from mlevalkit.support.inputs import Array, brief, check_same_order, column, number


def features_and_labels(X: Any, y: ArrayLike) -> Array:
    """Check that `X` has a row for each label, and return the labels."""
    labels = column(y, "y")
    rows = X.shape[0] if hasattr(X, "shape") else len(X)
    if rows != len(labels):
        raise ValueError(f"X has {rows} rows and y has {len(labels)}. Give one label per row.")
    check_same_order(X=X, y=y)
    return labels


def take(data: Any, rows: Array) -> Any:
    """Those rows of a list, an array, a pandas object or a sparse matrix."""
    if hasattr(data, "iloc"):
        return data.iloc[rows]
    if hasattr(data, "tocsr"):
        return data.tocsr()[rows]
    return data[rows] if hasattr(data, "shape") else [data[row] for row in rows]


def rows_by_class(labels: Array) -> list[Array]:
    """The row numbers of each class."""
    classes = distinct(labels)
    refuse_scores(classes, "y")
    if len(classes) < 2:
        raise ValueError(
            f"y holds only the label {brief(classes[0])}. Balancing needs two classes."
        )
    return [np.flatnonzero(is_label(labels, label)) for label in classes]


def balanced_weights(y: ArrayLike) -> Array:
    """A weight for each row, with mean 1, that gives every class the same total.

    y: the true label of each case.

    >>> balanced_weights([1, 0, 0, 0, 0]).tolist()
    [2.5, 0.625, 0.625, 0.625, 0.625]
    """
    labels = column(y, "y")
    classes, weights = rows_by_class(labels), np.empty(len(labels))
    for rows in classes:
        weights[rows] = len(labels) / (len(classes) * len(rows))
    return weights


@dataclass(frozen=True, kw_only=True)
class Resampler:
    """`ratio` is the size to reach for the smallest class, as a share of the largest's.

    `seed` fixes the random choices.
    """

    ratio: float = 1.0
    seed: int | None = 0

    def __post_init__(self) -> None:
        if not number(self.ratio, "ratio", high=1):
            raise ValueError("ratio must be above 0. Use 1 for classes of equal size.")

    def __sklearn_clone__(self) -> Self:
        return self  # immutable, so a pipeline can share it

    def _shortfalls(self, classes: list[Array]) -> list[tuple[Array, int]]:
        wanted = round(self.ratio * max(map(len, classes)))
        return [(rows, wanted - len(rows)) for rows in classes if len(rows) < wanted]


class Undersampler(Resampler):
    """Drop rows of the larger classes at random.

    ratio: the size to reach for the smallest class, as a share of the largest's.
    seed: fixes the random choices.
    """

    def fit_resample(self, X: Any, y: ArrayLike) -> tuple[Any, Any]:
        """A smaller `X` and `y`, with the rows in their old order."""
        classes, rng = rows_by_class(features_and_labels(X, y)), np.random.default_rng(self.seed)
        most = round(min(map(len, classes)) / self.ratio)
        kept = np.sort(np.concatenate([rng.permutation(rows)[:most] for rows in classes]))
        return take(X, kept), take(y, kept)


class Oversampler(Resampler):
    """Repeat rows of the smaller classes at random.

    ratio: the size to reach for the smallest class, as a share of the largest's.
    seed: fixes the random choices.
    """

    def fit_resample(self, X: Any, y: ArrayLike) -> tuple[Any, Any]:
        """All of `X` and `y`, followed by the copies."""
        labels, rng = features_and_labels(X, y), np.random.default_rng(self.seed)
        copies = [rng.choice(rows, n) for rows, n in self._shortfalls(rows_by_class(labels))]
        rows = np.concatenate([np.arange(len(labels)), *copies])
        return take(X, rows), take(y, rows)


@dataclass(frozen=True, kw_only=True)
class Smote(Resampler):
    """Make synthetic cases between a rare case and one of its nearest neighbours in its class.

    Chawla, Bowyer, Hall and Kegelmeyer, 2002. Distances need numeric features on similar scales.
    There is no line between two categories, so in a DataFrame's columns of categories, text or
    booleans a new case takes the values of whichever end it is nearer to.

    ratio: the size to reach for the smallest class, as a share of the largest's.
    seed: fixes the random choices.
    neighbours: how many of a case's nearest neighbours the line may lead to.
    """

    neighbours: int = 5

    def __post_init__(self) -> None:
        super().__post_init__()
        number(self.neighbours, "neighbours", low=1)

    def fit_resample(self, X: Any, y: ArrayLike) -> tuple[Any, Any]:
        """All of `X` and `y`, followed by the synthetic cases."""
        from scipy import sparse
        from sklearn.neighbors import NearestNeighbors

        labels, rng = features_and_labels(X, y), np.random.default_rng(self.seed)
        points, amounts = _coordinates(X)
        every_row = np.arange(len(labels))
        blocks, sources, nearer = [points], [every_row], [every_row]
        for rows, needed in self._shortfalls(rows_by_class(labels)):
            if len(rows) <= self.neighbours:
                raise ValueError(
                    f"A class has {len(rows)} cases, too few for {self.neighbours} neighbours "
                    "each. Lower neighbours=, or use Oversampler."
                )
            search = NearestNeighbors(n_neighbors=self.neighbours).fit(points[rows])
            nearest = search.kneighbors(return_distance=False)
            picked = rng.integers(len(rows), size=needed)
            start = rows[picked]
            end = rows[nearest[picked, rng.integers(self.neighbours, size=needed)]]
            how_far = rng.random(needed)
            blocks.append(points[start] + sparse.diags(how_far) @ (points[end] - points[start]))
            sources.append(start)
            nearer.append(np.where(how_far < 0.5, start, end))
        grown = sparse.vstack(blocks) if sparse.issparse(points) else np.vstack(blocks)
        rows = np.concatenate(sources)
        if not hasattr(X, "iloc"):
            return grown, take(y, rows)
        frame = take(X, np.concatenate(nearer)).set_axis(X.index[rows])
        for at, place in enumerate(amounts):
            frame.isetitem(place, grown[:, at])
        return frame, take(y, rows)


def _coordinates(X: Any) -> tuple[Any, list[int]]:
    """`X` as numbers, and which of a DataFrame's columns hold amounts, not categories.

    The amounts come first. Then come 0/1 columns, which set unlike categories apart.
    """
    from sklearn.preprocessing import OneHotEncoder
    from sklearn.utils import check_array

    amounts = []
    if hasattr(X, "columns") and hasattr(X, "iloc"):
        is_category = np.array([dtype.kind in "bO" for dtype in X.infer_objects().dtypes])
        amounts = np.flatnonzero(~is_category).tolist()
        if is_category.any():
            codes = [values.factorize()[0] for _, values in X.loc[:, is_category].items()]
            encoder = OneHotEncoder(drop="if_binary", sparse_output=False)
            marks = encoder.fit_transform(np.column_stack(codes))
            X = np.hstack([X.iloc[:, amounts].to_numpy(np.float64, na_value=np.nan), marks])
    return check_array(X, accept_sparse="csr", dtype=np.float64, input_name="X"), amounts
