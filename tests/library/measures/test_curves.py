"""Curves, operating points and hulls: worked examples, laws, and brute force."""

from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import ConvexHull

import mlevalkit as mk

TEN, TWELVE = mk.datasets.ten_instances(), mk.datasets.twelve_instances()
CURVE = mk.roc(TEN["label"], TEN["score"])
ROWS = st.lists(st.tuples(st.integers(0, 1), st.integers(2, 9)), max_size=20).map(
    lambda rows: np.array([*rows, (0, 5), (1, 4)]).T
)


def test_the_worked_examples():
    assert (len(CURVE.fpr), CURVE.auc, CURVE.thresholds[0]) == (11, 0.8, np.inf)
    assert mk.auroc(TEN["label"], -TEN["score"]) == 0.2
    assert mk.average_precision(TEN["label"], TEN["score"]) == pytest.approx(167 / 200)
    assert mk.auroc(TWELVE["label"], TWELVE["score"]) == 23 / 32
    assert mk.average_precision(TWELVE["label"], TWELVE["score"]) == pytest.approx(131 / 210)
    assert CURVE.hull().auc == pytest.approx(0.88)
    places = np.arange(10)
    hulls = [mk.roc(np.isin(places, five), places).hull().auc for five in combinations(places, 5)]
    assert np.mean(hulls) == pytest.approx(0.684, abs=5e-4)


@pytest.mark.parametrize(
    ("prices", "expected"),
    [
        ((1, 1), (0.65, 0.2, 0.8, 0.2)),
        ((10, 1), (0.98, 0, 0.4, 0.3)),
        ((1, 10), (0.24, 0.6, 1, 0.3)),
    ],
)
def test_the_worked_costs(prices, expected):
    best = CURVE.best(*prices)
    assert (best.threshold, best.fpr, best.tpr, best.cost) == pytest.approx(expected)
    assert best.confusion.cost(*prices) == pytest.approx(best.cost)
    rates = {"fpr": best.fpr, "tpr": best.tpr, "prevalence": 0.5}
    assert mk.expected_cost(**rates, cost_fp=prices[0], cost_fn=prices[1]) == pytest.approx(
        best.cost
    )


@given(ROWS)
def test_auroc_is_the_share_of_pairs_in_order(rows):
    y, scores = rows
    wins = np.sign(scores[y == 1][:, None] - scores[y == 0]) + 1
    assert mk.auroc(y, scores) == mk.roc(y, scores).auc == wins.sum() / (2 * wins.size)


@given(ROWS, st.randoms(), st.sampled_from([1, 0.1, 1e-300, 1e300]))
def test_weights_are_copies_in_any_order_and_at_any_scale(rows, random, scale):
    y, scores = rows
    copies = np.array([random.randrange(4) for _ in y[:-2]] + [1, 2])
    order = random.sample(range(len(y)), len(y))
    weighted = mk.roc(y[order], scores[order], weights=copies[order] * scale)
    copied = mk.roc(y.repeat(copies), scores.repeat(copies))
    assert weighted.thresholds.tolist() == copied.thresholds.tolist()
    for rate in ("fpr", "tpr"):
        assert getattr(weighted, rate) == pytest.approx(getattr(copied, rate), abs=1e-14)
        assert (np.diff(getattr(weighted, rate)) >= 0).all()
        assert getattr(weighted, rate)[-1] == 1
    assert weighted.best(3, 2).threshold == copied.best(3, 2).threshold
    assert weighted.hull().thresholds.tolist() == copied.hull().thresholds.tolist()


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64", "uint8"])
def test_at_agrees_with_numpy(dtype):
    y, scores = [1, 0, 1, 0, 1], np.array([0.1, 0.7, 0.7, 2.3, 3]).astype(dtype)
    curve = mk.roc(y, scores)
    for t in [0.1, 0.7, 2.3, np.float64(0.7), np.float32(0.1), -1, 300, np.inf, -np.inf]:
        assert curve.at(t) == curve.precision_recall().at(t) == mk.confusion(y, scores >= t)
    for i, t in enumerate(curve.thresholds):
        assert curve.at(t) == curve.at(float(t)) == curve.point(i).confusion
    with pytest.raises(ValueError, match="one number"):
        curve.at(np.nan)


