"""Questions on thresholds and costs."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mlevalkit.course.bank.dice import Dice
from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import Calculation, Choice, Decision, Function, Option, Slip
from mlevalkit.course.bank.real_data import PARTS, half_of
from mlevalkit.course.bank.shared import Case, score_cases
from mlevalkit.measures.binary import confusion
from mlevalkit.measures.curves import roc
from mlevalkit.support.inputs import Array

gearboxes = Calculation(
    id="03.1",
    title="The price of a test bench",
    section="By hand",
    text="""
        *On paper.* In a factory, {prevalence:.0%} of gearboxes are faulty. The test bench flags
        {tpr:.0%} of the faulty ones and {fpr:.0%} of the sound ones. Stripping down a sound gearbox
        wastes €{cost_fp}. A faulty one that reaches a customer costs €{cost_fn}. Right decisions
        cost nothing.

        What is the expected cost per gearbox, in euros?
    """,
    draw=lambda dice: Given(
        prevalence=dice.hundredths(2, 8),
        tpr=dice.hundredths(70, 90, 5),
        fpr=dice.hundredths(4, 12),
        cost_fp=dice.integer(20, 60, 10),
        cost_fn=dice.integer(500, 900, 100),
    ),
    answer=lambda d: (
        d.prevalence * (1 - d.tpr) * d.cost_fn + (1 - d.prevalence) * d.fpr * d.cost_fp
    ),
    slips=[
        Slip(
            "prevalence-left-out",
            lambda d: (1 - d.tpr) * d.cost_fn + d.fpr * d.cost_fp,
            "leaves out the prevalence. Each rate applies to its own class, and the classes "
            "differ in size.",
        ),
        Slip(
            "costs-swapped",
            lambda d: (
                d.prevalence * (1 - d.tpr) * d.cost_fp + (1 - d.prevalence) * d.fpr * d.cost_fn
            ),
            "has the two costs swapped. Which error is a faulty gearbox that gets through?",
        ),
        Slip(
            "hits-for-misses",
            lambda d: d.prevalence * d.tpr * d.cost_fn + (1 - d.prevalence) * d.fpr * d.cost_fp,
            "charges for the faults that are found. It is the missed ones that cost money.",
        ),
        Slip(
            "fpr-of-all",
            lambda d: d.prevalence * (1 - d.tpr) * d.cost_fn + d.fpr * d.cost_fp,
            "applies the false positive rate to all the gearboxes. Only the sound ones can be "
            "false alarms.",
        ),
    ],
    share=False,
    more_slips=[
        Slip(
            "one-error-only",
            lambda d: d.prevalence * (1 - d.tpr) * d.cost_fn,
            "prices the misses only. The false alarms cost money too.",
        ),
        Slip(
            "one-error-only",
            lambda d: (1 - d.prevalence) * d.fpr * d.cost_fp,
            "prices the false alarms only. The misses cost money too.",
        ),
        Slip(
            "hits-charged",
            lambda d: (
                d.prevalence * ((1 - d.tpr) * d.cost_fn + d.tpr * d.cost_fp)
                + (1 - d.prevalence) * d.fpr * d.cost_fp
            ),
            "charges for stripping down the faulty gearboxes too. Right decisions cost nothing.",
        ),
    ],
    hints=[
        "Imagine 10,000 gearboxes. How many are faulty, and how many of those are missed?",
        "Count the false alarms among the sound ones too. Price both, and divide by 10,000.",
    ],
    working="""
        misses = prevalence * (1 - tpr) * cost_fn
        false_alarms = (1 - prevalence) * fpr * cost_fp
        answer = misses + false_alarms
    """,
    explanation="""
        Each kind of error costs *how common its class is* × *how often that class is mishandled* ×
        *the price*. Misses come to €{misses:.2f} per gearbox and false alarms to
        €{false_alarms:.2f}, or €{answer:.2f} in all.

        Is that good? Shipping everything untested would cost €{prevalence * cost_fn:.2f} per
        gearbox, and stripping down every one €{(1 - prevalence) * cost_fp:.2f}. The bench {if
        answer < min(prevalence * cost_fn, (1 - prevalence) * cost_fp)}beats both{else}does not beat
        the cheaper of those{end}.
    """,
)

slope = Calculation(
    id="03.2",
    title="The slope of indifference",
    section="Lines of equal cost",
    text="""
        *On paper.* Each month, {prevalence:.0%} of a phone company's customers are about to leave,
        and it sends a voucher to those whom its model flags. A voucher for somebody who was staying
        anyway wastes €{cost_fp}. Missing somebody who leaves costs €{cost_fn}.

        On the ROC plot, what is the slope of the lines of equal cost?
    """,
    draw=lambda dice: Given(
        prevalence=dice.hundredths(2, 10),
        cost_fp=dice.integer(4, 15),
        cost_fn=dice.integer(30, 90, 5),
    ),
    answer=lambda d: d.cost_fp * (1 - d.prevalence) / (d.cost_fn * d.prevalence),
    slips=[
        Slip(
            "reciprocal",
            lambda d: d.cost_fn * d.prevalence / (d.cost_fp * (1 - d.prevalence)),
            "is upside down. If false alarms cost more in all, must a step to the right earn "
            "more TPR, or less?",
        ),
        Slip(
            "prevalence-left-out",
            lambda d: d.cost_fp / d.cost_fn,
            "holds the costs alone, which is right only when the classes are equally common.",
        ),
        Slip(
            "costs-left-out",
            lambda d: (1 - d.prevalence) / d.prevalence,
            "holds the prevalence alone, which is right only when the errors cost the same.",
        ),
        Slip(
            "costs-swapped",
            lambda d: d.cost_fn * (1 - d.prevalence) / (d.cost_fp * d.prevalence),
            "pairs each cost with the wrong class. False positives happen among the negatives.",
        ),
    ],
    share=False,
    more_slips=[
        Slip(
            "fpr-of-all",
            lambda d: d.cost_fp / (d.cost_fn * d.prevalence),
            "lets every customer be a false alarm. Only those who are staying can.",
        ),
        Slip(
            "prevalence-reversed",
            lambda d: d.cost_fp * d.prevalence / (d.cost_fn * (1 - d.prevalence)),
            "has the sizes of the two classes swapped.",
        ),
        Slip(
            "threshold-for-slope",
            lambda d: d.cost_fp / (d.cost_fp + d.cost_fn),
            "is a threshold on a probability, not a slope.",
        ),
    ],
    hints=[
        "Per customer, what does it cost to raise the FPR from 0 to 1?",
        "What is saved by raising the TPR from 0 to 1? Along the line the two must balance.",
    ],
    working="""
        price_of_fpr = (1 - prevalence) * cost_fp
        value_of_tpr = prevalence * cost_fn
        answer = price_of_fpr / value_of_tpr
    """,
    explanation="""
        Moving all the way across the plot sends a voucher to every loyal customer, and costs
        €{price_of_fpr:.2f} per customer. Moving all the way up reaches every leaver, and saves
        €{value_of_tpr:.2f}. To stay at the same cost, each step across must be paid for with
        {answer:.3f} of a step up.

        A miss costs {cost_fn / cost_fp:.0f} times as much as a false alarm, but there are
        {(1 - prevalence) / prevalence:.0f} loyal customers for each leaver. {if answer < 1}The
        prices win, so the slope is below 1.{else}Their number makes up for the prices, so the slope
        is not below 1.{end}
    """,
)


def _share_for_loose(d: Given) -> float:
    return float((d.budget - d.strict_fpr) / (d.loose_fpr - d.strict_fpr))


mixing = Calculation(
    id="03.3",
    title="Between two scanners",
    section="Going further: crossing curves and the convex hull",
    text="""
        *On paper, after the lesson's "Going further".* A customs post has two parcel scanners, and
        neither has a dial. The strict one has an FPR of {strict_fpr:.2f} and a TPR of
        {strict_tpr:.2f}. The loose one has an FPR of {loose_fpr:.2f} and a TPR of {loose_tpr:.2f}.
        The staff can cope with an FPR of {budget:.2f} at most.

        Each parcel goes through one scanner, chosen at random with odds that you set. What is the
        highest TPR you can expect?
    """,
    draw=lambda dice: Given(
        strict_fpr=dice.hundredths(2, 6),
        strict_tpr=dice.hundredths(40, 60, 5),
        loose_fpr=dice.hundredths(20, 30),
        loose_tpr=dice.hundredths(80, 95, 5),
        budget=dice.hundredths(9, 16),
    ),
    answer=lambda d: d.strict_tpr + _share_for_loose(d) * (d.loose_tpr - d.strict_tpr),
    slips=[
        Slip(
            "mixture-reversed",
            lambda d: d.loose_tpr - _share_for_loose(d) * (d.loose_tpr - d.strict_tpr),
            "gives each scanner the other's share of the parcels. Check which FPR that mixture "
            "has.",
        ),
        Slip(
            "even-mixture",
            lambda d: (d.strict_tpr + d.loose_tpr) / 2,
            "is the half-and-half mixture. Is its FPR the one that is allowed?",
        ),
        Slip(
            "no-mixture",
            lambda d: d.strict_tpr,
            "is the strict scanner alone, which leaves part of the allowance unused.",
        ),
        Slip(
            "share-for-rate",
            _share_for_loose,
            "is the share of parcels to send to the loose scanner. One step is left: what TPR "
            "does that give?",
        ),
    ],
    more_slips=[
        Slip(
            "mixed-with-nobody",
            lambda d: d.loose_tpr * d.budget / d.loose_fpr,
            "mixes the loose scanner with no scanner at all. Mix it with the strict one.",
        ),
        Slip(
            "strict-alarms-left-out",
            lambda d: d.strict_tpr + d.budget / d.loose_fpr * (d.loose_tpr - d.strict_tpr),
            "spends the whole allowance on the loose scanner. The strict one raises false alarms "
            "too.",
        ),
        Slip(
            "strict-alarms-left-out",
            lambda d: (
                d.strict_tpr
                + d.budget * (d.loose_tpr - d.strict_tpr) / (d.loose_fpr - d.strict_fpr)
            ),
            "measures the allowed FPR from 0. The line starts at the strict scanner's FPR.",
        ),
        Slip(
            "over-budget",
            lambda d: d.loose_tpr,
            "is the loose scanner alone, whose FPR is over the limit.",
        ),
    ],
    hints=[
        "Random mixtures of two classifiers lie on the straight line between their ROC points.",
        "How far along that line is the allowed FPR? The TPR has gone just as far.",
    ],
    working="""
        to_loose = (budget - strict_fpr) / (loose_fpr - strict_fpr)
        answer = (1 - to_loose) * strict_tpr + to_loose * loose_tpr
    """,
    explanation="""
        Both rates of a mixture are weighted averages of the two scanners' rates, with the same
        weights. So the mixture lies on the straight line between their ROC points. The allowed FPR
        is {to_loose:.0%} of the way along that line. Send that share of the parcels to the loose
        scanner, and the TPR is {answer:.3f}.

        This is why the convex hull matters: every point on it can be reached, even where no single
        classifier stands.
    """,
)


def _cost_cases(dice: Dice) -> Iterator[Case]:
    for case in score_cases(dice):
        cost_fp, cost_fn = dice.pick([(1, 1), (1, 1), (1, 4), (3, 1), (2, 3)])
        yield case | {"cost_fp": cost_fp, "cost_fn": cost_fn}


def _cheapest(labels: Any, scores: Any, cost_fp: float, cost_fn: float) -> float:
    return roc(labels, scores).best(cost_fp, cost_fn).threshold


def _never_nobody(labels: Array, scores: Array, cost_fp: float, cost_fn: float) -> float:
    curve = roc(labels, scores)
    return float(curve.thresholds[1 + np.argmin((cost_fp * curve.fp - cost_fn * curve.tp)[1:])])


def _lowest_cost(labels: Array, scores: Array, cost_fp: float, cost_fn: float) -> float:
    counts = confusion(labels, scores >= _cheapest(labels, scores, cost_fp, cost_fn))
    return cost_fp * counts.fp + cost_fn * counts.fn


def _cheapest_above(labels: Array, scores: Array, cost_fp: float, cost_fn: float) -> float:
    def cost(threshold: float) -> float:
        counts = confusion(labels, scores > threshold)
        return cost_fp * counts.fp + cost_fn * counts.fn

    return float(min([np.inf, *np.unique(scores)[::-1]], key=cost))


cheapest = Function(
    id="03.4",
    title="The cheapest threshold",
    section="By hand",
    text="""
        *Write the function.* Return the threshold with the lowest total cost. A case is flagged
        when its score is at or above the threshold. The candidates are the scores themselves and
        `float("inf")`, which flags nobody. If several are equally cheap, return the highest.
    """,
    cases=_cost_cases,
    answer=_cheapest,
    slips=[
        Slip(
            "costs-swapped",
            lambda labels, scores, fp, fn: _cheapest(labels, scores, fn, fp),
            "Your function has the two costs swapped. A false positive is a negative that is "
            "flagged.",
        ),
        Slip(
            "never-nobody",
            _never_nobody,
            "Your function never tries flagging nobody, which is sometimes the cheapest choice.",
        ),
        Slip(
            "lowest-of-ties",
            lambda labels, scores, fp, fn: _cheapest(labels, scores, fp, fn + 1e-6),
            "Nearly: among equally cheap thresholds your function takes the lowest.",
        ),
        Slip(
            "prevalence-left-out",
            lambda labels, scores, fp, fn: roc(labels, scores).best(fp, fn, 0.5).threshold,
            "Your function prices the two error rates, as if the classes were the same size. It "
            "is each error that costs money.",
        ),
        Slip(
            "strict-threshold",
            _cheapest_above,
            "Your function flags scores above the threshold only. A score equal to it is flagged "
            "too.",
        ),
        Slip(
            "costs-left-out",
            lambda labels, scores, fp, fn: _cheapest(labels, scores, 1, 1),
            "Your function counts the errors, and ignores their prices.",
        ),
        Slip(
            "cost-for-threshold",
            lambda labels, scores, fp, fn: _lowest_cost(labels, scores, fp, fn),
            "Your function returns the lowest cost. Return the threshold that has it.",
        ),
    ],
    tolerance=0,
    hints=[
        'The candidates are float("inf") and then the distinct scores, from high to low.',
        "For each one, count the false positives and the false negatives, and price them.",
        "Replace the best so far only when a candidate is strictly cheaper.",
    ],
    working="""
        def cheapest_threshold(labels, scores, cost_fp, cost_fn):
            def total_cost(threshold):
                flagged = scores >= threshold
                fp = np.sum(flagged & (labels == 0))
                fn = np.sum(~flagged & (labels == 1))
                return cost_fp * fp + cost_fn * fn

            candidates = [float("inf"), *sorted(set(scores), reverse=True)]
            return min(candidates, key=total_cost)
    """,
    explanation="""
        The cost changes only when the threshold passes a score, so these few candidates cover every
        decision that a threshold can make. `min` returns the first of equally cheap candidates, and
        they are listed from high to low.

        The prevalence seems to be missing, but it is there: counts of errors already reflect the
        sizes of the classes. And do not forget infinity. When false alarms are dear and the model
        is poor, the best use of the model is to ignore it.
    """,
)


def _rates_traded(d: Given) -> float:
    return float((d.new_fpr - d.old_fpr) / (d.new_tpr - d.old_tpr))


break_even = Calculation(
    id="03.5",
    title="When does the upgrade pay?",
    section="Lines of equal cost",
    text="""
        *On paper.* At an insurer, {prevalence:.0%} of claims are fraudulent. The old detector has a
        TPR of {old_tpr:.2f} and an FPR of {old_fpr:.2f}. A new one has a TPR of {new_tpr:.2f} and
        an FPR of {new_fpr:.2f}. Nobody can say exactly what the errors cost.

        The two detectors are equally cheap when a missed fraud costs how many times as much as a
        false alarm?
    """,
    draw=lambda dice: Given(
        prevalence=dice.hundredths(1, 5),
        old_fpr=dice.hundredths(1, 4),
        old_tpr=dice.hundredths(55, 70, 5),
        new_fpr=dice.hundredths(8, 15),
        new_tpr=dice.hundredths(80, 95, 5),
    ),
    answer=lambda d: _rates_traded(d) * (1 - d.prevalence) / d.prevalence,
    slips=[
        Slip(
            "prevalence-left-out",
            _rates_traded,
            "compares the changes in the two rates. A point of FPR is many more claims than a "
            "point of TPR.",
        ),
        Slip(
            "reciprocal",
            lambda d: d.prevalence / (1 - d.prevalence) / _rates_traded(d),
            "is upside down: it is a false alarm's cost as a share of a missed fraud's.",
        ),
        Slip(
            "average-for-marginal",
            lambda d: d.new_fpr * (1 - d.prevalence) / (d.new_tpr * d.prevalence),
            "is where the new model breaks even with doing nothing. Its rival is the old model.",
        ),
    ],
    share=False,
    more_slips=[
        Slip(
            "fpr-of-all",
            lambda d: _rates_traded(d) / d.prevalence,
            "lets every claim be a false alarm. Only the honest ones can.",
        ),
        Slip(
            "prevalence-reversed",
            lambda d: _rates_traded(d) * d.prevalence / (1 - d.prevalence),
            "has the sizes of the two classes swapped.",
        ),
        Slip(
            "rates-left-out",
            lambda d: (1 - d.prevalence) / d.prevalence,
            "holds the prevalence alone. What does the upgrade change?",
        ),
    ],
    hints=[
        "Imagine 10,000 claims. How many more frauds does the new model catch?",
        "How many more false alarms does it raise? At break-even, the two changes cost the same.",
    ],
    working="""
        extra_caught = prevalence * (new_tpr - old_tpr)
        extra_alarms = (1 - prevalence) * (new_fpr - old_fpr)
        answer = extra_alarms / extra_caught
    """,
    explanation="""
        Among 10,000 claims, the new detector catches {10000 * extra_caught:.0f} more frauds and
        raises {10000 * extra_alarms:.0f} more false alarms. The two changes cancel when a fraud
        costs {answer:.1f} times as much as a false alarm. Above that ratio, the new detector wins.

        This turns a question that nobody can answer, "what does a miss cost?", into one that a
        manager can: "is it more than {answer:.1f} false alarms?"
    """,
)

promise = Choice(
    id="03.6",
    title="A promise of precision",
    section="The usual mistake",
    text="""
        *Find the flaw.* A forum wants to hide abusive posts automatically, but only with a
        precision of at least 90%. An engineer trains a model, scores a held-out test set, and tries
        every threshold on it. The lowest that meets the requirement is 0.71. The report says: "On
        unseen posts, at threshold 0.71, precision is 90.2% and recall is 64%."

        What is wrong?
    """,
    answer="d",
    options={
        "a": Option(
            "Moving the threshold from 0.5 distorts the model.",
            "0.5 is only a default. Moving the threshold to meet a requirement is what thresholds "
            "are for. On which data was it moved?",
        ),
        "b": Option(
            "Precision and recall hold for one threshold, so only AUROC is fit to report.",
            "AUROC sums up every threshold, and the service will run at just one. Precision and "
            "recall there are the right things to report, if they are measured fairly.",
        ),
        "c": Option(
            "The threshold is part of the model, so it belongs to the training set.",
            "The training posts are the worst place to choose: the model has seen them, so its "
            "scores for them are too good.",
        ),
        "d": Option(
            "The forum should expect a lower precision than the one reported.",
            "The threshold was picked because it just reached 90% on these posts, luck included, "
            "so they cannot also vouch for it. Choose on validation data, then measure once on the "
            "test set.",
        ),
    },
    hints=[
        "Choosing a threshold is a small piece of training.",
        "Could this procedure ever have reported a precision below 90%?",
    ],
    explanation="""
        The posts were unseen by the model, but not by the *threshold*. The engineer went as far
        down as these particular posts allowed, so the search tends to stop where luck was kind. The
        procedure could hardly have reported a failure, so its success is no evidence. That is (d).
        Choose on validation data, then measure once on the test set.

        There is nothing special about the default threshold (a). AUROC (b) describes all thresholds
        at once, and the forum will use one. The training set (c) would be worse still, because the
        model's scores are unrealistically good there.
    """,
)


MODELS = ["logistic", "forest"]


def _draw_service(dice: Dice) -> Given:
    halves = {part: half_of(dice, "hypothyroid", part)[["label", *MODELS]] for part in PARTS}
    return Given(
        **halves,
        cost_fp=dice.integer(50, 90, 10),
        cost_fn=dice.integer(400, 900, 50),
    )


def _ranked_on(d: Given, cases: Any) -> list[tuple[float, str, float]]:
    """Each model's cost, name and threshold at its best, cheapest first."""
    thresholds = {
        name: _cheapest(cases.label, cases[name], d.cost_fp, d.cost_fn) for name in MODELS
    }
    return sorted((_cost(d, cases, *choice), *choice) for choice in thresholds.items())


