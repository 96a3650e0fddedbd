"""The marking screen: a page on this computer only, which saves each mark into the store."""

import json
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from mlevalkit_course.errors import CourseError
from mlevalkit_teach.gradebook.queue import MarkingQueue, Spot
from mlevalkit_teach.pages import render

LARGEST_REQUEST = 100_000
NOT_A_MARK = "That is not a mark. Load the page again."

Reply = tuple[HTTPStatus, str]


def address_of(spot: Spot | None) -> str:
    """An address always means the same answer, whatever is graded or marked meanwhile."""
    return "?" + urlencode({"question": spot[0], "student": spot[1]} if spot else {"student": "-"})


class MarkingServer(ThreadingHTTPServer):
    """`finish` writes the files, and says which. If it fails, marking goes on."""

    def __init__(self, queue: MarkingQueue, port: int, finish: Callable[[], list[str]]) -> None:
        super().__init__(("127.0.0.1", port), _MarkingHandler)
        self.queue, self.finish, self.lock = queue, finish, threading.Lock()
        self.said: list[str] = []
        # Other users of this computer, and pages in the browser, cannot guess the address.
        self.secret_path = f"/{secrets.token_urlsafe(16)}/"

    @property
    def address(self) -> str:
        return f"http://127.0.0.1:{self.server_port}{self.secret_path}"


class _MarkingHandler(BaseHTTPRequestHandler):
    server: MarkingServer

    def do_GET(self) -> None:
        self._answer(self._show, "text/html")

    def do_POST(self) -> None:
        self._answer(self._take, "application/json")

    def _show(self) -> Reply:
        asked, queue = dict(parse_qsl(urlsplit(self.path).query)), self.server.queue
        question = asked.get("question", "")
        if "student" not in asked:
            answers = {s: m for s, m in queue.answers().items() if question in ("", s[0])}
            first = next(iter(answers), None) if question else None
            unmarked = (spot for spot, is_marked in answers.items() if not is_marked)
            return HTTPStatus.SEE_OTHER, address_of(next(unmarked, first))
        screen = queue.screen((question, asked["student"]))
        return HTTPStatus.OK, render("marking.html", address_of=address_of, **screen)

    def _take(self) -> Reply:
        size, queue = int(self.headers.get("Content-Length", 0)), self.server.queue
        if not 0 < size <= LARGEST_REQUEST:
            raise CourseError("The comment is too long.")
        reply: Any
        match json.loads(self.rfile.read(size)):
            case {"finish": bool(anyway)}:
                reply = {"unmarked": 0 if anyway else [*queue.answers().values()].count(False)}
                if not reply["unmarked"]:
                    reply["said"] = self.server.said = self.server.finish()
                    threading.Timer(0.2, self.server.shutdown).start()
            case {"reusable": [str(question), str(name), str(points), str(text)]}:
                reply = queue.save_reusable(question, name, points, text)
            case {"spot": [str(name), str(key)], "answer": str(answer), **rest}:
                entry: Any = rest
                reply = queue.save((name, key), answer, **entry)
            case _:
                raise CourseError(NOT_A_MARK)
        return HTTPStatus.OK, json.dumps(reply)

    def _answer(self, work: Callable[[], Reply], kind: str) -> None:
        status, text = HTTPStatus.FORBIDDEN, "Open the address that `mlevalkit mark` printed last."
        if secrets.compare_digest(
            urlsplit(self.path).path.encode(), self.server.secret_path.encode()
        ):
            try:
                with self.server.lock:
                    status, text = work()
            except (LookupError, TypeError, AttributeError):
                status, text = HTTPStatus.BAD_REQUEST, NOT_A_MARK
            except (ValueError, OSError) as error:
                status, text = HTTPStatus.BAD_REQUEST, str(error)
        with suppress(ConnectionError):
            self.send_response(status)
            if status == HTTPStatus.SEE_OTHER:
                self.send_header("Location", self.server.secret_path + text)
            kind = kind if status == HTTPStatus.OK else "text/plain"
            self.send_header("Content-Type", f"{kind}; charset=utf-8")
            self.send_header("Cache-Control", "no-store")
            self.send_header("Referrer-Policy", "no-referrer")
            self.end_headers()
            self.wfile.write(text.encode(errors="replace"))

    def log_message(self, format: str, *args: Any) -> None:
        """The terminal has no use for a line a keystroke."""
