"""Lesson 03: slide a line of equal cost along the ROC curve, and tilt it with the prices."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from mlevalkit.measures.decisions import cost_slope
from mlevalkit.plots.curves import line_through
from mlevalkit.plots.style import COLOURS, GUIDE
from mlevalkit.support.formats import amount, percent
from mlevalkit.widgets.base import Explorer, Slider
from mlevalkit.widgets.parts import along, curve_or_example, moving_dot, moving_line, number_labels

PRICES = [(20, 1), (10, 1), (5, 1), (2, 1), (1, 1), (1, 2), (1, 5), (1, 10), (1, 20)]
PREVALENCES = [0.01, 0.1, 0.3, 0.5, 0.7, 0.9]
STEPS = 41  # the slider takes this many through the scores, and as many along the curve


class Costs(Explorer):
    """Find the cheapest threshold by eye: its star shows once you have.

    With no arguments, the data are the ten instances.
    """

    alt = "An ROC curve with a line of equal cost, beside the cost of each threshold passed."
    size = (10.5, 4.6)

    def __init__(
        self,
        y_true: ArrayLike | None = None,
        y_score: ArrayLike | None = None,
        positive: Any = None,
    ) -> None:
        curve = self.curve = curve_or_example(y_true, y_score, positive, "ten_instances")
        points = len(curve.thresholds)
        self.even = np.unique(np.linspace(0, points - 1, STEPS).round().astype(int)).tolist()
        self.stops = sorted({*self.even, *along(curve, STEPS)})
        prevalences = sorted({*PREVALENCES, curve.prevalence})
        self.names = self._names(self.stops)
        shares = dict(zip(prevalences, number_labels(prevalences, 1, percent), strict=True))
        start = self.stops[len(self.stops) // 10]
        super().__init__(
            Slider("point", "threshold", self.stops, start, self.names.__getitem__),
            Slider("prices", "cost of FP : FN", PRICES, (1, 1), lambda p: f"{p[0]} : {p[1]}"),
            Slider("prevalence", "prevalence", prevalences, curve.prevalence, shares.__getitem__),
        )

    def _names(self, points: list[int]) -> dict[int, str]:
        """The threshold of each of these points of the curve, written so that no two look alike."""
        flagging = sorted(set(points) - {0})
        names = number_labels(self.curve.scores[np.subtract(flagging, 1)].tolist(), 3)
        return {0: "nobody" if "inf" in names else "inf", **dict(zip(flagging, names, strict=True))}

    def draw(self, figure: Figure) -> Sequence[Artist]:
        space, bill = figure.subplots(1, 2, width_ratios=[1, 1.15])
        self.curve.plot(space)
        space.set_title("Line of equal cost")
        room = min(5, 36 // max(map(len, self.names.values())) or 1)
        ticks = self.even[:: max(1, len(self.even) // room)]
        bill.set_xticks(ticks, [self.names[point] for point in ticks])
        _, prices, prevalences = (slider.values for slider in self.sliders)
        slopes = [
            cost_slope(prevalence=p, cost_fp=fp, cost_fn=fn)
            for fp, fn in prices
            for p in prevalences
        ]
        dearest = 1 + max(*slopes, 1 / min(slopes))  # every case wrong, against no model
        bill.set_yscale("symlog", linthresh=1, linscale=np.log10(dearest))
        heights = [0, 0.5, 1, *10 ** np.arange(1, np.log10(dearest), 1 + np.log10(dearest) // 5)]
        bill.set_yticks(heights, list(map(amount, heights)))
        bill.minorticks_off()
        bill.set(xlim=(-0.04 * self.stops[-1], 1.04 * self.stops[-1]), ylim=(-0.06, 2 * dearest))
        bill.set(
            xlabel="Threshold, falling", ylabel="Cost ÷ cost with no model\n(log scale above 1)"
        )
        bill.set(title="● yours     ☆ cheapest, once found")
        bill.axhline(1, **GUIDE)
        self.line, self.bill = moving_line(space), moving_line(bill, color=COLOURS["ink"])
        self.dots = [moving_dot(space), moving_dot(bill, clip_on=True)]
        star = {"marker": "*", "markersize": 22, "markerfacecolor": "none", "zorder": 6}
        self.stars = [
            moving_dot(ax, **star, markeredgecolor=COLOURS["ink"]) for ax in (space, bill)
        ]
        return [self.line, self.bill, *self.dots, *self.stars]

    def move(self, point: int, prices: tuple[int, int], prevalence: float) -> str:
        curve, (cost_fp, cost_fn) = self.curve, prices
        costs = curve.costs(cost_fp, cost_fn, prevalence)
        best = curve.best(cost_fp, cost_fn, prevalence)
        cheapest = int(np.argmax(costs == best.cost))
        slope = cost_slope(prevalence=prevalence, cost_fp=cost_fp, cost_fn=cost_fn)
        no_model = min(costs[0], costs[-1])
        self.line.set_data(*line_through(curve.fpr[point], curve.tpr[point], slope))
        found = bool(np.isclose(costs[point], costs[self.stops].min(), rtol=1e-12, atol=0))
        everywhere = sorted({*self.stops, cheapest, point})
        drawn = [index for index in everywhere if found or index <= point]
        self.bill.set_data(drawn, costs[drawn] / no_model)
        starred = [cheapest] if found else []
        for (in_space, in_bill), at in [(self.dots, [point]), (self.stars, starred)]:
            in_space.set_data(curve.fpr[at], curve.tpr[at])
            in_bill.set_data(at, costs[at] / no_model)
        names = self._names(everywhere)
        verdict = (
            f"Cheapest: threshold {names[cheapest]}, at {best.cost:.3f}."
            if found
            else "Another is cheaper."
        )
        return (
            f"Slope {amount(slope, 3)}. Threshold {names[point]} costs {costs[point]:.3f} per case."
            f" {verdict} With no model: {no_model:.3f}"
        )
