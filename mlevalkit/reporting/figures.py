"""The report's figures. Each draws on axes that it is given, for the page or for a notebook."""

import base64
import io
import math
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mlevalkit import plots
from mlevalkit.measures.curves import RocCurve
from mlevalkit.measures.regression import RegressionErrors
from mlevalkit.plots.style import GUIDE, literal, styled
from mlevalkit.reporting.estimates import Extras, Numbers
from mlevalkit.reporting.wording import short
from mlevalkit.support.formats import amount, decimals, percent

MOST_DRAWN = 4  # models
MOST_DOTS = 1000
MOST_CLASSES_DRAWN = 20
CURVE_STEPS = 1000  # along each axis: finer than a pixel
SIZE = (4.7, 4.5)  # inches; at a phone's width the text is still 12 pixels high
SVG_SETTINGS: dict[Any, Any] = {"svg.fonttype": "none", "svg.hashsalt": "report"}


@dataclass(frozen=True)
class Picture:
    section: str
    title: str
    alt: str
    draw: Callable[[Axes], object]
    size: tuple[float, float] = SIZE

    def data_url(self) -> str:
        """The figure as an SVG image that needs no other file."""
        document = io.BytesIO()
        with drawing(), mpl.rc_context(SVG_SETTINGS):
            figure = Figure(self.size, layout="constrained")
            self.draw(figure.subplots())
            figure.savefig(document, format="svg", metadata={"Date": None, "Creator": None})
        return "data:image/svg+xml;base64," + base64.b64encode(document.getvalue()).decode("ascii")


@contextmanager
def drawing() -> Iterator[None]:
    with styled(), warnings.catch_warnings():
        # A label may be in any script. On the page, the browser supplies the font.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def contact_sheet(pictures: list[Picture]) -> Figure:
    """All the pictures in one figure, three to a row."""
    across = min(3, len(pictures)) if len(pictures) != 4 else 2
    down, side = math.ceil(len(pictures) / across), max(each.size[0] for each in pictures)
    figure = Figure((0.9 * side * across, 0.92 * side * down), layout="constrained")
    for place, each in enumerate(pictures, 1):
        ax = figure.add_subplot(down, across, place)
        each.draw(ax)
        ax.set_title(literal(short(each.title, 34)))
    return figure


def pictures_of(numbers: Numbers, extras: Extras) -> list[Picture]:
    models = numbers["models"][:MOST_DRAWN]
    if len(numbers["models"]) > MOST_DRAWN and extras.drawings:
        extras.leave_out(f"The figures show the first {MOST_DRAWN} models. The tables hold all.")
    pictures = []
    if numbers["task"] == "binary":
        pictures += _curves(models, numbers, extras)
    for model in models:
        drawings, name = extras.drawings.get(model["name"], {}), short(model["name"])
        if "bins" in drawings:
            gap = percent(model["calibration"]["error"])
            alt = f"Reliability diagram of {name}. The mean gap from the diagonal is {gap}."
            pictures.append(
                Picture("calibration", f"Calibration: {name}", alt, drawings["bins"].plot)
            )
        if "matrix" in drawings:
            pictures += _many_classes(name, drawings["matrix"], extras)
        if "errors" in drawings:
            pictures += _scatters(name, drawings["errors"], extras)
    return pictures


def _thinned(curve: RocCurve) -> RocCurve:
    """The points on both sides of each visible step. A million would draw slowly, and no better."""
    step = (CURVE_STEPS * curve.fpr).astype(int) + (CURVE_STEPS * curve.tpr).astype(int)
    before = np.flatnonzero(np.diff(step))
    kept = np.unique(np.concatenate([[0, 1], before, before + 1]))
    points = {name: getattr(curve, name)[kept] for name in ("tp", "fp", "thresholds", "fpr", "tpr")}
    return replace(curve, scores=curve.scores[kept[1:] - 1], **points)


