"""FourCells: what it must show as a browser moves it, and what it draws."""

import pytest

from mlevalkit import widgets


def moves():
    return [
        ("tp", 2, f"TP 40, FN 20, FP 10, TN 140: accuracy {180 / 210:.3f}, recall 0.667"),
        ("fp", -2, "specificity 1.000, precision 1.000"),
    ]


def test_each_bar_is_as_long_as_its_measure():
    view = widgets.FourCells()
    view.frame(tp=30, fn=20, fp=10, tn=140)
    lengths = [bar.get_width() for bar in view.bars.bars]
    assert lengths == pytest.approx([170 / 200, 30 / 50, 140 / 150, 10 / 150, 30 / 40, 140 / 160])
