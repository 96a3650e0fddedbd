"""Pictures of a regression's errors."""

from typing import Any

from matplotlib.axes import Axes

from mlevalkit.measures.regression import RegressionErrors
from mlevalkit.plots.dispatch import draw
from mlevalkit.plots.style import COLOURS, GUIDE, axes_or_new, styled


@draw.register
def _errors(errors: RegressionErrors, ax: Axes | None = None, kind: str = "residuals") -> Axes:
    """Each case against its prediction: its residual, or with kind="truth" its true value."""
    if kind not in ("residuals", "truth"):
        raise ValueError(f"kind must be 'residuals' or 'truth', not {kind!r}.")
    size, alpha = (70, 0.9) if len(errors.y_true) < 30 else (28, 0.5)
    look: dict[str, Any] = {"s": size, "alpha": alpha, "color": COLOURS["ink"], "linewidths": 0}
    with styled():
        ax = axes_or_new(ax, 7.5 if kind == "residuals" else 5, 4.6)
        if kind == "residuals":
            ax.scatter(errors.y_pred, errors.residuals, **look)
            ax.axhline(0, **GUIDE)
            reach = max(*map(abs, ax.get_ylim()), 1.05 * abs(errors.residuals).max())
            ax.set(xlabel="Prediction", ylabel="Truth − prediction", ylim=(-reach, reach))
        else:
            ax.scatter(errors.y_pred, errors.y_true, **look)
            limits = [*ax.get_xlim(), *ax.get_ylim()]
            diagonal(ax, min(limits), max(limits), "perfect")
            ax.set(xlabel="Prediction", ylabel="Truth")
    return ax


def diagonal(ax: Axes, low: float, high: float, name: str) -> None:
    """Equal scales from `low` to `high`, with the line on which x equals y, named at its top."""
    ax.plot([low, high], [low, high], **GUIDE)
    ax.set(xlim=(low, high), ylim=(low, high), aspect="equal")
    look: dict[str, Any] = {
        "ha": "right",
        "va": "bottom",
        "rotation": 45,
        "rotation_mode": "anchor",
    }
    x, y = (high - inset * (high - low) for inset in (0.06, 0.04))
    ax.text(x, y, name, color=COLOURS["guide"], size=11, **look)
