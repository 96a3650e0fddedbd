"""Marks for a batch of submissions. Answers are judged here, outside the student's process."""

import re
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace

from tqdm import tqdm

from mlevalkit_course.notebooks.notebook_format import Document, ids_checked_in, read_document
from mlevalkit_course.questions.judging import Verdict
from mlevalkit_course.questions.student_copy import pack_questions
from mlevalkit_teach.assignment import Item
from mlevalkit_teach.grading.naming import Sender
from mlevalkit_teach.grading.processes import warm_up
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

LONGEST_REASON = 20_000
NOT_GRADED = Verdict(False, "Not graded.", understood=False)
NOT_CODE = "not a code cell, so the answer in it never ran."
_JUDGING = threading.Lock()  # the judge changes the filters on warnings, which threads share


def grade_all(
    submissions: list[Submission],
    conditions: Conditions,
    jobs: int,
    earlier: Sequence[MarkedWork] = (),
    keep: Callable[[MarkedWork], None] = lambda result: None,
) -> list[MarkedWork]:
    """Grade `jobs` notebooks at a time. After Ctrl+C, those that were not reached are `pending`.

    A notebook that has not changed since it gave one of the `earlier` results is not run again.
    Each result goes to `keep` as it comes, so that even a killed run can be taken up again.
    """
    done = {result.ran: result for result in earlier if result.ran}
    warm_up(_libraries_of(submissions))
    interval = 0.1 if sys.stderr.isatty() else 10
    futures = []
    with ThreadPoolExecutor(jobs) as pool:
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
        [item.id for item in submission.items],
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
    )
    work = judged(work, submission.items, {}, shuffled=False)
    return replace(work, verdicts=dict.fromkeys(work.verdicts, NOT_GRADED))


def _grade(
    submission: Submission, conditions: Conditions, done: dict[str, MarkedWork]
) -> MarkedWork:
    result, items, variant = ungraded(submission), submission.items, submission.variant
    if submission.path is None or not items:
        return result
    try:
        with _JUDGING:
            document = read_document(submission.path)
            own = [item.exercise for item in items if item.source]
            packed = pack_questions(own, [variant], for_grader=True)
            result = _with_reasons(result, items, document)
        limits = conditions.cell_seconds, conditions.megabytes
        ran = answer_digest((document.cells, variant, items, limits))
        if same := done.get(ran):
            found = replace(result, verdicts=same.verdicts, answers=same.answers)
            return _noting_cell_kinds(replace(found, problems=same.problems, ran=ran))
        if conditions.stopping.is_set():
            raise StoppedError
        runs = run_notebook(document, variant, replace(conditions, own_questions=packed))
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
        result = judged(result, items, seen, conditions.shuffled)
    verdicts = {
        name: verdict if name in seen else _why_no_answer(name, document, runs) or verdict
        for name, verdict in result.verdicts.items()
    }
    problems = [
        f"Cell {at} had a problem: {run.problem}" for at, run in runs.items() if run.problem
    ]
    return _noting_cell_kinds(replace(result, verdicts=verdicts, problems=problems[:20], ran=ran))


def _with_reasons(result: MarkedWork, items: list[Item], document: Document) -> MarkedWork:
    reasons = {item.id: document.reason(item.id) for item in items if item.written_points}
    notes = [
        f"The written answer to {name} has {len(text):,} characters. The marker sees the first "
        f"{LONGEST_REASON:,}, and the rest is only in the notebook."
        for name, text in reasons.items()
        if len(text) > LONGEST_REASON
    ]
    cut = {name: text[:LONGEST_REASON] for name, text in reasons.items()}
    result = replace(result, reasons=cut, notes=[*result.notes, *notes])
    return replace(result, answers=result.answers | reason_digests(cut))


def _why_no_answer(name: str, document: Document, runs: dict[int, CellRun]) -> Verdict | None:
    """None where it was simply left blank."""
    causes = [
        f"Cell {position} had a problem: {run.problem}"
        for position, run in runs.items()
        if run.problem and name in ids_checked_in(document.cells[position - 1].source)
    ]
    call = re.compile(rf"""(?m)^(check\(\s*["']{name}["']|answer_{name.replace(".", "_")} *=)""")
    for position, cell in enumerate(document.cells, start=1):
        if cell.kind != "code" and call.search(cell.source):
            kind = "Markdown" if cell.kind == "markdown" else "raw"
            causes.insert(0, f"Cell {position} is a {kind} cell, {NOT_CODE}")
    if not any(name in run.answers for run in runs.values()):
        causes.append(f'No check("{name}", ...) ran. Was its cell deleted?')
    return Verdict(False, f"No answer. {causes[0]}", understood=False) if causes else None


def _noting_cell_kinds(result: MarkedWork) -> MarkedWork:
    notes = [
        f"{name}: {verdict.message.removeprefix('No answer. ')}"
        for name, verdict in result.verdicts.items()
        if verdict.message.endswith(NOT_CODE)
    ]
    return replace(result, notes=[*result.notes, *notes])
