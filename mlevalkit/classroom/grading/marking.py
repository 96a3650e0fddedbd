"""Marks for a batch of submissions. Answers are judged here, outside the student's process."""

import asyncio
import sys
from dataclasses import dataclass

from tqdm import tqdm

from mlevalkit.classroom.grading.kernel import Limits
from mlevalkit.classroom.grading.running import CellRun, run_notebook
from mlevalkit.classroom.grading.submissions import Submission
from mlevalkit.course.documents import Document, ids_checked_in
from mlevalkit.course.exercise import Exercise
from mlevalkit.course.judging import Verdict, judge


@dataclass(frozen=True)
class Graded:
    submission: Submission
    verdicts: dict[str, Verdict]  # by exercise id; each is worth one mark
    problems: list[str]  # cells that failed

    @property
    def total(self) -> int:
        return sum(verdict.correct for verdict in self.verdicts.values())


def grade_all(submissions: list[Submission], limits: Limits, jobs: int) -> list[Graded]:
    """Grade `jobs` notebooks at a time, with a progress bar."""

    async def batch() -> list[Graded]:
        slots = asyncio.Semaphore(jobs)

        async def grade_in_turn(submission: Submission) -> Graded:
            async with slots:
                result = await _grade(submission, limits)
            progress.update()
            return result

        return await asyncio.gather(*map(grade_in_turn, submissions))

    if sys.platform == "win32":  # ZeroMQ cannot work with the default loop there
        asyncio.set_event_loop_policy(asyncio.WindowsSelectorEventLoopPolicy())
    interval = 0.1 if sys.stderr.isatty() else 10
    with tqdm(
        total=len(submissions), desc="Grading", unit="file", mininterval=interval
    ) as progress:
        return asyncio.run(batch())


async def _grade(submission: Submission, limits: Limits) -> Graded:
    document = submission.document
    not_graded = {each.id: Verdict(False, "not graded.") for each in submission.exercises}
    if document is None or not submission.exercises:
        return Graded(submission, not_graded, [])
    try:
        runs = await run_notebook(document, submission.variant, limits)
    except Exception as error:  # whatever one notebook does, the batch goes on
        submission.notes.append(f"The notebook could not be run ({error!r}). Grade it again.")
        return Graded(submission, not_graded, [])
    verdicts = {
        exercise.id: _mark(exercise, submission.variant, document, runs)
        for exercise in submission.exercises
    }
    problems = [
        f"Cell {position} did not finish: {run.problem}"
        for position, run in runs.items()
        if run.problem
    ]
    return Graded(submission, verdicts, problems)


def _mark(
    exercise: Exercise, variant: int, document: Document, runs: dict[int, CellRun]
) -> Verdict:
    """The last answer given counts, so trying every option in turn gains nothing."""
    answers = [run.answers[exercise.id] for run in runs.values() if exercise.id in run.answers]
    if given := [answer for answer in answers if answer]:
        try:
            return judge(exercise, variant, given[-1])
        except (ValueError, TypeError, LookupError, AttributeError):
            return Verdict(False, "the notebook passed on something that is not an answer.")
    for position, run in runs.items():
        if run.problem and exercise.id in ids_checked_in(document.cells[position - 1].source):
            return Verdict(False, f"no answer. Cell {position} did not finish: {run.problem}")
    if answers:
        return judge(exercise, variant, {})
    return Verdict(False, f'no answer. No check("{exercise.id}", ...) ran. Was its cell deleted?')
