"""Questions on calibration."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mlevalkit.course.bank.dice import Dice
from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import Calculation, Choice, Decision, Function, Option, Slip
from mlevalkit.course.bank.real_data import scored_rows
from mlevalkit.course.bank.shared import Case
from mlevalkit.measures.calibration import adjust_prevalence, brier_score, cost_threshold, log_loss
from mlevalkit.support.inputs import Array

SAMPLE_PREVALENCE = 0.3  # of bad loans, in the German credit data


def _draw_week(dice: Dice) -> Given:
    rained = dice.shuffled([1, 1, 0, 0, 0])
    forecast = [dice.hundredths(10 + 30 * wet, 60 + 30 * wet, 10) for wet in rained]
    return Given(forecast=np.array(forecast), rained=np.array(rained))


brier = Calculation(
    id="11.1",
    title="Score the forecaster",
    section="Two scores for probabilities",
    text="""
        *On paper.* Here are five forecasts of rain, and what happened. What is the Brier score?
    """,
    data_name="week",
    draw=_draw_week,
    answer=lambda d: brier_score(d.rained, d.forecast),
    slips=[
        Slip(
            "absolute-for-squared",
            lambda d: abs(d.forecast - d.rained).mean(),
            "averages the gaps unsquared.",
        ),
        Slip(
            "total-for-mean",
            lambda d: 5 * brier_score(d.rained, d.forecast),
            "is the sum. Take the mean.",
        ),
        Slip(
            "needless-root",
            lambda d: brier_score(d.rained, d.forecast) ** 0.5,
            "takes a root, as RMSE does. The Brier score has none.",
        ),
        Slip(
            "outcome-reversed",
            lambda d: brier_score(d.rained, 1 - d.forecast),
            "measures each forecast's distance from what did not happen.",
        ),
    ],
    more_slips=[
        Slip(
            "labels-for-scores",
            lambda d: np.mean((d.forecast >= 0.5) != d.rained),
            "rounds each forecast to yes or no first. Use the probabilities themselves.",
        ),
        Slip("log-loss-for-brier", lambda d: log_loss(d.rained, d.forecast), "is the log loss."),
        Slip(
            "sample-divisor",
            lambda d: brier_score(d.rained, d.forecast) * 5 / 4,
            "divides by one less than the number of days.",
        ),
        Slip(
            "both-classes-summed",
            lambda d: 2 * brier_score(d.rained, d.forecast),
            "adds the gaps for rain and for no rain. This course counts one gap a day.",
        ),
    ],
    hints=["A day's gap is the forecast minus the outcome, 0 or 1.", "Average the squared gaps."],
    working="""
        answer = np.mean((forecast - rained) ** 2)
    """,
    explanation="""
        The squared gaps add up to {5 * answer:.2f}, and their mean is {answer:.3f}. On its own that
        says little. Always forecasting this week's share of wet days, {rained.mean():.1f}, would
        score {rained.var():.2f}, so the forecaster {if answer < rained.var()}beats{else}does not
        beat{end} the baseline.

        Why square? With plain absolute gaps you would do best by rounding every forecast to 0 or 1.
        Squaring makes the honest probability the best one.
    """,
)

inspection = Calculation(
    id="11.2",
    title="When to stop the machine",
    section="From costs to a threshold",
    text="""
        *On paper.* A calibrated model gives the probability that a machine is about to break.
        Stopping a sound machine wastes {cost_fp} euros. Failing to stop one that breaks costs
        {cost_fn} euros more than stopping it in time.

        From what probability should the machine be stopped?
    """,
    draw=lambda dice: Given(cost_fp=dice.integer(20, 90, 10), cost_fn=dice.integer(150, 600, 50)),
    answer=lambda d: cost_threshold(cost_fp=d.cost_fp, cost_fn=d.cost_fn),
    slips=[
        Slip(
            "costs-swapped",
            lambda d: cost_threshold(cost_fp=d.cost_fn, cost_fn=d.cost_fp),
            "has the costs swapped. Dear misses should make you quicker to flag.",
        ),
        Slip(
            "odds-for-share",
            lambda d: d.cost_fp / d.cost_fn,
            "is the odds at the threshold. A stop is wasted only when the machine is sound.",
        ),
        Slip(
            "default-threshold", lambda d: 0.5, "is right only when the two errors cost the same."
        ),
    ],
    more_slips=[
        Slip(
            "extra-cost-reduced",
            lambda d: d.cost_fp / (d.cost_fn - d.cost_fp),
            "subtracts one price from the other. Write down each action's mean cost.",
        ),
    ],
    hints=[
        "At probability p, write down the mean cost of stopping, and of carrying on.",
        "Solve cost_fp × (1 − p) = cost_fn × p.",
    ],
    working="""
        answer = cost_fp / (cost_fp + cost_fn)
    """,
    explanation="""
        At probability p, stopping wastes {cost_fp:.0f} × (1 − p) on average, and carrying on loses
        {cost_fn:.0f} × p. They are equal at p = {answer:.3f}.

        Prevalence does not appear, though it did in lesson 03. A calibrated probability already
        contains it.
    """,
)


def _odds(d: Given) -> float:
    return float(d.score / (1 - d.score))


undersampled = Calculation(
    id="11.3",
    title="Put the negatives back",
    section="When the prevalence changes",
    text="""
        *On paper.* A fraud model was trained on all the frauds, but on only a random one in {kept}
        of the honest payments. It is calibrated for that training data, and gives a payment a score
        of {score:.2f}.

        What is the real probability that this payment is a fraud?
    """,
    draw=lambda dice: Given(kept=dice.pick([10, 20, 25, 40, 50]), score=dice.hundredths(70, 95)),
    answer=lambda d: _odds(d) / (_odds(d) + d.kept),
    slips=[
        Slip(
            "probability-scaled",
            lambda d: d.score / d.kept,
            "divides the probability. It is the odds that scale.",
        ),
        Slip(
            "odds-for-share",
            lambda d: _odds(d) / d.kept,
            "is the right odds. Turn them into a probability.",
        ),
        Slip(
            "correction-reversed",
            lambda d: _odds(d) / (_odds(d) + 1 / d.kept),
            "corrects in the wrong direction. Fraud is rarer in the world than in training.",
        ),
    ],
    more_slips=[
        Slip(
            "not-corrected",
            lambda d: d.score,
            "is the score as it was, for a world with far fewer honest payments.",
        ),
        Slip(
            "dropped-only",
            lambda d: adjust_prevalence(d.score, old=0.5, new=1 / d.kept),
            "puts back the payments that were dropped, and forgets the one in each group that "
            "was kept.",
        ),
    ],
    hints=[
        "Picture 100 training payments with this score. How many are fraud, and how many honest?",
        "Each honest one stands for several that were thrown away. Put those back.",
    ],
    working="""
        frauds, honest = score, (1 - score) * kept
        answer = frauds / (frauds + honest)
    """,
    explanation="""
        Of a hundred training payments with this score, {100 * frauds:.0f} are frauds and
        {100 * (1 - frauds):.0f} honest. Those honest ones stand for {100 * honest:.0f} in the
        world, so the real probability is {answer:.3f}.

        This is `mk.adjust_prevalence` in counts: the odds are divided by {kept:.0f}. The order of
        the payments stays as it was, and so does the AUROC.
    """,
)


def _forecast_cases(dice: Dice) -> Iterator[Case]:
    for size in [1, 2, 3, 5, 8, 15] * 6:
        levels = [dice.hundredths(5, 95, 5) for _ in range(3)]
        yield {
            "labels": [dice.integer(0, 1) for _ in range(size)],
            "probabilities": [dice.pick(levels) for _ in range(size)],
        }


loss = Function(
    id="11.4",
    title="Log loss",
    section="Two scores for probabilities",
    text="""
        *Write the function.* Return the log loss, with the natural logarithm. No probability is
        exactly 0 or 1.
    """,
    cases=_forecast_cases,
    answer=log_loss,
    slips=[
        Slip(
            "positives-only",
            lambda labels, p: np.mean(-labels * np.log(p)),
            "Your function charges only for the positives, so always saying 1 would be perfect. "
            "A negative case was given the probability 1 − p.",
        ),
        Slip(
            "sign", lambda labels, p: -log_loss(labels, p), "Nearly: a loss is minus the logarithm."
        ),
        Slip(
            "bits",
            lambda labels, p: log_loss(labels, p) / np.log(2),
            "That is the loss in bits. The question asks for the natural logarithm, np.log.",
        ),
        Slip(
            "total-for-mean",
            lambda labels, p: log_loss(labels, p) * len(p),
            "Nearly: take the mean, not the sum.",
        ),
        Slip(
            "base-ten",
            lambda labels, p: log_loss(labels, p) / np.log(10),
            "That is the loss in logarithms to base 10. The question asks for `np.log`.",
        ),
        Slip(
            "outcome-reversed",
            lambda labels, p: log_loss(1 - labels, p),
            "Your function takes the probability of what did not happen.",
        ),
        Slip(
            "labels-ignored",
            lambda labels, p: np.mean(-np.log(p)),
            "Your function treats every case as a positive.",
        ),
    ],
    hints=[
        "First find the probability that was given to what really happened.",
        "That is `np.where(labels == 1, probabilities, 1 - probabilities)`.",
    ],
    working="""
        def log_loss(labels, probabilities):
            given_to_outcome = np.where(labels == 1, probabilities, 1 - probabilities)
            return np.mean(-np.log(given_to_outcome))
    """,
    explanation="""
        Always saying one half costs {np.log(2):.3f} a case. Giving one in a thousand to something
        that then happens costs {-np.log(0.001):.1f}, as much as {np.log(0.001) / np.log(0.5):.0f}
        of those shrugs.

        A probability of exactly 0 for the outcome costs infinity. `mk.log_loss` says so, with a
        warning. scikit-learn clips the probability, and gives a large number that depends on the
        clipping.
    """,
)


def _gap_of_each_case(labels: Array, p: Array) -> Array:
    return np.array([labels[p == value].mean() - value for value in p])


gap = Function(
    id="11.5",
    title="The gap from the diagonal",
    section="By hand",
    text="""
        *Write the function.* This model gives only a few distinct probabilities, so each can be a
        bin of its own. For each, find the absolute gap between the probability and the share of its
        cases that is positive. Return the mean gap, with each bin weighted by its number of cases.
    """,
    cases=_forecast_cases,
    answer=lambda labels, p: abs(_gap_of_each_case(labels, p)).mean(),
    slips=[
        Slip(
            "case-by-case",
            lambda labels, p: abs(labels - p).mean(),
            "Your function compares each case with its own outcome, which even true probabilities "
            "fail. Compare each group's probability with its share of positives.",
        ),
        Slip(
            "signs-cancel",
            lambda labels, p: abs(labels.mean() - p.mean()),
            "Your function lets one group's excess cancel another's shortfall. Drop the signs.",
        ),
        Slip(
            "groups-unweighted",
            lambda labels, p: np.mean([abs(labels[p == value].mean() - value) for value in set(p)]),
            "Your function counts a group of one as much as a large one. Weight them by size.",
        ),
        Slip(
            "abs-missing",
            lambda labels, p: _gap_of_each_case(labels, p).mean(),
            "Your function keeps each gap's sign, so they cancel. An `abs` is missing.",
        ),
        Slip(
            "abs-missing",
            lambda labels, p: -_gap_of_each_case(labels, p).mean(),
            "Your function keeps each gap's sign, so they cancel. An `abs` is missing.",
        ),
        Slip(
            "squared-for-absolute",
            lambda labels, p: np.mean(_gap_of_each_case(labels, p) ** 2),
            "Your function squares the gaps. The question asks for absolute ones.",
        ),
        Slip(
            "divided-by-bins",
            lambda labels, p: abs(_gap_of_each_case(labels, p)).sum() / len(set(p)),
            "Your function divides by the number of bins. The weights add up to the number of "
            "cases.",
        ),
    ],
    hints=[
        "For each value in set(probabilities), `labels[probabilities == value]` is its group.",
        "Add up group size × abs(group mean − value), and divide by the number of cases.",
    ],
    working="""
        def calibration_error(labels, probabilities):
            total = 0
            for value in set(probabilities):
                outcomes = labels[probabilities == value]
                total += len(outcomes) * abs(outcomes.mean() - value)
            return total / len(labels)
    """,
    explanation="""
        This is often called the *expected calibration error*. Handle it with care. A model that
        always says the prevalence scores a perfect 0. And small bins inflate it: for a single toss
        of a fair coin, the true probability has a gap of {calibration_error(np.array([1]),
        np.array([0.5])):.1f}.

        So use it beside a reliability diagram and the Brier score, never alone.
    """,
)

too_good = Choice(
    id="11.6",
    title="A perfect diagram",
    section="Repairing the probabilities",
    text="""
        *Find the flaw.* A team trains a random forest on 20,000 patients. On 3,000 others it has an
        AUROC of 0.91, and they fit an isotonic calibrator to those same scores. Their report shows
        a ten-bin reliability diagram of the 3,000 calibrated scores. Every point lies exactly on
        the diagonal, and they conclude that the risks can be given to patients.

        What is wrong?
    """,
    answer="d",
    options={
        "a": Option(
            "A model with so high an AUROC needs no calibration.",
            "A high AUROC says nothing about calibration, in either direction. Ask which cases "
            "each step has seen.",
        ),
        "b": Option(
            "A forest needs Platt scaling, since isotonic regression distorts its scores.",
            "Isotonic regression suits a forest well, given thousands of cases. Swapping the "
            "calibrator would leave the same flaw.",
        ),
        "c": Option(
            "Ten bins are so wide that the errors within each one cancel.",
            "Finer bins would look just as perfect on these cases. Why are they bound to?",
        ),
        "d": Option(
            "The diagram reuses the calibrator's own cases.",
            "Isotonic regression sets each step to the share of positives among its own cases, so "
            "on them it always lies on the diagonal. Draw the diagram on a third, untouched set.",
        ),
    },
    hints=[
        "The forest never saw those patients. Did anything else?",
        "What height does isotonic regression give to each step of its staircase?",
    ],
    explanation="""
        The calibrator is a model, and those patients are its training set. Each step of its
        staircase *is* the share of positives among the cases on that step, so the diagram would be
        perfect even for scores that were pure noise. That is (d), and more bins, (c), change
        nothing. Points exactly on the diagonal should make you suspicious: luck alone scatters
        them.

        AUROC, (a), is blind to calibration. And with so many cases isotonic regression, (b), is a
        sound choice. It just has not been tested yet.
    """,
)


def _draw_bank(dice: Dice) -> Given:
    loans = scored_rows(dice, "german_credit", "forest", "test")
    return Given(loans=loans, prevalence=dice.hundredths(5, 9))


def _refused(probability: Any) -> int:
    return int((probability >= cost_threshold(cost_fp=1, cost_fn=5)).sum())


def _at_the_bank(d: Given) -> Any:
    return adjust_prevalence(d.loans.score, old=SAMPLE_PREVALENCE, new=d.prevalence)


bank = Decision(
    id="11.7",
    title="From the sample to the bank",
    section="When the prevalence changes",
    text="""
        *Decide, on real data.* A forest's `score` is the probability that a loan goes bad, learned
        from a sample in which 30% did. Suppose that only {prevalence:.0%} of the bank's own loans
        go bad, and that good and bad borrowers each look as they do in the sample. Accepting a bad
        loan costs 5, and refusing a good one 1.

        Correct the scores, and refuse a loan when that is the cheaper choice on average. Exactly
        how many of these `loans` are refused?

        Then give your reason: what would skipping the correction do, and what does it assume?
    """,
    data_name="bank",
    draw=_draw_bank,
    answer=lambda d: _refused(_at_the_bank(d)),
    slips=[
        Slip(
            "prevalence-left-out",
            lambda d: _refused(d.loans.score),
            "takes the scores as they are, for a world in which 30% of loans go bad.",
        ),
        Slip(
            "correction-reversed",
            lambda d: _refused(
                adjust_prevalence(d.loans.score, old=d.prevalence, new=SAMPLE_PREVALENCE)
            ),
            "has the old and the new prevalence swapped. The risks should fall.",
        ),
        Slip(
            "default-threshold",
            lambda d: (_at_the_bank(d) >= 0.5).sum(),
            "cuts the corrected risks at 0.5, which suits equal costs only.",
        ),
        Slip(
            "accepted-for-refused",
            lambda d: len(d.loans) - _refused(_at_the_bank(d)),
            "is the number of loans accepted.",
        ),
    ],
    tolerance=0,
    share=False,
    more_slips=[
        Slip(
            "odds-for-share",
            lambda d: (_at_the_bank(d) >= 1 / 5).sum(),
            "cuts at 1/5, the ratio of the prices. That is the odds at the threshold, not the "
            "probability.",
        ),
        Slip(
            "probability-scaled",
            lambda d: _refused(d.loans.score * d.prevalence / SAMPLE_PREVALENCE),
            "scales the probabilities. It is the odds that scale.",
        ),
        Slip(
            "default-threshold",
            lambda d: (d.loans.score >= 0.5).sum(),
            "cuts the uncorrected scores at 0.5.",
        ),
    ],
    hints=[
        "There are two steps: correct the probabilities, then apply the threshold from the costs.",
        "See `mk.adjust_prevalence` and `mk.cost_threshold`. A bad loan is the positive class.",
    ],
    working="""
        threshold = mk.cost_threshold(cost_fp=1, cost_fn=5)
        risk = mk.adjust_prevalence(bank.loans["score"], old=0.3, new=bank.prevalence)
        answer = np.sum(risk >= threshold)

        bad = bank.loans["label"]
        as_at_the_bank = mk.prevalence_weights(bad, bank.prevalence)
        corrected = mk.confusion(bad, risk >= threshold, weights=as_at_the_bank)
        raw = mk.confusion(bad, bank.loans["score"] >= threshold, weights=as_at_the_bank)
    """,
    explanation="""
        With the correction {answer:.0f} of the {len(risk):.0f} loans are refused; without it,
        {np.sum(bank.loans["score"] >= threshold):.0f}. The raw scores believe in a world with far
        more bad loans, and turn away {raw.fpr:.0%} of the good customers. With the loans reweighted
        to the bank's prevalence, that costs {raw.cost(1, 5):.2f} a loan against
        {corrected.cost(1, 5):.2f}, and accepting everyone costs {5 * bank.prevalence:.2f}. The
        correction assumes that the scores were calibrated for the sample, and that only the
        prevalence differs. I would check it with a reliability diagram of the bank's own recent
        loans.
    """,
    rubric=[
        "Corrects the scores downwards, and takes the threshold from the costs.",
        "Says that uncorrected scores would refuse far too many good customers.",
        "Names an assumption, calibrated scores or unchanged classes, and a way to check it.",
    ],
)

NOTEBOOK = "11_calibration"
TITLE = "Calibration"
EXERCISES = [brier, inspection, undersampled, loss, gap, too_good, bank]
