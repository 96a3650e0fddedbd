"""General pictures for comparing things: labelled lines, and one dot for each repeat."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from mlevalkit.plots.style import COLOURS, GUIDE, axes_or_new, line_look, literal, styled


@styled()
def lines(
    x: ArrayLike, series: Mapping[str, ArrayLike], ax: Axes | None = None, **settings: Any
) -> Axes:
    """One line for each entry of `series`, named at its right end. `settings` go to `ax.set`."""
    ax = axes_or_new(ax, 6.5)
    drawn = [ax.plot(x, y, **line_look(i))[0] for i, y in enumerate(series.values())]
    ax.set(**settings)
    ax.autoscale_view()
    to_axes = ax.transData + ax.transAxes.inverted()
    ends = [np.asarray(line.get_xydata()) for line in drawn]
    heights = [to_axes.transform(end[np.nanargmax(end[:, 0])])[1] for end in ends]
    for name, line, height in zip(series, drawn, spread_out(heights, 0.08), strict=True):
        ax.text(
            1.01, height, literal(name), c=line.get_color(), va="center", transform=ax.transAxes
        )
    return ax


def spread_out(heights: list[float], gap: float) -> list[float]:
    """Heights from 0 to 1 for labels, moved apart so that no two are closer than `gap`."""
    placed, floor = list(heights), 0.0
    order = sorted(range(len(heights)), key=heights.__getitem__)
    for rank, index in enumerate(order):
        ceiling = 1 - gap * (len(order) - 1 - rank)
        placed[index] = min(max(heights[index], floor), ceiling)
        floor = placed[index] + gap
    return placed


@styled()
def dots(
    groups: Any, ax: Axes | None = None, baseline: float | None = None, **settings: Any
) -> Axes:
    """A row of dots, and a bar at their mean, for each entry of a dict or column of a DataFrame.

    `baseline` draws an upright guide. `settings` go to `ax.set`.
    """
    named = {name: np.asarray(values, dtype=float) for name, values in groups.items()}
    ax = axes_or_new(ax, 6.5, 1.4 + 0.62 * len(named))
    jitter = np.random.default_rng(0)
    for row, values in enumerate(named.values()):
        heights = row + jitter.uniform(-0.2, 0.2, len(values))
        ax.scatter(values, heights, s=40, color=COLOURS["ink"], alpha=0.65, linewidths=0)
        ax.vlines(values.mean(), row - 0.34, row + 0.34, color=COLOURS["highlight"], linewidth=4)
    return name_rows(ax, list(named), baseline, **settings)


def name_rows(ax: Axes, names: list[str], baseline: float | None, **settings: Any) -> Axes:
    """Label the rows at heights 0, 1, 2 and so on from the top down, and draw the baseline."""
    if baseline is not None:
        ax.axvline(baseline, **GUIDE)
    ax.set_yticks(range(len(names)), [literal(name) for name in names])
    ax.tick_params(axis="y", length=0)
    ax.set(ylim=(len(names) - 0.5, -0.5), **settings)
    return ax
