"""Questions on base rates and precision-recall curves."""

from typing import Any

import numpy as np

from mlevalkit.course.bank.dice import Dice
from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import Calculation, Choice, Decision, Function, Option, Slip
from mlevalkit.course.bank.real_data import scored_rows
from mlevalkit.course.bank.shared import (
    counts_at,
    in_listed_order,
    ranked_table,
    score_cases,
    tie_breakers,
)
from mlevalkit.measures.areas import auroc, average_precision
from mlevalkit.measures.base_rates import precision_at
from mlevalkit.measures.binary import Confusion
from mlevalkit.measures.curves import precision_recall
from mlevalkit.support.inputs import Array

essays = Calculation(
    id="04.1",
    title="Flagged for copying",
    section="By hand",
    text="""
        *On paper.* A plagiarism detector flags {tpr:.0%} of copied essays and {fpr:.0%} of honest
        ones. At this university, one essay in {one_in} is copied.

        An essay has been flagged. What is the probability that it was copied?
    """,
    draw=lambda dice: Given(
        one_in=dice.pick([40, 50, 80, 100, 125, 200]),
        tpr=dice.hundredths(85, 98),
        fpr=dice.hundredths(2, 6),
    ),
    answer=lambda d: precision_at(1 / d.one_in, d.tpr, d.fpr),
    slips=[
        Slip(
            "recall-for-precision",
            lambda d: d.tpr,
            "is the recall: the chance of a flag, given a copied essay. The question runs the "
            "other way.",
        ),
        Slip(
            "specificity-for-precision",
            lambda d: 1 - d.fpr,
            "is the specificity. A small rate of false alarms among very many honest essays can "
            "still be most of the alarms.",
        ),
        Slip(
            "prevalence-left-out",
            lambda d: d.tpr / (d.tpr + d.fpr),
            "would be right if half of all essays were copied. The base rate is missing.",
        ),
        Slip(
            "odds-for-share",
            lambda d: d.tpr / (d.fpr * (d.one_in - 1)),
            "divides the true alarms by the false ones. Divide by all the alarms.",
        ),
    ],
    more_slips=[
        Slip(
            "fpr-of-all",
            lambda d: d.tpr / (d.tpr + d.fpr * d.one_in),
            "applies the false alarm rate to all the essays. Only the honest ones can be false "
            "alarms.",
        ),
        Slip(
            "divided-by-all",
            lambda d: d.tpr / d.one_in,
            "is the share of all essays that are copied and flagged. Divide by those that are "
            "flagged.",
        ),
        Slip(
            "evidence-left-out",
            lambda d: 1 / d.one_in,
            "is the base rate, before the flag was seen.",
        ),
        Slip(
            "flagged-share",
            lambda d: (d.tpr + d.fpr * (d.one_in - 1)) / d.one_in,
            "is the share of essays that are flagged: the denominator.",
        ),
    ],
    hints=[
        "Imagine 100,000 essays. How many are copied, and how many are honest?",
        "Count the flags in each group. What share of all the flags comes from the first?",
    ],
    working="""
        essays = 100_000
        copied = essays / one_in
        true_flags = tpr * copied
        false_flags = fpr * (essays - copied)
        answer = true_flags / (true_flags + false_flags)
    """,
    explanation="""
        Count essays, not probabilities. Of {essays:.0f} essays, {copied:.0f} are copied, and
        {true_flags:.0f} of those are flagged. The honest ones draw {false_flags:.0f} flags. So only
        {answer:.1%} of flagged essays were copied.

        Nothing is wrong with the detector's two rates. There are just so many more honest students
        for it to be wrong about. A flag can be a reason to look, but it is nowhere near a proof.
    """,
)


def _true_alarms(d: Given) -> float:
    return float(d.payments / d.one_in * d.tpr)


