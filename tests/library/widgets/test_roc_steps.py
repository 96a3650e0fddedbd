"""RocSteps: what it must show as a browser moves it, and what it draws."""

from mlevalkit import widgets


def moves():
    return [("step", 5, "0.65 and above: TPR 4/5 = 0.80, FPR 1/5 = 0.20")]


def test_a_running_total_shows_only_once_its_row_is_flagged():
    view = widgets.RocSteps()
    assert view.frame().readout.startswith("Flag nobody")
    assert not any(text.get_text() for text in view.totals)
    view.frame(step=3)
    assert "".join(text.get_text() for text in view.totals) == "102021"
