"""How common something truly is, when an imperfect judge did the counting."""

from __future__ import annotations

import numpy as np

from mlevalkit.measures.binary import Confusion
from mlevalkit.measures.intervals import Interval, tail
from mlevalkit.support.inputs import number, whole
from mlevalkit.support.undefined import no_value, warn

DRAWS = 20_000


def corrected_prevalence(flagged: float, tpr: float, fpr: float) -> float:
    """Rogan and Gladen's estimate: solve flagged = p × TPR + (1 − p) × FPR for p.

    flagged: the share of cases that the judge calls positive.
    tpr, fpr: the judge's true and false positive rates, on cases like these.

    >>> round(corrected_prevalence(0.6, tpr=0.9, fpr=0.3), 3)
    0.5
    """
    for name, share in {"flagged": flagged, "tpr": tpr, "fpr": fpr}.items():
        number(share, name, high=1)
    if tpr == fpr:
        return no_value("TPR equals FPR: this judge flags the same share whatever the truth")
    prevalence = float((flagged - fpr) / (tpr - fpr))
    if not 0 <= prevalence <= 1:
        warn(
            f"The share flagged, {flagged:.3g}, is not between the FPR and the TPR, so the result "
            "is clipped to 0 or 1. That is luck, or the rates do not hold for these cases."
        )
    return min(max(0.0, prevalence), 1.0)


def corrected_prevalence_interval(
    flagged: int, cases: int, audit: Confusion, level: float = 0.95, seed: int | None = 0
) -> Interval:
    """`corrected_prevalence`, with the luck of both the judged cases and the audit.

    flagged, cases: how many cases the judge called positive, out of how many.
    audit: the judge's confusion matrix on other cases, whose truth is known.
    level, seed: the interval's level, and the random seed.

    >>> corrected_prevalence_interval(600, 1000, Confusion(tp=45, fn=5, fp=15, tn=35)).high < 0.7
    True
    """
    flagged, cases = whole(flagged, "flagged"), whole(cases, "cases", least=1)
    if flagged > cases:
        raise ValueError(f"There cannot be {flagged} flagged in {cases} cases. They come first.")
    if not (audit.tp + audit.fn and audit.fp + audit.tn):
        raise ValueError("The audit needs both positive and negative cases. Label more.")
    estimate = corrected_prevalence(flagged / cases, audit.recall, audit.fpr)

    # Draw values that each of the three shares could plausibly have, given its counts.
    rng = np.random.default_rng(seed)
    counts = [(flagged, cases - flagged), (audit.tp, audit.fn), (audit.fp, audit.tn)]
    share, tpr, fpr = (rng.beta(yes + 0.5, no + 0.5, DRAWS) for yes, no in counts)
    prevalence = np.clip((share - fpr) / (tpr - fpr), 0, 1)
    low, high = np.quantile(prevalence, [tail(level), 1 - tail(level)]).tolist()
    if tail(level) < np.mean(tpr > fpr) < 1 - tail(level):  # the judge may be no better than a coin
        low, high = 0.0, 1.0
    return Interval(estimate, low, high, level, "Rogan-Gladen")
