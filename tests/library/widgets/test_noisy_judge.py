"""NoisyJudge: what it must show as a browser moves it, and what it draws."""

import pytest

from mlevalkit import widgets


def moves():
    return [
        ("truth", 1, "passes 72%. Corrected, that is 70%"),
        ("fpr", -2, "passes 63%. Corrected, that is 70%"),
    ]


def test_a_larger_audit_narrows_the_judges_interval_around_the_truth():
    view, widths = widgets.NoisyJudge(), []
    for audited in view.sliders[-1].values:
        view.frame(audited=audited)
        low, high = view.interval.get_xdata()
        assert low < 0.5 < high
        widths.append(high - low)
    assert widths == sorted(widths, reverse=True)
    assert view.dot.get_xydata()[0] == pytest.approx([0.5, 0.6])
