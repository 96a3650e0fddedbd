import math

import numpy as np
import pytest
from scipy import stats

import mlevalkit as mk


def accuracy(y_true, y_pred):
    return np.mean(y_true == y_pred)


# statsmodels 0.15.0: proportion_confint(successes, trials, 1 - level, "wilson")
@pytest.mark.parametrize(
    ("successes", "trials", "level", "limits"),
    [
        (9, 10, 0.95, (0.5958499732047615, 0.9821237869049271)),
        (0, 5, 0.95, (0.0, 0.43448246478317476)),
        (5, 5, 0.95, (0.5655175352168251, 1.0)),
        (100, 105, 0.99, (0.8670278532262138, 0.9839605284760266)),
        (3, 1_000_000, 0.9, (1.1989458252824594e-06, 7.5065740756505725e-06)),
    ],
)
def test_wilson_agrees_with_statsmodels(successes, trials, level, limits):
    interval = mk.wilson_interval(successes, trials, level, modified=False)
    assert (interval.low, interval.high) == pytest.approx(limits, rel=1e-12, abs=0)


def test_wilson_agrees_with_scipy_and_holds_its_estimate():
    for trials in (1, 2, 7, 30):
        for successes in range(trials + 1):
            ours = mk.wilson_interval(np.uint8(successes), np.uint8(trials), modified=False)
            theirs = stats.binomtest(successes, trials).proportion_ci(method="wilson")
            assert (ours.low, ours.high) == pytest.approx(tuple(theirs), abs=1e-12)
            assert successes / trials in ours
            assert 1.01 not in ours


def test_no_trials_give_nan():
    with pytest.warns(mk.UndefinedMeasureWarning, match="no trials"):
        assert math.isnan(mk.wilson_interval(0, 0).low)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((10, 9), "Successes come first"),
        ((0.9, 10), "must be a count"),
        ((-1, 10), "0 or more"),
        ((9, 10, 95), "level"),
        ((9, 10, 1), "between 0 and 1"),
        ((9, 10, 0.05), "did you mean level=0.95"),
    ],
)
def test_wilson_refuses(arguments, message):
    with pytest.raises(ValueError, match=message):
        mk.wilson_interval(*arguments)


def test_the_bootstrap_agrees_with_scipy():
    truth, predicted = np.random.default_rng(0).normal(size=(2, 200))

    def mae(a, b):
        return np.abs(a - b).mean()

    ours = mk.bootstrap_interval(
        truth, predicted, measure=mae, level=0.8, resamples=4000, method="percentile"
    )
    theirs = stats.bootstrap(
        (truth, predicted),
        mae,
        paired=True,
        method="percentile",
        confidence_level=0.8,
        random_state=np.random.default_rng(1),
    )
    assert ours.estimate == mae(truth, predicted)
    assert (ours.low, ours.high) == pytest.approx(tuple(theirs.confidence_interval), abs=0.008)


@pytest.mark.parametrize(
    ("columns", "groups", "why"),
    [
        ([np.arange(60.0)], np.arange(60) // 4, "100 groups, not 15"),
        ([np.arange(9.0)], None, "10 cases, not 9"),
        ([np.arange(90) < 9, np.arange(90.0)], None, "20 cases of each class, not 9"),
        ([np.arange(90) < 30, *[np.arange(90.0)] * 2], None, "50 cases of each class, not 30"),
        ([np.arange(57) % 3, np.arange(57) % 3], None, "20 cases of each class, not 19"),
        ([np.ones(90) * 3.5], None, "same value"),
    ],
)
def test_the_bootstrap_gives_no_interval_where_none_would_cover(columns, groups, why):
    options = {"measure": lambda *c: c[-1].var(), "groups": groups, "resamples": 20}
    with pytest.warns(mk.UndefinedMeasureWarning, match=f"{why}.*no confidence interval"):
        found = mk.bootstrap_interval(*columns, **options)
    assert found.estimate == columns[-1].var() and np.isnan([found.low, found.high]).all()


def test_an_error_that_was_not_seen_still_widens_the_interval():
    y = np.arange(100) < 50
    found = mk.bootstrap_interval(y, y, measure="recall")
    assert found.high == 1 and found.low == pytest.approx(
        stats.beta.ppf(0.025, 50.5, 0.5), abs=0.02
    )


def test_the_modified_wilson_limit_is_the_poisson_one():
    found = mk.wilson_interval(49, 50)
    assert found.low == mk.wilson_interval(49, 50, modified=False).low
    assert mk.wilson_interval(3, 900).low == pytest.approx(stats.chi2.ppf(0.05, 6) / 2 / 900)
    assert found.high == pytest.approx(1 - stats.chi2.ppf(0.05, 2) / 2 / 50)


def test_the_seed_decides_the_bootstrap():
    values = np.arange(30.0) ** 2
    first, again, other = (
        mk.bootstrap_interval(values, measure=np.mean, resamples=50, seed=s, method="percentile")
        for s in (1, 1, 2)
    )
    assert first == again != other


def test_copying_each_subjects_row_narrows_only_the_bootstrap_of_rows():
    truth, predicted = np.random.default_rng(0).integers(2, size=(2, 40))
    subjects = np.array([f"student_{number:02}" for number in range(40)])
    once = mk.bootstrap_interval(truth, predicted, measure=accuracy)
    copies = np.tile(truth, 9), np.tile(predicted, 9)
    rows = mk.bootstrap_interval(*copies, measure=accuracy)
    groups = mk.bootstrap_interval(*copies, measure=accuracy, groups=np.tile(subjects, 9))
    assert groups.high - groups.low == pytest.approx(once.high - once.low, rel=0.15)
    assert rows.high - rows.low == pytest.approx((once.high - once.low) / 3, rel=0.15)


def test_stratifying_fixes_the_class_counts():
    with pytest.warns(UserWarning, match="no width"):
        fixed = mk.bootstrap_interval(
            [1, 1, 0, 0, 0], measure=np.sum, stratify=True, resamples=50, method="percentile"
        )
    assert (fixed.low, fixed.high) == (2, 2)


def test_two_models_are_redrawn_on_the_same_rows():
    values = np.arange(20)
    with pytest.warns(UserWarning, match="no width"):
        gap = mk.bootstrap_interval(
            values, values + 3, values, measure=lambda _, a, b: max(a - b), method="percentile"
        )
    assert (gap.low, gap.high) == (3, 3)


@pytest.mark.parametrize("measure", [mk.auroc, lambda y, s: mk.confusion(y, s > 2).recall])
def test_resamples_without_a_value_are_counted_in_one_warning(measure):
    truth, scores = [1, 0, 0, 1, 0, 0], [7, 6, 5, 2, 3, 1.5]
    with pytest.warns(UserWarning, match=r"no finite value in \d+ of 200") as caught:
        interval = mk.bootstrap_interval(
            truth, scores, measure=measure, resamples=200, method="percentile"
        )
    assert len(caught) == 1
    assert interval.low < interval.estimate < interval.high


@pytest.mark.parametrize("method", ["adjusted", "percentile"])
def test_a_measure_that_never_has_a_value_gives_nan(method):
    with pytest.warns(mk.UndefinedMeasureWarning, match="no finite value"):
        assert math.isnan(
            mk.bootstrap_interval([1, 0], measure=lambda _: math.nan, method=method).high
        )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"measure": "recal"}, "no measure .recal.*auroc.*recall.*rmse"),
        ({"groups": [1, 2], "stratify": True}, "not both"),
        ({"groups": [1]}, "Unequal lengths"),
        ({"resamples": 0}, "2 or more"),
        ({"level": 95}, "level"),
    ],
)
def test_the_bootstrap_refuses(options, message):
    with pytest.raises(ValueError, match=message):
        mk.bootstrap_interval([1, 0], [1, 1], **{"measure": accuracy, **options})


