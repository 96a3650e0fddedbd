"""Questions on the harmonic mean, F-beta, MCC and mutual information."""

import math
from collections.abc import Callable, Iterator
from itertools import product

from mlevalkit.course.bank.dice import Dice
from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import Calculation, Choice, Decision, Function, Option, Slip
from mlevalkit.course.bank.real_data import scored_rows, table_of
from mlevalkit.course.bank.shared import Case, counts_of
from mlevalkit.measures.binary import Confusion, confusion

wake_word = Calculation(
    id="05.1",
    title="A speaker that is hard of hearing",
    section="By hand",
    text="""
        *On paper.* A smart speaker listens for its name. When it wakes, it is nearly always right
        to: its precision is {precision:.2f}. But it usually sleeps on, and its recall is
        {recall:.2f}.

        What is its F1?
    """,
    draw=lambda dice: Given(precision=dice.hundredths(85, 98), recall=dice.hundredths(15, 40)),
    answer=lambda d: 2 / (1 / d.precision + 1 / d.recall),
    slips=[
        Slip(
            "arithmetic-mean",
            lambda d: (d.precision + d.recall) / 2,
            "is the arithmetic mean, which lets a high precision hide a low recall.",
        ),
        Slip(
            "geometric-mean",
            lambda d: math.sqrt(d.precision * d.recall),
            "is the geometric mean. F1 is the mean that averages the reciprocals.",
        ),
        Slip(
            "reciprocals-not-averaged",
            lambda d: 1 / (1 / d.precision + 1 / d.recall),
            "is below both numbers, so it is no mean of them. You added the reciprocals, but did "
            "not average them.",
        ),
    ],
    more_slips=[
        Slip(
            "product-for-mean",
            lambda d: d.precision * d.recall,
            "is the product, which is below both numbers, so it is no mean of them.",
        ),
        Slip(
            "not-divided", lambda d: 2 * d.precision * d.recall, "is the top of the formula only."
        ),
    ],
    hints=[
        "F1 is the harmonic mean of precision and recall.",
        "Turn both upside down, take the ordinary mean, and turn the result upside down.",
    ],
    working="""
        answer = 1 / ((1 / precision + 1 / recall) / 2)
    """,
    explanation="""
        Turn the two measures upside down, and they become prices in the same unit. For each right
        awakening, the speaker wakes {1 / precision:.2f} times and has to be called {1 / recall:.2f}
        times. The mean of those is {1 / answer:.2f}, and turned back it gives an F1 of
        {answer:.3f}.

        The arithmetic mean, {(precision + recall) / 2:.2f}, sounds passable. The harmonic mean
        stays nearer the weaker measure, as the speaker's owner would.
    """,
)


def _draw_table(dice: Dice) -> Given:
    return Given(
        tp=dice.integer(30, 60),
        fn=dice.integer(4, 14),
        fp=dice.integer(25, 70),
        tn=dice.integer(200, 400),
    )


def _weighted_arithmetic_mean(counts: Confusion, beta: float) -> float:
    return (counts.precision + beta**2 * counts.recall) / (1 + beta**2)


# Each takes a confusion matrix and beta.
F_BETA_SLIPS = [
    Slip(
        "beta-unsquared",
        lambda counts, beta: counts.fbeta(math.sqrt(beta)),
        "uses beta where the formula has beta squared.",
    ),
    Slip(
        "beta-reversed",
        lambda counts, beta: counts.fbeta(1 / beta),
        "puts the extra weight on the wrong side. A beta above 1 makes misses count for more.",
    ),
    Slip(
        "beta-ignored",
        lambda counts, beta: counts.f1,
        "ignores beta, and weighs both errors alike, as F1 does.",
    ),
    Slip(
        "arithmetic-mean",
        _weighted_arithmetic_mean,
        "takes a weighted arithmetic mean. Average the reciprocals of precision and recall.",
    ),
]


