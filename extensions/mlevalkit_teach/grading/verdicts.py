"""From one student's observed answers to their verdicts, wherever the answers came from."""

from dataclasses import replace

from mlevalkit_course.audits.assigned import AssignedAudit
from mlevalkit_course.questions.judging import Verdict, judge
from mlevalkit_course.questions.observing import Observation
from mlevalkit_teach.assignment import Item
from mlevalkit_teach.grading.results import MarkedWork, answer_digest, reason_digests

NO_ANSWER = Verdict(False, "No answer was given.", understood=False)


def judged(
    work: MarkedWork, items: list[Item], seen: dict[str, Observation], shuffled: bool
) -> MarkedWork:
    """`work` says whose answers they are, and holds the written ones. The rest are in `seen`."""
    verdicts = {
        item.id: _verdict(item, work.variant_in(item.id), seen.get(item.id, {}), shuffled)
        for item in items
        if item.is_automatic
    }
    reasons = {item.id: work.reasons.get(item.id, "") for item in items if item.written_points}
    answers = {f"{name} score": answer_digest(seen.get(name, {})) for name in verdicts}
    return replace(work, verdicts=verdicts, answers=answers | reason_digests(reasons))


def _verdict(item: Item, variant: int, seen: Observation, shuffled: bool) -> Verdict:
    try:
        if seen and isinstance(item.exercise, AssignedAudit):
            return item.exercise.verdict_on(variant, seen)
        return judge(item.exercise, variant, seen, shuffled) if seen else NO_ANSWER
    except (ValueError, TypeError, LookupError, AttributeError):
        return Verdict(False, "What was handed in for this question is not an answer.")
