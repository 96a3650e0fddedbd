"""From one student's observed answers to their verdicts, wherever the answers came from."""

from dataclasses import replace

from mlevalkit_course.questions import Observation, Question, Verdict
from mlevalkit_teach.grading.results import MarkedWork, answer_digest, reason_digests

NO_ANSWER = Verdict("blank", "No answer was given.")


def judged(
    work: MarkedWork, questions: list[Question], seen: dict[str, Observation], shuffled: bool
) -> MarkedWork:
    """`work` says whose answers they are, and holds the written ones. The rest are in `seen`."""
    verdicts = {
        question.id: _verdict(
            question, work.variant_in(question.id), seen.get(question.id, {}), shuffled
        )
        for question in questions
        if question.is_automatic
    }
    reasons = {
        question.id: work.reasons.get(question.id, "")
        for question in questions
        if question.written_points
    }
    answers = {f"{name} score": answer_digest(seen.get(name, {})) for name in verdicts}
    return replace(work, verdicts=verdicts, answers=answers | reason_digests(reasons))


def _verdict(question: Question, variant: int, seen: Observation, shuffled: bool) -> Verdict:
    try:
        return question.in_variant(variant, shuffled).judge(seen) if seen else NO_ANSWER
    except (ValueError, TypeError, LookupError, AttributeError):
        return Verdict("unreadable", "What was handed in for this question is not an answer.")
