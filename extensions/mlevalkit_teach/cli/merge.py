"""Take in the markers' shares, list any conflicts, and update the table and the files to upload."""

import argparse
from pathlib import Path

from mlevalkit_teach.cli import finish


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("table", type=Path, help=finish.TABLE_HELP)
    parser.add_argument("shares", type=Path, nargs="+", help="the .marks files that came back")


def run(arguments: argparse.Namespace) -> None:
    from mlevalkit_teach.gradebook.outputs import Outputs
    from mlevalkit_teach.gradebook.sharing import merge_share

    outputs = Outputs(arguments.table)
    with outputs.opened() as store:
        outputs.refuse_unwritable()
        said = [merge_share(store, path) for path in arguments.shares]
        print(*said, *outputs.write_all(store), sep="\n")
