"""The data sets as arrays that a model can be fitted to."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlevalkit.datasets import tables

LOADERS = {
    "hypothyroid": tables.hypothyroid,
    "yeast": tables.yeast,
    "german_credit": tables.german_credit,
    "breast_cancer": tables.breast_cancer,
    "vowel": tables.vowel,
    "diabetes": tables.diabetes,
}
NOT_FEATURES = ["label", "progression", "site", "speaker"]
LONG_TAILED = ["tsh", "t3", "tt4", "t4u", "fti", "tbg", "amount"]


def features(name: str) -> tuple[NDArray[np.float64], NDArray[Any]]:
    """`(X, y)` for scikit-learn: all numbers, none missing, rows in the table's order.

    Text becomes one 0/1 column for each value, and thyroid tests and loan amounts become
    log(1 + x). A missing number becomes 0, and a 0/1 column records that it was missing.
    No row's numbers depend on another's, so nothing leaks across a split. For that reason X is
    not scaled: put a `StandardScaler` in the pipeline of a model that needs one.

    >>> X, y = features("yeast")
    >>> X.shape, int(y.sum())
    ((1462, 8), 35)
    """
    tables.check_name(name, LOADERS)
    table = LOADERS[name]()
    y = table["progression" if name == "diabetes" else "label"]
    X = table.drop(columns=NOT_FEATURES, errors="ignore")
    for column in X.select_dtypes("number").columns:
        if column in LONG_TAILED:
            X[column] = np.log1p(X[column])
        if X[column].isna().any():
            X[f"{column}_missing"] = X[column].isna()
    X = pd.get_dummies(X).fillna(0)
    return np.array(X, dtype=np.float64, order="C"), y.to_numpy(copy=True)
