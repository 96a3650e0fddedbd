"""Measures, figures and widgets for a course on evaluating classifiers.

>>> import mlevalkit as mk
>>> mk.confusion([1, 1, 0, 0], [1, 0, 0, 0]).recall
0.5
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mlevalkit.measures.agreement import cohen_kappa, fleiss_kappa, kappa_interval
from mlevalkit.measures.areas import auroc, average_precision
from mlevalkit.measures.averaging import AveragedRoc, average_roc
from mlevalkit.measures.base_rates import expected_confusion, precision_at, prevalence_weights
from mlevalkit.measures.binary import Confusion, confusion
from mlevalkit.measures.bootstrap import bootstrap_interval
from mlevalkit.measures.calibration import (
    Reliability,
    adjust_prevalence,
    brier_score,
    cost_threshold,
    log_loss,
    reliability,
)
from mlevalkit.measures.class_ranking import multiclass_auroc, top_k_accuracy
from mlevalkit.measures.comparisons import (
    AurocComparison,
    FoldComparison,
    McNemarTest,
    compare_auroc,
    corrected_t_test,
    mcnemar,
)
from mlevalkit.measures.curves import PrecisionRecallCurve, RocCurve, precision_recall, roc
from mlevalkit.measures.decisions import OperatingPoint, cost_slope, expected_cost
from mlevalkit.measures.delong import auroc_interval
from mlevalkit.measures.differences import Difference, compare, compare_groups
from mlevalkit.measures.folds import CrossValidation, Fold
from mlevalkit.measures.generation import pass_at_k, win_rate
from mlevalkit.measures.hulls import Hull, Mixture, joint_hull
from mlevalkit.measures.intervals import Interval, wilson_interval
from mlevalkit.measures.judges import corrected_prevalence, corrected_prevalence_interval
from mlevalkit.measures.means import arithmetic_mean, f_beta, geometric_mean, harmonic_mean
from mlevalkit.measures.multiclass import MulticlassConfusion, multiclass_confusion
from mlevalkit.measures.planning import adjust_p_values, comparison_size, sample_size
from mlevalkit.measures.regression import RegressionErrors, regression_errors
from mlevalkit.measures.resampling import Oversampler, Smote, Undersampler, balanced_weights
from mlevalkit.measures.validation import cross_validate
from mlevalkit.support import extensions
from mlevalkit.support.progress_bar import progress
from mlevalkit.support.result import Result as _Result
from mlevalkit.support.undefined import UndefinedMeasureWarning

if TYPE_CHECKING:
    from mlevalkit import datasets, plots, widgets
    from mlevalkit_course.notebooks.checking import check, hint
    from mlevalkit_course.notebooks.drawing import draw
    from mlevalkit_review.files import read_predictions
    from mlevalkit_review.reporting import report
    from mlevalkit_review.reviewing import review

__version__ = "0.4.0"

__all__ = [
    "AurocComparison",
    "AveragedRoc",
    "Confusion",
    "CrossValidation",
    "Difference",
    "Fold",
    "FoldComparison",
    "Hull",
    "Interval",
    "McNemarTest",
    "Mixture",
    "MulticlassConfusion",
    "OperatingPoint",
    "Oversampler",
    "PrecisionRecallCurve",
    "RegressionErrors",
    "Reliability",
    "RocCurve",
    "Smote",
    "UndefinedMeasureWarning",
    "Undersampler",
    "adjust_p_values",
    "adjust_prevalence",
    "arithmetic_mean",
    "auroc",
    "auroc_interval",
    "average_precision",
    "average_roc",
    "balanced_weights",
    "bootstrap_interval",
    "brier_score",
    "check",
    "cohen_kappa",
    "compare",
    "compare_auroc",
    "compare_groups",
    "comparison_size",
    "confusion",
    "corrected_prevalence",
    "corrected_prevalence_interval",
    "corrected_t_test",
    "cost_slope",
    "cost_threshold",
    "cross_validate",
    "datasets",
    "draw",
    "expected_confusion",
    "expected_cost",
    "f_beta",
    "fleiss_kappa",
    "geometric_mean",
    "harmonic_mean",
    "hint",
    "joint_hull",
    "kappa_interval",
    "log_loss",
    "mcnemar",
    "multiclass_auroc",
    "multiclass_confusion",
    "pass_at_k",
    "plots",
    "precision_at",
    "precision_recall",
    "prevalence_weights",
    "progress",
    "read_predictions",
    "regression_errors",
    "reliability",
    "report",
    "review",
    "roc",
    "sample_size",
    "top_k_accuracy",
    "widgets",
    "wilson_interval",
    "win_rate",
]

# The upper layers need pandas, matplotlib or Jupyter, so they load on first use.
_LAZY_MODULES = ("datasets", "plots", "widgets")
_Result._plots = lambda: import_module("mlevalkit.plots")


def __getattr__(name: str) -> Any:
    if name in _LAZY_MODULES:
        return import_module(f"mlevalkit.{name}")
    return extensions.offered(name, __name__, __all__)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
