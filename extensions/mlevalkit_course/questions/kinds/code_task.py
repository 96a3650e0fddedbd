"""Write or repair a function, with any library. It is judged by what it does on planted data."""

import ast
import dis
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from types import CodeType
from typing import Any, ClassVar

import numpy as np

from mlevalkit_course.questions.code import Code, QuestionError
from mlevalkit_course.questions.forms import Box
from mlevalkit_course.questions.observing import (
    Observation,
    capturing,
    describe_error,
    is_outline,
    observe_numbers,
)
from mlevalkit_course.questions.question import BUILT_IN, Question
from mlevalkit_course.questions.question_file import Sections, code_in, outline_in
from mlevalkit_course.questions.templates import NO_WORDS, Template
from mlevalkit_course.questions.values import read_numbers
from mlevalkit_course.questions.verdict import Verdict, not_yet, right, unreadable
from mlevalkit_course.questions.wrong_functions import NO_FUNCTION, outcome_of, printed_by

NOT_CALLABLE = {"unreadable": "no function"}


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class CodeTask(Question):
    kind: ClassVar[str] = "code"
    required_sections: ClassVar[tuple[str, ...]] = ("Starter", "Test", "Slips", "Solution")
    optional_sections: ClassVar[tuple[str, ...]] = ("Praise",)
    has_judge: ClassVar[bool] = True

    given_code: str
    test: Code | None  # None in a student's copy
    measured: Sequence[str]  # the names of the numbers that the test finds
    praise: Template

    @classmethod
    def read(cls, settings: dict[str, Any], found: list[Sections], whole: bool) -> dict[str, Any]:
        fields = super().read(settings, found, whole)
        test, praise = code_in(found[0], "Test"), found[0].get("Praise")
        return fields | {
            "given_code": outline_in(found[0], "Starter"),
            "test": test,
            "measured": _last_names(test) if test else (),
            "praise": praise.prose if praise else NO_WORDS,
        }

    @property
    def outline(self) -> str:
        return self.given_code

    @property
    def fits_on_paper(self) -> bool:
        return False

    @property
    def boxes(self) -> list[Box]:
        return [Box("code", "code", "Your code.", start=self.starter)]

    def is_as_supplied(self, answer: Any) -> bool:
        (supplied,) = _functions_in(compile(self.outline, "", "exec"))[:1]
        return hasattr(answer, "__code__") and _essence(answer.__code__) == _essence(supplied)

    def _observe(self, answer: Any) -> Observation:
        if not callable(answer):
            return NOT_CALLABLE
        if is_outline(answer):
            return {}
        if not self.test:
            return {"value": []}
        with capturing() as printed:
            try:
                seen = observe_numbers(self.test.run({**BUILT_IN, self.function_name: answer}))
            except NotImplementedError:
                return {}
            except (Exception, SystemExit) as error:
                seen = {"error": describe_error(error)}
        return seen | printed

    def _objection(self, seen: Observation) -> Verdict | None:
        return unreadable(NO_FUNCTION) if seen == NOT_CALLABLE else None

    def _judge(self, seen: Observation) -> Verdict:
        if "error" in seen:
            return not_yet("\n".join(["Your function raised an error.", *outcome_of(seen)]))
        if "value" not in seen:
            return not_yet("Your function did not return numbers. Is a `return` missing?")
        numbers = read_numbers(seen["value"])
        if not np.isfinite(numbers).all():
            advice = "Look for a division by zero or an empty selection."
            return not_yet(f"Your function gave nan. {advice}")
        names = BUILT_IN | dict(zip(self.measured, numbers.flat, strict=True))
        for slip in self.slips:
            if slip.code(names):
                message = "\n".join([slip.message.fill(names), *printed_by(seen)])
                return not_yet(message, slip.id, slip.message.without_numbers)
        return right(self.praise.fill(names))

    def for_student(self, *, for_grader: bool) -> tuple[dict[str, Any], dict[str, str]]:
        settings, code = super().for_student(for_grader=for_grader)
        return settings, code | {"Test": self.test.source if self.test and for_grader else ""}

    def faults(self, variants: int) -> Iterator[QuestionError]:
        assert self.solution_code
        yield from super().faults(variants)
        names = self.run_working()
        if not (verdict := self.check(names.get(self.function_name))).correct:
            problem = f"the solution disagrees with the test. {verdict.message}"
            yield QuestionError(self.solution_code.place, problem)
        exec(self.outline, names)
        if self.check(names[self.function_name]).correct:
            yield QuestionError(self.place, "the starter passes the test as it is.")


def _functions_in(code: CodeType) -> list[CodeType]:
    return [each for each in code.co_consts if isinstance(each, CodeType)]


def _essence(code: CodeType) -> tuple[object, ...]:
    """What it does, less the details that depend on the cell around it."""
    steps = [
        (step.opname.replace("METHOD", "ATTR"), step.argval)
        for step in dis.get_instructions(code)
        if not ("NULL" in step.opname or "JUMP" in step.opname or step.opname == "FOR_ITER")
        and not isinstance(step.argval, CodeType)
    ]
    return steps, *map(_essence, _functions_in(code))


def _last_names(test: Code) -> list[str]:
    match test.tree.body[-1:]:
        case [ast.Expr(ast.Tuple(parts))] if all(isinstance(each, ast.Name) for each in parts):
            return list(map(ast.unparse, parts))
        case [ast.Expr(ast.Name(name))]:
            return [name]
    problem = "the test's last line must list the names that it measured, as in: noise, signal"
    raise QuestionError(test.last_line, problem)


KINDS = [CodeTask]
