"""Pictures of a regression's errors."""

from matplotlib.axes import Axes

from mlevalkit.measures.regression import RegressionErrors
from mlevalkit.plots.dispatch import draw
from mlevalkit.plots.style import COLOURS, GUIDE, axes_or_new, styled

CASES = {"s": 28, "color": COLOURS["ink"], "alpha": 0.5, "linewidths": 0}


@draw.register
def _errors(errors: RegressionErrors, ax: Axes | None = None, kind: str = "residuals") -> Axes:
    """Each case against its prediction: its residual, or with kind="truth" its true value."""
    if kind not in ("residuals", "truth"):
        raise ValueError(f"kind must be 'residuals' or 'truth', not {kind!r}.")
    with styled():
        ax = axes_or_new(ax, 7.5 if kind == "residuals" else 5, 4.6)
        if kind == "residuals":
            ax.scatter(errors.y_pred, errors.residuals, **CASES)  # type: ignore[arg-type]
            ax.axhline(0, **GUIDE)
            reach = max(map(abs, ax.get_ylim()))
            ax.set(xlabel="Prediction", ylabel="Truth − prediction", ylim=(-reach, reach))
        else:
            ax.scatter(errors.y_pred, errors.y_true, **CASES)  # type: ignore[arg-type]
            limits = [*ax.get_xlim(), *ax.get_ylim()]
            diagonal(ax, min(limits), max(limits), "perfect")
            ax.set(xlabel="Prediction", ylabel="Truth")
    return ax


def diagonal(ax: Axes, low: float, high: float, name: str) -> None:
    """Equal scales from `low` to `high`, with the line on which x equals y, named at its top."""
    ax.plot([low, high], [low, high], **GUIDE)
    ax.set(xlim=(low, high), ylim=(low, high), aspect="equal")
    look = {"ha": "right", "va": "bottom", "rotation": 45, "rotation_mode": "anchor"}
    end = high - 0.04 * (high - low)
    ax.text(end, end, name, color=COLOURS["guide"], **look)  # type: ignore[arg-type]
