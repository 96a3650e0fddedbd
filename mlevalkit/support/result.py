"""What all results share. Drawing lives in `mlevalkit.plots`, which loads on first use."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import fields
from typing import TYPE_CHECKING, Any, ClassVar, cast

import numpy as np

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame


class Result:
    """Base of frozen dataclasses declared with `repr=False`."""

    _plots: ClassVar[Callable[[], Any]]  # set by the package, since `plots` lies above this layer

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.flags.writeable = False

    def summary(self) -> dict[str, Any]:
        """The headline numbers, by name. By default, every field that holds a single value."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}  # type: ignore[arg-type]
        return {name: v for name, v in values.items() if isinstance(v, int | float | str)}

    def __repr__(self) -> str:
        parts = (
            f"{name}={value:.6g}" if isinstance(value, float) else f"{name}={value!r}"
            for name, value in self.summary().items()
        )
        return f"{type(self).__name__}({', '.join(parts)})"

    def table(self, **options: Any) -> DataFrame:
        """This result as a pandas table. Some results take `options`, and name them."""
        return cast("DataFrame", Result._plots().table(self, **options))

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw this result on `ax`, or on a new figure, and return the axes."""
        return self._draw(ax)

    def _draw(self, ax: Axes | None, **options: Any) -> Axes:
        return cast("Axes", Result._plots().draw(self, ax, **options))

    def _repr_html_(self) -> str:
        return str(Result._plots().html(self))
