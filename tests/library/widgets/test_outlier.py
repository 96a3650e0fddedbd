"""Outlier: what it must show as a browser moves it, and what it draws."""

import pytest

from mlevalkit import widgets


def moves():
    # The other nineteen misses add up to 74, and their squares to 328.
    return [
        ("shift", 8, f"RMSE {((328 + 100**2) / 20) ** 0.5:.2f}, MAE {(74 + 100) / 20:.2f}"),
        ("side", 1, "One prediction is 100 minutes"),
    ]


@pytest.mark.parametrize(("side", "place"), [("truth", [40, 140]), ("prediction", [140, 40])])
def test_the_outlier_moves_on_the_chosen_side(side, place):
    view = widgets.Outlier()
    view.frame(shift=100, side=side)
    assert view.dot.get_xydata().tolist() == [place]
    assert view.readings.texts[0].get_text() == f"{(328 + 100**2) / 20:.2f}"