payments = Calculation(
    id="04.2",
    title="How good must it be?",
    section="By hand",
    text="""
        *On paper.* A card company handles {payments} payments a day, and one in {one_in} is a
        fraud. It wants to catch {tpr:.0%} of the frauds. Its analysts stop paying attention unless
        at least {precision:.0%} of their alerts are real.

        What is the highest false positive rate that the company can accept?
    """,
    draw=lambda dice: Given(
        payments=1_000_000,
        one_in=dice.pick([250, 400, 500, 800, 1000, 2000]),
        tpr=dice.hundredths(60, 90, 5),
        precision=dice.hundredths(20, 40, 5),
    ),
    answer=lambda d: _true_alarms(d) * (1 / d.precision - 1) / (d.payments * (1 - 1 / d.one_in)),
    slips=[
        Slip(
            "false-discovery-for-fpr",
            lambda d: 1 - d.precision,
            "is the share of alerts that may be false. The FPR is a share of the honest payments.",
        ),
        Slip(
            "every-positive-caught",
            lambda d: (1 / d.precision - 1) / (d.one_in - 1),
            "assumes that every fraud is caught. Fewer true alerts leave room for fewer false "
            "ones.",
        ),
        Slip(
            "flagged-for-false-alarms",
            lambda d: d.tpr / d.precision / (d.one_in - 1),
            "counts all the alerts as false ones. Take the true alerts away first.",
        ),
        Slip(
            "false-share-of-true",
            lambda d: d.tpr * (1 - d.precision) / (d.one_in - 1),
            "takes the false alerts as a share of the true alerts. They are that share of all "
            "the alerts.",
        ),
    ],
    more_slips=[
        Slip(
            "counts-for-rates",
            lambda d: _true_alarms(d) * (1 / d.precision - 1),
            "is the number of false alerts. A rate divides it by the honest payments.",
        ),
        Slip(
            "precision-reversed",
            lambda d: d.tpr * d.precision / (1 - d.precision) / (d.one_in - 1),
            "takes the share of alerts that must be real for the share that may be false.",
        ),
    ],
    hints=[
        "How many true alerts are there in a day?",
        "At the precision asked for, how many alerts may there be in all? The rest are false.",
        "Divide the false alerts by the number of honest payments.",
    ],
    working="""
        frauds = payments / one_in
        true_alerts = tpr * frauds
        false_alerts = true_alerts / precision - true_alerts
        answer = false_alerts / (payments - frauds)
    """,
    explanation="""
        Work backwards from the precision. The company wants {true_alerts:.0f} true alerts a day.
        They must make up {precision:.0%} of all the alerts, which leaves room for
        {false_alerts:.0f} false ones among {payments - frauds:.0f} honest payments. That is an FPR
        of {answer:.2%}.

        On an ROC plot, everything that this company can use is squeezed against the left edge. The
        AUROC is mostly about the rest of the plot.
    """,
)


def _under_straight_lines(labels: Array, scores: Array) -> float:
    curve = precision_recall(labels, scores)
    return float(np.trapezoid([1, *curve.precision], [0, *curve.recall]))


def _mean_of_all_precisions(labels: Array, scores: Array) -> float:
    return float(np.mean(precision_recall(labels, scores).precision))


search = Calculation(
    id="04.3",
    title="A page of search results",
    section="The precision-recall curve",
    text="""
        *On paper.* A lawyer searches a database of court rulings. Below are the results in ranked
        order, and a label of 1 marks a relevant ruling. No relevant ruling is missing from the
        list.

        What is the average precision?
    """,
    data_name="results",
    draw=lambda dice: ranked_table(dice, dice.integer(3, 4), dice.integer(6, 8), ties=False),
    answer=lambda d: average_precision(d.labels, d.scores),
    slips=[
        Slip(
            "every-row-averaged",
            lambda d: _mean_of_all_precisions(d.labels, d.scores),
            "averages the precision at every row. Only the rows at which recall rises count.",
        ),
        Slip(
            "straight-pr-lines",
            lambda d: _under_straight_lines(d.labels, d.scores),
            "joins the points with straight lines. Average precision uses steps.",
        ),
        Slip(
            "auroc-for-ap",
            lambda d: auroc(d.labels, d.scores),
            "is the area under the ROC curve, not under the precision-recall curve.",
        ),
        Slip(
            "divided-by-rows",
            lambda d: average_precision(d.labels, d.scores) * d.labels.mean(),
            "divides by the number of rulings. How many precisions did you add up?",
        ),
    ],
    more_slips=[
        Slip(
            "prevalence-for-ap",
            lambda d: d.labels.mean(),
            "is the precision of the whole list, which takes no notice of its order.",
        ),
        Slip(
            "last-precision",
            lambda d: d.labels.sum() / (np.flatnonzero(d.labels)[-1] + 1),
            "is the precision at the last relevant ruling. Average it over all of them.",
        ),
        Slip(
            "reciprocal-ranks",
            lambda d: np.mean(1 / (np.flatnonzero(d.labels) + 1)),
            "counts one relevant ruling at each stop. Count all that have been found so far.",
        ),
        Slip(
            "total-for-mean",
            lambda d: average_precision(d.labels, d.scores) * d.labels.sum(),
            "is the sum of the precisions. Take their mean.",
        ),
    ],
    hints=[
        "Read down the list, and stop at each relevant ruling.",
        "At each stop, note the share of the rulings so far that are relevant. Take the mean.",
    ],
    working="""
        ranks = np.flatnonzero(labels) + 1
        found_so_far = np.arange(1, len(ranks) + 1)
        answer = np.mean(found_so_far / ranks)
    """,
    explanation="""
        Recall rises only at a relevant ruling, and by the same step each time. So the area under
        the steps is the plain mean of the precisions at those {len(ranks):.0f} places. The last
        relevant ruling is at rank {ranks[-1]:.0f}, for example, where the precision is
        {len(ranks) / ranks[-1]:.2f}. The mean is {answer:.3f}.

        Add a million irrelevant rulings to the bottom of the list, and this number does not move.
        The AUROC would climb almost to 1, although the lawyer reads exactly the same page.
    """,
)

