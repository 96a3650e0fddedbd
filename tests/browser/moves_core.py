"""For each widget: a slider, how many arrow-key steps to move it, and what must then be shown.

The values are the course's worked examples, or come from an independent calculation. Any file
here named moves_*.py is read by test_lessons.py.
"""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_score, recall_score

import mlevalkit as mk


def credit_at(threshold):
    loans = mk.datasets.scores("german_credit")
    truth, flagged = loans["label"], loans["logistic"] >= threshold
    fpr = flagged[truth == 0].mean()
    return (
        f"recall {recall_score(truth, flagged):.3f}, FPR {fpr:.3f}, "
        f"precision {precision_score(truth, flagged):.3f}"
    )


def tsh_model_with_weight(weight):
    patients = mk.datasets.hypothyroid()
    test = mk.datasets.scores("hypothyroid")["part"] == "test"
    X, y, known = np.log1p(patients[["tsh"]]), patients["label"], patients["tsh"].notna()
    model = LogisticRegression(class_weight={0: 1, 1: weight}).fit(
        X[known & ~test], y[known & ~test]
    )
    truth, flagged = y[known & test], model.predict(X[known & test])
    recall, precision = recall_score(truth, flagged), precision_score(truth, flagged)
    return f"recall {recall:.2f}, precision {precision:.2f}"


MOVES = {
    "FourCells": [
        ("tp", 2, f"TP 40, FN 20, FP 10, TN 140: accuracy {180 / 210:.3f}, recall 0.667"),
        ("fp", -2, "specificity 1.000, precision 1.000"),
    ],
    "RocSteps": [("step", 5, "0.65 and above: TPR 4/5 = 0.80, FPR 1/5 = 0.20")],
    "Costs": [
        ("prices", 3, "Threshold 0.99 costs 4.000 per case. Another is cheaper."),
        ("point", 7, "Cheapest: threshold 0.24, at 0.300"),
    ],
    "Prevalence": [("prevalence", -4, "precision is 0.476"), ("prevalence", -4, "is 0.083")],
    "Threshold": [("threshold", -3, credit_at(0.47))],
    "Means": [("precision", -5, "arithmetic 0.500, geometric 0.300, harmonic 0.180")],
    "Remedies": [("remedy", 2, "Weights × 3:"), ("boost", 1, tsh_model_with_weight(5))],
    "Folds": [
        ("deal", 1, "Fold 1 of 5 tests 8 patients, 2 malignant"),
        ("k", 2, "Fold 1 of 10 tests 4 patients, 1 malignant"),
    ],
}
