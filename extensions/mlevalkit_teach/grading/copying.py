"""Signs in a notebook's code that its answers were not worked out. Each only leads to a note."""

import re
from functools import cache

from mlevalkit.support.extensions import PACKAGES
from mlevalkit_course.questions import Question, find

LEAST_TELLING = 100  # characters of code: honest answers to a short question come out the same
MATCHES = "The code matches the published solutions"
PASSED_ON = "Their notebook was also handed in as"
_CHECKER_INSIDES = re.compile(rf"\b({'|'.join(PACKAGES[1:])})\b")  # a student needs only mlevalkit


def signs_of_copying(code: str, questions: list[Question]) -> list[str]:
    notes, bare = [], _bare(code)
    same = [i.id for i in questions if i.is_in_bank and (s := _solution(i.id)) and s in bare]
    if "# BEGIN SOLUTION" in code or len(same) > 1 or any(map(_is_telling, same)):
        which = f" ({', '.join(same)})" if same else ""
        notes.append(f"{MATCHES}{which}.")
    if _CHECKER_INSIDES.search(code):
        notes.append("The code reaches into the checker, where the answers are.")
    return notes


def for_the_student(notes: list[str]) -> list[str]:
    """Whether to raise a suspicion is for the instructor to decide."""
    return [note for note in notes if not note.startswith((MATCHES, PASSED_ON))]


def _bare(code: str) -> str:
    return re.sub(r"#.*|\s", "", re.sub(r"\banswer\w*", "answer", code))


@cache
def _solution(question_id: str) -> str:
    bare = _bare(find(question_id).working)
    return bare if len(bare) > LEAST_TELLING / 2 else ""


def _is_telling(question_id: str) -> bool:
    return len(_solution(question_id)) > LEAST_TELLING
