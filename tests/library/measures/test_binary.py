"""The worked tables of lessons 01 and 05, the layouts, and explain()."""

import dataclasses
import math
from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import entropy

import mlevalkit as mk

CLINIC = mk.Confusion(tp=30, fn=20, fp=10, tn=140)


def test_the_lecture_table():
    cm = mk.Confusion(tp=100, fn=5, fp=10, tn=50)
    assert cm.accuracy == cm.precision == cm.npv == 10 / 11
    assert (cm.recall, cm.sensitivity, cm.specificity, cm.f1) == (20 / 21, 20 / 21, 5 / 6, 40 / 43)


@pytest.mark.parametrize(
    ("cells", "f1", "mcc", "bits"),
    [
        ((0.8, 0.1, 0, 0.1), 0.94118, 0.66667, 0.26900),
        ((0.78, 0.12, 0, 0.1), 0.92857, 0.62765, 0.25031),
    ],
)
def test_tables_of_shares(cells, f1, mcc, bits):
    cm = mk.Confusion(**dict(zip(["tp", "fn", "fp", "tn"], cells, strict=True)))
    assert (cm.f1, cm.mcc, cm.mutual_information) == pytest.approx((f1, mcc, bits), abs=5e-6)


def test_cells_are_keywords_immutable_and_plain_numbers():
    with pytest.raises(TypeError):
        mk.Confusion(1, 2, 3, 4)
    with pytest.raises(dataclasses.FrozenInstanceError):
        CLINIC.tp = 1
    cm = mk.Confusion(tp=np.uint8(200), fn=np.uint8(200), fp=Fraction(1, 2), tn=np.float32(1))
    assert repr(cm) == "Confusion(tp=200, fn=200, fp=0.5, tn=1)"
    assert (type(cm.tp), type(cm.tn), type(cm.recall), cm.recall) == (int, float, float, 0.5)


@pytest.mark.parametrize("bad", [-1, math.nan, math.inf, "3", None, 1j])
def test_a_bad_cell_is_named(bad):
    with pytest.raises(ValueError, match="fn must be a finite number of 0 or more"):
        mk.Confusion(tp=1, fn=bad, fp=1, tn=1)


def test_every_layout():
    assert CLINIC.matrix().tolist() == [[30, 20], [10, 140]]
    assert CLINIC.matrix("rows", positive_first=False).tolist() == [[140, 10], [20, 30]]
    assert CLINIC.matrix("columns").tolist() == [[30, 10], [20, 140]]
    assert CLINIC.matrix("columns", positive_first=False).tolist() == [[140, 20], [10, 30]]
    with pytest.raises(ValueError, match="'rows' or 'columns'"):
        CLINIC.matrix("row")


@pytest.mark.parametrize("measure", mk.Confusion.MEASURES)
def test_the_working_comes_to_the_value(measure):
    working = CLINIC.explain(measure, beta=3 if measure == "fbeta" else None)
    python = working.numbers.translate(str.maketrans({"×": "*", "−": "-", "²": "**2", "√": "sqrt"}))
    by_working = eval(python, {"sqrt": math.sqrt, "H": lambda *counts: entropy(counts, base=2)})
    assert by_working == pytest.approx(working.value, abs=1e-12)
    assert working.formula in repr(working)
    assert working.meaning in repr(working)


def test_every_measure_can_be_explained():
    measures = {p.fget.__name__ for p in vars(mk.Confusion).values() if isinstance(p, property)}
    assert measures - {"total"} | {"fbeta"} == set(mk.Confusion.MEASURES)
    with pytest.raises(ValueError, match=r"Choose from: .*precision"):
        CLINIC.explain("precison")
    with pytest.raises(ValueError, match="beta=2"):
        CLINIC.explain("fbeta")


@pytest.mark.parametrize("measure", sorted(set(mk.Confusion.MEASURES) - {"fbeta"}))
def test_zero_over_zero_is_nan_with_one_warning_at_the_callers_line(measure):
    with pytest.warns(mk.UndefinedMeasureWarning) as caught:
        value = getattr(mk.Confusion(tp=0, fn=0, fp=0, tn=0), measure)
    assert math.isnan(value)
    assert [warning.filename for warning in caught] == [__file__]


