"""Questions on differences between groups."""

from collections.abc import Iterator

import numpy as np

from mlevalkit.course.bank.dice import Dice
from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import Calculation, Choice, Decision, Function, Option, Slip
from mlevalkit.course.bank.real_data import bundled, table_of
from mlevalkit.course.bank.shared import Case
from mlevalkit.measures.base_rates import precision_at
from mlevalkit.measures.binary import confusion
from mlevalkit.support.inputs import Array

checks = Calculation(
    id="16.1",
    title="Equal errors, unequal alarms",
    section="You cannot have them all",
    text="""
        *On paper.* A benefits office checks claims with a model whose TPR is {tpr:.2f} and FPR
        {fpr:.2f}, for young and old claimants alike. Of the claims of the young, {young:.0%} hold
        an error, and of those of the old, {old:.0%}. What is the precision for the young minus that
        for the old?
    """,
    draw=lambda dice: Given(
        tpr=dice.hundredths(70, 90, 5),
        fpr=dice.hundredths(8, 15),
        young=dice.hundredths(15, 25),
        old=dice.hundredths(3, 7),
    ),
    answer=lambda d: precision_at(d.young, d.tpr, d.fpr) - precision_at(d.old, d.tpr, d.fpr),
    slips=[
        Slip(
            "base-rate-gap",
            lambda d: d.young - d.old,
            "is the gap in base rates. Precision is not in proportion to them.",
        ),
        Slip(
            "selection-for-precision",
            lambda d: (d.young - d.old) * (d.tpr - d.fpr),
            "is the gap in selection rates.",
        ),
        Slip(
            "one-group-only",
            lambda d: precision_at(d.young, d.tpr, d.fpr),
            "is the precision for the young. Take away that for the old.",
        ),
    ],
    hints=[
        "Use Bayes' rule once for each group.",
        "Only the prevalence differs between the two sums.",
    ],
    working="""
        of_young, of_old = (p * tpr / (p * tpr + (1 - p) * fpr) for p in (young, old))
        answer = of_young - of_old
    """,
    explanation="""
        The precision is {of_young:.3f} for the young and {of_old:.3f} for the old, a gap of
        {answer:.3f}. A correct claim runs the same risk of a check at any age. Yet a check on an
        older claimant is more often needless. To close that gap, the office would have to open one
        in TPR or FPR.
    """,
)


margin = Calculation(
    id="16.2",
    title="The margin of a gap",
    section="On real data",
    text="""
        *On paper.* A voice lock lets in {first:.0%} of its owners with one accent, give or take
        {first_margin:.3f}, and {second:.0%} of those with another, give or take
        {second_margin:.3f}. Those are 95% intervals, from different people. What is the lower limit
        of the interval for the first share minus the second?
    """,
    draw=lambda dice: Given(
        first=dice.hundredths(90, 94),
        first_margin=dice.integer(25, 40, 5) / 1000,
        second=dice.hundredths(72, 80),
        second_margin=dice.integer(50, 70, 5) / 1000,
    ),
    answer=lambda d: d.first - d.second - np.hypot(d.first_margin, d.second_margin),
    share=False,
    slips=[
        Slip(
            "margins-added",
            lambda d: d.first - d.second - d.first_margin - d.second_margin,
            "adds the margins. Independent errors partly cancel: add their squares.",
        ),
        Slip(
            "one-margin-only",
            lambda d: d.first - d.second - d.second_margin,
            "allows for one group's luck only.",
        ),
        Slip(
            "margin-for-limit",
            lambda d: np.hypot(d.first_margin, d.second_margin),
            "is the margin. Take it from the difference.",
        ),
    ],
    hints=[
        "The groups are independent, so their margins add as the sides of a right triangle do.",
        "Take the combined margin from the difference.",
    ],
    working="""
        margin = np.sqrt(first_margin**2 + second_margin**2)
        answer = first - second - margin
    """,
    explanation="""
        The gap is {first - second:.2f}, give or take {margin:.3f}, so its lower limit is
        {answer:.4f}. Adding the two margins, which is what a look at whether the intervals overlap
        does, would give {first_margin + second_margin:.3f}. That is too cautious: both groups are
        seldom unlucky at once, in opposite directions.
    """,
)


