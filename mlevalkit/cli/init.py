"""Copy the course into a working folder.

Running it again adds what is missing, and never changes a file that is already there.
"""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="made if it does not exist")
    parser.add_argument("--solutions", action="store_true", help="copy the worked solutions too")


def run(arguments: argparse.Namespace) -> None:
    copy(arguments)
    print(f'Open it with: mlevalkit lab "{arguments.folder}"')


def copy(arguments: argparse.Namespace) -> None:
    from mlevalkit.course.workspace import copy_course

    copied = copy_course(arguments.folder.expanduser(), arguments.solutions)
    print(f"Added {len(copied.added)} file(s) to {arguments.folder}.")
    if copied.differing:
        print(
            f"Kept your version of {len(copied.differing)} file(s). "
            "For a fresh copy of one, rename yours and run this again."
        )
