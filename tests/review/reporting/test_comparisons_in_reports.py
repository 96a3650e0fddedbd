"""What the report says about differences between models, and between subgroups."""

import numpy as np
import pytest
from scipy import stats

import mlevalkit as mk
from mlevalkit_review.reporting import estimates

LOANS = mk.datasets.scores("german_credit")
Y, MODELS = LOANS["label"], LOANS[["logistic", "forest"]]


@pytest.fixture(autouse=True)
def _no_bootstrap(monkeypatch):
    monkeypatch.setattr(estimates, "BOOTSTRAP_ROWS", 0)


def test_decisions_at_a_given_threshold_are_compared():
    result = mk.report(Y, MODELS, threshold=0.3)
    a, b = (MODELS[name] >= 0.3 for name in MODELS)
    for found, rows in zip(
        result.numbers["decision_comparisons"], [Y >= 0, Y == 1, Y == 0], strict=True
    ):
        test = mk.mcnemar(Y[rows], a[rows], b[rows])
        assert (found["difference"], found["p_value"]) == pytest.approx(
            (test.difference, test.p_value)
        )
        assert found["level"] == pytest.approx(1 - 0.05 / 3)
        assert found["low"] < found["difference"] < found["high"]
    assert "Do the decisions at threshold 0.3 differ?" in result.to_html()
    assert not mk.report(Y, MODELS).numbers["decision_comparisons"]


def test_the_further_cases_would_give_the_auroc_test_its_power():
    result = mk.report(Y, MODELS)
    more = result.numbers["comparisons"][0]["more_cases"]
    z = abs(mk.compare_auroc(Y, *MODELS.T.to_numpy()).z) * (1 + more / len(Y)) ** 0.5
    assert stats.norm.cdf(z - 1.96) == pytest.approx(0.8, abs=0.02)
    assert f"about {more:,} more cases" in result.as_text()


def test_the_further_cases_allow_for_the_number_of_models():
    y = np.arange(200) % 2
    a, b = y ^ (np.arange(200) < 12), y ^ (np.arange(200) >= 182)
    two = mk.report(y, {"a": a, "b": b}, task="labels").numbers["comparisons"]
    assert two[0]["more_cases"] == pytest.approx(mk.comparison_size(0.03, 0.15) - 200, rel=0.05)
    three = mk.report(y, {"a": a, "b": b, "same": a}, task="labels").numbers["comparisons"]
    assert three[0]["more_cases"] > two[0]["more_cases"]
    assert three[1]["more_cases"] is None


def test_equal_subgroups_are_seldom_starred_and_a_real_gap_is():
    rng, starred = np.random.default_rng(0), []
    by, y = np.arange(600) % 10, rng.integers(2, size=600)

    def is_starred(chance_of_error):
        result = mk.report(y, y ^ (rng.random(600) < chance_of_error), task="labels", by=by)
        gaps = result.numbers["subgroup_differences"]
        return [gap["a"] for gap in gaps if min(gap["adjusted_p_values"].values()) < 0.05]

    starred = [bool(is_starred(0.2)) for _ in range(60)]
    assert np.mean(starred) <= 0.05
    assert is_starred(np.where(by == 7, 0.7, 0.1)) == ["7"]


def test_boolean_labels_head_the_matrix_alike():
    page = mk.report(Y == 1, MODELS["forest"])._repr_html_()
    assert "Predicted</small> <br>True" in page and "Predicted</small> <br>False" in page


def test_a_blank_is_missing_in_the_further_columns():
    blanks = np.where(np.arange(len(Y)) < 100, " ", "x")
    assert mk.report(Y, MODELS["forest"], by=blanks).numbers["subgroups"][-1]["kind"] == "missing"
    with pytest.raises(ValueError, match="subject has 100 missing"):
        mk.report(Y, MODELS["forest"], subject=blanks)


@pytest.mark.parametrize("function", [mk.report, mk.confusion, mk.auroc, mk.regression_errors])
@pytest.mark.parametrize("labels", [2, 9])
def test_a_refusal_quotes_only_the_ends_of_a_long_label(function, labels):
    texts = [f"{'word ' * 500}{at}" for at in range(labels)]
    with pytest.raises(ValueError, match="word") as refusal:
        function(texts, texts)
    assert len(str(refusal.value)) < 1000
