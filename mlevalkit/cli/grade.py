"""Grade a folder of handed-in notebooks, or the zip from Canvas, Moodle or Blackboard.

This runs the students' code with your permissions. The manual says how to isolate it.
"""

from __future__ import annotations

import argparse
import math
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from mlevalkit.cli import finish

if TYPE_CHECKING:
    from mlevalkit.classroom.grading.results import Batch

LEAST_MEGABYTES = 512  # below this, Python and its libraries alone may not fit
NAMES_SHOWN = 12


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, help="a zip or a folder of notebooks; subfolders are searched too")
    add("-o", "--output", type=Path, default="grades.csv", help="the table (default: grades.csv)")
    add("--key", type=Path, help="the key.json that `mlevalkit issue` wrote")
    add("--lesson", metavar="NN", help="the lesson that was set (default: each notebook's own)")
    add("--student-pattern", metavar="REGEX", help="picks the student out of a file's name")
    add("-j", "--jobs", type=int, metavar="N", help="notebooks at a time (default: one per core)")
    add("--timeout", type=float, default=20, metavar="SECONDS", help="per cell (default: 20)")
    add("--memory", type=int, default=2048, metavar="MB", help="per notebook (default: 2048)")
    finish.add_scale(parser)


def run(arguments: argparse.Namespace) -> int:
    from joblib import cpu_count

    from mlevalkit.classroom.answer_key import data_files, read_key
    from mlevalkit.classroom.gradebook.outputs import Outputs
    from mlevalkit.classroom.grading.marking import grade_all
    from mlevalkit.classroom.grading.results import Batch, read_batch
    from mlevalkit.classroom.grading.running import Conditions
    from mlevalkit.classroom.grading.submissions import find_submissions
    from mlevalkit.classroom.grading.unpacking import handed_in_files
    from mlevalkit.course.bank.catalogue import lesson_of

    _check_options(arguments)
    lesson = arguments.lesson and lesson_of(arguments.lesson).number
    outputs, last = Outputs(arguments.output), Batch("", {}, [])
    outputs.refuse_unwritable()
    with suppress(ValueError):
        last = read_batch(outputs.beside("results.json"))
    key = read_key(arguments.key) if arguments.key else None
    data = data_files(key, arguments.key) if key else []
    conditions = Conditions(arguments.timeout, arguments.memory, bool(key and key.shuffled), data)
    with tempfile.TemporaryDirectory(prefix="handed-in-") as scratch:
        files = handed_in_files(
            arguments.folder,
            Path(scratch),
            ignore=lambda path: outputs.holds(path) or bool(key and path.samefile(arguments.key)),
        )
        submissions, passed_over = find_submissions(
            files, key=key, lesson=lesson, student_pattern=arguments.student_pattern
        )
        to_resume = [] if last.is_finished else last.results
        results = grade_all(submissions, conditions, arguments.jobs or cpu_count(), to_resume)

    items = {item.id: item for each in submissions for item in each.items}
    scale = last.scale if arguments.scale is None else arguments.scale
    title, export = (key.title, key.export) if key else ("Exercises", None)
    batch = Batch(title, items, results, export, scale)
    print(*outputs.write_all(batch), sep="\n")
    if not batch.is_finished:
        print("Stopped. The marks so far are saved. Run it again for the rest.", file=sys.stderr)
        return 130
    _print_cautions(batch, passed_over)
    return 0


def _check_options(arguments: argparse.Namespace) -> None:
    if arguments.output.suffix.lower() != ".csv":
        raise ValueError(f"The table is CSV, so {arguments.output} must end in .csv.")
    if arguments.jobs is not None and arguments.jobs < 1:
        raise ValueError("--jobs must be 1 or more.")
    if not 0 < arguments.timeout < math.inf:
        raise ValueError("--timeout must be a number of seconds above 0.")
    if arguments.memory < LEAST_MEGABYTES:
        raise ValueError(f"--memory is in MB, and must be {LEAST_MEGABYTES} or more.")


def _print_cautions(batch: Batch, passed_over: list[str]) -> None:
    if noted := sum(bool(r.file and (r.notes or r.problems)) for r in batch.results):
        print(f"{noted} file(s) need a look: see the table's notes column.")
    if late := sum(result.late for result in batch.results):
        print(f"{late} came late. Nothing was taken off for that.")
    missing = [result.student for result in batch.results if not result.file]
    for opening, names in (("No file from", missing), ("Passed over", passed_over)):
        if names:
            more = f" and {len(names) - NAMES_SHOWN} more" * (len(names) > NAMES_SHOWN)
            print(f"{opening}: {', '.join(names[:NAMES_SHOWN])}{more}")
