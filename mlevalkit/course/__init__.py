"""What a learner calls: the questions, their checks and their hints."""

from mlevalkit.course.checking import check, given, hint, require, use_variant
from mlevalkit.course.judging import Verdict
from mlevalkit.course.posing import Question, question, questions

__all__ = [
    "Question",
    "Verdict",
    "check",
    "given",
    "hint",
    "question",
    "questions",
    "require",
    "use_variant",
]
