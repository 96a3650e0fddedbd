"""Write one audit as a page to print, and its answer as another."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("seed", type=int, help="a whole number: each gives its own case")
    add("-o", "--output", type=Path, required=True, metavar="FOLDER", help="a new folder")
    add("--lesson", type=int, help="keep to the flaws that are taught by this lesson")
    add("--setting", help="the name of one of the course's settings, or the path of your own")
    add("--hard", action="store_true", help="a long script, whose flaws may be too small to count")


def run(arguments: argparse.Namespace) -> None:
    from mlevalkit.support.writing import write_whole
    from mlevalkit_course.audits.question import Audit
    from mlevalkit_teach.folders import new_folder
    from mlevalkit_teach.pages import render

    case = Audit.of_seed(arguments.seed, arguments.lesson, arguments.setting, arguments.hard)
    texts = {"case": case.stem_on_paper, "answer": case.model_answer}
    with new_folder(arguments.output) as staging:
        for name, text in texts.items():
            page = render("audit.html", title=f"Audit {arguments.seed}: {case.title}", text=text)
            write_whole(staging / f"{name}.html", page, private=name == "answer")
    print(f"Open {arguments.output / 'case.html'} in a browser, and print it.")
    print(f"Its answer: {arguments.output / 'answer.html'}")
