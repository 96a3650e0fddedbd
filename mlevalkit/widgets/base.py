"""The base of every widget: a background drawn once, and a thin moving layer on top of it.

The background is a PNG. On each move only the moving artists are drawn, by matplotlib's SVG
renderer, and the browser swaps that layer in one step: nothing is rasterised, and nothing flickers.
The still picture is the same figure with both layers.
"""

import io
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape
from typing import Any, NamedTuple

import ipywidgets
import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure

from mlevalkit.plots.notebook import SHOWN_PIXELS_PER_INCH, picture, png
from mlevalkit.plots.style import styled
from mlevalkit.support.live_view import AFTER_A_RESTART, live_view
from mlevalkit.support.undefined import quietly
from mlevalkit.widgets.grips import Grip, grip_widget

POINTS_PER_INCH = 72  # SVG's unit
_serial_numbers = itertools.count()


@dataclass(frozen=True)
class Slider:
    """A choice among `values`. `name` is the keyword under which `Explorer.move` receives it."""

    name: str
    label: str
    values: Sequence[Any]
    start: Any
    text: Callable[[Any], str] = str


class Frame(NamedTuple):
    """What one position of the sliders shows: the moving layer, and a line of text."""

    svg: str
    readout: str


class Explorer:
    """Sliders over a figure. A subclass gives `alt`, `draw` and `move`, and passes its sliders."""

    alt: str
    size = (11.0, 4.2)  # inches
    grip: Grip | None = None  # `draw` may name a chart to drag in

    def __init__(self, *sliders: Slider) -> None:
        self.sliders = sliders
        self.values = {slider.name: slider.start for slider in sliders}
        self._svg_settings: dict[Any, Any] = {
            "svg.fonttype": "none",
            "svg.hashsalt": str(next(_serial_numbers)),  # keeps ids apart within one page
        }
        self.figure = Figure(self.size, dpi=POINTS_PER_INCH)
        self.figure.set_layout_engine("constrained", h_pad=0.08, w_pad=0.08)
        FigureCanvasAgg(self.figure)
        with styled():
            self.moving = sorted(self.draw(self.figure), key=lambda artist: artist.get_zorder())
            for artist in self.moving:
                artist.set(in_layout=False, visible=False)
            self.figure.draw_without_rendering()
            self.figure.set_layout_engine("none")  # both layers must agree on where the axes are
        for artist in self.moving:
            artist.set_visible(True)

    @cached_property
    def background(self) -> bytes:
        """All that does not move, as a PNG."""
        shown = [artist for artist in self.moving if artist.get_visible()]
        for artist in shown:
            artist.set_visible(False)
        with styled():
            image = png(self.figure, dpi=2 * SHOWN_PIXELS_PER_INCH)
        for artist in shown:
            artist.set_visible(True)
        return image

    def draw(self, figure: Figure) -> Sequence[Artist]:
        """Draw everything, and return the artists that `move` changes."""
        raise NotImplementedError

    move: Callable[..., str]
    """Given each slider's value by name, update the moving artists and return the readout."""

    @property
    def readout(self) -> str:
        """The line of text for the sliders' present values."""
        return self._move(self.values)

    def _move(self, values: dict[str, Any]) -> str:
        with quietly():  # the picture says "undefined" instead
            return self.move(**values)

    def frame(self, **values: Any) -> Frame:
        """What is shown at these values. Sliders that are not named stay where they are."""
        readout = self._move({**self.values, **values})
        width, height = (side * POINTS_PER_INCH for side in self.size)
        document = io.StringIO()
        with mpl.rc_context(self._svg_settings):
            renderer = RendererSVG(width, height, document, metadata=_NO_METADATA)  # type: ignore[no-untyped-call]
            for artist in self.moving:
                artist.draw(renderer)
            renderer.finalize()  # type: ignore[no-untyped-call]
        # The document's own heading holds a style sheet, which would apply to the whole page.
        shapes = document.getvalue().partition("</defs>")[2]
        return Frame(
            f'<svg viewBox="0 0 {width:g} {height:g}" role="img" aria-label="{escape(self.alt)}" '
            f'style="display:block;width:100%;stroke-linejoin:round">{shapes}',
            readout,
        )

    def set(self, **values: Any) -> None:
        """Move sliders from code."""
        for name, value in values.items():
            if name not in self.controls:
                raise ValueError(f"There is no slider {name!r}. Use: {', '.join(self.controls)}.")
            allowed = [option for _, option in self.controls[name].options]
            if value not in allowed:
                raise ValueError(f"The slider {name!r} has no stop at {value!r}. Use: {allowed}.")
            self.controls[name].value = value

    @cached_property
    def controls(self) -> dict[str, Any]:
        """The ipywidgets sliders, by name."""
        controls = {}
        for slider in self.sliders:
            control = ipywidgets.SelectionSlider(
                options=[(slider.text(value), value) for value in slider.values],
                value=slider.start,
                description=slider.label,
                continuous_update=True,
                style={"description_width": "11em"},
                layout={"width": "auto", "flex": "1 1 30em", "max_width": "44em"},
            )
            control.observe(
                lambda change, name=slider.name: self._follow(name, change.new), "value"
            )
            controls[slider.name] = control
        return controls

    @cached_property
    def _layer(self) -> Any:
        return ipywidgets.HTML(layout=_STACKED)

    def _follow(self, name: str, value: Any) -> None:
        self.values[name] = value
        self._layer.value = _layer_html(self.frame())

    @cached_property
    def widget(self) -> Any:
        """The live ipywidgets view."""
        self._layer.value = _layer_html(self.frame())
        background = ipywidgets.Image(value=self.background, format="png", layout=_STACKED)
        shape = self.size[0] / self.size[1]
        over = [grip_widget(self.grip, self.controls, shape, _STACKED)] if self.grip else []
        stage = ipywidgets.GridBox(
            [background, self._layer, *over],
            layout={
                "grid_template_areas": '"picture"',
                "grid_template_columns": "minmax(0, 1fr)",
                "max_width": f"{self.size[0] * SHOWN_PIXELS_PER_INCH:.0f}px",
            },
        )
        sliders = ipywidgets.Box(list(self.controls.values()), layout={"flex_flow": "row wrap"})
        style = ipywidgets.HTML(AFTER_A_RESTART, layout={"display": "none"})
        view = ipywidgets.VBox(
            [sliders.add_class("mk-sliders"), stage.add_class("mk-stage"), style]
        )
        return view.add_class("mk-explorer").add_class(f"mk-{type(self).__name__}")

    def __repr__(self) -> str:
        return self.readout

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        live, readout = live_view(self.widget), self.readout
        with styled():
            still, metadata = picture(self.figure, f"{self.alt} {readout}")
        return {**live, **still, "text/plain": readout}, metadata


_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])
_STACKED = {"grid_area": "picture", "width": "100%", "margin": "0", "align_self": "flex-start"}


def _layer_html(frame: Frame) -> str:
    style = "margin:0.3em 0;min-height:2.8em;line-height:1.4;font-size:1.15em"
    return f'{frame.svg}<p class="mk-readout" style="{style}">{escape(frame.readout)}</p>'
