"""Means: what it must show as a browser moves it, and what it draws."""

import pytest

from mlevalkit import widgets


def moves():
    return [("precision", -5, "arithmetic 0.500, geometric 0.300, harmonic 0.180")]


def test_each_bar_is_as_long_as_its_mean():
    view = widgets.Means()
    view.frame(precision=0.1, recall=0.9, beta=2)
    lengths = [bar.get_width() for bar in view.bars.bars]
    assert lengths == pytest.approx([0.1, 0.9, 0.5, 0.3, 0.18, 5 * 0.09 / (4 * 0.1 + 0.9)])


def test_every_point_of_a_contour_has_the_models_mean():
    view = widgets.Means()
    view.frame(precision=0.1, recall=0.9)
    arithmetic, geometric, harmonic = (line.get_xydata() for line in view.lines)
    assert arithmetic.mean(axis=1) == pytest.approx(0.5)
    assert geometric.prod(axis=1) == pytest.approx(0.09)
    assert 2 / (1 / harmonic).sum(axis=1) == pytest.approx(0.18)
