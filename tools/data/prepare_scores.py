"""Rebuild the bundled out-of-fold scores: python -m tools.data.prepare_scores

Lessons and graded answers depend on these files, and fitted models differ in their last digits
between machines. So rebuild them only when the data changes, and then run the whole test suite.
"""

import math
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import KFold, StratifiedKFold, cross_val_predict, train_test_split
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from mlevalkit import datasets
from mlevalkit.datasets.tables import DATA_FOLDER, SCORED

SEED = 0
FOLDS = 10
TREES = 500
DIGITS = 6


def shorten(probability: float) -> float:
    """Round to six digits of the distance from 0 or 1, so that extreme scores keep their order."""
    distance = min(probability, 1 - probability)
    if distance <= 0:
        return float(round(probability))
    return round(float(probability), DIGITS - 1 - math.floor(math.log10(distance)))


def halves(strata: ArrayLike) -> list[str]:
    """Name each row's half, with every stratum shared evenly between the two."""
    rows = np.arange(len(np.asarray(strata)))
    _, test = train_test_split(rows, test_size=0.5, stratify=strata, random_state=SEED)
    return ["test" if in_test else "validation" for in_test in np.isin(rows, test)]


def classifiers() -> dict[str, Any]:
    return {
        "logistic": make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)),
        "forest": RandomForestClassifier(TREES, random_state=SEED),
        "bayes": GaussianNB(),
    }


def classification_scores(name: str) -> pd.DataFrame:
    X, y = datasets.features(name)
    models = classifiers()
    folds = StratifiedKFold(FOLDS, shuffle=True, random_state=SEED)
    table = pd.DataFrame({"part": halves(y), "label": y})
    for column, model in models.items():
        probabilities = cross_val_predict(model, X, y, cv=folds, method="predict_proba")[:, 1]
        table[column] = [shorten(probability) for probability in probabilities]
    if name == "yeast":
        table["site"] = datasets.yeast()["site"]
        # The same folds as above: the rarest site has too few proteins to stratify by.
        table["predicted_site"] = cross_val_predict(
            models["forest"], X, table["site"].to_numpy(), cv=folds.split(X, y)
        )
    return table


def diabetes_predictions() -> pd.DataFrame:
    X, y = datasets.features("diabetes")
    models = {
        "linear": LinearRegression(),
        "forest": RandomForestRegressor(TREES, random_state=SEED),
    }
    folds = KFold(FOLDS, shuffle=True, random_state=SEED)
    table = pd.DataFrame({"part": halves(pd.qcut(y, 4, labels=False))})
    for column, model in models.items():
        table[column] = cross_val_predict(model, X, y, cv=folds).round(3)
    return table


def holdout_scores() -> pd.DataFrame:
    """The loans again, from models that never saw the test half."""
    X, y = datasets.features("german_credit")
    table = pd.DataFrame({"part": halves(y), "label": y})
    known = (table["part"] == "validation").to_numpy()
    folds = StratifiedKFold(FOLDS, shuffle=True, random_state=SEED)
    for column, model in classifiers().items():
        scores = model.fit(X[known], y[known]).predict_proba(X)
        scores[known] = cross_val_predict(
            model, X[known], y[known], cv=folds, method="predict_proba"
        )
        table[column] = [shorten(probability) for probability in scores[:, 1]]
    return table


def main() -> None:
    special = {"diabetes": diabetes_predictions, "german_credit_holdout": holdout_scores}
    for name in SCORED:
        table = special[name]() if name in special else classification_scores(name)
        path = DATA_FOLDER / f"{name}_scores.csv"
        table.to_csv(path, index=False, lineterminator="\n", encoding="utf-8")
        print(f"{path.name}: {len(table):,} rows")


if __name__ == "__main__":
    main()
