"""NoisyLabels: what it must show as a browser moves it, and what it draws."""

from scipy import stats

from mlevalkit import widgets


def moves():
    return [
        ("prevalence", 2, f"recall {180 / (180 + 80):.3f}"),
        ("voters", 2, f"With {stats.binom.sf(2, 5, 0.1):.1%} of the labels wrong"),
    ]


def test_a_perfect_model_against_a_vote_of_three():
    view = widgets.NoisyLabels()
    view.frame(error=0.1, prevalence=0.2, voters=3)  # 3 × 0.01 × 0.9 + 0.001 of the votes are wrong
    cells = {cell: text.get_text() for cell, (_, text) in view.cells.cells.items()}
    assert cells == {"tp": "1,944", "fp": "56", "fn": "224", "tn": "7,776"}
