"""A question's worked solution, for one variant: its code, and the explanation of what it finds."""

import ast
import copy
import re
import textwrap
import warnings
from typing import Any

import numpy as np

import mlevalkit
from mlevalkit.course.bank.dice import PUBLIC
from mlevalkit.course.bank.given_data import Given, for_learner, lists_in, tables_in
from mlevalkit.course.bank.kinds import Calculation, Choice, CodeTask, Exercise, Function
from mlevalkit.course.bank.templates import fill
from mlevalkit.course.bank.variants import option_order, variant_of


def data_of(exercise: Exercise, variant: int) -> Given:
    return variant_of(exercise.id, variant).data if isinstance(exercise, Calculation) else Given()


def tidy_code(code: str) -> str:
    return textwrap.dedent(code).strip()


def function_name(exercise: Exercise) -> str | None:
    if not isinstance(exercise, Function | CodeTask):
        return None
    return tidy_code(exercise.working).removeprefix("def ").partition("(")[0]


def outline_of(exercise: Function | CodeTask) -> str:
    """The function as the learner gets it."""
    if isinstance(exercise, CodeTask):
        return tidy_code(exercise.starter)
    return tidy_code(exercise.working).splitlines()[0] + "\n    return ..."


def loading_code(exercise: Calculation, variant: int | None = None) -> str:
    """The line that gives the data its name. With no variant, it loads the notebook's own."""
    name = exercise.data_name
    chosen = "" if variant is None else f", variant={variant}"
    part = f".{name}" if name in vars(data_of(exercise, PUBLIC)) else ""
    return f'{name} = given("{exercise.id}"{chosen}){part}'


def solving_code(exercise: Exercise, variant: int) -> str:
    """The working. On paper it starts from the numbers, so a pasted copy fits no other variant."""
    code, data = tidy_code(exercise.working), data_of(exercise, variant)
    if tables_in(data):
        return code
    used = {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}
    literals = vars(data) | {
        name: f"np.array({row.tolist()})" for name, row in lists_in(data).items()
    }
    if hasattr(data, "chart"):  # what is read off it, with the line's name as the key
        rows = "".join(f'    "{name}": {points},\n' for name, points in data.chart.lines.items())
        literals["points"] = f"{{\n{rows}}}"
    numbers = [f"{name} = {value}" for name, value in literals.items() if name in used]
    return "\n\n".join(filter(None, ["\n".join(numbers), code]))


def run_working(exercise: Exercise, variant: int) -> dict[str, Any]:
    """Every name that the data and the working define."""
    data = data_of(exercise, variant)
    data = for_learner(data) if exercise.needs else copy.deepcopy(data)
    names: dict[str, Any] = {"np": np, "mk": mlevalkit, **vars(data)}
    if isinstance(exercise, Calculation) and tables_in(data_of(exercise, variant)):
        names.setdefault(exercise.data_name, data)
    with warnings.catch_warnings(action="ignore"):
        exec(f"{tidy_code(exercise.imports)}\n{solving_code(exercise, variant)}", names)
    return names


def explanation_of(exercise: Exercise, variant: int, shuffled: bool = False) -> str:
    text = fill(exercise.explanation, run_working(exercise, variant))
    if not isinstance(exercise, Choice):
        return text
    shown = {own: letter for letter, own in option_order(exercise, variant, shuffled).items()}
    return re.sub(r"\(([a-z])\)", lambda found: f"({shown.get(found[1], found[1])})", text)
