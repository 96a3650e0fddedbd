"""A question's worked solution, for one variant: its code, and the explanation of what it finds."""

import ast
import copy
import re
import warnings

import numpy as np

import mlevalkit
from mlevalkit_course.questions.code import Code, Names
from mlevalkit_course.questions.dice import PUBLIC
from mlevalkit_course.questions.given_data import Given, charts_in, for_learner, lists_in, tables_in
from mlevalkit_course.questions.kinds import Calculation, Choice, Exercise
from mlevalkit_course.questions.variants import inputs_of, option_order


def data_of(exercise: Exercise, variant: int) -> Given:
    if not isinstance(exercise, Calculation):
        return Given()
    return exercise.given_in(inputs_of(exercise, variant))


def data_name_of(exercise: Exercise) -> str:
    """What a notebook calls the data. It has no name if the question's words state all of it."""
    if not isinstance(exercise, Calculation):
        return ""
    return exercise.data_name or ("data" if tables_in(data_of(exercise, PUBLIC)) else "")


def loading_code(exercise: Exercise, variant: int | None = None) -> str:
    """The line that gives the data its name. With no variant, it loads the notebook's own."""
    name = data_name_of(exercise)
    chosen = "" if variant is None else f", variant={variant}"
    part = f".{name}" if name in vars(data_of(exercise, PUBLIC)) else ""
    return name and f'{name} = given("{exercise.id}"{chosen}){part}'


def solving_code(exercise: Exercise, variant: int) -> str:
    """On paper it starts from the numbers, so a pasted copy fits no other variant."""
    return "\n\n".join(filter(None, [_numbers_as_code(exercise, variant), exercise.working]))


def _numbers_as_code(exercise: Exercise, variant: int) -> str:
    data = data_of(exercise, variant)
    if not exercise.solution:
        return ""
    names = [node for node in ast.walk(exercise.solution.tree) if isinstance(node, ast.Name)]
    used = {node.id for node in names}
    if tables := tables_in(data):  # its code may take the numbers from the data, by itself
        used -= {*tables, *(node.id for node in names if isinstance(node.ctx, ast.Store))}
    literals = {name: repr(v) if isinstance(v, str) else v for name, v in vars(data).items()}
    literals |= {name: f"np.array({row.tolist()})" for name, row in lists_in(data).items()}
    for chart in charts_in(data):  # what is read off it, with the line's name as the key
        rows = "".join(f'    "{name}": {points},\n' for name, points in chart.lines.items())
        literals["points"] = f"{{\n{rows}}}"
    return "\n".join(f"{name} = {value}" for name, value in literals.items() if name in used)


def run_working(exercise: Exercise, variant: int) -> Names:
    """Every name that the data and the solution's code define."""
    data = data_of(exercise, variant)
    own_copy = for_learner(data) if exercise.needs or not exercise.is_ours else copy.deepcopy(data)
    names: Names = {"np": np, "mk": mlevalkit, **vars(own_copy)}
    if tables_in(data):
        names.setdefault(data_name_of(exercise), own_copy)
    with warnings.catch_warnings(action="ignore"):
        Code(exercise.imports, exercise.place)(names)
        exec(_numbers_as_code(exercise, variant), names)
        if exercise.solution:
            exercise.solution(names)
    if isinstance(exercise, Calculation) and not exercise.solution:
        names["answer"] = exercise.work_out(inputs_of(exercise, variant))["answer"]
    return names


def explanation_of(exercise: Exercise, variant: int, shuffled: bool = False) -> str:
    text = exercise.explanation.fill(run_working(exercise, variant))
    if not isinstance(exercise, Choice):
        return text
    shown = {own: letter for letter, own in option_order(exercise, variant, shuffled).items()}
    return re.sub(r"(?<!\w)\(([a-z])\)", lambda found: f"({shown.get(found[1], found[1])})", text)