def _f_beta_slips(
    apply: Callable[[Callable[[Confusion, float], float]], Callable[..., object]], opening: str = ""
) -> list[Slip]:
    return [Slip(slip.id, apply(slip.compute), opening + slip.message) for slip in F_BETA_SLIPS]


recalls = Calculation(
    id="05.2",
    title="When misses matter more",
    section="Tilting it: F-beta",
    text="""
        *On paper.* A food company screens complaints for signs of contamination. In a trial, the
        screen flagged {tp} real cases, missed {fn}, and wrongly flagged {fp} harmless complaints.
        It rightly passed the other {tn}.

        The company cares most about recall, and uses F-beta with beta = {beta}. What does the
        screen score?
    """,
    draw=lambda dice: Given(**vars(_draw_table(dice)), beta=dice.integer(2, 3)),
    answer=lambda d: counts_of(d).fbeta(d.beta),
    slips=_f_beta_slips(lambda slip: lambda d: slip(counts_of(d), d.beta)),
    more_slips=[
        Slip(
            "recall-for-f1",
            lambda d: counts_of(d).recall,
            "is the recall alone. Precision still has some weight.",
        ),
        Slip(
            "factor-left-out",
            lambda d: counts_of(d).fbeta(d.beta) / (1 + d.beta**2),
            "lacks the factor 1 + beta² on top.",
        ),
        Slip(
            "factor-left-out",
            lambda d: counts_of(d).fbeta(d.beta) * 2 / (1 + d.beta**2),
            "has F1's factor of 2 on top, where F-beta has 1 + beta².",
        ),
    ],
    hints=[
        "F-beta is a harmonic mean with weight alpha = 1 / (1 + beta²) on precision.",
        "In counts, it is (1 + beta²) TP divided by (1 + beta²) TP + beta² FN + FP.",
    ],
    working="""
        precision = tp / (tp + fp)
        recall = tp / (tp + fn)
        alpha = 1 / (1 + beta**2)
        answer = 1 / (alpha / precision + (1 - alpha) / recall)
    """,
    explanation="""
        Precision is {precision:.3f} and recall is {recall:.3f}. Beta enters the weights *squared*,
        so precision gets a weight of only {alpha:.1f}, and recall gets the rest. The result,
        {answer:.3f}, is pulled towards the recall. F1 would be
        {mk.harmonic_mean(precision, recall):.3f}.

        The {tn:.0f} true negatives were never used. No F-measure looks at them.
    """,
)

swapped = Calculation(
    id="05.3",
    title="The same model, the other way round",
    section="What F1 cannot see",
    text="""
        *On paper.* A tile factory's inspection model treats *good* tiles as the positive class. It
        passed {tp} good tiles and rejected {fn} good ones. It passed {fp} cracked tiles and
        rejected {tn} cracked ones. Its F1 looks splendid.

        What is the F1 of the very same decisions when *cracked* is the positive class?
    """,
    draw=lambda dice: Given(
        tp=dice.integer(800, 900),
        fn=dice.integer(10, 30),
        fp=dice.integer(50, 90),
        tn=dice.integer(15, 40),
    ),
    answer=lambda d: counts_of(d).swapped().f1,
    slips=[
        Slip(
            "classes-not-swapped",
            lambda d: counts_of(d).f1,
            "is the F1 with good tiles as the positives. Unlike accuracy, F1 changes when the "
            "classes swap.",
        ),
        Slip(
            "complement-for-swap",
            lambda d: 1 - counts_of(d).f1,
            "is 1 minus the old F1. The two need not add up to 1: each leaves out a different "
            "cell.",
        ),
        Slip(
            "arithmetic-mean",
            lambda d: (counts_of(d).npv + counts_of(d).specificity) / 2,
            "is the arithmetic mean of the new precision and recall. F1 is another mean.",
        ),
        Slip("recall-for-f1", lambda d: counts_of(d).specificity, "is the new recall alone."),
    ],
    more_slips=[
        Slip("precision-for-f1", lambda d: counts_of(d).npv, "is the new precision alone."),
        Slip(
            "factor-left-out",
            lambda d: d.tn / (d.tn + d.fp + d.fn),
            "counts the true positives once. F1 counts them twice, above and below.",
        ),
        Slip(
            "wrong-cell",
            lambda d: 2 * d.fp / (2 * d.fp + d.tn + d.fn),
            "takes the cracked tiles that were passed as the hits. A hit is a cracked tile that "
            "is rejected.",
        ),
    ],
    hints=[
        "Relabel the four counts. Which are the true positives now?",
        "F1 = 2 TP / (2 TP + FP + FN), with the new labels.",
    ],
    working="""
        cracks_found = tn
        answer = 2 * cracks_found / (2 * cracks_found + fp + fn)
    """,
    explanation="""
        Swapping the classes turns the true negatives into the true positives. The two kinds of
        error swap names too, but F1 only adds them up. So the same {fp + fn:.0f} errors are now set
        against {tn:.0f} cracked tiles found, and not against {tp:.0f} good tiles passed. F1 falls
        from {2 * tp / (2 * tp + fp + fn):.3f} to {answer:.3f}.

        An F1 means nothing until you know which class was positive. It is usually most telling for
        the rare one.
    """,
)


