"""The report's numbers against scikit-learn and SciPy, its awkward inputs, and its page."""

import base64
import copy
import json
import pickle
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import stats
from sklearn import metrics

import mlevalkit as mk
from mlevalkit.measures.definitions import Measures
from mlevalkit_review.reporting.figures import contact_sheet, drawing

FROZEN = Path(__file__).parent / "frozen"
LOANS = mk.datasets.scores("german_credit")
Y, P = LOANS["label"], LOANS["logistic"]


def estimates(numbers, *names):
    return pytest.approx([numbers[name]["estimate"] for name in names])


def test_two_classes_agree_with_scikit_learn():
    options = {"threshold": 0.3, "cost_fn": 5, "prevalence": 0.1, "by": LOANS["part"]}
    numbers = mk.report(Y, LOANS[["logistic", "forest"]], **options).to_dict()
    model, flagged = numbers["models"][0], P >= 0.3
    assert (numbers["n"], numbers["positives"]) == (1000, 300)
    assert numbers["auroc"] == pytest.approx(metrics.roc_auc_score(Y, P))
    assert numbers["average_precision"] == pytest.approx(metrics.average_precision_score(Y, P))
    assert model["calibration"]["brier"] == pytest.approx(metrics.brier_score_loss(Y, P))
    theirs = metrics.precision_recall_fscore_support(Y, flagged, average="binary")[:3]
    assert list(theirs) == estimates(model["matrix"], "precision", "recall", "f1")
    wilson = stats.binomtest(int(flagged[Y == 1].sum()), 300).proportion_ci(method="wilson")
    assert [model["matrix"]["recall"][end] for end in ("low", "high")] == pytest.approx(
        list(wilson)
    )
    assert model["matrix"]["p_against_majority"] == pytest.approx(
        mk.mcnemar(Y, flagged, 0 * Y).p_value
    )
    weights = np.where(Y, 0.1 / 300, 0.9 / 700)
    in_use = metrics.precision_score(Y, flagged, sample_weight=weights)
    assert [in_use] == estimates(model["matrix"], "precision_in_use")
    costs = {t: weights @ np.where(Y, 5 * (t > P), t <= P) for t in [0.3, *P[Y == 1]]}
    assert model["matrix"]["cost"] == pytest.approx(costs[0.3])
    assert costs[model["cheapest"]["threshold"]] == pytest.approx(min(costs.values()))
    assert model["cheapest"]["cost"] > min(costs.values())  # it is cross-fitted
    test = LOANS[LOANS["part"] == "test"]
    area = metrics.roc_auc_score(test["label"], test["forest"])
    assert [area] == estimates(numbers["subgroups"][0]["models"][1], "auroc")


def test_many_classes_and_regression_agree_with_their_references():
    yeast = mk.datasets.scores("yeast")
    truth, guess = yeast["site"], yeast["predicted_site"]
    model = mk.report(truth, guess, task="multiclass").numbers["models"][0]
    theirs = [metrics.accuracy_score(truth, guess), metrics.f1_score(truth, guess, average="macro")]
    assert theirs == estimates(model, "accuracy", "macro_f1")
    table = mk.datasets.scores("diabetes")
    truth, a, b = table["progression"], table["linear"], table["forest"]
    numbers = mk.report(truth, {"a": a, "b": b}, task="regression").numbers
    theirs = [metrics.mean_absolute_error(truth, a), metrics.r2_score(truth, a)]
    assert theirs == estimates(numbers["models"][0], "mae", "r2")
    paired = stats.ttest_rel(abs(truth - a), abs(truth - b))
    assert numbers["comparisons"][0]["p_value"] == pytest.approx(paired.pvalue)


def test_the_order_of_the_rows_does_not_matter():
    forwards, backwards = (mk.report(Y[::step], P[::step]).numbers["models"][0] for step in (1, -1))
    assert forwards["average_precision"] == backwards["average_precision"]


@pytest.mark.parametrize(
    ("truth", "scores", "options"),
    [
        ([1, 0], [0.9, 0.1], {"cost_fp": 0, "prevalence": 0.01}),
        ([1, 0, 0, 0], [np.inf, 3, -np.inf, np.inf], {"cost_fn": 2, "threshold": 0}),
        ([1, 0, 1, 0], {"a": [0.3] * 4, "b": [1, 0, 1, 0]}, {"prevalence": 0.1}),
        ([1, 0, 1, 0], [0.0, 1.0, 0.5, 0.2], {"by": ["a", None, np.nan, "b"]}),
        (
            [1, 0, 1],
            {"a": [0, 0, 0], "b": [1, 0, 1]},
            {"task": "labels", "cost_fn": 2, "by": [1, 1, 2]},
        ),
        (["a", "b", "c"], ["a", "a", "d"], {"task": "multiclass", "by": [1, 1, 2]}),
        ([3, 3], {"a": [3, 3], "b": [4, 4]}, {"task": "regression", "by": [1, 2]}),
        ([3], [4], {"task": "regression"}),
    ],
)
def test_awkward_data_give_strict_json_and_a_page_without_nan(truth, scores, options):
    result = mk.report(truth, scores, **options)
    assert json.loads(result.to_json(), parse_constant=pytest.fail)["n"] == len(truth)
    assert not re.search(r"\b(nan|None|np\.)\b", re.sub('src=".*?"', "", result.to_html()))


