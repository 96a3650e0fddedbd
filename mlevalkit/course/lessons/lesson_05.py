"""Exercises on the harmonic mean, F-beta, MCC and mutual information."""

import math
from collections.abc import Callable, Iterator
from itertools import product

from mlevalkit.course.dice import Dice
from mlevalkit.course.exercise import Calculation, Choice, Decision, Function, Given, Mistake
from mlevalkit.course.lessons.shared import Case, counts_of, scored_rows
from mlevalkit.measures.binary import Confusion, confusion

wake_word = Calculation(
    id="05.1",
    draw=lambda dice: Given(precision=dice.hundredths(85, 98), recall=dice.hundredths(15, 40)),
    answer=lambda d: 2 / (1 / d.precision + 1 / d.recall),
    mistakes=[
        Mistake(
            lambda d: (d.precision + d.recall) / 2,
            "is the arithmetic mean, which lets a high precision hide a low recall.",
        ),
        Mistake(
            lambda d: math.sqrt(d.precision * d.recall),
            "is the geometric mean. F1 is the mean that averages the reciprocals.",
        ),
        Mistake(
            lambda d: 1 / (1 / d.precision + 1 / d.recall),
            "is below both numbers, so it is no mean of them. You added the reciprocals, but did "
            "not average them.",
        ),
    ],
    hints=[
        "F1 is the harmonic mean of precision and recall.",
        "Turn both upside down, take the ordinary mean, and turn the result upside down.",
    ],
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
F_BETA_SLIPS: list[tuple[Callable[[Confusion, float], float], str]] = [
    (
        lambda counts, beta: counts.fbeta(math.sqrt(beta)),
        "uses beta where the formula has beta squared.",
    ),
    (
        lambda counts, beta: counts.fbeta(1 / beta),
        "puts the extra weight on the wrong side. A beta above 1 makes misses count for more.",
    ),
    (lambda counts, beta: counts.f1, "ignores beta, and weighs both errors alike, as F1 does."),
    (
        _weighted_arithmetic_mean,
        "takes a weighted arithmetic mean. Average the reciprocals of precision and recall.",
    ),
]


def _f_beta_mistakes(
    apply: Callable[[Callable[[Confusion, float], float]], Callable[..., object]], opening: str = ""
) -> list[Mistake]:
    return [Mistake(apply(slip), opening + message) for slip, message in F_BETA_SLIPS]


recalls = Calculation(
    id="05.2",
    draw=lambda dice: Given(**vars(_draw_table(dice)), beta=dice.integer(2, 3)),
    answer=lambda d: counts_of(d).fbeta(d.beta),
    mistakes=_f_beta_mistakes(lambda slip: lambda d: slip(counts_of(d), d.beta)),
    hints=[
        "F-beta is a harmonic mean with weight alpha = 1 / (1 + beta²) on precision.",
        "In counts, it is (1 + beta²) TP divided by (1 + beta²) TP + beta² FN + FP.",
    ],
)

swapped = Calculation(
    id="05.3",
    draw=lambda dice: Given(
        tp=dice.integer(800, 900),
        fn=dice.integer(10, 30),
        fp=dice.integer(50, 90),
        tn=dice.integer(15, 40),
    ),
    answer=lambda d: counts_of(d).swapped().f1,
    mistakes=[
        Mistake(
            lambda d: counts_of(d).f1,
            "is the F1 with good tiles as the positives. Unlike accuracy, F1 changes when the "
            "classes swap.",
        ),
        Mistake(
            lambda d: 1 - counts_of(d).f1,
            "is 1 minus the old F1. The two need not add up to 1: each leaves out a different "
            "cell.",
        ),
        Mistake(
            lambda d: (counts_of(d).npv + counts_of(d).specificity) / 2,
            "is the arithmetic mean of the new precision and recall. F1 is another mean.",
        ),
        Mistake(lambda d: counts_of(d).specificity, "is the new recall alone."),
    ],
    hints=[
        "Relabel the four counts. Which are the true positives now?",
        "F1 = 2 TP / (2 TP + FP + FN), with the new labels.",
    ],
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
    cases=_count_cases,
    answer=lambda tp, fp, fn, beta: _table(tp, fp, fn).fbeta(beta),
    mistakes=[
        *_f_beta_mistakes(
            lambda slip: lambda tp, fp, fn, beta: slip(_table(tp, fp, fn), beta), "Your function "
        ),
        Mistake(
            lambda tp, fp, fn, beta: _table(tp, fp, fn).fbeta(beta) if tp else math.nan,
            "Nearly: your function fails when TP is 0. Precision and recall lead to 0/0 there, "
            "but the formula in counts does not.",
        ),
    ],
    hints=[
        "Going through precision and recall divides by zero when TP is 0. Stay with counts.",
        "F1 is 2 TP / (2 TP + FN + FP). In F-beta, each FN weighs beta² times as much as an FP.",
        "The 2 in F1 is the sum of the two weights.",
    ],
)


def _margins(d: Given) -> int:
    return int((d.tp + d.fp) * (d.tp + d.fn) * (d.tn + d.fp) * (d.tn + d.fn))


mcc = Calculation(
    id="05.5",
    draw=lambda dice: Given(
        tp=dice.integer(60, 80),
        fn=dice.integer(3, 9),
        fp=dice.integer(10, 18),
        tn=dice.integer(4, 9),
    ),
    answer=lambda d: counts_of(d).mcc,
    mistakes=[
        Mistake(
            lambda d: (d.tp * d.tn - d.fp * d.fn) / _margins(d),
            "lacks the square root in the denominator.",
        ),
        Mistake(
            lambda d: (d.tp * d.tn + d.fp * d.fn) / math.sqrt(_margins(d)),
            "adds the product of the errors. They should pull the measure down.",
        ),
        Mistake(
            lambda d: counts_of(d).recall - counts_of(d).fpr,
            "is TPR - FPR. Its numerator is right, but MCC's denominator uses all four totals.",
        ),
    ],
    share=False,
    hints=[
        "The numerator sets the two right cells against the two wrong ones: TP × TN - FP × FN.",
        "The denominator is the square root of the product of both row and both column totals.",
    ],
)


def _entropy(*counts: float) -> float:
    return -sum(n / sum(counts) * math.log2(n / sum(counts)) for n in counts)


information = Calculation(
    id="05.6",
    draw=lambda dice: Given(
        tp=dice.integer(20, 35),
        fn=dice.integer(5, 12),
        fp=dice.integer(6, 15),
        tn=dice.integer(45, 65),
    ),
    answer=lambda d: counts_of(d).mutual_information,
    mistakes=[
        Mistake(
            lambda d: counts_of(d).mutual_information * math.log(2),
            "comes from natural logarithms. Bits need base 2.",
        ),
        Mistake(
            lambda d: counts_of(d).mutual_information * math.log10(2),
            "comes from logarithms to base 10. Bits need base 2.",
        ),
        Mistake(
            lambda d: _entropy(d.tp + d.fn, d.fp + d.tn),
            "is all the uncertainty about the weather, which only a perfect forecast removes.",
        ),
        Mistake(
            lambda d: _entropy(d.tp + d.fn, d.fp + d.tn) - counts_of(d).mutual_information,
            "is the uncertainty that is left after the forecast. You want the part it removes.",
        ),
    ],
    share=False,
    hints=[
        "Divide the counts by their total, and add up each row and each column.",
        "A forecast that knew nothing would put row share × column share in each cell.",
        "Add up share × log2(share / that product) over the four cells.",
    ],
)

deliveries = Choice(
    id="05.7",
    answer="c",
    options={
        "a": "The arithmetic mean is never below the harmonic mean, so it would flatter the "
        "model even more. What would a model with no skill score here?",
        "b": "A larger beta rewards recall, and a model can have perfect recall without any "
        "skill. What would such a model score here?",
        "c": 'Always saying "on time" has precision 0.88 and recall 1, so its F1 is 0.936. F1 '
        "suits a rare class of interest: make late the positive class, or report MCC.",
        "d": "F1 does leave out the true negatives, but that can flatter a model as easily as "
        "wrong it. Work out the F1 of a model that never warns of anything.",
    },
    hints=[
        "Every score needs a baseline. What is the laziest model here?",
        'Work out the precision, recall and F1 of always answering "on time".',
    ],
)


def _draw_proteins(dice: Dice) -> Given:
    proteins = scored_rows(dice, "yeast", "logistic", "validation")
    proteins["short"] = (proteins.score >= dice.hundredths(40, 55)).astype(int)
    proteins["long"] = (proteins.score >= dice.hundredths(5, 10)).astype(int)
    return Given(proteins=proteins.drop(columns="score"), beta=dice.integer(2, 3))


def _both_lists(measure: Callable[[Confusion, float], float]) -> Callable[[Given], list[float]]:
    return lambda d: [
        measure(confusion(d.proteins.label, d.proteins[name]), d.beta) for name in ("short", "long")
    ]


shortlist = Decision(
    id="05.8",
    draw=_draw_proteins,
    answer=_both_lists(Confusion.fbeta),
    mistakes=_f_beta_mistakes(_both_lists),
    hints=[
        'mk.confusion(proteins["label"], proteins["short"]) counts the four cells for one list.',
        "Call .fbeta(beta) on each table, or pass its counts to your own function.",
    ],
)

EXERCISES = [wake_word, recalls, swapped, f_beta_function, mcc, information, deliveries, shortlist]