def _group_cases(dice: Dice, most_groups: int) -> Iterator[Case]:
    """Every group has a positive and a negative."""
    for extra in [0, 1, 3, 6, 12] * 6:
        groups = range(dice.integer(2, most_groups))
        people = [(label, group) for group in groups for label in (0, 1)]
        people += [(dice.integer(0, 1), dice.pick(groups)) for _ in range(extra)]
        labels, members = zip(*dice.shuffled(people), strict=True)
        flagged = [dice.integer(0, 1) for _ in people]
        yield {"labels": list(labels), "flagged": flagged, "group": list(members)}


def _by_group(measure: str, labels: Array, flagged: Array, group: Array) -> Array:
    tables = [confusion(labels[group == each], flagged[group == each]) for each in np.unique(group)]
    if measure == "selected":
        return np.array([(cm.tp + cm.fp) / cm.total for cm in tables])
    return np.array([getattr(cm, measure) for cm in tables])


def _gaps(*case: Array) -> Array:
    """Group 1 minus group 0, in TPR and in FPR."""
    return np.concatenate([np.diff(_by_group(measure, *case)) for measure in ("tpr", "fpr")])


odds = Function(
    id="16.3",
    title="Equalised odds",
    section="Four meanings of fair",
    text="""
        *Write the function.* `group` is 0 or 1 for each person, and each group has both classes.
        Return a pair: the TPR of group 1 minus that of group 0, and the same for the FPR.
    """,
    cases=lambda dice: _group_cases(dice, 2),
    answer=_gaps,
    slips=[
        Slip(
            "sign",
            lambda *case: -_gaps(*case),
            "Nearly: the question asks for group 1 minus group 0.",
        ),
        Slip(
            "sign-dropped",
            lambda *case: abs(_gaps(*case)),
            "Your function drops the signs, which say who is favoured.",
        ),
        Slip(
            "specificity-for-fpr",
            lambda *case: _gaps(*case) * [1, -1],
            "Your second number is the gap in specificity, not in FPR.",
        ),
    ],
    hints=[
        "Each rate is the mean of `flagged` over some of the people.",
        "`flagged[(labels == 1) & (group == 1)]` picks out one such set.",
    ],
    working="""
        def odds_gaps(labels, flagged, group):
            def rate(label, member):
                return flagged[(labels == label) & (group == member)].mean()

            return rate(1, 1) - rate(1, 0), rate(0, 1) - rate(0, 0)
    """,
    explanation="""
        Equalised odds asks for both gaps to be 0. Keep them apart, and keep their signs: a group
        that is flagged more readily gains on one and loses on the other, and which of those is the
        harm depends on what a flag brings.
    """,
)


widest = Function(
    id="16.4",
    title="The widest gap in selection",
    section="Four meanings of fair",
    text="""
        *Write the function.* There may now be several groups, numbered from 0. Return the highest
        selection rate of any group minus the lowest.
    """,
    cases=lambda dice: _group_cases(dice, 4),
    answer=lambda *case: np.ptp(_by_group("selected", *case)),
    slips=[
        Slip(
            "recall-for-selection",
            lambda *case: np.ptp(_by_group("tpr", *case)),
            "Your function looks only at the positives. A selection rate is out of the whole "
            "group.",
        ),
        Slip(
            "base-rate-gap",
            lambda *case: np.ptp(_by_group("prevalence", *case)),
            "Your function compares the labels. The question is about who is flagged.",
        ),
        Slip(
            "two-groups-only",
            lambda *case: np.ptp(_by_group("selected", *case)[:2]),
            "Your function compares only the first two groups.",
        ),
    ],
    hints=[
        "A group's selection rate is the share of its people who are flagged.",
        "Go through `set(group)`. One of the arguments is not needed.",
    ],
    working="""
        def parity_gap(labels, flagged, group):
            rates = [flagged[group == each].mean() for each in set(group)]
            return max(rates) - min(rates)
    """,
    explanation="""
        The labels play no part: demographic parity looks only at who is selected. Fairlearn calls
        this number the demographic parity difference. With many small groups it is well above 0 by
        luck alone, since it picks the two extremes.
    """,
)


