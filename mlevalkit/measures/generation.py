"""Measures for models that write their answers: pass@k, and the win rate against another model."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike

from mlevalkit.measures.intervals import Interval, paired_interval, z_value
from mlevalkit.support.inputs import column, columns, finite, refuse, whole


def pass_at_k(attempts: ArrayLike, passed: ArrayLike, k: int) -> float:
    """The probability that at least one of `k` attempts passes, averaged over the problems.

    attempts: how many attempts were made at each problem, or one number for all problems.
    passed: how many of each problem's attempts passed.
    k: how many attempts a user would allow.

    >>> pass_at_k([4, 4], [1, 0], k=2)
    0.25
    """
    passed = passed if np.ndim(passed) else np.atleast_1d(passed)
    attempts = attempts if np.ndim(attempts) else np.full(np.shape(passed), attempts)
    k, chances = whole(k, "k", least=1), []
    for at, counts in enumerate(zip(*columns(attempts=attempts, passed=passed), strict=True)):
        n, c = whole(counts[0], "attempts"), whole(counts[1], "passed")
        if c > n:
            raise ValueError(
                f"The problem at position {at} has {c} passes in {n} attempts, which is "
                "impossible. Give the attempts first."
            )
        if k > n:
            raise ValueError(
                f"k is {k}, but the problem at position {at} has only {n} attempts to choose "
                "from. Lower k, or make more attempts."
            )
        # Of all the ways to choose k attempts, this share holds only failures. It is the same
        # with c and k swapped, and it is below exp(−c × k / n).
        few, many = sorted([c, k])
        all_fail = 0.0 if c * k > 40 * n else math.comb(n - many, few) / math.comb(n, few)
        chances.append(1 - all_fail)
    return sum(chances) / len(chances)


def win_rate(outcomes: ArrayLike, level: float = 0.95) -> Interval:
    """The share of comparisons that a model wins, with its confidence interval. A tie counts half.

    outcomes: 1 for a win, 0.5 for a tie and 0 for a loss. Give one outcome for each prompt.
    level: the confidence level.

    >>> win_rate([1, 1, 0.5, 0]).estimate
    0.625
    """
    results = finite(column(outcomes, "outcomes"), "outcomes")
    fix = "Write 1 for a win, 0.5 for a tie and 0 for a loss."
    refuse(~np.isin(results, [0, 0.5, 1]), "outcomes", "invalid", fix)
    wins, losses = int((results == 1).sum()), int((results == 0).sum())
    # The win rate is (1 + lead) / 2, where the lead is the share won minus the share lost.
    lead = paired_interval(wins, losses, len(results), level, added=z_value(level) ** 2 / 2)
    low, high = (1 + lead.low) / 2, (1 + lead.high) / 2
    return Interval(float(results.mean()), low, high, level, "Agresti-Coull")
