"""The judge's reply."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Verdict:
    """`slip` is the id of the misunderstanding behind a wrong answer, where there is evidence."""

    correct: bool
    message: str
    slip: str | None = None
    understood: bool = True  # False for a blank, or for something that is no answer of this kind


def not_yet(message: str, slip: str | None = None) -> Verdict:
    return Verdict(False, f"Not yet. {message}", slip)


def not_understood(message: str) -> Verdict:
    return Verdict(False, f"Not yet. {message}", understood=False)
