"""Make an assignment with different numbers for each student, and its answer key."""

import argparse
import errno
import os
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("notebook", type=Path, help="a notebook in exercises/")
    parser.add_argument(
        "--students", type=Path, required=True, metavar="FILE", help="a text file, one name a line"
    )
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="FOLDER", help="a new folder"
    )
    parser.add_argument(
        "--no-feedback", action="store_true", help="check() does not say if an answer is right"
    )


def run(arguments: argparse.Namespace) -> None:
    from mlevalkit.classroom.issuing import issue_assignment, read_roster

    if not arguments.notebook.exists():
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), arguments.notebook)
    students = read_roster(arguments.students)
    folder = arguments.output
    key = issue_assignment(arguments.notebook, students, folder, feedback=not arguments.no_feedback)
    print(f"Lesson {key.lesson}, one notebook for each of {len(students)}: {folder / 'handouts'}")
    print(f"The answer key, to keep private and pass to `grade --key`: {folder / 'key.json'}")
