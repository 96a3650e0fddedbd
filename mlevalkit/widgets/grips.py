"""A chart that can be dragged in. The pointer only moves sliders, which move the picture."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes

WEB = Path(__file__).with_name("web")


@dataclass(frozen=True)
class Grip:
    """The names of the sliders that lie along a chart, and the `place` on it of their values."""

    ax: Axes
    across: str
    up: str = ""
    place: Callable[[Any], float] = float

    def markup(self, stops: Mapping[str, Sequence[Any]]) -> str:
        """A clear sheet over the chart. By slider, it holds each stop's share of the way along."""
        moves = []
        for side, name in enumerate(filter(None, [self.across, self.up])):
            low, high = self.ax.get_ylim() if side else self.ax.get_xlim()
            shares = [round((self.place(stop) - low) / (high - low), 4) for stop in stops[name]]
            moves.append([list(stops).index(name), shares])
        left, bottom, width, height = self.ax.get_position().bounds
        cursor, touch = ("move", "none") if self.up else ("ew-resize", "pan-y")
        return (
            f'<div class="mk-grip" data-prevent-swipe data-moves="{json.dumps(moves)}" '
            f'style="position:absolute;left:{left:.2%};bottom:{bottom:.2%};width:{width:.2%};'
            f'height:{height:.2%};cursor:{cursor};touch-action:{touch}"></div>'
        )


def grip_widget(grip: Grip, controls: Mapping[str, Any], shape: float, layout: Any) -> Any:
    """The same sheet in a notebook, over a picture whose width is `shape` times its height."""
    import anywidget
    import traitlets

    class Sheet(anywidget.AnyWidget):
        _esm = "".join((WEB / name).read_text("utf-8") for name in ["explorer.js", "grip.js"])
        html = traitlets.Unicode().tag(sync=True)
        stops = traitlets.Dict().tag(sync=True)

    def lay_out(_: Any = None) -> None:
        stops = {name: [value for _, value in each.options] for name, each in controls.items()}
        sheet.html = (
            f'<div style="aspect-ratio:{shape};position:relative">{grip.markup(stops)}</div>'
        )

    def follow(change: Any) -> None:
        for number, stop in change.new.items():
            list(controls.values())[int(number)].index = stop

    sheet = Sheet(layout=layout)
    sheet.observe(follow, "stops")
    controls[grip.across].observe(lay_out, "options")
    lay_out()
    return sheet
