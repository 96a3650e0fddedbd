"""Moving parts that several widgets share."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.text import Text
from numpy.typing import ArrayLike

from mlevalkit import datasets
from mlevalkit.measures.binary import Confusion
from mlevalkit.measures.curves import RocCurve, roc
from mlevalkit.plots.curves import POINT
from mlevalkit.plots.matrices import empty_cells, fill_cells
from mlevalkit.plots.style import COLOURS
from mlevalkit.support.formats import amount, decimals


def moving_line(ax: Axes, **look: Any) -> Line2D:
    """An empty line, solid unless told otherwise."""
    return ax.plot([], [], **{"linestyle": "-", "color": COLOURS["highlight"], **look})[0]


def moving_dot(ax: Axes, **look: Any) -> Line2D:
    """The big dot that marks the present position."""
    return moving_line(ax, **{**POINT, **look})


def knob(ax: Axes, height: float) -> Text:
    """Says that a threshold can be dragged. It is this share of the way up the chart."""
    box = {"boxstyle": "round,pad=0.2", "fc": COLOURS["highlight"], "ec": "none"}
    look: dict[str, Any] = {"va": "center", "color": "white", "size": 12}
    return ax.text(0, height, "← drag →", transform=ax.get_xaxis_transform(), bbox=box, **look)


def number_labels(
    values: Sequence[Any], digits: int, form: Callable[..., str] = amount
) -> list[str]:
    """Each of these distinct numbers, with `digits` digits or as many more as tell them apart."""
    for more in range(digits, 18):
        names = [str(value) if math.isinf(value) else form(value, more) for value in values]
        if len(set(names)) == len(set(values)):
            return names
    return [str(value) for value in values]


def along(curve: RocCurve, count: int) -> list[int]:
    """Up to `count` points at even steps along the curve, where a rare class gets its half."""
    travelled = curve.fpr + curve.tpr
    return sorted(set(travelled.searchsorted(np.linspace(0, 2, count)).tolist()))


def curve_or_example(
    y_true: ArrayLike | None, y_score: ArrayLike | None, positive: Any, example: str
) -> RocCurve:
    """The ROC curve of the user's data or, given none, of a bundled example."""
    if y_true is not None and y_score is not None:
        return roc(y_true, y_score, positive)
    if y_true is not None or y_score is not None:
        raise ValueError("Give both y_true and y_score, or neither to see the course's example.")
    if example == "ten_instances":
        cases = datasets.ten_instances()
        return roc(cases["label"], cases["score"])
    cases = datasets.scores(example)
    return roc(cases["label"], cases["logistic"])


class Cells:
    """A confusion matrix whose counts change, drawn to scale."""

    def __init__(self, ax: Axes) -> None:
        self.cells = empty_cells(ax)
        self.artists: list[Artist] = [part for parts in self.cells.values() for part in parts]

    def show(self, cm: Confusion) -> None:
        fill_cells(self.cells, cm, to_scale=True)


class Bars:
    """Named bars from 0 to 1, each with its value beside it."""

    def __init__(self, ax: Axes, names: Sequence[str]) -> None:
        rows = range(len(names))
        ax.barh(rows, 1, height=0.62, color=COLOURS["pale"])
        self.bars = [Rectangle((0, row - 0.31), 0, 0.62, fc=COLOURS["highlight"]) for row in rows]
        self.texts = [ax.text(1.03, row, "", va="center", weight="bold") for row in rows]
        for bar in self.bars:
            ax.add_patch(bar).set_clip_on(False)
        ax.set_yticks(rows, names)
        ax.set_xticks([0, 0.5, 1], ["0", "0.5", "1"])
        ax.set(xlim=(0, 1.5), ylim=(len(names) - 0.5, -0.5))
        ax.tick_params(axis="y", length=0)
        ax.spines["left"].set_visible(False)
        ax.spines["bottom"].set_bounds(0, 1)
        self.artists: list[Artist] = [*self.bars, *self.texts]

    def show(self, values: Sequence[float]) -> None:
        for bar, text, value in zip(self.bars, self.texts, values, strict=True):
            bar.set_width(0 if math.isnan(value) else value)
            text.set_text(decimals(value))
