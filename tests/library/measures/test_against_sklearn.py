"""Every measure against scikit-learn, on generated data with ties and weights."""

import math
import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

import mlevalkit as mk
from mlevalkit.support.undefined import quietly

WEIGHTS = st.sampled_from([0, 0.1, 0.5, 1, 3]) | st.floats(1e-3, 1e3)
SCORES = st.sampled_from([0.2, 0.4, 0.6]) | st.floats(2, 1e6) | st.floats(-1e6, -2)


def close(expected):
    return pytest.approx(expected, abs=1e-12, rel=1e-12, nan_ok=True)


@st.composite
def cases(draw, values, classes=2):
    """Truth, values and perhaps weights, with a case of weight 1 in every class."""
    rows = draw(st.lists(st.tuples(st.integers(0, classes - 1), values, WEIGHTS), max_size=30))
    rows += [(label, draw(values), 1) for label in range(classes)]
    truth, given_values, weights = map(np.array, zip(*draw(st.permutations(rows)), strict=True))
    return truth, given_values, weights if draw(st.booleans()) else None


@given(cases(st.integers(0, 1)))
def test_measures_of_the_four_cells(data):
    y, guess, w = data
    cm, weighted = mk.confusion(y, guess, weights=w), {"sample_weight": w}
    strict = {**weighted, "zero_division": np.nan}
    assert cm.matrix(positive_first=False) == close(metrics.confusion_matrix(y, guess, **weighted))
    with quietly():
        assert cm.accuracy == close(metrics.accuracy_score(y, guess, **weighted))
        assert cm.error == close(metrics.zero_one_loss(y, guess, **weighted))
        assert cm.precision == close(metrics.precision_score(y, guess, **strict))
        assert cm.npv == close(metrics.precision_score(y, guess, pos_label=0, **strict))
        assert cm.recall == close(metrics.recall_score(y, guess, **strict))
        assert cm.specificity == close(metrics.recall_score(y, guess, pos_label=0, **strict))
        assert (cm.fpr, cm.fnr) == close((1 - cm.specificity, 1 - cm.recall))
        assert cm.f1 == close(metrics.f1_score(y, guess, **strict))
        assert cm.fbeta(2) == close(metrics.fbeta_score(y, guess, beta=2, **strict))
        assert cm.balanced_accuracy == close(metrics.balanced_accuracy_score(y, guess, **weighted))


@given(cases(st.integers(0, 1)))
def test_mcc_and_mutual_information(data):
    y, guess, w = data
    w = None if w is None else np.ceil(w / 100)  # scikit-learn loses digits on uneven weights
    cm = mk.confusion(y, guess, weights=w)
    nats = metrics.mutual_info_score(None, None, contingency=cm.matrix().astype(int))
    assert cm.mutual_information == close(nats / math.log(2))
    if cm.tp + cm.fp and cm.tn + cm.fn:
        assert cm.mcc == close(metrics.matthews_corrcoef(y, guess, sample_weight=w))


@given(cases(SCORES))
def test_roc(data):
    y, scores, w = data
    curve = mk.roc(y, scores, weights=w)
    theirs = metrics.roc_curve(y, scores, sample_weight=w, drop_intermediate=False)
    for ours, expected in zip((curve.fpr, curve.tpr, curve.thresholds), theirs, strict=True):
        assert ours == close(expected)
    area = metrics.roc_auc_score(y, scores, sample_weight=w)
    assert (curve.auc, mk.auroc(y, scores, weights=w)) == close((area, area))


@given(cases(SCORES))
def test_precision_recall(data):
    y, scores, w = data
    curve = mk.precision_recall(y, scores, weights=w)
    precision, recall, thresholds = metrics.precision_recall_curve(y, scores, sample_weight=w)
    assert curve.precision == close(precision[-2::-1])
    assert curve.recall == close(recall[-2::-1])
    assert curve.thresholds == close(thresholds[::-1])
    area = metrics.average_precision_score(y, scores, sample_weight=w)
    assert curve.average_precision == close(area)
    assert mk.average_precision(y, scores, weights=w) == close(area)


@given(cases(st.integers(0, 3), classes=4), st.sampled_from(["precision", "recall", "f1"]))
def test_many_classes(data, measure):
    y, guess, w = data
    cm, score = mk.multiclass_confusion(y, guess, w), getattr(metrics, f"{measure}_score")
    options = {"sample_weight": w, "zero_division": np.nan}
    assert cm.matrix() == close(metrics.confusion_matrix(y, guess, sample_weight=w))
    assert cm.accuracy == close(metrics.accuracy_score(y, guess, sample_weight=w))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", mk.UndefinedMeasureWarning)
        each = score(y, guess, average=None, **options)
        assert list(cm.per_class(measure).values()) == close(each)
        assert cm.micro(measure) == close(score(y, guess, average="micro", **options))
        for average in ("macro", "weighted"):
            theirs = score(y, guess, average=average, **options)
            expected = np.nan if np.isnan(each).any() else theirs
            assert getattr(cm, average)(measure) == close(expected)
            assert cm.explain(measure, average).value == close(expected)


@pytest.mark.parametrize("positives", [1, 20, 500, 999])
@pytest.mark.parametrize("decimals", [1, 9])
def test_areas_from_rare_positives_to_rare_negatives(positives, decimals):
    rng = np.random.default_rng(0)
    y = rng.permutation(1000) < positives
    scores = rng.normal(y).round(decimals)
    assert mk.auroc(y, scores) == close(metrics.roc_auc_score(y, scores))
    assert mk.average_precision(y, scores) == close(metrics.average_precision_score(y, scores))


def test_macro_averages_over_two_thousand_classes():
    truth = np.arange(6000) % 2000
    guess = np.where(np.arange(6000) < 2000, truth, truth // 2)
    expected = metrics.f1_score(truth, guess, average="macro")
    assert mk.multiclass_confusion(truth, guess).macro("f1") == pytest.approx(expected)
