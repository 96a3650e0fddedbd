"""Build the lectures, their handouts, and a deck for each lesson, from the saved notebooks."""

import argparse
from pathlib import Path

from mlevalkit_teach.publishing.publishing import publish
from mlevalkit_teach.slides.decks import build

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python run.py slides", description=__doc__)
    parser.add_argument(
        "plans", nargs="*", type=Path, metavar="PLAN.toml", help="lectures of your own"
    )
    publish(lambda folder: build(folder, parser.parse_args().plans), "slides", parser)
