"""Questions on ROC curves and the area under them."""

from typing import Any

import numpy as np

from mlevalkit.course.bank.dice import Dice
from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import Calculation, Choice, Decision, Function, Option, Slip
from mlevalkit.course.bank.real_data import scored_rows, table_of
from mlevalkit.course.bank.shared import in_listed_order, ranked_table, score_cases, tie_breakers
from mlevalkit.measures.areas import auroc
from mlevalkit.measures.binary import Confusion, confusion
from mlevalkit.measures.curves import roc
from mlevalkit.support.inputs import Array


def _draw_reviews(dice: Dice) -> Given:
    table = ranked_table(dice, dice.integer(3, 5), dice.integer(6, 8), ties=False)
    return Given(**vars(table), threshold=float(table.scores[dice.integer(3, 6)]))


def _flagged(d: Given) -> Confusion:
    return confusion(d.labels, d.scores >= d.threshold)


def _point(counts: Confusion) -> list[float]:
    return [counts.fpr, counts.recall]


reviews = Calculation(
    id="02.1",
    title="One threshold, one point",
    section="By hand",
    text="""
        *On paper.* A shop scores its product reviews, and flags a review as fake when its score is
        at or above the threshold. Below, a label of 1 means that the review really is fake.

        Which point of the ROC curve does the threshold {threshold:.2f} give? Answer with a pair:
        `(across, up)`.
    """,
    data_name="reviews",
    draw=_draw_reviews,
    answer=lambda d: _point(_flagged(d)),
    slips=[
        Slip(
            "axes-swapped",
            lambda d: _point(_flagged(d))[::-1],
            "has the two rates the wrong way round. An ROC point is (FPR, TPR): across, then up.",
        ),
        Slip(
            "strict-threshold",
            lambda d: _point(confusion(d.labels, d.scores > d.threshold)),
            "leaves out the review whose score equals the threshold. It is flagged too.",
        ),
        Slip(
            "divided-by-all",
            lambda d: [_flagged(d).fp / len(d.labels), _flagged(d).recall],
            "has an FPR that is divided by all the cases. Each rate looks at one class only.",
        ),
        Slip(
            "counts-for-rates",
            lambda d: [_flagged(d).fp, _flagged(d).tp],
            "holds counts. An ROC curve plots rates: divide each by the size of its class.",
        ),
        Slip(
            "precision-for-roc-rates",
            lambda d: [1 - _flagged(d).precision, _flagged(d).precision],
            "divides by the reviews flagged, as precision does. Both ROC rates start from the "
            "truth.",
        ),
    ],
    more_slips=[
        Slip(
            "divided-by-all",
            lambda d: [_flagged(d).fp / len(d.labels), _flagged(d).tp / len(d.labels)],
            "divides by all the cases. Each rate looks at one class only.",
        ),
        Slip(
            "specificity-for-fpr",
            lambda d: [_flagged(d).specificity, _flagged(d).recall],
            "has the specificity where the FPR should be.",
        ),
        Slip(
            "precision-for-roc-rates",
            lambda d: [_flagged(d).recall, _flagged(d).precision],
            "is a point of the precision-recall curve.",
        ),
        Slip(
            "ranking-reversed",
            lambda d: _point(confusion(d.labels, d.scores <= d.threshold)),
            "flags the low scores. A high score means fake.",
        ),
    ],
    hints=[
        "Draw a line through the table just after the score that equals the threshold.",
        "FPR is the flagged share of the genuine reviews. TPR is the flagged share of the fakes.",
    ],
    working="""
        flagged = scores >= threshold
        fake = labels == 1
        answer = (flagged[~fake].mean(), flagged[fake].mean())
    """,
    explanation="""
        The threshold flags the first {flagged.sum():.0f} reviews, including the one that sits
        exactly on it. They take in {flagged[~fake].sum():.0f} of the {(~fake).sum():.0f} genuine
        reviews, so the FPR, which runs across, is {answer[0]:.2f}. They take in
        {flagged[fake].sum():.0f} of the {fake.sum():.0f} fakes, so the TPR, which runs up, is
        {answer[1]:.2f}.

        The two rates have different denominators, and neither is the number of reviews.
    """,
)


def _corners(d: Given) -> tuple[Array, Array]:
    return np.array([0, d.strict_fpr, d.loose_fpr, 1]), np.array([0, d.strict_tpr, d.loose_tpr, 1])


def _area(d: Given, heights: slice) -> float:
    fpr, tpr = _corners(d)
    return float(np.diff(fpr) @ tpr[heights])


LEFT, RIGHT = slice(None, -1), slice(1, None)

