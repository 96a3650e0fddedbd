"""The data behind the figures of lessons 09 to 11."""

import numpy as np
import pytest

import mlevalkit as mk


def test_a_residual_plot_shows_truth_minus_prediction():
    errors = mk.regression_errors([10, 20], [13, 19])
    assert errors.plot().collections[0].get_offsets().tolist() == [[13, -3], [19, 1]]
    ax = errors.plot(kind="truth")
    assert ax.collections[0].get_offsets().tolist() == [[13, 10], [19, 20]]
    assert ax.get_xlim() == ax.get_ylim()
    with pytest.raises(ValueError, match="'residuals' or 'truth'"):
        errors.plot(kind="qq")


def test_residual_plots_on_a_shared_axis_hide_no_case():
    left, right = mk.plots.panels(2, sharey=True)
    mk.regression_errors([1, 2], [2, 1]).plot(left)
    mk.regression_errors([1, 200], [2, 1]).plot(right)
    assert right.get_ylim()[1] > 199


def test_a_reliability_diagram_shows_shares_intervals_and_counts():
    bins = mk.reliability([0, 0, 1, 1, 0], [0.1, 0.3, 0.8, 0.8, 0.8], bins=2)
    ax = bins.plot()
    _, whiskers, points, _ = ax.lines
    assert points.get_xydata() == pytest.approx(np.array([[0.2, 0], [0.8, 2 / 3]]))
    wilson = mk.wilson_interval(2, 3)
    assert whiskers.get_ydata()[3:5] == pytest.approx([wilson.low, wilson.high])
    assert [text.get_text() for text in ax.texts if text.get_text()] == ["calibrated", "2", "3"]
    assert bins.table().cases.tolist() == [2, 3]


def test_crowded_bins_keep_all_their_points():
    probability = np.linspace(0, 1, 200)
    ax = mk.reliability(probability > 0.5, probability, bins=100).plot()
    assert len(ax.lines[2].get_xdata()) == 100


def test_intervals_and_differences_are_drawn_at_their_limits():
    share = mk.wilson_interval(9, 10)
    gap = mk.corrected_t_test([0.9, 0.8, 0.7], [0.8, 0.8, 0.5], test_share=1 / 3)
    ax = mk.plots.intervals({"$5 or $6": share, "gap": gap})
    drawn = [list(line.get_xdata()) for line in ax.lines]
    assert drawn == [[share.low, share.high], [0.9], [gap.low, gap.high], [gap.difference]]
    assert ax.get_yticklabels()[0].get_text() == r"\$5 or \$6"
    assert share.plot().get_xlabel() == "Estimate and 95% interval"
    assert list(gap.plot().lines[-1].get_xdata()) == [0, 0]


def test_bins_that_would_hide_each_other_share_one_bar():
    probability = np.append(np.linspace(0, 0.01, 90), np.full(10, 0.6))
    bins = mk.reliability(probability > 0.5, probability, bins=10, strategy="quantile")
    assert bins.counts.tolist() == [10] * 10
    labels = [text.get_text() for text in bins.plot().texts if text.get_text()]
    assert labels == ["calibrated", "90", "10"]
