"""Questions on evaluating a model from start to finish."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mlevalkit.course.bank.dice import Dice
from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import Calculation, Choice, Decision, Function, Option, Slip
from mlevalkit.course.bank.real_data import PARTS, bundled, table_of
from mlevalkit.course.bank.shared import Case, counts_at, counts_of
from mlevalkit.measures.base_rates import precision_at
from mlevalkit.measures.curves import roc
from mlevalkit.support.inputs import Array


def _draw_matrix(dice: Dice) -> Given:
    return Given(
        tp=dice.integer(30, 60),
        fn=dice.integer(20, 40),
        fp=dice.integer(6, 18),
        tn=dice.integer(700, 950, 10),
    )


errors_removed = Calculation(
    id="12.1",
    title="Against the baseline",
    section="Steps 1 and 2: the baseline and the measure",
    text="""
        *On paper.* A report on a model of late deliveries shows TP {tp}, FN {fn}, FP {fp} and TN
        {tn}. The baseline always answers with the commoner class.

        By what share does the model cut the baseline's number of errors?
    """,
    draw=_draw_matrix,
    answer=lambda d: 1 - (d.fp + d.fn) / (d.tp + d.fn),
    slips=[
        Slip(
            "accuracy-for-the-measure",
            lambda d: counts_of(d).accuracy,
            "is the accuracy, which ignores the baseline.",
        ),
        Slip(
            "recall-for-gain",
            lambda d: counts_of(d).recall,
            "is the recall. The model also makes errors that the baseline never makes.",
        ),
        Slip(
            "divided-by-all",
            lambda d: (d.tp - d.fp) / counts_of(d).total,
            "is the gain in accuracy. Divide by the baseline's errors, not by all cases.",
        ),
    ],
    more_slips=[
        Slip(
            "counts-for-rates",
            lambda d: d.tp - d.fp,
            "is the number of errors saved. Give it as a share of the baseline's errors.",
        ),
        Slip(
            "divided-by-model",
            lambda d: (d.tp - d.fp) / (d.fp + d.fn),
            "divides by the model's errors. The cut is a share of the baseline's.",
        ),
        Slip(
            "gain-in-accuracy",
            lambda d: (d.tp - d.fp) / (d.fp + d.tn),
            "is the relative gain in accuracy. The question is about errors.",
        ),
    ],
    hints=["Which cases does the baseline get wrong?", "Count the errors of each, and compare."],
    working="""
        baseline_errors, model_errors = tp + fn, fp + fn
        answer = 1 - model_errors / baseline_errors
    """,
    explanation="""
        The baseline says "on time" and misses all {baseline_errors:.0f} late deliveries. The model
        makes {model_errors:.0f} errors, which is {answer:.1%} fewer. Its accuracy,
        {1 - model_errors / (baseline_errors + fp + tn):.1%}, sounds far grander, because the
        baseline earns most of it.
    """,
)


def _draw_sample(dice: Dice) -> Given:
    tp, fp = dice.integer(150, 185), dice.integer(8, 24)
    return Given(tp=tp, fn=200 - tp, fp=fp, tn=200 - fp, prevalence=dice.hundredths(2, 6))


in_use = Calculation(
    id="12.2",
    title="From the file to the factory",
    section="The usual mistake",
    text="""
        *On paper.* A test file was built with as many faulty circuit boards (positive) as sound
        ones. Its report shows TP {tp}, FN {fn}, FP {fp} and TN {tn}. In the factory,
        {prevalence:.0%} of the boards are faulty.

        What precision should the write-up promise?
    """,
    draw=_draw_sample,
    answer=lambda d: precision_at(d.prevalence, counts_of(d).tpr, counts_of(d).fpr),
    slips=[
        Slip(
            "precision-carried-over",
            lambda d: counts_of(d).precision,
            "is the precision in the file, where half are faulty.",
        ),
        Slip(
            "fpr-of-all",
            lambda d: d.prevalence * d.tp / (d.prevalence * d.tp + d.fp),
            "counts false alarms among all the boards. Only the sound ones can raise one.",
        ),
        Slip(
            "recall-for-precision",
            lambda d: counts_of(d).recall,
            "is the recall, which prevalence leaves alone.",
        ),
    ],
    more_slips=[
        Slip(
            "precision-scaled",
            lambda d: counts_of(d).precision * d.prevalence / 0.5,
            "shrinks the precision in proportion to the prevalence. Go back to the two rates.",
        ),
        Slip(
            "precision-scaled",
            lambda d: counts_of(d).precision * d.prevalence,
            "multiplies the precision by the prevalence. Go back to the two rates.",
        ),
        Slip(
            "odds-for-share",
            lambda d: d.prevalence * d.tp / ((1 - d.prevalence) * d.fp),
            "divides the true alarms by the false ones. Divide by all the alarms.",
        ),
        Slip(
            "false-discovery-for-fpr",
            lambda d: precision_at(d.prevalence, counts_of(d).tpr, 1 - counts_of(d).precision),
            "uses the share of alarms that are false as the FPR.",
        ),
    ],
    hints=[
        "Which two rates carry over from the file to the factory?",
        "Picture a day's boards, and count the true alarms and the false ones.",
    ],
    working="""
        true_alarms = prevalence * tp / (tp + fn)
        false_alarms = (1 - prevalence) * fp / (fp + tn)
        answer = true_alarms / (true_alarms + false_alarms)
    """,
    explanation="""
        Recall and the false positive rate carry over, if each class looks the same in the factory.
        Precision does not: it falls from {tp / (tp + fp):.0%} in the file to {answer:.1%}. Give
        `mk.report` a `prevalence`, and it shows both.
    """,
)


def _grouped_cases(dice: Dice) -> Iterator[Case]:
    for size in [2, 3, 4, 6, 9, 14] * 8:
        yield {
            "labels": dice.shuffled([1] + [dice.integer(0, 1) for _ in range(size - 1)]),
            "flagged": [dice.integer(0, 1) for _ in range(size)],
            "groups": [dice.integer(1, 3) for _ in range(size)],
        }


def _recalls(labels: Array, flagged: Array, groups: Array) -> list[float]:
    return [flagged[(groups == group) & (labels == 1)].mean() for group in set(groups[labels == 1])]


def _lowest_with_zeros(labels: Array, flagged: Array, groups: Array) -> float:
    some_group_lacks_positives = set(groups) != set(groups[labels == 1])
    return 0 if some_group_lacks_positives else min(_recalls(labels, flagged, groups))


worst_group = Function(
    id="12.3",
    title="The group that is served worst",
    section="Step 5: the same, by subgroup",
    text="""
        *Write the function.* `flagged` holds 1 where the model raised an alarm, and `groups` a
        number for each case's subgroup. Return the lowest recall of any group. Skip a group that
        has no positives; at least one group has some.
    """,
    cases=_grouped_cases,
    answer=lambda *columns: min(_recalls(*columns)),
    slips=[
        Slip(
            "zero-for-undefined",
            _lowest_with_zeros,
            "Your function gives a group with no positives a recall of 0. It has none: skip it.",
        ),
        Slip(
            "groups-pooled",
            lambda labels, flagged, groups: flagged[labels == 1].mean(),
            "That is the recall of all the cases together. Work it out for each group.",
        ),
        Slip(
            "mean-for-worst",
            lambda *columns: np.mean(_recalls(*columns)),
            "That is the mean over the groups, which can hide the one that is served worst.",
        ),
        Slip(
            "flagged-share",
            lambda labels, flagged, groups: min(
                flagged[groups == g].mean() for g in set(groups[labels == 1])
            ),
            "Your function gives the share of a group that is flagged. Recall looks at its "
            "positives only.",
        ),
        Slip(
            "flagged-share",
            lambda labels, flagged, groups: min(flagged[groups == g].mean() for g in set(groups)),
            "Your function gives the share of a group that is flagged. Recall looks at its "
            "positives only.",
        ),
        Slip(
            "highest-for-lowest",
            lambda *columns: max(_recalls(*columns)),
            "That is the recall of the group that is served best.",
        ),
        Slip(
            "precision-for-recall",
            lambda labels, flagged, groups: min(_recalls(flagged, labels, groups), default=np.nan),
            "Your function gives the lowest precision. Recall starts from the truth.",
        ),
    ],
    hints=[
        "For one group, pick out the rows that are in it and are positive.",
        "The mean of `flagged` over those rows is its recall, if there are any such rows.",
    ],
    working="""
        def lowest_recall(labels, flagged, groups):
            recalls = []
            for group in set(groups):
                its_positives = (groups == group) & (labels == 1)
                if its_positives.any():
                    recalls.append(np.mean(flagged[its_positives]))
            return min(recalls)
    """,
    explanation="""
        A group without positives has a recall of 0/0. Calling that 0 would accuse the model of
        missing cases that do not exist.

        The lowest of several noisy numbers tends to be too low, just as the highest tends to be too
        high. So give it with its group's size and its interval.
    """,
)

inverted = Choice(
    id="12.4",
    title="Worse than a coin",
    section="The usual mistake",
    text="""
        *Find the flaw.* A model of which customers leave is fitted to the labels `"left"` and
        `"stayed"`. Its author saves `predict_proba(X_test)[:, 1]` as the score, and runs the report
        with `--positive left`. On thousands of customers, of whom a tenth left, the AUROC is 0.13,
        with an interval of 0.11 to 0.15.

        What is the likeliest cause?
    """,
    answer="b",
    options={
        "a": Option(
            "The model has learned nothing that carries over to new customers.",
            "Guessing gives an AUROC near one half, and this interval is nowhere near that. The "
            "scores know a great deal. About what?",
        ),
        "b": Option(
            "The saved column belongs to the other class.",
            "scikit-learn sorts the classes, so column 1 is the probability of 'stayed'. Take the "
            "column that model.classes_ gives for 'left'.",
        ),
        "c": Option(
            "So few customers left that AUROC breaks down.",
            "AUROC compares positives with negatives, so their numbers do not shift it.",
        ),
        "d": Option(
            "The threshold is too high.",
            "AUROC is taken over every threshold. Moving one cannot change it.",
        ),
    },
    hints=[
        "What would the AUROC be if the order of the scores were reversed?",
        "In what order does scikit-learn put the columns of predict_proba?",
    ],
    explanation="""
        The columns of `predict_proba` follow `model.classes_`, which is sorted. So column 1 belongs
        to `"stayed"`, and the right column has an AUROC of {1 - 0.13:.2f}. That is (b).

        A model that had learned nothing, (a), would be near one half. Neither the prevalence, (c),
        nor any threshold, (d), moves the AUROC.
    """,
)

many_groups = Choice(
    id="12.5",
    title="One branch in forty",
    section="Step 5: the same, by subgroup",
    text="""
        *Find the flaw.* An analyst works out a fraud model's recall in each of a bank's forty
        branches, with 95% Wilson intervals. Each branch has a few dozen frauds. One interval lies
        just below the overall recall. The write-up concludes that the model fails in that branch.

        What is wrong?
    """,
    answer="c",
    options={
        "a": Option(
            "Precision, not recall, is the measure by which subgroups are compared.",
            "Precision has its own interval in each branch, and the same trouble would follow. How "
            "was this branch picked?",
        ),
        "b": Option(
            "Only the overall recall means anything.",
            "A wrong average is not the problem, and subgroups are worth looking at. Think about "
            "how many were looked at.",
        ),
        "c": Option(
            "Among so many intervals, one or two will miss by luck.",
            "Each interval misses one time in twenty, so among forty equal branches about two will "
            "stand out. Treat it as a lead, and check it on new cases.",
        ),
        "d": Option(
            "Wilson's interval does not hold for a subgroup.",
            "Wilson's interval suits a share of a few dozen cases. Each one may be right, and the "
            "conclusion still wrong.",
        ),
    },
    hints=[
        "Suppose that the model is equally good in every branch. What would the table look like?",
        "How often does a 95% interval miss?",
    ],
    explanation="""
        If every branch were alike, the chance that at least one interval falls wholly below the
        true recall would be about {1 - 0.975**40:.0%}. That is (c). The branch is a lead, to be
        checked on next month's cases.

        Subgroups are still worth reporting, against (b), and neither the measure, (a), nor the
        method, (d), is at fault. Name the groups that matter beforehand, and say how many you
        looked at.
    """,
)


def _draw_project(dice: Dice) -> Given:
    scores = bundled("hypothyroid_scores")
    table = table_of(label=scores.label, score=scores.logistic, sex=bundled("hypothyroid").sex)
    validation, test = (dice.rows(table[scores.part == part]) for part in PARTS)
    return Given(validation=validation, test=test, cost_fn=dice.integer(10, 40))


def _cost(d: Given, chosen_on: Any, measured_on: Any) -> float:
    threshold = roc(chosen_on.label, chosen_on.score).best(1, d.cost_fn).threshold
    return counts_at(measured_on, threshold).cost(1, d.cost_fn)


capstone = Decision(
    id="12.6",
    title="Capstone: an evaluation that you can defend",
    section="Step 6: the write-up",
    text="""
        *Decide, on real data.* A clinic may use a model's `score` to refer patients for
        hypothyroidism (`label` 1). Suppose that a needless referral costs 1, and a missed patient
        {cost_fn}. You have `validation` and `test` patients, none of whom the model that scored
        them was trained on.

        Choose the cheapest threshold in the proper way. What cost per patient do you report?

        Then, as your reason, write the evaluation in two paragraphs. Use `mk.report`, with
        `by` set to the patients' `sex`. There is a mark for each of these:

        1. **The set-up.** The data, the number of positives, the measure and why, the baseline, and
           where the threshold was chosen.
        2. **The result.** The cost against the baseline, an interval, and the subgroups read with
           their uncertainty.
        3. **The judgement.** A recommendation that follows from the numbers, an answer to each
           finding, and one thing that these data cannot show.

        When you have done, write the same for a model of your own.
    """,
    data_name="clinic",
    draw=_draw_project,
    answer=lambda d: _cost(d, d.validation, d.test),
    slips=[
        Slip(
            "chosen-on-test",
            lambda d: _cost(d, d.test, d.test),
            "is the cheapest cost with hindsight: its threshold was chosen on the test cases.",
        ),
        Slip(
            "measured-on-validation",
            lambda d: _cost(d, d.validation, d.validation),
            "is the cost on the cases that chose the threshold. Measure it on the others.",
        ),
        Slip(
            "default-threshold",
            lambda d: counts_at(d.test, 0.5).cost(1, d.cost_fn),
            "is the cost at the default threshold, which takes no notice of the prices.",
        ),
    ],
    share=False,
    more_slips=[
        Slip(
            "threshold-from-formula",
            lambda d: counts_at(d.test, 1 / (1 + d.cost_fn)).cost(1, d.cost_fn),
            "takes the threshold from the prices, which trusts the scores as probabilities. Here "
            "the validation patients should choose it.",
        ),
    ],
    hints=[
        "One table chooses the threshold, and the other measures it.",
        "On the first, `mk.roc` gives a curve with a `.best`. On the second, `mk.confusion` "
        "gives counts with a `.cost`.",
    ],
    working="""
        tuning, test = clinic.validation, clinic.test
        threshold = mk.roc(tuning["label"], tuning["score"]).best(1, clinic.cost_fn).threshold
        ill, flagged = np.array(test["label"] == 1), np.array(test["score"] >= threshold)
        outcome = mk.confusion(ill, flagged)
        answer = outcome.cost(1, clinic.cost_fn)

        rng = np.random.default_rng(0)


        def resampled_means(values):
            return rng.choice(values, (2000, len(values))).mean(axis=1)


        costs = np.where(ill, clinic.cost_fn * ~flagged, flagged)
        cost_range = np.quantile(resampled_means(costs), [0.025, 0.975])
        women, men = (flagged[ill & (test["sex"] == sex)] for sex in ("female", "male"))
        of_women, of_men = (mk.wilson_interval(sum(hit), len(hit)) for hit in (women, men))
        gap = women.mean() - men.mean()
        # Newcombe's interval for a difference of two shares, built from their Wilson limits.
        gap_low = gap - np.hypot(women.mean() - of_women.low, of_men.high - men.mean())
        gap_high = gap + np.hypot(of_women.high - women.mean(), men.mean() - of_men.low)
        no_model = (outcome.prevalence * clinic.cost_fn, 1 - outcome.prevalence)
    """,
    explanation="""
        I evaluated the scores of {len(test)} test patients, of whom {ill.sum()} are hypothyroid.
        Since the errors have prices, the measure is cost per patient. Without a model, referring
        nobody costs {no_model[0]:.2f} and referring everybody {no_model[1]:.2f}. I chose the
        threshold, {threshold:.3f}, on the validation patients alone. On the test patients it costs
        {answer:.3f} (95% bootstrap interval {cost_range[0]:.3f} to {cost_range[1]:.3f}, a rough
        one, since only {outcome.fn} were missed), with a recall of {outcome.recall:.0%} and a
        precision of {outcome.precision:.0%}. Recall is {women.mean():.0%} for women and
        {men.mean():.0%} for men. Only {len(men)} men are positive, and the 95% interval for women's
        recall minus men's runs from {100 * gap_low:.0f} to {100 * gap_high:.0f} points,
        {if gap_low < 0 < gap_high}so I cannot say that the two differ, nor that they are
        alike{else}so the gap needs looking into{end}.

        {if cost_range[1] < min(no_model)}I recommend a trial, since the whole interval lies below
        the cost of either baseline.{else}I would test on more patients first, since the interval
        reaches the cost of a baseline.{end} Accuracy is {outcome.accuracy:.1%}, against
        {1 - outcome.prevalence:.1%} for referring nobody. If the report finds fault with that I
        accept it, since at these prices it pays to trade many needless referrals for one miss.
        These records come from one institute, so they cannot show how the model does at another
        prevalence or with another laboratory's tests.
    """,
    rubric=[
        "**The set-up.** Gives the numbers of cases and positives, ties the measure to the "
        "decision, states a baseline in that measure, and chooses the threshold away from the test "
        "cases. No mark if accuracy is the headline, or the threshold was tuned on the test.",
        "**The result.** Sets the result beside the baseline, gives at least one interval, and "
        "reports the subgroups with their sizes. No mark if a gap within noise is called real, or "
        "called proof of equality.",
        "**The judgement.** Makes a recommendation that the numbers support, answers each of the "
        "report's findings, and names a limit that predictions alone cannot reveal.",
    ],
)

NOTEBOOK = "12_your_own_model"
TITLE = "Your own model"
EXERCISES = [errors_removed, in_use, worst_group, inverted, many_groups, capstone]
