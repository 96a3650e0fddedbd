"""Write a function. It must agree with the file's answer on every case, a dict of arguments."""

import inspect
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from types import FrameType
from typing import Any, ClassVar

import numpy as np

from mlevalkit.support.extensions import PACKAGES
from mlevalkit_course.questions.code import Code, QuestionError
from mlevalkit_course.questions.computed import Computed, disagreement, numbers_from
from mlevalkit_course.questions.dice import Dice
from mlevalkit_course.questions.forms import Box, WrongAnswer
from mlevalkit_course.questions.observing import (
    Observation,
    capturing,
    describe_error,
    is_outline,
    observe_numbers,
)
from mlevalkit_course.questions.question import BUILT_IN
from mlevalkit_course.questions.question_file import Sections, code_in, outline_in
from mlevalkit_course.questions.values import MOST_NUMBERS, matches
from mlevalkit_course.questions.variant import PUBLIC
from mlevalkit_course.questions.verdict import Verdict, not_yet, unreadable
from mlevalkit_course.questions.wrong_functions import (
    NO_FUNCTION,
    Cases,
    fresh_arguments,
    judge_results,
)
from mlevalkit_course.showing import fenced, paragraphs

LIBRARIES = (*PACKAGES, "sklearn", "imblearn", "scipy.stats", "statsmodels", "fairlearn")
_PREFIXES = tuple(f"{name}." for name in LIBRARIES)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Function(Computed):
    kind: ClassVar[str] = "function"
    required_sections: ClassVar[tuple[str, ...]] = ("Cases", "Answer", "Solution")
    optional_sections: ClassVar[tuple[str, ...]] = ("Starter", "Slips")

    signature: str
    cases_code: Code | None

    @classmethod
    def read(cls, settings: dict[str, Any], found: list[Sections], whole: bool) -> dict[str, Any]:
        fields = super().read(settings, found, whole)
        signature = outline_in(found[0], "Solution" if whole else "Starter").partition("\n")[0]
        return fields | {"signature": signature, "cases_code": code_in(found[0], "Cases")}

    @property
    def outline(self) -> str:
        return f"{self.signature}\n    return ..."

    @property
    def arguments(self) -> list[Mapping[str, Any]]:
        """What a learner's function is tried on, smallest first."""
        assert self.cases_code
        return _arguments_from(self.cases_code, self.seed)

    @property
    def cases(self) -> Cases:
        return _cases_of(self.in_variant(PUBLIC))

    @property
    def stem_on_paper(self) -> str:
        return paragraphs(self.stem_alone, fenced(self.signature))

    @property
    def boxes(self) -> list[Box]:
        return [Box("code", "code", "Your code.", start=self.starter)]

    def _observe(self, answer: Any) -> Observation:
        """The result of each case under "results", or the "library" that did the work."""
        if not callable(answer):
            return super()._observe(answer)
        if not self.cases_code:  # a student's copy has none to try it on
            return {} if is_outline(answer) else {"results": []}
        results: list[Observation] = []
        untouched = True
        for case in self.arguments:
            borrowed: list[str] = []
            with capturing() as printed:
                result = _call(answer, list(fresh_arguments(case).values()), borrowed)
            if borrowed:
                return {"library": borrowed[0]}
            untouched = untouched and result is ...
            if isinstance(result, BaseException):
                results.append({"error": describe_error(result)} | printed)
            else:
                results.append(observe_numbers(result) | printed)
        return {} if untouched else {"results": results}

    def _objection(self, seen: Observation) -> Verdict | None:
        return None if "results" in seen or "library" in seen else unreadable(NO_FUNCTION)

    def _judge(self, seen: Observation) -> Verdict:
        if "library" in seen:
            return not_yet(
                f"Your function calls {seen['library']}. That is the right habit at work, but this "
                "exercise is about what happens inside: use plain Python or numpy."
            )
        return judge_results(self.cases, seen["results"])

    @property
    def wrong_answers(self) -> list[WrongAnswer]:
        by_words = {slip.message.without_numbers: slip.id for slip in self.slips}
        return [WrongAnswer(slip, None, words, words) for words, slip in by_words.items()]

    @property
    def model_answer(self) -> str:
        return paragraphs(fenced(self.working), super().model_answer)

    def for_student(self, *, for_grader: bool) -> tuple[dict[str, Any], dict[str, str]]:
        settings, code = super().for_student(for_grader=for_grader)
        cases = self.cases_code.source if self.cases_code and for_grader else ""
        return settings, code | {"Cases": cases}

    def faults(self, variants: int) -> Iterator[QuestionError]:
        assert self.solution_code
        assert self.cases_code
        yield from super().faults(variants)
        function, place = self.run_working()[self.function_name], self.solution_code.place
        parameters = list(inspect.signature(function).parameters)
        if any(list(case) != parameters for case in self.arguments):
            problem = f"each case must give {', '.join(parameters)}, in that order."
            raise QuestionError(self.cases_code.place, problem)
        for case, right in zip(self.arguments, self.cases.targets, strict=True):
            try:
                found = numbers_from(function(**fresh_arguments(case)), place)
            except Exception as error:
                yield QuestionError(place, f"the code raises {error!r} on {dict(case)}.")
                continue
            if not matches(found, right, self.tolerance):
                yield QuestionError(place, f"on {dict(case)}, {disagreement(found, right)}")
        if "library" in (seen := self.observe(function)):
            told = self.judge(seen).message
            yield QuestionError(place, f"a learner who wrote this would be told: {told}")
        yield from self._faults_in_slips(self.cases.worked)


@lru_cache(maxsize=256)
def _arguments_from(code: Code, seed: str) -> list[Mapping[str, Any]]:
    found = code({**BUILT_IN, "dice": Dice(seed, PUBLIC)})
    cases = list(found) if np.iterable(found) else []
    if not cases or not all(isinstance(case, Mapping) for case in cases):
        problem = "the last line of the cases must give a list of dicts, one for each call."
        raise QuestionError(code.place, problem)
    return sorted(cases, key=lambda case: sum(np.size(value) for value in case.values()))


@lru_cache(maxsize=64)
def _cases_of(question: Function) -> Cases:
    with warnings.catch_warnings(action="ignore"):
        worked = [question.work_out(fresh_arguments(case)) for case in question.arguments]
    return Cases(question, question.arguments, [(e, question.right_in(e)) for e in worked])


def _call(function: Callable[..., Any], arguments: list[Any], borrowed: list[str]) -> Any:
    """Its result or its error. The first library that it enters, by any name, joins `borrowed`."""

    def watch(frame: FrameType, event: str, argument: Any) -> None:
        module = f"{frame.f_globals.get('__name__')}."
        if event == "call" and module.startswith(_PREFIXES):
            borrowed.append(module.partition(".")[0].partition("_")[0])
            sys.setprofile(None)

    previous = sys.getprofile()
    sys.setprofile(watch)
    try:
        result = function(*arguments)
        # A generator does its work only now.
        return list(islice(result, MOST_NUMBERS + 1)) if isinstance(result, Iterator) else result
    except NotImplementedError:
        return ...
    except (Exception, SystemExit) as error:
        return error
    finally:
        sys.setprofile(previous)


KINDS = [Function]
