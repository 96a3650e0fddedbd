"""What this kernel remembers between one call and the next."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from mlevalkit_course.questions.dice import PUBLIC
from mlevalkit_course.questions.kinds import Exercise


@dataclass
class NotebookState:
    variant: int = PUBLIC
    shuffled: bool = False  # whether a choice's options come in this variant's own order
    feedback: bool = True
    student: str = ""  # as typed into the class's notebook
    assignment: tuple[str, str] | None = None  # that notebook's code and class list
    own: dict[str, Exercise] = field(default_factory=dict)  # the instructor's, with no answers
    awaiting_id: bool = False
    hints_shown: Counter[str] = field(default_factory=Counter)
    unsaved: list[str] = field(default_factory=list)  # attempts that no record file holds
    hand_in: Callable[[str, dict[str, Any]], None] | None = None  # set only by the grader

    def reset(self) -> None:
        vars(self).update(vars(NotebookState()))


state = NotebookState()
