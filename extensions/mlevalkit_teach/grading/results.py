"""What grading found for one student, so that marks can be returned with no notebook run."""

import hashlib
from dataclasses import dataclass, field, replace
from typing import Any

from mlevalkit_course.questions import Verdict

UNKNOWN_ANSWER = "?"  # an earlier release did not record which answer a mark was for


@dataclass(frozen=True)
class MarkedWork:
    student: str
    questions: list[str]
    verdicts: dict[str, Verdict]  # for each question that is marked automatically
    name: str = ""
    aliases: list[str] = field(default_factory=list)  # the roster's other ids
    file: str = ""
    content: str = ""  # a digest of what the file says
    attempt: int = 0  # by the LMS's naming; higher is later
    received: str = ""  # when it was handed in, if that is known
    variant: int = 0
    variants: dict[str, int] = field(default_factory=dict)  # an exam draws one for each question
    late: bool = False
    return_as: str = ""
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # cells that failed, in order
    reasons: dict[str, str] = field(default_factory=dict)
    # For a project, what `mlevalkit review` saw: evidence for the marker, and never a mark.
    review: dict[str, Any] = field(default_factory=dict)
    paper_marks: dict[str, float] = field(default_factory=dict)  # for an exam's written answers
    ran: str = ""  # a digest of the code and of how it was run; empty if it was not
    failed: bool = False  # it has no mark, through no fault of the student's
    pending: bool = False  # grading was stopped before its turn
    is_stranger: bool = False  # nobody on the roster
    is_guess: bool = False  # only the notebook itself says whose it is
    # By the table's column, a digest of the answer. An entered mark holds for that answer only.
    answers: dict[str, str] = field(default_factory=dict)
    same_as: dict[str, str] = field(default_factory=dict)  # an earlier digest of the same answer
    earlier_reasons: dict[str, str] = field(default_factory=dict)  # by digest
    earlier_contents: list[str] = field(default_factory=list)

    def answer_under(self, column: str) -> str:
        """The answer that an entry in this column is for. Empty if it is for the whole student."""
        question, _, part = column.partition(" ")
        if question not in self.questions or part not in ("score", "reason", "comment"):
            return ""
        column = f"{question} reason" if part == "comment" else column
        return self.same_as.get(column) or self.answers.get(column, UNKNOWN_ANSWER)

    def variant_in(self, question: str) -> int:
        return self.variants.get(question, self.variant)


def work_from(stored: dict[str, Any]) -> MarkedWork:
    stored["verdicts"] = {name: _verdict_from(each) for name, each in stored["verdicts"].items()}
    return MarkedWork(**stored)


def _verdict_from(stored: dict[str, Any]) -> Verdict:
    """Before 0.4.0 an unreadable answer's 0 was final, and may have gone to the student."""
    verdict = Verdict.from_stored(stored)
    was_final = "status" not in stored and verdict.status == "unreadable"
    return replace(verdict, status="blank") if was_final else verdict


def answer_digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]


def reason_digests(reasons: dict[str, str]) -> dict[str, str]:
    """Wrapping the lines anew does not make it another answer."""
    return {f"{name} reason": answer_digest(text.split()) for name, text in reasons.items()}
