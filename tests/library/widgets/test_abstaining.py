"""Abstaining: what it must show as a browser moves it, and what it draws."""

import pytest
from scipy.special import softmax
from sklearn.metrics import log_loss

import mlevalkit as mk
from mlevalkit import widgets


def satellite_at(temperature, least):
    patches = mk.datasets.landsat().query("part == 'validation'")
    table = patches.iloc[:, 2:]
    scaled = softmax(table.transform("log") / temperature, axis=1)
    answered = (scaled.max(axis=1) >= least).mean()
    return f"log loss {log_loss(patches.label, scaled):.3f}. It answers {answered:.1%}"


def moves():
    return [("temperature", 3, satellite_at(3, 0)), ("confidence", 5, satellite_at(3, 0.9))]


def test_the_dot_marks_the_error_among_the_answered():
    patches = mk.datasets.landsat().query("part == 'validation'")
    table = patches.iloc[:, 2:]
    answered = table.max(axis=1) >= 0.95
    error = (table.idxmax(axis=1) != patches.label)[answered].mean()
    view = widgets.Abstaining()
    view.frame(confidence=0.95)
    assert view.dot.get_xydata()[0] == pytest.approx([answered.mean(), error])
