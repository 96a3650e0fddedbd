"""Marks for a batch of submissions. Answers are judged here, outside the student's process."""

import re
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from typing import Any

from tqdm import tqdm

from mlevalkit_course.assigned import as_stored
from mlevalkit_course.material import material
from mlevalkit_course.notebooks.notebook_format import Document, ids_checked_in, read_document
from mlevalkit_course.questions import Question, Verdict, pack_questions
from mlevalkit_review.confinement.processes import warm_up
from mlevalkit_review.confinement.rules import can_confine
from mlevalkit_review.reviewing.job import Job
from mlevalkit_review.reviewing.running import run_review
from mlevalkit_teach.grading.naming import Sender
from mlevalkit_teach.grading.reading import as_written, read_answers
from mlevalkit_teach.grading.results import MarkedWork, answer_digest, reason_digests
from mlevalkit_teach.grading.running import (
    CRASHED,
    CellRun,
    Conditions,
    StoppedError,
    run_notebook,
)
from mlevalkit_teach.grading.submissions import Submission
from mlevalkit_teach.grading.verdicts import judged

PRELOADED = "mlevalkit_teach.grading.preloaded"
LONGEST_REASON = 20_000
NOT_GRADED = Verdict("blank", "Not graded.")
NOT_RUN = "has not been run"
_JUDGING = threading.Lock()  # the judge changes the filters on warnings, which threads share


def grade_all(
    submissions: list[Submission],
    conditions: Conditions,
    jobs: int | None,
    earlier: Sequence[MarkedWork] = (),
    keep: Callable[[MarkedWork], None] = lambda result: None,
) -> list[MarkedWork]:
    """Grade `jobs` notebooks at a time, or one per core. After Ctrl+C, the rest are `pending`.

    A notebook that has not changed since it gave one of the `earlier` results is not run again.
    Each result goes to `keep` as it comes, so that even a killed run can be taken up again.
    """
    done = {result.ran: result for result in earlier if result.ran}
    if can_confine() or conditions.is_trusted:
        asked = {q.id for each in submissions for q in each.questions if q.is_in_bank}
        warm_up([PRELOADED, *_libraries_of(submissions)], MLEVALKIT_QUESTIONS=" ".join(asked))
    from joblib import cpu_count  # it loads while the other process does

    interval = 0.1 if sys.stderr.isatty() else 10
    futures = []
    with ThreadPoolExecutor(jobs or cpu_count()) as pool:
        try:
            for each in submissions:
                futures.append(pool.submit(_grade, each, conditions, done))
            finishing = as_completed(futures)
            for one in tqdm(finishing, "Grading", len(futures), unit="file", mininterval=interval):
                if one.result().ran:
                    keep(one.result())
        except BaseException as error:
            conditions.stopping.set()
            if not isinstance(error, KeyboardInterrupt):
                raise
    unreached = [replace(ungraded(each), pending=True) for each in submissions[len(futures) :]]
    return [future.result() for future in futures] + unreached


def _libraries_of(submissions: list[Submission]) -> list[str]:
    """What is worth loading once for all, going by the first few notebooks."""
    code = "".join(read_document(each.path).code for each in submissions[:5] if each.path)
    modules = ["pandas"]
    if "sklearn" in code or "assigned_audit" in code:
        modules += ["sklearn.linear_model", "sklearn.metrics"]
    return [*modules, "matplotlib.pyplot"] if "plot" in code else modules


def ungraded(submission: Submission) -> MarkedWork:
    sender = submission.sender or Sender(())
    work = MarkedWork(
        submission.student,
        [question.id for question in submission.questions],
        {},
        name=submission.name,
        aliases=submission.aliases,
        file=submission.file,
        content=submission.content,
        attempt=sender.attempt,
        received=sender.received or submission.received,
        variant=submission.variant,
        late=sender.late,
        return_as=sender.return_as,
        notes=submission.notes,
        is_stranger=submission.is_stranger,
        is_guess=submission.is_guess,
        failed=submission.has_other_numbers,
    )
    work = judged(work, submission.questions, {}, shuffled=False)
    return replace(work, verdicts=dict.fromkeys(work.verdicts, NOT_GRADED))