traffic_light = Calculation(
    id="02.2",
    title="Red, amber, green",
    section="The area",
    text="""
        *On paper.* A triage tool marks each patient red, amber or green. Treating only red as
        urgent gives a TPR of {strict_tpr:.2f} and an FPR of {strict_fpr:.2f}. Treating red and
        amber as urgent gives a TPR of {loose_tpr:.2f} and an FPR of {loose_fpr:.2f}.

        Sketch the ROC curve. What is the area under it?
    """,
    draw=lambda dice: Given(
        strict_fpr=dice.hundredths(5, 20, 5),
        strict_tpr=dice.hundredths(40, 65, 5),
        loose_fpr=dice.hundredths(30, 50, 5),
        loose_tpr=dice.hundredths(80, 95, 5),
    ),
    answer=lambda d: (_area(d, LEFT) + _area(d, RIGHT)) / 2,
    slips=[
        Slip(
            "ties-count-nothing",
            lambda d: _area(d, LEFT),
            "is the area under a staircase below the curve. Patients who share a colour are "
            "tied, so each step is a diagonal.",
        ),
        Slip(
            "ties-count-whole",
            lambda d: _area(d, RIGHT),
            "is the area under a staircase above the curve, as if the urgent patients came first "
            "within each colour. Tied cases make a diagonal.",
        ),
        Slip(
            "last-point-missing",
            lambda d: np.trapezoid(_corners(d)[1][:3], _corners(d)[0][:3]),
            "stops at the second point. There is one more threshold: the one that flags everyone.",
        ),
    ],
    more_slips=[
        Slip(
            "first-point-missing",
            lambda d: np.trapezoid(_corners(d)[1][1:], _corners(d)[0][1:]),
            "leaves out the first strip. The curve starts where nobody is flagged.",
        ),
        Slip(
            "both-ends-missing",
            lambda d: np.trapezoid(_corners(d)[1][1:3], _corners(d)[0][1:3]),
            "is the strip between the two points only. The curve runs from (0, 0) to (1, 1).",
        ),
        Slip(
            "heights-averaged",
            lambda d: (d.strict_tpr + d.loose_tpr) / 2,
            "averages the two heights, with no thought for the widths.",
        ),
    ],
    hints=[
        "Sketch the curve. It has four points, and the question gives the middle two.",
        "Cut the area into three strips. Each is its width times the mean of its two heights.",
    ],
    working="""
        fpr = np.array([0, strict_fpr, loose_fpr, 1])
        tpr = np.array([0, strict_tpr, loose_tpr, 1])
        strips = (fpr[1:] - fpr[:-1]) * (tpr[1:] + tpr[:-1]) / 2
        answer = strips.sum()
    """,
    explanation="""
        Three colours are three distinct scores. With "flag nobody" at the start, the curve has four
        points, and it ends at (1, 1), where even green counts as urgent. All the patients of one
        colour are tied, so the curve crosses each colour in a straight line.

        Each strip is its width times its mean height: {strips[0]:.4f} for red, {strips[1]:.4f} for
        amber and {strips[2]:.4f} for green. Together they make {answer:.3f}. A model needs no
        probabilities to have an ROC curve: any ordering will do.
    """,
)


def _share_of_pairs(labels: Any, scores: Any, tie: float) -> float:
    labels, scores = np.asarray(labels), np.asarray(scores)
    gaps = np.subtract.outer(scores[labels == 1], scores[labels == 0])
    return float(np.mean(gaps > 0) + tie * np.mean(gaps == 0))


