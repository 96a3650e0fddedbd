"""Pointing a learner to the part of a lesson that teaches a question, or mends a slip."""

from dataclasses import dataclass
from urllib.parse import quote

from mlevalkit.course.bank.catalogue import find, lesson_of
from mlevalkit.course.bank.kinds import Calculation, Choice, CodeTask, Function
from mlevalkit.course.bank.sections import MENDED_IN
from mlevalkit.course.judging import general_slips as general

_GENERAL = [general.COMPLEMENT, general.RECIPROCAL, general.SIGN, general.ORDER, general.SQUARE]
_WORDS = {slip.id: f"The answer {slip.message}" for slip in [*_GENERAL, general.ROOT]} | {
    "rounded": "The answer was rounded too far. Keep three significant figures.",
    "percentage": "A percentage was given in place of a share between 0 and 1.",
    "decimal-place": "A decimal point slipped.",
    "total-for-mean": "A total was given in place of a mean.",
    "mean-for-total": "The answer was divided by the number of cases once too often.",
    "public-numbers": "The answer was for the public notebook's numbers.",
    "transposed": "The false positives and the false negatives were swapped.",
    "costs-swapped": "The two costs were swapped.",
    "truth-swapped": "The truth and the predictions were swapped.",
    "number-left-out": "One of the question's numbers was left out.",
    "share-reversed": "A share was mixed up with 1 minus that share.",
    "numbers-swapped": "Two of the question's numbers were given each other's places.",
    "order": "The right numbers came in the wrong order.",
    "undefined-unhandled": "The function failed where the result is 0/0.",
    "not-sorted": "The function took the scores to be sorted already.",
    "classes-swapped": "The wrong class was taken as positive.",
}


@dataclass(frozen=True)
class LessonSection:
    lesson: str
    heading: str

    def __str__(self) -> str:
        return f"lesson {self.lesson}, “{self.heading}”"

    @property
    def link(self) -> str:
        """In Markdown, for a notebook in any of the course's folders."""
        anchor = quote(self.heading.replace(" ", "-"), safe="-:,?'")
        return f"[{self}](../notebooks/{lesson_of(self.lesson).notebook}.ipynb#{anchor})"


def section_for(question_id: str, slip: str | None = None) -> LessonSection:
    exercise = find(question_id)
    lesson, heading = MENDED_IN.get(slip or "", ("99", ""))
    if lesson <= exercise.lesson:
        return LessonSection(lesson, heading)
    return LessonSection(exercise.lesson, exercise.section)


def slip_in_words(question_id: str, slip: str) -> str:
    """A sentence or two on a slip, with no learner's number in it."""
    exercise = find(question_id)
    if isinstance(exercise, Choice) and (option := exercise.options.get(slip[-1])):
        return f"Chose “{option.text}”"
    if isinstance(exercise, Calculation):
        own = [*exercise.slips, *exercise.more_slips]
        words = {each.id: f"The answer {each.message}" for each in own}
        words |= {each.id: f"The answer {each.message}" for each in exercise.symptoms}
    elif isinstance(exercise, Function):
        words = {each.id: each.message for each in reversed(exercise.slips)}
    elif isinstance(exercise, CodeTask):  # its first sentence holds one learner's numbers
        words = {each.id: each.message.partition(". ")[2] for each in exercise.symptoms}
    else:
        words = {}
    return words.get(slip) or _WORDS.get(slip) or slip.replace("-", " ").capitalize() + "."
