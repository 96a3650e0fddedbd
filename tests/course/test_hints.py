"""The code in a hint must work in the notebook that shows it."""

import ast
import builtins
import re

import numpy as np

import mlevalkit as mk
from mlevalkit.course import given
from mlevalkit_course.questions.variant import PUBLIC
from mlevalkit_course.questions.kinds import CodeTask, Exercise, Function
from mlevalkit_course.questions.question import hints_of
from mlevalkit_course.questions.solutions import loading_code, run_working
from mlevalkit_course.questions.variants import arguments_of, cases_of
from tests.course.helpers import each


def names_at_hand(exercise):
    """What the notebook defines before the learner has typed anything."""
    names = {"np": np, "mk": mk, "given": given}
    exec(exercise.imports, names)
    if getattr(exercise, "data_name", ""):
        exec(loading_code(exercise), names)
    if isinstance(exercise, Function | CodeTask):
        parameters = re.search(r"\((.*)\)", exercise.working)[1].split(", ")
        is_function = isinstance(exercise, Function)
        values = arguments_of(cases_of(exercise)[-1]).values() if is_function else [None] * 9
        names |= dict(zip(parameters, values, strict=False))
    return names


@each(Exercise)
def test_a_hints_code_runs_with_the_names_that_the_learner_has(exercise):
    names = names_at_hand(exercise)
    in_working = set(re.findall(r"\w+", exercise.working)) | set(run_working(exercise, PUBLIC))
    for hint in hints_of(exercise, PUBLIC):
        prose = re.sub(r"`[^`]*`", "", hint)
        assert not re.search(r"\w\[|\b(mk|np)\.|\w=", prose), f"put code in backticks: {hint}"
        for code in re.findall(r"`([^`]*)`", hint):
            if code.startswith("."):  # of some object that the hint names in words
                assert re.match(r"\.(\w+)", code)[1] in in_working | ATTRIBUTES, code
                continue
            nodes = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)]
            unknown = {n.id for n in nodes if isinstance(n.ctx, ast.Load)} - {
                *names,
                *dir(builtins),
            }
            if unknown and re.fullmatch(r"\w+", code):
                assert code in in_working | set(re.findall(r"\w+", exercise.text.source)), code
            elif unknown:  # only a loop's variable, in a function that is yet to be written
                assert isinstance(exercise, Function), code
                assert all(len(name) == 1 or name in in_working for name in unknown), code
            elif "..." not in code and not isinstance(exercise, CodeTask):
                exec(code, names)


ATTRIBUTES = {name for kind in (mk.Confusion, mk.RocCurve) for name in dir(kind)}