def _count_cases(dice: Dice) -> Iterator[Case]:
    small = sorted(product(range(3), repeat=3), key=sum)
    large = [tuple(dice.integer(0, 60) for _ in range(3)) for _ in range(10)]
    for (tp, fp, fn), beta in product(small + large, (1, 2, 0.5)):
        if tp + fp + fn:
            yield {"tp": tp, "fp": fp, "fn": fn, "beta": beta}


def _table(tp: int, fp: int, fn: int) -> Confusion:
    return Confusion(tp=tp, fp=fp, fn=fn, tn=0)


f_beta_function = Function(
    id="05.4",
    title="F-beta from counts",
    section="Tilting it: F-beta",
    text="""
        *Write the function.* Return F-beta from three counts. At least one count is above zero, but
        `tp` may be 0, and your function must still return a number then.
    """,
    cases=_count_cases,
    answer=lambda tp, fp, fn, beta: _table(tp, fp, fn).fbeta(beta),
    slips=[
        *_f_beta_slips(
            lambda slip: lambda tp, fp, fn, beta: slip(_table(tp, fp, fn), beta), "Your function "
        ),
        Slip(
            "undefined-for-zero",
            lambda tp, fp, fn, beta: _table(tp, fp, fn).fbeta(beta) if tp else math.nan,
            "Nearly: your function fails when TP is 0. Precision and recall lead to 0/0 there, "
            "but the formula in counts does not.",
        ),
        Slip(
            "factor-left-out",
            lambda tp, fp, fn, beta: (1 + beta**2) * tp / (tp + beta**2 * fn + fp),
            "Your function has the factor 1 + beta² above the line only. TP carries it below too.",
        ),
        Slip(
            "factor-left-out",
            lambda tp, fp, fn, beta: _table(tp, fp, fn).fbeta(beta) / (1 + beta**2),
            "Your function lacks the factor 1 + beta² on top.",
        ),
    ],
    hints=[
        "Going through precision and recall divides by zero when TP is 0. Stay with counts.",
        "F1 is 2 TP / (2 TP + FN + FP). In F-beta's denominator, FN is multiplied by beta², "
        "and FP by 1.",
        "Each 2 in F1 is the sum of those two multipliers.",
    ],
    working="""
        def f_beta(tp, fp, fn, beta):
            miss_weight = beta**2
            hits = (1 + miss_weight) * tp
            return hits / (hits + miss_weight * fn + fp)
    """,
    explanation="""
        Put `tp / (tp + fp)` and `tp / (tp + fn)` into the weighted harmonic mean, and the shared
        numerator comes out, leaving this formula. In its denominator, one miss counts as beta²
        false alarms. That is not a price: a case that is missed is also taken away from TP.

        It is also safer. A model that flags nothing has no precision, so a formula that starts from
        precision breaks. This one gives 0, as a model that found nothing deserves.
    """,
)