def test_scores_that_are_not_probabilities_get_no_calibration_or_default_threshold():
    result = mk.report(Y, 100 * P)
    model = result.numbers["models"][0]
    assert model["matrix"] is model["calibration"] is None
    assert "0.5 is not a suitable threshold" in result._repr_html_()


def test_thousands_of_subgroups_are_pooled_and_no_row_is_lost():
    groups = pd.Series(range(3000)).where(lambda number: number > 4)
    subgroups = mk.report(np.tile(Y, 3), np.tile(P, 3), by=groups).numbers["subgroups"]
    assert [group["n"] for group in subgroups] == [1] * 20 + [2975, 5]


def test_users_text_stays_text_in_the_page_and_its_figures():
    names = ["<b>", "$x$", "_x", "猫"]
    for result in [
        mk.report(Y, dict.fromkeys(names, P), by=np.resize(names, 1000)),
        mk.report(names, names, task="multiclass"),
    ]:
        page = result.to_html()
        assert "&lt;b&gt;" in page
        assert page.count("<b>") == page.count("</b>")
        assert not re.search("<script|https?:", page)
        first = ElementTree.fromstring(base64.b64decode(re.search('base64,(.*?)"', page)[1]))
        assert set(names) <= {text.split(" (")[0] for text in first.itertext()}


def test_the_notebook_view_is_small_and_its_style_stays_inside():
    view = mk.report(Y, P)._repr_html_()
    assert view == mk.report(Y, P)._repr_html_()
    assert len(view) < 12_000
    rules = re.findall(r"(?m)^([^@\n]+) \{ ", view)
    assert len(rules) > 20
    assert all(part.startswith(".mk-report") for rule in rules for part in rule.split(", "))


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        (([1, 1], [0.2, 0.3]), {}, "no negative case"),
        (([0, 1, 2], [0, 1, 2]), {}, "task='multiclass'"),
        ((Y, P[::-1]), {}, "different order"),
        ((Y, {"a": P[:5]}), {}, r"y_score\['a'\] has 5 rows"),
        ((Y, P), {"by": "part"}, "each case's subgroup"),
        ((Y, P), {"prevalence": 5}, "Write 5% as 0.05"),
        ((Y, P), {"threshold": "0.5"}, "finite number"),
        ((Y, P), {"task": "regression", "threshold": 1}, "does not apply"),
        ((Y, P), {"task": "labels"}, "looks like scores"),
        (("predictions.csv",), {}, "read_predictions"),
    ],
)
def test_bad_input_is_explained(columns, options, message):
    with pytest.raises(ValueError, match=message):
        mk.report(*columns, **options)


def assert_still_holds(old, new, place="report"):
    if isinstance(old, dict):
        if old.get("method") in ("DeLong", "bootstrap") and "estimate" in old:
            # These limits covered too seldom, and were corrected. The estimate stays.
            assert new["estimate"] == pytest.approx(old["estimate"]), place
            assert new["low"] <= new["estimate"] <= new["high"], place
            assert new["high"] - new["low"] > 0.9 * (old["high"] - old["low"]), place
            return
        if old.get("estimate") == 1 and old["method"] is None:  # a perfect AUROC now has limits
            old = {"estimate": 1}
        if str(old.get("method")).startswith(("Wilson", "DeLong", "bootstrap")):  # now wider
            assert new["low"] <= old["low"] + 1e-9 and new["high"] >= old["high"] - 1e-9, place
            old = {key: old[key] for key in old.keys() - {"low", "high", "p_value"}}
        for key in set(old) - {
            "title",
            "evidence",
            "advice",
            "left_out",
        }:  # prose is free to change
            assert_still_holds(old[key], new[key], f"{place}.{key}")
    elif isinstance(old, list):
        for at, pair in enumerate(zip(old, new, strict=True)):
            assert_still_holds(*pair, f"{place}[{at}]")
    else:
        assert new == pytest.approx(old), place


