"""An audit as a question. Each variant's case is worked out when it is issued, and then kept."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any, ClassVar, Self

from mlevalkit_course.audits.answers import AuditResult
from mlevalkit_course.audits.cases import LAST_LESSON, AuditCase, audit, issued_seed, lesson_number
from mlevalkit_course.audits.library import (
    EDITION,
    all_flaws,
    flaws_taught,
    page,
    paper_form,
    setting_called,
    shared,
)
from mlevalkit_course.audits.marking import (
    DECISIONS,
    WEIGHTS,
    AuditKey,
    Review,
    accused,
    marks_for,
    read_decision,
    read_flaws,
    read_range,
    read_review,
)
from mlevalkit_course.errors import CourseError
from mlevalkit_course.questions import Blank, Box, Observation, Question, Reply, Verdict
from mlevalkit_course.questions.code import FileLine
from mlevalkit_course.questions.observing import observe_numbers
from mlevalkit_course.questions.templates import NO_WORDS
from mlevalkit_course.questions.values import is_blank
from mlevalkit_course.showing import as_plain_text, paragraphs, without_course_links

A_SHARE = r"^[-−]?(0?[.,]\d+|0|1([.,]0*)?|\d{1,3}([.,]\d+)? ?%)$"
NO_FLAW = "No flaw"
READERS: dict[str, tuple[str, Callable[[Any], Any]]] = {  # by the part of the mark
    "flaws": ("flaws", read_flaws),
    "range": ("estimate", read_range),
    "decision": ("decision", read_decision),
}
LEAST_MARGIN = 0.02  # a figure that is found by reading cannot be closer


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Audit(Question):
    kind: ClassVar[str] = "audit"
    has_judge: ClassVar[bool] = True

    taught: int  # the last lesson whose flaws it may have
    setting: str | None
    edition: int
    hard: bool
    stored: Mapping[str, Mapping[str, Any]]  # by variant: the case's words and its key

    @classmethod
    def assigned(
        cls,
        question_id: str,
        taught: int = LAST_LESSON,
        setting: str | None = None,
        stored: Mapping[str, Mapping[str, Any]] | None = None,
        edition: int = 1,  # a key of the first does not name it
        hard: bool = False,
    ) -> Self:
        terms: dict[str, Any] = {"taught": taught, "setting": setting, "stored": stored or {}}
        written = terms | ({"edition": edition, "hard": hard} if edition > 1 else {})
        names: dict[str, Any] = {"id": question_id, "seed": question_id}
        names |= {"title": "Hard audit" if hard else "Audit"}
        names |= {"place": FileLine(question_id), "words": NO_WORDS, "origin": {"audit": written}}
        rubric = shared()["coursework"]["rubric"]
        return cls(**names, **terms, edition=edition, hard=hard, rubric=rubric)

    @classmethod
    def asked_for(
        cls, question_id: str, lesson: int | None, setting: str | None, hard: bool = False
    ) -> Self:
        """As an instructor describes it. Raises CourseError if there is no such audit."""
        if setting:
            setting_called(setting)
        taught = LAST_LESSON if lesson is None else lesson_number(lesson)
        return cls.assigned(question_id, taught, setting, edition=EDITION, hard=hard)

    @classmethod
    def of_seed(
        cls, seed: int, lesson: int | None = None, setting: str | None = None, hard: bool = False
    ) -> Self:
        """A case for practice. Its id is the call that gives it."""
        case = audit(seed, lesson=lesson, setting=setting, hard=hard)
        if case.is_coursework:
            raise CourseError("That seed belongs to coursework, and its answer is in the key.")
        question = cls.assigned(
            case.call, case.lesson, setting, {"0": _as_stored(case)}, EDITION, hard
        )
        return replace(question, title=case.title)

    @property
    def case(self) -> Mapping[str, Any]:
        """As it was issued, so that a later release marks it the same."""
        if stored := self.stored.get(str(self.variant)):
            return stored
        seed = issued_seed(self.id, self.variant)
        return _as_stored(AuditCase.made(seed, self.taught, self.setting, self.hard, self.edition))

    @property
    def _key(self) -> AuditKey:
        return AuditKey.from_json(self.case["key"])

    def issued_for(self, variants: Iterable[int]) -> Self:
        from tqdm import tqdm

        making = tqdm(list(variants), "Making audits", disable=None)
        stored = {str(variant): self.in_variant(variant).case for variant in making}
        terms = {**self.origin["audit"], "stored": stored}
        return replace(self, stored=stored, origin={"audit": terms})

    @property
    def files(self) -> list[Path]:
        return [Path(self.setting)] if self.setting and Path(self.setting).suffix else []

    @property
    def varies(self) -> bool:
        return True

    @property
    def stem(self) -> str:
        return str(self.case["wording"])

    @property
    def task(self) -> str:
        return page("task.md").source

    @property
    def stem_on_paper(self) -> str:
        return paragraphs(self.stem, paper_form(self.taught, self.edition))

    @property
    def showing_code(self) -> str:
        setting = f", setting={Path(self.setting).name!r}" if self.setting else ""
        edition = f", edition={self.edition}" if self.edition > 1 else ""
        hard = ", hard=True" if self.hard else ""
        arguments = f'"{self.id}", lesson={self.taught}{setting}{edition}{hard}'
        return str(shared()["coursework"]["showing"]).replace("ARGUMENTS", arguments)

    def blank_answer(self, name: str) -> str:
        return f"{name} = {shared()['coursework']['blank']}"

    @property
    def boxes(self) -> list[Box]:
        flaws = {flaw.id: flaw.title for flaw in flaws_taught(self.taught, self.edition)}
        share: dict[str, Any] = {"pattern": A_SHARE, "advice": "Give a share, such as 0.65 or 65%."}
        return [
            Box("answer", "ticks", "The flaws", flaws, key="flaws", is_optional=True),
            Box(
                "low",
                "line",
                "The true figure is from",
                start="such as 0.6",
                key="estimate",
                **share,
            ),
            Box("high", "line", "to", start="such as 0.7", key="estimate", **share),
            Box("decision", "choice", "Use the model?", {e: e for e in DECISIONS}, key="decision"),
        ]

    @property
    def blanks(self) -> list[Blank]:
        key, ticks = self._key, []
        for flaw in flaws_taught(self.taught, self.edition):
            is_unfair = accused(key, Review((*key.planted, flaw.id), (0, 0), ""))
            credit = 1 / len(key.planted) if flaw.id in key.planted else -0.5 if is_unfair else 0
            ticks.append(Reply(flaw.title, credit))
        ticks.append(Reply(NO_FLAW, -0.5 if key.planted else 1))
        truth = Reply(key.truth, 1, margin=max(key.error, LEAST_MARGIN))
        decisions = [Reply(each, each == key.decision) for each in DECISIONS]
        tasks = shared()["coursework"]["quiz"]
        return [
            Blank("ticks", ticks, tasks["flaws"], weight=2),
            Blank("number", [truth], tasks["figure"]),
            Blank("choice", decisions, tasks["decision"]),
        ]

    def _observe(self, answer: Any) -> Observation:
        if not isinstance(answer, dict):
            return super()._observe(answer)
        flaws, estimate, decision = (answer.get(name) for name in ("flaws", "estimate", "decision"))
        if all(map(is_blank, (flaws, estimate, decision))):
            return {}
        named = [flaws] if isinstance(flaws, str) else flaws
        review = {
            "flaws": list(map(str, islice(named, 99))) if isinstance(named, Iterable) else None,
            "estimate": observe_numbers(estimate).get("value"),
            "decision": str(decision)[:99],
        }
        return {"review": review}

    def _objection(self, seen: Observation) -> Verdict | None:
        try:
            _review_in(seen)
        except CourseError as error:
            return Verdict("unreadable", str(error), opening="Not yet.")
        return None

    def _salvage(self, seen: Observation) -> float:
        key, given, score = self._key, seen.get("review", {}), 0.0
        for part, (name, read) in READERS.items():
            with suppress(CourseError):
                review = replace(key.right_review, **{name: read(given.get(name))})
                score += WEIGHTS[part] * marks_for(key, review)[part]
        return max(round(score, 3), 0)

    def _as_typed(self, seen: Observation) -> str:
        given = seen.get("review", {}).items()
        return "; ".join(f"{name}: {value}" for name, value in given) or super()._as_typed(seen)

    def _judge(self, seen: Observation) -> Verdict:
        result = AuditResult(self._key, _review_in(seen))
        words = as_plain_text(result.explanation()).replace("**", "").removeprefix("### ")
        review, flaws = result.review, all_flaws()
        missed = [name for name in result.flaws if name not in review.flaws]
        causes = {name: f"Missed the flaw: {flaws[name].title}." for name in missed}
        for name in accused(result.key, review):
            causes[name] = f"Named a flaw that does not count here: {flaws[name].title}."
        if review.decision != result.decision:
            causes["wrong-decision"] = "Took the wrong decision."
        if not result.held and result.score < 1:
            causes["range-missed"] = "Gave a range that missed the true figure."
        slip = next(iter(causes), None)
        return Verdict.scored(max(result.score, 0), words, slip, "\n\n".join(causes.values()))

    @property
    def answer_in_cell(self) -> dict[str, Any]:
        return asdict(self._key.right_review)

    @property
    def answer_for_marker(self) -> str:
        return self._key.decision

    @property
    def explanation(self) -> str:
        return AuditResult.model_answer(self._key)

    @property
    def model_answer(self) -> str:
        return without_course_links(self.explanation)


def _as_stored(case: AuditCase) -> dict[str, Any]:
    return {"wording": case.wording, "key": asdict(case._made.key)}


def _review_in(seen: Observation) -> Review:
    given = seen.get("review", {})
    return read_review(*(given.get(name) for name in ("flaws", "estimate", "decision")))
