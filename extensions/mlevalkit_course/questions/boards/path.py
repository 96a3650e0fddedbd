"""A staircase to walk on a grid, from its lower left corner to its upper right: an ROC curve."""

import math
import re
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from mlevalkit.support.inputs import Array
from mlevalkit_course.questions.boards import board
from mlevalkit_course.questions.boards.board import LEFT, RIGHT, Board

TOP, SIDE = 16, RIGHT - LEFT
_WORDS = {"UP": "U", "RIGHT": "R", "DIAGONAL": "D", "↑": "U", "→": "R", "↗": "D"}


@dataclass(frozen=True)
class Path(Board):
    """`across` and `up` count the steps. Its value is its points, from (0, 0), in steps."""

    form: ClassVar[str] = (
        "Write U for up, R for right, and steps in brackets for one straight line, as in UU(UR)R."
    )
    how: ClassVar[str] = (
        "Tap the next point, or drag along the grid. Tap an earlier point to go back. "
        "Keys: ↑ and → step, with Shift they stretch the last line, and ← goes back."
    )

    across: int
    up: int
    across_name: str = "False positive rate"
    up_name: str = "True positive rate"

    @property
    def height(self) -> float:
        return TOP + SIDE + 46

    @property
    def description(self) -> str:
        across, up = self.across_name.lower(), self.up_name.lower()
        return f"A grid of {self.across} steps of {across} across, and {self.up} of {up} up."

    @property
    def geometry(self) -> dict[str, Any]:
        steps = [int(self.across), int(self.up)]
        return {"type": "path", "steps": steps, "origin": self._at(0, 0), "side": SIDE}

    def _at(self, across: float, up: float) -> tuple[float, float]:
        return LEFT + SIDE * across / self.across, TOP + SIDE * (1 - up / self.up)

    def read(self, answer: Any) -> Array:
        typed = (answer if isinstance(answer, str) else "".join(map(str, answer))).upper()
        typed = re.sub("|".join(_WORDS), lambda word: _WORDS[word[0]], typed)
        typed = re.sub(r"[\s,'\"-]", "", typed).replace("D", "(UR)")
        if not re.fullmatch(r"([UR]|\([UR]+\)){1,200}", typed):
            raise ValueError("That is not a path.")
        points = [(0, 0)]
        for steps in re.findall(r"[UR]|\([UR]+\)", typed):
            across, up = steps.count("R"), steps.count("U")
            count = math.gcd(across, up)  # so that a line has the same points however it is typed
            for _ in range(count):
                points.append((points[-1][0] + across // count, points[-1][1] + up // count))
        return np.array(points, dtype=float)

    def write(self, value: Array) -> str:
        lines = ("U" * up + "R" * across for across, up in np.diff(value, axis=0).astype(int))
        return "".join(steps if len(steps) == 1 else f"({steps})" for steps in lines)

    def differences(self, value: Array, right: Array, tolerance: float) -> list[int]:
        for place, (ours, theirs) in enumerate(zip(value, right, strict=False)):
            if (ours != theirs).any():
                return [place]
        return [] if len(value) == len(right) else [min(len(value) - 1, len(right))]

    def objection(self, value: Array) -> str:
        if tuple(value[-1]) == (self.across, self.up):
            return ""
        return (
            f"The path must end in the upper right corner, after {self.up} steps up and "
            f"{self.across} to the right. Yours has {value[-1, 1]:g} and {value[-1, 0]:g}."
        )

    def place_in_words(self, place: int) -> str:
        return f"step {place}"

    def _layers(self, attempt: Array | None, solution: Array | None, wrong: list[int]) -> list[str]:
        def rate(step: int, steps: int) -> str:
            return "0" if not step else "1" if step == steps else f"{step}/{steps}"

        layers = [board.line([self._at(0, 0), self._at(self.across, self.up)], more=_GUESSING)]
        for step in range(self.across + 1):
            x, y = self._at(step, 0)
            layers += [board.faint_line((x, y), (x, TOP))]
            layers += [board.text(x, y + 20, rate(step, self.across))]
        for step in range(self.up + 1):
            x, y = self._at(0, step)
            layers += [board.faint_line((x, y), (RIGHT, y))]
            layers += [board.text(x - 10, y + 4, rate(step, self.up), "end")]
        layers.append(board.text(LEFT + SIDE / 2, TOP + SIDE + 40, self.across_name))
        layers.append(board.upright_text(13, TOP + SIDE / 2, self.up_name))
        points = [self._at(*point) for point in ([(0, 0)] if attempt is None else attempt)]
        layers.append(board.attempt_line(points))
        x, y = points[-1]
        end = f'transform="translate({x:g} {y:g})" data-handle="0"'
        layers.append(f'<g {end}><circle r="7" fill="{board.ATTEMPT}"/></g>')
        if solution is not None:
            layers.append(board.solution_line(self._at(*point) for point in solution))
        return layers + [board.ring(*points[place], radius=13) for place in wrong]


_GUESSING = 'opacity=".45" stroke-dasharray="2 4"'
