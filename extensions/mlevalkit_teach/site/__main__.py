"""Build the lessons, exercises, manual and API reference as a static site."""

import argparse
from pathlib import Path

from mlevalkit_teach.publishing.publishing import publish
from mlevalkit_teach.site.building import build


def _build(folder: Path) -> str:
    asked = parser.parse_args()
    course = asked.course and asked.course.expanduser().resolve()
    return build(folder, course, solutions=not asked.no_solutions)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python run.py site", description=__doc__)
    add = parser.add_argument
    add("--from", dest="course", type=Path, metavar="COURSE", help="your own course's folder")
    add("--no-solutions", action="store_true", help="leave them out of the pages and the wheel")
    publish(_build, "site", parser)
