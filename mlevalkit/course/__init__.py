"""What a learner calls: questions and their checks, practice, the quiz, audits and the record."""

from mlevalkit.course.auditing.answers import AuditResult
from mlevalkit.course.auditing.cases import AuditCase, assigned_audit, audit, flaws
from mlevalkit.course.bank.question import Question, question, questions
from mlevalkit.course.judging import Verdict
from mlevalkit.course.notebooks.checking import check, given, hint, reason, require, use_variant
from mlevalkit.course.notebooks.coursework import (
    own_rows,
    show_question,
    student,
    use_assignment,
    use_questions,
)
from mlevalkit.course.study.practice import practise
from mlevalkit.course.study.progress import record
from mlevalkit.course.study.quizzing import quiz

show = show_question  # issued notebooks may import it by this name

__all__ = [
    "AuditCase",
    "AuditResult",
    "Question",
    "Verdict",
    "assigned_audit",
    "audit",
    "check",
    "flaws",
    "given",
    "hint",
    "own_rows",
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
    "use_questions",
    "use_variant",
]
