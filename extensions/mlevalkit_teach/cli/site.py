"""Build the lessons, exercises, manual and API reference as a static site."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--from", dest="course", type=Path, metavar="COURSE", help="your own course's folder")
    add("--no-solutions", action="store_true", help="leave them out of the pages and the wheel")
    add("-o", "--output", type=Path, default="site", help="default: site")


def run(arguments: argparse.Namespace) -> None:
    from mlevalkit_teach.publishing.output import publish, require_the_extra

    require_the_extra()
    from mlevalkit_teach.site.building import build

    course = arguments.course and arguments.course.expanduser().resolve()
    solutions = not arguments.no_solutions
    publish(lambda folder: build(folder, course, solutions=solutions), "site", arguments.output)
