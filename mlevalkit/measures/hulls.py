"""The convex hull of ROC curves, and the random mixtures that reach any point on it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from mlevalkit.support.inputs import Array, number
from mlevalkit.support.result import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, repr=False)
class Mixture(Result):
    """For each case, use the lenient rule with chance `lenient_share`, else the strict one."""

    fpr: float
    tpr: float
    lenient_share: float
    strict_threshold: float
    lenient_threshold: float
    strict_model: str | None
    lenient_model: str | None


@dataclass(frozen=True, eq=False, repr=False)
class Hull(Result):
    """The corners of an upper convex hull, each with the model and threshold that give it."""

    fpr: Array
    tpr: Array
    thresholds: Array
    models: tuple[str, ...]

    @property
    def auc(self) -> float:
        """Area under the hull. It is optimistic, since the corners were chosen on these data."""
        return min(1.0, float(np.trapezoid(self.tpr, self.fpr)))

    def mix(self, fpr: float) -> Mixture:
        """How to reach the hull at `fpr` by mixing the corners on either side."""
        fpr = float(number(fpr, "fpr", high=1))
        lenient = min(int(self.fpr.searchsorted(fpr, side="right")), len(self.fpr) - 1)
        strict = lenient - 1
        share = float((fpr - self.fpr[strict]) / (self.fpr[lenient] - self.fpr[strict]))
        return Mixture(
            fpr=fpr,
            tpr=float((1 - share) * self.tpr[strict] + share * self.tpr[lenient]),
            lenient_share=share,
            strict_threshold=float(self.thresholds[strict]),
            lenient_threshold=float(self.thresholds[lenient]),
            strict_model=self.models[strict] or None,
            lenient_model=self.models[lenient] or None,
        )

    def plot(self, ax: Axes | None = None, label: str | None = "hull", **look: Any) -> Axes:
        """Draw the hull on `ax`, or on a new figure.

        label: its name in the legend.
        look: matplotlib's options for the line, such as color= or linestyle=.
        """
        return self._draw(ax, label=label, **look)

    def summary(self) -> dict[str, Any]:
        return {"corners": len(self.fpr), "auc": self.auc}


def joint_hull(curves: Mapping[str, Any]) -> Hull:
    """The upper convex hull of several ROC curves: the best rates that mixing them can reach.

    curves: what `roc` gave, by name, as in {"forest": a, "bayes": b}.
    """
    if not isinstance(curves, Mapping) or not curves:
        raise ValueError("Give a dict of ROC curves by name, as in {'forest': mk.roc(y, scores)}.")
    points = []
    for name, curve in curves.items():
        # Between the ends, only a point reached by a rise and left to the right can be a corner.
        may_be_corner = np.r_[
            True, (np.diff(curve.tp)[:-1] > 0) & (np.diff(curve.fp)[1:] > 0), True
        ]
        parts = (part[may_be_corner].tolist() for part in (curve.fpr, curve.tpr, curve.thresholds))
        points += [(*point, name) for point in zip(*parts, strict=True)]
    corners: list[tuple[Any, ...]] = []
    for point in sorted(points, key=lambda point: point[:2]):
        while len(corners) >= 2 and not _sticks_out(corners[-2], corners[-1], point):
            corners.pop()
        corners.append(point)
    fpr, tpr, thresholds, models = zip(*corners, strict=True)
    return Hull(np.array(fpr), np.array(tpr), np.array(thresholds), models)


def _sticks_out(before: tuple[Any, ...], middle: tuple[Any, ...], after: tuple[Any, ...]) -> bool:
    """Is `middle` above the straight line from `before` to `after`, by more than rounding?"""
    run, rise = after[0] - before[0], after[1] - before[1]
    above = (middle[1] - before[1]) * run - (middle[0] - before[0]) * rise
    return bool(above > 1e-15 * (run + rise))
