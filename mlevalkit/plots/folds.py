"""Pictures of cross-validation: who is tested when, and how the folds' curves differ."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from numpy.typing import ArrayLike

from mlevalkit.measures.averaging import AveragedRoc
from mlevalkit.measures.folds import CrossValidation
from mlevalkit.plots.curves import roc_axes
from mlevalkit.plots.dispatch import draw
from mlevalkit.plots.marks import cases
from mlevalkit.plots.style import COLOURS, axes_or_new, styled


@styled()
def fold_map(
    splits: Iterable[tuple[ArrayLike, ArrayLike]],
    is_positive: ArrayLike | None = None,
    ax: Axes | None = None,
) -> Axes:
    """A strip for each (train, test) pair: test rows dark, training rows pale, the rest white."""
    pairs = [(np.asarray(train), np.asarray(test)) for train, test in splits]
    rows = 1 + max(np.concatenate(pair).max() for pair in pairs)
    ax = axes_or_new(ax, 9.5, min(7, 1.7 + 0.42 * len(pairs)))
    roles = np.zeros((len(pairs), rows))
    for strip, (train, test) in zip(roles, pairs, strict=True):
        strip[train], strip[test] = 1, 2
    shades = ListedColormap(["white", COLOURS["pale"], COLOURS["ink"]])
    edges = np.arange(rows + 1) - 0.5, np.arange(len(pairs) + 1) + 0.5
    gaps = "white" if rows <= 100 else "none"
    ax.pcolormesh(*edges, roles, cmap=shades, vmin=0, vmax=2, edgecolors=gaps, linewidth=1)
    numbers = range(1, len(pairs) + 1, 1 + len(pairs) // 16)
    ticks = {number: f"round {number}" for number in numbers}
    if is_positive is not None:
        cases(np.arange(np.size(is_positive)), 0, is_positive, ax, size=7)
        ticks[0] = "● positive"
    ax.set_yticks(list(ticks), list(ticks.values()))
    ax.set(xlabel="Row of the data (dark: tested, pale: trained on)")
    ax.set(ylim=(len(pairs) + 0.5, 0.5 if is_positive is None else -0.5))
    ax.tick_params(axis="y", length=0)
    ax.spines[:].set_visible(False)
    return ax


@draw.register
def _cross_validation(result: CrossValidation, ax: Axes | None = None) -> Axes:
    positive = result.folds[0].positive
    is_positive = None if positive is None else result.y_true == positive
    return fold_map([(fold.train, fold.test) for fold in result.folds], is_positive, ax)


@draw.register
@styled()
def _averaged(mean: AveragedRoc, ax: Axes | None = None) -> Axes:
    ax = roc_axes(ax)
    band = ax.fill_between(mean.fpr, mean.low, mean.high, color=COLOURS["pale"], linewidth=0)
    for curve in mean.curves:
        (thin,) = ax.plot(curve.fpr, curve.tpr, c=COLOURS["guide"], ls="-", lw=0.7, alpha=0.7)
    (thick,) = ax.plot(mean.fpr, mean.tpr, color=COLOURS["ink"], linestyle="-")
    names = [f"mean ({mean.auc:.2f})", "one fold", "range of the folds"]
    ax.legend([thick, thin, band], names, loc="lower right", fontsize=12)
    return ax