def _margins(d: Given) -> int:
    return int((d.tp + d.fp) * (d.tp + d.fn) * (d.tn + d.fp) * (d.tn + d.fn))


mcc = Calculation(
    id="05.5",
    title="All four cells",
    section="What F1 cannot see",
    text="""
        *On paper.* A model predicts which students will pass a driving test. It said "pass" for
        {tp} who passed and {fp} who failed. It said "fail" for {fn} who passed and {tn} who failed.

        What is its Matthews correlation coefficient (MCC)?
    """,
    draw=lambda dice: Given(
        tp=dice.integer(60, 80),
        fn=dice.integer(3, 9),
        fp=dice.integer(10, 18),
        tn=dice.integer(4, 9),
    ),
    answer=lambda d: counts_of(d).mcc,
    slips=[
        Slip(
            "root-missing",
            lambda d: (d.tp * d.tn - d.fp * d.fn) / _margins(d),
            "lacks the square root in the denominator.",
        ),
        Slip(
            "errors-added",
            lambda d: (d.tp * d.tn + d.fp * d.fn) / math.sqrt(_margins(d)),
            "adds the product of the errors. They should pull the measure down.",
        ),
        Slip(
            "informedness-for-mcc",
            lambda d: counts_of(d).recall - counts_of(d).fpr,
            "is TPR - FPR. Its numerator is right, but MCC's denominator uses all four totals.",
        ),
    ],
    share=False,
    more_slips=[
        Slip("accuracy-for-the-measure", lambda d: counts_of(d).accuracy, "is the accuracy."),
        Slip(
            "f1-for-mcc",
            lambda d: counts_of(d).f1,
            "is F1, which leaves out one of the four cells.",
        ),
        Slip(
            "errors-left-out",
            lambda d: d.tp * d.tn / math.sqrt(_margins(d)),
            "leaves the product of the errors out of the numerator.",
        ),
        Slip(
            "wrong-cell",
            lambda d: (
                (d.tp * d.fn - d.fp * d.tn)
                / math.sqrt((d.tp + d.fp) * (d.tp + d.tn) * (d.fn + d.fp) * (d.tn + d.fn))
            ),
            'has FN and TN swapped. A false negative was told "fail", and passed.',
        ),
    ],
    hints=[
        "The numerator sets the two right cells against the two wrong ones: TP × TN - FP × FN.",
        "The denominator is the square root of the product of both row and both column totals.",
    ],
    working="""
        totals = (tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)
        answer = (tp * tn - fp * fn) / np.sqrt(totals)
    """,
    explanation="""
        The numerator is {tp * tn:.0f} − {fp * fn:.0f}. It would be 0 if the predictions had nothing
        to do with the results. The denominator, {np.sqrt(totals):.1f}, scales the measure so that a
        perfect model gets 1. The MCC is {answer:.3f}: some skill, but far from perfect.

        With "pass" as the positive class, F1 is {2 * tp / (2 * tp + fp + fn):.3f}, mainly because
        most students pass. MCC cannot be flattered in that way. Swap the classes in its formula,
        and nothing changes.
    """,
)


def _entropy(*counts: float) -> float:
    return -sum(n / sum(counts) * math.log2(n / sum(counts)) for n in counts)