@pytest.mark.parametrize(
    "rising",
    [
        [-np.inf, 0.5, 2.0, np.inf],
        [0.5, np.nextafter(0.5, 1), 2.0, np.nextafter(2.0, 3)],
        np.arange(4) + 2**62,
        np.arange(4, dtype=np.uint64) + np.uint64(2**63),
        [-1, 0.5, 2**63, 2**63 + 1],
        [2**70, 2**70 + 1, 2**70 + 2, 2**70 + 3],
    ],
)
@pytest.mark.parametrize("weights", [None, [1, 1, 1, 1]])
def test_extreme_scores_are_ranked_exactly(rising, weights):
    curve = mk.roc([0, 1, 0, 1], rising, weights=weights)
    assert curve.tpr.tolist() == [0, 0.5, 0.5, 1, 1]
    assert curve.thresholds.dtype == float
    assert mk.auroc([0, 1, 0, 1], rising, weights=weights) == 0.75
    assert curve.at(rising[-1]) == mk.Confusion(tp=1, fn=1, fp=0, tn=2)


@given(ROWS, st.integers(0, 6), st.integers(0, 6), st.sampled_from([None, "0", "0.1", "0.7", "1"]))
def test_best_is_the_highest_of_the_exactly_cheapest(rows, tenths_fp, tenths_fn, prevalence):
    y, scores = rows
    p = Fraction(prevalence) if prevalence else Fraction(int(y.sum()), len(y))

    def exact(t):
        fpr = Fraction(int((scores[y == 0] >= t).sum()), int((y == 0).sum()))
        fnr = Fraction(int((scores[y == 1] < t).sum()), int(y.sum()))
        return (tenths_fp * (1 - p) * fpr + tenths_fn * p * fnr) / 10

    expected = min([np.inf, *sorted(set(scores), reverse=True)], key=exact)
    best = mk.roc(y, scores).best(tenths_fp / 10, tenths_fn / 10, prevalence and float(prevalence))
    assert (best.threshold, best.cost) == (expected, pytest.approx(float(exact(expected))))


@pytest.mark.parametrize(
    ("limits", "threshold"),
    [
        ({"min_precision": 0.8}, 0.65),
        ({"min_precision": 0.81}, 0.98),
        ({"min_recall": 0.6}, 0.65),  # 0.70 reaches it too, but finds fewer for the same alarms
        ({"min_recall": 1}, 0.24),
        ({"max_fpr": 0.4}, 0.65),
        ({"max_fpr": 0}, 0.98),
        ({"max_alerts": 4}, 0.70),
        ({"max_alerts": 0}, np.inf),
        ({"min_recall": 0.2, "max_alerts": 7}, 0.65),
    ],
)
def test_constrained(limits, threshold):
    assert CURVE.constrained(**limits).threshold == threshold


def test_limits_that_cannot_be_met_or_make_no_sense():
    with pytest.raises(ValueError, match="No threshold"):
        CURVE.constrained(min_recall=1, max_fpr=0.2)
    with pytest.raises(ValueError, match="Give a limit"):
        CURVE.constrained()
    with pytest.raises(ValueError, match="cost_fn must be"):
        CURVE.best(cost_fn=-1)
    assert mk.roc(TWELVE["label"], TWELVE["score"]).constrained(max_alerts=2).threshold == 0.9


@given(ROWS, ROWS)
def test_the_hull_is_scipys(first, second):
    curves = {"a": mk.roc(*first), "b": mk.roc(*second)}
    points = np.vstack([[(1, 0)], *(np.column_stack([c.fpr, c.tpr]) for c in curves.values())])
    hull = mk.joint_hull(curves)
    theirs = ConvexHull(points)
    assert hull.auc == pytest.approx(theirs.volume)
    assert len(hull.fpr) == len(theirs.vertices) - 1
    for fpr, tpr, t, name in zip(hull.fpr, hull.tpr, hull.thresholds, hull.models, strict=True):
        assert (curves[name].at(t).fpr, curves[name].at(t).tpr) == (fpr, tpr)


@pytest.mark.parametrize(("fpr", "tpr"), [(0, 0.4), (0.05, 0.5), (0.2, 0.8), (0.4, 0.9), (1, 1)])
def test_a_mixture_reaches_what_it_promises(fpr, tpr):
    mix = CURVE.hull().mix(fpr)
    decisions = np.r_[TEN["score"] >= mix.strict_threshold, TEN["score"] >= mix.lenient_threshold]
    chances = np.repeat([1 - mix.lenient_share, mix.lenient_share], 10)
    cm = mk.confusion(np.tile(TEN["label"], 2), decisions, weights=chances)
    assert (cm.fpr, cm.tpr, mix.tpr) == pytest.approx((fpr, tpr, tpr))


def test_reweighting_moves_precision_but_not_the_roc_curve():
    moved = mk.roc(TEN["label"], TEN["score"], weights=mk.prevalence_weights(TEN["label"], 0.01))
    assert (moved.auc, moved.prevalence) == pytest.approx((0.8, 0.01))
    assert moved.at(0.65).precision == pytest.approx(mk.precision_at(0.01, 0.8, 0.2))


def test_results_cannot_be_edited():
    with pytest.raises(ValueError, match="read-only"):
        CURVE.tpr[0] = 1
