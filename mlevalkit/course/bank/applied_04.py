"""Reading a precision-recall curve, and choosing between the two curves."""

from mlevalkit.course.bank.charts import Chart
from mlevalkit.course.bank.dice import Dice
from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import Calculation, Choice, Option, Slip


def _draw_archive(dice: Dice) -> Given:
    recalls = [0.2, 0.4, 0.6, 0.8]
    precisions = [0.8, dice.pick([0.6, 0.4]), dice.pick([0.3, 0.2]), 0.1]
    points = list(zip(recalls, precisions, strict=True))
    chart = Chart("Recall", "Precision", {"The search": points}, joined=False)
    return Given(chart=chart, relevant=dice.integer(60, 600, 60), recall=dice.pick(recalls[1:]))


def _precision(d: Given) -> float:
    return float(dict(d.chart.lines["The search"])[d.recall])


archive = Calculation(
    id="04.8",
    title="The price of the next page",
    section="The precision-recall curve",
    text="""
        *Read the chart.* An archive holds {relevant} letters that a historian wants. The chart
        shows four settings of a search, and every marked point lies on the grid.

        She wants to find {recall:.0%} of those letters. How many *other* letters must she read?
    """,
    data_name="search",
    draw=_draw_archive,
    answer=lambda d: d.recall * d.relevant * (1 / _precision(d) - 1),
    slips=[
        Slip(
            "flagged-for-false-alarms",
            lambda d: d.recall * d.relevant / _precision(d),
            "is all that she reads, the letters that she wants too.",
        ),
        Slip(
            "false-share-of-true",
            lambda d: d.recall * d.relevant * (1 - _precision(d)),
            "takes the unwanted letters as a share of those found. They are that share of all "
            "that she reads.",
        ),
        Slip(
            "every-positive-caught",
            lambda d: d.relevant * (1 / _precision(d) - 1),
            "supposes that she finds every letter that she wants.",
        ),
    ],
    tolerance=0,
    share=False,
    hints=[
        "How many wanted letters does she find? Read the precision at that recall.",
        "Those letters are that share of everything that she reads.",
    ],
    working="""
        precision = dict(points["The search"])[recall]
        found = round(recall * relevant)
        answer = round(found / precision) - found
    """,
    explanation="""
        At a recall of {recall:.1f} the precision is {precision:.1f}. So the {found} letters that
        she finds are {precision:.0%} of the {found + answer} that she reads, and {answer} are
        unwanted.

        The size of the archive was never needed. A PR curve speaks of the pile on her desk.
    """,
)

two_sites = Choice(
    id="04.9",
    title="Two harbours",
    section="Which curve?",
    text="""
        *Choose the measure.* Two harbours use one model to find smuggled goods in X-ray pictures,
        each with its own scanner. Smuggling is ten times as common at the first. You are asked:
        does the model tell the two kinds of container apart as well on the second scanner?

        Which figures should you set side by side?
    """,
    answer="a",
    options={
        "a": Option(
            "The AUROC, or the whole ROC curve, at each harbour.",
            "Both of its rates are taken within one class, so the prevalence drops out.",
        ),
        "b": Option(
            "The average precision at each harbour.",
            "That would be lower at the second harbour even with identical scanners.",
        ),
        "c": Option(
            "The accuracy at each harbour.",
            "Accuracy weights the two classes by their sizes, and those differ here.",
        ),
        "d": Option(
            "The precision at one threshold.",
            "The same TPR and FPR give different precisions at the two harbours. Why?",
        ),
    },
    hints=[
        "Suppose that the scanners were identical. Which figures would still differ?",
        "Which measures are made of rates within one class?",
    ],
    explanation="""
        The question is about the scanners, so the measure must not move with the prevalence. That
        is (a).

        Precision (d), average precision (b) and accuracy (c) all do. They are right for another
        question: what the officers at each harbour will meet.
    """,
)

EXERCISES = [archive, two_sites]
