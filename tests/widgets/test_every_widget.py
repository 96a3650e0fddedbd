"""What all widgets promise, and the data behind the core lessons' moving parts."""

import base64
import itertools
import re
from xml.etree import ElementTree

import numpy as np
import pytest

import mlevalkit as mk
from mlevalkit import widgets

KINDS = [kind for kinds in widgets.BY_LESSON.values() for kind in kinds]


@pytest.fixture(scope="module", params=KINDS, ids=lambda kind: kind.__name__)
def explorer(request):
    return request.param()


def test_every_combination_of_ends_draws(explorer):
    ends = {slider.name: (slider.values[0], slider.values[-1]) for slider in explorer.sliders}
    frames = [
        explorer.frame(**dict(zip(ends, values, strict=True)))
        for values in itertools.product(*ends.values())
    ]
    for svg, readout in frames:
        assert not re.search(r"\bnan\b|np\.", svg + readout)
        assert len(ElementTree.fromstring(svg.replace("xlink:", "")))
        assert "<style" not in svg
    assert len({frame.svg for frame in frames}) > 1


def test_a_frame_does_not_depend_on_the_frames_before_it(explorer):
    start = explorer.frame()
    for slider in explorer.sliders:
        explorer.frame(**{slider.name: slider.values[-1]})
        explorer.frame(**{slider.name: slider.values[0]})
    assert explorer.frame() == start


def test_a_viewer_without_a_kernel_gets_a_picture_and_the_values(explorer):
    data, metadata = explorer._repr_mimebundle_()
    assert base64.b64decode(data["image/png"]).startswith(b"\x89PNG")
    assert data["text/plain"] == explorer.frame().readout
    assert metadata["image/png"]["alt"].startswith(explorer.alt)
    assert "application/vnd.jupyter.widget-view+json" in data


def test_a_widget_shows_without_the_display_call_that_ipywidgets_7_lacks(monkeypatch):
    steps = widgets.RocSteps()
    kind = "application/vnd.jupyter.widget-view+json"
    expected = steps.widget._repr_mimebundle_()[kind]
    monkeypatch.delattr("ipywidgets.Widget._repr_mimebundle_")
    assert steps._repr_mimebundle_()[0][kind] == expected


def test_sliders_can_be_set_from_code():
    steps = widgets.RocSteps()
    steps.set(step=8)
    assert steps.dot.get_xydata().tolist() == [[0.6, 1]]
    assert "TPR 5/5" in steps._layer.value
    with pytest.raises(ValueError, match="no stop at 11"):
        steps.set(step=11)


@pytest.mark.parametrize("kind", [widgets.RocSteps, widgets.Costs, widgets.Threshold])
@pytest.mark.parametrize("scores", [[-30, 2, 2, 1e9], [5, 5, 5, 5], [-np.inf, 0.2, 0.4, np.inf]])
def test_a_users_awkward_scores(kind, scores):
    view = kind(["a", "b", "a", "b"], scores, positive="b")
    slider = view.sliders[0]
    first, last = (view.frame(**{slider.name: slider.values[end]}) for end in (0, -1))
    assert first.readout != last.readout


def test_the_threshold_marks_one_decision_in_every_panel():
    ten = mk.datasets.ten_instances()
    view = widgets.Threshold(ten["label"], ten["score"])
    view.frame(threshold=0.7)
    assert view.on_roc.get_xydata().tolist() == [[0.2, 0.6]]
    assert view.on_pr.get_xydata().tolist() == [[0.6, 0.75]]
    cells = {cell: text.get_text() for cell, text in view.cells.texts.items()}
    assert cells == {"tp": "3", "fn": "2", "fp": "1", "tn": "4"}


def test_the_crowd_has_the_right_number_of_each_kind():
    view = widgets.Prevalence()
    view.frame(prevalence=0.2, tpr=0.7, fpr=0.05)
    rows = {cell: np.reshape(line.get_xdata(), (-1, 3)) for cell, line in view.people.items()}
    drawn = {cell: np.ceil(row[:, 1] - row[:, 0]).sum() for cell, row in rows.items()}
    assert drawn == {"tp": 140, "fp": 40, "fn": 60, "tn": 760}


