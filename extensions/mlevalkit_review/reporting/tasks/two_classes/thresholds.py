"""Choosing a threshold: the cheapest, the chart of costs, and signs of tuning on these cases."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mlevalkit.measures.binary import Confusion, confusion
from mlevalkit.measures.calibration import cost_threshold
from mlevalkit.measures.curves import RocCurve, roc
from mlevalkit.measures.decisions import expected_cost
from mlevalkit.measures.subjects import Subjects
from mlevalkit.plots import COLOURS
from mlevalkit.plots.style import GUIDE
from mlevalkit.support.formats import amount, every_digit
from mlevalkit.support.inputs import Array
from mlevalkit_review.reporting.layout import Entry
from mlevalkit_review.reporting.settings import Settings
from mlevalkit_review.reporting.storing import INLINE
from mlevalkit_review.reporting.tasks.two_classes.decisions import Decisions
from mlevalkit_review.reporting.wording import short

PARTS = 10


@dataclass(frozen=True)
class Cheapest:
    """A threshold to use. Its `cost` and `cells` are on cases that did not help to choose it.

    `chosen_by` is "prices" or "cross-fitting".
    """

    threshold: float
    cost: float
    cells: Confusion = field(metadata=INLINE)
    chosen_by: str

    @property
    def choice(self) -> str:
        return every_digit(self.threshold) if self.threshold < math.inf else "flag nobody"

    def row(self, model: str) -> list[Entry]:
        errors = f"{self.cells.fp:,} FP and {self.cells.fn:,} FN here"
        policy = Entry(f"{short(model)}, cheapest", f"{self.choice}; {errors}")
        how = "threshold from the prices" if self.chosen_by == "prices" else "cross-fitted"
        return [policy, Entry(amount(self.cost), how)]


def cheapest_for(
    truth: Array, scores: Array, subjects: Subjects | None, settings: Settings, calibrated: bool
) -> Cheapest | None:
    if not settings.costs:
        return None
    here = float(truth.mean())
    (cost_fp, cost_fn), in_use = settings.costs, settings.prevalence or here
    if calibrated:  # at this prevalence, so another one changes what each error weighs
        threshold = cost_threshold(
            cost_fp=cost_fp * (1 - in_use) / (1 - here), cost_fn=cost_fn * in_use / here
        )
        threshold = float(f"{threshold:.6g}")
        flagged = scores >= threshold
    else:
        threshold = roc(truth, scores).best(cost_fp, cost_fn, in_use).threshold
        flagged = _cross_fitted(truth, scores, subjects, settings)
    cm = confusion(truth, flagged)
    cost = expected_cost(
        fpr=cm.fpr, tpr=cm.tpr, prevalence=in_use, cost_fp=cost_fp, cost_fn=cost_fn
    )
    return Cheapest(threshold, cost, cm, "prices" if calibrated else "cross-fitting")


def _cross_fitted(
    truth: Array, scores: Array, subjects: Subjects | None, settings: Settings
) -> Array:
    """Each part of the cases is decided at the threshold that is cheapest on the other parts."""
    assert settings.costs
    rng, part = np.random.default_rng(0), np.empty(len(truth), dtype=int)
    if subjects:
        part = rng.permutation(subjects.count)[subjects.codes] % PARTS
    else:  # sorted first, so that the order of the rows cannot matter
        part[np.lexsort((truth, scores))] = rng.permutation(len(truth)) % PARTS
    flagged = np.empty(len(truth), dtype=bool)
    for held_out in (part == each for each in range(PARTS)):
        others = truth[~held_out]
        if others.any() and not others.all():
            best = roc(others, scores[~held_out]).best(*settings.costs, settings.prevalence)
            flagged[held_out] = scores[held_out] >= best.threshold
        else:
            flagged[held_out] = others.any()
    return flagged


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
