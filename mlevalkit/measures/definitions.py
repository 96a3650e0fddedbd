"""A result's table of measures. Each entry is written just above the code that computes it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

Method = TypeVar("Method", bound=Callable[..., float])


@dataclass(frozen=True)
class Measure:
    """How one measure is named, written and read.

    `meaning` is a sentence with a `{}` for the value. `higher_is_better` is None where neither
    end is better. `headline` measures are those that a report shows. `unit` is "share" (read
    as a percentage), "number" or "target" (the units of what is predicted). A plain share of
    cases has a `numerator` and a `denominator`, each a sum of cells such as "TP + FN".
    """

    attribute: str
    name: str
    formula: str
    meaning: str
    higher_is_better: bool | None = True
    headline: bool = False
    unit: str = "number"
    numerator: str = ""
    denominator: str = ""

    def counts(self, cm: Any) -> tuple[float, float]:
        """A share's numerator and denominator in the confusion matrix `cm`."""
        part, whole = (
            sum(getattr(cm, cell.lower()) for cell in cells.split(" + "))
            for cells in (self.numerator, self.denominator)
        )
        return part, whole


class Measures(dict[str, Measure]):
    """Measures by attribute. Its decorators only take notes: they leave the method as it is."""

    def define(
        self, name: str, formula: str, meaning: str, **traits: Any
    ) -> Callable[[Method], Method]:
        """Enter the method below in this table."""

        def enter(method: Method) -> Method:
            self[method.__name__] = Measure(method.__name__, name, formula, meaning, **traits)
            return method

        return enter

    def share(
        self, name: str, numerator: str, denominator: str, meaning: str, **traits: Any
    ) -> Callable[[Method], Method]:
        """Enter a measure that is so many cases out of so many."""
        formula = " / ".join(f"({s})" if "+" in s else s for s in (numerator, denominator))
        cells = {"numerator": numerator, "denominator": denominator}
        return self.define(name, formula, meaning, unit="share", **cells, **traits)

    def headlines(self) -> list[Measure]:
        """The measures that a report shows, in order."""
        return [measure for measure in self.values() if measure.headline]
