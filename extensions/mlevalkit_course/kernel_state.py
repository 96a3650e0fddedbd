"""What this kernel remembers between one call and the next."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from mlevalkit_course.errors import CourseError
from mlevalkit_course.questions import PUBLIC, Question, Variant

NO_ID = "Type your id between the quotes of student(...) at the top, and run that cell."


@dataclass
class NotebookState:
    variant: Variant = PUBLIC
    shuffled: bool = False  # whether a choice's options come in this variant's own order
    feedback: bool = True
    student: str = ""  # as typed into the class's notebook
    assignment: tuple[str, str] | None = None  # that notebook's code and class list
    own: dict[str, Question] = field(default_factory=dict)  # the instructor's, with no answers
    awaiting_id: bool = False
    hints_shown: Counter[str] = field(default_factory=Counter)
    drawings: dict[str, tuple[Any, Any]] = field(default_factory=dict)  # a literal, its widget
    unsaved: list[str] = field(default_factory=list)  # attempts that no record file holds
    hand_in: Callable[[str, dict[str, Any]], None] | None = None  # set only by the grader

    def require_id(self) -> None:
        """Without it, a student would work on numbers that are not theirs."""
        if self.awaiting_id:
            raise CourseError(f"Your numbers are not set yet. {NO_ID} Then run the cell below it.")

    def reset(self) -> None:
        vars(self).update(vars(NotebookState()))


state = NotebookState()
