"""A measured score is an estimate. A confidence interval shows its sampling error."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist

from mlevalkit.support.inputs import proper_share, whole
from mlevalkit.support.result import Result
from mlevalkit.support.undefined import no_value

NO_WIDTH = (
    "so the confidence interval has no width. This does not mean that the value is certain. "
    "It means that there are too few cases or too few errors."
)


@dataclass(frozen=True, repr=False)
class Interval(Result):
    """An estimate and its confidence interval, from `low` to `high`, at the confidence `level`."""

    estimate: float
    low: float
    high: float
    level: float
    method: str

    def __contains__(self, value: float) -> bool:
        return bool(self.low <= value <= self.high)


def tail(level: float) -> float:
    """The share left out on each side: 0.025 for a level of 0.95."""
    if proper_share(level, "level") < 0.5:
        raise ValueError(
            f"A level of {level:g} asks for an interval that is usually wrong. level is the "
            f"confidence, not the significance: did you mean level={1 - level:g}?"
        )
    return (1 - float(level)) / 2


def z_value(level: float) -> float:
    """How many standard errors to allow on each side: 1.96 for a level of 0.95."""
    return -NormalDist().inv_cdf(tail(level))


def t_value(level: float, cases: int) -> float:
    """Like `z_value`, but larger, for a standard error that is estimated from so many `cases`."""
    from scipy.special import stdtrit  # Student's quantiles; scipy.stats is slow to load

    return -float(stdtrit(cases - 1, tail(level)))


def wilson_interval(
    successes: float, trials: float, level: float = 0.95, modified: bool = True
) -> Interval:
    """A confidence interval for a share of independent cases, such as TP out of TP + FN.

    successes, trials: the share's numerator and denominator, as whole numbers.
    level: the confidence level: the share of test sets whose interval should hold the true value.
    modified: widen the interval if there are only 1 to 3 successes or failures, as Brown, Cai and
        DasGupta advise. False gives the plain formula, whose coverage falls to 84% near 0 or 1.

    >>> wilson_interval(9, 10, modified=False)
    Interval(estimate=0.9, low=0.59585, high=0.982124, level=0.95, method='Wilson')
    """
    k, n, z = whole(successes, "successes"), whole(trials, "trials"), z_value(level)
    if k > n:
        raise ValueError(f"There cannot be {k} successes in {n} trials. Successes come first.")
    if n == 0:
        return Interval(no_value("There are no trials"), math.nan, math.nan, level, "Wilson")
    centre = (k + z**2 / 2) / (n + z**2)
    margin = z * math.sqrt(k * (n - k) / n + z**2 / 4) / (n + z**2)
    low, high = (0.0 if k == 0 else centre - margin), (1.0 if k == n else centre + margin)
    if modified and 1 <= k <= 3:
        low = min(low, _fewest_expected(k, level) / n)
    if modified and 1 <= n - k <= 3:
        high = max(high, 1 - _fewest_expected(n - k, level) / n)
    return Interval(k / n, low, high, level, "Wilson")


@lru_cache
def _fewest_expected(seen: int, level: float) -> float:
    """The Poisson mean at which a count below `seen` has the probability `level`, by halving."""
    low, high = 0.0, float(seen)
    for _ in range(60):
        mean = (low + high) / 2
        below = sum(math.exp(-mean) * mean**k / math.factorial(k) for k in range(seen))
        low, high = (mean, high) if below > level else (low, mean)
    return low


def paired_interval(
    only_a: int, only_b: int, cases: int, level: float = 0.95, added: float = 1
) -> Interval:
    """Bonett and Price's confidence interval for A's share of successes minus B's.

    only_a, only_b: in how many of the same `cases` only A succeeds, and only B.
    added: how many cases are added to each of those counts, so that a count of 0 has a margin.
    """
    total = cases + 2 * added
    a, b, difference = (only_a + added) / total, (only_b + added) / total, (only_a - only_b) / cases
    margin = z_value(level) * math.sqrt((a + b - (a - b) ** 2) / total)
    low, high = min(difference, a - b - margin), max(difference, a - b + margin)
    return Interval(difference, max(-1.0, low), min(1.0, high), level, "Bonett-Price")
