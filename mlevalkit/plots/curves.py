"""Pictures of scores, and of the ROC and precision-recall curves that they give."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mlevalkit.measures.curves import Curve, PrecisionRecallCurve, RocCurve
from mlevalkit.measures.decisions import OperatingPoint
from mlevalkit.measures.hulls import Hull
from mlevalkit.plots.dispatch import draw
from mlevalkit.plots.style import COLOURS, GUIDE, axes_or_new, line_look, literal, styled, tint
from mlevalkit.support.inputs import Array

SQUARE = (5, 4.8)
FEW_POINTS = 25  # up to this many, each point of a curve gets a dot
POINT: dict[str, Any] = {
    "marker": "o",
    "markersize": 12,
    "color": COLOURS["highlight"],
    "markeredgecolor": "white",
    "linestyle": "none",
    "zorder": 5,
    "clip_on": False,
}


def unit_square(ax: Axes, xlabel: str, ylabel: str) -> bool:
    """Set up square axes from 0 to 1. False if they were set up already."""
    if ax.get_gid() == "unit-square":
        return False
    ticks = np.linspace(0, 1, 6)
    ax.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03), xticks=ticks, yticks=ticks, aspect="equal")
    ax.set(xlabel=xlabel, ylabel=ylabel, gid="unit-square")
    ax.xaxis.set_major_formatter("{x:.1g}")
    ax.yaxis.set_major_formatter("{x:.1g}")
    return True


def roc_axes(ax: Axes | None = None) -> Axes:
    """Empty ROC space, with the chance diagonal."""
    ax = axes_or_new(ax, *SQUARE)
    if unit_square(ax, "False positive rate", "True positive rate"):
        ax.plot([0, 1], [0, 1], **GUIDE)
        beside = {"xytext": (9, -9), "textcoords": "offset points", "color": COLOURS["guide"]}
        ax.annotate("chance", (0.62, 0.62), rotation=45, ha="center", va="center", **beside)  # type: ignore[arg-type]
    return ax


def _name_last_line(ax: Axes, label: str, top: bool) -> None:
    """Name a line in the free corner, beside a sample of it: curves run too close to write on."""
    named = [line for line in ax.lines if line.get_gid() == "named"]
    ax.lines[-1].set(gid="named", label=literal(label))
    named.append(ax.lines[-1])
    names = [str(line.get_label()) for line in named]
    # Given after the fact, since a legend would drop a name that starts with an underscore.
    legend = ax.legend(
        named, ["."] * len(named), loc="best" if top else "lower right", fontsize=12, borderpad=0.1
    )
    for text, name, line in zip(legend.get_texts(), names, named, strict=True):
        text.set(text=name, color=line.get_color())


def _plot(ax: Axes, x: Array, y: Array, label: str | None, top: bool, **look: Any) -> None:
    look = {**line_look(sum(line.get_gid() == "named" for line in ax.lines)), **look}
    ax.plot(x, y, **look)
    if label is not None:
        _name_last_line(ax, label, top)


@draw.register
@styled()
def _roc(
    curve: RocCurve,
    ax: Axes | None = None,
    label: str | None = None,
    shade: bool = False,
    **look: Any,
) -> Axes:
    ax = roc_axes(ax)
    if shade:
        ax.fill_between(curve.fpr, curve.tpr, color=COLOURS["pale"], linewidth=0)
    dots = {"marker": "o"} if len(curve.fpr) <= FEW_POINTS else {}
    _plot(ax, curve.fpr, curve.tpr, label, top=False, **{**dots, **look})
    return ax


@draw.register
@styled()
def _hull(hull: Hull, ax: Axes | None = None, label: str | None = "hull", **look: Any) -> Axes:
    ax = roc_axes(ax)
    look = {"color": "#A8467F", "linestyle": "-.", "linewidth": 1.8, **look}
    _plot(ax, hull.fpr, hull.tpr, label, top=False, **look)
    return ax


@draw.register
@styled()
def _precision_recall(
    curve: PrecisionRecallCurve,
    ax: Axes | None = None,
    label: str | None = None,
    shade: bool = False,
    **look: Any,
) -> Axes:
    ax = axes_or_new(ax, *SQUARE)
    if unit_square(ax, "Recall", "Precision"):
        ax.text(0.3, curve.prevalence + 0.02, "chance", color=COLOURS["guide"])
    ax.axhline(curve.prevalence, **GUIDE)
    # Steps, each as high as the precision at its right end: their area is the average precision.
    recall, precision = np.append(0, curve.recall), np.append(curve.precision[0], curve.precision)
    if shade:
        ax.fill_between(recall, precision, step="pre", color=COLOURS["pale"], linewidth=0)
    dots = {"marker": "o", "markevery": slice(1, None)} if len(recall) <= FEW_POINTS else {}
    _plot(ax, recall, precision, label, top=True, **{"drawstyle": "steps-pre", **dots, **look})
    return ax


def roc_curves(curves: Mapping[str, RocCurve], ax: Axes | None = None) -> Axes:
    """Several named ROC curves, each with its area."""
    ax = axes_or_new(ax, *SQUARE)
    for name, curve in curves.items():
        curve.plot(ax, label=f"{name} ({curve.auc:.3f})")
    return ax


def pr_curves(curves: Mapping[str, PrecisionRecallCurve], ax: Axes | None = None) -> Axes:
    """Several named precision-recall curves, each with its average precision."""
    ax = axes_or_new(ax, *SQUARE)
    for name, curve in curves.items():
        curve.plot(ax, label=f"{name} ({curve.average_precision:.3f})")
    return ax


@styled()
def mark(ax: Axes, x: float, y: float, text: str = "", offset: tuple[int, int] = (10, -18)) -> Axes:
    """A big dot, with `text` at an `offset` from it in points."""
    ax.plot([x], [y], **POINT)
    side = "left" if offset[0] >= 0 else "right"
    ax.annotate(
        literal(text), (x, y), offset, textcoords="offset points", ha=side, c=COLOURS["highlight"]
    )
    return ax


def line_through(fpr: float, tpr: float, slope: float) -> tuple[list[float], list[float]]:
    """Two far ends of the straight line with this slope through a point of ROC space."""
    run, rise = 2 * np.cos(np.arctan(slope)), 2 * np.sin(np.arctan(slope))
    return [fpr - run, fpr + run], [tpr - rise, tpr + rise]


@styled()
def cost_line(ax: Axes, point: OperatingPoint, slope: float) -> Axes:
    """Mark `point` on ROC axes, with the line of equal cost through it."""
    ax.plot(*line_through(point.fpr, point.tpr, slope), c=COLOURS["highlight"], ls="-", lw=1.8)
    return mark(ax, point.fpr, point.tpr)


@styled()
def score_histogram(curve: Curve, ax: Axes | None = None, bins: int = 25) -> Axes:
    """Where each class's scores lie: positives above the line, negatives below it."""
    ax = axes_or_new(ax)
    finite = np.isfinite(scores := curve.scores.astype(np.float64))
    low, high = (scores[finite].min(), scores[finite].max()) if finite.any() else (0, 1)
    margin = 0.5 if low == high else 0
    edges = np.unique(
        np.linspace(low - margin, high + margin, bins + 1)
    )  # fewer, if floats run out
    scores = scores.clip(edges[0], edges[-1])
    for name, running, sign in [("positive", curve.tp, 1), ("negative", curve.fp, -1)]:
        heights = np.histogram(scores, edges, weights=np.diff(running) / running[-1])[0]
        colour = COLOURS[name]
        ax.stairs(sign * heights, edges, fill=True, fc=tint(colour, 0.6), ec=colour, lw=1.2, ls="-")
        ax.text(
            0.98,
            0.5 + 0.38 * sign,
            f"{name}s",
            c=colour,
            ha="right",
            va="center",
            transform=ax.transAxes,
        )
    reach = 1.2 * max(np.abs(ax.get_ylim()))
    ax.yaxis.set_major_formatter(lambda share, _: f"{abs(share):.0%}")
    ax.set(xlabel="Score", ylabel="Share of the class", ylim=(-reach, reach))
    return ax
