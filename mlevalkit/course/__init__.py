"""What a learner calls: questions and their checks, practice, the quiz and the record."""

from mlevalkit.course.checking import check, given, hint, reason, require, use_variant
from mlevalkit.course.coursework import show_question, student, use_assignment
from mlevalkit.course.judging import Verdict
from mlevalkit.course.posing import Question, question, questions
from mlevalkit.course.study.practice import practise
from mlevalkit.course.study.quizzing import quiz
from mlevalkit.course.study.standing import record

show = show_question  # issued notebooks may import it by this name

__all__ = [
    "Question",
    "Verdict",
    "check",
    "given",
    "hint",
    "practise",
    "question",
    "questions",
    "quiz",
    "reason",
    "record",
    "require",
    "show",
    "show_question",
    "student",
    "use_assignment",
    "use_variant",
]