information = Calculation(
    id="05.6",
    title="What is a forecast worth?",
    section="What F1 cannot see",
    text="""
        *On paper, with a calculator.* A forecaster said "rain" on {tp} days when it rained and on
        {fp} dry days. She said "dry" on {fn} days when it rained and on {tn} dry days.

        What is the mutual information between her forecast and the weather, in bits?
    """,
    draw=lambda dice: Given(
        tp=dice.integer(20, 35),
        fn=dice.integer(5, 12),
        fp=dice.integer(6, 15),
        tn=dice.integer(45, 65),
    ),
    answer=lambda d: counts_of(d).mutual_information,
    slips=[
        Slip(
            "natural-logarithm",
            lambda d: counts_of(d).mutual_information * math.log(2),
            "comes from natural logarithms. Bits need base 2.",
        ),
        Slip(
            "base-ten",
            lambda d: counts_of(d).mutual_information * math.log10(2),
            "comes from logarithms to base 10. Bits need base 2.",
        ),
        Slip(
            "entropy-for-information",
            lambda d: _entropy(d.tp + d.fn, d.fp + d.tn),
            "is all the uncertainty about the weather, which only a perfect forecast removes.",
        ),
        Slip(
            "left-for-removed",
            lambda d: _entropy(d.tp + d.fn, d.fp + d.tn) - counts_of(d).mutual_information,
            "is the uncertainty that is left after the forecast. You want the part it removes.",
        ),
    ],
    share=False,
    more_slips=[
        Slip(
            "groups-unweighted",
            lambda d: (
                _entropy(d.tp + d.fn, d.fp + d.tn)
                - (_entropy(d.tp, d.fp) + _entropy(d.fn, d.tn)) / 2
            ),
            "gives her two forecasts equal weight. She does not make them equally often.",
        ),
        Slip(
            "entropy-for-information",
            lambda d: _entropy(d.tp + d.fp, d.fn + d.tn),
            "is the entropy of the forecast alone.",
        ),
        Slip(
            "entropy-for-information",
            lambda d: _entropy(d.tp, d.fp, d.fn, d.tn),
            "is the entropy of the four cells, not what forecast and weather share.",
        ),
    ],
    hints=[
        "Divide the counts by their total, and add up each row and each column.",
        "A forecast that knew nothing would put row share × column share in each cell.",
        "Add up share × log2(share / that product) over the four cells.",
    ],
    working="""
        joint = np.array([[tp, fn], [fp, tn]])
        joint = joint / joint.sum()
        if_unrelated = np.outer(joint.sum(axis=1), joint.sum(axis=0))
        answer = np.sum(joint * np.log2(joint / if_unrelated))
    """,
    explanation="""
        Compare each cell with what it would hold if forecast and weather were unrelated. A forecast
        of rain met real rain on {joint[0, 0]:.1%} of the days, where chance would give
        {if_unrelated[0, 0]:.1%}. Take the logarithm of that ratio for each cell, weight it by the
        cell's share, and add: {answer:.3f} bits.

        A perfect forecast of these days would carry {-np.sum(joint.sum(axis=1) *
        np.log2(joint.sum(axis=1))):.3f} bits. A forecaster who always said the opposite of ours
        would score exactly what she does: the measure asks how much you can learn from a forecast,
        not whether it is right.
    """,
)

deliveries = Choice(
    id="05.7",
    title="An impressive F1",
    section="What F1 cannot see",
    text="""
        *Find the flaw.* A courier's model predicts whether a parcel will arrive on time, so that
        customers can be warned of delays. 88% of parcels do arrive on time, and that is the
        positive class. The report says: "We know that accuracy misleads when classes are unequal,
        so we used F1. The model scores 0.93, which shows that it works."

        What is wrong?
    """,
    answer="c",
    options={
        "a": Option(
            "The arithmetic mean of precision and recall is the fairer summary.",
            "The arithmetic mean is never below the harmonic mean, so it would flatter the model "
            "even more. What would a model with no skill score here?",
        ),
        "b": Option(
            "With one class so common, F-beta needs a beta above 1.",
            "A larger beta rewards recall, and a model can have perfect recall without any skill. "
            "What would such a model score here?",
        ),
        "c": Option(
            "A model with no skill at all could score as much.",
            'Always saying "on time" has precision 0.88 and recall 1, so its F1 is 0.936. F1 suits '
            "a rare class of interest: make late the positive class, or report MCC.",
        ),
        "d": Option(
            "F1 leaves out the true negatives, so it understates how good the model is.",
            "F1 does leave out the true negatives, but that can flatter a model as easily as wrong "
            "it. Work out the F1 of a model that never warns of anything.",
        ),
    },
    hints=[
        "Every score needs a baseline. What is the laziest model here?",
        'Work out the precision, recall and F1 of always answering "on time".',
    ],
    explanation="""
        Answer "on time" for every parcel. Recall is 1, precision is 0.88, and F1 is
        {mk.harmonic_mean(0.88, 1):.3f}. That beats the report's model, without warning a single
        customer. So the flaw is (c). F1 helps when the positive class is the rare one that you are
        hunting for, and here that is *late*.

        The arithmetic mean (a) would give the lazy model {mk.arithmetic_mean(0.88, 1):.2f}, and a
        beta of two (b) would give it {mk.f_beta(0.88, 1, 2):.2f}. F1 does leave out the true
        negatives (d), but here they are the delays that were foreseen, and the lazy model is let
        off for having none.
    """,
)


