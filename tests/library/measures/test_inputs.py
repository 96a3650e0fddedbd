"""Bad and awkward input, for every function that takes labels and scores."""

import numpy as np
import pandas as pd
import pytest

import mlevalkit as mk

RANKERS = [mk.roc, mk.precision_recall, mk.auroc, mk.average_precision]
TWO_CLASS = [*RANKERS, mk.confusion]
ALL = [*TWO_CLASS, mk.multiclass_confusion]
TRUTH, SCORES = [1, 0, 1, 0], [0.9, 0.6, 0.4, 0.1]


def second_for(function):
    return SCORES if function in RANKERS else [1, 1, 0, 0]


@pytest.mark.parametrize(("no", "yes"), [(0, 1), (-1, 1), (False, True), (0.0, 1.0)])
def test_one_or_true_is_positive(no, yes):
    assert mk.auroc([yes, no, yes, no], SCORES) == 0.75
    assert mk.confusion([yes, yes, no], [yes, no, no]) == mk.Confusion(tp=1, fn=1, fp=0, tn=1)


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_text_labels_in_a_series(dtype):
    truth = pd.Series(["spam", "ham", "spam", "ham"], dtype=dtype)
    assert mk.auroc(truth, SCORES, positive="spam") == 0.75
    assert mk.auroc(truth, SCORES, positive="ham") == 0.25
    assert mk.confusion(truth, truth, positive="spam").names == ("spam", "ham")


@pytest.mark.parametrize(
    "dtype", ["Int64", "boolean", "Float32", "int8", "uint8", "float16", object]
)
def test_number_like_labels_in_a_series(dtype):
    assert mk.auroc(pd.Series(TRUTH).astype(dtype), pd.Series(SCORES, dtype="Float64")) == 0.75


@pytest.mark.parametrize("function", TWO_CLASS)
@pytest.mark.parametrize("labels", [["ham", "spam"], [1, 2], ["0", "1"], [-1, 0], ["ham", "ham"]])
def test_other_labels_need_positive(function, labels):
    with pytest.raises(ValueError, match=rf"{labels[0]!r}.*positive="):
        function(labels, [0.2, 0.7] if function in RANKERS else labels)


@pytest.mark.parametrize("function", TWO_CLASS)
def test_positive_that_is_no_label(function):
    with pytest.raises(ValueError, match=r"positive='1' is not a label.*0 and 1"):
        function(TRUTH, second_for(function), positive="1")


def test_more_than_two_labels():
    with pytest.raises(ValueError, match=r"y_true holds 0 and 1; y_pred holds 1 and 2.*multiclass"):
        mk.confusion([0, 1], [1, 2])
    with pytest.raises(ValueError, match="share no label") as error:
        mk.confusion(["no", "yes"], [0, 1], positive="yes")
    assert "multiclass" not in str(error.value)
    with pytest.raises(ValueError, match="text and the other is numbers"):
        mk.multiclass_confusion(["0", "1"], [0, 1])


@pytest.mark.parametrize("function", RANKERS)
def test_a_curve_names_the_missing_class(function):
    with pytest.raises(ValueError, match="no positive case"):
        function([0, 0], [0.1, 0.2])
    with pytest.raises(ValueError, match="no negative case"):
        function([1, 1], [0.1, 0.2])
    with pytest.raises(ValueError, match=r"no positive case.*weight"):
        function(TRUTH, SCORES, weights=[0, 1, 0, 1])


def test_one_label_still_gives_four_cells():
    assert mk.confusion([0, 0], [0, 0]) == mk.Confusion(tp=0, fn=0, fp=0, tn=2)
    assert mk.confusion([1, 1], [1, 1]) == mk.Confusion(tp=2, fn=0, fp=0, tn=0)
    assert mk.confusion(["ham"], ["ham"], positive="spam").tn == 1
    assert mk.confusion([0], [0], positive="spam").tn == 1


@pytest.mark.parametrize("function", ALL)
def test_empty_and_unequal(function):
    with pytest.raises(ValueError, match="y_true is empty"):
        function([], [])
    with pytest.raises(ValueError, match=r"y_true has 3 rows and y_\w+ has 4 rows"):
        function(TRUTH[:3], second_for(function))


@pytest.mark.parametrize("function", ALL)
@pytest.mark.parametrize(
    "holed",
    [
        [1, np.nan, 0, np.nan],
        [1, None, 0, None],
        [1, pd.NA, 0, pd.NA],
        ["a", np.nan, "b", np.nan],
        pd.Series([1, None, 0, None], dtype="Int64"),
        pd.Series(["a", None, "b", None], dtype="string"),
        pd.Series(["a", None, "b", None], dtype="category"),
        np.ma.array([1, 0, 0, 1], mask=[0, 1, 0, 1]),
    ],
)
def test_missing_values_are_counted_and_located(function, holed):
    good = second_for(function)
    for arguments, weights in [
        ((holed, good), None),
        ((TRUTH, holed), None),
        ((TRUTH, good), holed),
    ]:
        with pytest.raises(ValueError, match=r"has 2 missing .* first at position 1"):
            function(*arguments, weights=weights)


