"""Mark the written answers in your browser. Each mark is saved as you enter it."""

import argparse
import threading
from contextlib import suppress
from pathlib import Path

from mlevalkit_teach.cli import finish


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("table", type=Path, help=f"{finish.TABLE_HELP}, or your share of it (NAME.marks)")
    add("--hide-names", action="store_true", help="do not show whose each answer is")
    add("--port", type=int, default=0, help="default: any that is free")
    add("--no-browser", action="store_true", help="only print the address")
    finish.add_rules(parser)


def run(arguments: argparse.Namespace) -> None:
    import webbrowser

    from mlevalkit_teach.gradebook.marks import class_marks
    from mlevalkit_teach.gradebook.outputs import Outputs, user_name
    from mlevalkit_teach.gradebook.queue import MarkingQueue
    from mlevalkit_teach.gradebook.screen import MarkingServer
    from mlevalkit_teach.gradebook.sharing import SUFFIX, existing_share

    if not 0 <= arguments.port < 2**16:
        raise ValueError("--port must be from 0 to 65535.")
    outputs, is_share = Outputs(arguments.table, arguments.author), arguments.table.suffix == SUFFIX
    if is_share:
        with (store := existing_share(arguments.table)).locked():
            author = arguments.author or store.book.marker
    else:
        with outputs.opened() as store:
            finish.refuse_unfinished(store)
            outputs.refuse_unwritable()
            finish.apply_rules(arguments, store)
            outputs.write_table(store, class_marks(store))
        author = arguments.author or user_name()
    queue = MarkingQueue(store, author, hide_names=arguments.hide_names)

    def write_files() -> list[str]:
        if is_share:
            left = [*queue.answers().values()].count(False)
            return [f"{left} answer(s) have no mark. Send back {arguments.table}, to be merged."]
        with outputs.opened() as current:
            outputs.refuse_unwritable()
            return outputs.write_all(current)

    if not queue.answers():
        print("There are no written answers to mark.", *write_files(), sep="\n")
        return
    with MarkingServer(queue, arguments.port, write_files) as server, suppress(KeyboardInterrupt):
        print(f"Mark at {server.address}\nTo stop, press Finish there, or Ctrl+C.", flush=True)
        if not arguments.no_browser:
            threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
        server.serve_forever()
    with server.lock:
        print(*server.said or write_files(), sep="\n")