def test_a_grouped_resample_is_whole_groups_laid_end_to_end():
    groups, seen = np.array(list("cabacccd")), []
    mk.bootstrap_interval(
        np.arange(8),
        measure=lambda rows: seen.append(rows) or rows.sum(),
        groups=groups,
        resamples=30,
        method="percentile",
    )
    rng = np.random.default_rng(0)
    assert len(seen) == 31
    for rows in seen[1:]:
        chosen = ["cabd"[group] for group in rng.integers(4, size=4)]
        assert rows.tolist() == [row for name in chosen for row in np.flatnonzero(groups == name)]


def test_a_share_in_groups_gets_korn_and_graubards_limit():
    right, groups = np.ones(150, dtype=bool), np.arange(150) // 15
    cases = 10 * (stats.norm.isf(0.025) / stats.t.isf(0.025, 9)) ** 2
    kinds = np.arange(150) % 3
    for columns, measure in [((right,), np.mean), ((kinds, kinds), "accuracy")]:
        found = mk.bootstrap_interval(*columns, measure=measure, groups=groups, resamples=20)
        assert (found.low, found.high) == pytest.approx((0.025 ** (1 / cases), 1))


def test_a_perfect_recall_rests_only_on_the_groups_with_positives():
    y, groups = np.arange(500) < 50, np.arange(500) // 5
    recall, right = (
        mk.bootstrap_interval(y, y, measure=name, groups=groups, resamples=400)
        for name in ("recall", "accuracy")
    )
    assert recall.low < 0.85 < 0.95 < right.low


def test_a_users_own_mean_error_is_treated_as_ours_is():
    errors = np.random.default_rng(0).lognormal(size=30)

    def found(measure, **options):
        return mk.bootstrap_interval(errors, 0 * errors, measure=measure, resamples=200, **options)

    assert found("mae") == found(lambda a, b: np.mean(abs(a - b)))
    assert found("rmse").high == pytest.approx(found("mse").high ** 0.5)
    assert found("mae").high > 1.1 * found("mae", method="percentile").high


def test_judged_cases_in_groups_count_for_less():
    audit = mk.Confusion(tp=9000, fn=1000, fp=1000, tn=9000)
    rows = mk.corrected_prevalence_interval(500, 1000, audit)
    groups = mk.corrected_prevalence_interval([25, 0] * 20, [25] * 40, audit)
    assert groups.estimate == rows.estimate
    assert (groups.high - groups.low) / (rows.high - rows.low) == pytest.approx(5, rel=0.1)


def test_amounts_are_not_taken_for_classes_or_shares():
    counts = np.random.default_rng(0).poisson(30, size=(2, 100))
    assert mk.bootstrap_interval(*counts, measure="r2", resamples=20).low < 0
    with pytest.warns(mk.UndefinedMeasureWarning, match="same value"):
        mk.bootstrap_interval(counts[0], counts[0], measure="rmse", resamples=20)
