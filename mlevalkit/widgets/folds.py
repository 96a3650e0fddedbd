"""Lesson 07: deal a small data set into folds, and take each fold's turn as the test set."""

import warnings
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from mlevalkit import datasets
from mlevalkit.measures.folds import CrossValidation, Fold
from mlevalkit.measures.validation import cross_validate
from mlevalkit.plots.curves import roc_axes
from mlevalkit.plots.marks import CLASS_LOOKS
from mlevalkit.plots.style import COLOURS
from mlevalkit.support.inputs import Array
from mlevalkit.widgets.base import Explorer, Slider
from mlevalkit.widgets.parts import moving_line

POSITIVES, NEGATIVES = 10, 30
FOLD_COUNTS = [2, 4, 5, 8, 10]
DEALS = ["at random", "stratified"]


def patients() -> tuple[Array, Array]:
    """The tumour's texture, and whether it is malignant, for a few drawn from each class."""
    tumours = datasets.breast_cancer()
    malignant = tumours["label"] == 1
    rng = np.random.default_rng(0)
    rows = [
        *rng.choice(tumours.index[malignant], POSITIVES, replace=False),
        *rng.choice(tumours.index[~malignant], NEGATIVES, replace=False),
    ]
    return tumours.loc[rows, ["mean_texture"]].to_numpy(), tumours.loc[rows, "label"].to_numpy()


def runs(X: Array, y: Array) -> dict[tuple[int, str], CrossValidation]:
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import KFold

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Fold .* has no")  # the picture shows these folds
        return {
            (k, deal): cross_validate(
                LogisticRegression(), X, y, k if deal == "stratified" else KFold(k, shuffle=True)
            )
            for k in FOLD_COUNTS
            for deal in DEALS
        }


def _apart(lines: Iterable[Array]) -> Array:
    """Several lines as one, with a gap after each."""
    return np.concatenate([[*line, np.nan] for line in lines])


class Folds(Explorer):
    """Forty patients, dealt into folds at random or class by class."""

    alt = "Forty patients dealt into folds, the model of each round, and its ROC curve."
    size = (11.0, 4.2)

    def __init__(self) -> None:
        self.X, self.y = patients()
        self.runs = runs(self.X, self.y)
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
        table, fitting, space = figure.subplots(1, 3, width_ratios=[1.35, 1, 1])
        table.set(xticks=[], yticks=[], title="● malignant     ■ benign")
        table.set_xlabel("The shaded fold is tested")
        table.spines[:].set_visible(False)
        self.table = table
        self.names = [
            table.text(0.01, n, f"fold {n}", va="center", transform=table.get_yaxis_transform())
            for n in range(1, max(FOLD_COUNTS) + 1)
        ]
        self.tested = Rectangle((-9, 0), 30, 0.9, fc=COLOURS["highlight"], alpha=0.18)
        table.add_patch(self.tested)
        self.patients = {
            label: moving_line(table, **look, ms=8) for label, look in CLASS_LOOKS.items()
        }
        roc_axes(space).set_title("Its curve on that fold")
        self.others = moving_line(space, color=COLOURS["guide"], linewidth=1)
        self.this = moving_line(space, linewidth=4)
        dealt = [self.tested, *self.names, *self.patients.values()]
        return [*dealt, *self._draw_fitting(fitting), self.others, self.this]

    def _draw_fitting(self, ax: Axes) -> list[Artist]:
        self.textures = np.linspace(self.X.min() - 1, self.X.max() + 1, 30)
        ax.set(xlim=self.textures[[0, -1]], ylim=(-0.08, 1.08), yticks=[0, 0.5, 1], box_aspect=1)
        ax.set(xlabel="Texture (pale: held out)", ylabel="Chance of malignant")
        ax.set_title("This round's model (thick)")
        self.trained, self.held_out = (
            {label: moving_line(ax, **look, ms=7, alpha=a) for label, look in CLASS_LOOKS.items()}
            for a in (1, 0.25)
        )
        self.models = moving_line(ax, color=COLOURS["guide"], linewidth=1)
        self.model = moving_line(ax, linewidth=4)
        return [*self.trained.values(), *self.held_out.values(), self.models, self.model]

    def _show_fitting(self, folds: Sequence[Fold], fold: Fold) -> None:
        for rows, lines in [(fold.train, self.trained), (fold.test, self.held_out)]:
            for label, line in lines.items():
                own = rows[self.y[rows] == label]
                line.set_data(self.X[own, 0], self.y[own])
        chances = [each.model.predict_proba(self.textures[:, None])[:, 1] for each in folds]
        self.models.set_data(_apart([self.textures] * len(folds)), _apart(chances))
        self.model.set_data(self.textures, chances[fold.number - 1])

    def move(self, k: int, deal: str, turn: int) -> str:
        folds = self.runs[k, deal].folds
        fold = folds[min(turn, k) - 1]  # outside a notebook, a slider cannot lose its stops
        seats_in_row = max(len(f.test) for f in folds)
        self.table.set(xlim=(-0.5 - 0.27 * seats_in_row, seats_in_row), ylim=(k + 0.5, 0.5))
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
            _apart(each.fpr for each in curves.values()),
            _apart(each.tpr for each in curves.values()),
        )
        self._show_fitting(folds, fold)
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
