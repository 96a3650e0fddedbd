"""Questions on intervals and tests."""

from collections.abc import Iterator
from math import comb, erfc, sqrt

import numpy as np

from mlevalkit.course.bank.dice import Dice
from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import Calculation, Choice, Decision, Function, Option, Slip
from mlevalkit.course.bank.real_data import scored_rows
from mlevalkit.course.bank.shared import Case, counts_at
from mlevalkit.measures.binary import Confusion
from mlevalkit.measures.intervals import wilson_interval
from mlevalkit.support.inputs import Array

Z = 1.96


def _error(share: float, cases: float) -> float:
    return sqrt(share * (1 - share) / cases)


def _of_recall(d: Given | Confusion) -> float:
    return _error(d.tp / (d.tp + d.fn), d.tp + d.fn)


standard_error = Calculation(
    id="10.1",
    title="A big test set",
    section="By hand: an interval for a share",
    text="""
        *On paper.* A fraud model's test gives TP {tp}, FN {fn}, FP {fp} and TN {tn}. What is the
        standard error of its recall? Put the measured recall in for the true one.
    """,
    draw=lambda dice: Given(
        tp=dice.integer(30, 60),
        fn=dice.integer(8, 20),
        fp=dice.integer(70, 150),
        tn=dice.integer(3000, 6000, 100),
    ),
    answer=_of_recall,
    slips=[
        Slip(
            "n-is-all-cases",
            lambda d: _error(d.tp / (d.tp + d.fn), d.tp + d.fn + d.fp + d.tn),
            "takes n to be the whole test set. Recall is a share of which cases?",
        ),
        Slip("root-missing", lambda d: _of_recall(d) ** 2, "is the variance. Take its root."),
        Slip(
            "margin-for-error",
            lambda d: Z * _of_recall(d),
            "is the margin of a 95% interval, which is 1.96 standard errors.",
        ),
        Slip(
            "precision-for-recall",
            lambda d: _error(d.tp / (d.tp + d.fp), d.tp + d.fp),
            "is the standard error of the precision.",
        ),
    ],
    more_slips=[
        Slip(
            "n-is-the-hits",
            lambda d: _error(d.tp / (d.tp + d.fn), d.tp),
            "takes n to be the true positives. It is the recall's whole denominator.",
        ),
        Slip(
            "sample-divisor",
            lambda d: _error(d.tp / (d.tp + d.fn), d.tp + d.fn - 1),
            "divides by n − 1. The formula for a share has n.",
        ),
        Slip(
            "root-before-mean",
            lambda d: _of_recall(d) / sqrt(d.tp + d.fn),
            "divides by n outside the root.",
        ),
        Slip("estimate-for-limit", lambda d: d.tp / (d.tp + d.fn), "is the recall itself."),
    ],
    hints=[
        "A share p of n cases has the standard error √(p(1 − p)/n).",
        "n is recall's denominator.",
    ],
    working="""
        frauds = tp + fn
        recall = tp / frauds
        answer = np.sqrt(recall * (1 - recall) / frauds)
    """,
    explanation="""
        Recall is {recall:.2f}, a share of only {frauds:.0f} frauds, so its standard error is
        {answer:.4f}. Two of those on each side make about {200 * answer:.0f} points either way.

        The thousands of honest payments do not enter the sum. Each measure has its own n: its
        denominator.
    """,
)


def _positives_needed(d: Given) -> float:
    return float(Z**2 * d.recall * (1 - d.recall) / d.margin**2)


