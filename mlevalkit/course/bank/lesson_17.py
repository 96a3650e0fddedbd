"""Questions on models whose data move."""

from collections.abc import Iterator

import numpy as np

from mlevalkit.course.bank.dice import Dice
from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import Calculation, Choice, Decision, Function, Option, Slip
from mlevalkit.course.bank.real_data import bundled, table_of
from mlevalkit.course.bank.shared import Case
from mlevalkit.measures.base_rates import precision_at
from mlevalkit.measures.calibration import adjust_prevalence
from mlevalkit.support.inputs import Array


def _precision_after(d: Given, prevalence: float) -> float:
    odds = d.precision / (1 - d.precision) * (1 - d.before) / d.before  # TPR over FPR
    return float(precision_at(prevalence, 1, 1 / odds))


fraud_wave = Calculation(
    id="17.1",
    title="After the wave of fraud",
    section="Which measure moves?",
    text="""
        *On paper.* A fraud model was tested when {before:.0%} of orders were fraudulent, and had a
        precision of {precision:.2f}. Fraud has since fallen to {after:.0%}. Fraudulent and honest
        orders each look as they did. What is the precision now?
    """,
    draw=lambda dice: Given(
        before=dice.hundredths(8, 14),
        precision=dice.hundredths(60, 85, 5),
        after=dice.hundredths(2, 4),
    ),
    answer=lambda d: _precision_after(d, d.after),
    slips=[
        Slip(
            "precision-carried-over",
            lambda d: d.precision,
            "is the old precision. It is recall and FPR that stay.",
        ),
        Slip(
            "precision-scaled",
            lambda d: d.precision * d.after / d.before,
            "scales the precision with the prevalence. It is the odds that scale.",
        ),
        Slip(
            "correction-reversed",
            lambda d: adjust_prevalence(d.precision, old=d.after, new=d.before),
            "corrects in the wrong direction. Fraud has become rarer.",
        ),
    ],
    hints=[
        "The TPR and FPR have not moved. Only the mix of the classes has.",
        "Turn the precision into odds, and multiply by the new odds of fraud over the old.",
    ],
    working="""
        change = (after / (1 - after)) / (before / (1 - before))
        odds = precision / (1 - precision) * change
        answer = odds / (1 + odds)
    """,
    explanation="""
        The odds that an alarm is true go from {precision / (1 - precision):.2f} to {odds:.3f}, a
        precision of {answer:.3f}. The team will see more of its alarms come to nothing, and may
        think that the model has decayed. Its ranking is as good as ever, so retraining is not the
        repair: correct the scores, or move the threshold.
    """,
)


new_mix = Calculation(
    id="17.2",
    title="The same model, other customers",
    section="By hand",
    text="""
        *On paper.* A speech model errs on {quiet_error:.0%} of the calls from quiet rooms, and on
        {street_error:.0%} of those from the street. In its test set {tested:.0%} of the calls came
        from the street. Since an app was launched, {now:.0%} do. Each kind of call is as hard as it
        was. By how much has the overall error risen, as a share of all calls?
    """,
    draw=lambda dice: Given(
        quiet_error=dice.hundredths(3, 6),
        street_error=dice.hundredths(18, 30, 2),
        tested=dice.hundredths(10, 20, 5),
        now=dice.hundredths(45, 70, 5),
    ),
    answer=lambda d: (d.now - d.tested) * (d.street_error - d.quiet_error),
    slips=[
        Slip(
            "level-for-change",
            lambda d: d.now * d.street_error + (1 - d.now) * d.quiet_error,
            "is the new error. The question asks for the rise.",
        ),
        Slip(
            "one-group-only",
            lambda d: (d.now - d.tested) * d.street_error,
            "adds the new street calls, but does not take away the quiet ones that they replace.",
        ),
        Slip(
            "mix-left-out",
            lambda d: d.street_error - d.quiet_error,
            "would be the rise if every call had moved to the street.",
        ),
    ],
    hints=[
        "Work out the overall error under each mix of calls.",
        "Each is a weighted mean of the two error rates.",
    ],
    working="""
        before = tested * street_error + (1 - tested) * quiet_error
        after = now * street_error + (1 - now) * quiet_error
        answer = after - before
    """,
    explanation="""
        The error goes from {before:.4f} to {after:.4f}, a rise of {answer:.4f}. Only the inputs
        moved, so this could be forecast on the day of the launch, with no new labels. That rests on
        each kind of call staying as hard as it was, which only labels can confirm.
    """,
)


