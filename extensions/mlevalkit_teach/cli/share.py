"""Deal the unmarked written answers out to several markers, as one file for each."""

import argparse
from pathlib import Path

from mlevalkit_teach.cli import finish


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("table", type=Path, help=finish.TABLE_HELP)
    add("--markers", nargs="+", required=True, metavar="NAME", help="who will mark")
    add("-o", "--output", type=Path, default="shares", metavar="FOLDER", help="default: shares")
    add("--question", metavar="ID", help="share out only this question")
    add("--hide-names", action="store_true", help="leave the students' names out of the files")


def run(arguments: argparse.Namespace) -> None:
    from mlevalkit_teach.gradebook.marks import class_marks
    from mlevalkit_teach.gradebook.outputs import Outputs
    from mlevalkit_teach.gradebook.sharing import SUFFIX, write_shares

    outputs, folder = Outputs(arguments.table), arguments.output
    with outputs.opened() as store:
        finish.refuse_unfinished(store)
        outputs.write_table(store, class_marks(store))
        options = {"question": arguments.question, "hide_names": arguments.hide_names}
        counts = write_shares(store, arguments.markers, folder, **options)
    for marker, count in counts.items():
        print(f"{count} answer(s) for {marker}: {folder / marker}{SUFFIX}")
    print(f"Each runs `mlevalkit mark NAME{SUFFIX}`, and sends that file back.")
    print(f'Then run: mlevalkit merge "{arguments.table}" FILE...')
