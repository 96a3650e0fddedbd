"""A measure given as an argument: by its name, as a property, or as a function."""

import inspect
from collections.abc import Callable
from typing import Any

# A measure's name, the measure itself (`Confusion.recall`), or a function.
AnyMeasure = str | property | Callable[..., float]


def name_of(measure: AnyMeasure) -> str:
    """What to call a measure that may have been given as a function."""
    function = measure.fget if isinstance(measure, property) else getattr(measure, "func", measure)
    return measure if isinstance(measure, str) else getattr(function, "__name__", repr(function))


def needed_arguments(function: Callable[..., float]) -> list[str]:
    """The names of the arguments that `function` cannot be called without."""
    try:
        arguments = inspect.signature(function).parameters.values()
    except ValueError:  # some built-in functions, such as attrgetter's, do not tell
        return []
    return [a.name for a in arguments if a.default is a.empty and a.kind < a.VAR_POSITIONAL]


def attribute_of(kind: Any, measure: AnyMeasure) -> str | None:
    """Which entry of a result's table `measure` is, if any. Other names, such as "tpr", count."""
    member = getattr(kind, measure, None) if isinstance(measure, str) else measure
    name = name_of(member) if member else ""
    return name if name in kind.MEASURES and getattr(kind, name) is member else None


def measure_of(cm: Any, measure: AnyMeasure, beta: float | None = None) -> float:
    """The value of a measure in the table `cm`."""
    attribute = attribute_of(type(cm), measure)
    if attribute is None and not callable(measure):
        raise ValueError(f"There is no measure {measure!r}. Choose from: {', '.join(cm.MEASURES)}.")
    if (attribute == "fbeta") != (beta is not None):
        raise ValueError("'fbeta' needs a beta, as in beta=2, and no other measure takes one.")
    if attribute is None and callable(measure):
        if len(needed_arguments(measure)) > 1:
            raise ValueError(
                f"{name_of(measure)} needs each case's prediction, and a confusion matrix has only "
                "counts. Give a name, or a function of the matrix such as lambda cm: cm.recall."
            )
        return float(measure(cm))
    return float(getattr(cm, str(attribute))) if beta is None else cm.fbeta(beta)
