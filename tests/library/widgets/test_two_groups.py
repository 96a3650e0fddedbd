"""TwoGroups: what it must show as a browser moves it, and what it draws."""

import pytest
from sklearn import metrics
from sklearn.metrics import recall_score

import mlevalkit as mk
from mlevalkit import widgets


def tpr_of(sex, threshold):
    people = mk.datasets.census().query("part == 'validation' and sex == @sex")
    return f"{recall_score(people.label, people.score >= threshold):.2f}"


def moves():
    return [
        ("women", -4, f"TPR {tpr_of('female', 0.3)} and {tpr_of('male', 0.5)}"),
        ("men", 3, f"TPR {tpr_of('female', 0.3)} and {tpr_of('male', 0.65)}"),
    ]


def test_each_group_gets_its_own_threshold():
    women = mk.datasets.census().query("part == 'validation' and sex == 'female'")
    y, flagged = women.label, women.score >= 0.2
    view = widgets.TwoGroups()
    view.frame(women=0.2, men=0.9)
    recall, precision = metrics.recall_score(y, flagged), metrics.precision_score(y, flagged)
    expected = [flagged.mean(), recall, flagged[y == 0].mean(), precision]
    assert view.women.get_xdata() == pytest.approx(expected)
    assert view.points[0].get_xydata()[0] == pytest.approx([expected[2], recall])
