"""The glossary's calls and formulas are run, and its links followed."""

import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import sklearn.calibration
from scipy import stats
from sklearn import metrics

import mlevalkit as mk
from mlevalkit_teach.publishing import prose

DOCS = Path(__file__).parents[1] / "docs"
TEXT = (DOCS / "glossary.md").read_text(encoding="utf-8")
LINKS = dict(re.findall(r"^(\[\d\d\]): (\S+)$", TEXT, re.MULTILINE))
ROWS = [line[2:-2].split(" | ") for line in TEXT.splitlines() if line.endswith(("] |", "none |"))]
MEASURES = [row for row in ROWS if len(row) == 6]
AS_PYTHON = str.maketrans({"×": "*", "−": "-", "²": "**2", "√": "sqrt"})


@pytest.fixture(scope="module")
def names():
    loans = mk.datasets.scores("german_credit")
    y, prob = loans.label.to_numpy(), loans.logistic.to_numpy()
    pred = (prob >= 0.4).astype(int)
    t, p = mk.datasets.scores("diabetes")[["progression", "forest"]].to_numpy().T
    classes, pred_classes = np.random.default_rng(0).choice(3, (2, 60), p=[0.6, 0.3, 0.1])
    TN, FP, FN, TP = metrics.confusion_matrix(y, pred).ravel().tolist()
    return {
        **vars(metrics),
        **{"mk": mk, "np": np, "stats": stats, "sklearn": sklearn},
        **{"mean": np.mean, "std": np.std, "sqrt": np.sqrt, "ln": np.log},
        **{"y": y, "pred": pred, "prob": prob, "score": loans.forest, "t": t, "p": p},
        **{"TP": TP, "FN": FN, "FP": FP, "TN": TN, "N": len(y)},
        **{"precision": TP / (TP + FP), "recall": TP / (TP + FN)},
        **{"beta": 3, "cost_fp": 2, "cost_fn": 7, "baseline": t.mean()},
        **{"classes": classes, "pred_classes": pred_classes},
        "table": np.random.default_rng(0).dirichlet([1, 1, 1], 60),
        "cm": mk.confusion(y, pred),
        "many": mk.multiclass_confusion(classes, pred_classes),
        "errors": mk.regression_errors(t, p),
    }


@pytest.mark.parametrize("row", MEASURES, ids=lambda row: row[0])
def test_the_formula_and_both_calls_agree(row, names):
    _, _, formula, ours, theirs, _ = row
    value = eval(ours.strip("`"), names)
    assert np.isfinite(value).all()
    if theirs == "`brier_score_loss(classes, table)`":
        pytest.importorskip("sklearn", minversion="1.7")
    if theirs != "none":
        assert value == pytest.approx(eval(theirs.strip("`"), names), rel=1e-12)
    if not re.match("[A-Z][a-z]|TPR", formula):  # the rest are in words
        assert value == pytest.approx(eval(formula.translate(AS_PYTHON), names), rel=1e-12)


@cache
def words_of(link):
    cells = prose.read(DOCS / link).cells
    return " ".join(prose.strip_checks(cell.source) for cell in cells).lower()


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row[0])
def test_the_linked_lesson_speaks_of_it(row):
    lesson = words_of(LINKS[row[-1]])
    name = re.sub(r"'s method| average$", "", row[0])
    known_as = [name, *(row[1].split(", ") if row in MEASURES else [])]
    assert any(re.search(rf"\b{re.escape(each.lower())}", lesson) for each in known_as)


def test_no_measure_of_a_result_is_left_out():
    for kind, variable in [(mk.Confusion, "cm"), (mk.RegressionErrors, "errors")]:
        found = {each.fget.__name__ for each in vars(kind).values() if isinstance(each, property)}
        for name in found - {"total", "residuals", "baseline_residuals"}:
            assert name.startswith("_") or f"`{variable}.{name}`" in TEXT
