"""Lesson 01: each measure as some of the ten patients, out of some others."""

from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from mlevalkit.plots.marks import cases
from mlevalkit.plots.matrices import empty_cells
from mlevalkit.plots.style import COLOURS
from mlevalkit.widgets.base import Explorer, Slider

PATIENTS = {"tp": [1, 2, 3], "fn": [4], "fp": [5, 6], "tn": [7, 8, 9, 10]}
# The cells of the numerator, the cells of the denominator, and the question.
MEASURES = {
    "recall": ("tp", "tp fn", "Of the ill, how many are flagged?"),
    "precision": ("tp", "tp fp", "Of those flagged, how many are ill?"),
    "specificity": ("tn", "fp tn", "Of the healthy, how many are cleared?"),
    "FPR": ("fp", "fp tn", "Of the healthy, how many are flagged?"),
    "NPV": ("tn", "fn tn", "Of those cleared, how many are healthy?"),
    "accuracy": ("tp tn", "tp fn fp tn", "Of everyone, how many get the right answer?"),
    "error": ("fn fp", "tp fn fp tn", "Of everyone, how many get the wrong answer?"),
}


class OutOfWhom(Explorer):
    """Choose a measure. Its denominator is outlined, and its numerator is filled."""

    alt = "Ten patients in a confusion matrix, with a measure's cells outlined and filled."
    size = (5.4, 5.0)

    def __init__(self) -> None:
        super().__init__(Slider("measure", "measure", list(MEASURES), "recall"))

    def draw(self, figure: Figure) -> Sequence[Artist]:
        ax = figure.subplots()
        self.squares = {cell: square for cell, (square, _) in empty_cells(ax).items()}
        self.places = {cell: divmod(place, 2)[::-1] for place, cell in enumerate(PATIENTS)}
        first = len(ax.texts)
        for cell, (x, y) in self.places.items():
            names = PATIENTS[cell]
            across = x + 0.21 * (np.arange(len(names)) - (len(names) - 1) / 2)
            cases(across, y + 0.1, cell in ("tp", "fn"), ax, names, size=26)
        self.outline = Rectangle((0, 0), 0, 0, fill=False, ec=COLOURS["ink"], lw=5, clip_on=False)
        ax.add_patch(self.outline)
        self.fraction = ax.set_title(" ", y=-0.13, size=16, weight="bold")
        return [
            *self.squares.values(),
            self.outline,
            *ax.lines,
            *list(ax.texts)[first:],
            self.fraction,
        ]

    def move(self, measure: str) -> str:
        above, below, question = MEASURES[measure]
        for cell, square in self.squares.items():
            square.set_alpha(0.45 if cell in above else 0)
        corners = np.array([self.places[cell] for cell in below.split()])
        self.outline.set_bounds(*corners.min(axis=0) - 0.5, *np.ptp(corners, axis=0) + 1)
        filled, outlined = (sum(len(PATIENTS[c]) for c in part.split()) for part in (above, below))
        self.fraction.set_text(f"{measure} = {filled} filled / {outlined} outlined")
        return f"{question} The {measure} is {filled}/{outlined} = {filled / outlined:.2f}"
