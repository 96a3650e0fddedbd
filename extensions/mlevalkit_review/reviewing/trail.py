"""What was seen of a run, and where each table's rows came from."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mlevalkit.support.inputs import Array
from mlevalkit_review.reviewing.tables import Match, Table, columns_in_common, match, spaced

STEPS_SEARCHED = 20  # the latest, for the source of a table


class Place(NamedTuple):
    cell: int | str  # a cell's number, 0 in a script, or the name of a module beside it
    line: int


@dataclass(eq=False)
class Part:
    """Some rows of a table, with their labels if those were seen."""

    table: Table
    rows: Array
    truth: Array | None

    def only(self, chosen: Array) -> "Part":
        truth = None if self.truth is None else self.truth[chosen]
        return Part(self.table, self.rows[chosen], truth)

    @property
    def data(self) -> Any:
        return self.table.take(self.rows)

    @property
    def hashes(self) -> Array:
        is_few = len(self.rows) <= 2000 < self.table.length
        return self.table.hashes_of(self.rows) if is_few else self.table.hashes()[self.rows]

    @cached_property
    def name(self) -> str:
        """The same for the same cases in the same order, whatever was done to their columns."""
        values = self.hashes if self.truth is None else pd.factorize(self.truth.ravel())[0]
        return hashlib.sha1(values.tobytes()).hexdigest()


@dataclass(eq=False)
class Fit:
    place: Place
    name: str
    unfitted: Any  # None if it cannot be copied, or was done by hand
    part: Part
    is_harmless: bool = False  # it learns nothing that could flatter a figure
    uses_labels: bool = False
    settings: str = ""
    order: int = field(default_factory=count().__next__)
    split_at: Place | None = None  # where train_test_split gave it its rows


@dataclass(eq=False)
class Step:
    """A fitted transformer or resampler turned one table into another."""

    fit: Fit
    before: Table
    after: Table
    new_truth: Array | None = None  # only from a resampler

    def rows_before(self, rows: Array) -> Array:
        is_in_place = self.new_truth is None
        return rows if is_in_place else Match(self.after, self.before).source_rows(rows)


@dataclass(frozen=True)
class Measure:
    name: str
    score: Callable[[Any, Any, Any], float]  # of a model, features and labels
    of_predictions: Callable[[Any, Any], float] | None = None
    shows_more: bool = False  # it stands for a table, a curve or several measures

    @property
    def sign(self) -> int:
        is_loss = any(word in self.name for word in ("error", "loss", "brier", "deviance"))
        return -1 if is_loss and not self.name.startswith("neg") else 1


@dataclass(eq=False)
class Trial:
    """A model that was fitted on some rows was scored on some rows."""

    place: Place
    fit: Fit
    test: Part
    measure: Measure
    value: float | None = None
    predicted: Array | None = None
    threshold: float | None = None
    folded: Part | None = None  # all the rows of the cross-validation that it is a fold of
    fold_scores: Array | None = None  # a row for each candidate
    winner: dict[str, Any] | None = None  # the settings that a search chose

    @property
    def train(self) -> Part:
        return self.fit.part

    @property
    def scored(self) -> Part:
        return self.folded or self.test

    @property
    def truth(self) -> Array:
        """Of the training rows, and then of the test rows."""
        return np.concatenate([np.asarray(self.train.truth), np.asarray(self.test.truth)])


class Hop(NamedTuple):
    """From some rows of a table, back through the step that made them."""

    step: Step
    link: Match
    rows: Array
    rows_before: Array  # -1 for a row that a resampler made up


@dataclass
class Trail:
    steps: list[Step] = field(default_factory=list)
    trials: list[Trial] = field(default_factory=list)
    frames: list[Table] = field(default_factory=list)  # that have the subject or the time
    ranked_labels: list[Trial] = field(default_factory=list)
    cut_by_own_curve: list[tuple[Trial, int]] = field(default_factory=list)  # and its points
    unchecked: list[tuple[Place | None, str]] = field(default_factory=list)
    _links: dict[Table, list[tuple[Step, Match]]] = field(default_factory=dict)

    def paths(self, table: Table, rows: Array) -> Iterator[tuple[Hop, ...]]:
        """Each way back from these rows to an earlier step, the nearest first."""
        if table not in self._links:
            self._links[table] = list(self._makers_of(table))
        for step, link in self._links[table]:
            hop = Hop(step, link, rows, step.rows_before(link.source_rows(rows)))
            yield (hop,)
            yield from ((hop, *rest) for rest in self.paths(step.before, hop.rows_before))

    def origin(self, part: Part) -> Part:
        """The same rows, before any step."""
        for depth, path in enumerate(self.paths(part.table, part.rows), start=1):
            if len(path) < depth:  # a second way back begins
                break
            part = Part(path[-1].step.before, path[-1].rows_before, part.truth)
        return part

    def _makers_of(self, table: Table) -> Iterator[tuple[Step, Match]]:
        earlier = [s for s in self.steps[::-1] if s.before.order < s.after.order <= table.order]
        made_it = [step for step in earlier if step.after is table]
        explained: set[int] = set()
        for step in made_it or earlier[:STEPS_SEARCHED]:
            link = match(table, step.after)
            if link and (made_it or _needs(step, link)) and {*(link.columns or [-1])} - explained:
                yield step, link
                if link.columns is None:
                    return
                explained.update(link.columns)


def _needs(step: Step, link: Match) -> bool:
    """Whether the table shows the step's work, and not just values that the step passed on."""
    if step.new_truth is not None:
        return True
    if link.columns is None:
        rows = link.source_rows(spaced(link.table.length))
        before, after = (each.hashes_of(rows[rows >= 0]) for each in (step.before, step.after))
        return bool((before != after).any())
    if (plain := match(link.table, step.before)) is None:
        # Other rows can agree by chance in a few columns, and then differ in the step's others.
        return not {*link.columns} < {*columns_in_common(link.table, step.before)}
    kept = step.after.width - (step.fit.unfitted is None)  # by hand, the label may be kept too
    if link.width >= kept and step.after.width < step.before.width and plain.width <= link.width:
        return True  # it has the columns that a selector kept, and none that it dropped
    if plain.columns is not None and {*link.columns} - {*plain.columns}:
        return True
    return link.share > plain.share or _has_the_fills(step, link)


def _has_the_fills(step: Step, link: Match) -> bool:
    """A median or a mode was among the values before, but it was not as common."""
    if step.before.width != step.after.width:
        return False
    before, after = (each.hashes(link.source_columns) for each in (step.before, step.after))
    seen, fills = link.table.hashes(link.columns), after[after != before]
    here, was, became = (np.isin(each, fills).mean() for each in (seen, before, after))
    return bool(here > (was + became) / 2 > was)
