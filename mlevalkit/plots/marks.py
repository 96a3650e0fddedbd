"""Pictures of single cases. In every lesson a positive is a warm disc, and a negative a square."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from mlevalkit.plots.style import COLOURS, axes_or_new, literal, styled

CLASS_LOOKS: dict[bool, dict[str, Any]] = {
    False: {"marker": "s", "color": COLOURS["negative"], "linestyle": "none"},
    True: {"marker": "o", "color": COLOURS["positive"], "linestyle": "none"},
}


@styled()
def cases(
    x: ArrayLike,
    y: ArrayLike,
    is_positive: ArrayLike,
    ax: Axes | None = None,
    names: Iterable[object] = (),
    size: float = 22,
    **look: Any,
) -> Axes:
    """A mark `size` points wide for each case, with its short name written on it."""
    ax = axes_or_new(ax, 6)
    across, up, labels = np.broadcast_arrays(x, y, np.asarray(is_positive, dtype=bool))
    for label in np.unique(labels).tolist():
        shape = {"ms": size if label else 0.88 * size, "mew": 0, **CLASS_LOOKS[label], **look}
        ax.plot(across[labels == label], up[labels == label], **{"clip_on": False, **shape})
    for name, left, top in zip(names, across, up, strict=False):
        ax.text(
            left, top, literal(name), c="white", weight="bold", ha="center", va="center_baseline"
        )
    return ax


@styled()
def crowd(is_positive: ArrayLike, ax: Axes | None = None, across: int = 50, **look: Any) -> Axes:
    """The cases in rows of `across`. The marks suit axes that are about six inches wide."""
    rows, columns = np.divmod(np.arange(np.size(is_positive)), across)
    ax = axes_or_new(ax, 6, 0.6 + 6 * (rows[-1] + 1) / across)
    cases(columns, rows, is_positive, ax, **{"size": min(26, 330 / across), **look})
    for line in ax.lines:
        line.set_alpha(0.45 if line.get_marker() == "s" else 1)  # or a rare disc would be lost
    ax.set(xlim=(-0.5, across - 0.5), ylim=(rows[-1] + 0.5, -0.5))
    ax.set_axis_off()
    return ax


@styled()
def score_line(is_positive: ArrayLike, scores: ArrayLike, ax: Axes | None = None) -> Axes:
    """A few cases at their scores, with the positives above. Close ones stand on each other."""
    ax = axes_or_new(ax, 6, 2.4)
    labels, across = np.asarray(is_positive, dtype=bool), np.asarray(scores, dtype=float)
    is_close = (abs(across - across[:, None]) <= 0.04 * np.ptp(across)) & (
        labels == labels[:, None]
    )
    heights = np.where(labels, 1, -1) * (0.7 + np.tril(is_close, -1).sum(axis=1))
    cases(across, heights, labels, ax, size=16)
    ax.axhline(0, color=COLOURS["guide"], linewidth=1)
    ax.set_yticks([1.2, -1.2], ["positives", "negatives"])
    ax.set(xlabel="Score", ylim=(min(-2.4, heights.min() - 0.7), max(2.4, heights.max() + 0.7)))
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    return ax
