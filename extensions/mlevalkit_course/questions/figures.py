"""A question's figure. A browser's Python has no matplotlib, so the site draws some in advance."""

import io
import re
from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from typing import Any

from mlevalkit_course.questions.boards.board import as_picture

SIZE = (5.8, 3.7)  # inches: at this width its words can still be read on a phone
VARIANTS_ON_THE_SITE = range(9)
_AS_TEXT: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "mlevalkit",
}


def can_draw() -> bool:
    return find_spec("matplotlib") is not None


@dataclass(frozen=True, repr=False)
class Figure:
    draw: Callable[[Any], object]  # on matplotlib's axes
    alt: str
    name: str  # of its file on the site

    def _drawn(self) -> Any:
        from matplotlib.figure import Figure

        figure = Figure(figsize=SIZE)
        self.draw(figure.subplots())
        return figure

    def _saved(self, **options: Any) -> bytes:
        from matplotlib import rc_context

        from mlevalkit.plots.style import SETTINGS

        with rc_context(SETTINGS | _AS_TEXT):
            self._drawn().savefig(saved := io.BytesIO(), **options)
        return saved.getvalue()

    @property
    def is_empty(self) -> bool:
        """Whether nothing was drawn, or all of it lies outside the axes' limits."""
        figure = self._drawn()
        return not (figure.texts or any(map(_shows_something, figure.axes)))

    @cached_property
    def svg(self) -> str:
        svg = self._saved(format="svg", metadata={"Date": None}).decode()
        svg = re.sub(r"(?s)<metadata>.*?</metadata>", "", svg[svg.index("<svg") :])
        return re.sub(r">\s+<", "><", svg).replace("'Verdana'", "Verdana, sans-serif")

    @property
    def markdown(self) -> str:
        if can_draw():
            return as_picture(self.svg, self.alt)
        return f"{as_picture('', self.alt).rpartition('(')[0]}(../_static/figures/{self.name})"

    def __repr__(self) -> str:
        return self.alt

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        png = self._saved(format="png", dpi=150)
        size = {"width": int.from_bytes(png[16:20]) * 2 // 3, "alt": self.alt}
        return {"image/png": b64encode(png).decode(), "text/plain": self.alt}, {"image/png": size}


def _shows_something(ax: Any) -> bool:
    in_view = ax.has_data() and ax.viewLim.padded(1e-9).overlaps(ax.dataLim)
    return bool(in_view or ax.texts or ax.tables or ax.images)


def panels(ax: Any, rows: int, columns: int, height: float = SIZE[1], **options: Any) -> list[Any]:
    """Several axes in the place of `ax`, row by row. `height` is the whole figure's, in inches."""
    figure = ax.figure
    ax.remove()
    figure.set_figheight(height)
    return list(figure.subplots(rows, columns, squeeze=False, **options).flat)
