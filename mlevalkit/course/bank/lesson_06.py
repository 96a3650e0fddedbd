"""Questions on imbalanced data."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mlevalkit.course.bank.dice import Dice
from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import Calculation, Choice, Decision, Function, Option, Slip
from mlevalkit.course.bank.real_data import scored_rows
from mlevalkit.course.bank.shared import Case, counts_at, label_cases
from mlevalkit.measures.binary import confusion
from mlevalkit.measures.curves import roc
from mlevalkit.support.inputs import Array

drives = Calculation(
    id="06.1",
    title="Level the scales",
    section="By hand",
    text="""
        *On paper.* A data centre has records of {drives} disk drives, of which {failed} failed. You
        want the two classes to carry the same total weight in training.

        If each healthy drive has weight 1, what weight should each failed drive have?
    """,
    draw=lambda dice: Given(drives=dice.integer(4000, 9000, 500), failed=dice.integer(90, 250, 10)),
    answer=lambda d: (d.drives - d.failed) / d.failed,
    slips=[
        Slip(
            "all-for-negatives",
            lambda d: d.drives / d.failed,
            "makes the failed drives weigh as much as all the drives, themselves included. They "
            "should match the healthy ones.",
        ),
        Slip(
            "reciprocal",
            lambda d: d.failed / (d.drives - d.failed),
            "makes the rare class count for even less. It would be the weight of a healthy drive, "
            "if a failed one had weight 1.",
        ),
        Slip(
            "balanced-weight",
            lambda d: d.drives / (2 * d.failed),
            'is scikit-learn\'s "balanced" weight, which goes with a weight of about a half for '
            "the other class. Here a healthy drive keeps weight 1.",
        ),
    ],
    share=False,
    more_slips=[
        Slip(
            "prevalence-for-weight",
            lambda d: d.failed / d.drives,
            "is the prevalence. A rare class needs a weight above 1.",
        ),
        Slip(
            "extra-weight",
            lambda d: (d.drives - d.failed) / d.failed - 1,
            "is the weight to be added. A failed drive has 1 to begin with.",
        ),
    ],
    hints=[
        "What is the total weight of the healthy drives?",
        "Share that same total out among the failed drives.",
    ],
    working="""
        healthy = drives - failed
        answer = healthy / failed
    """,
    explanation="""
        The healthy drives weigh {healthy:.0f} together. Share the same total among {failed:.0f}
        failed drives, and each gets {answer:.1f}.

        This is a statement about costs: it tells the learner that one missed failure is as bad as
        about {answer:.0f} false alarms. "Balanced" sounds neutral, but that ratio came from the
        sizes of the classes. Nobody asked the data centre.
    """,
)


def _split(d: Given, training_pool: float, test_pool: float) -> list[float]:
    return [training_pool * (1 - d.test_share), test_pool * d.test_share]


sizes = Calculation(
    id="06.2",
    title="How many rows?",
    section="The usual mistake",
    text="""
        *On paper.* You have {rows} insurance claims, and {frauds} of them are frauds. You want to
        train on data that is oversampled until the classes are level, and to test honestly on
        {test_share:.0%} of the claims. The split keeps the same share of frauds on both sides.

        Exactly how many rows does the model train on, and how many is it tested on? Answer with a
        pair: `(training, test)`.
    """,
    draw=lambda dice: Given(
        rows=dice.integer(3000, 9000, 500),
        frauds=dice.integer(100, 300, 20),
        test_share=dice.hundredths(20, 30, 5),
    ),
    answer=lambda d: _split(d, 2 * (d.rows - d.frauds), d.rows),
    slips=[
        Slip(
            "resampled-before-split",
            lambda d: _split(d, 2 * (d.rows - d.frauds), 2 * (d.rows - d.frauds)),
            "comes from oversampling before the split. The test set would then be half fraud, "
            "made of copies of training rows.",
        ),
        Slip(
            "under-for-oversampling",
            lambda d: _split(d, 2 * d.frauds, d.rows),
            "comes from undersampling: you dropped honest claims and did not copy frauds.",
        ),
        Slip(
            "not-resampled",
            lambda d: _split(d, d.rows, d.rows),
            "is the split before any oversampling.",
        ),
        Slip(
            "too-many-copies",
            lambda d: _split(d, 2 * d.rows - d.frauds, d.rows),
            "adds one copy for every honest claim, on top of the frauds that were there. Stop "
            "when the classes are level.",
        ),
    ],
    tolerance=0,
    share=False,
    more_slips=[
        Slip(
            "test-rows-counted",
            lambda d: [2 * (d.rows - d.frauds), d.rows * d.test_share],
            "levels the classes over all the claims. The test claims are not there to be trained "
            "on.",
        ),
        Slip(
            "one-class-counted",
            lambda d: _split(d, d.rows - d.frauds, d.rows),
            "counts one class of the training set. There are two.",
        ),
        Slip(
            "test-set-balanced",
            lambda d: _split(d, 2 * d.rows, d.rows),
            "doubles the whole training set. Only the frauds are copied, until they match the "
            "honest claims.",
        ),
    ],
    hints=[
        "Which comes first, the split or the copying? Which set must look like the real world?",
        "Count the honest claims in the training set. Oversampling brings the frauds up to that.",
    ],
    working="""
        test_rows = round(test_share * rows)
        honest_in_training = round((1 - test_share) * (rows - frauds))
        answer = (2 * honest_in_training, test_rows)
    """,
    explanation="""
        Split first. The test set takes {test_rows:.0f} claims, and is never touched again. That
        leaves {honest_in_training:.0f} honest claims and {(1 - test_share) * frauds:.0f} frauds for
        training. Copy those frauds until they match the honest claims, and there are
        {answer[0]:.0f} rows.

        The training set has grown, but it knows no more than before: it still holds the same
        {(1 - test_share) * frauds:.0f} different frauds. If a *test* set ever grows, something has
        gone wrong.
    """,
)


def _weighted_cases(dice: Dice) -> Iterator[Case]:
    for case in label_cases(dice):
        weights = [dice.pick([0, 0.5, 1, 2, 3, 10]) for _ in case["y_true"]]
        if np.dot(weights, case["y_pred"]) > 0:
            yield case | {"weights": weights}


weighted_precision = Function(
    id="06.3",
    title="Weights are copies",
    section="By hand",
    text="""
        *Write the function.* Return the precision when each case counts as often as its weight
        says. Weights may be fractions or 0. The flagged cases always have some weight between them.
    """,
    cases=_weighted_cases,
    answer=lambda truth, predicted, weights: confusion(truth, predicted, weights=weights).precision,
    slips=[
        Slip(
            "weights-ignored",
            lambda truth, predicted, weights: confusion(truth, predicted).precision,
            "Your function ignores the weights. A case of weight 3 should count as three cases.",
        ),
        Slip(
            "numerator-weighted",
            lambda truth, predicted, weights: weights @ (truth * predicted) / predicted.sum(),
            "Your function weights the numerator only. Copies of a case would swell the "
            "denominator too.",
        ),
        Slip(
            "recall-for-precision",
            lambda truth, predicted, weights: confusion(truth, predicted, weights=weights).recall,
            "Your function gives the weighted recall: it divides by the actual positives.",
        ),
        Slip(
            "denominator-weighted",
            lambda truth, predicted, weights: truth @ predicted / (weights @ predicted),
            "Your function weights the denominator only.",
        ),
        Slip(
            "divided-by-all",
            lambda truth, predicted, weights: weights @ (truth * predicted) / weights.sum(),
            "Your function divides by the weight of all the cases, not of those flagged.",
        ),
        Slip(
            "weights-cut",
            lambda truth, predicted, weights: (
                confusion(truth, predicted, weights=weights // 1).precision
            ),
            "Your function cuts each weight down to a whole number.",
        ),
    ],
    hints=[
        "Wherever plain precision counts cases, add up their weights instead.",
        "`weights[y_pred == 1].sum()` is the denominator.",
    ],
    working="""
        def weighted_precision(y_true, y_pred, weights):
            flagged = y_pred == 1
            return weights[flagged & (y_true == 1)].sum() / weights[flagged].sum()
    """,
    explanation="""
        Wherever the plain measure counts cases, the weighted one adds up weights, above the line
        and below it. A whole-number weight then gives exactly what that many copies would, and a
        weight of 0 is the same as leaving the row out.

        Multiplying every weight by ten changes nothing. Only their ratios matter.
    """,
)

thinned = Calculation(
    id="06.4",
    title="A test set that was too kind",
    section="The usual mistake",
    text="""
        *On paper.* To save time, a security team kept every attack in its logs but only one
        harmless login in {one_in}, at random. *Then* it split the data. On the test part, its model
        raised {tp} true alarms and {fp} false ones.

        What precision should the team expect on the real stream of logins?
    """,
    draw=lambda dice: Given(
        one_in=dice.integer(20, 60, 5),
        tp=dice.integer(150, 185),
        fp=dice.integer(8, 25),
    ),
    answer=lambda d: d.tp / (d.tp + d.one_in * d.fp),
    slips=[
        Slip(
            "precision-carried-over",
            lambda d: d.tp / (d.tp + d.fp),
            "is the precision on the undersampled test set, whose prevalence is false.",
        ),
        Slip(
            "precision-scaled",
            lambda d: d.tp / (d.tp + d.fp) / d.one_in,
            "scales the whole precision down. Only one of its two counts was thinned.",
        ),
        Slip(
            "wrong-class-scaled",
            lambda d: d.one_in * d.tp / (d.one_in * d.tp + d.fp),
            "scales up the wrong class. It was the harmless logins that were dropped.",
        ),
    ],
    more_slips=[
        Slip(
            "odds-for-share",
            lambda d: d.tp / (d.one_in * d.fp),
            "divides the true alarms by the false ones. Divide by all the alarms.",
        ),
        Slip(
            "dropped-only",
            lambda d: d.tp / (d.tp + (d.one_in - 1) * d.fp),
            "counts the logins that were dropped, but not the one that was kept.",
        ),
    ],
    hints=[
        "Each harmless login in this test set stands for how many real ones?",
        "Give the false positives that weight, leave the true positives alone, and form the "
        "precision again.",
    ],
    working="""
        real_false_alarms = one_in * fp
        answer = tp / (tp + real_false_alarms)
    """,
    explanation="""
        Each harmless login in the test set stands for {one_in:.0f} real ones, and so does each
        false alarm. The team saw a precision of {tp / (tp + fp):.1%}. In service, the same true
        alarms come with about {real_false_alarms:.0f} false ones, and the precision is
        {answer:.1%}.

        No row leaked from training to test, so the recall and the FPR were measured fairly. But the
        test set had a false prevalence. The repair is the function of exercise 06.3, with a weight
        of {one_in:.0f} on every negative.
    """,
)


def _split_cases(dice: Dice) -> Iterator[Case]:
    for size in [2, 3, 4, 6, 9] * 10:
        held_out = dice.integer(1, size // 2)
        yield {
            "labels": [dice.pick([0, 0, 1]) for _ in range(size)],
            "in_test": dice.shuffled([True] * held_out + [False] * (size - held_out)),
            "times": dice.integer(1, 3),
        }


def _rows(repeats: Array) -> Array:
    return np.repeat(np.arange(len(repeats)), repeats)


oversample = Function(
    id="06.5",
    title="Oversample without a leak",
    section="The usual mistake",
    text="""
        *Write the function.* `in_test` is `True` for each row that belongs to the test set. Return
        the row numbers to train on, counted from 0 and in rising order, with the positives
        oversampled: a positive row that is used appears `times` times in all, and a negative one
        once.
    """,
    cases=_split_cases,
    answer=lambda labels, in_test, times: _rows(np.where(labels, times, 1) * ~in_test),
    slips=[
        Slip(
            "resampled-before-split",
            lambda labels, in_test, times: _rows(np.where(labels, times, 1) - in_test),
            "Your function oversamples before the split: it sets a test row aside, but its copies "
            "stay in the training set.",
        ),
        Slip(
            "trained-on-test",
            lambda labels, in_test, times: _rows(np.where(labels, times, 1)),
            "Your function never sets the test rows aside, so the model would train on them.",
        ),
        Slip(
            "too-many-copies",
            lambda labels, in_test, times: _rows(np.where(labels, times + 1, 1) * ~in_test),
            "Nearly: each positive appears once too often. The original is one of the `times`.",
        ),
        Slip(
            "both-classes-copied",
            lambda labels, in_test, times: _rows(times * ~in_test),
            "Your function repeats the negatives too, which leaves the balance as it was.",
        ),
        Slip(
            "labels-for-rows",
            lambda labels, in_test, times: labels[_rows(np.where(labels, times, 1) * ~in_test)],
            "Your function returns labels. Return the row numbers.",
        ),
        Slip(
            "rows-renumbered",
            lambda labels, in_test, times: _rows(np.where(labels, times, 1)[~in_test]),
            "Your function numbers the rows afresh after dropping the test rows. Keep their first "
            "numbers.",
        ),
        Slip(
            "counted-from-one",
            lambda labels, in_test, times: 1 + _rows(np.where(labels, times, 1) * ~in_test),
            "Nearly: count the rows from 0.",
        ),
    ],
    tolerance=0,
    hints=[
        "Loop over `range(len(labels))`, and skip a test row before doing anything else.",
        "`rows += [row] * times` adds a row number several times.",
    ],
    working="""
        def training_rows(labels, in_test, times):
            rows = []
            for row, label in enumerate(labels):
                if not in_test[row]:
                    rows += [row] * (times if label == 1 else 1)
            return rows
    """,
    explanation="""
        The question "is this a test row?" comes before any copying, so a test row has no copies to
        leave behind.

        Working with row numbers makes a leak easy to test for: the training rows and the test rows
        must have no number in common. Once rows have been copied into a new table and renumbered,
        that check is much harder.
    """,
)

rails = Choice(
    id="06.6",
    title="A nearly perfect crack detector",
    section="The usual mistake",
    text="""
        *Find the flaw.* A railway has 10,000 ultrasound scans, of which 200 show a cracked rail. An
        analyst copies the cracked scans at random until the classes are level, shuffles the rows,
        and holds out a fifth of them. A random forest trained on the rest has a recall of 99.9% on
        the held-out rows. Without oversampling, its recall had been 55%.

        What is wrong?
    """,
    answer="b",
    options={
        "a": Option(
            "Recall misleads when the classes are unequal.",
            "Recall looks only at the positives, so it is a fair measure at any prevalence. The "
            "trouble lies in which positives it was measured on.",
        ),
        "b": Option(
            "The forest has already seen most of the cracks that it is tested on.",
            "Each crack was copied about 50 times before the split, so nearly every test crack has "
            "twins in the training set, and a forest can memorise them. Split first, then "
            "oversample the training part only.",
        ),
        "c": Option(
            "Undersampling at that step would have been honest.",
            "Undersampling is another remedy, not a more honest one. In the same place in the "
            "recipe it would still give the test set a false prevalence. Look at the order of "
            "steps.",
        ),
        "d": Option(
            "A fifth of the rows is too few to test on.",
            "A larger test set would be drawn from the same pool of rows. What is in that pool?",
        ),
    },
    hints=[
        "How many different cracks are there, and how many rows of them after the first step?",
        "Pick one crack in the test set. Has the model seen it before?",
    ],
    explanation="""
        After the copying, each crack fills about {9800 / 200:.0f} rows, and the shuffle deals them
        to both sides of the split. A forest can memorise its training rows, so it recognises the
        test cracks as old friends. That is (b). The figure says nothing about the next crack on the
        line.

        Recall (a) is a good measure here, if precision is given beside it. Undersampling at that
        step (c) would not leak, but would still leave the test set with a false prevalence. More
        test rows (d) would only be more copies.
    """,
)


def _draw_ward(dice: Dice) -> Given:
    return Given(
        validation=scored_rows(dice, "hypothyroid", "logistic", "validation"),
        test=scored_rows(dice, "hypothyroid", "logistic", "test"),
        recall=dice.hundredths(86, 95),
    )


def _threshold_from(d: Given, cases: Any) -> float:
    curve = roc(cases.label, cases.score)
    return float(curve.thresholds[np.argmax(curve.tpr >= d.recall)])


def _one_obvious_threshold(d: Given) -> bool:
    """If the next threshold found more positives for free, a learner could fairly prefer it."""
    curve = roc(d.validation.label, d.validation.score)
    first = np.argmax(curve.tpr >= d.recall)
    return bool(curve.fp[first + 1] > curve.fp[first])


def _outcome(cases: Any, threshold: float) -> list[float]:
    counts = counts_at(cases, threshold)
    return [counts.recall, counts.precision]


def _on_balanced_test_set(d: Given) -> list[float]:
    counts = counts_at(d.test, _threshold_from(d, d.validation))
    return [counts.recall, counts.recall / (counts.recall + counts.fpr)]


ward = Decision(
    id="06.7",
    title="Retrain, or move the threshold?",
    section="On real data",
    text="""
        *Decide, on real data.* A logistic model for an underactive thyroid misses too many patients
        at its default threshold. The clinic wants a recall of {recall:.0%}, and a colleague offers
        to spend a week retraining it on oversampled data. First, try the cheap remedy.

        Take the highest threshold that reaches that recall on the validation set. What recall and
        precision can the clinic expect from it? Answer with a pair: `(recall, precision)`.

        Then give your reason: compared with the default threshold, what did the move gain and cost?
        What would the oversampled model have to show to be worth the week?
    """,
    data_name="clinic",
    draw=_draw_ward,
    usable=_one_obvious_threshold,
    answer=lambda d: _outcome(d.test, _threshold_from(d, d.validation)),
    slips=[
        Slip(
            "chosen-on-test",
            lambda d: _outcome(d.test, _threshold_from(d, d.test)),
            "comes from choosing the threshold on the test set, where it cannot miss the target.",
        ),
        Slip(
            "measured-on-validation",
            lambda d: _outcome(d.validation, _threshold_from(d, d.validation)),
            "is measured on the validation set, where the threshold was chosen.",
        ),
        Slip(
            "default-threshold",
            lambda d: _outcome(d.test, 0.5),
            "is the result at the default threshold. Keep it for the comparison.",
        ),
        Slip(
            "test-set-balanced",
            _on_balanced_test_set,
            "comes from balancing the test set. The clinic's patients will not be balanced.",
        ),
        Slip(
            "pair-swapped",
            lambda d: _outcome(d.test, _threshold_from(d, d.validation))[::-1],
            "has precision first. Give the recall first.",
        ),
    ],
    more_slips=[
        Slip(
            "target-for-result",
            lambda d: [d.recall, _outcome(d.test, _threshold_from(d, d.validation))[1]],
            "gives the target as the recall. Measure it on the test set.",
        ),
        Slip(
            "fpr-for-precision",
            lambda d: [
                _outcome(d.test, _threshold_from(d, d.validation))[0],
                counts_at(d.test, _threshold_from(d, d.validation)).fpr,
            ],
            "has the FPR in place of the precision.",
        ),
    ],
    hints=[
        "On the validation set's ROC curve, `.constrained(min_recall=clinic.recall)` has a "
        "`.threshold`.",
        "On the test set's curve, `.at(threshold)` has `.recall` and `.precision`.",
    ],
    working="""
        validation = mk.roc(clinic.validation["label"], clinic.validation["score"])
        test = mk.roc(clinic.test["label"], clinic.test["score"])
        threshold = validation.constrained(min_recall=clinic.recall).threshold
        default, moved = test.at(0.5), test.at(threshold)
        answer = (moved.recall, moved.precision)
    """,
    explanation="""
        Lowering the threshold to {threshold:.3f} lifts the recall on the test set from
        {default.recall:.0%} to {moved.recall:.0%}, with no retraining. It finds
        {moved.tp - default.tp:.0f} more patients for {moved.fp - default.fp:.0f} more false alarms,
        so precision falls from {default.precision:.0%} to {moved.precision:.0%}. Oversampling would
        probably raise the recall at the default threshold too, but that is no longer the rival. To
        be worth the week it must give better precision *at the same recall*, on an untouched test
        set, and by more than the luck in {moved.tp + moved.fn:.0f} positives.
    """,
    rubric=[
        "Gives the gain in recall and the loss in precision, against the default threshold.",
        "Says that a remedy must be compared with the tuned threshold, for instance at equal "
        "recall, and not with the default.",
        "Adds a sound caution: the test set must not be resampled, there are few positives, or "
        "oversampling distorts the probabilities.",
    ],
)

NOTEBOOK = "06_imbalanced_data"
TITLE = "Imbalanced data"
EXERCISES = [drives, sizes, weighted_precision, thinned, oversample, rails, ward]
