"""Everything that a report says, worked out once: the task's part, and what all tasks share."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from mlevalkit import __version__
from mlevalkit.support.formats import every_digit
from mlevalkit_review.files.cells import counted
from mlevalkit_review.files.predictions import Predictions
from mlevalkit_review.reporting.comparisons import (
    PairedModels,
    compare_decisions,
    compare_with_first,
    comparison_findings,
    comparison_section,
)
from mlevalkit_review.reporting.figures import Picture
from mlevalkit_review.reporting.findings import FEWEST_CASES, Finding, too_few
from mlevalkit_review.reporting.labellers import Labellers, labellers_section, measure_labellers
from mlevalkit_review.reporting.layout import Section
from mlevalkit_review.reporting.periods import measure_periods, period_pictures, period_section
from mlevalkit_review.reporting.settings import Settings
from mlevalkit_review.reporting.slices import Slice, weak_slices
from mlevalkit_review.reporting.storing import FORMAT_VERSION, UNSTORED
from mlevalkit_review.reporting.subgroups import (
    SubgroupGap,
    gaps_from_largest,
    measure_subgroups,
    subgroup_pictures,
    subgroup_sections,
)
from mlevalkit_review.reporting.tasks import TASK_NAMED
from mlevalkit_review.reporting.tasks.base import MeasuredModel, ModelT, NoModel, Task

MOST_DRAWN = 4  # models


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    """With its findings, this is the JSON format. The two areas are the first model's."""

    format_version: int = FORMAT_VERSION
    mlevalkit_version: str = __version__
    task: str
    n: int
    positives: int | None
    auroc: float | None
    average_precision: float | None
    positive_label: str | None
    columns: dict[str, Any]
    notes: tuple[str, ...]
    subjects: int | None
    settings: Settings
    baseline: NoModel
    models: tuple[MeasuredModel, ...]
    comparisons: tuple[PairedModels, ...]
    decision_comparisons: tuple[PairedModels, ...]
    subgroups: tuple[Slice, ...]
    subgroup_differences: tuple[SubgroupGap, ...]
    periods: tuple[Slice, ...]
    labellers: Labellers | None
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


def _few_subjects(task: Task[ModelT]) -> Iterator[Finding]:
    if not task.subjects:
        return
    count, whose = task.subjects.count, "rows"
    if task.data.classes:
        sides = [(1, "positives"), (0, "negatives")]
        count, whose = min((task.subjects[task.truth == side].count, name) for side, name in sides)
    if count < FEWEST_CASES:
        evidence = (
            f"The {whose} come from {counted(count, 'subject')}. With so few subjects, the "
            "confidence intervals can be too narrow."
        )
        yield too_few("subject", "There are too few subjects for a precise result", evidence)


def _evaluation(task: Task[ModelT], progress: Callable[[str], None]) -> Evaluation:
    data, models = task.data, []
    for name, predicted in data.scores.items():
        progress(f"Measuring {name!r}")
        models.append(task.measure(name, predicted))
    if len(models) > 1:
        progress("Comparing the models")
    pairs = tuple(compare_with_first(data, task.paired_test, task.subjects))
    decisions: tuple[PairedModels, ...] = ()
    at = ""
    if len(models) > 1 and (threshold := task.settings.threshold) is not None:
        decisions = tuple(compare_decisions(data, threshold, task.subjects))
        at = f" at threshold {every_digit(threshold)}"
    subgroups: tuple[Slice, ...] = ()
    periods: tuple[Slice, ...] = ()
    if data.groups is not None:
        progress("Measuring the subgroups")
        subgroups = tuple(measure_subgroups(task, models, data.groups))
    if data.times is not None:
        progress("Measuring the periods")
        periods = tuple(measure_periods(task, models, data.times))
    second, gaps = data.second_truth, tuple(gaps_from_largest(subgroups))
    labellers = None if second is None else measure_labellers(task, models, second)
    drawn = models[:MOST_DRAWN]
    pictures, not_drawn = tuple(task.pictures(drawn)), list(task.not_drawn(drawn))
    pictures += (*subgroup_pictures(task, models[0], subgroups), *period_pictures(drawn, periods))

    left_out = [sentence for model in models for sentence in model.left_out]
    left_out += [sentence for group in subgroups for sentence in group.left_out]
    how = "mk.bootstrap_interval" + (", with the subjects as groups" if task.subjects else "")
    left_out.append(f"{task.no_intervals} have no confidence intervals. To get one, use {how}.")
    if (pictures or not_drawn) and len(models) > MOST_DRAWN:
        left_out.append(
            f"The figures show the first {MOST_DRAWN} models. The tables show all of them."
        )
    left_out += not_drawn

    auroc, average_precision = task.areas(models[0])
    by = {"by": data.group_name} if data.group_name else {}
    return Evaluation(
        task=data.task,
        n=len(data.y_true),
        positives=task.positives(data.y_true),
        auroc=auroc,
        average_precision=average_precision,
        positive_label=data.classes[0] if data.classes else None,
        columns={"truth": data.truth_name, "predictions": list(data.scores), **by, **data.columns},
        notes=data.notes,
        subjects=task.subjects.count if task.subjects else None,
        settings=task.settings,
        baseline=task.baseline,
        models=tuple(models),
        comparisons=pairs,
        decision_comparisons=decisions,
        subgroups=subgroups,
        subgroup_differences=gaps,
        periods=periods,
        labellers=labellers,
        left_out=tuple(dict.fromkeys(left_out)),
        findings=(
            *_few_subjects(task),
            *task.findings(models),
            *weak_slices(task, models, subgroups, "subgroup"),
            *weak_slices(task, models, periods, "period"),
            *comparison_findings(pairs),
            *comparison_findings([pair for pair in decisions if pair.measure == "accuracy"], at),
        ),
        sections=(
            task.baseline.section(data),
            *task.sections(models),
            *comparison_section(pairs),
            *comparison_section(decisions, at),
            *subgroup_sections(task, subgroups, gaps),
            *period_section(task, periods),
            *labellers_section(labellers, task),
        ),
        pictures=pictures,
    )
