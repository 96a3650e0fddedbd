"""Lesson 15: a judge's pass rate, and the way back from it to the true one."""

from collections.abc import Sequence

from matplotlib.artist import Artist
from matplotlib.figure import Figure

from mlevalkit.measures.base_rates import expected_confusion
from mlevalkit.measures.judges import corrected_prevalence_interval
from mlevalkit.plots.style import COLOURS, GUIDE
from mlevalkit.widgets.base import Explorer, Slider
from mlevalkit.widgets.parts import moving_dot, moving_line

JUDGED = 2000


class NoisyJudge(Explorer):
    """A judge marks 2,000 answers. People audit it on others, half of them good and half bad."""

    alt = "A judge's pass rate against the true one, with the interval of the corrected estimate."
    size = (7.5, 4.6)

    def __init__(self) -> None:
        percent = "{:.0%}".format
        super().__init__(
            Slider("truth", "truly good", [0.1, 0.3, 0.5, 0.7, 0.9], 0.5, percent),
            Slider("tpr", "judge's TPR", [0.6, 0.8, 0.9, 1], 0.9, percent),
            Slider("fpr", "judge's FPR", [0, 0.1, 0.3, 0.5], 0.3, percent),
            Slider("audited", "answers audited", [40, 100, 400, 2000], 100),
        )

    def draw(self, figure: Figure) -> Sequence[Artist]:
        ax = figure.subplots()
        ax.set(xlim=(-0.02, 1.02), ylim=(-0.08, 1.04), ylabel="Share that the judge passes")
        ax.set_xlabel("Share that is truly good")
        ax.plot([0, 1], [0, 1], **GUIDE, label="a perfect judge")
        self.judge = moving_line(ax, label="this judge")
        self.path = moving_line(ax, color=COLOURS["ink"], linewidth=1, label="reading it backwards")
        self.interval = moving_line(
            ax, color=COLOURS["ink"], linewidth=8, solid_capstyle="butt", label="95% interval"
        )
        self.dot = moving_dot(ax)
        ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
        return [self.judge, self.path, self.interval, self.dot]

    def move(self, truth: float, tpr: float, fpr: float, audited: int) -> str:
        passed = truth * tpr + (1 - truth) * fpr
        audit = expected_confusion(0.5, tpr, fpr, audited)
        found = corrected_prevalence_interval(round(JUDGED * passed), JUDGED, audit)
        self.judge.set_data([0, 1], [fpr, tpr])
        self.path.set_data([-0.02, truth, truth], [passed, passed, -0.04])
        self.interval.set_data([found.low, found.high], [-0.04, -0.04])
        self.dot.set_data([truth], [passed])
        return (
            f"The judge passes {passed:.0%}. Corrected, that is {found.estimate:.0%}, "
            f"from {found.low:.0%} to {found.high:.0%}"
        )
