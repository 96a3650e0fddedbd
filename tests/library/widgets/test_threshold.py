"""Threshold: what it must show as a browser moves it, and what it draws."""

from sklearn.metrics import precision_score, recall_score

import mlevalkit as mk
from mlevalkit import widgets


def credit_at(threshold):
    loans = mk.datasets.scores("german_credit")
    truth, flagged = loans["label"], loans["logistic"] >= threshold
    fpr = flagged[truth == 0].mean()
    return (
        f"recall {recall_score(truth, flagged):.3f}, FPR {fpr:.3f}, "
        f"precision {precision_score(truth, flagged):.3f}"
    )


def moves():
    return [("threshold", -3, credit_at(0.47))]


def test_the_threshold_marks_one_decision_in_every_panel():
    ten = mk.datasets.ten_instances()
    view = widgets.Threshold(ten["label"], ten["score"])
    view.frame(threshold=0.7)
    assert view.on_roc.get_xydata().tolist() == [[0.2, 0.6]]
    assert view.on_pr.get_xydata().tolist() == [[0.6, 0.75]]
    cells = {cell: text.get_text() for cell, (_, text) in view.cells.cells.items()}
    assert cells == {"tp": "3", "fn": "2", "fp": "1", "tn": "4"}
