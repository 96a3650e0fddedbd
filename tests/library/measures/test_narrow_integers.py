"""In a browser, numpy's default integer has 32 bits. These tests imitate that on any machine."""

import numpy as np
import pytest
from scipy import stats

import mlevalkit as mk
from mlevalkit.support import inputs


class Narrow(np.ndarray):
    """An array whose positions, and sums of small types, come out in 32 bits unless told not to."""

    def searchsorted(self, *arguments, **options):
        return np.asarray(super().searchsorted(*arguments, **options), np.int32).view(Narrow)

    def sum(self, axis=None, dtype=None, **options):
        return super().sum(axis, dtype or self._default(), **options)

    def cumsum(self, axis=None, dtype=None, **options):
        return super().cumsum(axis, dtype or self._default(), **options)

    def _default(self):
        return np.int32 if self.dtype.kind in "bi" and self.itemsize <= 4 else None


@pytest.fixture
def cases(monkeypatch):
    column = inputs.column
    monkeypatch.setattr(inputs, "column", lambda *given: column(*given).view(Narrow))
    truth = np.arange(200_000) % 2
    return truth, np.random.default_rng(0).normal(truth).round(2)


def test_the_imitation_overflows(cases):
    scores = np.sort(inputs.columns(scores=cases[1])[0])
    assert scores.searchsorted(scores).sum() != scores.searchsorted(scores).sum(dtype=np.int64)


def test_counts_of_pairs_do_not_overflow(cases):
    truth, scores = cases
    area = stats.mannwhitneyu(scores[truth == 1], scores[truth == 0]).statistic / 100_000**2
    curve = mk.roc(truth, scores)
    assert curve.tp.dtype == curve.fp.dtype == np.int64
    assert mk.auroc(truth, scores) == curve.auc == area
    for method in ("delong", "bootstrap"):
        interval = mk.auroc_interval(truth, scores, method, resamples=20)
        assert area - 0.01 < interval.low < interval.estimate == area < interval.high < area + 0.01
    assert mk.compare_auroc(truth, scores, -scores).difference == pytest.approx(2 * area - 1)
