"""Folds: what it must show as a browser moves it, and what it draws."""

import pytest
from sklearn.linear_model import LogisticRegression

from mlevalkit import widgets


def moves():
    return [
        ("deal", 1, "Fold 1 of 5 tests 8 patients, 2 malignant"),
        ("k", 2, "Fold 1 of 10 tests 4 patients, 1 malignant"),
    ]


def test_there_are_as_many_rounds_as_folds():
    view = widgets.Folds()
    view.set(k=10, turn=7)
    view.set(k=2)
    assert [name for name, _ in view.controls["turn"].options] == ["1", "2"]
    assert view.readout.startswith("Fold 2 of 2")
    assert view.frame(turn=7).readout.startswith("There is no round 7. Fold 2 of 2")


def test_each_round_shows_the_model_that_its_training_rows_give():
    view = widgets.Folds()
    for turn in (1, 4):
        view.frame(turn=turn)
        shown = [point for line in view.trained.values() for point in line.get_xydata()]
        assert len(shown) == 32
        model = LogisticRegression().fit([[x] for x, _ in shown], [y for _, y in shown])
        across, up = view.model.get_data()
        assert up == pytest.approx(model.predict_proba(across[:, None])[:, 1], abs=0.002)
