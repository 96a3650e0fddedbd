"""The same measures for each subgroup of the cases."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from mlevalkit.reporting.findings import FEWEST_CASES
from mlevalkit.reporting.layout import Entry, PageTable, Section
from mlevalkit.reporting.storing import UNSTORED
from mlevalkit.reporting.tasks.base import ModelT, OnRows, Task
from mlevalkit.reporting.wording import short
from mlevalkit.support.inputs import Array

MOST_SUBGROUPS = 20


@dataclass(frozen=True)
class Subgroup:
    """`kind` is "value", "pooled" (all the smaller ones together) or "missing"."""

    name: str
    kind: str
    n: int
    positives: int | None
    models: tuple[OnRows, ...]
    left_out: tuple[str, ...] = field(metadata=UNSTORED)

    @property
    def size(self) -> str:
        size, fewest = f"n = {self.n:,}", self.n
        if self.positives is not None:
            size += f", {self.positives:,} positive"
            fewest = min(self.positives, self.n - self.positives)
        return f"{size} (few)" if fewest < FEWEST_CASES else size


def measure_subgroups(
    task: Task[ModelT], models: Sequence[ModelT], groups: Array
) -> Iterator[Subgroup]:
    """Every row is in exactly one."""
    import pandas as pd

    def subgroup(name: str, kind: str, rows: Array, *left_out: str) -> Subgroup:
        truth = task.data.y_true[rows]
        measured = (task.on_rows(m, truth, task.data.scores[m.name][rows]) for m in models)
        return Subgroup(name, kind, len(truth), task.positives(truth), tuple(measured), left_out)

    codes, values = pd.factorize(groups)  # a missing value gets -1
    sizes = np.bincount(codes[codes >= 0]).tolist()
    names = [str(value) for value in values]
    by_size = sorted(range(len(names)), key=lambda code: (-sizes[code], names[code]))
    shown = sorted(by_size[:MOST_SUBGROUPS], key=lambda code: _in_reading_order(names[code]))
    for code in shown:
        yield subgroup(names[code], "value", codes == code)
    if pooled := len(names) - len(shown):
        why = (
            f"Of {len(names):,} subgroups, the {MOST_SUBGROUPS} largest are shown and the rest "
            "are pooled. Group the values yourself, as ages into bands, to see them all."
        )
        yield subgroup(f"({pooled:,} smaller)", "pooled", ~np.isin(codes, [-1, *shown]), why)
    if (codes < 0).any():
        yield subgroup("(missing)", "missing", codes < 0)


def _in_reading_order(name: str) -> tuple[int, str]:
    return len(name) if name.isdigit() else 0, name.casefold()  # 9 before 10


def subgroup_section(task: Task[ModelT], subgroups: Sequence[Subgroup]) -> Iterator[Section]:
    if not subgroups:
        return
    by, tables = short(task.data.group_name), []
    for at, first in enumerate(subgroups[0].models):
        header = [each.measure.name.replace("Average", "Avg.") for each in first.columns]
        rows = [
            [Entry(short(group.name), group.size), *map(Entry.of, group.models[at].columns)]
            for group in subgroups
        ]
        tables.append(PageTable([by, *header], rows, short(first.name)))
    text = (
        "Small subgroups differ by luck alone, so compare the intervals. A measure is undefined "
        "where a subgroup lacks the cases that it needs, such as any positive."
    )
    yield Section("subgroups", f"By {by}", "10", text + task.about_subgroups, tables)