def _draw_proteins(dice: Dice) -> Given:
    proteins = scored_rows(dice, "yeast", "logistic", "validation")
    short = (proteins.score >= dice.hundredths(40, 55)).astype(int)
    long = (proteins.score >= dice.hundredths(5, 10)).astype(int)
    lists = table_of(label=proteins.label, short=short, long=long)
    return Given(proteins=lists, beta=dice.integer(2, 3))


def _both_lists(measure: Callable[[Confusion, float], float]) -> Callable[[Given], list[float]]:
    return lambda d: [
        measure(confusion(d.proteins.label, d.proteins[name]), d.beta) for name in ("short", "long")
    ]


shortlist = Decision(
    id="05.8",
    title="Which list goes to the lab?",
    section="On real data",
    text="""
        *Decide, on real data.* A biologist is looking for the few yeast proteins that end up
        outside the cell (`label` is 1). A model offers two lists of candidates to test, and the
        columns `short` and `long` are 1 for the proteins on each. She would rather run some wasted
        experiments than overlook a protein, and settles on F-beta with beta = {beta}.

        What does each list score? Answer with a pair: `(short, long)`.

        Then give your reason: which list should she take, what does it mean in experiments and
        discoveries, and how much does the choice owe to her beta?
    """,
    data_name="lab",
    draw=_draw_proteins,
    answer=_both_lists(Confusion.fbeta),
    slips=_f_beta_slips(_both_lists),
    hints=[
        '`mk.confusion(lab.proteins["label"], lab.proteins["short"])` counts one list.',
        "Call `.fbeta(lab.beta)` on each table, or pass its counts to your own function.",
    ],
    working="""
        short = mk.confusion(lab.proteins["label"], lab.proteins["short"])
        long = mk.confusion(lab.proteins["label"], lab.proteins["long"])
        answer = (short.fbeta(lab.beta), long.fbeta(lab.beta))
    """,
    explanation="""
        {if answer[1] > answer[0]}Take the long list, which scores {answer[1]:.2f} against
        {answer[0]:.2f}.{else}By her measure, take the short list, which scores {answer[0]:.2f}
        against {answer[1]:.2f}.{end} The long list finds {long.tp} of the {long.tp + long.fn}
        proteins in {long.tp + long.fp} experiments, where the short list finds {short.tp} in
        {short.tp + short.fp}. {if (short.f1 > long.f1) != (answer[0] > answer[1])}The choice does
        rest on her beta:{else}Here a beta of 1 would not reverse the choice:{end} F1 gives the
        short list {short.f1:.2f} and the long one {long.f1:.2f}. Either way, beta has to come from
        her priorities, before anyone looks at the scores.
    """,
    rubric=[
        "Chooses the list with the higher F-beta, or argues from the lab's budget why not.",
        "Translates the scores into proteins found and experiments run.",
        "Tries another beta, such as F1, and says whether the choice changes.",
    ],
)

NOTEBOOK = "05_harmonic_mean"
TITLE = "The harmonic mean"
EXERCISES = [wake_word, recalls, swapped, f_beta_function, mcc, information, deliveries, shortlist]
