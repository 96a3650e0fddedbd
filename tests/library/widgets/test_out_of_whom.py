"""OutOfWhom: what it must show as a browser moves it, and what it draws."""

import pytest

import mlevalkit as mk
from mlevalkit import widgets


def moves():
    return [("measure", 1, "The precision is 3/5 = 0.60")]


@pytest.mark.parametrize("measure", widgets.out_of_whom.MEASURES)
def test_the_filled_patients_over_the_outlined_ones_are_the_measure(measure):
    view = widgets.OutOfWhom()
    view.frame(measure=measure)
    patients = [point for line in view.outline.axes.lines for point in line.get_xydata()]
    filled = [square for square in view.squares.values() if square.get_alpha()]

    def inside(shape):
        (left, right), (top, bottom) = map(sorted, shape.get_bbox().get_points().T)
        return sum(left < x < right and top < y < bottom for x, y in patients)

    expected = getattr(mk.Confusion(tp=3, fn=1, fp=2, tn=4), measure.lower())
    assert sum(map(inside, filled)) / inside(view.outline) == pytest.approx(expected)
