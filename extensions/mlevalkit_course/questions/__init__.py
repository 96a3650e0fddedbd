"""The bank and its judge. The instructor's package uses these names and nothing behind them."""

from mlevalkit_course.questions.catalogue import (
    exercises_of,
    faults_in_file,
    find,
    marked_turns,
    turns_of,
)
from mlevalkit_course.questions.dice import Dice
from mlevalkit_course.questions.forms import Blank, Box, Reply
from mlevalkit_course.questions.lessons import Lesson, all_lessons, lesson_numbers, lesson_of
from mlevalkit_course.questions.observing import Observation, describe_error
from mlevalkit_course.questions.question import OWN_ID, Question
from mlevalkit_course.questions.question_file import source_of
from mlevalkit_course.questions.student_copy import (
    pack_questions,
    unpack_questions,
    without_solution,
)
from mlevalkit_course.questions.templates import in_prose
from mlevalkit_course.questions.values import ROUNDING_ERROR, margin, read_numbers
from mlevalkit_course.questions.variant import PUBLIC, Variant
from mlevalkit_course.questions.verdict import Verdict

__all__ = [
    "OWN_ID",
    "PUBLIC",
    "ROUNDING_ERROR",
    "Blank",
    "Box",
    "Dice",
    "Lesson",
    "Observation",
    "Question",
    "Reply",
    "Variant",
    "Verdict",
    "all_lessons",
    "describe_error",
    "exercises_of",
    "faults_in_file",
    "find",
    "in_prose",
    "lesson_numbers",
    "lesson_of",
    "margin",
    "marked_turns",
    "pack_questions",
    "read_numbers",
    "source_of",
    "turns_of",
    "unpack_questions",
    "without_solution",
]
