"""Distortion: what it must show as a browser moves it, and what it draws."""

from itertools import product

import numpy as np
from sklearn.metrics import brier_score_loss, log_loss

from mlevalkit import widgets


def scores_with_odds_times(factor):
    world = widgets.Distortion()
    odds = factor * np.exp(world.log_odds)
    brier, loss = (score(world.labels, odds / (1 + odds)) for score in (brier_score_loss, log_loss))
    return f"Brier score {brier:.3f}, log loss {loss:.3f}"


def moves():
    return [
        ("boldness", -3, scores_with_odds_times(1)),
        ("factor", 2, scores_with_odds_times(5)),
    ]


def test_distortion_keeps_auroc_and_never_beats_the_truth():
    view = widgets.Distortion()
    shown = {}
    for position in product(*(slider.values for slider in view.sliders)):
        view.move(*position)
        shown[position] = [float(text.get_text()) for text in view.readings.texts]
    auroc, brier, loss = np.array(list(shown.values())).T
    assert shown[1, 1] == [auroc.min(), brier.min(), loss.min()]
    assert auroc.min() == auroc.max()
