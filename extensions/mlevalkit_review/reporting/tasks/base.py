"""What the report asks of a task."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Generic, Protocol, TypeVar

import pandas as pd

from mlevalkit.measures.subjects import Subjects, among
from mlevalkit.support.inputs import Array
from mlevalkit_review.files.predictions import Predictions
from mlevalkit_review.reporting import estimates
from mlevalkit_review.reporting.comparisons import PairedTest
from mlevalkit_review.reporting.estimates import Estimate, Estimates
from mlevalkit_review.reporting.figures import Picture
from mlevalkit_review.reporting.findings import Finding
from mlevalkit_review.reporting.layout import Section
from mlevalkit_review.reporting.settings import Settings
from mlevalkit_review.reporting.storing import INLINE, UNSTORED


class NoModel(Protocol):
    """What is reached without any model: the baseline."""

    def section(self, data: Predictions) -> Section: ...


@dataclass(frozen=True, kw_only=True)
class MeasuredModel:
    """One model on all the cases. `left_out` says what it lacks, and why."""

    name: str
    left_out: tuple[str, ...] = field(default=(), metadata=UNSTORED)


@dataclass(frozen=True, kw_only=True)
class SliceResult:
    """One model on some of the cases, such as a subgroup."""

    EXPECTED_SHARE: ClassVar[str] = ""  # what `expected_share` is, in a legend

    name: str
    measures: Estimates = field(default_factory=Estimates, metadata=INLINE)

    @property
    def columns(self) -> list[Estimate]:
        """Its row in a table."""
        return list(self.measures.values())

    @property
    def headline(self) -> Estimate:
        """The measure by which parts of the cases are drawn and judged."""
        return self.columns[0]

    @property
    def expected_share(self) -> float | None:
        """Of two classes, the share that the model takes to be positive."""
        return None


ModelT = TypeVar("ModelT", bound=MeasuredModel)


class Task(ABC, Generic[ModelT]):
    """One kind of prediction. Only `baseline`, `measure` and `on_rows` compute from the cases."""

    paired_test: ClassVar[PairedTest]
    no_intervals: ClassVar[str]  # the measures that have none, as a sentence's subject
    about_subgroups = ""
    chance: float | None = None  # the headline measure of guessing; None where it is an error

    def __init__(self, data: Predictions, settings: Settings) -> None:
        self.data, self.truth, self.settings = data, data.y_true, settings
        self.may_bootstrap = len(self.truth) * len(data.scores) <= estimates.BOOTSTRAP_ROWS
        self.subjects = None if data.subjects is None else Subjects(pd.factorize(data.subjects)[0])

    @property
    @abstractmethod
    def baseline(self) -> NoModel: ...

    @abstractmethod
    def measure(self, name: str, predicted: Array) -> ModelT: ...

    @abstractmethod
    def on_rows(self, model: ModelT, rows: Array) -> SliceResult: ...

    def part(self, model: ModelT, rows: Array) -> tuple[Array, Array, Subjects | None]:
        """The truth, the model's predictions and the subjects of some rows."""
        return self.truth[rows], self.data.scores[model.name][rows], among(self.subjects, rows)

    @abstractmethod
    def headline(self, model: ModelT) -> Estimate:
        """The measure of `SliceResult.headline`, on all the cases."""

    def answers_of(self, model: ModelT) -> Array | None:
        """Its predictions in the truth's own terms, if it has any."""
        return self.data.scores[model.name]

    @abstractmethod
    def findings(self, models: Sequence[ModelT]) -> Iterable[Finding]:
        """Those that undermine everything else come first."""

    @abstractmethod
    def sections(self, models: Sequence[ModelT]) -> Iterable[Section]: ...

    def pictures(self, models: Sequence[ModelT]) -> Iterable[Picture]:
        return ()

    def not_drawn(self, models: Sequence[ModelT]) -> Iterable[str]:
        """Sentences on what the pictures leave out."""
        return ()

    def positives(self, truth: Array) -> int | None:
        return None

    def areas(self, model: ModelT) -> tuple[float | None, float | None]:
        """AUROC and average precision, which the JSON has at its top for every task."""
        return None, None


def rule_by_rule(
    models: Sequence[ModelT], *rules: Callable[[ModelT], Iterable[Finding]]
) -> Iterator[Finding]:
    for rule in rules:
        for model in models:
            yield from rule(model)