pairs = Calculation(
    id="02.3",
    title="Count the pairs",
    section="Ties, and classes of unequal size",
    text="""
        *On paper.* A telescope's software scores faint blips, and a label of 1 marks a real signal.
        Some scores are tied. Find the AUROC without drawing the curve, by counting pairs.
    """,
    data_name="blips",
    draw=lambda dice: ranked_table(dice, dice.integer(3, 4), dice.integer(5, 7), ties=True),
    usable=lambda d: auroc(d.labels, d.scores) > 0.6,
    answer=lambda d: auroc(d.labels, d.scores),
    slips=[
        Slip(
            "ties-count-nothing",
            lambda d: _share_of_pairs(d.labels, d.scores, tie=0),
            "gives a tied pair nothing. The model has not got such a pair wrong, nor right.",
        ),
        Slip(
            "ties-count-whole",
            lambda d: _share_of_pairs(d.labels, d.scores, tie=1),
            "counts a tied pair as correctly ordered. The model has not ordered it at all.",
        ),
        Slip(
            "ties-split",
            lambda d: auroc(d.labels, in_listed_order(d.scores)),
            "splits the ties in the order in which they happen to be listed. No threshold can "
            "separate equal scores.",
        ),
        Slip(
            "ranking-reversed",
            lambda d: auroc(d.labels, -d.scores),
            "is the share of pairs in the wrong order. A high score should mean a real signal.",
        ),
    ],
    more_slips=[
        Slip(
            "ranking-reversed",
            lambda d: _share_of_pairs(d.labels, -d.scores, tie=0),
            "counts the pairs in which the false blip scores higher, and gives ties nothing.",
        ),
        Slip(
            "ties-dropped",
            lambda d: (
                1
                / (
                    1
                    + _share_of_pairs(d.labels, -d.scores, 0)
                    / _share_of_pairs(d.labels, d.scores, 0)
                )
            ),
            "leaves the tied pairs out altogether. They are pairs too, and count half.",
        ),
        Slip(
            "all-pairs",
            lambda d: (
                auroc(d.labels, d.scores) * d.labels.var() * 2 * len(d.labels) / (len(d.labels) - 1)
            ),
            "divides by every pair of blips. Only pairs of one real and one false blip count.",
        ),
    ],
    hints=[
        "Every pair has one positive and one negative. How many pairs are there?",
        "For each positive, count the negatives with a lower score, and add a half for each "
        "negative with the same score.",
    ],
    working="""
        real, noise = scores[labels == 1], scores[labels == 0]
        wins = sum((score > noise).sum() for score in real)
        ties = sum((score == noise).sum() for score in real)
        answer = (wins + ties / 2) / (len(real) * len(noise))
    """,
    explanation="""
        {len(real):.0f} real signals and {len(noise):.0f} false ones make
        {len(real) * len(noise):.0f} pairs. The real signal scores higher in {wins:.0f} of them, and
        {ties:.0f} are tied. A tie counts half, because breaking it with a coin would be right half
        of the time. So the AUROC is {answer:.3f}.

        If you walked down the table one column at a time, you let the order of the listing break
        the ties. That gives {mk.auroc(labels, -np.arange(len(labels))):.3f} here, and could give
        something else after a shuffle that changes nothing about the model.
    """,
)

area_function = Function(
    id="02.4",
    title="AUROC from its meaning",
    section="The area",
    text="""
        *Write the function.* Return the AUROC. Both classes are always present. The scores come in
        any order, and may be tied or negative.
    """,
    cases=score_cases,
    answer=auroc,
    slips=[
        Slip(
            "ties-count-nothing",
            lambda labels, scores: _share_of_pairs(labels, scores, tie=0),
            "Your function gives a tied pair nothing. What is a tie worth?",
        ),
        Slip(
            "ties-count-whole",
            lambda labels, scores: _share_of_pairs(labels, scores, tie=1),
            "Your function counts a tied pair as correctly ordered. What is a tie worth?",
        ),
        Slip(
            "ties-split",
            lambda labels, scores: auroc(labels, in_listed_order(scores)),
            "Your function splits ties by the order of the rows, so shuffling them would change "
            "its result.",
        ),
        Slip(
            "ranking-reversed",
            lambda labels, scores: auroc(labels, -scores),
            "Your function counts the pairs in which the negative has the higher score.",
        ),
        *tie_breakers(
            auroc, "Your function breaks ties one way or another, where each should count half."
        ),
        Slip(
            "labels-for-scores",
            lambda labels, scores: auroc(labels, scores >= 0.5),
            "Your function cuts the scores at 0.5. AUROC uses their whole order.",
        ),
        Slip(
            "all-pairs",
            lambda labels, scores: auroc(labels, scores) * labels.var(),
            "Your function divides by the square of the number of cases. Count only pairs of a "
            "positive and a negative.",
        ),
        Slip(
            "counts-for-rates",
            lambda labels, scores: auroc(labels, scores) * labels.sum() * (1 - labels).sum(),
            "Your function counts the pairs in order. Divide by the number of pairs.",
        ),
    ],
    hints=[
        "`scores[labels == 1]` holds the positives' scores.",
        "Use one loop inside another, and add 1, 0.5 or 0 for each pair.",
    ],
    working="""
        def area_under_roc(labels, scores):
            positives, negatives = scores[labels == 1], scores[labels == 0]
            credit = 0
            for positive in positives:
                credit += np.sum(positive > negatives) + np.sum(positive == negatives) / 2
            return credit / (len(positives) * len(negatives))
    """,
    explanation="""
        The function only ever *compares* scores. It never adds or multiplies them, so any rescaling
        that keeps their order keeps the AUROC.

        It looks at every pair, which is slow for a large test set. Libraries sort the scores first
        and get the same number much sooner.
    """,
)