area_function = Function(
    id="04.4",
    title="Average precision, with ties",
    section="The precision-recall curve",
    text="""
        *Write the function.* Return the average precision. The scores come in any order. Cases with
        equal scores are flagged together, since no threshold can part them.
    """,
    cases=score_cases,
    answer=average_precision,
    slips=[
        Slip(
            "ties-split",
            lambda labels, scores: average_precision(labels, in_listed_order(scores)),
            "Your function splits ties by the order of the rows. Cases with equal scores are "
            "flagged together.",
        ),
        Slip(
            "every-row-averaged",
            _mean_of_all_precisions,
            "Your function gives every threshold the same weight. Each should count by the recall "
            "that it adds.",
        ),
        Slip(
            "straight-pr-lines",
            _under_straight_lines,
            "Your function joins the points with straight lines. Average precision uses steps.",
        ),
        *tie_breakers(
            average_precision,
            "Your function steps through tied scores row by row. Flag them together.",
        ),
        Slip(
            "tied-positives-once",
            lambda labels, scores: np.mean(
                [labels[scores >= each].mean() for each in set(scores[labels == 1])]
            ),
            "Your function counts tied positives once. Each of them adds recall.",
        ),
        Slip(
            "divided-by-rows",
            lambda labels, scores: average_precision(labels, scores) * labels.mean(),
            "Your function divides by the number of cases. How many precisions did it add up?",
        ),
        Slip(
            "not-sorted",
            lambda labels, scores: average_precision(labels, -np.arange(len(labels))),
            "Your function takes the rows in the order given. It is the scores that rank them.",
        ),
        Slip(
            "ranking-reversed",
            lambda labels, scores: average_precision(labels, -scores),
            "Your function starts from the lowest score.",
        ),
    ],
    hints=[
        "Each positive adds the same amount of recall, so you need one precision per positive.",
        "For a positive with score s, take the precision among the cases with `scores >= s`.",
    ],
    working="""
        def average_precision(labels, scores):
            precisions = [labels[scores >= score].mean() for score in scores[labels == 1]]
            return np.mean(precisions)
    """,
    explanation="""
        Ask each positive: "at the threshold that first flags you, what is the precision?" Then take
        the mean. Two tied positives give the same answer, so their threshold counts twice, which is
        right: it adds twice as much recall.

        Sorting the rows and walking down them one at a time gives the same result only while there
        are no ties.
    """,
)

