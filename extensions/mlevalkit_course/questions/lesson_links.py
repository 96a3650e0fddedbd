"""Pointing a learner to the part of a lesson that teaches a question, or mends a slip."""

import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Any
from urllib.parse import quote

from mlevalkit_course.material import questions_folder
from mlevalkit_course.questions.catalogue import find, lesson_of
from mlevalkit_course.questions.kinds import Calculation, Choice, Exercise


@dataclass(frozen=True)
class LessonSection:
    lesson: str
    heading: str

    def __str__(self) -> str:
        return f"lesson {self.lesson}" + (self.heading and f", “{self.heading}”")

    @property
    def link(self) -> str:
        """In Markdown, for a notebook in any of the course's folders."""
        anchor = self.heading and "#" + quote(self.heading.replace(" ", "-"), safe="-:,?'")
        return f"[{self}](../notebooks/{lesson_of(self.lesson).notebook}.ipynb{anchor})"


@cache
def _about_slips() -> dict[str, Any]:
    return tomllib.loads((questions_folder() / "slips.toml").read_text(encoding="utf-8"))


def section_for(exercise: Exercise, slip: str | None = None) -> LessonSection | None:
    """None for an instructor's question that names no lesson."""
    if not exercise.lesson:
        return None
    lesson, heading = _about_slips()["mended_in"].get(slip, ("99", ""))
    if lesson <= exercise.lesson:
        return LessonSection(lesson, heading)
    return LessonSection(exercise.lesson, exercise.section)


def link_for(question_id: str, slip: str | None = None) -> str:
    section = section_for(find(question_id), slip)
    return section.link if section else "the lesson"


def slip_in_words(exercise: Exercise, slip: str, said: str = "") -> str:
    """A sentence or two on a slip, with no learner's number in it.

    A verdict's `cause` is exact. This is for a stored one that has none. Where several of the
    question's slips share the id, `said`, the verdict's message, may tell which it was.
    """
    if isinstance(exercise, Choice):
        for situation in (exercise, *exercise.others):
            for letter, option in situation.options.items():
                if slip == situation.slip_for(letter):
                    return f"Chose “{option.text}”"
    own = [each.message.without_numbers for each in exercise.slips if each.id == slip]
    opening = "The answer " if isinstance(exercise, Calculation) else ""
    fitting = dict.fromkeys([words for words in own if words in said] or own)
    as_stored = slip if " " in slip else slip.replace("-", " ").capitalize() + "."
    return " Or: ".join(opening + words for words in fitting) or str(
        _about_slips()["general"].get(slip, as_stored)
    )