def test_the_star_is_on_the_cheapest_point_and_only_once_that_is_found():
    view = widgets.Costs()
    assert "0.65" not in view.frame().readout
    assert all(len(star.get_xdata()) == 0 for star in view.stars)
    assert list(view.bill.get_xdata()) == [0, 1]
    view.frame(prices=(1, 10), point=8)
    assert view.stars[0].get_xydata().tolist() == [[0.6, 1]]
    assert view.stars[1].get_ydata()[0] == pytest.approx(0.3 / 0.5)


def test_the_dearest_cost_is_on_the_chart_and_written_in_full():
    view = widgets.Costs()
    assert "Slope 1,980." in view.frame(prices=(20, 1), prevalence=0.01, point=10).readout
    assert view.dots[1].get_ydata()[0] == pytest.approx(1980)
    assert view.bill.axes.get_ylim()[1] > 1980


def test_a_running_total_shows_only_once_its_row_is_flagged():
    view = widgets.RocSteps()
    assert view.frame().readout.startswith("Flag nobody")
    assert not any(text.get_text() for text in view.totals)
    view.frame(step=3)
    assert "".join(text.get_text() for text in view.totals) == "102021"


def test_there_are_as_many_rounds_as_folds():
    view = widgets.Folds()
    view.set(k=10, turn=7)
    view.set(k=2)
    assert [name for name, _ in view.controls["turn"].options] == ["1", "2"]
    assert view.readout.startswith("Fold 2 of 2")
    assert view.frame(turn=7).readout.startswith("There is no round 7. Fold 2 of 2")


SPREAD = np.random.default_rng(0).random(200)
CRAMPED = {
    "tiny": SPREAD * 1e-9,
    "nearly equal": 0.5 + SPREAD * 1e-11,
    "nearly equal and large": 1e6 + SPREAD * 1e-5,
    "neighbouring floats": 1 + np.arange(200) * 2.0**-52,
    "outlier": np.append(SPREAD[1:], 1e9),
    "vast": (SPREAD - 0.5) * 1e308,
    "float32": (SPREAD * 1e-9).astype(np.float32),
}


@pytest.mark.parametrize("scores", CRAMPED)
@pytest.mark.parametrize("kind", [widgets.Costs, widgets.Threshold])
def test_every_stop_is_a_different_decision_with_a_different_name(kind, scores):
    view = kind(np.arange(200) % 2, CRAMPED[scores])
    names, stops = zip(*view.controls[view.sliders[0].name].options, strict=True)
    decide = view.curve.after if kind is widgets.Costs else view.curve.at
    assert len(set(names)) == len(set(map(decide, stops))) == len(stops) > 40
    view.set(**{view.sliders[0].name: stops[7]})
    assert f"Threshold {names[7]}" in view.readout


def test_a_round_threshold_can_be_set_where_the_stops_follow_the_ranking():
    view = widgets.Threshold(np.arange(200) % 2, SPREAD**90)
    assert 0.5 not in view.stops
    view.set(threshold=0.5)
    assert view.readout.startswith(
        f"Threshold 0.5: recall {np.mean(SPREAD[1::2] ** 90 >= 0.5):.3f}"
    )


def test_a_prevalence_beside_a_round_one_has_its_own_name():
    view = widgets.Costs(np.arange(10_001) < 3000, np.arange(10_001))
    assert len({name for name, _ in view.controls["prevalence"].options}) == 7


@pytest.mark.parametrize("kind", [widgets.Costs, widgets.Threshold])
def test_rare_positives_at_the_top_get_their_share_of_the_stops(kind):
    view = kind(np.arange(5000) >= 4970, np.arange(5000) * 1e-9)
    decide = view.curve.after if kind is widgets.Costs else view.curve.at
    assert len({decide(stop).tp for stop in view.stops}) > 15
