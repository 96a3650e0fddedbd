"""nbval ignores pictures, so these tests read the data behind them."""

import io

import matplotlib as mpl
import numpy as np
import pytest
from sklearn.dummy import DummyClassifier

import mlevalkit as mk

TWELVE = mk.datasets.twelve_instances()
CURVE = mk.roc(TWELVE["label"], TWELVE["score"])
CLINIC = mk.Confusion(tp=30, fn=20, fp=10, tn=140)


@pytest.mark.parametrize("truth", ["rows", "columns"])
@pytest.mark.parametrize("positive_first", [True, False])
def test_the_misses_sit_where_the_labels_say(truth, positive_first):
    options = {"truth": truth, "positive_first": positive_first}
    assert (
        CLINIC.table(**options).stack().sort_index(level=0 if truth == "rows" else 1).iloc[2] == 20
    )
    ax = CLINIC.plot(**options)
    x, y = next(text.get_position() for text in ax.texts if text.get_text() == "20")
    assert {
        ax.get_xlabel(): ax.get_xticklabels()[round(x)].get_text(),
        ax.get_ylabel(): ax.get_yticklabels()[round(y)].get_text(),
    } == {"Actual": "positive", "Predicted": "negative"}


def test_the_drawn_curves_enclose_the_reported_areas():
    given = mk.plots.panels()
    assert CURVE.plot(given) is given
    fpr, tpr = given.lines[-1].get_data()
    assert (np.trapezoid(tpr, fpr), given.get_aspect()) == (23 / 32, 1)
    steps = CURVE.precision_recall().plot()
    recall, precision = steps.lines[-1].get_path().vertices.T
    assert np.trapezoid(precision, recall) == pytest.approx(131 / 210)
    assert steps.lines[0].get_ydata()[0] == pytest.approx(1 / 3)


def test_every_point_of_a_cost_line_costs_the_same():
    best = CURVE.best(1, 3)
    ax = mk.plots.cost_line(CURVE.plot(), best, mk.cost_slope(prevalence=1 / 3, cost_fn=3))
    fpr, tpr = map(np.array, ax.lines[-2].get_data())
    assert 2 / 3 * fpr + 3 * (1 / 3) * (1 - tpr) == pytest.approx(best.cost)


def test_the_histogram_holds_each_class_whole():
    up, down = (patch.get_data() for patch in mk.plots.score_histogram(CURVE, bins=3).patches)
    assert up.values == pytest.approx([1 / 4, 1 / 4, 2 / 4])
    assert down.values == pytest.approx([-3 / 8, -4 / 8, -1 / 8])


def test_the_fold_map_darkens_the_tested_rows():
    run = mk.cross_validate(DummyClassifier(), TWELVE[["score"]], TWELVE["label"], cv=3)
    for strip, fold in zip(run.plot().collections[0].get_array(), run.folds, strict=True):
        assert np.flatnonzero(strip == 2).tolist() == fold.test.tolist()
    assert run.mean_roc().plot().lines[-1].get_ydata() == pytest.approx(run.mean_roc().tpr)


def test_dots_and_lines():
    points, bar = mk.plots.dots({"a": [1, 2, 6]}).collections
    assert (points.get_offsets()[:, 0].tolist(), bar.get_segments()[0][0, 0]) == ([1, 2, 6], 3)
    low, high = mk.plots.lines([0, 1], {"low": [1, 0], "high": [1, 0.001]}).texts
    assert high.get_position()[1] - low.get_position()[1] == pytest.approx(0.08)


@pytest.mark.parametrize("text", ["<b>", r"$\nonsense$", "_x"])
def test_users_text_stays_text(text):
    binary = mk.confusion([text, "a"], [text, "a"], positive=text)
    many = mk.multiclass_confusion([text, "a"], [text, "a"])
    for ax in (binary.plot(), many.plot(), mk.plots.roc_curves({text: CURVE})):
        svg = io.StringIO()
        with mpl.rc_context({"svg.fonttype": "none"}):
            ax.figure.savefig(svg, format="svg")
        assert f">{text.replace('<', '&lt;').replace('>', '&gt;')}" in svg.getvalue()
    for result in (binary, many, mk.joint_hull({text: CURVE})):
        assert "<b>" not in result._repr_html_()


def test_plotting_leaves_the_users_settings_alone():
    before = mpl.rcParams["font.size"]
    assert CURVE.plot().xaxis.label.get_size() == 13
    assert mpl.rcParams["font.size"] == before != 13


def test_to_scale_a_cells_area_is_its_share_of_the_cases():
    ax = mk.plots.draw(mk.Confusion(tp=1, fn=0, fp=9, tn=90), to_scale=True)
    areas = np.abs([patch.get_width() * patch.get_height() for patch in ax.patches])
    assert areas[1::2] / areas[::2] == pytest.approx([0.01, 0, 0.09, 0.9])


def test_every_case_gets_its_own_place_and_its_classs_shape():
    for ax in (
        mk.plots.crowd(TWELVE["label"], across=5),
        mk.plots.score_line(TWELVE["label"], TWELVE["score"]),
    ):
        places = {line.get_marker(): {*map(tuple, line.get_xydata())} for line in ax.lines}
        assert (len(places["o"]), len(places["s"])) == (4, 8)
