"""Grade a folder of handed-in notebooks.

This runs the students' code with your permissions. See docs/grading.md for how to isolate it.
"""

from __future__ import annotations

import argparse
import math
import re
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mlevalkit.classroom.grading.marking import Graded
    from mlevalkit.classroom.grading.table import Saved

LEAST_MEGABYTES = 512  # below this, Python and its libraries alone may not fit


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, help="the handed-in notebooks; subfolders are searched too")
    add("-o", "--output", type=Path, default="grades.csv", help="the table (default: grades.csv)")
    add("--key", type=Path, help="the key.json that `mlevalkit issue` wrote")
    add("--lesson", metavar="NN", help="the lesson that was set (default: each notebook's own)")
    add("--student-pattern", metavar="REGEX", help="picks the student out of a file's name")
    add("-j", "--jobs", type=int, metavar="N", help="notebooks at a time (default: one per core)")
    add("--timeout", type=float, default=20, metavar="SECONDS", help="per cell (default: 20)")
    add("--memory", type=int, default=2048, metavar="MB", help="per notebook (default: 2048)")


def run(arguments: argparse.Namespace) -> None:
    from joblib import cpu_count

    from mlevalkit.classroom.answer_key import read_key
    from mlevalkit.classroom.grading.feedback import write_feedback, write_reasons
    from mlevalkit.classroom.grading.kernel import Limits
    from mlevalkit.classroom.grading.marking import grade_all
    from mlevalkit.classroom.grading.submissions import find_submissions
    from mlevalkit.classroom.grading.table import read_table, write_table

    _check_options(arguments)
    table = arguments.output
    if table.exists():
        read_table(table)  # refuse somebody else's file now, not after the whole batch
    key = read_key(arguments.key) if arguments.key else None
    submissions = find_submissions(
        arguments.folder,
        key=key,
        lesson=arguments.lesson and arguments.lesson.zfill(2),
        student_pattern=arguments.student_pattern,
        ignore=lambda path: _is_the_graders_own(path, table, arguments.key),
    )
    table.parent.mkdir(parents=True, exist_ok=True)
    limits = Limits(arguments.timeout, arguments.memory)
    results = grade_all(submissions, limits, arguments.jobs or cpu_count())

    feedback = table.with_name(f"{table.stem}-feedback")
    reasons = table.with_name(f"{table.stem}-reasons.txt")
    write_feedback(results, feedback)
    write_reasons(results, reasons)
    saved = write_table(results, table)
    print(f"Marks for {len(results)} file(s): {table}")
    print(f"Feedback for each student: {feedback}")
    print(f"Written reasons, for you to mark: {reasons}")
    _print_cautions(results, saved, list(key.variants) if key else [])


def _check_options(arguments: argparse.Namespace) -> None:
    if arguments.output.suffix.lower() != ".csv":
        raise ValueError(f"The table is CSV, so {arguments.output} must end in .csv.")
    if arguments.jobs is not None and arguments.jobs < 1:
        raise ValueError("--jobs must be 1 or more.")
    if not 0 < arguments.timeout < math.inf:
        raise ValueError("--timeout must be a number of seconds above 0.")
    if arguments.memory < LEAST_MEGABYTES:
        raise ValueError(f"--memory is in MB, and must be {LEAST_MEGABYTES} or more.")


def _is_the_graders_own(path: Path, table: Path, key: Path | None) -> bool:
    path, table = path.resolve(), table.resolve()
    if key and path == key.resolve():
        return True
    if not path.is_relative_to(table.parent):
        return False
    outputs = re.escape(table.stem) + r"((-backup-\d+)?(?i:\.csv)|-reasons\.txt|-feedback)"
    return bool(re.fullmatch(outputs, path.relative_to(table.parent).parts[0]))


def _print_cautions(results: list[Graded], saved: Saved, roster: list[str]) -> None:
    if noted := sum(bool(result.submission.notes or result.problems) for result in results):
        print(f"{noted} file(s) had a problem: see the table's notes column.")
    handed_in = {result.submission.student for result in results}
    if missing := [student for student in roster if student not in handed_in]:
        print(f"No file from: {', '.join(missing)}")
    if saved.backup:
        print(f"Your own columns carried over, and the earlier table is kept as {saved.backup}")
    if saved.changed_marks or saved.lost_rows:
        print(
            f"{saved.changed_marks} automatic mark(s) differ from it, and {saved.lost_rows} of its "
            "rows have no file now. Copy back any that you had set by hand."
        )
