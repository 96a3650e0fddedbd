"""Show a lesson's widget alone, in large type, for a lecture room.

Left and right arrows move a slider, up and down choose another, R resets, and F fills the screen.
"""

import argparse
import contextlib
import threading
import webbrowser


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="LESSON", help="a number such as 04, or a widget's name")
    parser.add_argument("--port", type=int, default=0, help="by default, any free one")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def run(arguments: argparse.Namespace) -> None:
    from mlevalkit_teach.publishing.projecting import Projector, choose_widgets

    with Projector(choose_widgets(arguments.name), arguments.port) as projector:
        print(f"Showing at {projector.url} (Ctrl+C stops it).", flush=True)
        if not arguments.no_browser:  # in a thread, since some browsers return only when closed
            threading.Thread(target=webbrowser.open, args=[projector.url], daemon=True).start()
        with contextlib.suppress(KeyboardInterrupt):
            projector.serve_forever()
