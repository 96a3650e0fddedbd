"""Costs: what it must show as a browser moves it, and what it draws."""

import numpy as np
import pytest

from mlevalkit import widgets


def moves():
    return [
        ("prices", 3, "Threshold 0.99 costs 4.000 per case. Another is cheaper."),
        ("point", 7, "Cheapest: threshold 0.24, at 0.300"),
    ]


def test_the_star_is_on_the_cheapest_point_and_only_once_that_is_found():
    view = widgets.Costs()
    assert "0.65" not in view.frame().readout
    assert all(len(star.get_xdata()) == 0 for star in view.stars)
    assert list(view.bill.get_xdata()) == [0, 1]
    view.frame(prices=(1, 10), point=8)
    assert view.stars[0].get_xydata().tolist() == [[0.6, 1]]
    assert view.stars[1].get_ydata()[0] == pytest.approx(0.3 / 0.5)


def test_the_dearest_cost_is_on_the_chart_and_written_in_full():
    view = widgets.Costs()
    assert "Slope 1,980." in view.frame(prices=(20, 1), prevalence=0.01, point=10).readout
    assert view.dots[1].get_ydata()[0] == pytest.approx(1980)
    assert view.bill.axes.get_ylim()[1] > 1980


def test_a_prevalence_beside_a_round_one_has_its_own_name():
    view = widgets.Costs(np.arange(10_001) < 3000, np.arange(10_001))
    assert len({name for name, _ in view.controls["prevalence"].options}) == 7