halfway = Calculation(
    id="04.5",
    title="Halfway is not halfway",
    section="Going further: never join PR points with a straight line",
    text="""
        *On paper, after the lesson's "Going further".* A test set holds {positives} positives. At a
        strict setting, a detector raises {strict_tp} true alarms and {strict_fp} false ones. At a
        loose setting it raises {loose_tp} true alarms and {loose_fp} false ones. You toss a fair
        coin for each case to decide which setting to use, so your expected recall is halfway
        between the two.

        What precision do the expected counts give?
    """,
    draw=lambda dice: Given(
        positives=100,
        strict_tp=dice.integer(16, 30, 2),
        strict_fp=dice.integer(2, 8, 2),
        loose_tp=dice.integer(70, 90, 2),
        loose_fp=dice.integer(400, 900, 20),
    ),
    answer=lambda d: (
        (d.strict_tp + d.loose_tp) / (d.strict_tp + d.loose_tp + d.strict_fp + d.loose_fp)
    ),
    slips=[
        Slip(
            "straight-pr-lines",
            lambda d: np.mean(
                [d.strict_tp / (d.strict_tp + d.strict_fp), d.loose_tp / (d.loose_tp + d.loose_fp)]
            ),
            "lies on the straight line between the two precision-recall points. Counts mix in a "
            "straight line, but their ratio does not.",
        ),
        Slip(
            "recall-for-precision",
            lambda d: (d.strict_tp + d.loose_tp) / 2 / d.positives,
            "is the mixture's recall. Its precision needs the false alarms too.",
        ),
        Slip(
            "odds-for-share",
            lambda d: (d.strict_tp + d.loose_tp) / (d.strict_fp + d.loose_fp),
            "divides the true alarms by the false ones. Divide by all the alarms.",
        ),
    ],
    more_slips=[
        Slip(
            "no-mixture",
            lambda d: d.loose_tp / (d.loose_tp + d.loose_fp),
            "is the precision of the loose setting alone.",
        ),
        Slip(
            "one-count-mixed",
            lambda d: (
                (d.strict_tp + d.loose_tp)
                / (d.strict_tp + d.loose_tp + 2 * (d.strict_fp + d.loose_fp))
            ),
            "halves the true alarms but not the false ones.",
        ),
    ],
    hints=[
        "Work with counts. On average, how many true alarms does the mixture raise?",
        "It also raises half of each setting's false alarms. Now form the precision.",
    ],
    working="""
        mixed_tp = (strict_tp + loose_tp) / 2
        mixed_fp = (strict_fp + loose_fp) / 2
        answer = mixed_tp / (mixed_tp + mixed_fp)

        strict_precision = strict_tp / (strict_tp + strict_fp)
        loose_precision = loose_tp / (loose_tp + loose_fp)
    """,
    explanation="""
        The mixture raises {mixed_tp:.0f} true alarms and {mixed_fp:.0f} false ones, so its
        precision is {answer:.3f}. The two settings have precisions of {strict_precision:.3f} and
        {loose_precision:.3f}, and a straight line between them promises
        {(strict_precision + loose_precision) / 2:.3f}.

        The line is wrong because the loose setting raises nearly all of the alarms, and so nearly
        decides their precision. ROC rates have fixed denominators, and do mix in straight lines.
        Precision's denominator moves.
    """,
)

two_hospitals = Choice(
    id="04.6",
    title="The model that got worse",
    section="One curve stands still, and the other sinks",
    text="""
        *Find the flaw.* A model for spotting skin cancer has an average precision of 0.81 at a
        specialist clinic, where 30% of patients have it. Family doctors then try it, and 2% of
        their patients have it. The ROC curve is almost the same as before, but the average
        precision is 0.29. The review concludes: "The model is much worse at recognising cancer in
        the family doctors' photographs. They need better cameras."

        What is wrong?
    """,
    answer="a",
    options={
        "a": Option(
            "A lower prevalence would cause such a drop anyway.",
            "Precision falls with prevalence even when the model treats each class exactly as "
            "before, and the unchanged ROC curve suggests that it does. Average precisions compare "
            "models only at the same prevalence.",
        ),
        "b": Option(
            "Average precision is unreliable for rare classes, so the drop can be ignored.",
            "Neither measure is the right one everywhere. The low precision is real, and the "
            "family doctors will feel it. The question is what caused it.",
        ),
        "c": Option(
            "The doctors' figure is valid only once their test set is cut down to 30% cancer.",
            "Dropping healthy patients would raise the figure, and make it describe a practice "
            "that does not exist. The doctors would still meet all those false alarms.",
        ),
        "d": Option(
            "Nothing: a lower average precision means that the classes are less well separated.",
            "If the model ranked these patients worse, the ROC curve would have dropped too. What "
            "else differs between the two places?",
        ),
    },
    hints=[
        "What is the average precision of random guessing in each place?",
        "Which of the two curves depends on how common the positives are?",
    ],
    explanation="""
        The ROC curve describes how the model treats each class, and it has not moved. What has
        changed is the number of healthy patients for every ill one, from about {0.7 / 0.3:.0f} to
        {0.98 / 0.02:.0f}. The same FPR now yields far more false alarms for each cancer found. So
        the flaw is (a), and (d) is the mistake that the review made.

        The drop is real all the same, so (b) is wrong: those false alarms will be sitting in the
        waiting room. Matching the prevalences (c) is a fair way to compare the photographs, but the
        result would tell the family doctors nothing about their own patients.
    """,
)