def _points(labels: Array, scores: Array) -> Array:
    curve = roc(labels, scores)
    return np.column_stack([curve.fpr, curve.tpr])


curve_function = Function(
    id="02.5",
    title="The whole curve",
    section="Ties, and classes of unequal size",
    text="""
        *Write the function.* Return the ROC curve as a list of `(fpr, tpr)` pairs. Start with the
        point where nobody is flagged. Then give one point for each distinct score, from the highest
        to the lowest, with no short cuts.
    """,
    cases=score_cases,
    answer=_points,
    slips=[
        Slip(
            "ties-split",
            lambda labels, scores: _points(labels, in_listed_order(scores)),
            "Your function splits ties: it makes a point for each case, not for each distinct "
            "score. No threshold can separate equal scores.",
        ),
        Slip(
            "first-point-missing",
            lambda labels, scores: _points(labels, scores)[1:],
            "Your curve lacks its first point, where nobody is flagged.",
        ),
        Slip(
            "axes-swapped",
            lambda labels, scores: _points(labels, scores)[:, ::-1],
            "Your points are (TPR, FPR). The false positive rate comes first.",
        ),
        Slip(
            "divided-by-all",
            lambda labels, scores: _points(labels, scores) * [np.mean(labels == 0), 1],
            "Your FPR is divided by all the cases, so the curve never reaches (1, 1).",
        ),
        Slip(
            "strict-threshold",
            lambda labels, scores: np.vstack([[0, 0], _points(labels, scores)[:-1]]),
            "Your function flags scores above the threshold only. A score equal to it is flagged "
            "too.",
        ),
        *tie_breakers(
            _points, "Your function steps through tied scores row by row. They make one point."
        ),
        Slip(
            "order-reversed",
            lambda labels, scores: np.vstack([[0, 0], _points(labels, scores)[:0:-1]]),
            "Your thresholds run from low to high. Start with the highest.",
        ),
        Slip(
            "counts-for-rates",
            lambda labels, scores: _points(labels, scores) * np.bincount(labels),
            "Your points hold counts. Divide each by the size of its class.",
        ),
        Slip(
            "tied-points-repeated",
            lambda labels, scores: np.repeat(
                _points(labels, scores), [1, *np.unique(-scores, return_counts=True)[1]], 0
            ),
            "Your function repeats a point for each case that shares its score. Use each distinct "
            "score once.",
        ),
    ],
    hints=[
        "`sorted(set(scores), reverse=True)` gives the thresholds.",
        "Start a list with (0, 0). For each threshold t, flag the cases with `scores >= t`.",
        "`(scores >= t)[labels == 0].mean()` is the flagged share of the negatives.",
    ],
    working="""
        def roc_points(labels, scores):
            points = [(0, 0)]
            for threshold in sorted(set(scores), reverse=True):
                is_flagged = scores >= threshold
                points.append((is_flagged[labels == 0].mean(), is_flagged[labels == 1].mean()))
            return points
    """,
    explanation="""
        Loop over *thresholds*, not over cases, and ties look after themselves: `set` keeps one copy
        of each score, and `>=` flags all the cases that share it at once. A loop over cases would
        add points that no threshold can reach.

        The last threshold is the lowest score. It flags everyone, so the curve ends at (1, 1) with
        no special code.
    """,
)

hard_labels = Choice(
    id="02.6",
    title="An easy win",
    section="The usual mistake",
    text="""
        *Find the flaw.* A colleague compares two models on the same test set, in which one case in
        five is positive.

        ```python
        roc_auc_score(y_test, model_a.predict(X_test))  # 0.78
        roc_auc_score(y_test, model_b.predict_proba(X_test)[:, 1])  # 0.86
        ```

        Model A has no `predict_proba`, only `predict` and `decision_function`. The colleague
        concludes that B ranks the cases better. What is wrong?
    """,
    answer="b",
    options={
        "a": Option(
            "AUROC needs probabilities, so a model like A cannot be given one.",
            "AUROC depends only on the order of the scores, so any scale will do. Look at what is "
            "passed as the score for each model.",
        ),
        "b": Option(
            "A's figure does not measure how well A ranks the cases.",
            "predict returns 0 or 1, so A's curve has one corner, and its ranking within each "
            "group is thrown away. Pass A's decision_function, and compare again.",
        ),
        "c": Option(
            "Sharing one test set ties the two figures together, which is unfair.",
            "One test set for both models is what makes a comparison fair. What differs between "
            "the two lines of code?",
        ),
        "d": Option(
            "Unequal classes distort the AUROC.",
            "Each axis of an ROC curve is a rate within one class, so the classes need not be the "
            "same size. What differs between the two lines of code?",
        ),
    },
    hints=[
        "What kinds of value do predict and predict_proba return?",
        "How many distinct thresholds does each model's curve get?",
    ],
    explanation="""
        `predict` has already applied a threshold. It leaves two distinct scores, so A's curve is
        two straight lines through a single corner, and most of what A knows about the order of the
        cases is lost. That is (b). With `decision_function`, A might well come out ahead.

        Those values are not probabilities, but AUROC needs only an order, so (a) is false. Sharing
        a test set is what makes a comparison fair, so (c) would make things worse. And each ROC
        axis is a rate within one class, so the sizes of the classes (d) are no obstacle.
    """,
)


