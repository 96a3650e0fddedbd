"""Lesson 17: three ways in which the world can move under a model that stays the same."""

from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from mlevalkit.measures.curves import roc
from mlevalkit.plots.style import GUIDE
from mlevalkit.support.inputs import Array
from mlevalkit.widgets.base import Explorer, Slider
from mlevalkit.widgets.parts import moving_line
from mlevalkit.widgets.readings import Readings

INPUT = np.linspace(-4.95, 4.95, 100)  # the middles of narrow bins
LOG_ODDS = 1.3 * INPUT - 1.5  # the model, which starts out true
SCORES = 1 / (1 + np.exp(-LOG_ODDS))
THRESHOLD = 0.3
KINDS = ["prevalence", "inputs", "link"]


def shifted_world(kind: str, amount: float) -> tuple[Array, Array]:
    """The share of all cases that are positives, and negatives, at each value of the input."""
    centre = 1.2 * amount if kind == "inputs" else 0
    slope = 1 - amount if kind == "link" else 1
    boost = 1 + 4 * amount if kind == "prevalence" else 1
    cases = np.exp(-((INPUT - centre) ** 2) / 2)
    risk = 1 / (1 + np.exp(1.5 - slope * (LOG_ODDS + 1.5)))
    positives = cases * risk * boost
    negatives = cases * (1 - risk)
    total = positives.sum() + negatives.sum()
    return positives / total, negatives / total


def measures_of_world(positives: Array, negatives: Array) -> dict[str, float]:
    labels = np.repeat([1, 0], len(INPUT))
    curve = roc(labels, np.tile(SCORES, 2), weights=np.concatenate([positives, negatives]))
    cm = curve.at(THRESHOLD)
    return {
        "mean score": float(SCORES @ (positives + negatives)),
        "prevalence": cm.prevalence,
        "AUROC": curve.auc,
        "recall": cm.recall,
        "precision": cm.precision,
    }


class Drift(Explorer):
    """A simulated world with one input, and a calibrated model that flags from a score of 0.3."""

    alt = "The spread of a model's input and its reliability curve, before and after a change."
    size = (11.5, 3.9)

    def __init__(self) -> None:
        super().__init__(
            Slider("amount", "how far", [0, 0.25, 0.5, 0.75, 1], 0.5, "{:.0%}".format),
            Slider("kind", "what moves", KINDS, "prevalence"),
        )

    def draw(self, figure: Figure) -> Sequence[Artist]:
        seen, hidden, numbers = figure.subplots(1, 3, width_ratios=[1, 1, 1.3])
        before = shifted_world("inputs", 0)
        seen.plot(INPUT, sum(before), **GUIDE)
        seen.set(xlim=(-4, 4.5), ylim=(0, 0.045), yticks=[], title="Seen at once")
        seen.set(xlabel="The input (dotted: before)", ylabel="Cases")
        hidden.plot([0, 1], [0, 1], **GUIDE)
        hidden.set(xlabel="Score", ylabel="Share that is positive", title="Needs the labels")
        self.spread, self.reliability = moving_line(seen), moving_line(hidden)
        self.readings = Readings(numbers, measures_of_world(*before), "before", 2)
        return [self.spread, self.reliability, *self.readings.texts]

    def move(self, amount: float, kind: str) -> str:
        positives, negatives = shifted_world(kind, amount)
        self.spread.set_data(INPUT, positives + negatives)
        self.reliability.set_data(SCORES, positives / (positives + negatives))
        values = measures_of_world(positives, negatives)
        self.readings.show(list(values.values()))
        listed = ", ".join(f"{name} {value:.2f}" for name, value in values.items())
        return f"The {kind} moved by {amount:.0%}: {listed}"
