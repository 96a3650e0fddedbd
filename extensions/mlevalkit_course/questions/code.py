"""A piece of a question file's Python, which knows where in the file it stands."""

import ast
import traceback
from dataclasses import dataclass
from functools import cached_property
from types import CodeType
from typing import Any

from mlevalkit_course.errors import CourseError

Names = dict[str, Any]


@dataclass(frozen=True)
class FileLine:
    file: str
    line: int = 1

    def below(self, lines: int) -> "FileLine":
        return FileLine(self.file, self.line + lines)


class QuestionError(CourseError):
    """A fault in a question's file, for its author to mend."""

    def __init__(self, place: FileLine, problem: str, variant: int | None = None) -> None:
        super().__init__(place, problem, variant)
        self.place, self.problem, self.variant = place, problem, variant

    def __str__(self) -> str:
        variant = "" if self.variant is None else f", variant {self.variant}"
        return f"{self.place.file}, line {self.place.line}{variant}: {self.problem}"

    def in_variant(self, variant: int) -> "QuestionError":
        self.variant = variant if self.variant is None else self.variant
        return self


class UnusableDrawError(Exception):
    """These numbers make a poor question."""


def redraw_unless(condition: object) -> None:
    if not condition:
        raise UnusableDrawError


@dataclass(frozen=True, eq=False)
class Code:
    """Statements. As in a notebook's cell, an expression on the last line is their value."""

    source: str
    place: FileLine

    @property
    def last_line(self) -> FileLine:
        return self.place.below(self.source.count("\n"))

    @cached_property
    def tree(self) -> ast.Module:
        try:
            return ast.parse("\n" * (self.place.line - 1) + self.source, self.place.file)
        except SyntaxError as error:
            place = FileLine(self.place.file, error.lineno or self.place.line)
            raise QuestionError(place, f"this is not valid Python: {error.msg}.") from None

    @cached_property
    def _compiled(self) -> tuple[CodeType, CodeType]:
        statements, value = self.tree.body, ast.parse("None", mode="eval")
        if statements and isinstance(last := statements[-1], ast.Expr):
            statements, value = statements[:-1], ast.Expression(last.value)
        body = compile(ast.Module(statements, []), self.place.file, "exec")
        return body, compile(value, self.place.file, "eval")

    def run(self, names: Names) -> Any:
        body, value = self._compiled
        exec(body, names)
        return eval(value, names)

    def __call__(self, names: Names) -> Any:
        """Like `run`, but an error names its line in the file."""
        try:
            return self.run(names)
        except QuestionError:
            raise
        except Exception as error:
            frames = traceback.walk_tb(error.__traceback__)
            lines = [line for frame, line in frames if frame.f_code.co_filename == self.place.file]
            place = FileLine(self.place.file, lines[-1] if lines else self.place.line)
            raise QuestionError(place, _in_words(error)) from error


def _in_words(error: Exception) -> str:
    if isinstance(error, UnusableDrawError):
        return "redraw_unless refuses these numbers."
    if isinstance(error, TimeoutError):
        return str(error)
    if isinstance(error, NameError) and error.name:
        return f"the name `{error.name}` is unknown here. Check its spelling, or set it above."
    return f"the code raises {type(error).__name__}: {error}"