def test_every_key_of_format_1_keeps_its_meaning():
    """The frozen files are what version 1 read and wrote: never edit them."""
    old = json.loads((FROZEN / "report_1.json").read_text(encoding="utf-8"))
    data = mk.read_predictions(
        FROZEN / "predictions.csv", score=["score", "forest"], by="age_group"
    )
    new = mk.report(data, cost_fn=5, prevalence=0.05).to_dict()
    added = ("precision_falls_in_use", "near_chance")  # the corrected AUROC interval holds 0.5
    new["findings"] = [each for each in new["findings"] if each["id"] not in added]
    # The cheapest threshold is no longer priced on the cases that chose it, so it costs more.
    old["findings"] = [each for each in old["findings"] if each["id"] != "threshold_chosen_here"]
    for before, now in zip(old["models"], new["models"], strict=True):
        with_hindsight = before.pop("cheapest")
        assert with_hindsight.keys() < now["cheapest"].keys()
        assert with_hindsight["cost"] < now["cheapest"]["cost"]
    assert_still_holds(old, new)


def test_the_cost_chart_closes_in_on_the_cheap_thresholds():
    patients = mk.datasets.scores("hypothyroid")
    report = mk.report(patients["label"], patients["logistic"], cost_fn=10, prevalence=0.01)
    (chart,) = (each for each in report.pictures if each.section == "cost")
    ax = Figure().subplots()
    chart.draw(ax)
    assert ax.get_ylim() == pytest.approx((0, 2.5 * 10 * 0.01))  # flagging everybody costs 0.99
    assert all(line.get_xdata()[0] < ax.get_xlim()[1] < 0.3 for line in ax.lines[2:])


@pytest.mark.parametrize("task", ["binary", "labels"])
def test_a_new_confusion_measure_reaches_the_report_by_itself(monkeypatch, task):
    table = Measures(mk.Confusion.MEASURES)

    @table.share("Threat score", "TP", "TP + FN + FP", "{:.1%} are hits.", headline=True)
    def threat(cm):
        return cm.tp / (cm.tp + cm.fn + cm.fp)

    @table.define("Informedness", "recall − FPR", "It is {:.3f}.", headline=True)
    def informedness(cm):
        return cm.recall - cm.fpr

    monkeypatch.setattr(mk.Confusion, "MEASURES", table)
    for measure in threat, informedness:
        monkeypatch.setattr(mk.Confusion, measure.__name__, property(measure), raising=False)
    result = mk.report(Y, P if task == "binary" else P >= 0.5, task=task)
    matrix, page = result.to_dict()["models"][0]["matrix"], result._repr_html_()
    share = metrics.jaccard_score(Y, P >= 0.5)
    lead = metrics.balanced_accuracy_score(Y, P >= 0.5, adjusted=True)
    assert [share, lead] == estimates(matrix, "threat", "informedness")
    assert matrix["threat"]["low"] < share < matrix["threat"]["high"]
    assert re.search(f"Threat score.*{share:.1%}", page)
    assert re.search(f"Informedness.*recall − FPR.*{lead:.3f}", page)


def test_changing_the_numbers_leaves_the_page_alone():
    result = mk.report(Y, P)
    page = result._repr_html_()
    result.numbers["models"][0]["matrix"]["recall"]["estimate"] = 0
    assert result._repr_html_() == page


def test_a_report_can_be_copied_and_sent_between_processes():
    scores, labels = mk.report(Y, P), mk.report(Y, P > 0.5, task="labels")
    assert copy.deepcopy(scores).to_json() == scores.to_json()
    assert pickle.loads(pickle.dumps(labels)).to_html() == labels.to_html()


def test_long_names_stay_distinct_in_a_legend():
    names = [f"gradient_boosting_depth_{depth}_calibrated_probability" for depth in (3, 30, 5)]
    ax = Figure().subplots()
    mk.report(Y, dict.fromkeys(names, P)).pictures[0].draw(ax)
    legend = [text.get_text().split(" (")[0] for text in ax.get_legend().get_texts()]
    assert legend == ["…depth_3…", "…depth_30…", "…depth_5…"]


@pytest.mark.parametrize("rows", [500, 30_000, 200_000])
def test_the_counts_under_a_calibration_plot_keep_apart(rows):
    rng = np.random.default_rng(0)
    scores = rng.beta(1, 2, rows)
    picture = mk.report(rng.random(rows) < scores, scores).pictures[-1]
    with drawing():
        figure = contact_sheet([picture])
        figure.draw_without_rendering()
    boxes = [
        t.get_window_extent().padded(2) for t in figure.axes[0].texts if t.get_text()[:1].isdigit()
    ]
    assert len(boxes) >= 3
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)