def _draw_grades(dice: Dice) -> Given:
    loans = scored_rows(dice, "german_credit", "logistic", "validation")
    edges = [dice.hundredths(12, 25), dice.hundredths(45, 65)]
    grade = 1 + np.digitize(loans.score, edges)
    return Given(loans=table_of(label=loans.label, score=loans.score, grade=grade))


grades = Decision(
    id="02.7",
    title="A score or a grade?",
    section="Ties, and classes of unequal size",
    text="""
        *Decide, on real data.* A bank's model gives each loan applicant a `score`, and `label` is 1
        for those who were bad risks. The manager finds scores confusing, and wants the staff to see
        only a `grade`: `1` for low risk, `2` for medium and `3` for high. The grade is just the
        score, cut into three bands.

        What is the AUROC of the grade?

        Then give your reason: compare it with the AUROC of the score, say where the difference
        comes from, and advise the manager.
    """,
    data_name="loans",
    draw=_draw_grades,
    answer=lambda d: auroc(d.loans.label, d.loans.grade),
    slips=[
        Slip(
            "score-for-grade",
            lambda d: auroc(d.loans.label, d.loans.score),
            "is the AUROC of the full score. Keep it for the comparison: the question asks about "
            "the grade.",
        ),
        Slip(
            "ties-count-nothing",
            lambda d: _share_of_pairs(d.loans.label, d.loans.grade, tie=0),
            "gives nothing to the many pairs that share a grade. What is a tie worth?",
        ),
        Slip(
            "ranking-reversed",
            lambda d: auroc(d.loans.label, -d.loans.grade),
            "ranks the grades the wrong way round. The positives are the bad risks, and grade 3 "
            "is the riskiest.",
        ),
    ],
    more_slips=[
        Slip(
            "ties-count-whole",
            lambda d: _share_of_pairs(d.loans.label, d.loans.grade, tie=1),
            "counts the many pairs that share a grade as correctly ordered.",
        ),
        Slip(
            "labels-for-scores",
            lambda d: auroc(d.loans.label, d.loans.grade >= 2),
            "cuts the grades into two bands, which throws away part of their order.",
        ),
        Slip(
            "labels-for-scores",
            lambda d: auroc(d.loans.label, d.loans.grade >= 3),
            "cuts the grades into two bands, which throws away part of their order.",
        ),
        Slip(
            "loss-for-area",
            lambda d: auroc(d.loans.label, d.loans.score) - auroc(d.loans.label, d.loans.grade),
            "is the AUROC that grading loses. Keep it for your reason.",
        ),
    ],
    hints=[
        "A grade is a score like any other. It only has a lot of ties.",
        "Pass the label and grade columns to `mk.auroc`, or to your own function.",
    ],
    working="""
        full_auroc = mk.auroc(loans["label"], loans["score"])
        answer = mk.auroc(loans["label"], loans["grade"])
    """,
    explanation="""
        Grading {if answer < full_auroc}lowers{else}moves{end} the AUROC from {full_auroc:.3f} to
        {answer:.3f}. Applicants in the same band become tied, so a pair that the score had ordered,
        more often rightly than wrongly, now counts only half. The loss is modest, but the bank is
        left with just two useful thresholds and could not tighten its lending a little. Show the
        staff the grade, and keep the score for setting policy.
    """,
    rubric=[
        "Gives both AUROCs, and reads the gap as a change in how well applicants are ranked.",
        "Explains the gap by ties within a band.",
        "Gives advice that weighs simplicity against the lost ranking or the lost choice of "
        "thresholds. Either choice can earn the mark.",
    ],
)

NOTEBOOK = "02_roc_by_hand"
TITLE = "ROC curves by hand"
EXERCISES = [reviews, traffic_light, pairs, area_function, curve_function, hard_labels, grades]
