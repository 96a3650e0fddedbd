"""Update the final marks, the feedback and the files to upload, after you have edited the table."""

import argparse
from dataclasses import replace
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("table", type=Path, help="the table that `mlevalkit grade` wrote")
    add_scale(parser)


def add_scale(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--scale",
        action=argparse.BooleanOptionalAction,
        help="scale the marks for Canvas or Moodle to its own maximum (default: as last time)",
    )


def run(arguments: argparse.Namespace) -> None:
    from mlevalkit.classroom.gradebook.outputs import Outputs

    outputs = Outputs(arguments.table)
    batch = outputs.finished_batch()
    outputs.refuse_unwritable()
    if arguments.scale is not None:
        batch = replace(batch, scale=arguments.scale)
    print(*outputs.write_all(batch), sep="\n")
