"""Estimates with their intervals."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from mlevalkit.measures.comparisons import AurocComparison, FoldComparison
from mlevalkit.measures.differences import Difference
from mlevalkit.measures.intervals import Interval
from mlevalkit.plots.comparisons import name_rows
from mlevalkit.plots.dispatch import draw
from mlevalkit.plots.style import COLOURS, axes_or_new, styled
from mlevalkit.support.inputs import Array

Gap = AurocComparison | FoldComparison | Difference
Estimate = Interval | Gap


@styled()
def intervals(
    named: Mapping[str, Estimate],
    ax: Axes | None = None,
    baseline: float | None = None,
    **settings: Any,
) -> Axes:
    """A dot and a bar for each interval or difference. `settings` go to `ax.set`."""
    ax = axes_or_new(ax, 8.5, 1.3 + 0.55 * len(named))
    for row, result in enumerate(named.values()):
        centre = result.estimate if isinstance(result, Interval) else result.difference
        ax.plot([result.low, result.high], [row, row], "|-", color=COLOURS["ink"], markersize=12)
        ax.plot(centre, row, "o", color=COLOURS["highlight"], markersize=11)
    return name_rows(ax, list(named), baseline, **settings)


@draw.register
def _interval(interval: Interval, ax: Axes | None = None) -> Axes:
    label = f"Estimate and {100 * interval.level:g}% interval"
    return intervals({interval.method: interval}, ax, xlabel=label)


@draw.register
def _difference(comparison: Gap, ax: Axes | None = None) -> Axes:
    return intervals({"A − B": comparison}, ax, baseline=0, xlabel="Difference and its interval")


def upright_bars(x: ArrayLike, low: ArrayLike, high: ArrayLike) -> tuple[Array, Array]:
    """Points for one line that draws a separate bar from `low` to `high` at each `x`."""
    x, low, high, gap = np.broadcast_arrays(x, low, high, np.nan)
    return np.column_stack([x, x, gap]).ravel(), np.column_stack([low, high, gap]).ravel()
