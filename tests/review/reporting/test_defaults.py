"""With its defaults, the report avoids the mistakes that the lessons teach."""

from dataclasses import replace

import numpy as np
import pytest
from matplotlib.figure import Figure
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LinearRegression
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.model_selection import LeaveOneOut, RepeatedStratifiedKFold
from sklearn.naive_bayes import GaussianNB

import mlevalkit as mk
from tools.checks import simulate_defaults as simulate

Y = (np.arange(100) % 4 == 0).astype(int)
A, B = np.random.default_rng(0).normal(size=(2, 100, 2)) + Y[:, None]


def test_the_groups_of_a_cross_validation_become_its_subjects():
    assert simulate.mean_of(simulate.covers_with_groups, 40) > 0.85


def test_a_subgroups_mean_over_folds_is_covered():
    assert simulate.mean_of(simulate.covers_in_a_subgroup, 40) > 0.85


def test_a_repeated_id_gives_few_false_alarms():
    assert simulate.mean_of(simulate.differ_with_an_id, 60) < 0.15


@pytest.mark.parametrize("as_probabilities", [True, False])
def test_the_cheapest_threshold_costs_what_it_claims(as_probabilities):
    gap = simulate.mean_of(lambda rng: simulate.cost_understated(rng, as_probabilities), 150)
    assert abs(gap) < 0.02


def test_the_prices_threshold_allows_for_the_prevalence_in_use():
    probability = np.random.default_rng(0).random(2000)
    truth = np.random.default_rng(1).random(2000) < probability
    found = mk.report(truth, probability, cost_fn=4, prevalence=0.1).numbers["models"][0][
        "cheapest"
    ]
    in_use = mk.adjust_prevalence(found["threshold"], old=truth.mean(), new=0.1)
    assert (found["chosen_by"], in_use) == ("prices", pytest.approx(1 / 5, rel=1e-4))


def test_cross_validations_are_compared_by_the_corrected_t_test():
    cv = RepeatedStratifiedKFold(n_splits=4, n_repeats=2)
    a, b = (mk.cross_validate(GaussianNB(), X, Y, cv) for X in (A, B))
    numbers = mk.report({"a": a, "b": b}, threshold=0.5).numbers
    assert numbers["auroc"] == pytest.approx(a.mean("auroc"))
    assert numbers["average_precision"] == pytest.approx(a.mean("average_precision"))
    for pair in [*numbers["comparisons"], *numbers["decision_comparisons"]]:
        folds = a.per_fold(pair["measure"]), b.per_fold(pair["measure"])
        assert pair["p_value"] == pytest.approx(
            mk.corrected_t_test(*folds, test_share=1 / 4).p_value
        )


def test_so_are_those_of_amounts():
    a, b = (mk.cross_validate(LinearRegression(), X, Y + A[:, 0] * B[:, 0]) for X in (A, B))
    theirs = mk.corrected_t_test(a.per_fold("mae"), b.per_fold("mae"), test_share=1 / 5)
    (pair,) = mk.report({"a": a, "b": b}).numbers["comparisons"]
    assert pair["p_value"] == pytest.approx(theirs.p_value)


def test_other_folds_cannot_be_compared():
    results = {seed: mk.cross_validate(GaussianNB(), A, Y, seed=seed) for seed in (0, 1)}
    with pytest.raises(ValueError, match="same data, cv, groups and seed"):
        mk.report(results)


def test_leave_one_out_has_no_auroc():
    blind = mk.cross_validate(DummyClassifier(), A, Y, LeaveOneOut())
    result = mk.report({"a": blind, "b": blind}, by=A[:, 0] > 0, cost_fn=3)
    assert result.to_dict()["auroc"] is None
    assert result.to_dict()["subgroups"][0]["models"][0]["auroc"]["estimate"] is None
    assert not {"inverted", "labels_as_scores"} & {each.id for each in result.findings}
    assert "leave-one-out" in result.to_html()


def test_no_area_or_curve_ranks_one_folds_scores_against_anothers():
    result, part = mk.cross_validate(GaussianNB(), A, Y), A[:, 1] > 0
    moved = tuple(replace(fold, y_score=fold.y_score + 3 * fold.number) for fold in result.folds)
    as_made, shifted = (
        mk.report(each, by=part, time=part * 1.0) for each in (result, replace(result, folds=moved))
    )
    folds = [(f.y_true[part[f.test]], f.y_score[part[f.test]]) for f in result.folds]
    for name, theirs in [("auroc", roc_auc_score), ("average_precision", average_precision_score)]:
        for slices in ("subgroups", "periods"):
            ours, again = (r.numbers[slices][1]["models"][0][name] for r in (as_made, shifted))
            assert ours["estimate"] == pytest.approx(np.mean([theirs(*each) for each in folds]))
            assert ours == pytest.approx(again, nan_ok=True)
    assert as_made.numbers["models"][0]["auroc"] == shifted.numbers["models"][0]["auroc"]
    assert [p.data_url() for p in as_made.pictures[:2]] == [
        p.data_url() for p in shifted.pictures[:2]
    ]


def test_a_perfect_model_has_a_perfect_curve_however_its_folds_differ():
    y, fold = np.r_[np.arange(50) < 5, np.arange(50) < 25], np.arange(100) // 50
    result = mk.cross_validate(GaussianNB(), (y + np.linspace(0, 0.1, 100))[:, None], y, cv=fold)
    mk.report(result).pictures[0].draw(ax := Figure().subplots())
    assert [0, 1] in [point for line in ax.lines for point in line.get_xydata().tolist()]
