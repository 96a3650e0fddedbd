"""Lesson 07: deal a small data set into folds, and take each fold's turn as the test set."""

import warnings
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from mlevalkit import datasets
from mlevalkit.measures.folds import CrossValidation
from mlevalkit.measures.validation import cross_validate
from mlevalkit.plots.curves import roc_axes
from mlevalkit.plots.marks import CLASS_LOOKS
from mlevalkit.plots.style import COLOURS
from mlevalkit.widgets.base import Explorer, Slider
from mlevalkit.widgets.parts import moving_line

POSITIVES, NEGATIVES = 10, 30
FOLD_COUNTS = [2, 4, 5, 8, 10]
DEALS = ["at random", "stratified"]


def runs() -> dict[tuple[int, str], CrossValidation]:
    """Cross-validate a model of tumour texture on a few patients drawn from each class."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import KFold

    tumours = datasets.breast_cancer()
    malignant = tumours["label"] == 1
    rng = np.random.default_rng(0)
    rows = [
        *rng.choice(tumours.index[malignant], POSITIVES, replace=False),
        *rng.choice(tumours.index[~malignant], NEGATIVES, replace=False),
    ]
    X, y = tumours.loc[rows, ["mean_texture"]].to_numpy(), tumours.loc[rows, "label"].to_numpy()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Fold .* has no")  # the picture shows these folds
        return {
            (k, deal): cross_validate(
                LogisticRegression(), X, y, k if deal == "stratified" else KFold(k, shuffle=True)
            )
            for k in FOLD_COUNTS
            for deal in DEALS
        }


class Folds(Explorer):
    """Forty patients, dealt into folds at random or class by class."""

    alt = (
        "Forty patients dealt into rows, one row for each fold, beside the tested fold's ROC curve."
    )
    size = (11.0, 4.6)

    def __init__(self) -> None:
        self.runs = runs()
        super().__init__(
            Slider("k", "folds", FOLD_COUNTS, 5),
            Slider("deal", "dealt", DEALS, "at random"),
            Slider("turn", "round", range(1, max(FOLD_COUNTS) + 1), 1),
        )

    @cached_property
    def controls(self) -> dict[str, Any]:
        """The sliders, of which "round" has as many stops as there are folds."""
        controls = super().controls

        def offer_rounds(_: Any = None) -> None:
            rounds = range(1, controls["k"].value + 1)
            turn = min(controls["turn"].value, len(rounds))
            controls["turn"].options = [(str(number), number) for number in rounds]
            controls["turn"].value = turn

        controls["k"].observe(offer_rounds, "value")
        offer_rounds()
        return controls

    def draw(self, figure: Figure) -> Sequence[Artist]:
        table, space = figure.subplots(1, 2, width_ratios=[1.3, 1])
        table.set(xticks=[], yticks=[], title="● malignant     ■ benign")
        table.set_xlabel("The shaded fold is tested; the others train the model")
        table.spines[:].set_visible(False)
        self.table = table
        self.names = [
            table.text(0.01, n, f"fold {n}", va="center", transform=table.get_yaxis_transform())
            for n in range(1, max(FOLD_COUNTS) + 1)
        ]
        self.tested = Rectangle((-9, 0), 30, 0.9, fc=COLOURS["highlight"], alpha=0.18)
        table.add_patch(self.tested)
        self.patients = {
            label: moving_line(table, **look, ms=11) for label, look in CLASS_LOOKS.items()
        }
        roc_axes(space).set_title("This fold (thick) and the others")
        self.others = moving_line(space, color=COLOURS["guide"], linewidth=1)
        self.this = moving_line(space, linewidth=4)
        return [self.tested, *self.names, *self.patients.values(), self.others, self.this]

    def move(self, k: int, deal: str, turn: int) -> str:
        folds = self.runs[k, deal].folds
        fold = folds[min(turn, k) - 1]  # outside a notebook, a slider cannot lose its stops
        seats_in_row = max(len(f.test) for f in folds)
        self.table.set(xlim=(-0.5 - 0.22 * seats_in_row, seats_in_row), ylim=(k + 0.5, 0.5))
        for number, name in enumerate(self.names, start=1):
            name.set_visible(number <= k)
        self.tested.set_y(fold.number - 0.45)
        seats = np.array(
            [(x, f.number, label) for f in folds for x, label in enumerate(np.sort(f.y_true)[::-1])]
        )
        for label, line in self.patients.items():
            line.set_data(*seats[seats[:, 2] == label, :2].T)
        curves = {f.number: f.roc() for f in folds if 0 < f.y_true.sum() < len(f.test)}
        self.others.set_data(
            np.concatenate([[*curve.fpr, np.nan] for curve in curves.values()]),
            np.concatenate([[*curve.tpr, np.nan] for curve in curves.values()]),
        )
        this = curves.get(fold.number)
        self.this.set_data(this.fpr if this else [], this.tpr if this else [])
        areas = [curve.auc for curve in curves.values()]
        return (
            f"{f'There is no round {turn}. ' if turn > k else ''}"
            f"Fold {fold.number} of {k} tests {len(fold.test)} patients, {fold.y_true.sum()} "
            f"malignant: {f'AUROC {this.auc:.2f}' if this else 'no curve'}. "
            f"{len(curves)} of {k} folds have a curve, with AUROC from {min(areas):.2f} "
            f"to {max(areas):.2f}"
        )
