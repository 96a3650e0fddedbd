"""Marks for a batch of submissions. Answers are judged here, outside the student's process."""

import hashlib
import sys
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace

from tqdm import tqdm

from mlevalkit.classroom.assignment import Item
from mlevalkit.classroom.grading.processes import warm_up
from mlevalkit.classroom.grading.results import MarkedWork
from mlevalkit.classroom.grading.running import CellRun, Conditions, StoppedError, run_notebook
from mlevalkit.classroom.grading.submissions import Submission
from mlevalkit.course.bank.student_copy import pack_questions
from mlevalkit.course.judging import Verdict, judge
from mlevalkit.course.notebooks.notebook_format import Document, ids_checked_in, read_document

LONGEST_REASON = 20_000
NOT_GRADED = Verdict(False, "not graded.", understood=False)
_JUDGING = threading.Lock()  # the judge changes the filters on warnings, which threads share


def grade_all(
    submissions: list[Submission], conditions: Conditions, jobs: int, earlier: list[MarkedWork]
) -> list[MarkedWork]:
    """Grade `jobs` notebooks at a time. After Ctrl+C, those that were not reached are `pending`.

    A notebook that has not changed since it gave one of the `earlier` results is not run again.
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
            for _ in tqdm(finishing, "Grading", len(futures), unit="file", mininterval=interval):
                pass
        except KeyboardInterrupt:
            conditions.stopping.set()
    unreached = [replace(_ungraded(each), pending=True) for each in submissions[len(futures) :]]
    return [future.result() for future in futures] + unreached


def _libraries_of(submissions: list[Submission]) -> list[str]:
    """What is worth loading once for all, going by the first few notebooks."""
    code = "".join(read_document(each.path).code for each in submissions[:5] if each.path)
    modules = ["pandas"]
    if "sklearn" in code:
        modules += ["sklearn.linear_model", "sklearn.metrics"]
    return [*modules, "matplotlib.pyplot"] if "plot" in code else modules


def _ungraded(submission: Submission) -> MarkedWork:
    sender = submission.sender
    return MarkedWork(
        submission.student,
        [item.id for item in submission.items],
        {item.id: NOT_GRADED for item in submission.items if item.is_automatic},
        name=submission.name,
        file=submission.file,
        variant=submission.variant,
        late=bool(sender and sender.late),
        return_as=sender.return_as if sender else "",
        notes=submission.notes,
    )


def _grade(
    submission: Submission, conditions: Conditions, done: dict[str, MarkedWork]
) -> MarkedWork:
    result, items, variant = _ungraded(submission), submission.items, submission.variant
    if submission.path is None or not items:
        return result
    try:
        with _JUDGING:
            document = read_document(submission.path)
            written = [item.id for item in items if item.written_points]
            own = [item.exercise for item in items if item.source]
            packed = pack_questions(own, [variant], for_grader=True)
            reasons = {name: document.reason(name)[:LONGEST_REASON] for name in written}
        how = (document.cells, variant, items, conditions.cell_seconds, conditions.megabytes)
        ran = hashlib.sha256(repr(how).encode()).hexdigest()[:24]
        result = replace(result, reasons=reasons)
        if same := done.get(ran):
            return replace(result, verdicts=same.verdicts, problems=same.problems, ran=ran)
        if conditions.stopping.is_set():
            raise StoppedError
        runs = run_notebook(document, variant, replace(conditions, own_questions=packed))
    except Exception as error:  # whatever one notebook does, the batch goes on
        if conditions.stopping.wait(0.2):  # a signal may reach its process before it reaches us
            return replace(result, pending=True)
        note = f"The notebook could not be run ({error!r}). Grade it again."
        return replace(result, notes=[*result.notes, note], failed=True)
    with _JUDGING:
        verdicts = {
            item.id: _mark(item, variant, conditions.shuffled, document, runs)
            for item in items
            if item.is_automatic
        }
    problems = [
        f"Cell {at} had a problem: {run.problem}" for at, run in runs.items() if run.problem
    ]
    return replace(result, verdicts=verdicts, problems=problems[:20], ran=ran)


def _mark(
    item: Item, variant: int, shuffled: bool, document: Document, runs: dict[int, CellRun]
) -> Verdict:
    """The last answer given counts, so trying every option in turn gains nothing."""
    answers = [run.answers[item.id] for run in runs.values() if item.id in run.answers]
    if given := [answer for answer in answers if answer]:
        try:
            return judge(item.exercise, variant, given[-1], shuffled)
        except (ValueError, TypeError, LookupError, AttributeError):
            return Verdict(False, "the notebook passed on something that is not an answer.")
    if answers:
        message = "not answered yet."
    else:
        message = f'no answer. No check("{item.id}", ...) ran. Was its cell deleted?'
    for position, run in reversed(runs.items()):
        if run.problem and item.id in ids_checked_in(document.cells[position - 1].source):
            message = f"no answer. Cell {position} had a problem: {run.problem}"
    return Verdict(False, message, understood=False)
