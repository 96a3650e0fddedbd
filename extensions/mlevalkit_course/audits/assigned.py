"""An audit as a question of an assignment. Each student's case is worked out when it is issued."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, ClassVar

from mlevalkit_course.audits.answers import AuditResult
from mlevalkit_course.audits.cases import audit, issued_seed
from mlevalkit_course.audits.library import paper_form, shared
from mlevalkit_course.audits.marking import AuditKey, read_review
from mlevalkit_course.errors import CourseError
from mlevalkit_course.questions.kinds import Exercise
from mlevalkit_course.questions.observing import Observation
from mlevalkit_course.questions.question import paragraphs
from mlevalkit_course.questions.templates import Template
from mlevalkit_course.questions.verdict import Verdict, not_understood
from mlevalkit_course.showing import as_plain_text


@dataclass(frozen=True, kw_only=True, eq=False)
class AssignedAudit(Exercise):
    kind: ClassVar[str] = "audit"

    taught: int  # the last lesson whose flaws it may have
    setting: str | None
    stored: Mapping[str, Mapping[str, Any]]  # by variant: the case's words and its key

    def case_for(self, variant: int) -> Mapping[str, Any]:
        """As it was issued, so that a later release marks it the same."""
        if stored := self.stored.get(str(variant)):
            return stored
        case = audit(issued_seed(self.id, variant), lesson=self.taught, setting=self.setting)
        return {"wording": case.wording, "key": asdict(case._made.key)}

    def situation_in(self, variant: int) -> Exercise:
        case = self.case_for(variant)
        words = paragraphs(case["wording"], paper_form(self.taught))
        answer = AuditResult.model_answer(AuditKey.from_json(case["key"]))
        return replace(self, text=Template(words), explanation=Template(answer))

    def cells(self) -> list[str]:
        """The code that shows a student their case, and the code in which they answer."""
        setting = f", setting={Path(self.setting).name!r}" if self.setting else ""
        words = {"ARGUMENTS": f'"{self.id}", lesson={self.taught}{setting}', "ID": f'"{self.id}"'}
        words["NAME"] = "answer_" + self.id.replace(".", "_")
        cells = shared()["coursework"]["cells"]
        return [re.sub("|".join(words), lambda name: words[name[0]], code) for code in cells]

    def verdict_on(self, variant: int, seen: Observation) -> Verdict:
        key, given = AuditKey.from_json(self.case_for(variant)["key"]), seen.get("review", {})
        try:
            parts = (given.get(name) for name in ("flaws", "estimate", "decision"))
            result = AuditResult(key, read_review(*parts))
        except CourseError as error:
            return not_understood(str(error))
        words = as_plain_text(result.explanation()).replace("**", "").removeprefix("### ")
        missed = [name for name in result.flaws if name not in result.review.flaws]
        slip, cause = (missed[0], f"Missed the flaw {missed[0]}.") if missed else (None, "")
        return Verdict(result.score == 1, words, slip, cause=cause, score=result.score)
