"""Copy the course into a working folder.

Running it again adds what is missing, and updates the files that you never changed. Those that you
did change are kept, and a new version is put beside them. A deleted lesson stays deleted.
"""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="made if it does not exist")
    add("--solutions", action="store_true", help="copy the worked solutions too")
    add("--from", dest="source", type=Path, metavar="COURSE", help="an instructor's own course")
    add("--restore", action="store_true", help="bring back the lessons that you deleted")


def run(arguments: argparse.Namespace) -> None:
    copy(arguments)
    print(f'Open it with: mlevalkit lab "{arguments.folder}"')


def copy(arguments: argparse.Namespace) -> None:
    from mlevalkit_course.notebooks.adapting import needs_in_words
    from mlevalkit_course.notebooks.workspace import copy_course, withheld_in_words

    source = arguments.source and arguments.source.expanduser()
    folder = arguments.folder.expanduser()
    copied = copy_course(folder, arguments.solutions, source, restore=arguments.restore)
    print(f"Added {len(copied.added)} file(s) to {arguments.folder}.")
    if copied.updated:
        print(f"Updated {len(copied.updated)} file(s) that you had not changed.")
    if copied.differing:
        print(f"Kept your version of {len(copied.differing)} file(s):")
        for name in copied.differing:
            new = copied.beside.get(name)
            print(f"  {name}" + (f" (the new version is beside it: {new.name})" if new else ""))
        print("For a fresh copy of one, rename yours and run this again with --restore.")
    if copied.deleted:
        print(
            f"Left out {len(copied.deleted)} file(s) that you deleted. --restore adds them again."
        )
    said = withheld_in_words(copied.withheld) + needs_in_words(copied.lost)
    for line in said if copied.added else []:
        print(line)
