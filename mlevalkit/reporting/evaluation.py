"""Everything that a report says, worked out once: the task's part, and what all tasks share."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, field

from mlevalkit.files.predictions import Predictions
from mlevalkit.reporting.comparisons import (
    PairedModels,
    compare_with_first,
    comparison_findings,
    comparison_section,
)
from mlevalkit.reporting.figures import Picture
from mlevalkit.reporting.findings import Finding
from mlevalkit.reporting.layout import Section
from mlevalkit.reporting.settings import Settings
from mlevalkit.reporting.storing import FORMAT_VERSION, UNSTORED
from mlevalkit.reporting.subgroups import Subgroup, measure_subgroups, subgroup_section
from mlevalkit.reporting.tasks import TASK_NAMED
from mlevalkit.reporting.tasks.base import MeasuredModel, ModelT, NoModel, Task

MOST_DRAWN = 4  # models


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    """With its findings, this is the JSON format. The two areas are the first model's."""

    format_version: int = FORMAT_VERSION
    task: str
    n: int
    positives: int | None
    auroc: float | None
    average_precision: float | None
    positive_label: str | None
    settings: Settings
    baseline: NoModel
    models: tuple[MeasuredModel, ...]
    comparisons: tuple[PairedModels, ...]
    subgroups: tuple[Subgroup, ...]
    left_out: tuple[str, ...]
    findings: tuple[Finding, ...] = field(metadata=UNSTORED)
    sections: tuple[Section, ...] = field(metadata=UNSTORED)
    pictures: tuple[Picture, ...] = field(metadata=UNSTORED)


def evaluate_predictions(
    data: Predictions, settings: Settings, progress: Callable[[str], None]
) -> Evaluation:
    with warnings.catch_warnings():
        # The report says in its own words what is undefined, and when scores are only labels.
        warnings.simplefilter("ignore", UserWarning)
        return _evaluation(TASK_NAMED[data.task](data, settings), progress)


def _evaluation(task: Task[ModelT], progress: Callable[[str], None]) -> Evaluation:
    data, models = task.data, []
    for name, predicted in data.scores.items():
        progress(f"Measuring {name!r}")
        models.append(task.measure(name, predicted))
    pairs = tuple(compare_with_first(data, task.paired_test, progress))
    subgroups: tuple[Subgroup, ...] = ()
    if data.groups is not None:
        progress("Measuring the subgroups")
        subgroups = tuple(measure_subgroups(task, models, data.groups))
    drawn = models[:MOST_DRAWN]
    pictures, not_drawn = tuple(task.pictures(drawn)), list(task.not_drawn(drawn))

    left_out = [sentence for model in models for sentence in model.left_out]
    left_out += [sentence for group in subgroups for sentence in group.left_out]
    left_out.append(f"{task.no_intervals} have no intervals. For one, use mk.bootstrap_interval.")
    if (pictures or not_drawn) and len(models) > MOST_DRAWN:
        left_out.append(f"The figures show the first {MOST_DRAWN} models. The tables hold all.")
    left_out += not_drawn

    auroc, average_precision = task.areas(models[0])
    return Evaluation(
        task=data.task,
        n=len(data.y_true),
        positives=task.positives(data.y_true),
        auroc=auroc,
        average_precision=average_precision,
        positive_label=data.classes[0] if data.classes else None,
        settings=task.settings,
        baseline=task.baseline,
        models=tuple(models),
        comparisons=pairs,
        subgroups=subgroups,
        left_out=tuple(dict.fromkeys(left_out)),
        findings=(*task.findings(models), *comparison_findings(pairs)),
        sections=(
            task.baseline.section(data),
            *task.sections(models),
            *comparison_section(pairs),
            *subgroup_section(task, subgroups),
        ),
        pictures=pictures,
    )
