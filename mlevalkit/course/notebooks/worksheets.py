"""A lesson's questions as the cells of its solutions notebook. blanking.py makes the learner's."""

import re
from collections.abc import Iterator

from mlevalkit.course.bank.catalogue import Lesson, all_lessons
from mlevalkit.course.bank.dice import PUBLIC
from mlevalkit.course.bank.given_data import exhibits_of
from mlevalkit.course.bank.kinds import Calculation, Choice, Decision, Exercise
from mlevalkit.course.bank.question import option_list, options_of, rubric_of, wording_of
from mlevalkit.course.bank.solutions import (
    data_of,
    explanation_of,
    function_name,
    loading_code,
    solving_code,
    tidy_code,
)
from mlevalkit.course.notebooks.notebook_format import Cell

OPENING = """\
# Solutions {number}: {title}

These go with [lesson {number}](../notebooks/{notebook}.ipynb), and start with the easiest. \
Run the next cell first. Then put your answer in place of each `...` and run its cell: \
`check` replies at once.

- Unless a question says otherwise, three significant figures are enough. \
A fraction such as `2 / 3` is fine.
- Stuck? `hint("{number}.1")` gives one more hint each time you run it.
- Write functions in plain Python or numpy. \
Lists of labels and scores reach them as numpy arrays, and a label of 1 is positive."""
IMPORTS = """\
import numpy as np

import mlevalkit as mk
from mlevalkit.course import check, given, hint, question, reason"""


def worked_cells(lesson: Lesson) -> list[Cell]:
    cells = [("markdown", OPENING.format(**vars(lesson))), ("code", IMPORTS)]
    cells += [cell for exercise in lesson.exercises for cell in _cells_of(exercise)]
    cells.append(("markdown", _closing(lesson)))
    return [Cell(kind, source, "") for kind, source in cells]


def _cells_of(exercise: Exercise) -> Iterator[tuple[str, str]]:
    # The comment after each number lets `issue` change it, even if an instructor edits the words.
    wording = wording_of(exercise, PUBLIC, lambda name: f'<!--= given("{exercise.id}").{name} -->')
    options = option_list(options_of(exercise, PUBLIC, shuffled=False))
    yield "markdown", _paragraphs(f"## {exercise.id} {exercise.title}", wording, options)

    imports = tidy_code(exercise.imports)
    if isinstance(exercise, Calculation) and exercise.data_name:
        loading = loading_code(exercise)
        shown = exercise.data_name + ("" if loading.endswith(")") else ".head()")
        yield "code", _paragraphs(imports, f"{loading}\n{shown}")
        imports = ""
    gap = "\n" if function_name(exercise) and imports else ""
    yield "code", _paragraphs(imports + gap, _answer_cell(exercise))

    explanation = explanation_of(exercise, PUBLIC)
    if isinstance(exercise, Decision):
        yield "markdown", f"**Your reason ({exercise.id}).** *A model answer:* {explanation}"
        yield "markdown", rubric_of(exercise)
    else:
        yield "markdown", explanation


def _answer_cell(exercise: Exercise) -> str:
    code = solving_code(exercise, PUBLIC)
    if name := function_name(exercise):
        opening, _, body = code.partition("\n")
        block = f"{opening}\n    # BEGIN SOLUTION\n{body}\n    # END SOLUTION\n\n"
    else:
        name = f"answer_{exercise.id.partition('.')[2]}"
        code = f'answer = "{exercise.answer}"' if isinstance(exercise, Choice) else code
        named = re.sub(r"\banswer\b", name, code)
        block = f"# BEGIN SOLUTION\n{named}\n# END SOLUTION"
    return f'{block}\ncheck("{exercise.id}", {name})'


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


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
    data = data_of(turn, PUBLIC)
    words = _paragraphs(f"**Your turn.** {wording_of(turn, PUBLIC)}", *exhibits_of(data))
    options = option_list(options_of(turn, PUBLIC, shuffled=False))
    how = "  # replace the dots, then press Shift + Enter" if turn.lesson <= "01" else ""
    code = f'your_answer = ...{how}\nmk.check("{turn.id}", your_answer)'
    name = turn.id.replace(".", "-")
    return [
        Cell("markdown", _paragraphs(words, options), f"turn-{name}"),
        Cell("code", code, f"turn-{name}-answer"),
    ]