def test_flagging_nobody_has_an_f1_but_no_precision():
    cm = mk.Confusion(tp=0, fn=3, fp=0, tn=7)
    assert (cm.f1, cm.mutual_information) == (0, 0)
    with pytest.warns(mk.UndefinedMeasureWarning, match="Nothing was predicted positive"):
        assert "undefined" in repr(cm.explain("precision"))


@pytest.mark.parametrize("scale", [np.int64(10**9), 1e-300, 1e300])
def test_huge_and_tiny_counts_keep_their_digits(scale):
    cm = mk.Confusion(tp=30 * scale, fn=20 * scale, fp=10 * scale, tn=140 * scale)
    assert cm.mcc == pytest.approx(4000 / math.sqrt(40 * 50 * 150 * 160), rel=1e-14)
    assert cm.mutual_information == pytest.approx(CLINIC.mutual_information, rel=1e-14)


def test_a_macro_average_names_the_class_without_a_value():
    cm = mk.multiclass_confusion(["ant", "bee", "cat"], ["ant", "bee", "bee"])
    with pytest.warns(mk.UndefinedMeasureWarning, match="'cat'") as caught:
        assert math.isnan(cm.macro("precision"))
    assert len(caught) == 1


def test_a_class_that_never_occurs_has_no_weight_in_the_weighted_average():
    assert mk.multiclass_confusion([0, 0, 1, 1], [0, 2, 1, 1]).weighted("recall") == 0.75


def test_means_and_f_beta():
    from scipy.stats import gmean, hmean

    assert mk.arithmetic_mean(0.2, 0.9) == pytest.approx(0.55)
    assert mk.geometric_mean(0.2, 0.9) == pytest.approx(gmean([0.2, 0.9]))
    assert mk.harmonic_mean(0.2, 0.9, 0.3) == pytest.approx(hmean([0.2, 0.9], weights=[0.3, 0.7]))
    assert mk.harmonic_mean(0, 1) == mk.f_beta(0, 0) == 0
    assert mk.f_beta(CLINIC.precision, CLINIC.recall, 2) == pytest.approx(CLINIC.fbeta(2))
    assert mk.f_beta(0.3, 0, beta=0) == pytest.approx(0.3)


def test_base_rates():
    found = mk.precision_at([0.5, 0.1, 0.01, 0.001], tpr=0.9, fpr=0.01)
    assert found == pytest.approx([0.98901, 0.90909, 0.47619, 0.08264], abs=5e-6)
    assert type(mk.precision_at(0.5, 0.9, 0.01)) is float
    assert mk.expected_confusion(0.01, 0.9, 0.01).precision == pytest.approx(found[2])
    with pytest.raises(ValueError, match=r"5% as 0\.05"):
        mk.precision_at(5, 0.9, 0.01)
    with pytest.warns(mk.UndefinedMeasureWarning):
        assert math.isnan(mk.precision_at(0, tpr=0.9, fpr=0))


def test_each_share_in_the_table_is_its_numerator_over_its_denominator():
    results = [
        mk.Confusion(tp=31, fn=17, fp=7, tn=143),
        mk.multiclass_confusion([0, 1, 2, 2], [0, 1, 2, 1]),
    ]
    shares = [(cm, entry) for cm in results for entry in cm.MEASURES.values() if entry.numerator]
    assert len(shares) == 10
    for cm, entry in shares:
        part, whole = entry.counts(cm)
        assert getattr(cm, entry.attribute) == part / whole


def test_the_tables_know_which_way_is_better():
    truth = [0, 0, 0, 1, 1, 1]
    for make in (mk.confusion, mk.multiclass_confusion, mk.regression_errors):
        good, bad = make(truth, truth), make(truth, [0, 0, 1, 1, 1, 0])
        for name, entry in good.MEASURES.items():
            if name != "fbeta" and entry.higher_is_better is not None:
                assert (getattr(good, name) > getattr(bad, name)) == entry.higher_is_better, name