def _week_cases(dice: Dice) -> Iterator[Case]:
    for size in [1, 2, 3, 6, 10] * 6:
        cases = [dice.pick([50, 200, 800]) for _ in range(size)]
        usual = dice.pick([0.11, 0.23])
        errors = [round(n * usual * dice.hundredths(30, 180)) for n in cases]
        yield {"errors": errors, "cases": cases, "usual": usual}


def _z(errors: Array, cases: Array, usual: float) -> Array:
    return np.asarray((errors - cases * usual) / np.sqrt(cases * usual * (1 - usual)))


alarms = Function(
    id="17.3",
    title="Count the alarms",
    section="How often does the alarm ring for nothing?",
    text="""
        *Write the function.* Each week a model made so many `errors` on so many independent
        `cases`. Its `usual` error rate is known. Return the number of weeks whose rate is more than
        three standard errors from the usual one, on either side. Take each week's standard error
        from the usual rate.
    """,
    cases=_week_cases,
    answer=lambda *week: np.sum(abs(_z(*week)) > 3),
    slips=[
        Slip(
            "one-side-only",
            lambda *week: np.sum(_z(*week) > 3),
            "Your function rings only when the rate is too high.",
        ),
        Slip(
            "band-too-narrow",
            lambda *week: np.sum(abs(_z(*week)) > 1.96),
            "Your function uses a 95% band. The question asks for three standard errors.",
        ),
        Slip(
            "root-missing",
            lambda errors, n, p: np.sum(abs(errors / n - p) > 3 * p * (1 - p) / n),
            "Your function uses the variance. Take its root.",
        ),
    ],
    hints=[
        "The standard error of a share p of n cases is √(p(1 − p)/n).",
        "Each week has its own n, and so its own band.",
    ],
    working="""
        def count_alarms(errors, cases, usual):
            standard_error = np.sqrt(usual * (1 - usual) / cases)
            return np.sum(abs(errors / cases - usual) > 3 * standard_error)
    """,
    explanation="""
        A small week gets a wide band, so it does not ring for luck alone. Watch both sides: a
        sudden fall in errors may mean that labels have stopped arriving. If cases come in clusters,
        these bands are too narrow.
    """,
)


def _rate_cases(dice: Dice) -> Iterator[Case]:
    for size in [2, 3, 4, 7, 12] * 6:
        yield {"rates": [dice.hundredths(2, 30) for _ in range(size)]}


def _running_means(rates: Array) -> Array:
    return np.asarray(rates.cumsum() / np.arange(1, len(rates) + 1))


backtest = Function(
    id="17.4",
    title="Test a repair on the future",
    section="Recalibrate, move the threshold, or retrain?",
    text="""
        *Write the function.* `rates` holds each month's share of positives, in order. A repair
        forecasts each month's share as the mean of all the months before it. Return its mean
        absolute error, over every month but the first.
    """,
    cases=_rate_cases,
    answer=lambda rates: abs(rates[1:] - _running_means(rates)[:-1]).mean(),
    slips=[
        Slip(
            "present-leaks",
            lambda rates: abs(rates - _running_means(rates))[1:].mean(),
            "Your function lets each month into its own forecast.",
        ),
        Slip(
            "future-leaks",
            lambda rates: abs(rates - rates.mean())[1:].mean(),
            "Your function forecasts with the mean of all the months, including those yet to come.",
        ),
        Slip(
            "last-month-only",
            lambda rates: abs(np.diff(rates)).mean(),
            "Your function uses only the month before. This repair uses all the past.",
        ),
    ],
    hints=[
        "For month i, the past is `rates[:i]`.",
        "The month that is being forecast must not be in its own mean.",
    ],
    working="""
        def backtest(rates):
            misses = [abs(rates[i] - rates[:i].mean()) for i in range(1, len(rates))]
            return np.mean(misses)
    """,
    explanation="""
        Every forecast uses only what was known at the time, so this is the error that the repair
        would really have had. A mean that includes the month itself, or later months, is the leak
        of lesson 08.
    """,
)


