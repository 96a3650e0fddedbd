"""Remedies: what it must show as a browser moves it."""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_score, recall_score

import mlevalkit as mk


def tsh_model_with_weight(weight):
    patients = mk.datasets.hypothyroid()
    test = mk.datasets.scores("hypothyroid")["part"] == "test"
    X, y, known = np.log1p(patients[["tsh"]]), patients["label"], patients["tsh"].notna()
    model = LogisticRegression(class_weight={0: 1, 1: weight}).fit(
        X[known & ~test], y[known & ~test]
    )
    truth, flagged = y[known & test], model.predict(X[known & test])
    recall, precision = recall_score(truth, flagged), precision_score(truth, flagged)
    return f"recall {recall:.2f}, precision {precision:.2f}"


def moves():
    return [("remedy", 2, "Weights × 3:"), ("boost", 1, tsh_model_with_weight(5))]


def test_the_bars_agree_with_a_model_that_scikit_learn_weights():
    view = mk.widgets.Remedies()
    view.controls["remedy"].index += 2
    view.set(boost=8)
    recall, precision = (bar.get_width() for bar in view.bars.bars[:2])
    assert f"recall {recall:.2f}, precision {precision:.2f}" == tsh_model_with_weight(8)