def _draw_screening(dice: Dice) -> Given:
    return Given(
        samples=scored_rows(dice, "breast_cancer", "forest", "test"),
        threshold=dice.hundredths(20, 45, 5),
        prevalence=dice.integer(5, 15) / 1000,
    )


def _measured(d: Given) -> Confusion:
    return counts_at(d.samples, d.threshold)


def _precision_with(d: Given, fpr: float) -> Any:
    return precision_at(d.prevalence, _measured(d).recall, fpr)


screening = Decision(
    id="04.7",
    title="From the clinic to the street",
    section="On real data",
    text="""
        *Decide, on real data.* These breast tissue samples came from patients who already had a
        lump, and more than a third are malignant (`label` is 1). A random forest calls a sample
        malignant when its `score` is {threshold:.2f} or more. Somebody proposes the same test for a
        group in which only {prevalence:.1%} of samples would be malignant.

        If each class's scores stay as they are, what precision will the test have there?

        Then give your reason: what should a patient in that group be told after a positive result,
        and how far do you trust your number?
    """,
    data_name="screening",
    draw=_draw_screening,
    answer=lambda d: _precision_with(d, _measured(d).fpr),
    slips=[
        Slip(
            "precision-carried-over",
            lambda d: _measured(d).precision,
            "is the precision in this data, where more than a third of the samples are "
            "malignant. It does not carry over. Which two rates do?",
        ),
        Slip(
            "divided-by-all",
            lambda d: _precision_with(d, _measured(d).fp / _measured(d).total),
            "comes from an FPR that is divided by all the samples, not by the benign ones.",
        ),
        Slip(
            "precision-scaled",
            lambda d: _measured(d).precision * d.prevalence / _measured(d).prevalence,
            "shrinks the precision in proportion to the prevalence. Go back to the two rates, and "
            "count true and false alarms.",
        ),
    ],
    more_slips=[
        Slip(
            "false-discovery-for-fpr",
            lambda d: _precision_with(d, 1 - _measured(d).precision),
            "uses the share of alarms that are false as the FPR. That rate starts from the benign "
            "samples.",
        ),
        Slip(
            "precision-for-recall",
            lambda d: precision_at(d.prevalence, _measured(d).precision, _measured(d).fpr),
            "uses the precision in place of the TPR.",
        ),
        Slip(
            "fpr-of-all",
            lambda d: _precision_with(d, _measured(d).fpr / (1 - d.prevalence)),
            "applies the FPR to all the samples. Only the benign ones can be false alarms.",
        ),
        Slip(
            "specificity-for-fpr",
            lambda d: _precision_with(d, _measured(d).specificity),
            "uses the specificity in place of the FPR.",
        ),
        Slip(
            "default-threshold",
            lambda d: precision_at(
                d.prevalence, counts_at(d.samples, 0.5).recall, counts_at(d.samples, 0.5).fpr
            ),
            "comes from the default threshold of 0.5. The question gives another.",
        ),
    ],
    hints=[
        "Measure the TPR and the FPR at the threshold. Those describe the model.",
        "Combine them with the new prevalence as in exercise 04.1, or with `mk.precision_at`.",
    ],
    working="""
        samples = screening.samples
        measured = mk.confusion(samples["label"], samples["score"] >= screening.threshold)
        true_alarms = screening.prevalence * measured.recall
        false_alarms = (1 - screening.prevalence) * measured.fpr
        answer = true_alarms / (true_alarms + false_alarms)
    """,
    explanation="""
        Precision falls from {measured.precision:.0%} in this data to about {answer:.0%}, because
        benign samples would outnumber malignant ones by {1 / screening.prevalence - 1:.0f} to one.
        The patient should hear that {if answer < 0.5}most{else}many{end} positive results are false
        alarms, and that a second test is needed before any treatment. The figure is rough: the FPR
        comes from just {measured.fp:.0f} false alarms. The new group's tumours may also be smaller
        and harder to spot, and then the two rates would not carry over.
    """,
    rubric=[
        "Sets the new precision beside the measured one, and puts the fall down to the base rate.",
        "Turns the number into plain advice: a positive result calls for a further test, and is "
        "not a diagnosis.",
        "Questions the estimate: few false alarms behind the FPR, or scores that may differ in the "
        "new group.",
    ],
)

NOTEBOOK = "04_base_rates"
TITLE = "Base rates"
EXERCISES = [essays, payments, search, area_function, halfway, two_hospitals, screening]
