"""Measures of a probability for each class, against scikit-learn and brute force."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import mlevalkit as mk

TABLE = [[0.7, 0.2, 0.1], [0.1, 0.3, 0.6], [0.2, 0.5, 0.3]]
MEASURES = [
    mk.log_loss,
    mk.brier_score,
    mk.multiclass_auroc,
    lambda y, table, **options: mk.top_k_accuracy(y, table, 1, **options),
]


@pytest.mark.parametrize("size", [3, 4, 9])
def test_against_scikit_learn(size):
    rng = np.random.default_rng(size)
    y, table = rng.permutation(60) % size, rng.dirichlet(np.ones(size), 60)
    assert mk.log_loss(y, table) == pytest.approx(metrics.log_loss(y, table), rel=1e-12)
    each = [metrics.brier_score_loss(y == at, table[:, at]) for at in range(size)]
    assert mk.brier_score(y, table) == pytest.approx(sum(each), rel=1e-12)
    theirs = metrics.roc_auc_score(y, table, multi_class="ovr")
    assert mk.multiclass_auroc(y, table) == pytest.approx(theirs, rel=1e-12)
    for k in range(1, size):
        assert mk.top_k_accuracy(y, table, k) == metrics.top_k_accuracy_score(y, table, k=k)


@pytest.mark.parametrize("measure", [mk.log_loss, mk.brier_score])
def test_two_columns_give_what_one_does(measure):
    y, p = [1, 0, 1], np.array([0.9, 0.3, 0.4])
    assert measure(y, np.column_stack([1 - p, p])) == pytest.approx(measure(y, p))


@pytest.mark.parametrize("k", [1, 2, 3, 5])
def test_ties_get_the_mean_over_every_way_of_breaking_them(k):
    row = [0.3, 0.3, 0.3, 0.1]
    orders = [sorted(order, key=lambda at: -row[at]) for order in permutations(range(4))]
    for truth in range(4):
        expected = np.mean([truth in order[:k] for order in orders])
        assert mk.top_k_accuracy([truth], [row], k, classes=range(4)) == pytest.approx(expected)


@pytest.mark.parametrize("measure", MEASURES)
def test_columns_are_matched_by_name(measure):
    y, backwards = ["a", "c", "b"], np.array(TABLE)[:, ::-1]
    expected = pytest.approx(measure(y, TABLE))
    assert measure(y, backwards, classes=["c", "b", "a"]) == expected
    assert measure(y, pd.DataFrame(backwards, columns=["c", "b", "a"])) == expected
    assert measure(y, pd.DataFrame(backwards, columns=["p_C", "p_B", "p_A"])) == expected
    assert measure([0, 2, 1], pd.DataFrame(backwards, columns=["2", "1", "0"])) == expected
    assert measure(y, pd.DataFrame(TABLE)) == expected
    assert measure(y, pd.DataFrame(TABLE, columns=["p0", "p1", "p2"])) == expected
    assert measure(y, backwards) != expected


@pytest.mark.parametrize("classes", [None, ["ant", "bee", "dog"]])
def test_a_model_that_is_always_wrong_scores_zero(classes):
    y, table = ["bee", "dog", "eel"], pd.DataFrame(0.1 + 0.7 * np.eye(3))
    table.columns = ["ant", "bee", "dog"]
    with pytest.warns(UserWarning, match="holds 'eel'|no case of 'ant'"):
        assert mk.top_k_accuracy(y, table, 1, classes) == 0
        assert np.isnan(mk.multiclass_auroc(y, table, classes))
        assert mk.brier_score(y, table, classes=classes) == pytest.approx((2 * 1.46 + 1.66) / 3)
        result = mk.report(y, table, classes=classes)
    assert result.numbers["models"][0]["accuracy"]["estimate"] == 0
    assert "no column for 'eel'" in result.numbers["notes"][1]


def test_numbers_in_headings_are_names_unless_pandas_chose_them():
    assert mk.top_k_accuracy([1, 2, 3], pd.DataFrame(np.eye(3)), 1) == 1
    for headings in ([0, 1, 2], ["p_0", "p_1", "p_2"]):
        with pytest.warns(UserWarning, match="holds 3"):
            assert mk.top_k_accuracy([1, 2, 3], pd.DataFrame(np.eye(3), columns=headings), 1) == 0


def test_probabilities_rounded_to_two_decimals_are_accepted():
    table = pd.DataFrame(0.17 + 0.5 * np.eye(3), columns=list("abc"))
    assert mk.log_loss(list("abc"), table) == pytest.approx(-np.log(0.67))
    assert mk.report(list("abc"), table).numbers["models"][0]["accuracy"]["estimate"] == 1


@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize(
    ("y", "table", "classes", "message"),
    [
        ([0, 1, 1], TABLE, None, "3 columns of probabilities, but 2 classes"),
        ([0, 1, 2], TABLE, "abc", "as y_true writes it"),
        ([0, 1, 2], pd.DataFrame(TABLE, columns=[2, 1, 0]), [0, 1, 2], "another order"),
        ([0, 1, 2], pd.DataFrame(TABLE, columns=list("xyz")), None, "as y_true writes it"),
        ([0], [[0.3, 0.3, 0.3]], [0, 1, 2], "adds up to 0.9. If the probabilities were rounded"),
        ([0, 1, 1], TABLE, [0, 1, 1], "repeats"),
        ([0, 1], TABLE, None, "Unequal lengths"),
        ([0, 1, 2], np.array(TABLE) / 2, None, "add up to 1"),
        ([0, 1, 2], np.log(TABLE), None, "from 0 to 1"),
        ([0, 1, 2], np.array(TABLE) * [1, 1, np.nan], None, "missing"),
        ([0, 1, 2], [0.1, 0.2, 0.7], [0, 1, 2], "a column for each class"),
    ],
)
def test_bad_input_names_its_cause(measure, y, table, classes, message):
    with pytest.raises(ValueError, match=message):
        measure(y, table, classes=classes)


def test_what_has_no_finite_value_says_why():
    with pytest.warns(mk.UndefinedMeasureWarning, match="no case of 2"):
        assert np.isnan(mk.multiclass_auroc([0, 1, 1], TABLE, classes=[0, 1, 2]))
    with pytest.warns(UserWarning, match="1 of 1 cases"):
        assert mk.log_loss([2], [[0.5, 0.5, 0]], classes=[0, 1, 2]) == np.inf
