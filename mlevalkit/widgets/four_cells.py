"""Lesson 01: the four cells, and the measures that each one moves."""

from collections.abc import Sequence

from matplotlib.artist import Artist
from matplotlib.figure import Figure

from mlevalkit.measures.binary import Confusion
from mlevalkit.support.formats import decimals
from mlevalkit.widgets.base import Explorer, Slider
from mlevalkit.widgets.parts import Bars, Cells

MEASURES = {
    "accuracy": "accuracy: (TP+TN) / all",
    "recall": "recall: TP / (TP+FN)",
    "specificity": "specificity: TN / (TN+FP)",
    "fpr": "FPR: FP / (TN+FP)",
    "precision": "precision: TP / (TP+FP)",
    "npv": "NPV: TN / (TN+FN)",
}


class FourCells(Explorer):
    """Drag each cell of a confusion matrix, and watch which measures follow."""

    alt = (
        "A confusion matrix beside bars for accuracy, recall, specificity, FPR, precision and NPV."
    )
    size = (11.0, 3.8)

    def __init__(self) -> None:
        counts = [*range(0, 200, 5), *range(200, 1001, 50)]
        super().__init__(
            Slider("tp", "true positives", counts, 30),
            Slider("fn", "false negatives", counts, 20),
            Slider("fp", "false positives", counts, 10),
            Slider("tn", "true negatives", counts, 140),
        )

    def draw(self, figure: Figure) -> Sequence[Artist]:
        left, right = figure.subplots(1, 2, width_ratios=[1, 1.15])
        self.cells, self.bars = Cells(left), Bars(right, list(MEASURES.values()))
        return [*self.cells.artists, *self.bars.artists]

    def move(self, tp: int, fn: int, fp: int, tn: int) -> str:
        cm = Confusion(tp=tp, fn=fn, fp=fp, tn=tn)
        self.cells.show(cm)
        self.bars.show([getattr(cm, name) for name in MEASURES])
        return (
            f"TP {tp}, FN {fn}, FP {fp}, TN {tn}: accuracy {decimals(cm.accuracy)}, "
            f"recall {decimals(cm.recall)}, specificity {decimals(cm.specificity)}, "
            f"precision {decimals(cm.precision)}"
        )
