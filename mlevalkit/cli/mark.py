"""Mark the written answers in your browser. Each mark is saved into the table as you type it."""

import argparse
import threading
from contextlib import suppress

from mlevalkit.cli import finish


def add_arguments(parser: argparse.ArgumentParser) -> None:
    finish.add_arguments(parser)
    parser.add_argument("--port", type=int, default=0, help="default: any that is free")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def run(arguments: argparse.Namespace) -> None:
    import webbrowser

    from mlevalkit.classroom.gradebook.outputs import Outputs
    from mlevalkit.classroom.gradebook.screen import MarkingQueue, MarkingServer

    if not 0 <= arguments.port < 2**16:
        raise ValueError("--port must be from 0 to 65535.")
    outputs = Outputs(arguments.table)
    desk = MarkingQueue(outputs.finished_batch(), outputs)
    outputs.refuse_unwritable()
    if not desk.answers:
        print("There are no written answers to mark.")
    else:
        if outputs.table.exists():
            outputs.back_up()
        with MarkingServer(desk, arguments.port) as server, suppress(KeyboardInterrupt):
            print(f"Mark at {server.address}\nTo stop, press Finish there, or Ctrl+C.", flush=True)
            if not arguments.no_browser:
                threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
            server.serve_forever()
    with desk.lock:
        finish.run(arguments)
