"""Lesson 14: what a perfect model scores when the labels are not perfect."""

from collections.abc import Sequence
from math import comb

from matplotlib.artist import Artist
from matplotlib.figure import Figure

from mlevalkit.measures.binary import Confusion
from mlevalkit.widgets.base import Explorer, Slider
from mlevalkit.widgets.parts import Bars, Cells

CASES = 10_000
MEASURES = ["accuracy", "recall", "precision"]


def vote_error(error: float, voters: int) -> float:
    """How often most of an odd number of independent raters are wrong."""
    return sum(
        comb(voters, wrong) * error**wrong * (1 - error) ** (voters - wrong)
        for wrong in range(voters // 2 + 1, voters + 1)
    )


def perfect_model(prevalence: float, error: float, cases: float = CASES) -> Confusion:
    """Its cells, against labels of which a share `error` is flipped at random."""
    ill, well = cases * prevalence, cases * (1 - prevalence)
    return Confusion(tp=ill * (1 - error), fp=ill * error, fn=well * error, tn=well * (1 - error))


class NoisyLabels(Explorer):
    """A model that is never wrong, scored against raters who sometimes are."""

    alt = "A perfect model's confusion matrix against noisy labels, and its measured scores."
    size = (11.0, 3.8)

    def __init__(self) -> None:
        percent = "{:.0%}".format
        super().__init__(
            Slider("error", "a rater errs on", [0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3], 0.1, percent),
            Slider(
                "prevalence", "prevalence", [0.01, 0.05, 0.1, 0.2, 0.5, 0.8, 0.95], 0.05, percent
            ),
            Slider("voters", "raters voting", [1, 3, 5, 9], 1),
        )

    def draw(self, figure: Figure) -> Sequence[Artist]:
        left, right = figure.subplots(1, 2, width_ratios=[1, 1.15])
        self.cells, self.bars = Cells(left), Bars(right, MEASURES)
        left.set_ylabel("Labelled")
        right.set_title("What a perfect model seems to score")
        return [*self.cells.artists, *self.bars.artists]

    def move(self, error: float, prevalence: float, voters: int) -> str:
        flipped = vote_error(error, voters)
        cm = perfect_model(prevalence, flipped)
        self.cells.show(
            Confusion(tp=round(cm.tp), fn=round(cm.fn), fp=round(cm.fp), tn=round(cm.tn))
        )
        self.bars.show([getattr(cm, name) for name in MEASURES])
        listed = ", ".join(f"{name} {getattr(cm, name):.3f}" for name in MEASURES)
        return f"With {flipped:.1%} of the labels wrong, a perfect model measures {listed}"
