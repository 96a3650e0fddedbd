"""Interactive views. Make one the last line of a notebook cell, as in `mk.widgets.Threshold()`."""

from typing import TYPE_CHECKING, Any

from mlevalkit.support import extensions
from mlevalkit.widgets.abstaining import Abstaining
from mlevalkit.widgets.base import Explorer, Slider
from mlevalkit.widgets.biased_judge import BiasedJudge
from mlevalkit.widgets.costs import Costs
from mlevalkit.widgets.coverage import Coverage
from mlevalkit.widgets.distortion import Distortion
from mlevalkit.widgets.drift import Drift
from mlevalkit.widgets.folds import Folds
from mlevalkit.widgets.four_cells import FourCells
from mlevalkit.widgets.means import Means
from mlevalkit.widgets.noisy_judge import NoisyJudge
from mlevalkit.widgets.noisy_labels import NoisyLabels
from mlevalkit.widgets.out_of_whom import OutOfWhom
from mlevalkit.widgets.outlier import Outlier
from mlevalkit.widgets.power import Power
from mlevalkit.widgets.prevalence import Prevalence
from mlevalkit.widgets.ranges import Ranges
from mlevalkit.widgets.remedies import Remedies
from mlevalkit.widgets.roc_steps import RocSteps
from mlevalkit.widgets.separation import Separation
from mlevalkit.widgets.threshold import Threshold
from mlevalkit.widgets.two_groups import TwoGroups
from mlevalkit.widgets.winners_curse import WinnersCurse

if TYPE_CHECKING:
    from mlevalkit_review.upload import Upload

__all__ = [
    "Abstaining",
    "BiasedJudge",
    "Costs",
    "Coverage",
    "Distortion",
    "Drift",
    "Explorer",
    "Folds",
    "FourCells",
    "Means",
    "NoisyJudge",
    "NoisyLabels",
    "OutOfWhom",
    "Outlier",
    "Power",
    "Prevalence",
    "Ranges",
    "Remedies",
    "RocSteps",
    "Separation",
    "Slider",
    "Threshold",
    "TwoGroups",
    "Upload",
    "WinnersCurse",
]

# Each lesson's widgets, in the order in which it shows them. All of them work with no arguments.
BY_LESSON: dict[str, list[type[Explorer]]] = {
    "01": [OutOfWhom, FourCells],
    "02": [RocSteps, Separation],
    "03": [Costs],
    "04": [Prevalence, Threshold],
    "05": [Means],
    "06": [Remedies],
    "07": [Folds],
    "08": [WinnersCurse],
    "09": [Outlier],
    "10": [Coverage],
    "11": [Distortion],
    "13": [Abstaining],
    "14": [NoisyLabels],
    "15": [NoisyJudge],
    "16": [TwoGroups],
    "17": [Drift],
    "18": [Power],
    "19": [BiasedJudge],
    "20": [Ranges],
}


def __getattr__(name: str) -> Any:
    return extensions.offered(name, __name__, __all__)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
