"""Comparing two models by cross-validation."""

from collections.abc import Callable

import numpy as np

from mlevalkit.course.bank.dice import Dice
from mlevalkit.course.bank.given_data import Given
from mlevalkit.course.bank.kinds import Decision, Slip
from mlevalkit.course.bank.models import bayes_log_odds, nearer_centre
from mlevalkit.course.bank.real_data import bundled, matrix_of, table_of
from mlevalkit.support.inputs import Array

FEATURES = ("signal_mcgeoch", "membrane_score", "mitochondrial_score", "nuclear_score")
FOLDS = 5


def _draw_proteins(dice: Dice) -> Given:
    yeast = bundled("yeast")
    rows = dice.rows(yeast[np.isin(yeast.site, ["NUC", "CYT"])])
    fold = np.array(dice.shuffled(range(len(rows)))) % FOLDS
    columns = {name: rows[name] for name in FEATURES}
    return Given(proteins=table_of(**columns, label=(rows.site == "NUC").astype(int), fold=fold))


def _accuracies(d: Given, learn_from: Callable[[Array], Array]) -> Array:
    """A row for each fold, and a column for each model."""
    X, y, rows = matrix_of(d.proteins, FEATURES), d.proteins.label, []
    for fold in range(FOLDS):
        held = d.proteins.fold == fold
        data = X[learn_from(held)], y[learn_from(held)], X[held]
        rows.append(
            [np.mean(said == y[held]) for said in (bayes_log_odds(*data) > 0, nearer_centre(*data))]
        )
    return np.array(rows)


two_models = Decision(
    id="07.8",
    title="Two models, five folds",
    section="By hand",
    text="""
        *Fit and compare.* A yeast protein's `label` is 1 if it works in the nucleus, and 0 if in
        the fluid around it. The first four columns are its features. Cross-validate `GaussianNB()`
        and `NearestCentroid()`, both on the five folds in the column `fold`.

        What is each one's mean accuracy over the folds? Answer with a pair: `(bayes, centroid)`.

        Then give your reason: do they beat the baseline, and would you call either the winner?
    """,
    imports="""
        from sklearn.naive_bayes import GaussianNB
        from sklearn.neighbors import NearestCentroid
    """,
    needs=["scikit-learn"],
    data_name="proteins",
    draw=_draw_proteins,
    answer=lambda d: _accuracies(d, np.logical_not).mean(axis=0),
    slips=[
        Slip(
            "trained-on-test",
            lambda d: _accuracies(d, np.ones_like).mean(axis=0),
            "comes from one fit to all the proteins. Fit afresh for each fold, without that fold.",
        ),
        Slip(
            "best-fold",
            lambda d: _accuracies(d, np.logical_not).max(axis=0),
            "is each model's luckiest fold. Take the mean of all five.",
        ),
    ],
    hints=[
        'For fold 0, train on `proteins[proteins["fold"] != 0]`. Neither `label` nor `fold` is a '
        "feature.",
        "A fitted model's `.score(X, y)` is its accuracy. Collect five for each model.",
    ],
    working="""
        X, y = proteins.drop(columns=["label", "fold"]), proteins["label"]
        scores = np.zeros((5, 2))
        for fold in range(5):
            held = proteins["fold"] == fold
            for place, model in enumerate([GaussianNB(), NearestCentroid()]):
                scores[fold, place] = model.fit(X[~held], y[~held]).score(X[held], y[held])
        answer = scores.mean(axis=0)

        gaps = scores[:, 0] - scores[:, 1]
        baseline = max(y.mean(), 1 - y.mean())
    """,
    explanation="""
        Naive Bayes scores {answer[0]:.3f} and the nearest centroid {answer[1]:.3f}, where always
        giving the commoner class scores {baseline:.3f}. Fold by fold, Bayes minus centroid runs
        from {gaps.min():.3f} to {gaps.max():.3f}. {if gaps.min() <= 0 <= gaps.max()}Neither leads
        in every fold, so I would name no winner.{else}The same model leads in every fold, which is
        a hint but no proof, since the folds share their training rows.{end} Both are weak, so I
        would look for better features before choosing between them.
    """,
    rubric=[
        "Works out the majority baseline, and compares both models with it.",
        "Looks at the difference fold by fold, or at the spread, and not at the two means alone.",
        "Claims no more than that spread allows.",
    ],
)

EXERCISES = [two_models]
