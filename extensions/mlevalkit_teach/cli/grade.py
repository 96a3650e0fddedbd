"""Grade a folder of handed-in notebooks, the zip from an LMS, or an exam's typed answers.

The students' code runs confined to its own folder. Where it cannot be, it runs only with --trust.
"""

from __future__ import annotations

import argparse
import math
import sys
import tempfile
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from mlevalkit_teach.cli import finish

if TYPE_CHECKING:
    from mlevalkit_course.questions import Question
    from mlevalkit_teach.answer_key import AnswerKey
    from mlevalkit_teach.gradebook.outputs import Outputs
    from mlevalkit_teach.gradebook.store import Store
    from mlevalkit_teach.grading.results import MarkedWork

LEAST_MEGABYTES = 512  # below this, Python and its libraries alone may not fit
NAMES_SHOWN = 12


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, help="a zip, a folder, one notebook, or an exam's answers.csv")
    add("-o", "--output", type=Path, default="grades.csv", help="the table (default: grades.csv)")
    add("--key", type=Path, help="the key.json that `issue` or `exam` wrote")
    add("--lesson", metavar="NN", help="the lesson that was set (default: each notebook's own)")
    add("--student-pattern", metavar="REGEX", help="picks the student out of a file's name")
    add("-j", "--jobs", type=int, metavar="N", help="notebooks at a time (default: one per core)")
    add("--timeout", type=float, default=20, metavar="SECONDS", help="per cell (default: 20)")
    add("--memory", type=int, default=2048, metavar="MB", help="per notebook (default: 2048)")
    add("--received", metavar="TIME", help="when these files came, or `file` for each one's date")
    add("--replace", action="store_true", help="these files count, even over later ones")
    add("--trust", action="store_true", help="run the code even if it cannot be confined")
    finish.add_rules(parser)


def run(arguments: argparse.Namespace) -> int:
    from mlevalkit_teach.answer_key import read_key
    from mlevalkit_teach.exams.typed_answers import mark_sheet
    from mlevalkit_teach.gradebook.outputs import Outputs

    _check_options(arguments)
    outputs = Outputs(arguments.output, arguments.author)
    outputs.refuse_unwritable()
    key = read_key(arguments.key) if arguments.key else None
    if key and key.versions:
        results, questions = (
            mark_sheet(arguments.folder, key),
            {question.id: question for question in key.questions},
        )
        passed_over: list[str] = []
    else:
        results, questions, passed_over = _run_notebooks(arguments, key, outputs)
    is_stopped = any(result.pending for result in results)
    with outputs.opened(results, questions) as store:
        changes = _take_run(arguments, store, key, results, questions)
        if not is_stopped:
            store.forget("unfinished")
        print(*outputs.write_all(store), *changes, sep="\n")
    if is_stopped:
        print("Stopped. The marks so far are saved. Run it again for the rest.", file=sys.stderr)
        return 130
    _print_cautions(results, store, passed_over)
    return 0


def _run_notebooks(
    arguments: argparse.Namespace, key: AnswerKey | None, outputs: Outputs
) -> tuple[list[MarkedWork], dict[str, Question], list[str]]:
    from mlevalkit_course.questions import lesson_of
    from mlevalkit_teach.answer_key import data_files
    from mlevalkit_teach.gradebook.lateness import read_time
    from mlevalkit_teach.grading.marking import grade_all, ungraded
    from mlevalkit_teach.grading.results import work_from
    from mlevalkit_teach.grading.running import Conditions
    from mlevalkit_teach.grading.submissions import find_submissions
    from mlevalkit_teach.grading.unpacking import handed_in_files

    lesson = arguments.lesson and lesson_of(arguments.lesson).number
    data = data_files(key, arguments.key) if key else []
    shuffled = bool(key and key.shuffled)
    conditions = Conditions(arguments.timeout, arguments.memory, shuffled, data, arguments.trust)
    with tempfile.TemporaryDirectory(prefix="handed-in-") as scratch:
        files = handed_in_files(
            arguments.folder,
            Path(scratch),
            ignore=lambda path: outputs.holds(path) or bool(key and path.samefile(arguments.key)),
        )
        submissions, passed_over = find_submissions(
            files, key=key, lesson=lesson, student_pattern=arguments.student_pattern
        )
        for each in (each for each in submissions if each.file and arguments.received):
            by_file = arguments.received == "file"
            time = (
                datetime.fromtimestamp(each.modified) if by_file else read_time(arguments.received)
            )
            each.received = time.isoformat(" ", "minutes")
        questions = {question.id: question for each in submissions for question in each.questions}
        # A rehearsal, which is not saved: whatever would be refused is refused before the work.
        with outputs.opened(expected := list(map(ungraded, submissions)), questions) as store:
            _take_run(arguments, store, key, expected, questions)
            earlier = list(map(work_from, store.all_of("unfinished")))
        results = grade_all(submissions, conditions, arguments.jobs, earlier, store.keep_unfinished)
    return results, questions, passed_over


def _take_run(
    arguments: argparse.Namespace,
    store: Store,
    key: AnswerKey | None,
    results: list[MarkedWork],
    questions: dict[str, Question],
) -> list[str]:
    from mlevalkit_teach.gradebook.regrading import (
        refuse_other_numbers,
        take_assignment,
        take_results,
    )

    if key and not arguments.replace:
        refuse_other_numbers(store, results, key)
    take_assignment(store, questions, key)
    changes = take_results(store, results, force=arguments.replace)
    finish.apply_rules(arguments, store)
    return changes


def _check_options(arguments: argparse.Namespace) -> None:
    if arguments.output.suffix.lower() != ".csv":
        raise ValueError(f"The table is CSV, so {arguments.output} must end in .csv.")
    if arguments.jobs is not None and arguments.jobs < 1:
        raise ValueError("--jobs must be 1 or more.")
    if not 0 < arguments.timeout < math.inf:
        raise ValueError("--timeout must be a number of seconds above 0.")
    if arguments.memory < LEAST_MEGABYTES:
        raise ValueError(f"--memory is in MB, and must be {LEAST_MEGABYTES} or more.")


def _print_cautions(results: list[MarkedWork], store: Store, passed_over: list[str]) -> None:
    from mlevalkit_teach.grading.marking import NOT_RUN

    if unrun := sum(any(NOT_RUN in note for note in result.notes) for result in results):
        print(
            f"This system cannot confine students' code, so none was run, and {unrun} notebook(s) "
            "have no final mark. Grade on Linux, or add --trust to run it with your permissions."
        )
    if noted := sum(bool(r.file and (r.notes or r.problems)) for r in results):
        print(f"{noted} file(s) need a look: see the table's notes column.")
    missing = [work.student for work in store.book.works.values() if not work.file]
    for opening, names in (("No file from", missing), ("Passed over", passed_over)):
        if names:
            more = f" and {len(names) - NAMES_SHOWN} more" * (len(names) > NAMES_SHOWN)
            print(f"{opening}: {', '.join(names[:NAMES_SHOWN])}{more}")
