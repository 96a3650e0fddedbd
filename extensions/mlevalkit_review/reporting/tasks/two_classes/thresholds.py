"""Choosing a threshold: the cheapest, the chart of costs, and signs of tuning on these cases."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mlevalkit.measures.binary import Confusion
from mlevalkit.measures.curves import RocCurve
from mlevalkit.plots import COLOURS
from mlevalkit.plots.style import GUIDE
from mlevalkit.support.formats import amount, every_digit
from mlevalkit_review.reporting.layout import Entry
from mlevalkit_review.reporting.settings import Settings
from mlevalkit_review.reporting.storing import INLINE
from mlevalkit_review.reporting.tasks.two_classes.decisions import Decisions
from mlevalkit_review.reporting.wording import short


@dataclass(frozen=True)
class Cheapest:
    threshold: float
    cost: float
    cells: Confusion = field(metadata=INLINE)

    @property
    def choice(self) -> str:
        return every_digit(self.threshold) if self.cells.tp + self.cells.fp else "flag nobody"

    def row(self, model: str) -> list[Entry]:
        errors = f"{self.cells.fp:,} FP and {self.cells.fn:,} FN here"
        policy = Entry(f"{short(model)}, cheapest", f"{self.choice}; {errors}")
        return [policy, Entry(amount(self.cost), "chosen on these cases")]


def cheapest_on(curve: RocCurve, settings: Settings) -> Cheapest | None:
    if not settings.costs:
        return None
    point = curve.best(*settings.costs, settings.prevalence)
    assert point.cost is not None  # costs were named
    return Cheapest(point.threshold, point.cost, point.confusion)


def tuned_for(threshold: float, curve: RocCurve, settings: Settings) -> str | None:
    """The measure that `threshold` was evidently tuned for on these very cases, if any."""
    if threshold == float(f"{threshold:.2g}"):  # a round number may be best by chance
        return None
    f1 = 2 * curve.tp / (curve.tp + curve.fp + curve.tp[-1])
    best = {
        "accuracy": curve.best(),
        "balanced accuracy": curve.best(prevalence=0.5),
        "F1": curve.point(int(f1.argmax())),
    }
    if settings.costs:
        best = {"your costs": curve.best(*settings.costs, settings.prevalence), **best}
    for measure, point in best.items():
        if math.isclose(threshold, point.threshold, rel_tol=1e-5):  # six digits, as they are shown
            return measure
    return None


def draw_costs(
    curve: RocCurve, settings: Settings, best: Cheapest, made: Decisions | None, ax: Axes
) -> None:
    prevalence = settings.prevalence or curve.prevalence
    assert settings.costs  # or nothing would be cheapest
    costs = curve.costs(*settings.costs, prevalence)
    shares = prevalence * curve.tpr + (1 - prevalence) * curve.fpr
    without_model = min(costs[0], costs[-1])
    ax.plot(shares, costs, label="_")
    ax.axhline(without_model, label="no model", **GUIDE)
    marks = [("cheapest", best.cells, best.cost, "o", 14, "highlight")]
    if made and made.threshold is not None and made.cost is not None:
        label = f"threshold {amount(made.threshold, digits=3)}"
        marks.append((label, made.cells, made.cost, "D", 8, "positive"))
    for label, cm, cost, marker, size, colour in marks:
        flagged = prevalence * cm.tpr + (1 - prevalence) * cm.fpr
        look: dict[str, Any] = {"ms": size, "mec": "white", "color": COLOURS[colour]}
        ax.plot(flagged, cost, marker, label=label, clip_on=False, **look)
    ax.legend(fontsize=12)
    ax.xaxis.set_major_formatter(lambda share, _: f"{amount(100 * share)}%")
    ax.locator_params(axis="x", nbins=5)
    ax.set(xlabel="Share of cases flagged", ylabel="Cost per case", ylim=(0, None))
    # With rare positives, the cost of flagging everybody would flatten all that matters.
    top = 2.5 * max(without_model, *(cost for _, _, cost, *_ in marks))
    if 0 < top < costs[-1]:
        last = np.flatnonzero(costs <= top)[-1]
        right = np.interp(top, costs[last : last + 2], shares[last : last + 2])
        ax.set(xlim=(-0.04 * right, right), ylim=(0, top))