test_size = Calculation(
    id="10.2",
    title="Plan the test",
    section="How many positives do you need?",
    text="""
        *On paper.* An inspection camera should have a recall of about {recall:.2f}, and the buyer
        wants it known to within ±{margin:.2f}, with 95% confidence (1.96 standard errors). Of all
        parts, {prevalence:.0%} are faulty.

        About how many parts, taken at random, must be tested? Do not round along the way.
    """,
    draw=lambda dice: Given(
        recall=dice.hundredths(70, 90, 5),
        margin=dice.hundredths(3, 6),
        prevalence=dice.hundredths(2, 8),
    ),
    answer=lambda d: _positives_needed(d) / d.prevalence,
    slips=[
        Slip(
            "positives-for-all",
            _positives_needed,
            "is the number of faulty parts. Most parts are sound.",
        ),
        Slip(
            "error-for-margin",
            lambda d: _positives_needed(d) / d.prevalence / Z**2,
            "makes the margin one standard error. A 95% interval needs 1.96.",
        ),
        Slip(
            "z-unsquared",
            lambda d: _positives_needed(d) / d.prevalence / Z,
            "leaves 1.96 unsquared. Square both sides when you solve for n.",
        ),
        Slip(
            "width-for-margin",
            lambda d: 4 * _positives_needed(d) / d.prevalence,
            "takes the margin for the interval's whole width. It is the distance on each side.",
        ),
    ],
    share=False,
    more_slips=[
        Slip(
            "two-for-z",
            lambda d: _positives_needed(d) / d.prevalence * 4 / Z**2,
            "uses 2 standard errors. The question asks for 1.96.",
        ),
        Slip(
            "rounded",
            lambda d: np.ceil(_positives_needed(d)) / d.prevalence,
            "rounds the number of faulty parts along the way.",
        ),
        Slip(
            "prevalence-multiplied",
            lambda d: _positives_needed(d) * d.prevalence,
            "multiplies by the prevalence. Rare faults mean more parts, not fewer.",
        ),
        Slip(
            "margin-unsquared",
            lambda d: _positives_needed(d) / d.prevalence * d.margin,
            "leaves the margin unsquared.",
        ),
        Slip(
            "worst-case-share",
            lambda d: Z**2 / 4 / d.margin**2 / d.prevalence,
            "uses p = 0.5. The question gives the recall to expect.",
        ),
    ],
    hints=["Solve margin = 1.96 × √(p(1 − p)/n) for n.", "That n counts only the positives."],
    working="""
        faulty = 1.96**2 * recall * (1 - recall) / margin**2
        answer = faulty / prevalence
    """,
    explanation="""
        The margin needs about {faulty:.0f} faulty parts, and finding them takes about {answer:.0f}
        parts in all. Half the margin would take four times as many.

        If faulty parts can be collected directly, say from the reject bin, recall needs only those,
        provided that they are typical. Precision must then be worked out for the real prevalence,
        as in lesson 04.
    """,
)


def _tail(fewer: int, tosses: int) -> float:
    return float(sum(comb(tosses, heads) for heads in range(fewer + 1)) / 2**tosses)


disagreements = Calculation(
    id="10.3",
    title="McNemar by hand",
    section="Comparing two models",
    text="""
        *On paper.* Two models classify the same messages. Both are right on {both}, and both wrong
        on {neither}. Only the new model is right on {only_new}, and only the old one on {only_old}.

        What is the two-sided p-value of McNemar's exact test?
    """,
    imports="from math import comb",
    draw=lambda dice: Given(
        both=dice.integer(150, 400),
        only_new=dice.integer(6, 12),
        only_old=dice.integer(1, 3),
        neither=dice.integer(10, 30),
    ),
    answer=lambda d: 2 * _tail(d.only_old, d.only_old + d.only_new),
    slips=[
        Slip(
            "one-tail",
            lambda d: _tail(d.only_old, d.only_old + d.only_new),
            "is one tail. A split as uneven in the old model's favour would have counted too.",
        ),
        Slip(
            "exact-split-only",
            lambda d: (
                2 * comb(d.only_old + d.only_new, d.only_old) / 2 ** (d.only_old + d.only_new)
            ),
            "is the chance of exactly this split. Add the splits that are more uneven still.",
        ),
        Slip(
            "agreements-counted",
            lambda d: 2 * _tail(d.only_old + d.neither, d.only_old + d.only_new + 2 * d.neither),
            "compares the two totals of errors. A case that both get wrong favours neither.",
        ),
    ],
    more_slips=[
        Slip(
            "own-split-left-out",
            lambda d: 2 * _tail(d.only_old - 1, d.only_old + d.only_new),
            "counts only the splits that are more uneven. The one that was seen counts too.",
        ),
        Slip(
            "chi-squared-for-exact",
            lambda d: erfc((d.only_new - d.only_old) / sqrt(2 * (d.only_new + d.only_old))),
            "comes from the chi-squared approximation. The question asks for the exact test.",
        ),
        Slip(
            "chi-squared-for-exact",
            lambda d: erfc((d.only_new - d.only_old - 1) / sqrt(2 * (d.only_new + d.only_old))),
            "comes from the corrected chi-squared approximation. The question asks for the exact "
            "test.",
        ),
        Slip(
            "statistic-for-p",
            lambda d: (d.only_new - d.only_old) ** 2 / (d.only_new + d.only_old),
            "is the chi-squared statistic, not a p-value.",
        ),
        Slip(
            "share-for-p",
            lambda d: d.only_old / (d.only_new + d.only_old),
            "is the old model's share of the disagreements, not a p-value.",
        ),
    ],
    hints=[
        "Only the cases on which the models disagree are tosses of the coin.",
        "Add comb(tosses, k) for k from 0 to the smaller count, divide by 2 ** tosses, and double.",
    ],
    working="""
        tosses = only_new + only_old
        ways = sum(comb(tosses, heads) for heads in range(only_old + 1))
        answer = 2 * ways / 2**tosses
    """,
    explanation="""
        Only the {tosses:.0f} disagreements count. Of the {2**tosses:.0f} ways in which that many
        coins can fall, {ways:.0f} give the old model {only_old:.0f} or fewer, and as many do that
        to the new one. So p is {answer:.4f}.

        The messages on which they agree do not change p, however many there are. They do change how
        much the gain *matters*: here it is {100 * (only_new - only_old) / (both + neither +
        tosses):.1f} points of accuracy.
    """,
)


