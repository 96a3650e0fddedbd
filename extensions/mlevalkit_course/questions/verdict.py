"""The judge's reply."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Verdict:
    """`slip` is the id of the misunderstanding behind a wrong answer, where there is evidence."""

    correct: bool
    message: str
    slip: str | None = None
    understood: bool = True  # False for a blank, or for something that is no answer of this kind
    cause: str = field(default="", compare=False, repr=False)  # the slip, in words that fit anyone
    score: float | None = field(default=None, repr=False)  # from 0 to 1, where part marks are given

    @property
    def credit(self) -> float:
        """The share of the question's points that the answer earns."""
        return float(self.correct) if self.score is None else self.score


def not_yet(message: str, slip: str | None = None, cause: str = "") -> Verdict:
    return Verdict(False, f"Not yet. {message}", slip, cause=cause)


def not_understood(message: str) -> Verdict:
    return Verdict(False, f"Not yet. {message}", understood=False)