calm = Choice(
    id="17.5",
    title="All quiet on the dashboard",
    section="The usual mistake",
    text="""
        *Find the flaw.* A model predicts which subscribers will leave within a year. Six months
        after its launch, every input and the scores themselves are spread just as they were in the
        test set. The team reports that the model is therefore as accurate as it was.

        What is wrong?
    """,
    answer="b",
    options={
        "a": Option(
            "The inputs were compared by eye, where a test of significance was needed.",
            "Suppose that the test found no change at all. Would the conclusion follow?",
        ),
        "b": Option(
            "The inputs may be unchanged, while their link to the outcome has moved.",
            "That kind of change leaves the inputs and the scores as they were. It takes labels "
            "to see it.",
        ),
        "c": Option(
            "The inputs are six months newer, so the model is bound to need retraining.",
            "A model does not wear out with time. Something has to change: what could, unseen?",
        ),
        "d": Option(
            "The inputs were compared over months, where each week should be checked.",
            "More looks at the same things would add false alarms. What is missing from the "
            "dashboard?",
        ),
    },
    hints=[
        "Of the three ways in which data move, which does this dashboard see?",
        "Suppose that a rival has begun to court one kind of subscriber. What would change?",
    ],
    explanation="""
        The same kinds of subscriber may now behave differently, and nothing on this dashboard would
        move: (b). Only outcomes can show it. A formal test, (a), or a finer look, (d), still sees
        only inputs. And (c) does not follow: time alone is no reason to retrain, and a new model
        would need those same labels.
    """,
)


def _draw_crews(dice: Dice) -> Given:
    flights, month = bundled("flights"), dice.pick([6, 7, 9, 12])
    last, now = (dice.rows(flights[flights.month == each]) for each in (month - 1, month))
    return Given(
        last=table_of(score=last.score, label=last.label),
        coming=table_of(score=now.score, label=now.label),
    )


def _forecast(d: Given, old: float, new: float) -> float:
    return float(adjust_prevalence(d.coming.score, old=old, new=new).sum())


crews = Decision(
    id="17.6",
    title="Book the standby crews",
    section="Recalibrate, move the threshold, or retrain?",
    text="""
        *Decide, on real data.* A planner has the scores and outcomes of the `last` month's flights,
        and the scores of the `coming` month's. Recalibrate as the lesson did: correct the odds from
        last month's mean score to its share of late flights. How many late flights do the corrected
        scores forecast for the coming month, to within half a flight?

        Then look at the coming month's labels, and give your reason: did the repair help, and
        should she use it every month?
    """,
    data_name="crews",
    draw=_draw_crews,
    answer=lambda d: _forecast(d, d.last.score.mean(), d.last.label.mean()),
    tolerance=0.5,
    share=False,
    slips=[
        Slip("not-corrected", lambda d: d.coming.score.sum(), "is the sum of the raw scores."),
        Slip(
            "correction-reversed",
            lambda d: _forecast(d, d.last.label.mean(), d.last.score.mean()),
            "has the old and the new share swapped.",
        ),
        Slip(
            "future-leaks",
            lambda d: _forecast(d, d.coming.score.mean(), d.coming.label.mean()),
            "uses the coming month's labels, which she does not have yet.",
        ),
    ],
    hints=[
        "See `mk.adjust_prevalence`. Both of its shares come from last month.",
        "The forecast is the sum of the corrected probabilities.",
    ],
    working="""
        old, new = crews.last["score"].mean(), crews.last["label"].mean()
        answer = mk.adjust_prevalence(crews.coming["score"], old=old, new=new).sum()

        raw, late = crews.coming["score"].sum(), crews.coming["label"].sum()
    """,
    explanation="""
        The corrected scores forecast {answer:.1f} late flights and the raw ones {raw:.1f}. There
        were {late}, so this time the repair {if abs(answer - late) < abs(raw -
        late)}helped{else}did harm{end}. It assumes that the coming month will be like the last,
        which holds for a lasting change and fails when a season turns. One month cannot show which
        this is. I would test the rule over many past months, each time with only what was known
        before, and compare it with leaving the scores alone.
    """,
    rubric=[
        "Recalibrates from last month's data alone, and compares with the raw forecast.",
        "Says that the repair assumes that the coming month is like the last.",
        "Proposes a test over many months, in time order, before adopting it.",
    ],
)

NOTEBOOK = "17_after_deployment"
TITLE = "After deployment"
EXERCISES = [fraud_wave, new_mix, alarms, backtest, calm, crews]
