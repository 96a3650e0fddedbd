"""Lesson 09: one bad case among twenty, and what it does to each regression measure."""

from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from mlevalkit.measures.regression import RegressionErrors, regression_errors
from mlevalkit.plots.residuals import diagonal
from mlevalkit.plots.style import COLOURS, line_look
from mlevalkit.widgets.base import Explorer, Slider
from mlevalkit.widgets.grips import Grip
from mlevalkit.widgets.parts import moving_dot, moving_line
from mlevalkit.widgets.readings import Readings

# Twenty simulated deliveries, in minutes. The last one, predicted exactly, is the one that moves.
PREDICTED = np.array([*range(14, 69, 3), 40])
MISSES = np.array([3, -4, 5, -2, -6, 4, 2, -5, 6, -3, 4, -4, 1, 5, -6, 3, -2, 4, -5, 0])
SHIFTS = list(range(0, 165, 5))
NAMES = ("MSE", "RMSE", "MAE", "RSE", "RRSE", "RAE", "correlation")


def with_outlier(shift: float, side: str) -> RegressionErrors:
    """The deliveries, with `shift` added to the last one's "truth" or "prediction"."""
    values = {"truth": PREDICTED + MISSES, "prediction": PREDICTED.copy()}
    values[side][-1] += shift
    return regression_errors(values["truth"], values["prediction"])


class Outlier(Explorer):
    """Drag one case away from the rest, and see which measures follow it."""

    alt = (
        "Twenty simulated deliveries, one of them an outlier; RMSE and MAE against its error; "
        "and seven measures with and without it."
    )
    size = (11.0, 3.9)

    def __init__(self) -> None:
        super().__init__(
            Slider("shift", "the outlier's error", SHIFTS, 60, "{} min".format),
            Slider("side", "what is too high", ["truth", "prediction"], "truth"),
        )

    def draw(self, figure: Figure) -> Sequence[Artist]:
        cases, chart, numbers = figure.subplots(1, 3, width_ratios=[1, 0.9, 1.2])
        clean = with_outlier(0, "truth")
        diagonal(cases, 0, 210, "perfect")
        cases.set(xlabel="Prediction (min)", ylabel="Truth (min)")
        cases.set(xticks=[0, 100, 200], yticks=[0, 100, 200])
        cases.plot(clean.y_pred[:-1], clean.y_true[:-1], "o", color=COLOURS["ink"], markersize=4)
        self.stem, self.dot = moving_line(cases, linewidth=1.5), moving_dot(cases)
        results = [with_outlier(shift, "truth") for shift in SHIFTS]
        for index, name in enumerate(["RMSE", "MAE"]):
            values = [getattr(errors, name.lower()) for errors in results]
            (line,) = chart.plot(SHIFTS, values, **line_look(index))
            chart.text(SHIFTS[-1], values[-1] + 1.5, name, ha="right", color=line.get_color())
        chart.set(xlabel="The outlier's error (min)", ylabel="Minutes", ylim=(0, 42))
        self.marks, self.grip = moving_dot(chart, linestyle=""), Grip(chart, "shift")
        fixed = dict(zip(NAMES, clean.summary().values(), strict=True))
        self.readings = Readings(numbers, fixed, "no outlier", 2)
        return [self.stem, self.dot, self.marks, *self.readings.texts]

    def move(self, shift: int, side: str) -> str:
        errors = with_outlier(shift, side)
        x, y = errors.y_pred[-1], errors.y_true[-1]
        self.dot.set_data([x], [y])
        self.stem.set_data([x, x], [x, y])
        self.marks.set_data([shift, shift], [errors.rmse, errors.mae])
        self.readings.show(list(errors.summary().values()))
        return (
            f"One {side} is {shift} minutes too high: RMSE {errors.rmse:.2f}, "
            f"MAE {errors.mae:.2f}, RSE {errors.rse:.2f}, correlation {errors.correlation:.2f}"
        )
