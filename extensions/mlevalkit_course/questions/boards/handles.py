"""Boards whose handles slide along axes: markers to place, and a curve to sketch."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import Any, ClassVar, NamedTuple

import numpy as np

from mlevalkit.support.inputs import Array
from mlevalkit_course.questions.boards import board
from mlevalkit_course.questions.boards.board import LEFT, RIGHT, Board
from mlevalkit_course.questions.values import read_numbers

TOP, TALL, LANE, RULER = 20, 230, 30, 170
_ROUND = re.compile(r"[125]\.000")
Pixel = float | None  # None where the handle is free to move


class Axis(NamedTuple):
    """A handle snaps to each `step`."""

    name: str
    low: float = 0
    high: float = 1
    step: float = 0.05

    @property
    def ticks(self) -> list[float]:
        steps = round((self.high - self.low) / self.step)
        counts = [count for count in (5, 4, 6, 3, 7, 8, 2) if steps % count == 0] or [1]
        is_round = [_ROUND.match(f"{(self.high - self.low) / count:.3e}") for count in counts]
        count = next(compress(counts, is_round), counts[0])
        return [float(tick) for tick in np.linspace(self.low, self.high, count + 1)]

    @property
    def middle(self) -> float:
        return self.low + self.step * ((self.high - self.low) / self.step // 2)

    def pixel(self, value: float, ends: Sequence[float]) -> float:
        return float(np.interp(value, [self.low, self.high], ends))


class _Handles(Board):
    """Its value has a number for each free direction of each handle."""

    starts_unseen: ClassVar[bool] = True

    @property
    def _handles(self) -> list[tuple[str, Pixel, Pixel]]:
        """Each one's name, and its pixels."""
        raise NotImplementedError

    @property
    def _axes(self) -> tuple[Axis | None, Axis | None]:
        raise NotImplementedError

    @property
    def _bottom(self) -> float:
        return TOP + TALL

    @property
    def height(self) -> float:
        return self._bottom + 46

    @property
    def _scales(self) -> list[tuple[Axis, tuple[float, float]]]:
        ends = [(LEFT, RIGHT), (self._bottom, TOP)]
        return [(axis, pixels) for axis, pixels in zip(self._axes, ends, strict=True) if axis]

    @property
    def geometry(self) -> dict[str, Any]:
        axes = [axis._asdict() | {"ends": e, "start": axis.middle} for axis, e in self._scales]
        return {"type": "handles", "handles": self._handles, "axes": axes}

    def read(self, answer: Any) -> Array:
        axes = [axis for axis, _ in self._scales] * len(self._handles)
        if isinstance(answer, str) and len(axes) > 1:
            is_decimal_comma = "." not in answer and re.search(r"\d,\d.*\s", answer)
            parting = r",?\s+" if is_decimal_comma else r"[,\s]+"
            answer = re.split(parting, answer.strip("()[] "))
        try:
            value = read_numbers(answer).ravel()
        except ValueError:
            raise ValueError("That cannot be read as numbers.") from None
        if value.size != len(axes):
            raise ValueError(f"It takes {len(axes)} number(s), and you gave {value.size}.")
        for number, axis in zip(value, axes, strict=True):
            if not axis.low - 1e-9 <= number <= axis.high + 1e-9:
                raise ValueError(f"{number:g} is not between {axis.low:g} and {axis.high:g}.")
        return value.round(9)

    def write(self, value: Array) -> str:
        return ", ".join(f"{number + 0:.4g}" for number in value)

    def place_in_words(self, place: int) -> str:
        return self._handles[place // len(self._scales)][0]

    def _pixels(self, value: Array | None) -> list[tuple[float, float]]:
        scales = self._scales * len(self._handles)
        numbers = [axis.middle for axis, _ in scales] if value is None else value
        free = (axis.pixel(n, ends) for n, (axis, ends) in zip(numbers, scales, strict=True))
        return [
            (next(free) if x is None else x, next(free) if y is None else y)
            for _, x, y in self._handles
        ]

    def _grid(self) -> list[str]:
        (across, up), bottom, layers = self._axes, self._bottom, []
        if across:
            for tick in across.ticks:
                x = across.pixel(tick, (LEFT, RIGHT))
                layers += [board.faint_line((x, TOP), (x, bottom))]
                layers += [board.text(x, bottom + 20, f"{tick:.4g}")]
            layers.append(board.text((LEFT + RIGHT) / 2, bottom + 40, across.name))
        if up:
            for tick in up.ticks:
                y = up.pixel(tick, (bottom, TOP))
                layers += [board.faint_line((LEFT, y), (RIGHT, y))]
                layers += [board.text(LEFT - 14, y + 4, f"{tick:.4g}", "end")]
            layers.append(board.upright_text(13, (TOP + bottom) / 2, up.name))
        return layers

    def _rings(self, points: list[tuple[float, float]], wrong: list[int]) -> list[str]:
        return [board.ring(*points[place // len(self._scales)]) for place in wrong]


def _dot(x: float, y: float, place: int, more: str = "") -> str:
    mark = f'transform="translate({x:.1f} {y:.1f})" data-handle="{place}"'
    return f'<g {mark}>{more}<circle r="9" fill="{board.ATTEMPT}"/></g>'


@dataclass(frozen=True)
class Place(_Handles):
    """One marker, or cases with `labels`, to move along `across`. With `up`, a point in a plane.

    `among` holds the scores and labels of cases that stay put, and `lines` are drawn behind.
    With a `slope`, the point carries a ruler of that slope, as seen on the square grid.
    """

    how: ClassVar[str] = "Drag, or tap where it should go. The arrow keys work too."

    across: Axis
    up: Axis | None = None
    name: str = "the marker"
    labels: Sequence[int] = ()
    among: tuple[Sequence[float], Sequence[int]] = ((), ())
    lines: Mapping[str, Sequence[Sequence[float]]] = field(default_factory=dict)
    slope: float | None = None

    @property
    def form(self) -> str:  # type: ignore[override]
        if len(self.labels):
            return "Give each case's place in turn, as in 0.9, 0.35, ..."
        return "Give its place as two numbers: across, then up." if self.up else "Give one number."

    @property
    def _axes(self) -> tuple[Axis | None, Axis | None]:
        return self.across, self.up

    @property
    def _bottom(self) -> float:
        return TOP + (RIGHT - LEFT if self.up else LANE * (len(self.labels) or 3))

    @property
    def _handles(self) -> list[tuple[str, Pixel, Pixel]]:
        return [
            (f"case {place + 1} ({_CLASSES[label]})", None, TOP + LANE * (place + 0.5))
            for place, label in enumerate(self.labels)
        ] or [(self.name, None, None if self.up else TOP)]

    @property
    def _pole(self) -> list[tuple[float, float]]:
        if self.slope is None:
            return [(0, 0), (0, 0 if self.up else self._bottom - TOP)]
        run = RULER / float(np.hypot(1, self.slope))
        return [(-run, run * self.slope), (run, -run * self.slope)]

    @property
    def description(self) -> str:
        moving = ", ".join(name for name, *_ in self._handles)
        axes = " and ".join(f"{a.name} from {a.low:g} to {a.high:g}" for a, _ in self._scales)
        fixed = [f" A {_CLASSES[k]} is at {s:g}." for s, k in zip(*self.among, strict=True)]
        fixed += [
            f" {name} joins {', '.join(f'({x:g}, {y:g})' for x, y in points)}."
            for name, points in self.lines.items()
        ]
        return f"Place {moving}, on {axes}.{''.join(fixed)}"

    def _layers(self, attempt: Array | None, solution: Array | None, wrong: list[int]) -> list[str]:
        layers, points = self._grid(), self._pixels(attempt)
        drawn: list[tuple[float, int]] = []
        for score, label in zip(*self.among, strict=True):
            x = self.across.pixel(score, (LEFT, RIGHT))
            hidden = sum(abs(x - other) < 15 and label == kind for other, kind in drawn)
            drawn.append((x, label))
            y = TOP + LANE * (2.2 - label) + hidden * (-19 if label else 19)
            small = board.case(0, 0, "+" if label else "−", bool(label))
            at = f"translate({x:.1f} {y}) scale(.72)"
            layers.append(f'<g transform="{at}">{small}</g>')
        for name, corners in self.lines.items():
            pixels = [self._pixels(np.array(corner))[0] for corner in corners]
            layers.append(board.line(pixels, more='stroke-width="2"'))
            layers += [f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3.5"/>' for x, y in pixels]
            x, y = pixels[(len(pixels) - 1) // 2]
            layers.append(board.text(x + 10, y + 16, name, "start"))
        for place, (x, y) in enumerate(points):
            if len(self.labels):
                label, mark = bool(self.labels[place]), f'data-handle="{place}"'
                layers += [board.faint_line((LEFT, y), (RIGHT, y))]
                layers += [
                    board.text(LEFT - 18, y + 4, f"{place + 1} {'+' if label else '−'}", "end")
                ]
                layers += [board.case(x, y, place + 1, label, mark)]
            else:
                pole = board.line(self._pole, board.ATTEMPT, 'stroke-width="3"')
                layers.append(_dot(x, y, place, pole))
        right = [] if solution is None else self._pixels(solution)
        if solution is not None and not (self.up or len(self.labels)):
            ((x, y),) = right
            layers.append(board.solution_line([(x, y + 13), (x, self._bottom)]))
        return (
            layers
            + [board.ring(*at, board.SOLUTION, 13) for at in right]
            + self._rings(points, wrong)
        )


_CLASSES = ("negative", "positive")


@dataclass(frozen=True)
class Sketch(_Handles):
    """A curve with a handle above each of `stops`, which are evenly spaced.

    `behind` is a named line to draw it against, with a height for each stop.
    """

    form: ClassVar[str] = "Give the heights from left to right, as in 0.9, 0.75, ..."
    how: ClassVar[str] = (
        "Drag across the picture, or tap above each mark. "
        "Keys: ← → choose a point, and ↑ ↓ move it."
    )

    across: str
    stops: Sequence[object]
    up: Axis
    behind: tuple[str, Sequence[float]] | None = None

    @property
    def _axes(self) -> tuple[Axis | None, Axis | None]:
        return None, self.up

    @property
    def _handles(self) -> list[tuple[str, Pixel, Pixel]]:
        places = np.linspace(LEFT, RIGHT - 6, len(self.stops)).tolist()
        return [(f"the point at {s}", x, None) for s, x in zip(self.stops, places, strict=True)]

    @property
    def description(self) -> str:
        stops = ", ".join(map(str, self.stops))
        behind = self.behind and f" {self.behind[0]}: {self.write(np.array(self.behind[1]))}."
        return f"{self.up.name} against {self.across.lower()}, at {stops}.{behind or ''}"

    def _layers(self, attempt: Array | None, solution: Array | None, wrong: list[int]) -> list[str]:
        layers, points, bottom = self._grid(), self._pixels(attempt), self._bottom
        for stop, (x, _) in zip(self.stops, points, strict=True):
            layers += [board.faint_line((x, TOP), (x, bottom)), board.text(x, bottom + 22, stop)]
        layers.append(board.text((LEFT + RIGHT) / 2, bottom + 42, self.across))
        if self.behind:
            name, heights = self.behind
            pixels = self._pixels(np.array(heights))
            layers.append(board.line(pixels, more='stroke-width="2" stroke-dasharray="2 3"'))
            layers.append(board.text(RIGHT, TOP - 8, f"dotted: {name}", "end"))
        layers += [board.attempt_line(points), *(_dot(*at, n) for n, at in enumerate(points))]
        layers += [] if solution is None else [board.solution_line(self._pixels(solution))]
        return layers + self._rings(points, wrong)
