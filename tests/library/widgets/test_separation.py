"""Separation: what it must show as a browser moves it, and what it draws."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from mlevalkit import widgets


def moves():
    return [("gap", -2, "AUROC is 0.50"), ("gap", 10, "AUROC is 1.00")]


@pytest.mark.parametrize("gap", [-1, 0.5, 2])
def test_the_curve_is_that_of_the_marks(gap):
    view = widgets.Separation()
    view.frame(gap=gap)
    scores = [*view.marks[True].get_xdata(), *view.marks[False].get_xdata()]
    fpr, tpr = view.path.get_data()
    assert np.trapezoid(tpr, fpr) == pytest.approx(roc_auc_score([1] * 40 + [0] * 40, scores))