@pytest.mark.parametrize("function", ALL)
def test_bad_weights(function):
    for weights, message in [
        ([1, 1, -1, np.inf], r"2 negative or infinite .* position 2"),
        ([0, 0, 0, 0], "All weights are 0"),
        ([1e308] * 4, "too large"),
    ]:
        with pytest.raises(ValueError, match=message):
            function(TRUTH, second_for(function), weights=weights)


@pytest.mark.parametrize("function", RANKERS)
def test_predict_probas_columns(function):
    both = np.column_stack([1 - np.array(SCORES), SCORES])
    with pytest.raises(ValueError, match=r"\[:, 1\]"):
        function(TRUTH, both)
    assert repr(function(TRUTH, both[:, 1:])) == repr(function(TRUTH, SCORES))


@pytest.mark.parametrize("function", ALL)
def test_swapped_arguments(function):
    with pytest.raises(ValueError, match=r"y_true looks like scores.*swapped"):
        function(SCORES, TRUTH)


def test_scores_where_labels_belong_and_text_where_scores_do():
    with pytest.raises(ValueError, match=r"y_pred looks like scores.*threshold"):
        mk.confusion(TRUTH, SCORES)
    with pytest.raises(ValueError, match="swapped"):
        mk.roc([70, 20, 55, 10], TRUTH)
    with pytest.raises(ValueError, match=r"y_score has 4 non-numeric.*'0.9'"):
        mk.roc(TRUTH, list(map(str, SCORES)))


@pytest.mark.parametrize("hard", [[1, 1, 1, 0], [True, True, True, False], [1, 1, 1, -1]])
def test_hard_predictions_as_scores(hard):
    with pytest.warns(UserWarning, match="one point"):
        assert mk.auroc(TRUTH, hard) == 0.75


@pytest.mark.parametrize("function", ALL)
def test_series_in_different_orders(function):
    truth, second = pd.Series(TRUTH), pd.Series(second_for(function))
    with pytest.raises(ValueError, match="paired wrongly"):
        function(truth, second[::-1])
    with pytest.raises(ValueError, match="paired wrongly"):
        function(truth, second, weights=pd.Series([1, 2, 3, 4])[::-1])
    assert repr(function(truth, second.set_axis([7, 8, 9, 10]))) == repr(function(truth, second))


@pytest.mark.parametrize("function", ALL)
@pytest.mark.parametrize("weights", [None, [2.0, 1.0, 0.5, 1.0]])
def test_inputs_are_neither_changed_nor_frozen(function, weights):
    originals = [TRUTH, second_for(function), weights or []]
    arrays = [np.array(values) for values in originals]
    function(arrays[0], arrays[1], weights=arrays[2] if weights else None)
    assert [array.tolist() for array in arrays] == originals
    assert all(array.flags.writeable for array in arrays)


@pytest.mark.parametrize("dtype", ["int8", "uint8", "float16", "float32"])
def test_small_types_do_not_overflow(dtype):
    truth, scores = (
        np.tile(TRUTH, 50_000).astype(dtype),
        np.tile([9, 6, 4, 1], 50_000).astype(dtype),
    )
    for weights in (None, np.full(len(truth), 127, dtype)):
        assert mk.auroc(truth, scores, weights=weights) == mk.roc(truth, scores).auc == 0.75
        cm = mk.confusion(truth, (scores > 7).astype(dtype), weights=weights)
        assert cm.tp == (50_000 if weights is None else 127 * 50_000)
        assert cm.mcc == pytest.approx(3**-0.5, rel=1e-14)


def test_numpys_own_strings_are_labels_like_any_other():
    words = ["spam", "ham", "spam", "ham"]
    labels = np.array(words, dtype=np.dtypes.StringDType())
    assert mk.confusion(labels, labels[::-1], "spam") == mk.confusion(words, words[::-1], "spam")
    assert mk.auroc(labels, [4, 3, 2, 1], "spam") == 0.75
    assert mk.multiclass_confusion(labels, words).labels == ("ham", "spam")
    assert mk.mcnemar(labels, labels, labels[::-1]).only_a == 4
    assert mk.balanced_weights(labels).tolist() == [1] * 4
    for missing in (None, np.nan):
        gappy = np.array(["spam", missing], dtype=np.dtypes.StringDType(na_object=missing))
        with pytest.raises(ValueError, match=r"1 missing.*position 1"):
            mk.confusion(gappy, gappy, "spam")
