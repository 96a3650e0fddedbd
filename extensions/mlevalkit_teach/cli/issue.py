"""Make an assignment with different numbers for each student, and its answer key."""

import argparse
import errno
import os
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("assignment", type=Path, help="a .toml file of questions, or a notebook in exercises/")
    whom = parser.add_mutually_exclusive_group(required=True)
    whom.add_argument("--trial", action="store_true", help="for a simulated class, with its work")
    whom.add_argument(
        "--students",
        type=Path,
        metavar="FILE",
        help="one name a line, Canvas's or Moodle's export, or any CSV",
    )
    add("-o", "--output", type=Path, required=True, metavar="FOLDER", help="a new folder")
    add("--id-column", metavar="NAME", help="the roster's column that tells students apart")
    add("--install", default="", metavar="ADDRESS", help="a first cell installs mlevalkit from it")
    add("--no-feedback", action="store_true", help="check() does not say if an answer is right")


def run(arguments: argparse.Namespace) -> None:
    from mlevalkit_teach import samples
    from mlevalkit_teach.answer_key import FILES_FOLDER
    from mlevalkit_teach.browser_homework import FOLDER
    from mlevalkit_teach.issuing import issue_assignment
    from mlevalkit_teach.roster import read_roster

    source, folder = arguments.assignment, arguments.output
    if not source.exists():
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), source)
    roster = (
        samples.CLASS if arguments.trial else read_roster(arguments.students, arguments.id_column)
    )
    key = issue_assignment(
        source, roster, folder, feedback=not arguments.no_feedback, install=arguments.install
    )
    points = sum(question.points + question.written_points for question in key.questions)
    print(f"{key.title}: {len(key.questions)} question(s), {points:g} point(s).")
    if arguments.trial:
        samples.write_samples(key, folder)
        print(f"Three simulated submissions, to try `grade` on: {folder / samples.FOLDER}")
    for caution in roster.cautions:
        print(caution)
    own_words = ", in the course's own words" if key.lesson else ""
    print(f"One notebook for the whole class{own_words}: {folder / source.stem}.ipynb")
    if roster.id_columns:
        print(f"In it, a student types their {' or '.join(roster.id_columns)}.")
    print(f"Or one notebook for each of {len(key.students)}: {folder / 'handouts'}")
    if (page := folder / FOLDER / "index.html").exists():
        print(f"Or, with nothing installed, a page to put on any server or LMS: {page}")
        if in_code := [question.id for question in key.questions if question.needs_code]:
            print(f"There, students can type code for {', '.join(in_code)}, but cannot run it.")
    if key.files:
        print(f"The data, to hand out too: {folder / FILES_FOLDER}")
    print(f"The answer key, to keep private and pass to `grade --key`: {folder / 'key.json'}")
