"""Questions as a notebook's cells: a lesson's exercises, its solutions, its turns, or homework."""

from collections.abc import Callable, Iterator

from mlevalkit_course.notebooks.notebook_format import Cell, reason_cell
from mlevalkit_course.questions import Lesson, Question, all_lessons, exercises_of
from mlevalkit_course.showing import option_list, paragraphs

OPENING = """\
# {name} {lesson.number}: {lesson.title}

These go with [lesson {lesson.number}](../notebooks/{lesson.notebook}.ipynb), \
and are checked as you go. **Do these first: {first}.** \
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
    opening = OPENING.format(
        name="Solutions" if worked else "Exercises", lesson=lesson, first=", ".join(lesson.first)
    )
    cells = [Cell("markdown", opening), Cell("code", IMPORTS)]
    cells += [
        cell for question in exercises_of(lesson.number) for cell in _cells_of(question, worked)
    ]
    return [*cells, Cell("markdown", _closing(lesson))]


def posing_text(question: Question) -> str:
    heading = f"## {question.id} {question.title}"
    return paragraphs(heading, question.prose(_tie_to(question)), option_list(question.options))


def later_text(question: Question) -> str:
    return question.later_prose(_tie_to(question))


def _tie_to(question: Question) -> Callable[[str], str]:
    """A comment that lets `issue` change a number, even if the words around it are edited."""

    def tie(name: str) -> str:
        is_tied = question.variant.is_public and name.isidentifier()
        return f'<!--= given("{question.id}").{name} -->' if is_tied else ""

    return tie


def _cells_of(question: Question, worked: bool) -> Iterator[Cell]:
    yield Cell("markdown", posing_text(question))
    if question.figure:
        yield Cell("code", f'question("{question.id}").figure')
    opening = question.imports
    if loading := question.loading_code():
        shown = question.data_name + ("" if loading.endswith(")") else ".head()")
        yield Cell("code", paragraphs(opening, f"{loading}\n{shown}"))
        opening = ""
    if later := later_text(question):
        yield Cell("markdown", later)
    if question.boxes:
        name = f"answer_{question.id.partition('.')[2]}"
        yield answer_cell(question, name, opening, worked=worked)
    if worked and question.rubric:
        model = f"*A model answer:* {question.explanation}"
        yield Cell("markdown", f"**Your reason ({question.id}).** {model}")
        yield Cell("markdown", question.rubric_in_words)
    elif worked:
        yield Cell("markdown", question.explanation)
    elif question.rubric:
        yield reason_cell(question.id)


def answer_cell(question: Question, name: str, opening: str, *, worked: bool = False) -> Cell:
    """The cell that sets `name`, or defines the question's function, and checks it."""
    function = question.function_name
    code = _worked_answer(question, name) if worked else question.blank_answer(name)
    gap = "\n\n\n" if function else "\n"
    checked = f'{code}{gap}check("{question.id}", {function or name})'
    return Cell("code", (gap if function else "\n\n").join(filter(None, [opening, checked])))


def _worked_answer(question: Question, name: str) -> str:
    code = question.solving_code
    if question.function_name:
        signature, _, body = code.partition("\n")
        return f"{signature}\n    # BEGIN SOLUTION\n{body}\n    # END SOLUTION"
    return "\n".join(["# BEGIN SOLUTION", question.worked_answer(name), "# END SOLUTION"])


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


def turn_opening(turn: Question) -> str:
    return "**Your turn.**" if turn.has_judge else "**Your guess.**"


def turn_cells(turn: Question) -> list[Cell]:
    """A your-turn question as it stands in its lesson: the words, and a cell to answer in."""
    how = "  # replace the dots, then press Shift + Enter" if turn.lesson <= "01" else ""
    blank = turn.blank_answer("your_answer")
    code = f'{blank}{how if blank.endswith("...") else ""}\nmk.check("{turn.id}", your_answer)'
    name = turn.id.replace(".", "-")
    words = turn.wording.replace(f"\n\n{turn.figure.markdown}", "") if turn.figure else turn.wording
    figure = f'from mlevalkit.course import question\n\nquestion("{turn.id}").figure'
    return [
        Cell("markdown", f"{turn_opening(turn)} {words}", f"turn-{name}"),
        *([Cell("code", figure, f"turn-{name}-figure")] if turn.figure else []),
        Cell("code", code, f"turn-{name}-answer"),
    ]
