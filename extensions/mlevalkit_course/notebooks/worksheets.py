"""Questions as a notebook's cells: a lesson's exercises, its solutions, its turns, or homework."""

import re
from collections.abc import Iterator

from mlevalkit_course.notebooks.notebook_format import Cell, reason_cell
from mlevalkit_course.questions.catalogue import Lesson, all_lessons
from mlevalkit_course.questions.dice import PUBLIC
from mlevalkit_course.questions.kinds import Choice, CodeTask, Exercise, Function, function_name
from mlevalkit_course.questions.question import option_list, paragraphs, pose, rubric_of, words_of
from mlevalkit_course.questions.solutions import (
    data_name_of,
    explanation_of,
    loading_code,
    solving_code,
)

OPENING = """\
# {name} {lesson.number}: {lesson.title}

These go with [lesson {lesson.number}](../notebooks/{lesson.notebook}.ipynb), \
and start with the easiest. \
Run the next cell first. Then put your answer in place of each `...` and run its cell: \
`check` replies at once.

- Unless a question says otherwise, three significant figures are enough. \
A fraction such as `2 / 3` is fine.
- Stuck? `hint("{lesson.number}.1")` gives one more hint each time you run it.
- Write functions in plain Python or numpy. \
Lists of labels and scores reach them as numpy arrays, and a label of 1 is positive."""
IMPORTS = """\
import numpy as np

import mlevalkit as mk
from mlevalkit.course import check, given, hint, question, reason"""


def lesson_cells(lesson: Lesson, *, worked: bool) -> list[Cell]:
    """The notebook of a lesson's exercises, or with `worked` that of their solutions."""
    opening = OPENING.format(name="Solutions" if worked else "Exercises", lesson=lesson)
    cells = [Cell("markdown", opening), Cell("code", IMPORTS)]
    cells += [cell for exercise in lesson.exercises for cell in _cells_of(exercise, worked)]
    return [*cells, Cell("markdown", _closing(lesson))]


def posing_text(exercise: Exercise, variant: int = PUBLIC) -> str:
    def tie(name: str) -> str:
        """Lets `issue` change the number, even if an instructor edits the words around it."""
        return f'<!--= given("{exercise.id}").{name} -->' if variant == PUBLIC else ""

    words = words_of(exercise.situation_in(variant), variant, tie)
    options = option_list(pose(exercise, variant, shuffled=variant != PUBLIC).options)
    return paragraphs(f"## {exercise.id} {exercise.title}", words, options)


def _cells_of(exercise: Exercise, worked: bool) -> Iterator[Cell]:
    yield Cell("markdown", posing_text(exercise))
    opening = exercise.imports
    if loading := loading_code(exercise):
        shown = data_name_of(exercise) + ("" if loading.endswith(")") else ".head()")
        yield Cell("code", paragraphs(opening, f"{loading}\n{shown}"))
        opening = ""
    yield answer_cell(exercise, f"answer_{exercise.id.partition('.')[2]}", opening, worked=worked)
    if worked and exercise.rubric:
        model = f"*A model answer:* {explanation_of(exercise, PUBLIC)}"
        yield Cell("markdown", f"**Your reason ({exercise.id}).** {model}")
        yield Cell("markdown", rubric_of(exercise))
    elif worked:
        yield Cell("markdown", explanation_of(exercise, PUBLIC))
    elif exercise.rubric:
        yield reason_cell(exercise.id)


def answer_cell(exercise: Exercise, name: str, opening: str, *, worked: bool = False) -> Cell:
    """The cell that sets `name`, or defines the question's function, and checks it."""
    function = function_name(exercise)
    code = _worked_answer(exercise, name) if worked else blank_answer(exercise, name)
    gap = "\n\n\n" if function else "\n"
    checked = f'{code}{gap}check("{exercise.id}", {function or name})'
    return Cell("code", (gap if function else "\n\n").join(filter(None, [opening, checked])))


def blank_answer(exercise: Exercise, name: str) -> str:
    if isinstance(exercise, Function | CodeTask):
        return exercise.outline
    return f"{name} = ..." + ("  # a letter, in quotes" if isinstance(exercise, Choice) else "")


def _worked_answer(exercise: Exercise, name: str) -> str:
    code = solving_code(exercise, PUBLIC)
    if function_name(exercise):
        signature, _, body = code.partition("\n")
        return f"{signature}\n    # BEGIN SOLUTION\n{body}\n    # END SOLUTION"
    code = f'answer = "{exercise.answer}"' if isinstance(exercise, Choice) else code
    return "\n".join(["# BEGIN SOLUTION", re.sub(r"\banswer\b", name, code), "# END SOLUTION"])


def _closing(lesson: Lesson) -> str:
    later = [each for each in all_lessons() if each.number > lesson.number]
    onward = "".join(
        f" Then go on to [lesson {each.number}: {each.title}](../notebooks/{each.notebook}.ipynb)."
        for each in later[:1]
    )
    revision = "[the revision notebook](../exercises/revision.ipynb)"
    return (
        f"## Next\n\nFor these questions on new numbers, and your record, open {revision}.{onward}"
    )


def turn_cells(turn: Exercise) -> list[Cell]:
    """A your-turn question as it stands in its lesson: the words, and a cell to answer in."""
    how = "  # replace the dots, then press Shift + Enter" if turn.lesson <= "01" else ""
    code = f'your_answer = ...{how}\nmk.check("{turn.id}", your_answer)'
    name = turn.id.replace(".", "-")
    return [
        Cell("markdown", f"**Your turn.** {pose(turn, PUBLIC).wording}", f"turn-{name}"),
        Cell("code", code, f"turn-{name}-answer"),
    ]
