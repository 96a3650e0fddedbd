"""What every board does: read and write its literal, and draw itself as SVG."""

import re
from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape
from typing import Any, ClassVar

import numpy as np

from mlevalkit.support.inputs import Array

WIDTH = 340  # pixels: it fits a phone
LEFT, RIGHT = 58, 322  # of a grid
POSITIVE, NEGATIVE, ATTEMPT, SOLUTION, WRONG = "#d55e00", "#1a85c7", "#b5519b", "#009e73", "#e02020"


class Board:
    """Python lays everything out. drawing.js moves the elements that have a `data-` mark."""

    form: ClassVar[str]  # how to type it, with an example
    how: ClassVar[str]  # how to draw it
    starts_unseen: ClassVar[bool] = False  # on paper, its handles would be in the pen's way

    @property
    def height(self) -> float:
        raise NotImplementedError

    @property
    def description(self) -> str:
        """For someone who cannot see it."""
        raise NotImplementedError

    @property
    def geometry(self) -> dict[str, Any]:
        raise NotImplementedError

    def read(self, answer: Any) -> Array:
        """A literal or a list, as numbers. Raises ValueError, with words for the learner."""
        raise NotImplementedError

    def write(self, value: Array) -> str:
        raise NotImplementedError

    def meaning(self, value: Array) -> Any:
        """What a question's code gets as `reply`."""
        return value

    def differences(self, value: Array, right: Array, tolerance: float) -> list[int]:
        """The places at which two answers differ."""
        apart = ~np.isclose(value, right, rtol=0, atol=tolerance + 1e-9)
        return [int(place) for place in np.flatnonzero(apart)]

    def place_in_words(self, place: int) -> str:
        raise NotImplementedError

    def objection(self, value: Array) -> str:
        """Why it cannot be marked as it is."""
        return ""

    def _layers(self, attempt: Array | None, solution: Array | None, wrong: list[int]) -> list[str]:
        raise NotImplementedError

    def svg(
        self,
        attempt: Array | None = None,
        solution: Array | None = None,
        wrong: Sequence[int] = (),
        *,
        live: bool = False,
        called: str = "a right answer",
    ) -> str:
        """A live one takes its ink from the page. A still one brings its own white paper."""
        layers, height = self._layers(attempt, solution, list(wrong)), self.height
        keys = [("yours", ATTEMPT)] if attempt is not None and solution is not None else []
        keys += [(f"{called}, dashed", SOLUTION)] if solution is not None else []
        keys += [("look here", WRONG)] if wrong else []
        if keys:
            names = (f'<tspan dx="12" fill="{colour}">{name}</tspan>' for name, colour in keys)
            layers.append(f'<text y="{height + 14}" font-weight="bold">{"".join(names)}</text>')
            height += 22
        size = f'width="{WIDTH}" height="{height}"'
        if attempt is None and not live and self.starts_unseen:
            layers = [each for each in layers if not re.match(r"<[^>]* data-", each)]
        ink, paper = ("", "") if live else (' color="#222"', f'<rect {size} fill="white"/>')
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {WIDTH} {height}"{ink} '
            f'font-family="sans-serif" font-size="13" fill="currentColor">'
            f"{paper}{''.join(layers)}</svg>"
        )

    @property
    def spec(self) -> dict[str, Any]:
        """All that drawing.js needs."""
        about = {"svg": self.svg(live=True), "how": self.how, "description": self.description}
        return about | self.geometry


def as_picture(svg: str, alt: str) -> str:
    """In Markdown."""
    alt = " ".join(alt.split()).translate({ord(sign): f"&#{ord(sign)};" for sign in "[]\\$<"})
    return f"![{alt}](data:image/svg+xml;base64,{b64encode(svg.encode()).decode()})"


def text(x: float, y: float, words: object, anchor: str = "middle", more: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}" {more}>{escape(str(words))}</text>'


def upright_text(x: float, y: float, words: str) -> str:
    return text(-y, x, words, more='transform="rotate(-90)"')


def line(points: Iterable[Sequence[float]], colour: str = "currentColor", more: str = "") -> str:
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<polyline points="{path}" fill="none" stroke="{colour}" {more}/>'


def faint_line(*points: Sequence[float]) -> str:
    return line(points, more='opacity=".22"')


def attempt_line(points: Iterable[Sequence[float]]) -> str:
    return line(points, ATTEMPT, 'data-line="" stroke-width="4" stroke-linejoin="round"')


def solution_line(points: Iterable[Sequence[float]]) -> str:
    return line(points, SOLUTION, 'stroke-width="3" stroke-dasharray="7 5"')


def ring(x: float, y: float, colour: str = WRONG, radius: float = 17) -> str:
    dashes = ' stroke-dasharray="5 3"' if colour == SOLUTION else ""
    look = f'fill="none" stroke="{colour}" stroke-width="3"{dashes}'
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" {look}/>'


def case(x: float, y: float, label: object, positive: bool | None, more: str = "") -> str:
    """A positive is a warm disc and a negative a cool square, so colour is never the only cue."""
    colour = ATTEMPT if positive is None else POSITIVE if positive else NEGATIVE
    corners = 3 if positive is False else 13
    shape = f'<rect x="-13" y="-13" width="26" height="26" rx="{corners}" fill="{colour}"/>'
    name = text(0, 4.5, label, more='fill="white" font-weight="bold"')
    return f'<g transform="translate({x:.1f} {y:.1f})" {more}>{shape}{name}</g>'
