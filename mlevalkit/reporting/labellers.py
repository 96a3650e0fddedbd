"""A second labeller: how far two sets of labels agree, beside how far the model does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from mlevalkit.measures.agreement import cohen_kappa
from mlevalkit.measures.definitions import Measure
from mlevalkit.measures.regression import RegressionErrors
from mlevalkit.reporting.estimates import Estimate, Estimates, mean_of, share_of
from mlevalkit.reporting.layout import Entry, PageTable, Section
from mlevalkit.reporting.storing import INLINE
from mlevalkit.reporting.subjects import Subjects, among
from mlevalkit.reporting.tasks.base import ModelT, Task
from mlevalkit.reporting.wording import short
from mlevalkit.support.inputs import Array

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
        return Estimates(same, _kappa(a, b, subjects))

    pairs = [AgreeingPair(names[1], names[0], measures(*truths))]
    first = next(iter(pairs[0].measures.values())).measure
    for model in models:
        if (labels := task.answers_of(model)) is not None:
            for name, truth in zip(names, truths, strict=True):
                lead = mean_of(closeness(labels[rows], truth) - closeness(*truths), subjects)
                found = measures(labels[rows], truth)
                pairs.append(AgreeingPair(model.name, name, found, Estimate.within(first, lead)))
    return Labellers(len(truths[0]), tuple(pairs))


def _kappa(a: Array, b: Array, subjects: Subjects | None) -> Estimate:
    """With Fleiss, Cohen and Everitt's large-sample variance, as that of a mean over the cases."""
    import pandas as pd

    codes, labels = pd.factorize(np.concatenate([a, b]))
    a, b = np.split(codes, 2)
    kappa = cohen_kappa(a, b)
    in_a, in_b = (np.bincount(side, minlength=len(labels)) / len(a) for side in (a, b))
    if np.isnan(kappa):
        return Estimate(KAPPA, kappa)
    each = ((a == b) - (1 - kappa) * (in_b[a] + in_a[b])) / (1 - in_a @ in_b)
    interval = mean_of(each - each.mean() + kappa, subjects, low=-1, high=1)
    return Estimate.within(KAPPA, replace(interval, estimate=kappa))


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
        f"On the {found.n:,} cases that have both labels. The labellers' agreement is a yardstick, "
        "not a ceiling: a model that is always right can agree with each more than they do with "
        f"one another. The rest of this report takes “{short(first.b)}” as the truth."
    )
    if task.data.task == "binary":
        text += " A model's labels are its scores cut at the threshold above, if it has one."
    table = PageTable(["Between", *names, f"{names[0]} minus the labellers'"], rows)
    yield Section("labellers", "Agreement with the labellers", "14", text, [table])
