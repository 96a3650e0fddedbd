"""Lesson 06: what each remedy for imbalance does to the training data and to the model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from mlevalkit import datasets
from mlevalkit.measures.binary import Confusion
from mlevalkit.measures.curves import roc
from mlevalkit.measures.resampling import Oversampler, Undersampler
from mlevalkit.plots.style import COLOURS, GUIDE
from mlevalkit.support.formats import decimals
from mlevalkit.support.inputs import Array
from mlevalkit.widgets.base import Explorer, Slider
from mlevalkit.widgets.parts import Bars, moving_line

REMEDIES = ["undersample", "oversample", "weights", "threshold"]
BOOSTS = [1, 1.5, 2, 3, 5, 8, 12, 17]  # at the last, the classes are about even
GRID = np.linspace(0, np.log1p(600), 41)  # of log(1 + TSH), the model's one feature


@dataclass(frozen=True)
class Outcome:
    """What a model was trained on, and how it did on the untouched test half."""

    positives: float
    negatives: float
    probabilities: Array  # along GRID
    threshold: float
    cut: float  # the feature's value at the threshold
    cm: Confusion
    auroc: float
    mean_probability: float


def outcomes() -> dict[tuple[str, float], Outcome]:
    """Fit TSH alone on half of the hypothyroid patients who have it, in every way on offer."""
    from sklearn.linear_model import LogisticRegression

    patients = datasets.hypothyroid().assign(part=datasets.scores("hypothyroid")["part"])
    patients = patients.dropna(subset="tsh")
    X, y = np.log1p(patients[["tsh"]].to_numpy()), patients["label"].to_numpy()
    test = (patients["part"] == "test").to_numpy()

    def outcome(remedy: str, boost: float) -> Outcome:
        X_train, y_train = X[~test], y[~test]
        ratio = min(1, boost * y_train.sum() / (1 - y_train).sum())
        if remedy in ("undersample", "oversample"):
            sampler = Undersampler if remedy == "undersample" else Oversampler
            X_train, y_train = sampler(ratio=ratio).fit_resample(X_train, y_train)
        weights = np.where(y_train == 1, boost if remedy == "weights" else 1, 1)
        threshold = 1 / (1 + boost) if remedy == "threshold" else 0.5
        model = LogisticRegression().fit(X_train, y_train, sample_weight=weights)
        scores = model.predict_proba(X[test])[:, 1]
        curve, along_grid = roc(y[test], scores), model.predict_proba(GRID[:, None])[:, 1]
        return Outcome(
            positives=float(weights @ y_train),
            negatives=float(weights @ (1 - y_train)),
            probabilities=along_grid,
            threshold=threshold,
            cut=float(np.interp(threshold, along_grid, GRID)),
            cm=curve.at(threshold),
            auroc=curve.auc,
            mean_probability=float(scores.mean()),
        )

    return {(remedy, boost): outcome(remedy, boost) for remedy in REMEDIES for boost in BOOSTS}


class Remedies(Explorer):
    """Make the rare class count for more, in four ways, for a model of one blood test."""

    alt = "A model's probability of disease against TSH with its cut-off, beside its test results."

    def __init__(self) -> None:
        self.outcomes = outcomes()
        super().__init__(
            Slider("remedy", "remedy", REMEDIES, "undersample"),
            Slider("boost", "a positive counts", BOOSTS, 3, "× {:g}".format),
        )

    def draw(self, figure: Figure) -> Sequence[Artist]:
        chart, bars = figure.subplots(1, 2, width_ratios=[1.4, 1])
        ticks = [0, 3, 10, 30, 100, 300]
        chart.set_xticks(np.log1p(ticks), map(str, ticks))
        chart.set(xlim=(0, GRID[-1]), ylim=(-0.02, 1.02), xlabel="TSH in the blood")
        chart.set(ylabel="Predicted probability", title="The model, and its cut-off")
        plain = self.outcomes["threshold", 1]
        chart.plot(GRID, plain.probabilities, **GUIDE)
        chart.text(GRID[-1], 0.6, "dotted:\nno remedy", ha="right", color=COLOURS["guide"])
        bars.set_title("On the test half")
        self.bars = Bars(bars, ["recall", "precision", "AUROC", "mean\nprobability"])
        self.model, self.cut = moving_line(chart, color=COLOURS["ink"]), moving_line(chart)
        return [self.model, self.cut, *self.bars.artists]

    def move(self, remedy: str, boost: float) -> str:
        result = self.outcomes[remedy, boost]
        cm, cut, threshold = result.cm, result.cut, result.threshold
        self.model.set_data(GRID, result.probabilities)
        self.cut.set_data([0, cut, cut], [threshold, threshold, -0.02])
        self.bars.show([cm.recall, cm.precision, result.auroc, result.mean_probability])
        return (
            f"{remedy.capitalize()} × {boost:g}: training counts {result.positives:,.0f} positives "
            f"and {result.negatives:,.0f} negatives. Flag TSH above {np.expm1(cut):.0f}: "
            f"recall {cm.recall:.2f}, precision {decimals(cm.precision, 2)}"
        )
