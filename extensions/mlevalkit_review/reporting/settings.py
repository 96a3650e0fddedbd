"""What the user chose for a report: a threshold, the price of each error, a prevalence."""

import math
from dataclasses import dataclass

from mlevalkit.support.inputs import number

SETTINGS_OF = {
    "binary": ("threshold", "cost_fp", "cost_fn", "prevalence"),
    "labels": ("cost_fp", "cost_fn", "prevalence"),
}


@dataclass(frozen=True)
class Settings:
    """What the user chose. None where they chose nothing."""

    threshold: float | None = None
    cost_fp: float | None = None
    cost_fn: float | None = None
    prevalence: float | None = None

    @property
    def costs(self) -> tuple[float, float] | None:
        """The costs of a false positive and a false negative, if any was given."""
        return (
            None if self.cost_fp is None or self.cost_fn is None else (self.cost_fp, self.cost_fn)
        )


def checked_settings(task: str, **given: float | None) -> Settings:
    values = {name: value for name, value in given.items() if value is not None}
    for name, value in values.items():
        if name not in SETTINGS_OF.get(task, ()):
            raise ValueError(f"{name} does not apply to the task {task!r}. Leave it out.")
        values[name] = _setting(name, value)
    if values.get("prevalence") in (0, 1):
        raise ValueError("prevalence must lie between 0 and 1, as in 0.05 for 5%.")
    if {"cost_fp", "cost_fn"} & set(values):
        values = {"cost_fp": 1.0, "cost_fn": 1.0, **values}
        if not (values["cost_fp"] or values["cost_fn"]):
            raise ValueError("Neither error costs anything. Give a cost above 0.")
    return Settings(**values)


def _setting(name: str, value: float) -> float:
    if name != "threshold":
        return float(number(value, name, high=1 if name == "prevalence" else math.inf))
    try:
        return float(number(value, name, low=-math.inf))
    except ValueError:  # it has no range to name
        raise ValueError(f"threshold must be a finite number, not {value!r}.") from None