def _curves(models: list[Numbers], numbers: Numbers, extras: Extras) -> list[Picture]:
    curves = [_thinned(extras.drawings[model["name"]]["curve"]) for model in models]

    def draw(measure: str, ax: Axes) -> None:
        for model, curve in zip(models, curves, strict=True):
            label = f"{short(model['name'], 16)} ({decimals(model[measure]['estimate'])})"
            (curve if measure == "auroc" else curve.precision_recall()).plot(ax, label=label)

    def values(measure: str) -> str:
        return ", ".join(f"{short(m['name'])} {decimals(m[measure]['estimate'])}" for m in models)

    roc_alt = f"ROC curves, with their areas: {values('auroc')}."
    pr_alt = f"Precision against recall, with average precision: {values('average_precision')}."
    pictures = [
        Picture("ranking", "ROC curve", roc_alt, partial(draw, "auroc")),
        Picture("ranking", "Precision-recall curve", pr_alt, partial(draw, "average_precision")),
    ]
    if models[0].get("cheapest"):
        alt = (
            f"Cost per case against the share of cases flagged by {short(models[0]['name'])}. "
            f"The lowest is {amount(models[0]['cheapest']['cost'])}."
        )
        title = f"Cost: {short(models[0]['name'])}"
        pictures.append(Picture("cost", title, alt, partial(_draw_costs, curves[0], numbers)))
    return pictures


def _draw_costs(curve: RocCurve, numbers: Numbers, ax: Axes) -> None:
    settings, model = numbers["settings"], numbers["models"][0]
    prevalence = settings["prevalence"] or curve.prevalence
    costs = curve.costs(settings["cost_fp"], settings["cost_fn"], prevalence)
    shares = prevalence * curve.tpr + (1 - prevalence) * curve.fpr
    without_model = min(costs[0], costs[-1])
    ax.plot(shares, costs, label="_")
    ax.axhline(without_model, label="no model", **GUIDE)
    marks = [("cheapest", model["cheapest"], "o", 14, "highlight")]
    if model["matrix"]:
        marks.append((f"threshold {model['threshold']:.3g}", model["matrix"], "D", 8, "positive"))
    for label, point, marker, size, colour in marks:
        flagged = prevalence * point["tp"] / curve.tp[-1]
        flagged += (1 - prevalence) * point["fp"] / curve.fp[-1]
        look: dict[str, Any] = {"ms": size, "mec": "white", "color": plots.COLOURS[colour]}
        ax.plot(flagged, point["cost"], marker, label=label, clip_on=False, **look)
    ax.legend(fontsize=12)
    ax.xaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
    ax.locator_params(axis="x", nbins=5)
    ax.set(xlabel="Share of cases flagged", ylabel="Cost per case", ylim=(0, None))
    # With rare positives, the cost of flagging everybody would flatten all that matters.
    top = 2.5 * max(without_model, *(point["cost"] for _, point, *_ in marks))
    if 0 < top < costs[-1]:
        last = np.flatnonzero(costs <= top)[-1]
        right = np.interp(top, costs[last : last + 2], shares[last : last + 2])
        ax.set(xlim=(-0.04 * right, right), ylim=(0, top))


def _many_classes(name: str, cm: Any, extras: Extras) -> list[Picture]:
    if len(cm.labels) > MOST_CLASSES_DRAWN:
        extras.leave_out(
            f"A confusion matrix of over {MOST_CLASSES_DRAWN} classes is too large to draw. "
            "The JSON holds its counts."
        )
        return []
    side = max(SIZE[0], 1.6 + 0.42 * len(cm.labels))

    def draw(ax: Axes) -> None:
        replace(cm, labels=tuple(short(label, 14) for label in cm.labels)).plot(ax)
        for text in ax.texts:
            text.set_fontsize(min(13, 48 / len(text.get_text())))

    alt = f"Confusion matrix of {name}: {percent(cm.accuracy)} of the cases are on the diagonal."
    return [Picture("classes", f"Confusion matrix: {name}", alt, draw, (side, side))]


def _scatters(name: str, errors: RegressionErrors, extras: Extras) -> list[Picture]:
    sizes = f"The mean absolute error is {amount(errors.mae)}."
    if len(errors.y_true) > MOST_DOTS:
        sample = np.random.default_rng(0).choice(len(errors.y_true), MOST_DOTS, replace=False)
        rows = np.union1d(sample, abs(errors.residuals).argpartition(-10)[-10:])
        errors = replace(errors, y_true=errors.y_true[rows], y_pred=errors.y_pred[rows])
        extras.leave_out(
            f"The scatter plots show {MOST_DOTS:,} random cases and the ten largest errors. "
            "The measures use every case."
        )
    return [
        Picture(
            "errors",
            f"{title}: {name}",
            f"{title} against the predictions of {name}, a dot for each case. {sizes}",
            partial(errors.plot, kind=kind),
        )
        for title, kind in [("Truth", "truth"), ("Residuals", "residuals")]
    ]
