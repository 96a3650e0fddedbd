"""Confusion matrices, curves and folds as tables."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape

import pandas as pd

from mlevalkit.measures.arguments import AnyMeasure, name_of
from mlevalkit.measures.binary import Confusion
from mlevalkit.measures.curves import Curve, PrecisionRecallCurve, RocCurve
from mlevalkit.measures.explanations import Working
from mlevalkit.measures.folds import CrossValidation
from mlevalkit.measures.hulls import Hull
from mlevalkit.measures.multiclass import MulticlassConfusion
from mlevalkit.plots.dispatch import frame_html, html, table
from mlevalkit.support.inputs import Array


@table.register
def _confusion(cm: Confusion, truth: str = "rows", positive_first: bool = True) -> pd.DataFrame:
    names = cm.names if positive_first else cm.names[::-1]
    return _labelled(cm.matrix(truth, positive_first), names, truth)


@table.register
def _multiclass(cm: MulticlassConfusion, truth: str = "rows") -> pd.DataFrame:
    return _labelled(cm.matrix(truth), cm.labels, truth)


def _labelled(cells: Array, names: tuple[object, ...], truth: str) -> pd.DataFrame:
    actual = [f"actually {name}" for name in names]
    predicted = [f"predicted {name}" for name in names]
    rows, columns = (actual, predicted) if truth == "rows" else (predicted, actual)
    return pd.DataFrame(cells, index=rows, columns=columns)


@table.register
def _roc(curve: RocCurve) -> pd.DataFrame:
    counts = {"threshold": curve.thresholds, "tp": curve.tp, "fp": curve.fp}
    return pd.DataFrame({**counts, "tpr": curve.tpr, "fpr": curve.fpr})


@table.register
def _precision_recall(curve: PrecisionRecallCurve) -> pd.DataFrame:
    counts = {"threshold": curve.thresholds, "tp": curve.tp[1:], "fp": curve.fp[1:]}
    return pd.DataFrame({**counts, "recall": curve.recall, "precision": curve.precision})


@table.register
def _hull(hull: Hull) -> pd.DataFrame:
    models = {"model": hull.models} if any(hull.models) else {}
    return pd.DataFrame({**models, "threshold": hull.thresholds, "fpr": hull.fpr, "tpr": hull.tpr})


@table.register
def _folds(result: CrossValidation, measures: Sequence[AnyMeasure] | None = None) -> pd.DataFrame:
    frame = pd.DataFrame([fold.summary() for fold in result.folds])
    frame.columns = pd.Index(["fold", "training rows", "test rows"])
    if result.folds[0].positive is not None:
        frame["test positives"] = [(f.y_true == f.positive).sum() for f in result.folds]
    if measures is None and result.folds[0].predicts_numbers:
        measures = ("rmse", "mae")
    elif measures is None:
        scored = result.folds[0].y_score is not None
        has_curves = scored and frame["test positives"].between(1, frame["test rows"] - 1).all()
        measures = ("auroc",) if has_curves else ()
    for measure in measures:  # two lambdas have one name, and each keeps its column
        frame.insert(frame.shape[1], name_of(measure), result.per_fold(measure), True)
    return frame.set_index("fold")


@html.register
def _points_html(result: Curve | Hull) -> str:
    return f"<p>{escape(repr(result))}</p>{frame_html(table(result), index=False)}"


@html.register
def _working_html(working: Working) -> str:
    steps = repr(working).removesuffix(f"\n{working.meaning}")
    return f"<pre>{escape(steps)}</pre><p>{escape(working.meaning)}</p>"