def _wald(successes: float, trials: float) -> list[float]:
    share = successes / trials
    return [share + side * Z * _error(share, trials) for side in (-1, 1)]


def _wilson(successes: int, trials: int) -> Array:
    interval = wilson_interval(successes, trials)
    return np.array([interval.low, interval.high])


wilson = Function(
    id="10.4",
    title="Wilson's interval",
    section="By hand: an interval for a share",
    text="""
        *Write the function.* Return `(low, high)`: the smallest and the largest true share p for
        which the share that was seen lies within 1.96 standard errors of p. Limits within 0.001 are
        close enough.
    """,
    cases=lambda dice: (
        {"successes": successes, "trials": trials}
        for trials in (10, 1, 4, 50, 2000)
        for successes in (trials * 9 // 10, 0, trials, dice.integer(0, trials))
    ),
    answer=_wilson,
    slips=[
        Slip(
            "wald-for-wilson",
            _wald,
            "That is Wald's interval: it takes the standard error at the share that was seen. "
            "Each candidate p has a standard error of its own.",
        ),
        Slip(
            "clipped-wald",
            lambda successes, trials: np.clip(_wald(successes, trials), 0, 1),
            "That is Wald's interval, cut off at 0 and 1. Use each candidate's own standard error.",
        ),
        Slip(
            "pair-swapped",
            lambda successes, trials: _wilson(successes, trials)[::-1],
            "Nearly: give the lower limit first.",
        ),
        Slip(
            "centre-only-shrunk",
            lambda s, n: (
                _wilson(s, n).mean() + (_wilson(s, n) - _wilson(s, n).mean()) * (1 + Z**2 / n)
            ),
            "Your centre is right, but the half-width lacks its division by 1 + z²/n.",
        ),
        Slip(
            "centre-not-moved",
            lambda s, n: _wilson(s, n) - _wilson(s, n).mean() + s / n,
            "Your width is right, but Wilson's interval is not centred on the share that was seen.",
        ),
    ],
    tolerance=0.001,
    hints=[
        "Try every p at once: `p = np.linspace(0, 1, 100_001)`.",
        "Keep those with `abs(successes / trials - p) <= 1.96 * np.sqrt(p * (1 - p) / trials)`.",
    ],
    working="""
        def wilson(successes, trials):
            p = np.linspace(0, 1, 100_001)
            plausible = p[abs(successes / trials - p) <= 1.96 * np.sqrt(p * (1 - p) / trials)]
            return plausible.min(), plausible.max()
    """,
    explanation="""
        The standard error belongs to each *candidate* p, not to the share that was seen. That is
        the whole difference from Wald's interval, and it shows at the ends: after ten successes in
        ten, Wald gives 1 ± 0, while this function gives a lower limit of {wilson(10, 10)[0]:.2f}.

        Squaring the condition gives a quadratic in p, whose two roots are the limits.
        `mk.wilson_interval` uses those.
    """,
)


def _resample_cases(dice: Dice) -> Iterator[Case]:
    for count in [2, 2, 3, 4, 6] * 6:
        rows = [subject for subject in range(count) for _ in range(dice.integer(1, 3))]
        yield {
            "right": [dice.integer(0, 1) for _ in rows],
            "subjects": dice.shuffled(rows),
            "drawn": [dice.integer(0, count - 1) for _ in range(count)],
        }


resample = Function(
    id="10.5",
    title="One resample of subjects",
    section="Redraw what was really drawn",
    text="""
        *Write the function.* `right` is 1 for each row that a model got right, and `subjects` says
        whom the row is from. A bootstrap has drawn the subjects in `drawn`, with replacement.
        Return the accuracy of that resample: the share of its rows that are right.
    """,
    cases=_resample_cases,
    answer=lambda right, subjects, drawn: np.concatenate(
        [right[subjects == subject] for subject in drawn]
    ).mean(),
    slips=[
        Slip(
            "repeats-dropped",
            lambda right, subjects, drawn: right[np.isin(subjects, drawn)].mean(),
            "Your function uses a subject once however often they were drawn. With replacement, "
            "a subject who is drawn twice counts twice.",
        ),
        Slip(
            "subjects-as-rows",
            lambda right, subjects, drawn: right[drawn].mean(),
            "Your function treats `drawn` as row numbers. It holds subjects, not rows.",
        ),
        Slip(
            "averaged-for-pooled",
            lambda right, subjects, drawn: np.mean([right[subjects == s].mean() for s in drawn]),
            "Your function averages the subjects' accuracies. The measure here is the share of "
            "rows, so pool the rows first.",
        ),
        Slip(
            "old-row-count",
            lambda right, subjects, drawn: (
                sum(right[subjects == s].sum() for s in drawn) / len(right)
            ),
            "Your function divides by the number of rows in the data. A resample has its own "
            "number.",
        ),
        Slip(
            "subjects-for-rows",
            lambda right, subjects, drawn: (
                sum(right[subjects == s].sum() for s in drawn) / len(drawn)
            ),
            "Your function divides by the number of subjects. Divide by their rows.",
        ),
        Slip(
            "draw-ignored",
            lambda right, subjects, drawn: right.mean(),
            "Your function takes no notice of `drawn`.",
        ),
    ],
    hints=[
        "`right[subjects == s]` holds the rows of subject s.",
        "Go through `drawn`, collect each one's rows in one list, and take its mean.",
    ],
    working="""
        def resample_accuracy(right, subjects, drawn):
            rows = [right[subjects == subject] for subject in drawn]
            return np.concatenate(rows).mean()
    """,
    explanation="""
        A subject brings all their rows, as many times as they were drawn. So resamples differ in
        size, just as real test sets of new people would.

        `np.isin(subjects, drawn)` looks right and is not: it forgets the repeats. Call your
        function for a few thousand random draws, take the middle 95% of the results, and you have
        `mk.bootstrap_interval` with `groups=`.
    """,
)

repeats = Choice(
    id="10.6",
    title="Significant by persistence",
    section="Comparing over folds",
    text="""
        *Find the flaw.* A paper compares two learning methods on 300 patients, with the same ten
        folds for both. The gap in AUROC is 0.004, and a paired t-test over the folds finds nothing.
        So the authors repeat the cross-validation with a hundred shuffles, run the same test on all
        1,000 differences, and report p < 0.001.

        What is wrong?
    """,
    answer="a",
    options={
        "a": Option(
            "The test treats the differences as independent, and they are not.",
            "All the folds come from the same 300 patients, so repeating shrinks the plain "
            "standard error without adding any evidence. Use the corrected t-test.",
        ),
        "b": Option(
            "Each method should have had its own folds.",
            "Using the same folds for both is a strength: pairing cancels the luck that they "
            "share. Ask what the test assumes about one fold and the next.",
        ),
        "c": Option(
            "A gap as small as that cannot be real.",
            "A small difference can be real, and enough data would show it. How much data is there "
            "here?",
        ),
        "d": Option(
            "A hundred shuffles are too few for so small a gap.",
            "More repeats would make this p-value smaller still, whichever method is better. That "
            "should worry you.",
        ),
    },
    hints=[
        "What would a million repeats do to this p-value?",
        "How many new patients does each repeat bring?",
    ],
    explanation="""
        The plain test divides by the root of the number of folds, so a hundred repeats make its
        standard error about ten times smaller. Yet there are still only 300 patients. Repeating
        pins down which method suits *this sample*, luck included. That is (a), and it is why (d)
        would make things worse. The corrected test's standard error falls only by a factor of
        {((1 / 10 + 1 / 9) / (1 / 1000 + 1 / 9)) ** 0.5:.1f}.

        Shared folds, (b), are good practice. And a small gap can be real, so (c) is false, though
        it may well be too small to matter.
    """,
)


def _draw_audit(dice: Dice) -> Given:
    patients = scored_rows(dice, "hypothyroid", "forest", "test")
    return Given(patients=patients, threshold=dice.hundredths(20, 40))


def _counts(d: Given) -> Confusion:
    return counts_at(d.patients, d.threshold)


def _lower(successes: float, failures: float) -> float:
    return wilson_interval(int(successes), int(successes + failures)).low


audit = Decision(
    id="10.7",
    title="Can we promise that?",
    section="By hand: an interval for a share",
    text="""
        *Decide, on real data.* A hospital will adopt a thyroid model only if a test shows that its
        recall is at least 0.85. The threshold, {threshold:.2f}, was fixed in advance: a patient is
        flagged when `score` is at or above it.

        What is the lower limit of the 95% Wilson interval for recall on these test patients?

        Then give your reason: has the model met the condition, and what would you do next?
    """,
    data_name="audit",
    draw=_draw_audit,
    answer=lambda d: _lower(_counts(d).tp, _counts(d).fn),
    slips=[
        Slip(
            "estimate-for-limit",
            lambda d: _counts(d).recall,
            "is the estimate itself, not its lower limit.",
        ),
        Slip(
            "wald-for-wilson",
            lambda d: _counts(d).recall - Z * _of_recall(_counts(d)),
            "is Wald's limit, which is too hopeful for a share near 1. Use Wilson's.",
        ),
        Slip(
            "precision-for-recall",
            lambda d: _lower(_counts(d).tp, _counts(d).fp),
            "is the lower limit of the precision. Recall's trials are the patients who are ill.",
        ),
        Slip(
            "accuracy-for-the-measure",
            lambda d: _lower(_counts(d).tp + _counts(d).tn, _counts(d).fp + _counts(d).fn),
            "is the lower limit of the accuracy. Healthy patients say nothing about recall.",
        ),
    ],
    more_slips=[
        Slip(
            "n-is-all-cases",
            lambda d: (
                wilson_interval(round(_counts(d).recall * len(d.patients)), len(d.patients)).low
            ),
            "takes n to be all the patients. Recall is a share of the ill ones.",
        ),
        Slip(
            "upper-for-lower",
            lambda d: 1 - _lower(_counts(d).fn, _counts(d).tp),
            "is the upper limit.",
        ),
        Slip(
            "default-threshold",
            lambda d: _lower(counts_at(d.patients, 0.5).tp, counts_at(d.patients, 0.5).fn),
            "comes from the default threshold of 0.5. The question gives another.",
        ),
    ],
    hints=[
        "Count the four cells at the threshold, with `mk.confusion`.",
        "`mk.wilson_interval` takes the successes and the trials, which are TP + FN. Its result "
        "has a `.low`.",
    ],
    working="""
        cm = mk.confusion(audit.patients["label"], audit.patients["score"] >= audit.threshold)
        interval = mk.wilson_interval(cm.tp, cm.tp + cm.fn)
        answer = interval.low
    """,
    explanation="""
        {if interval.low < 0.85}Not yet.{else}Yes.{end} The model finds {cm.tp:.0f} of
        {cm.tp + cm.fn:.0f} ill patients, a recall of {cm.recall:.2f}, but anything from
        {interval.low:.2f} to {interval.high:.2f} is plausible. {if interval.low < 0.85}That does
        not show that it fails, only that the test is too small to show that it passes. I would plan
        a new test with a fixed, larger number of ill patients. Lowering the threshold until these
        patients pass would turn them into validation data.{else}Even the lower limit reaches 0.85,
        and the threshold was fixed in advance, so the condition is met. With so few ill patients,
        one or two more misses could have changed that. I would adopt the model, and keep counting
        its misses.{end}
    """,
    rubric=[
        "Compares the lower limit, and not the estimate, with the hospital's condition.",
        "Says that the number of ill patients, not of all patients, sets the width.",
        'Does not read "not shown" as "shown to fail", and does not tune the threshold on these '
        "patients.",
    ],
)

NOTEBOOK = "10_is_the_difference_real"
TITLE = "Is the difference real?"
EXERCISES = [standard_error, test_size, disagreements, wilson, resample, repeats, audit]
