"""Intervals for differences, against SciPy's bootstrap and Newcombe's method in statsmodels."""

import numpy as np
import pytest
from scipy import stats

import mlevalkit as mk

RNG = np.random.default_rng(0)
Y = RNG.normal(size=80)
A = Y + RNG.normal(size=80)
B = A + RNG.normal(0.2, 0.3, size=80)


def test_the_paired_bootstrap_is_scipys():
    ours = mk.compare(Y, A, B, lambda y, p: abs(y - p).mean(), method="percentile")
    gaps = abs(Y - A) - abs(Y - B)
    theirs = stats.bootstrap((gaps,), np.mean, method="percentile", random_state=1)
    assert (ours.a, ours.difference) == pytest.approx((abs(Y - A).mean(), gaps.mean()))
    assert (ours.low, ours.high) == pytest.approx(tuple(theirs.confidence_interval), abs=0.008)


def test_copies_of_a_subject_add_nothing():
    once = mk.compare(Y, A, B, "mae", resamples=50)
    *copies, subject = (np.repeat(each, 4) for each in (Y, A, B, np.arange(80)))
    grouped = mk.compare(*copies, "mae", groups=subject, resamples=50)
    assert grouped.summary() == pytest.approx(once.summary())


def test_named_classes_and_the_figure():
    y, a, b = (np.where(each > 0, "spam", "ham") for each in (Y, A, B))
    result = mk.compare(y, a, b, "recall", positive="spam", resamples=50)
    assert result.difference == pytest.approx(np.mean(A[Y > 0] > 0) - np.mean(B[Y > 0] > 0))
    assert result.difference in result
    assert list(result.plot().lines[0].get_xdata()) == [result.low, result.high]


@pytest.mark.parametrize(
    ("counts", "limits"),
    [
        ((56, 70, 48, 80), (0.052431, 0.333873)),
        ((9, 10, 3, 10), (0.170523, 0.809018)),
        ((5, 56, 0, 29), (-0.038137, 0.19256)),
        ((0, 10, 0, 20), (-0.161125, 0.277533)),
    ],
)
def test_groups_against_statsmodels(counts, limits):
    gap = mk.compare_groups(
        *(mk.wilson_interval(*each, modified=False) for each in (counts[:2], counts[2:]))
    )
    assert (gap.low, gap.high) == pytest.approx(limits, abs=1e-6)


def test_groups_need_intervals_of_one_level():
    with pytest.raises(ValueError, match="same level"):
        mk.compare_groups(mk.wilson_interval(1, 9), mk.wilson_interval(1, 9, level=0.9))
    with pytest.raises(ValueError, match="each group's interval"):
        mk.compare_groups(0.5, 0.4)
