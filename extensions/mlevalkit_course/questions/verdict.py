"""The judge's reply."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

Status = Literal["correct", "partly", "wrong", "blank", "unreadable", "sealed"]


@dataclass(frozen=True)
class Verdict:
    status: Status  # an unreadable answer scores what could be marked, and a person sees the rest
    detail: str  # the message, after its opening
    slip: str | None = None  # the id of the misunderstanding, where there is evidence for one
    score: float = 0.0  # the share of the question's points that the answer earns
    cause: str = field(default="", compare=False, repr=False)  # the slip, in words that fit anyone
    opening: str = field(default="", compare=False, repr=False)  # such as "Not yet."
    given: str = field(default="", compare=False, repr=False)  # the answer, as one typed line

    @property
    def message(self) -> str:
        return f"{self.opening} {self.detail}".replace(" \n", "\n", 1).strip()

    @property
    def headline(self) -> str:
        """The start of the message that is shown in bold."""
        return self.opening.rstrip(".:")

    @property
    def correct(self) -> bool:
        return self.status == "correct"

    @property
    def understood(self) -> bool:
        """Whether there was an answer of the right form, and it was judged."""
        return self.status in ("correct", "partly", "wrong")

    @staticmethod
    def scored(score: float, detail: str, slip: str | None = None, cause: str = "") -> "Verdict":
        status: Status = "correct" if score == 1 else "partly" if score else "wrong"
        return Verdict(status, detail, slip, score, cause)

    @staticmethod
    def from_stored(stored: Mapping[str, Any]) -> "Verdict":
        if "status" in stored:
            return Verdict(**stored)
        # Before 0.4.0 a verdict had no status, and only its words told a blank from the rest.
        message, score = stored["message"], stored.get("score")
        detail = message.removeprefix("Not yet. ")
        score = float(stored["correct"]) if score is None else score
        status = Verdict.scored(score, detail).status
        if not stored.get("understood", True):
            is_blank = message.startswith(("No answer", "not answered", "Not graded"))
            status = "blank" if is_blank else "unreadable"
        opening = "Not yet." if detail != message else ""
        return Verdict(status, detail, stored.get("slip"), score, stored.get("cause", ""), opening)


BLANK = Verdict("blank", "not answered yet.")
SEALED = Verdict("sealed", "answered. In this assignment, feedback comes with your marks.")


def right(detail: str, opening: str = "Correct.") -> Verdict:
    return Verdict("correct", detail, score=1.0, opening=opening)


def not_yet(detail: str, slip: str | None = None, cause: str = "") -> Verdict:
    return Verdict("wrong", detail, slip, cause=cause, opening="Not yet.")


def unreadable(detail: str) -> Verdict:
    return Verdict("unreadable", detail, opening="Not yet.")
