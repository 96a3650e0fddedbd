"""Build the lectures, their handouts, and every figure as a file."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("plans", nargs="*", type=Path, metavar="PLAN.toml", help="lectures of your own")
    add("-o", "--output", type=Path, default="decks", help="default: decks")
    add("--lessons", action="store_true", help="also build a deck for each lesson")


def run(arguments: argparse.Namespace) -> None:
    from mlevalkit_teach.publishing.output import publish, require_the_extra

    require_the_extra()
    from mlevalkit_teach.slides.decks import build

    plans = [plan.expanduser().absolute() for plan in arguments.plans]
    publish(
        lambda folder: build(folder, plans, with_lessons=arguments.lessons),
        "slides",
        arguments.output,
    )
