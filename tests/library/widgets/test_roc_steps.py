"""RocSteps: what it must show as a browser moves it, and what it draws."""

from mlevalkit import widgets


def moves():
    return [("step", 5, "0.65 and above: TPR 4/5 = 0.80, FPR 1/5 = 0.20")]


def test_the_matrix_and_the_staircase_follow_the_threshold():
    view = widgets.RocSteps()
    assert view.frame().readout.startswith("Flag nobody")
    view.frame(step=3)
    counts = {cell: text.get_text() for cell, (_, text) in view.cells.cells.items()}
    assert counts == {"tp": "2", "fn": "3", "fp": "1", "tn": "4"}
    assert view.path.get_xydata().tolist() == [[0, 0], [0, 0.2], [0, 0.4], [0.2, 0.4]]
