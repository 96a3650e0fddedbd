"""Cases to put into boxes: the cells of a matrix, or folds."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from mlevalkit.support.inputs import Array
from mlevalkit_course.questions.boards import board
from mlevalkit_course.questions.boards.board import WIDTH, Board

PITCH, TITLE, UNPLACED = 34, 22, -1


@dataclass(frozen=True)
class Sort(Board):
    """`cases` and `boxes` are short names. `titles` stand on the boxes, if their names do not."""

    how: ClassVar[str] = (
        "Drag each case into a box, or tap it and then the box. "
        "Keys: ← → choose a case, and ↑ ↓ move it."
    )

    cases: Sequence[object]
    boxes: Sequence[str]
    titles: Sequence[str] = ()
    positive: Sequence[object] | None = None  # for each case, if its class is shown
    columns: int = 2

    @property
    def form(self) -> str:  # type: ignore[override]
        return f"Give each case's box in turn, with spaces between: {', '.join(self.boxes)}."

    @property
    def description(self) -> str:
        titles = "; ".join(self.titles or self.boxes)
        said = f"The cases {', '.join(map(str, self.cases))}, and boxes to put them in: {titles}."
        if self.positive is None:
            return said
        circles = (
            str(case) for case, shown in zip(self.cases, self.positive, strict=True) if shown
        )
        return f"{said} The circles, or positives, are {', '.join(circles)}."

    def _places(self, left: float, top: float, width: float) -> list[tuple[float, float]]:
        in_a_row = min(int(width // PITCH), len(self.cases))
        first = left + (width - PITCH * (in_a_row - 1)) / 2
        rows = (divmod(place, in_a_row) for place in range(len(self.cases)))
        return [(first + PITCH * column, top + PITCH * (row + 0.5)) for row, column in rows]

    @property
    def _tray(self) -> list[tuple[float, float]]:
        return self._places(0, 2, WIDTH)

    @property
    def _frames(self) -> list[tuple[float, float, float, float]]:
        width, top = WIDTH / self.columns, self._tray[-1][1] + PITCH
        height = TITLE + self._places(0, 0, width - 6)[-1][1] + PITCH / 2 + 8
        places = (divmod(place, self.columns) for place in range(len(self.boxes)))
        return [(c * width + 3, top + r * height, width - 6, height - 6) for r, c in places]

    @property
    def _slots(self) -> list[list[tuple[float, float]]]:
        return [self._places(x, y + TITLE, width) for x, y, width, _ in self._frames]

    @property
    def height(self) -> float:
        return math.ceil(self._frames[-1][1] + self._frames[-1][3] + 4)

    @property
    def geometry(self) -> dict[str, Any]:
        names = {"cases": list(map(str, self.cases)), "boxes": list(self.boxes)}
        places = {"tray": self._tray, "frames": self._frames, "slots": self._slots}
        return {"type": "sort", "titles": list(self.titles or self.boxes), **names, **places}

    def read(self, answer: Any) -> Array:
        names = [name.casefold() for name in self.boxes] + ["?"]
        typed = answer if isinstance(answer, str) else " ".join(map(str, answer))
        pattern = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        found = re.findall(rf"{pattern}|[^\s,;'\"()\[\]]+", typed.casefold())
        if unknown := [name for name in found if name not in names]:
            raise ValueError(f"There is no box {unknown[0]!r:.20}.")
        if len(found) != len(self.cases):
            raise ValueError(f"There are {len(self.cases)} cases, and you placed {len(found)}.")
        return np.array([UNPLACED if name == "?" else names.index(name) for name in found], float)

    def write(self, value: Array) -> str:
        return " ".join(self.meaning(value))

    def meaning(self, value: Array) -> Any:
        return np.array([*self.boxes, "?"])[value.astype(int)]

    def objection(self, value: Array) -> str:
        left = [str(self.cases[place]) for place in np.flatnonzero(value == UNPLACED).tolist()]
        return f"Put every case into a box. Still outside: {', '.join(left)}." if left else ""

    def place_in_words(self, place: int) -> str:
        return f"case {self.cases[place]}"

    def _layers(self, attempt: Array | None, solution: Array | None, wrong: list[int]) -> list[str]:
        layers = []
        for title, (x, y, w, h) in zip(self.titles or self.boxes, self._frames, strict=True):
            look = 'rx="6" fill-opacity=".05" stroke="currentColor" stroke-opacity=".5"'
            layers.append(f'<rect x="{x:g}" y="{y:g}" width="{w:g}" height="{h:g}" {look}/>')
            layers.append(board.text(x + w / 2, y + 16, title))
        free = [iter(slots) for slots in self._slots]
        boxes = np.full(len(self.cases), UNPLACED) if attempt is None else attempt.astype(int)
        for place, (name, box) in enumerate(zip(self.cases, boxes, strict=True)):
            x, y = self._tray[place] if box == UNPLACED else next(free[box])
            positive = None if self.positive is None else bool(self.positive[place])
            layers.append(board.case(x, y, name, positive, f'data-handle="{place}"'))
            layers += [board.ring(x, y)] if place in wrong else []
        for place in [] if solution is None else np.flatnonzero(solution != boxes).tolist():
            x, y = next(free[int(solution[place])])  # type: ignore[index]
            layers += [
                board.ring(x, y, board.SOLUTION, 14),
                board.text(x, y + 4, self.cases[place]),
            ]
        return layers
