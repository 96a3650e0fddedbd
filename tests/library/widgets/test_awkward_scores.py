"""The widgets that take a user's scores, on scores that are hard to draw."""

import numpy as np
import pytest

from mlevalkit import widgets


def test_a_widget_shows_without_the_display_call_that_ipywidgets_7_lacks(monkeypatch):
    steps = widgets.RocSteps()
    kind = "application/vnd.jupyter.widget-view+json"
    expected = {"version_major": 2, "version_minor": 0, "model_id": steps.widget.model_id}
    monkeypatch.delattr("ipywidgets.Widget._repr_mimebundle_", raising=False)
    assert steps._repr_mimebundle_()[0][kind] == expected


@pytest.mark.parametrize("kind", [widgets.RocSteps, widgets.Costs, widgets.Threshold])
@pytest.mark.parametrize("scores", [[-30, 2, 2, 1e9], [5, 5, 5, 5], [-np.inf, 0.2, 0.4, np.inf]])
def test_a_users_awkward_scores(kind, scores):
    view = kind(["a", "b", "a", "b"], scores, positive="b")
    slider = view.sliders[0]
    first, last = (view.frame(**{slider.name: slider.values[end]}) for end in (0, -1))
    assert first.readout != last.readout
    assert view.background.startswith(b"\x89PNG")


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
    assert view.background.startswith(b"\x89PNG")


def test_a_round_threshold_can_be_set_where_the_stops_follow_the_ranking():
    view = widgets.Threshold(np.arange(200) % 2, SPREAD**90)
    assert 0.5 not in view.stops
    view.set(threshold=0.5)
    assert view.readout.startswith(
        f"Threshold 0.5: recall {np.mean(SPREAD[1::2] ** 90 >= 0.5):.3f}"
    )


@pytest.mark.parametrize("kind", [widgets.Costs, widgets.Threshold])
def test_rare_positives_at_the_top_get_their_share_of_the_stops(kind):
    view = kind(np.arange(5000) >= 4970, np.arange(5000) * 1e-9)
    decide = view.curve.after if kind is widgets.Costs else view.curve.at
    assert len({decide(stop).tp for stop in view.stops}) > 15
