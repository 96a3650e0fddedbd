"""Prevalence: what it must show as a browser moves it, and what it draws."""

import numpy as np

from mlevalkit import widgets


def moves():
    return [("prevalence", 3, "precision is 0.476"), ("prevalence", -4, "is 0.083")]


def test_the_crowd_has_the_right_number_of_each_kind():
    view = widgets.Prevalence()
    view.frame(prevalence=0.2, tpr=0.7, fpr=0.05)
    rows = {cell: np.reshape(line.get_xdata(), (-1, 3)) for cell, line in view.people.items()}
    drawn = {cell: np.ceil(row[:, 1] - row[:, 0]).sum() for cell, row in rows.items()}
    assert drawn == {"tp": 140, "fp": 40, "fn": 60, "tn": 760}
    frame = view.pen.get_bbox()
    inside = {
        cell: set(np.reshape(line.get_ydata(), (-1, 3))[:, 0] < frame.y1)
        for cell, line in view.people.items()
    }
    assert inside == {"tp": {True}, "fp": {True}, "fn": {False}, "tn": {False}}
