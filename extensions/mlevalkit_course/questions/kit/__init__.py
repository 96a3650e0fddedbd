"""What a question's code has under the name `kit`. docs/writing-exercises.md lists it."""

from mlevalkit_course.questions.boards.handles import Axis, Place, Sketch
from mlevalkit_course.questions.boards.path import Path
from mlevalkit_course.questions.boards.sort import Sort
from mlevalkit_course.questions.figures import panels
from mlevalkit_course.questions.kit.cases import (
    counts_at,
    in_listed_order,
    label_cases,
    ranked_table,
    score_cases,
    staircase,
    untied,
)
from mlevalkit_course.questions.kit.charts import Chart
from mlevalkit_course.questions.kit.drawings import drawn_by, has_names, has_points, shapes_on
from mlevalkit_course.questions.kit.real_data import (
    bundled,
    half_of,
    loans_in_halves,
    matrix_of,
    scored_rows,
    table_of,
)

__all__ = [
    "Axis",
    "Chart",
    "Path",
    "Place",
    "Sketch",
    "Sort",
    "bundled",
    "counts_at",
    "drawn_by",
    "half_of",
    "has_names",
    "has_points",
    "in_listed_order",
    "label_cases",
    "loans_in_halves",
    "matrix_of",
    "panels",
    "ranked_table",
    "score_cases",
    "scored_rows",
    "shapes_on",
    "staircase",
    "table_of",
    "untied",
]
