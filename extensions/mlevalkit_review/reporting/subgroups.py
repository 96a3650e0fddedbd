"""The measures for each subgroup of the cases, and how far each lies from the largest."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from matplotlib.axes import Axes

from mlevalkit.measures.differences import compare_groups
from mlevalkit.measures.intervals import z_value
from mlevalkit.measures.planning import adjust_p_values
from mlevalkit.plots.uncertainty import intervals
from mlevalkit.support.inputs import Array
from mlevalkit_review.reporting.comparisons import SIGNIFICANCE
from mlevalkit_review.reporting.estimates import Estimate, Estimates
from mlevalkit_review.reporting.figures import Picture
from mlevalkit_review.reporting.layout import Entry, Section, Table
from mlevalkit_review.reporting.slices import Slice, measure_slice, slice_tables
from mlevalkit_review.reporting.storing import INLINE
from mlevalkit_review.reporting.tasks.base import ModelT, Task
from mlevalkit_review.reporting.wording import short, short_names

MOST_SUBGROUPS = 20
NO_INTERVAL = ("average_precision", "macro_recall", "r2")


@dataclass(frozen=True)
class SubgroupGap:
    """One model's measures in the subgroup `a`, minus those in `b`."""

    model: str
    a: str
    b: str
    measures: Estimates = field(metadata=INLINE)
    adjusted_p_values: dict[str, float]  # by Holm's method, over all of this model's gaps


def measure_subgroups(
    task: Task[ModelT], models: Sequence[ModelT], groups: Array
) -> Iterator[Slice]:
    """Every row is in exactly one."""
    import pandas as pd

    codes, values = pd.factorize(groups)  # a missing value gets -1
    sizes = np.bincount(codes[codes >= 0]).tolist()
    names = [str(value) for value in values]
    by_size = sorted(range(len(names)), key=lambda code: (-sizes[code], names[code]))
    shown = sorted(by_size[:MOST_SUBGROUPS], key=lambda code: _in_reading_order(names[code]))
    for code in shown:
        yield measure_slice(task, models, names[code], "value", codes == code)
    if pooled := len(names) - len(shown):
        why = (
            f"Of {len(names):,} subgroups, the {MOST_SUBGROUPS} largest are shown and the rest "
            "are pooled. To see them all, combine the values first, such as ages into ranges."
        )
        rows = ~np.isin(codes, [-1, *shown])
        yield measure_slice(task, models, f"({pooled:,} smaller)", "pooled", rows, why)
    if (codes < 0).any():
        yield measure_slice(task, models, "(missing)", "missing", codes < 0)


def _in_reading_order(name: str) -> tuple[int, str]:
    return len(name) if name.isdigit() else 0, name.casefold()  # 9 before 10


def gaps_from_largest(subgroups: Sequence[Slice]) -> Iterator[SubgroupGap]:
    if not subgroups:
        return
    largest = max(subgroups, key=lambda group: (group.kind == "value", group.n))
    for at, theirs in enumerate(largest.models):
        found = {}
        for group in subgroups:
            if group is not largest:
                pairs = zip(group.models[at].columns, theirs.columns, strict=True)
                gaps = [_gap(a, b) for a, b in pairs if a.measure.attribute not in NO_INTERVAL]
                found[group.name, group.kind] = Estimates(*gaps)
        p_values = [_p_value(gap) for gaps in found.values() for gap in gaps.values()]
        adjusted = iter(adjust_p_values(p_values).tolist() if p_values else [])
        for (name, _), row in found.items():
            of_row = {measure: next(adjusted) for measure in row}
            yield SubgroupGap(theirs.name, name, largest.name, row, of_row)


def _p_value(gap: Estimate) -> float:
    """An approximate p-value. The interval's margin on the side of 0 gives the standard error."""
    margin = gap.estimate - gap.low if gap.estimate > 0 else gap.high - gap.estimate
    if not margin > 0:
        return 1.0
    return math.erfc(z_value(0.95) * abs(gap.estimate) / margin / math.sqrt(2))


def _gap(a: Estimate, b: Estimate) -> Estimate:
    if not (a.method and b.method):
        return Estimate(a.measure, a.estimate - b.estimate)
    gap = compare_groups(a.interval, b.interval)
    return Estimate(a.measure, gap.difference, gap.low, gap.high, f"from both: {a.method}")


def subgroup_sections(
    task: Task[ModelT], subgroups: Sequence[Slice], gaps: Sequence[SubgroupGap]
) -> Iterator[Section]:
    if not subgroups:
        return
    by = short(task.data.group_name)
    text = (
        "Small subgroups can differ through sampling error alone. A measure is undefined if a "
        f"subgroup lacks the cases that it needs, such as positives.{task.about_subgroups}"
    )
    yield Section("subgroups", f"By {by}", "16", text, list(slice_tables(by, subgroups)))
    if not gaps:
        return
    header = [by, *(each.measure.name for each in gaps[0].measures.values())]
    tables = [
        Table(header, [_row(gap) for gap in gaps if gap.model == model], short(model))
        for model in task.data.scores
    ]
    text = (
        f"Each row shows a subgroup minus the largest one, “{short(gaps[0].b)}”. Even if nothing "
        "differs, about one confidence interval in twenty excludes 0. A star (*) marks a "
        "difference that is still significant after Holm's correction for all the comparisons in "
        "its table."
    )
    if task.subjects:
        text += " These intervals assume that no subject is in two subgroups."
    yield Section("gaps", "Differences between the subgroups", "16", text, tables)


def _row(gap: SubgroupGap) -> list[Entry]:
    row = [Entry(short(gap.a))]
    for name, each in gap.measures.items():
        text, limits = each.as_difference
        row.append(
            Entry(f"{text} *" if gap.adjusted_p_values[name] < SIGNIFICANCE else text, limits)
        )
    return row


def subgroup_pictures(
    task: Task[ModelT], model: ModelT, subgroups: Sequence[Slice]
) -> Iterator[Picture]:
    found = [(group.name, group.models[0].headline) for group in subgroups]
    if len(found) < 2:
        return
    names, measure = short_names([name for name, _ in found], 16), found[0][1].measure

    def draw(ax: Axes) -> None:
        rows = {name: each.interval for name, (_, each) in zip(names, found, strict=True)}
        intervals(rows, ax, baseline=task.headline(model).estimate)
        ax.set_xlabel(f"{measure.name} (dotted: all cases)", size=12)
        ax.locator_params(axis="x", nbins=4)
        if measure.unit == "share":
            ax.xaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")

    values = ", ".join(f"{short(name)} {each.text}" for name, each in found)
    alt = f"{measure.name} of each subgroup, with its confidence interval: {values}."
    title = f"{measure.name} by subgroup: {short(model.name)}"
    yield Picture("subgroups", title, alt, draw, (4.7, 1.3 + 0.4 * len(found)))