def _cost(d: Given, cases: Any, model: str, threshold: float) -> float:
    counts = confusion(cases.label, cases[model] >= threshold)
    return float((d.cost_fp * counts.fp + d.cost_fn * counts.fn) / counts.total)


def _cost_on_test(d: Given, place: int) -> float:
    _, model, threshold = _ranked_on(d, d.validation)[place]
    return _cost(d, d.test, model, threshold)


service = Decision(
    id="03.7",
    title="Two models, one budget line",
    section="On real data",
    text="""
        *Decide, on real data.* A health service can buy one of two models that flag patients for a
        thyroid follow-up. The columns `logistic` and `forest` hold their scores, and `label` is 1
        for a patient who is ill. Suppose that a needless follow-up costs €{cost_fp}, and a missed
        patient €{cost_fn}. You have a validation set and a test set.

        Choose the cheapest combination of model and threshold. Then make an honest estimate of what
        its errors will cost per patient, in euros. (If thresholds tie, take the highest, as `best`
        does.)

        Then give your reason: which model should the service buy, is it better than having none,
        and how sure are you?
    """,
    data_name="service",
    draw=_draw_service,
    usable=lambda d: len({cost for cost, _, _ in _ranked_on(d, d.validation)}) == len(MODELS),
    answer=lambda d: _cost_on_test(d, place=0),
    slips=[
        Slip(
            "chosen-on-test",
            lambda d: _ranked_on(d, d.test)[0][0],
            "comes from choosing on the test set. No choice does better there, so the figure is "
            "too hopeful.",
        ),
        Slip(
            "measured-on-validation",
            lambda d: _ranked_on(d, d.validation)[0][0],
            "is the cost on the validation set, where the choice was made. Now carry that model "
            "and threshold over to the test set.",
        ),
        Slip(
            "dearer-model",
            lambda d: _cost_on_test(d, place=1),
            "is an honest estimate, but for the model that is dearer on the validation set.",
        ),
        Slip(
            "default-threshold",
            lambda d: _cost(d, d.test, _ranked_on(d, d.validation)[0][1], 0.5),
            "is the cost at the default threshold of 0.5, which knows nothing of the prices.",
        ),
    ],
    share=False,
    more_slips=[
        Slip(
            "chosen-on-test",
            lambda d: _ranked_on(d, d.test)[1][0],
            "comes from choosing a threshold on the test set, and for the dearer model.",
        ),
        Slip(
            "measured-on-validation",
            lambda d: _ranked_on(d, d.validation)[1][0],
            "is measured on the validation set, and for the dearer model.",
        ),
        Slip(
            "default-threshold",
            lambda d: _cost(d, d.test, _ranked_on(d, d.validation)[1][1], 0.5),
            "is the cost at the default threshold of 0.5, which knows nothing of the prices.",
        ),
    ],
    hints=[
        '`mk.roc(service.validation["label"], service.validation["forest"])` is one curve. Its '
        "`.best(cost_fp, cost_fn)` has a `.threshold` and a `.cost`. Which set should make the "
        "choice?",
        "Apply the winner's threshold to its scores in the test set. Price FP and FN, and divide "
        "by the number of patients.",
    ],
    working="""
        validation, test = service.validation, service.test
        prices = service.cost_fp, service.cost_fn
        best_of = {
            model: mk.roc(validation["label"], validation[model]).best(*prices)
            for model in ("logistic", "forest")
        }
        winner = min(best_of, key=lambda model: best_of[model].cost)
        outcome = mk.confusion(test["label"], test[winner] >= best_of[winner].threshold)
        answer = (service.cost_fp * outcome.fp + service.cost_fn * outcome.fn) / outcome.total

        flag_nobody = outcome.prevalence * service.cost_fn
        flag_everybody = (1 - outcome.prevalence) * service.cost_fp
    """,
    explanation="""
        Buy the {winner} model, and use the threshold {best_of[winner].threshold:.3f}: on the
        validation set it costs €{best_of[winner].cost:.2f} per patient, against
        €{max(best.cost for best in best_of.values()):.2f} for the other model at its best. The test
        set had no say in either choice, so its €{answer:.2f} is the figure to budget for. That is
        {if 3 * answer < min(flag_nobody, flag_everybody)}far below{else}to be set against{end} the
        €{flag_nobody:.2f} of flagging nobody and the €{flag_everybody:.2f} of flagging everybody.
        It is a rough figure, though: it rests on {outcome.fn:.0f} missed patients, and each one
        more would add €{service.cost_fn / outcome.total:.2f}.
    """,
    rubric=[
        "Chooses both the model and the threshold on validation data, and says why the test set "
        "must stay out of both choices.",
        "Prices both rules that need no model, and compares the model with the cheaper one.",
        "Names a limit: the few misses behind the estimate, the supposed costs, or a different "
        "prevalence in use.",
    ],
)

NOTEBOOK = "03_thresholds_and_costs"
TITLE = "Thresholds and costs"
EXERCISES = [gearboxes, slope, mixing, cheapest, break_even, promise, service]
