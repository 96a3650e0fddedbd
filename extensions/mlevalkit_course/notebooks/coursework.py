"""An assignment's notebook: who the student is, and the questions with their numbers."""

import hashlib
import unicodedata
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from mlevalkit_course.errors import CourseError
from mlevalkit_course.kernel_state import NO_ID, state
from mlevalkit_course.notebooks.checking import question
from mlevalkit_course.questions import Dice, Variant, unpack_questions
from mlevalkit_course.questions.loading import spelt_out
from mlevalkit_course.showing import say, show_markdown

if TYPE_CHECKING:
    import pandas as pd

ID_PLACEHOLDER = "your id"


def name_key(name: str) -> str:
    """File systems change a name's case and the encoding of its accents; ignore both."""
    return unicodedata.normalize("NFC", name).casefold().strip()


def digest_of(code: str, student_id: str) -> str:
    """What stands for an id in the class's notebook. Issued notebooks rely on it: keep it fixed."""
    return hashlib.sha256(f"{code}/{name_key(student_id)}".encode()).hexdigest()[:8]


def student(student_id: str | int) -> None:
    """Say who you are, so that the class's notebook gives you your own numbers."""
    if state.hand_in:
        return
    typed = str(student_id).strip()
    state.student, state.awaiting_id = "" if typed == ID_PLACEHOLDER else typed, True
    if not state.student:
        raise CourseError(NO_ID)
    if state.assignment:
        _take_own_numbers(*state.assignment)
    else:
        say(f"You are {state.student}. Now run the next cell.")


def use_assignment(code: str, class_list: str, *, feedback: bool = True) -> None:
    """Set up the class's notebook. `class_list` has a word for each student: their ids' digests."""
    if state.hand_in:
        return
    state.assignment, state.feedback, state.awaiting_id = (code, class_list), feedback, True
    if not state.student:
        raise CourseError(NO_ID)
    _take_own_numbers(code, class_list)


def _take_own_numbers(code: str, class_list: str) -> None:
    typed = digest_of(code, state.student)
    for digests in (word.split("-") for word in class_list.split()):
        if typed in digests:
            state.variant = Variant.for_student(code, digests[0])
            state.shuffled, state.awaiting_id = True, False
            say(f"The questions below now have the numbers for {state.student}.")
            return
    raise CourseError(
        f"{state.student!r} is not on the class list. Correct it in student(...) at the top, and "
        "run that cell. If it is right, tell your instructor."
    )


def use_variant(variant: int, *, feedback: bool = True, shuffled: bool = False) -> None:
    """Switch to one student's numbers. The grader ignores this call and follows its key."""
    if state.hand_in is None:
        state.variant, state.feedback, state.shuffled = Variant(variant), feedback, shuffled
        state.awaiting_id = False


def use_questions(packed: str) -> None:
    """Take in the instructor's own questions. They come without their answers."""
    if not state.hand_in:  # the grader has its own copy
        state.own = unpack_questions(packed)


def own_rows(table: "pd.DataFrame") -> "pd.DataFrame":
    """In coursework, this student's own nine tenths of a table. Otherwise all of it."""
    state.require_id()
    return table.take(Dice("project", state.variant).rows(np.arange(len(table))))


def show_question(question_id: str, options: Sequence[str] = ()) -> None:
    """Show a question with this notebook's numbers, or an instructor's options in their order."""
    if state.hand_in:
        return
    state.require_id()
    if options:
        posed = spelt_out(question_id, options=options).in_variant(state.variant, shuffled=True)
    else:
        posed = question(question_id)
    show_markdown(posed.wording)


show = show_question  # issued notebooks may import it by this name
