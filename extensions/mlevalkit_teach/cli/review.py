"""Run a notebook or a script, confined, and find the leaks in its evaluation."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, help="a notebook (.ipynb) or a script (.py)")
    add("-o", "--output", type=Path, metavar="PAGE", help="also write the review as a page")
    add("--subject", metavar="COLUMN", help="the column that says whose row it is")
    add("--time", metavar="COLUMN", help="the column of dates, if the model predicts the future")
    add("--seconds", type=float, default=600, help="how long it may run (default: 600)")
    add(
        "--experiment-seconds",
        type=float,
        default=60,
        metavar="SECONDS",
        help="how long to spend on measuring the faults (default: 60)",
    )
    add("--trust", action="store_true", help="run it even where it cannot be confined")


def run(arguments: argparse.Namespace) -> None:
    from mlevalkit_review.reviewing import review
    from mlevalkit_review.reviewing.results import check_destination

    if arguments.output:
        check_destination(arguments.output)
    names = ("subject", "time", "seconds", "experiment_seconds", "trust")
    found = review(arguments.file, **{name: getattr(arguments, name) for name in names})
    print(found)
    if arguments.output:
        found.save(arguments.output)
        print(f"Written to {arguments.output}")
