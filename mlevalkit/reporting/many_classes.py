"""The numbers for predicted labels of many classes."""

from collections import Counter

import numpy as np

from mlevalkit.measures.binary import Confusion
from mlevalkit.measures.labels import in_order
from mlevalkit.measures.multiclass import MulticlassConfusion, multiclass_confusion
from mlevalkit.reporting.estimates import Extras, Numbers, against_majority, bare, share
from mlevalkit.reporting.inputs import Settings
from mlevalkit.reporting.two_classes import matrix_measures
from mlevalkit.support.inputs import Array


def baseline(truth: Array, settings: Settings) -> Numbers:
    """Always giving the commonest label."""
    counts = Counter(truth.tolist())
    majority = max(in_order(set(counts)), key=counts.__getitem__)
    return {"majority": majority, "accuracy": counts[majority] / len(truth)}


def model(name: str, truth: Array, predicted: Array, settings: Settings, extras: Extras) -> Numbers:
    cm = multiclass_confusion(truth, predicted)
    extras.drawings[name] = {"matrix": cm}
    extras.leave_out("Curves, calibration and costs need scores for two classes.")
    majority = cm.labels[int(cm.counts.sum(axis=1).argmax())]
    classes = [_of_class(label, cm.one_vs_rest(label)) for label in cm.labels]
    macro = {
        f"macro_{measure}": bare(float(np.mean([each[measure]["estimate"] for each in classes])))
        for measure in ("recall", "precision", "f1")
    }
    if any(np.isnan(value["estimate"]) for value in macro.values()):
        extras.leave_out(
            f"A macro average of “{name}” is undefined, because some class is never predicted or "
            "never occurs. The table of classes shows which."
        )
    return {
        "accuracy": share(cm.counts.trace(), len(truth)),
        **macro,
        "p_against_majority": against_majority(truth, predicted, majority),
        "classes": classes,
        "counts": cm.counts.tolist(),
    }


def subgroup(truth: Array, predicted: Array, model: Numbers) -> Numbers:
    cm = multiclass_confusion(truth, predicted)
    return {"accuracy": share(cm.counts.trace(), len(truth)), "macro_recall": _macro_recall(cm)}


def _macro_recall(cm: MulticlassConfusion) -> Numbers:
    """Over the classes that occur: a subgroup seldom has them all."""
    recalls = [cm.one_vs_rest(label).recall for label in cm.labels]
    return bare(float(np.nanmean(recalls)))


def _of_class(label: object, cm: Confusion) -> Numbers:
    measures = matrix_measures(cm)
    kept = {name: measures[name] for name in ("recall", "precision", "f1")}
    return {"label": label, "n": cm.tp + cm.fn, **kept}