def _grade(
    submission: Submission, conditions: Conditions, done: dict[str, MarkedWork]
) -> MarkedWork:
    result, questions, variant = ungraded(submission), submission.questions, submission.variant
    if submission.path is None or not questions:
        return result
    try:
        with _JUDGING:
            document = read_document(submission.path)
            packed = pack_questions(questions, [variant], for_grader=True)
            result = _with_reasons(result, questions, document)
        misplaced = [f"{name}: {e}" for name in result.verdicts for e in _not_code(name, document)]
        result = replace(result, notes=[*result.notes, *misplaced])
        limits = conditions.cell_seconds, conditions.megabytes
        terms = [as_stored(each) | {"audit": None} for each in questions]  # its cases are long
        ran = answer_digest((document.cells, variant, terms, limits))
        if same := done.get(ran):
            found = replace(result, verdicts=same.verdicts, answers=same.answers)
            if same.review or not _is_project(questions):
                return replace(found, problems=same.problems, review=same.review, ran=ran)
        if conditions.stopping.is_set():
            raise StoppedError
        if not (can_confine() or conditions.is_trusted):
            with _JUDGING:
                return _without_running(result, questions, document, conditions.shuffled)
        runs = run_notebook(document, variant, replace(conditions, own_questions=packed))
        if _is_project(questions):
            result = replace(result, review=_reviewed(document, conditions))
        troubles = " ".join(run.problem or "" for run in runs.values())
        # Where Ctrl+C reaches the student's process too, it would pass for their own fault.
        if re.search(f"KeyboardInterrupt|{CRASHED}", troubles) and conditions.stopping.wait(0.2):
            raise StoppedError
    except Exception as error:  # whatever one notebook does, the batch goes on
        if conditions.stopping.wait(0.2):  # a signal may reach its process before it reaches us
            return replace(result, pending=True)
        note = f"The notebook could not be run ({error!r}). Grade it again."
        return replace(result, notes=[*result.notes, note], failed=True)
    # The last answer given counts, so trying every option in turn gains nothing.
    seen = {name: each for run in runs.values() for name, each in run.answers.items() if each}
    with _JUDGING:
        for each in questions:
            if each.id not in seen and (text := _not_python(each, document, runs)):
                seen[each.id] = each.in_variant(variant, conditions.shuffled).observe(text)
        result = judged(result, questions, seen, conditions.shuffled)
    verdicts = {
        name: verdict if name in seen else _why_no_answer(name, document, runs) or verdict
        for name, verdict in result.verdicts.items()
    }
    problems = [
        f"Cell {at} had a problem: {run.problem}" for at, run in runs.items() if run.problem
    ]
    return replace(result, verdicts=verdicts, problems=problems[:20], ran=ran)


def _is_project(questions: list[Question]) -> bool:
    return [(each.id, each.is_automatic) for each in questions] == [("own.1", False)]


def _reviewed(document: Document, conditions: Conditions) -> dict[str, Any]:
    def look_up(step: str) -> None:
        if conditions.stopping.is_set():
            raise StoppedError

    cells = enumerate(document.cells, start=1)
    job = Job(
        "the notebook",
        {position: cell.source for position, cell in cells if cell.kind == "code"},
        tuple(path.resolve() for path in conditions.files),
        readable=(material() / "questions",),
        seconds=conditions.notebook_seconds,
        experiment_seconds=conditions.cell_seconds,
        megabytes=conditions.megabytes,
    )
    found = run_review(job, look_up)
    parts = ("title", "place", "code", "evidence", "size")
    return {
        "headline": found.headline,
        "findings": [{part: getattr(each, part) for part in parts} for each in found.findings[:20]],
        "unchecked": [str(each) for each in found.unchecked[:20]],
    }


def _without_running(
    result: MarkedWork, questions: list[Question], document: Document, shuffled: bool
) -> MarkedWork:
    posed = [each.in_variant(result.variant, shuffled) for each in questions if each.is_automatic]
    seen = read_answers(document, posed)
    result = replace(judged(result, questions, seen, shuffled), ran="read")
    if unread := [each.id for each in posed if each.id not in seen]:
        note = f"No final mark: the code for {', '.join(unread)} {NOT_RUN}."
        verdicts = result.verdicts | dict.fromkeys(unread, NOT_GRADED)
        return replace(result, verdicts=verdicts, notes=[*result.notes, note], failed=True)
    return result


def _with_reasons(result: MarkedWork, questions: list[Question], document: Document) -> MarkedWork:
    reasons = {
        question.id: document.reason(question.id)
        for question in questions
        if question.written_points
    }
    notes = [
        f"The written answer to {name} has {len(text):,} characters. The marker sees the first "
        f"{LONGEST_REASON:,}, and the rest is only in the notebook."
        for name, text in reasons.items()
        if len(text) > LONGEST_REASON
    ]
    cut = {name: text[:LONGEST_REASON] for name, text in reasons.items()}
    result = replace(result, reasons=cut, notes=[*result.notes, *notes])
    return replace(result, answers=result.answers | reason_digests(cut))


def _runs_checking(name: str, document: Document, runs: dict[int, CellRun]) -> dict[int, CellRun]:
    cells = document.cells
    return {at: run for at, run in runs.items() if name in ids_checked_in(cells[at - 1].source)}


def _not_python(question: Question, document: Document, runs: dict[int, CellRun]) -> str:
    """An answer such as `75%`, or a letter with no quotes, is read as if typed into a box."""
    problems = [run.problem or "" for run in _runs_checking(question.id, document, runs).values()]
    is_mistyped = all(re.search("(Syntax|Indentation|Name)Error", each) for each in problems)
    can_be_typed = question.is_automatic and not question.outline
    return as_written(document, question.id) if is_mistyped and can_be_typed else ""


def _why_no_answer(name: str, document: Document, runs: dict[int, CellRun]) -> Verdict | None:
    """None where it was simply left blank."""
    causes = _not_code(name, document) + [
        f"Cell {position} had a problem: {run.problem}"
        for position, run in _runs_checking(name, document, runs).items()
        if run.problem
    ]
    if not any(name in run.answers for run in runs.values()):
        causes.append(f'No check("{name}", ...) ran. Was its cell deleted?')
    return Verdict("blank", f"No answer. {causes[0]}") if causes else None


def _not_code(name: str, document: Document) -> list[str]:
    call = re.compile(rf"""(?m)^(check\(\s*["']{name}["']|answer_{name.replace(".", "_")} *=)""")
    return [
        f"Cell {position} is a {'Markdown' if cell.kind == 'markdown' else 'raw'} cell, "
        "not a code cell, so the answer in it never ran."
        for position, cell in enumerate(document.cells, start=1)
        if cell.kind != "code" and call.search(cell.source)
    ]