blind = Choice(
    id="16.5",
    title="Fair by design",
    section="Hiding the column",
    text="""
        *Find the flaw.* A firm's model shortlists applicants from their work histories. To be safe,
        the firm has never recorded anyone's age, so the model cannot have used it. Its lawyer
        concludes that old and young applicants must have the same chance of a shortlisting.

        What is wrong?
    """,
    answer="d",
    options={
        "a": Option(
            "The conclusion holds only if the model is equally accurate for both of the age "
            "groups.",
            "Two groups can have one accuracy and very different selection rates. Think about the "
            "inputs.",
        ),
        "b": Option(
            "The conclusion holds only if the scores have been calibrated on held-out applicants.",
            "Calibrated scores can still be lower for one group. Think about the inputs.",
        ),
        "c": Option(
            "The conclusion holds only if the training set has many applicants of both age groups.",
            "More examples would not stop the model from telling them apart. How could it do so?",
        ),
        "d": Option(
            "The conclusion holds only if nothing that the model relies on differs with age.",
            "Much of a work history does. Only a comparison by age could show the gap, and the "
            "firm cannot make one.",
        ),
    },
    hints=[
        "What does a work history tell you about its owner?",
        "What would the firm need in order to check the claim?",
    ],
    explanation="""
        Years of experience and dates of study carry age, so the model can treat the ages
        differently without being told them. And with no record of age, nobody can check: (d). Equal
        accuracy, (a), would not mean equal chances, calibration, (b), is another criterion, and
        more data, (c), would let the model learn the stand-ins better.
    """,
)


def _draw_offer(dice: Dice) -> Given:
    census = bundled("census")
    rows = dice.rows(census[census.part == "validation"][:2500])
    people = table_of(sex=rows.sex, label=rows.label, score=rows.blind)
    return Given(people=people, threshold=dice.hundredths(30, 60, 5))


def _men_minus_women(d: Given, measure: str) -> float:
    people = d.people
    case = people.label, people.score >= d.threshold, people.sex
    return float(np.diff(_by_group(measure, *case))[0])


offer = Decision(
    id="16.6",
    title="Who misses the offer?",
    section="On real data",
    text="""
        *Decide, on real data.* A landlord waives the deposit for `people` whose `score` is
        {threshold:.2f} or more. The score is for a high income (`label` 1), from a model that was
        not told anyone's sex. A tenants' union cares most about high earners who must pay the
        deposit all the same.

        Choose the measure that fits its concern, as a share who do get the waiver. What is that for
        men minus that for women?

        Then give your reason: is the gap real, and what would closing it cost?
    """,
    data_name="offer",
    draw=_draw_offer,
    answer=lambda d: _men_minus_women(d, "tpr"),
    slips=[
        Slip(
            "selection-for-recall",
            lambda d: _men_minus_women(d, "selected"),
            "is the gap in selection rates, among everyone. The union asks about the high earners.",
        ),
        Slip(
            "precision-for-recall",
            lambda d: _men_minus_women(d, "precision"),
            "is the gap in precision, among those who get the waiver.",
        ),
        Slip(
            "fpr-for-recall",
            lambda d: _men_minus_women(d, "fpr"),
            "is the gap in FPR, among those who earn less.",
        ),
    ],
    hints=["The union looks only at people who have a high income.", "Find the TPR for each sex."],
    working="""
        def tpr_of(sex):
            earners = offer.people[(offer.people["sex"] == sex) & (offer.people["label"] == 1)]
            return mk.wilson_interval(np.sum(earners["score"] >= offer.threshold), len(earners))


        men, women = tpr_of("male"), tpr_of("female")
        gap = mk.compare_groups(men, women)
        answer = gap.difference
    """,
    explanation="""
        The concern is with misses, so the measure is the TPR: {men.estimate:.2f} for men and
        {women.estimate:.2f} for women. The gap is {answer:.3f}, with an interval from {gap.low:.2f}
        to {gap.high:.2f}, so {if gap.low > 0}it is more than luck, although the model was never
        told who is which{else}these people are too few to settle it{end}. A lower threshold for
        women would close it, at the price of more waivers for women who earn less, and so a lower
        precision among women. Whether that is right is a judgement about who bears which harm.
    """,
    rubric=[
        "Chooses the TPR, because the harm in question is a miss.",
        "Judges the gap by an interval for the difference.",
        "Names what closing it would cost in another measure, or to other people.",
    ],
)

NOTEBOOK = "16_fairness"
TITLE = "Fairness"
EXERCISES = [checks, margin, odds, widest, blind, offer]
