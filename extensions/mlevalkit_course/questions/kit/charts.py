"""A small line chart for a question to be read from. It is SVG, so it needs no matplotlib."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape

from mlevalkit_course.questions.boards.board import as_picture

SIDE, LEFT, TOP = 320, 56, 14  # pixels
STYLES = [("#0072b2", "none"), ("#d55e00", "7 4")]  # colour is never the only cue


@dataclass(frozen=True, repr=False)
class Chart:
    """Lines through marked points, on a grid of ten steps each way."""

    across: str
    up: str
    lines: Mapping[str, Sequence[tuple[float, float]]]
    diagonal: bool = False
    joined: bool = True  # not for a PR curve, where a straight line would be false
    lists_points: bool = False  # in its alt text. They may give the answer away

    def __repr__(self) -> str:
        lines = [
            f"{name} has the points " + ", ".join(f"({x:g}, {y:g})" for x, y in points)
            for name, points in self.lines.items()
        ]
        return f"{self.up} against {self.across.lower()}. {'. '.join(lines)}."

    @property
    def alt(self) -> str:
        return repr(self) if self.lists_points else f"{self.up} against {self.across.lower()}."

    @property
    def markdown(self) -> str:
        return as_picture(self.svg, self.alt)

    @property
    def svg(self) -> str:
        parts = [f'<rect width="{SIDE + 80}" height="{SIDE + 90}" fill="white"/>']
        points = [point for line in self.lines.values() for point in line]
        (left, wide), (bottom, tall) = map(_range_of, zip(*points, strict=True))
        for tenth in range(11):
            step = tenth / 10
            parts += [_line([(step, 0), (step, 1)], "#ccc"), _line([(0, step), (1, step)], "#ccc")]
            x, y = _place(step, step)
            parts.append(_text(x, TOP + SIDE + 16, f"{left + wide * step:g}"))
            parts.append(_text(LEFT - 5, y + 4, f"{bottom + tall * step:g}", "end"))
        if self.diagonal:
            parts.append(_line([(0, 0), (1, 1)], "#777", dashes="2 4"))
        for place, (name, line) in enumerate(self.lines.items()):
            colour, dashes = STYLES[place]
            points = [((x - left) / wide, (y - bottom) / tall) for x, y in line]
            if self.joined:
                parts.append(_line(points, colour, 2.5, dashes))
            parts += [
                f'<circle cx="{x:g}" cy="{y:g}" r="4" fill="{colour}"/>'
                for x, y in (_place(*point) for point in points)
            ]
            if len(self.lines) == 1:
                continue
            key = place * 0.55
            parts.append(_line([(key, -0.19), (key + 0.12, -0.19)], colour, 2.5, dashes))
            parts.append(_text(_place(key + 0.14, 0)[0], TOP + SIDE + 65, name, "start"))
        parts.append(_text(LEFT + SIDE / 2, TOP + SIDE + 38, self.across))
        parts.append(f'<g transform="rotate(-90)">{_text(-TOP - SIDE / 2, 16, self.up)}</g>')
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{SIDE + 80}" height="{SIDE + 90}" '
            f'viewBox="0 0 {SIDE + 80} {SIDE + 90}" font-family="sans-serif" font-size="13">'
            f"{''.join(parts)}</svg>"
        )


def _range_of(values: Sequence[float]) -> tuple[float, float]:
    """The start and the length of an axis of ten round steps. Shares keep the unit square."""
    low, high = min(0, *values), max(0, *values)
    if low == 0 and high <= 1:
        return 0, 1
    power = 10.0 ** math.floor(math.log10((high - low) / 10))
    steps = (factor * power for factor in (1, 2, 2.5, 5, 10, 20))
    step = next(each for each in steps if (math.floor(low / each) + 10) * each >= high)
    return math.floor(low / step) * step, 10 * step


def _place(x: float, y: float) -> tuple[float, float]:
    return round(LEFT + SIDE * x, 1), round(TOP + SIDE * (1 - y), 1)


def _line(
    points: Sequence[tuple[float, float]], colour: str, width: float = 1, dashes: str = "none"
) -> str:
    path = " ".join("{:g},{:g}".format(*_place(*point)) for point in points)
    style = f'stroke="{colour}" stroke-width="{width}" stroke-dasharray="{dashes}"'
    return f'<polyline points="{path}" fill="none" {style}/>'


def _text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}">{escape(words)}</text>'
