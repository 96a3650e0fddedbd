"""A reviewer's verdict on a case, and its mark. It needs no pandas, so the site can mark too."""

import difflib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from mlevalkit_course.audits.library import all_flaws
from mlevalkit_course.errors import CourseError
from mlevalkit_course.questions.values import read_numbers

DECISIONS = ("yes", "no", "more data")
WEIGHTS = {"flaws": 0.5, "range": 0.25, "decision": 0.25}
MISS_RATE = 0.2  # the range is meant to hold the truth 80% of the time


@dataclass(frozen=True)
class PlantedFlaw:
    added: float  # to the figure, with any other flaw mended
    why: str
    at_fault: str
    repair: str


@dataclass(frozen=True)
class AuditKey:
    """All that the course knows of a case. Its figures are rounded, so that marks never vary."""

    measure: str
    claimed: float
    mended: float  # the repaired script's figure
    margin: float  # half of its 95% confidence interval
    truth: float
    error: float  # that margin, widened by the truth's own
    bar: float
    decision: str
    planted: Mapping[str, PlantedFlaw]
    innocent: Mapping[str, str]  # why each look-alike does no harm
    repaired: str
    point_worth: float
    study_cost: float
    lowest: float  # that the figure could be
    edition: int = 1

    @classmethod
    def from_json(cls, content: Mapping[str, Any]) -> "AuditKey":
        planted = {name: PlantedFlaw(**each) for name, each in content["planted"].items()}
        return cls(**{**content, "planted": planted})

    @property
    def right_review(self) -> "Review":
        return Review(tuple(self.planted), (self.truth, self.truth), self.decision)

    def cost_of(self, decision: str) -> float:
        """In euros a year, against knowing the truth."""
        gain = 100 * (self.truth - self.bar) * self.point_worth
        costs = {"yes": max(-gain, 0), "no": max(gain, 0), "more data": self.study_cost}
        return float(round(costs[decision], -2))


@dataclass(frozen=True)
class Review:
    flaws: tuple[str, ...]
    estimate: tuple[float, float]
    decision: str


def read_review(flaws: Any, estimate: Any, decision: Any, lowest: float = -1) -> Review:
    """Raises CourseError for anything that is not a verdict."""
    return Review(read_flaws(flaws), read_range(estimate, lowest), read_decision(decision))


def read_flaws(flaws: Any) -> tuple[str, ...]:
    named = [flaws] if isinstance(flaws, str) else flaws
    if not isinstance(named, Iterable):
        raise CourseError('Give the flaws as a list, such as ["no-baseline"], or [] for none.')
    ticked = tuple(dict.fromkeys(str(name).strip().lower() for name in named))
    for name in ticked:
        if name not in all_flaws():
            near = difflib.get_close_matches(name, all_flaws(), n=1)
            advice = f"Did you mean {near[0]!r}?" if near else "For a sound case, give flaws=[]."
            raise CourseError(f"{name!r} is not on the checklist, which flaws() lists. {advice}")
    return ticked


def read_range(estimate: Any, lowest: float = -1) -> tuple[float, float]:
    try:
        low, high = map(float, read_numbers(estimate).flat)
    except ValueError:
        raise CourseError("Give the estimate as two numbers, such as (0.6, 0.7).") from None
    if max(abs(low), abs(high)) > 1:
        raise CourseError(
            f"The range {low:g} to {high:g} looks like percentages. Give shares between 0 and 1, "
            f"such as ({low / 100:g}, {high / 100:g})."
        )
    if low > high:
        raise CourseError(f"The range is reversed. Put its low end first: ({high:g}, {low:g}).")
    if not lowest <= low <= high:
        raise CourseError(f"This figure lies between {lowest:g} and 1. Give a range within that.")
    return low, high


def read_decision(decision: Any) -> str:
    if (word := " ".join(str(decision).lower().replace("_", " ").split())) not in DECISIONS:
        raise CourseError(f'The decision is {decision!r}. Give "yes", "no" or "more data".')
    return word


def interval_score(low: float, high: float, truth: float) -> float:
    """Winkler's: the width, plus a penalty for a miss. An honest range has the lowest on average.

    >>> round(interval_score(0.6, 0.7, 0.65), 2), round(interval_score(0.6, 0.7, 0.75), 2)
    (0.1, 0.6)
    """
    return high - low + 2 / MISS_RATE * max(low - truth, truth - high, 0)


def accused(key: AuditKey, review: Review) -> list[str]:
    """The ticks that are neither a planted flaw nor a fair name for one that was ticked too."""
    found = [name for name in key.planted if name in review.flaws]
    fair = {*key.planted, *(other for name in found for other in all_flaws()[name].excuses)}
    return [name for name in review.flaws if name not in fair]


def marks_for(key: AuditKey, review: Review) -> dict[str, float]:
    """Each part's, up to 1. The range's is not clipped at 0, or a too narrow range would gain."""
    found = sum(name in review.flaws for name in key.planted)
    at_issue = len(key.planted) + len(accused(key, review))
    interval = interval_score(*review.estimate, key.truth)
    as_first_issued = min(max(1 - (interval - 2 * key.error) / 0.5, 0.0), 1.0)
    return {
        "flaws": found / at_issue if at_issue else 1.0,
        "range": as_first_issued if key.edition == 1 else 1 - interval,
        "decision": float(review.decision == key.decision),
    }
