"""What the widgets of lessons 13 to 17 draw."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn import metrics

import mlevalkit as mk
from mlevalkit import widgets
from mlevalkit.widgets.drift import measures_of_world, shifted_world


def test_the_dot_marks_the_error_among_the_answered():
    patches = mk.datasets.landsat().query("part == 'validation'")
    table = patches.iloc[:, 2:]
    answered = table.max(axis=1) >= 0.95
    error = (table.idxmax(axis=1) != patches.label)[answered].mean()
    view = widgets.Abstaining()
    view.frame(confidence=0.95)
    assert view.dot.get_xydata()[0] == pytest.approx([answered.mean(), error])


def test_a_perfect_model_against_a_vote_of_three():
    view = widgets.NoisyLabels()
    view.frame(error=0.1, prevalence=0.2, voters=3)  # 3 × 0.01 × 0.9 + 0.001 of the votes are wrong
    cells = {cell: text.get_text() for cell, text in view.cells.texts.items()}
    assert cells == {"tp": "1,944", "fp": "56", "fn": "224", "tn": "7,776"}


def test_a_larger_audit_narrows_the_judges_interval_around_the_truth():
    view, widths = widgets.NoisyJudge(), []
    for audited in view.sliders[-1].values:
        view.frame(audited=audited)
        low, high = view.interval.get_xdata()
        assert low < 0.5 < high
        widths.append(high - low)
    assert widths == sorted(widths, reverse=True)
    assert view.dot.get_xydata()[0] == pytest.approx([0.5, 0.6])


def test_each_group_gets_its_own_threshold():
    women = mk.datasets.census().query("part == 'validation' and sex == 'female'")
    y, flagged = women.label, women.score >= 0.2
    view = widgets.TwoGroups()
    view.frame(women=0.2, men=0.9)
    recall, precision = metrics.recall_score(y, flagged), metrics.precision_score(y, flagged)
    expected = [flagged.mean(), recall, flagged[y == 0].mean(), precision]
    assert view.women.get_xdata() == pytest.approx(expected)
    assert view.points[0].get_xydata()[0] == pytest.approx([expected[2], recall])


@pytest.mark.parametrize(
    ("kind", "centre", "slope", "copies"),
    [("prevalence", 0, 1.3, 3), ("inputs", 0.6, 1.3, 1), ("link", 0, 0.65, 1)],
)
def test_the_shifted_worlds_against_drawn_cases(kind, centre, slope, copies):
    rng = np.random.default_rng(0)
    x = rng.normal(centre, size=40_000)
    y, score = rng.random(len(x)) < expit(slope * x - 1.5), expit(1.3 * x - 1.5)
    y, score = (np.repeat(each, np.where(y, copies, 1)) for each in (y, score))
    flagged = score >= 0.3
    drawn = [score.mean(), y.mean(), mk.auroc(y, score), flagged[y].mean(), y[flagged].mean()]
    exact = measures_of_world(*shifted_world(kind, 0.5))
    assert list(exact.values()) == pytest.approx(drawn, abs=0.015)
