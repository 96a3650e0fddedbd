"""A second labeller: how far two sets of labels agree, beside how far the model does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from mlevalkit.measures.agreement import kappa_interval
from mlevalkit.measures.definitions import Measure
from mlevalkit.measures.regression import RegressionErrors
from mlevalkit.measures.subjects import among
from mlevalkit.support.inputs import Array
from mlevalkit_review.reporting.estimates import Estimate, Estimates, mean_of, share_of
from mlevalkit_review.reporting.layout import Entry, Section, Table
from mlevalkit_review.reporting.storing import INLINE
from mlevalkit_review.reporting.tasks.base import ModelT, Task
from mlevalkit_review.reporting.wording import short

AGREEMENT = Measure("agreement", "Agreement", "same / all", "{:.1%} are the same.", unit="share")
KAPPA = Measure("kappa", "Kappa", "(agreement − chance) / (1 − chance)", "Kappa is {:.3f}.")


@dataclass(frozen=True)
class AgreeingPair:
    """`versus_labellers` is a model's first measure, minus that between the two labellers."""

    a: str
    b: str
    measures: Estimates = field(metadata=INLINE)
    versus_labellers: Estimate | None = None


@dataclass(frozen=True)
class Labellers:
    """On the `n` cases that have both labels. The first pair is the labellers themselves."""

    n: int
    pairs: tuple[AgreeingPair, ...]


def measure_labellers(task: Task[ModelT], models: Sequence[ModelT], second: Array) -> Labellers:
    rows, data = ~np.ma.getmaskarray(second), task.data
    subjects, are_amounts = among(task.subjects, rows), data.task == "regression"
    names = data.truth_name, data.columns["second_truth"]
    truths = task.truth[rows], np.ma.getdata(second)[rows]

    def closeness(a: Array, b: Array) -> Array:
        return np.asarray(abs(a - b) if are_amounts else a == b, dtype=float)

    def measures(a: Array, b: Array) -> Estimates:
        if are_amounts:
            interval = mean_of(closeness(a, b), subjects, low=0)
            return Estimates(Estimate.within(RegressionErrors.MEASURES["mae"], interval))
        same = Estimate.within(AGREEMENT, share_of(closeness(a, b), subjects))
        kappa = kappa_interval(a, b, groups=subjects.codes if subjects else None)
        return Estimates(same, Estimate.within(KAPPA, kappa))

    pairs = [AgreeingPair(names[1], names[0], measures(*truths))]
    first = next(iter(pairs[0].measures.values())).measure
    for model in models:
        if (labels := task.answers_of(model)) is not None:
            for name, truth in zip(names, truths, strict=True):
                lead = mean_of(closeness(labels[rows], truth) - closeness(*truths), subjects)
                found = measures(labels[rows], truth)
                pairs.append(AgreeingPair(model.name, name, found, Estimate.within(first, lead)))
    return Labellers(len(truths[0]), tuple(pairs))


def labellers_section(found: Labellers | None, task: Task[ModelT]) -> Iterator[Section]:
    if not found:
        return
    first = found.pairs[0]
    names = [each.measure.name for each in first.measures.values()]
    rows = [
        [
            Entry(f"{short(pair.a)} and {short(pair.b)}", "the labellers" if pair is first else ""),
            *map(Entry.of, pair.measures.values()),
            Entry(*pair.versus_labellers.as_difference) if pair.versus_labellers else Entry("–"),
        ]
        for pair in found.pairs
    ]
    text = (
        f"This table uses the {found.n:,} cases that have both labels. The agreement between the "
        "labellers (inter-annotator agreement) is not an upper limit for the model. A model that "
        "is always right can agree with each labeller more often than they agree with each other. "
        f"The rest of this report takes “{short(first.b)}” as the ground truth."
    )
    if task.data.task == "binary":
        text += " A model's labels come from its scores and the threshold above, if it has one."
    table = Table(["Between", *names, f"{names[0]} minus the labellers'"], rows)
    yield Section("labellers", "Agreement with the labellers", "14", text, [table])
