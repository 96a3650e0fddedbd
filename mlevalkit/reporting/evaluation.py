"""All of a report's numbers, as one dict. With its findings, this is the JSON format."""

import warnings
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any, NamedTuple

import numpy as np

from mlevalkit.files.predictions import Predictions
from mlevalkit.reporting import amounts, many_classes, two_classes
from mlevalkit.reporting.estimates import BOOTSTRAP_ROWS, Extras, Numbers, accuracy_gap
from mlevalkit.reporting.inputs import Settings
from mlevalkit.support.inputs import Array

FORMAT_VERSION = 1  # raise it when a key goes or changes its meaning; new keys need no new version
MOST_SUBGROUPS = 20
SIGNIFICANCE = 0.05
NO_INTERVAL = {
    "binary": "Balanced accuracy, MCC, costs, calibration and subgroups' average precision",
    "labels": "Balanced accuracy, MCC and costs",
    "multiclass": "Macro averages",
    "regression": "R², relative error and correlation",
}


class Task(NamedTuple):
    baseline: Callable[[Array, Settings], Numbers]
    model: Callable[[str, Array, Array, Settings, Extras], Numbers]
    subgroup: Callable[[Array, Array, Numbers], Numbers]
    gap: Callable[[Array, Array, Array, float], Numbers]


TASKS = {
    "binary": Task(
        two_classes.baseline,
        two_classes.scores_model,
        two_classes.scores_subgroup,
        two_classes.auroc_gap,
    ),
    "labels": Task(
        two_classes.baseline, two_classes.labels_model, two_classes.labels_subgroup, accuracy_gap
    ),
    "multiclass": Task(
        many_classes.baseline, many_classes.model, many_classes.subgroup, accuracy_gap
    ),
    "regression": Task(amounts.baseline, amounts.model, amounts.subgroup, amounts.mae_gap),
}


def evaluate(
    data: Predictions, settings: Settings, progress: Callable[[str], None]
) -> tuple[Numbers, Extras]:
    if data.task == "binary":
        data = _in_order_of_score(data)
    task, truth = TASKS[data.task], data.y_true
    extras = Extras(may_bootstrap=len(truth) * len(data.scores) <= BOOTSTRAP_ROWS)
    with warnings.catch_warnings():
        # The report says in its own words what is undefined, and when scores are only labels.
        warnings.simplefilter("ignore", UserWarning)
        warnings.filterwarnings("ignore", "Precision loss occurred", RuntimeWarning)
        models = []
        for name, scores in data.scores.items():
            progress(f"Measuring {name!r}")
            models.append({"name": name, **task.model(name, truth, scores, settings, extras)})
        comparisons = _comparisons(data, progress)
        subgroups = _subgroups(data, models, extras, progress)
    extras.leave_out(
        f"{NO_INTERVAL[data.task]} have no intervals. For one, use mk.bootstrap_interval."
    )
    first = models[0]
    numbers = {
        "format_version": FORMAT_VERSION,
        "task": data.task,
        **_sizes(truth, data),
        "auroc": first.get("auroc", {}).get("estimate"),
        "average_precision": first.get("average_precision", {}).get("estimate"),
        "positive_label": data.classes[0] if data.classes else None,
        "settings": asdict(settings),
        "baseline": task.baseline(truth, settings),
        "models": models,
        "comparisons": comparisons,
        "subgroups": subgroups,
        "left_out": extras.left_out,
    }
    return numbers, extras


def _in_order_of_score(data: Predictions) -> Predictions:
    """Every later search for a score's rank is several times quicker on sorted rows."""
    order = data.y_score.argsort()
    return replace(
        data,
        y_true=data.y_true[order],
        scores={name: scores[order] for name, scores in data.scores.items()},
        groups=None if data.groups is None else data.groups[order],
    )


def _sizes(truth: Array, data: Predictions) -> Numbers:
    return {"n": len(truth), "positives": int(truth.sum()) if data.classes else None}


def _comparisons(data: Predictions, progress: Callable[[str], None]) -> list[Numbers]:
    """The first model against each of the others."""
    first, *others = data.scores
    comparisons = []
    for other in others:
        progress(f"Comparing {first!r} with {other!r}")
        level = 1 - SIGNIFICANCE / len(others)  # Bonferroni: more tries, more chances for luck
        gap = TASKS[data.task].gap(data.y_true, data.y_score, data.scores[other], level)
        beyond_noise = bool(gap["p_value"] < 1 - level)
        comparisons.append(
            {"a": first, "b": other, **gap, "level": level, "beyond_noise": beyond_noise}
        )
    return comparisons


def _subgroups(
    data: Predictions, models: list[Numbers], extras: Extras, progress: Callable[[str], None]
) -> list[Numbers]:
    if data.groups is None:
        return []
    progress("Measuring the subgroups")
    subgroups = []
    for name, kind, rows in _members(data.groups, extras):
        truth = data.y_true[rows]
        measured = [
            {"name": model["name"], **TASKS[data.task].subgroup(truth, scores[rows], model)}
            for model, scores in zip(models, data.scores.values(), strict=True)
        ]
        subgroups.append({"name": name, "kind": kind, **_sizes(truth, data), "models": measured})
    return subgroups


def _members(groups: Array, extras: Extras) -> list[tuple[str, str, Array]]:
    """Each subgroup's name, kind and rows. Every row is in exactly one."""
    import pandas as pd

    codes, values = pd.factorize(groups)  # a missing value gets -1
    sizes = np.bincount(codes[codes >= 0]).tolist()
    names: list[Any] = [str(value) for value in values]
    by_size = sorted(range(len(names)), key=lambda code: (-sizes[code], names[code]))
    shown = sorted(by_size[:MOST_SUBGROUPS], key=lambda code: _in_reading_order(names[code]))
    members = [(names[code], "value", codes == code) for code in shown]
    if pooled := len(names) - len(shown):
        members.append((f"({pooled:,} smaller)", "pooled", ~np.isin(codes, [-1, *shown])))
        extras.leave_out(
            f"Of {len(names):,} subgroups, the {MOST_SUBGROUPS} largest are shown and the rest "
            "are pooled. Group the values yourself, as ages into bands, to see them all."
        )
    if (codes < 0).any():
        members.append(("(missing)", "missing", codes < 0))
    return members


def _in_reading_order(name: str) -> tuple[int, str]:
    return len(name) if name.isdigit() else 0, name.casefold()  # 9 before 10
