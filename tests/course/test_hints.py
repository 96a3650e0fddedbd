"""The code in a hint must work in the notebook that shows it."""

import ast
import builtins
import re

import numpy as np

import mlevalkit as mk
from mlevalkit.course import given
from mlevalkit_course.questions import Question
from mlevalkit_course.questions.kinds.code_task import CodeTask
from mlevalkit_course.questions.kinds.function import Function
from mlevalkit_course.questions.wrong_functions import fresh_arguments
from tests.course.helpers import each


def names_at_hand(exercise):
    """What the notebook defines before the learner has typed anything."""
    names = {"np": np, "mk": mk, "given": given}
    exec(exercise.imports, names)
    if getattr(exercise, "data_name", ""):
        exec(exercise.loading_code(), names)
    if isinstance(exercise, Function | CodeTask):
        parameters = re.search(r"\((.*)\)", exercise.working)[1].split(", ")
        is_function = isinstance(exercise, Function)
        values = fresh_arguments(exercise.arguments[-1]).values() if is_function else [None] * 9
        names |= dict(zip(parameters, values, strict=False))
    return names


@each(Question)
def test_a_hints_code_runs_with_the_names_that_the_learner_has(exercise):
    names = names_at_hand(exercise)
    in_working = set(re.findall(r"\w+", exercise.working)) | set(exercise.run_working())
    for hint in exercise.bare_hints:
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
                assert code in in_working | set(re.findall(r"\w+", exercise.words.source)), code
            elif unknown:  # only a loop's variable, in a function that is yet to be written
                assert isinstance(exercise, Function), code
                assert all(len(name) == 1 or name in in_working for name in unknown), code
            elif "..." not in code and not isinstance(exercise, CodeTask):
                exec(code, names)


ATTRIBUTES = {name for kind in (mk.Confusion, mk.RocCurve) for name in dir(kind)}
