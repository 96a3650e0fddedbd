"""The true prevalence, estimated from the verdicts of a judge that makes errors."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlevalkit.measures.binary import Confusion, confusion
from mlevalkit.measures.intervals import Interval, tail
from mlevalkit.measures.subjects import Subjects
from mlevalkit.support.inputs import columns, number, whole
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
        return no_value(
            "TPR equals FPR, which means that the judge's verdict does not depend on the truth"
        )
    prevalence = float((flagged - fpr) / (tpr - fpr))
    if not 0 <= prevalence <= 1:
        warn(
            f"The share flagged, {flagged:.3g}, is not between the FPR and the TPR, so the result "
            "is clipped to 0 or 1. The cause is sampling error, or the judge has different rates "
            "on these cases."
        )
    return min(max(0.0, prevalence), 1.0)


def corrected_prevalence_interval(
    flagged: ArrayLike,
    cases: ArrayLike,
    audit: Confusion | tuple[ArrayLike, ArrayLike],
    level: float = 0.95,
    seed: int | None = 0,
    groups: ArrayLike | None = None,
) -> Interval:
    """`corrected_prevalence`, with the sampling error of both the judged cases and the audit.

    flagged, cases: how many independent cases the judge called positive, out of how many.
        If the judged cases come in groups, give two lists, with those counts for each group.
    audit: the judge's confusion matrix on other cases, whose truth is known. Or two columns of 0
        and 1 for those cases: (truth, the judge's verdicts).
    level, seed: the confidence level, and the random seed.
    groups: each audited case's group, if the audit drew whole groups. It needs the two columns.

    >>> corrected_prevalence_interval(600, 1000, Confusion(tp=45, fn=5, fp=15, tn=35)).high < 0.7
    True
    """
    share_flagged, judged = _judged_counts(flagged, cases, level)
    rows = None
    if not isinstance(audit, Confusion):
        rows, audit = audit, confusion(*audit)
    if not (audit.tp + audit.fn and audit.fp + audit.tn):
        raise ValueError("The audit needs both positive and negative cases. Label more cases.")
    estimate = corrected_prevalence(share_flagged, audit.recall, audit.fpr)

    # Draw values that each of the three shares could plausibly have, given its counts.
    rng = np.random.default_rng(seed)
    counts = [judged, (audit.tp, audit.fn), (audit.fp, audit.tn)]
    if groups is not None:
        if rows is None:
            raise ValueError("groups needs the audit's rows. Give audit=(y_true, y_pred).")
        truth, verdict, names = columns(y_true=rows[0], y_pred=rows[1], groups=groups)
        subjects, sides = Subjects.named(names), [truth == 1, truth != 1]
        if min(subjects[side].count for side in sides) < 2:
            raise ValueError("Each class of the audit needs two or more groups. Label more groups.")
        counts[1:] = [subjects[side].effective_counts(verdict[side] == 1, level) for side in sides]
    share, tpr, fpr = (rng.beta(yes + 0.5, no + 0.5, DRAWS) for yes, no in counts)
    prevalence = np.clip((share - fpr) / (tpr - fpr), 0, 1)
    low, high = np.quantile(prevalence, [tail(level), 1 - tail(level)]).tolist()
    if tail(level) < np.mean(tpr > fpr) < 1 - tail(level):  # the judge may be only guessing
        low, high = 0.0, 1.0
    return Interval(estimate, low, high, level, "Rogan-Gladen")


def _judged_counts(flagged: Any, cases: Any, level: float) -> tuple[float, tuple[float, float]]:
    """The share flagged, and how many independent cases, flagged and not, it rests on."""
    yes, sizes = columns(flagged=np.atleast_1d(flagged), cases=np.atleast_1d(cases))
    for count, size in zip(yes.tolist(), sizes.tolist(), strict=True):
        if whole(count, "flagged") > whole(size, "cases", least=1):
            raise ValueError(
                f"There cannot be {count} flagged in {size} cases. Give the flagged count first."
            )
    share = float(yes.sum() / sizes.sum())
    if len(sizes) == 1:
        return share, (float(yes[0]), float(sizes[0] - yes[0]))
    group = np.arange(len(sizes)).repeat(sizes.astype(int))
    place_in_group = np.arange(len(group)) - (sizes.cumsum() - sizes)[group]
    return share, Subjects(group).effective_counts(place_in_group < yes[group], level)
