"""Planning an evaluation: how many cases to label, and how to allow for many tests."""

from __future__ import annotations

import math
from bisect import bisect_left
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from mlevalkit.measures.intervals import tail, z_value
from mlevalkit.support.inputs import Array, column, finite, proper_share, shares

MOST_CASES = 2**30
MOST_EXACT = 2000  # disagreements; beyond this, the bell curve gives the power to within 0.001


def sample_size(share: float, margin: float, level: float = 0.95) -> int:
    """How many cases give a confidence interval of about `share` ± `margin`.

    share: the value that you expect. If you have no idea, 0.5 needs the most cases.
        For a recall, the result is the number of positive cases.
    margin: the margin of error, which is half the width of the interval.
    level: the confidence level.

    >>> sample_size(0.9, margin=0.03)
    388
    """
    share, margin = proper_share(share, "share"), proper_share(margin, "margin")
    squared, variance = z_value(level) ** 2, share * (1 - share)
    # Solve margin = z × √(share × (1 − share) / n) for n.
    textbook = squared * variance / margin**2
    # Near 0 or 1, Wilson's interval is wider than that. Its half-width gives a quadratic in n.
    root = math.sqrt(variance**2 + margin**2 * (1 - 4 * variance))
    for_wilson = squared * ((variance + root) / (2 * margin**2) - 1)
    return math.ceil(max(textbook, for_wilson))


def comparison_size(
    gain: float, disagreement: float, power: float = 0.8, level: float = 0.95
) -> int:
    """How many cases McNemar's test needs to detect a gain in accuracy. Both models see them all.

    gain: the true difference between the two accuracies.
    disagreement: the share of cases that one model gets right and the other gets wrong.
    power: the probability that the test finds the gain significant.
    level: the confidence level. At 0.95, a p-value below 0.05 is significant.

    >>> comparison_size(0.03, disagreement=0.15)
    1362
    """
    gain, power = proper_share(gain, "gain"), proper_share(power, "power")
    if gain > float(shares(disagreement, "disagreement")) + 1e-12:
        raise ValueError(
            f"A gain of {gain:g} is impossible with a disagreement of {disagreement:g}. A model "
            "gains only on the cases where the two differ, so the gain cannot be the larger number."
        )

    # Double the number of cases until the power is reached. Then search below that number.
    def has_power(cases: int) -> bool:
        return mcnemar_power(cases, gain, disagreement, level) >= power

    enough = 1
    while not has_power(enough):
        if (enough := 2 * enough) > MOST_CASES:
            raise ValueError(f"A gain of {gain:g} needs over a billion cases. Choose a larger one.")
    return bisect_left(range(enough), True, lo=enough // 2, key=has_power)


def mcnemar_power(cases: int, gain: float, disagreement: float, level: float) -> float:
    """The probability that the exact test is significant, in favour of the better model."""
    if cases * disagreement > MOST_EXACT:  # the bell curve, with a continuity correction
        needed = 1 + z_value(level) * math.sqrt(cases * disagreement)
        spread = math.sqrt(cases * max(disagreement - gain**2, 1e-12))
        return NormalDist().cdf((cases * gain - needed) / spread)

    from scipy.stats import binom

    fewest, most = binom.interval(1 - 1e-9, cases, disagreement)
    differing = np.arange(fewest, most + 1)  # on how many cases the two models may differ
    most_losses = binom.ppf(tail(level), differing, 0.5) - 1  # that are still significant
    significant = binom.cdf(most_losses, differing, max(0, 1 - gain / disagreement) / 2)
    return float(binom.pmf(differing, cases, disagreement) @ significant)


def adjust_p_values(p: ArrayLike, method: str = "holm") -> Array:
    """The p-values of several tests, raised to allow for their number. The order is kept.

    p: the p-value of every test that you ran, including those that were not significant.
    method: "holm" limits the probability of any false positive (the family-wise error rate).
        "bh", Benjamini and Hochberg's method, limits the expected share of false positives
        among the significant results (the false discovery rate).

    >>> adjust_p_values([0.04, 0.01, 0.3]).tolist()
    [0.08, 0.03, 0.3]
    """
    if method not in ("holm", "bh"):
        raise ValueError(f"method must be 'holm' or 'bh', not {method!r}.")
    values = shares(finite(column(p, "p"), "p"), "Each p-value")
    order, tests = values.argsort(), len(values)
    rank = np.arange(1, tests + 1)  # 1 for the smallest p-value
    # In both methods, a smaller p-value never ends above a larger one.
    if method == "holm":
        adjusted = np.maximum.accumulate(values[order] * (tests - rank + 1))
    else:
        adjusted = np.minimum.accumulate((values[order] * tests / rank)[::-1])[::-1]
    return np.asarray(np.minimum(adjusted, 1)[order.argsort()])
