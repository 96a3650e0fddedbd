"""The same measures on parts of the cases, subgroups or periods, and where they are worse."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from mlevalkit.measures.intervals import z_value
from mlevalkit.support.inputs import Array
from mlevalkit_review.reporting.comparisons import SIGNIFICANCE
from mlevalkit_review.reporting.estimates import Estimate
from mlevalkit_review.reporting.findings import FEWEST_CASES, Finding
from mlevalkit_review.reporting.layout import Entry, Table
from mlevalkit_review.reporting.storing import UNSTORED
from mlevalkit_review.reporting.tasks.base import ModelT, SliceResult, Task
from mlevalkit_review.reporting.wording import short, written

FEWEST_OF_A_CLASS = 10
LEAST_DROP = 0.05
WEAK = {  # each kind's advice, and its lesson
    "subgroup": (
        "The overall result does not apply to this subgroup. Find the cause before you use the "
        "model there.",
        "16",
    ),
    "period": (
        "Find out what changed in that period. It may be the cases, the labels, or how they are "
        "recorded.",
        "17",
    ),
}


@dataclass(frozen=True)
class Slice:
    """`kind` is "value", "pooled" (all the smaller subgroups together), "missing" or "period"."""

    name: str
    kind: str
    n: int
    positives: int | None
    models: tuple[SliceResult, ...]
    left_out: tuple[str, ...] = field(default=(), metadata=UNSTORED)

    @property
    def rarer_class(self) -> int:
        return self.n if self.positives is None else min(self.positives, self.n - self.positives)

    @property
    def size(self) -> str:
        positives = "" if self.positives is None else f", {self.positives:,} positive"
        return f"n = {self.n:,}{positives}{' (few)' if self.rarer_class < FEWEST_CASES else ''}"


def measure_slice(
    task: Task[ModelT], models: Sequence[ModelT], name: str, kind: str, rows: Array, *left_out: str
) -> Slice:
    truth, measured = task.truth[rows], tuple(task.on_rows(model, rows) for model in models)
    return Slice(name, kind, len(truth), task.positives(truth), measured, left_out)


def slice_tables(heading: str, slices: Sequence[Slice]) -> Iterator[Table]:
    for at, first in enumerate(slices[0].models):
        header = [each.measure.name.replace("Average", "Avg.") for each in first.columns]
        rows = [
            [Entry(short(part.name), part.size), *map(Entry.of, part.models[at].columns)]
            for part in slices
        ]
        yield Table([heading, *header], rows, short(first.name))


def weak_slices(
    task: Task[ModelT], models: Sequence[ModelT], slices: Sequence[Slice], noun: str
) -> Iterator[Finding]:
    """Where a model is much worse than elsewhere, and significantly so among this many tests."""
    judged = [p for p in slices if p.n >= FEWEST_CASES and p.rarer_class >= FEWEST_OF_A_CLASS]
    if len(slices) < 2 or not judged:
        return
    stretch = z_value(1 - SIGNIFICANCE / (len(judged) * len(models))) / z_value(0.95)
    for at, model in enumerate(models):
        weak = []
        for part in judged:
            own = part.models[at].headline
            others = [(p.n, p.models[at].headline) for p in slices if p is not part]
            where, best = _benchmark(others, task.headline(model), f"the other {noun}s")
            if _is_much_worse(own, best, task.chance, stretch):
                weak.append((part, own, f"{written(own.measure, best.estimate)} in {where}"))
        if not weak:
            continue
        weak.sort(key=lambda each: each[1].estimate, reverse=task.chance is None)
        (part, own, benchmark), more = weak[0], [f"“{short(p.name)}”" for p, *_ in weak[1:]]
        guesses = task.chance is not None and own.low <= task.chance <= own.high
        how = "not significantly better than guessing" if guesses else "much worse"
        evidence = (
            f"{own.measure.name} is {own.with_limits} on its {part.n:,} cases, against "
            f"{benchmark}. The difference is significant after Bonferroni's correction for "
            f"{len(judged) * len(models)} tests."
        )
        if more:
            evidence += f" The model is also weak in {', '.join(more)}."
        title = f"The model is {how} in the {noun} “{short(part.name)}”"
        yield Finding(f"weak_{noun}", model.name, title, evidence, *WEAK[noun])


def _benchmark(
    others: list[tuple[int, Estimate]], overall: Estimate, their_name: str
) -> tuple[str, Estimate]:
    """The others' mean, or the overall value if that is better: every part may be at chance."""
    known = [(n, e.estimate, e.high - e.low) for n, e in others if not math.isnan(e.estimate)]
    if known:
        sizes, values, widths = np.nan_to_num(np.array(known).T)
        mean = float(np.average(values, weights=sizes))
        margin = math.hypot(*sizes * widths) / sizes.sum() / 2
        if (mean > overall.estimate) == overall.measure.higher_is_better:
            return their_name, Estimate(overall.measure, mean, mean - margin, mean + margin)
    return "all the cases", overall


def _is_much_worse(own: Estimate, best: Estimate, chance: float | None, stretch: float) -> bool:
    """It has lost half the lead over `chance`. Where there is no such level, errors doubled."""
    if chance is None:
        drop, reach = own.estimate - best.estimate, own.estimate - own.low
        is_large = drop >= best.estimate
    else:
        drop, reach = best.estimate - own.estimate, own.high - own.estimate
        is_large = drop >= max(LEAST_DROP, (best.estimate - chance) / 2) and best.estimate > chance
    margin = math.hypot(*np.nan_to_num([reach, (best.high - best.low) / 2]))
    return is_large and drop > stretch * margin
