"""Folds: what it must show as a browser moves it, and what it draws."""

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
