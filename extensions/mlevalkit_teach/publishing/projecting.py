"""A small server, for this computer only, that draws widgets' frames for a full-screen page."""

import json
import re
import sys
import threading
from collections.abc import Sequence
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from string import Template
from typing import Any

from mlevalkit.widgets import BY_LESSON, Explorer
from mlevalkit.widgets.grips import WEB
from mlevalkit_teach.publishing.standalone import frame_at, markup

LOOPBACK = "127.0.0.1"


def choose_widgets(name: str) -> list[type[Explorer]]:
    """A lesson's widgets, given its number or its file's name, or the one widget of this name."""
    number = re.fullmatch(r"(\d\d?)(_.*)?", name)
    for lesson, kinds in BY_LESSON.items():
        if number and int(number[1]) == int(lesson):
            return kinds
        if named := [kind for kind in kinds if kind.__name__.lower() == name.lower()]:
            return named
    choices = ", ".join(
        f"{lesson} ({', '.join(kind.__name__ for kind in kinds)})"
        for lesson, kinds in BY_LESSON.items()
    )
    raise ValueError(f"{name!r} names no widget with sliders. Give a number or a name: {choices}.")


class Projector(ThreadingHTTPServer):
    """Serves each widget under /NAME/."""

    allow_reuse_address = sys.platform != "win32"  # there it would share a port that is in use

    def __init__(self, kinds: Sequence[type[Explorer]], port: int = 0) -> None:
        self.explorers = {kind.__name__: kind() for kind in kinds}
        self.drawing = threading.Lock()  # matplotlib draws one thing at a time
        try:
            super().__init__((LOOPBACK, port), _Handler)
        except (OSError, OverflowError) as error:
            raise ValueError(f"Cannot use port {port} ({error}). Leave out --port.") from error
        self.url = f"http://{LOOPBACK}:{self.server_port}/"

    def answer(self, path: str) -> tuple[str, bytes]:
        """The type and content at `path`. Raises LookupError if there is nothing there."""
        name, _, part = path.removeprefix("/").partition("/")
        explorer = self.explorers[name]
        if part == "":
            return "text/html; charset=utf-8", self._page(name).encode()
        if part == "background.png":
            return "image/png", explorer.background
        if re.fullmatch(r"frame\?at=" + ",".join([r"\d{1,6}"] * len(explorer.sliders)), part):
            stops = [int(stop) for stop in re.findall(r"\d+", part)]
            return "application/json", json.dumps(frame_at(explorer, stops)._asdict()).encode()
        raise LookupError(path)

    def _page(self, name: str) -> str:
        files = (
            Path(__file__).with_name("projector.html"),
            WEB / "explorer.css",
            WEB / "explorer.js",
        )
        page, style, script = (file.read_text(encoding="utf-8") for file in files)
        names = list(self.explorers)
        start = names.index(name)  # all are on the page, since leaving it would end full screen
        return Template(page).substitute(
            title=name,
            style=style,
            script=script,
            widgets="".join(
                markup(self.explorers[each], f"/{each}/background.png")
                for each in names[start:] + names[:start]
            ),
            more=" · N next widget" if len(names) > 1 else "",
        )

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # a tab was closed
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: Projector

    def do_GET(self) -> None:
        if self.path == "/":
            self._send(HTTPStatus.FOUND, {"Location": f"/{next(iter(self.server.explorers))}/"})
            return
        try:
            with self.server.drawing:
                kind, content = self.server.answer(self.path)
        except LookupError:
            self.send_error(HTTPStatus.NOT_FOUND)
        else:
            self._send(HTTPStatus.OK, {"Content-Type": kind}, content)

    def _send(self, status: HTTPStatus, headers: dict[str, str], content: bytes = b"") -> None:
        self.send_response(status)
        for name, value in {**headers, "Content-Length": str(len(content))}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, format: str, *args: Any) -> None:
        """Stay quiet: one drag makes dozens of requests."""
