"""An assignment's notebook: who the student is, and the questions with their numbers."""

import hashlib
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from string import ascii_lowercase
from typing import Any

from mlevalkit.course.bank.dice import FIRST_ISSUED, Dice
from mlevalkit.course.bank.parse_answer import other_reading
from mlevalkit.course.bank.question import option_list, question
from mlevalkit.course.bank.values import is_blank, read_numbers
from mlevalkit.course.errors import CourseError
from mlevalkit.course.judging.observing import Observation
from mlevalkit.course.notebooks.kernel_state import state
from mlevalkit.course.notebooks.showing import say, show_markdown

OWN_ID = re.compile(r"own\.[1-9]\d*")  # an instructor's question, whose answer only the key holds
ID_PLACEHOLDER = "your id"
NO_ID = "Type your id between the quotes of student(...) at the top, and run that cell."


def name_key(name: str) -> str:
    """File systems change a name's case and the encoding of its accents; ignore both."""
    return unicodedata.normalize("NFC", name).casefold().strip()


def digest_of(code: str, student_id: str) -> str:
    """What stands for an id in the class's notebook. Issued notebooks rely on it: keep it fixed."""
    return hashlib.sha256(f"{code}/{name_key(student_id)}".encode()).hexdigest()[:8]


def variant_for(digest: str) -> int:
    return FIRST_ISSUED + int(digest, 16)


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
            state.variant, state.shuffled, state.awaiting_id = variant_for(digests[0]), True, False
            say(f"The questions below now have the numbers for {state.student}.")
            return
    raise CourseError(
        f"{state.student!r} is not on the class list. Correct it in student(...) at the top, and "
        "run that cell. If it is right, tell your instructor."
    )


def require_id() -> None:
    """Without it, a student would work on numbers that are not theirs."""
    if state.awaiting_id:
        raise CourseError(f"Your numbers are not set yet. {NO_ID} Then run the cell below it.")


def show_question(question_id: str, options: Sequence[str] = ()) -> None:
    """Show a question with this notebook's numbers, or an instructor's options in their order."""
    if state.hand_in:
        return
    require_id()
    if OWN_ID.fullmatch(question_id):
        show_markdown(option_list(own_options(question_id, options, state.variant)))
    else:
        posed = question(question_id)
        show_markdown(f"{posed.stem}\n\n{option_list(posed.options)}".strip())


def own_options(question_id: str, options: Sequence[str], variant: int) -> dict[str, str]:
    order = Dice(question_id, variant).shuffled(sorted(options))
    return dict(zip(ascii_lowercase, order, strict=False))


def observe_own(answer: Any) -> Observation:
    """Every reading of an answer, since only the key knows what kind of question it was."""
    if is_blank(answer):
        return {}
    seen: Observation = {"text": answer[:100] if isinstance(answer, str) else ""}
    with suppress(ValueError):
        seen["value"] = read_numbers(answer).tolist()
    other = other_reading(answer)
    return seen if other is None else seen | {"or": other}
