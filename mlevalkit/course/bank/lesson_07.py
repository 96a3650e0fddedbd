"""Questions on cross-validation."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from mlevalkit.course.bank.dice import Dice
from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import Calculation, Choice, Decision, Function, Option, Slip
from mlevalkit.course.bank.real_data import bundled, table_of
from mlevalkit.course.bank.shared import Case
from mlevalkit.measures.curves import roc
from mlevalkit.support.inputs import Array

# Given which rows are held out, says which rows a rule is learned from.
Learner = Callable[[Array], Array]

budget = Calculation(
    id="07.1",
    title="Budget the experiment",
    section="By hand",
    text="""
        *On paper.* You have {rows} labelled X-rays, and plan cross-validation with {k} folds. To
        steady the result you will run it {repeats} times, each time after a new shuffle.

        Exactly how many models will you train, and on how many X-rays each? Answer with a pair:
        `(models, rows)`.
    """,
    draw=lambda dice: Given(
        rows=dice.integer(400, 1600, 40), k=dice.pick([4, 5, 8, 10]), repeats=dice.integer(2, 6)
    ),
    answer=lambda d: [d.k * d.repeats, d.rows - d.rows / d.k],
    slips=[
        Slip(
            "trained-on-one-fold",
            lambda d: [d.k * d.repeats, d.rows / d.k],
            "trains each model on one fold. That is the part that is held out.",
        ),
        Slip(
            "trained-on-test",
            lambda d: [d.k * d.repeats, d.rows],
            "trains each model on every row, which leaves nothing unseen to test it on.",
        ),
        Slip(
            "repeats-left-out",
            lambda d: [d.k, d.rows - d.rows / d.k],
            "counts one round. Every new shuffle needs new models.",
        ),
        Slip(
            "folds-left-out",
            lambda d: [d.repeats, d.rows - d.rows / d.k],
            "counts one model a round. A model that was trained on a fold cannot be tested on it.",
        ),
    ],
    tolerance=0,
    share=False,
    more_slips=[
        Slip(
            "refit-counted",
            lambda d: [d.k * d.repeats + 1, d.rows - d.rows / d.k],
            "counts a final model too. The question is about the cross-validation alone.",
        ),
        Slip(
            "folds-and-repeats-added",
            lambda d: [d.k + d.repeats, d.rows - d.rows / d.k],
            "adds the folds and the repeats. Every repeat has all the folds.",
        ),
        Slip(
            "repeats-as-folds",
            lambda d: [d.k * d.repeats, d.rows - d.rows / d.k / d.repeats],
            "makes the folds smaller for each repeat. A repeat only shuffles.",
        ),
    ],
    hints=[
        "In one round, every fold is held out once, and a fresh model is trained each time.",
        "That model is trained on all the folds but one.",
    ],
    working="""
        fold_size = rows // k
        answer = (k * repeats, rows - fold_size)
    """,
    explanation="""
        Each round holds out every fold once, so there are {answer[0]:.0f} models in all. A fold has
        {fold_size:.0f} X-rays, and each model trains on the other {answer[1]:.0f}.

        None of these is the model that you will ship. Cross-validation judges the *recipe*.
        Leave-one-out would train on nearly every row, but would need {rows:.0f} models, and
        repeating it would add nothing: there is only one way to leave each row out.
    """,
)

memoriser = Calculation(
    id="07.2",
    title="The memoriser gets lucky",
    section="The memoriser",
    text="""
        *On paper.* A help desk sorts tickets into routine and urgent, and {routine:.0%} are
        routine. A memoriser stores its training set. Shown a ticket that it has stored, it gives
        the stored label. Otherwise it says "routine".

        Through an export bug, a random {repeated:.0%} of the test tickets are exact copies of
        training tickets, with the same labels. What test accuracy do you expect?
    """,
    draw=lambda dice: Given(repeated=dice.hundredths(20, 45), routine=dice.hundredths(60, 80)),
    answer=lambda d: d.repeated + (1 - d.repeated) * d.routine,
    slips=[
        Slip(
            "copies-left-out",
            lambda d: d.routine,
            "is what it scores on tickets that it has never seen. Some of these it has.",
        ),
        Slip(
            "guess-left-out",
            lambda d: d.repeated,
            "counts every new ticket as an error. Its fixed guess is often right.",
        ),
        Slip(
            "coin-for-majority",
            lambda d: d.repeated + (1 - d.repeated) / 2,
            "has it toss a coin on new tickets. It always gives the more common answer.",
        ),
        Slip(
            "training-score",
            lambda d: 1,
            "is its accuracy on the training set. Most test tickets are new.",
        ),
    ],
    more_slips=[
        Slip(
            "share-reversed",
            lambda d: d.repeated + d.repeated * d.routine,
            "weights the new tickets by the share of copies. They are the rest.",
        ),
        Slip(
            "share-reversed",
            lambda d: 1 - d.repeated + d.repeated * d.routine,
            "has the shares of the copies and of the new tickets swapped.",
        ),
        Slip(
            "copies-count-nothing",
            lambda d: (1 - d.repeated) * d.routine,
            "counts the new tickets only. It gets the copies right too.",
        ),
        Slip(
            "chances-added",
            lambda d: d.repeated + d.routine,
            "adds the two shares, which counts the routine copies twice.",
        ),
    ],
    hints=[
        "Split the test set in two: the copies and the new tickets.",
        "Find the accuracy on each part, and weight it by that part's share.",
    ],
    working="""
        answer = repeated * 1 + (1 - repeated) * routine
    """,
    explanation="""
        It gets every copy right, and {routine:.0%} of the rest, which makes {answer:.1%}. That is
        {100 * (answer - routine):.1f} points above the baseline, from a model that has learned
        nothing.

        Cross-validation would not save you. It keeps *rows* apart, and cannot know that two rows
        are the same ticket. Look for duplicates before you split.
    """,
)


def _draw_alerts(dice: Dice) -> Given:
    flagged = dice.shuffled([dice.integer(1, 2), *(dice.integer(8, 20) for _ in range(3))])
    right = [count if count <= 2 else dice.integer(3, count // 2 + 1) for count in flagged]
    return Given(tp=np.array(right), fp=np.array(flagged) - right)


def _mean_of_folds(d: Given) -> float:
    return float(np.mean(d.tp / (d.tp + d.fp)))


def _pooled(d: Given) -> float:
    return float(d.tp.sum() / (d.tp + d.fp).sum())


two_averages = Calculation(
    id="07.3",
    title="Two ways to average",
    section="The usual mistake",
    text="""
        *On paper.* A fault detector is cross-validated with four folds. Each column below is one
        held-out fold, with its true and false alarms.

        Work out the mean of the four precisions, and the precision of the pooled predictions.
        Answer with a pair: `(mean, pooled)`.
    """,
    data_name="alarms",
    draw=_draw_alerts,
    answer=lambda d: [_mean_of_folds(d), _pooled(d)],
    slips=[
        Slip(
            "pair-swapped",
            lambda d: [_pooled(d), _mean_of_folds(d)],
            "has the two the wrong way round. Pooling adds up the counts before it divides.",
        ),
        Slip(
            "averaged-for-pooled",
            lambda d: [_mean_of_folds(d)] * 2,
            "gives the mean of the folds twice. To pool, add up the counts first, then divide.",
        ),
        Slip(
            "pooled-for-averaged",
            lambda d: [_pooled(d)] * 2,
            "gives the pooled precision twice. Averaging the counts is pooling too: for the "
            "mean of the folds, divide within each fold first.",
        ),
    ],
    more_slips=[
        Slip(
            "odds-for-share",
            lambda d: [np.mean(d.tp / np.maximum(d.fp, 1)), d.tp.sum() / d.fp.sum()],
            "divides the true alarms by the false ones. Divide by all the alarms.",
        ),
        Slip(
            "zero-for-undefined",
            lambda d: [np.mean(d.tp / (d.tp + d.fp) * (d.fp > 0)), _pooled(d)],
            "gives 0 to the fold with no false alarm. Its precision is perfect.",
        ),
        Slip(
            "fold-left-out",
            lambda d: [np.mean((d.tp / (d.tp + d.fp))[d.fp > 0]), _pooled(d)],
            "leaves out the fold with no false alarm. It did raise an alarm, so it has a "
            "precision.",
        ),
    ],
    hints=[
        "For the first number, work out four precisions and take their mean.",
        "For the second, treat the four folds as one test set.",
    ],
    working="""
        raised = tp + fp
        answer = (np.mean(tp / raised), tp.sum() / raised.sum())
    """,
    explanation="""
        The mean of the folds is {answer[0]:.3f}, and the pooled precision is {answer[1]:.3f}. The
        mean gives each *fold* one vote, and pooling gives each *alarm* one. The quietest fold
        raised {raised.min():.0f} of the {raised.sum():.0f} alarms and had a perfect precision, and
        in the mean it gets a quarter of the say.

        With so few alarms in a fold, pooling the counts is steadier. Had that fold raised no alarm
        at all, the mean would not even exist. Whichever you use, say which.
    """,
)


def _fold_cases(dice: Dice) -> Iterator[Case]:
    for size in [2, 3, 4, 5, 7, 12] * 8:
        labels = [dice.pick([0, 0, 1]) for _ in range(size)]
        yield {"labels": labels, "k": dice.integer(2, min(size, 4))}


def _restarting(labels: Array, k: int) -> Array:
    places: Array = np.where(labels, np.cumsum(labels), np.cumsum(1 - labels)) - 1
    return places % k


def _dealt(labels: Array, k: int) -> Array:
    places: Array = np.argsort(np.argsort(-labels, kind="stable"))
    return places % k


stratify = Function(
    id="07.4",
    title="Deal the folds",
    section="By hand",
    text="""
        *Write the function.* Make stratified folds by dealing the rows like cards. Deal the
        positives first, in the order of their rows, to folds 0, 1 and so on up to `k - 1`, and
        round again. Then deal the negatives in the same way, carrying on from the fold whose turn
        is next.

        Return each row's fold, in the original order of the rows.
    """,
    cases=_fold_cases,
    answer=_dealt,
    slips=[
        Slip(
            "not-stratified",
            lambda labels, k: np.arange(len(labels)) % k,
            "Your function deals the rows without looking at their labels, so one fold could get "
            "every positive.",
        ),
        Slip(
            "deal-restarted",
            _restarting,
            "Your function goes back to fold 0 for the negatives, so the first folds grow too "
            "large. Carry on from where the positives stopped.",
        ),
        Slip(
            "negatives-first",
            lambda labels, k: _dealt(1 - labels, k),
            "Your folds are stratified, but you dealt the negatives first. Start with the "
            "positives.",
        ),
        Slip(
            "counted-from-one",
            lambda labels, k: _dealt(labels, k) + 1,
            "Nearly: number the folds from 0, not from 1.",
        ),
        Slip(
            "dealing-order",
            lambda labels, k: np.argsort(-labels, kind="stable") % k,
            "Your function deals row numbers, not places in the deck.",
        ),
    ],
    tolerance=0,
    hints=[
        "Make one list of row numbers: the positives' rows, then the negatives'.",
        "The row at place i of that list goes to fold i % k. Store that at the row's own position.",
    ],
    working="""
        def stratified_folds(labels, k):
            deck = [*np.flatnonzero(labels == 1), *np.flatnonzero(labels == 0)]
            folds = [0] * len(labels)
            for place, row in enumerate(deck):
                folds[row] = place % k
            return folds
    """,
    explanation="""
        Dealing one class at a time means that no fold has more than one positive more than another,
        and the same holds for the negatives. Carrying on, where you might have restarted, keeps the
        folds' sizes within one of each other too.

        In real use, shuffle the rows first. And no dealing can help when there are fewer positives
        than folds: some fold will have none, and no recall or AUROC.
    """,
)


def _validation_cases(dice: Dice) -> Iterator[Case]:
    for case in _fold_cases(dice):
        folds = [row % case["k"] for row in range(len(case["labels"]))]
        yield {"labels": case["labels"], "folds": dice.shuffled(folds)}


def _hits(labels: Array, folds: Array, learn_from: Learner) -> list[Array]:
    masks = [folds == fold for fold in np.unique(folds)]
    return [labels[held] == (labels[learn_from(held)].mean() > 0.5) for held in masks]


def _mean_accuracy(learn_from: Learner) -> Callable[[Array, Array], Any]:
    return lambda labels, folds: np.mean([fold.mean() for fold in _hits(labels, folds, learn_from)])


baseline = Function(
    id="07.5",
    title="Cross-validate a baseline",
    section="By hand",
    text="""
        *Write the function.* The simplest learner predicts the more common label of its training
        rows, or 0 if the two are equally common. `folds` gives each row's fold. Cross-validate this
        learner, and return the mean of the folds' accuracies.
    """,
    cases=_validation_cases,
    answer=_mean_accuracy(np.logical_not),
    slips=[
        Slip(
            "trained-on-test",
            _mean_accuracy(np.ones_like),
            "Your function finds the majority among all the rows, so the held-out labels leak "
            "into training.",
        ),
        Slip(
            "chosen-on-test",
            _mean_accuracy(np.copy),
            "Your function finds the majority in the held-out fold itself: it trains on the test "
            "rows.",
        ),
        Slip(
            "pooled-for-averaged",
            lambda labels, folds: np.concatenate(_hits(labels, folds, np.logical_not)).mean(),
            "Your function pools the predictions. That is a fair estimate too, but the question "
            "asks for the mean of the folds' accuracies.",
        ),
        Slip(
            "tie-goes-to-one",
            lambda labels, folds: _mean_accuracy(np.logical_not)(1 - labels, folds),
            "Nearly: when the training rows are split evenly, your function predicts 1.",
        ),
        Slip(
            "total-for-mean",
            lambda labels, folds: _mean_accuracy(np.logical_not)(labels, folds) * len(set(folds)),
            "Your function adds up the folds' accuracies. Take their mean.",
        ),
    ],
    hints=[
        "For each fold f, `labels[folds != f]` is the training set.",
        "The prediction is 1 if the mean of those labels is above 0.5. Score it on the other rows.",
    ],
    working="""
        def baseline_accuracy(labels, folds):
            accuracies = []
            for held_out in set(folds):
                prediction = int(labels[folds != held_out].mean() > 0.5)
                accuracies.append(np.mean(labels[folds == held_out] == prediction))
            return np.mean(accuracies)
    """,
    explanation="""
        Every cross-validation is this loop: hide a fold, learn from the rest, score on the fold.
        Even a majority is something *learned*, so it belongs inside the loop.

        Try it on four rows with leave-one-out: `baseline_accuracy(np.array([0, 0, 1, 1]),
        np.arange(4))` is {baseline_accuracy(np.array([0, 0, 1, 1]), np.arange(4)):.0f}. Whichever
        row is held out, its class becomes the minority among the rest. Keep that in mind for
        exercise 07.6.
    """,
)

backwards = Choice(
    id="07.6",
    title="Worse than guessing",
    section="The usual mistake",
    text="""
        *Find the flaw.* A study has 40 patients, half of whom relapsed, and a few weak predictors.
        The authors use leave-one-out with a logistic model. They collect the 40 held-out
        probabilities, draw one ROC curve, and get an AUROC of 0.21. They write: "The model ranks
        patients backwards so reliably that reversing its output gives a useful test, with an AUROC
        of 0.79."

        What is wrong?
    """,
    answer="d",
    options={
        "a": Option(
            "Leave-one-out starves the model of training data.",
            "Leave-one-out trains on all the rows but one, which is more than any other split "
            "does. And too little data would pull AUROC towards 0.5, not far below it.",
        ),
        "b": Option(
            "Pooling hides the spread, so the AUROCs of the 40 folds need to be averaged instead.",
            "A single held-out patient has no pair to be ranked against, so a fold has no AUROC to "
            "average. But you are looking in the right place: how were the folds combined?",
        ),
        "c": Option(
            "The model has memorised the patients that it is tested on.",
            "Each patient was scored by a model that had never seen them, so the model has not "
            "memorised them. Think about how the 40 training sets differ from each other.",
        ),
        "d": Option(
            "The curve ranks scores from different models, which give the labels away.",
            "Holding out a positive leaves fewer positives to train on, so that model scores "
            "everyone a little lower. With a weak signal this shift decides the pooled ranking. "
            "Use stratified folds, and work out AUROC within each.",
        ),
    },
    hints=[
        "What share of the training set relapsed when a patient who relapsed is held out? And "
        "when one who did not is?",
        "Imagine a model that only ever predicts its training set's prevalence.",
    ],
    explanation="""
        Hold out a patient who relapsed, and {19 / 39:.1%} of the training set relapsed. Hold out
        one who did not, and it is {20 / 39:.1%}. A model with little else to go on predicts roughly
        that share, so every relapse gets a slightly *lower* score. Pooling turns this tiny shift
        into a ranking. That is (d). A new patient was left out of nobody's training set, so the
        reversed "test" has no such clue to use.

        Leave-one-out gives the largest training sets of any split, so (a) is false. A fold of one
        patient has no AUROC, so (b) cannot be done: use a few stratified folds. And (c) is the one
        thing that the authors did rule out.
    """,
)


def _draw_laboratory(dice: Dice) -> Given:
    records = bundled("hypothyroid")
    patients = dice.rows(records[~np.isnan(records.tsh)])
    order = np.array(dice.shuffled(range(len(patients))))
    folds = np.empty_like(order)
    folds[order] = _dealt(patients.label[order], 5)
    patients = table_of(tsh=patients.tsh, label=patients.label, fold=folds)
    return Given(patients=patients, cost_fn=dice.integer(4, 12))


def _total_cost(learn_from: Learner) -> Callable[[Given], float]:
    def total(d: Given) -> float:
        tsh, labels, folds = (d.patients[name] for name in ("tsh", "label", "fold"))
        cost = 0
        for fold in np.unique(folds):
            held = folds == fold
            rows = learn_from(held)
            flagged = tsh[held] >= roc(labels[rows], tsh[rows]).best(1, d.cost_fn).threshold
            cost += np.where(labels[held], d.cost_fn * ~flagged, flagged).sum()
        return float(cost)

    return total


laboratory = Decision(
    id="07.7",
    title="A cut-off is a model too",
    section="On real data",
    text="""
        *Decide, on real data.* A laboratory wants the simplest possible test for an underactive
        thyroid: flag a patient whose `tsh`, a hormone level, is at or above a cut-off. A false
        alarm costs 1 unit and a miss costs {cost_fn}. The recipe is: take the cheapest cut-off for
        the patients at hand (the highest, if several tie, as `best` does).

        Cross-validate that recipe with the five folds in the column `fold`. Exactly what is the
        total cost, over all the held-out patients?

        Then give your reason: which cut-off should the laboratory use from now on, and which cost
        should it quote?
    """,
    data_name="laboratory",
    draw=_draw_laboratory,
    answer=_total_cost(np.logical_not),
    slips=[
        Slip(
            "trained-on-test",
            _total_cost(np.ones_like),
            "comes from one cut-off chosen on all the patients, who then also judge it. Choose "
            "afresh for each fold, without that fold.",
        ),
        Slip(
            "chosen-on-test",
            _total_cost(np.copy),
            "comes from choosing each cut-off on the held-out fold itself. Choose it on the other "
            "four.",
        ),
        Slip(
            "mean-for-total",
            lambda d: _total_cost(np.logical_not)(d) / 5,
            "is the mean cost of a fold. The question asks for the total over all five.",
        ),
    ],
    tolerance=0,
    share=False,
    hints=[
        "With `patients = laboratory.patients`, the training set for fold 0 is "
        '`patients[patients["fold"] != 0]`.',
        "TSH is the score. The training set's ROC curve has `.best(1, laboratory.cost_fn)`, "
        "which has a `.threshold`.",
        "Apply that threshold to the held-out fold, and add FP + cost_fn × FN to a running total.",
    ],
    working="""
        patients = laboratory.patients
        cut_offs, answer = [], 0
        for fold in range(5):
            training, held = patients[patients["fold"] != fold], patients[patients["fold"] == fold]
            curve = mk.roc(training["label"], training["tsh"])
            cut_off = curve.best(1, laboratory.cost_fn).threshold
            counts = mk.confusion(held["label"], held["tsh"] >= cut_off)
            answer += counts.fp + laboratory.cost_fn * counts.fn
            cut_offs.append(cut_off)

        final = mk.roc(patients["label"], patients["tsh"]).best(1, laboratory.cost_fn)
    """,
    explanation="""
        Use the cut-off that the recipe picks from *all* the patients, {final.threshold:.0f}, since
        more data makes a better choice. On those same patients it costs
        {final.cost * len(patients):.0f} units, but they chose it, so that figure is hopeful. Quote
        the cross-validated {answer:.0f} units for {len(patients):.0f} patients, in which nobody
        helped to choose their own cut-off. The folds picked cut-offs from {min(cut_offs):.0f} to
        {max(cut_offs):.0f}, so the exact value should not be taken too seriously.
    """,
    rubric=[
        "Chooses the final cut-off from all the data, and not from the fold that did best.",
        "Quotes the cross-validated cost, and explains why the cost on the patients who chose the "
        "cut-off tends to be too low.",
        "Looks at how the cut-off or the cost varies between folds, and draws a conclusion from "
        "it.",
    ],
)

NOTEBOOK = "07_cross_validation"
TITLE = "Cross-validation"
EXERCISES = [budget, memoriser, two_averages, stratify, baseline, backwards, laboratory]
