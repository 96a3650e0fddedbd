"""A measure's name and its function both work, wherever a measure is an argument."""

from functools import partial

import numpy as np
import pytest
from sklearn import metrics
from sklearn import model_selection as ms
from sklearn.datasets import make_classification
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.tree import DecisionTreeClassifier

import mlevalkit as mk

X, Y = make_classification(120, 5, weights=[0.7], flip_y=0.2, random_state=0)
WORDS = np.where(Y, "bad", "good")
SPLITS = list(ms.StratifiedKFold(3).split(X, Y))
OF_CLASSES = {  # scikit-learn's scorer: the ways to ask for it
    "roc_auc": ["auroc", mk.auroc, metrics.roc_auc_score, lambda fold: fold.roc().auc],
    "average_precision": [mk.average_precision, metrics.average_precision_score],
    "neg_log_loss": ["log_loss", mk.log_loss, metrics.log_loss],
    "neg_brier_score": ["brier_score", mk.brier_score, metrics.brier_score_loss],
    "recall": ["recall", "tpr", mk.Confusion.recall, metrics.recall_score],
    "accuracy": ["accuracy", mk.Confusion.accuracy, lambda y, y_pred: np.mean(y == y_pred)],
    "f1_macro": ["macro_f1", partial(metrics.f1_score, average="macro")],
}
OF_NUMBERS = {
    "neg_root_mean_squared_error": ["rmse", metrics.root_mean_squared_error],
    "neg_mean_absolute_error": ["mae", mk.RegressionErrors.mae, lambda fold: fold.errors().mae],
    "r2": ["r2", metrics.r2_score, lambda a, b: mk.regression_errors(a, b).r2],
}


@pytest.mark.parametrize("scorer", OF_CLASSES)
def test_folds_of_a_classifier(scorer):
    expected = abs(ms.cross_val_score(LogisticRegression(), X, Y, cv=SPLITS, scoring=scorer))
    for labels, positive in [(Y, None), (WORDS, "bad")]:
        run = mk.cross_validate(LogisticRegression(), X, labels, SPLITS, positive=positive)
        for measure in OF_CLASSES[scorer]:
            assert run.per_fold(measure) == pytest.approx(expected)


@pytest.mark.parametrize("scorer", OF_NUMBERS)
def test_folds_of_a_regressor(scorer):
    target = X[:, 0] + Y
    expected = ms.cross_val_score(LinearRegression(), X, target, cv=SPLITS, scoring=scorer)
    run = mk.cross_validate(LinearRegression(), X, target, SPLITS)
    for measure in OF_NUMBERS[scorer]:
        assert run.per_fold(measure) == pytest.approx(abs(expected))
    assert run.table()["rmse"].tolist() == run.per_fold("rmse").tolist()
    assert run.table(measures=OF_NUMBERS[scorer]).shape == (3, 2 + len(OF_NUMBERS[scorer]))


@pytest.mark.parametrize("measure", ["auroc", "accuracy", "recall", mk.auroc, mk.Confusion.f1])
def test_a_regressor_has_no_measure_of_classes(measure):
    with pytest.raises(ValueError, match=r"predicts numbers.*'rmse'"):
        mk.cross_validate(LinearRegression(), X, Y).mean(measure)


def test_what_is_unclear_is_refused():
    run = mk.cross_validate(LogisticRegression(), X, Y)
    with pytest.raises(ValueError, match="labels or scores"):
        run.mean(lambda a, b: 0)
    with pytest.raises(ValueError, match="predicts classes"):
        run.mean("rmse")
    with pytest.raises(ValueError, match="only counts"):
        mk.multiclass_confusion(Y, Y).macro(metrics.recall_score)
    with pytest.raises(ValueError, match="looks like scores"):
        mk.bootstrap_interval(Y, X[:, 0], measure="accuracy")


def test_a_trees_certainties_are_not_mistaken_for_labels():
    run = mk.cross_validate(DecisionTreeClassifier(), X, Y)
    assert run.mean(mk.auroc) == pytest.approx(run.mean_roc().auc)


@pytest.mark.parametrize(
    ("name", "function", "truth", "prediction", "positive"),
    [
        ("auroc", mk.auroc, WORDS, X[:, 0], "bad"),
        ("f1", metrics.f1_score, WORDS, WORDS[::-1], "bad"),
        ("recall", mk.Confusion.recall, Y, Y[::-1], None),
        ("mae", metrics.mean_absolute_error, X[:, 0], X[:, 1], None),
    ],
)
def test_the_bootstrap(name, function, truth, prediction, positive):
    redraw = partial(mk.bootstrap_interval, truth, prediction, resamples=20, positive=positive)
    assert redraw(measure=name).summary() == pytest.approx(redraw(measure=function).summary())


def test_confusion_matrices():
    many = mk.multiclass_confusion([0, 1, 2, 2, 1], [0, 1, 2, 1, 0])
    for average in (many.per_class, many.macro, many.micro, many.weighted):
        assert average("f1") == average(mk.Confusion.f1) == average(lambda cm: cm.f1)
    for cm in (many, many.one_vs_rest(1)):
        assert cm.explain(mk.Confusion.recall) == cm.explain("recall")
