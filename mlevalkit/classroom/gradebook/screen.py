"""The marking screen: a page on this computer only, which saves each mark into the table."""

import json
import secrets
import threading
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qs, urlsplit

from mlevalkit.classroom.gradebook.feedback import right_number
from mlevalkit.classroom.gradebook.merging import merge
from mlevalkit.classroom.gradebook.outputs import Outputs
from mlevalkit.classroom.gradebook.table import as_cell, as_number
from mlevalkit.classroom.grading.results import Batch
from mlevalkit.classroom.pages import render
from mlevalkit.course.bank.catalogue import find
from mlevalkit.course.bank.solutions import explanation_of
from mlevalkit.course.errors import CourseError

LARGEST_REQUEST = 100_000


class MarkingQueue:
    """The written answers, one question's together. The table is the only store of their marks."""

    def __init__(self, batch: Batch, outputs: Outputs) -> None:
        self._batch, self._outputs = batch, outputs
        self.lock = threading.Lock()
        self.answers = [
            (item, at)
            for item in batch.items.values()
            for at, result in enumerate(batch.results)
            if result.reasons.get(item.id)
        ]

    def page(self, number: int | None) -> str:
        """The answer with that number, from 1. By default, the first that has no mark."""
        rows = merge(self._batch, self._outputs.earlier_rows()).rows
        marks = [rows[at][f"{item.id} reason"].strip() for item, at in self.answers]
        unmarked = [place for place, mark in enumerate(marks, start=1) if not mark]
        number = number or next(iter(unmarked), 0)
        common = {"title": self._batch.title, "count": len(marks), "left": len(unmarked)}
        if not 0 < number <= len(marks):
            return render("marking.html", number=len(marks) + 1, item=None, **common)
        item, at = self.answers[number - 1]
        result, is_bank = self._batch.results[at], not item.is_own
        return render(
            "marking.html",
            number=number,
            item=item,
            result=result,
            right=right_number(item, result.variant) if is_bank else "",
            model=explanation_of(find(item.id), result.variant) if is_bank else "",
            mark=marks[number - 1],
            comment=rows[at][f"{item.id} comment"],
            **common,
        )

    def save(self, number: int, mark: str, comment: str) -> None:
        """The comment is kept even where the mark is refused."""
        item, at = self.answers[number - 1]
        points = as_number(mark)
        is_sound = not mark.strip() or (points is not None and points <= item.written_points)
        merged = merge(self._batch, self._outputs.earlier_rows())
        merged.rows[at][f"{item.id} comment"] = comment.strip()
        if is_sound:
            merged.rows[at][f"{item.id} reason"] = "" if points is None else as_cell(points)
        self._outputs.write_rows(merge(self._batch, merged.rows + merged.leftover))
        if not is_sound:
            raise CourseError(f"The mark must be a number from 0 to {item.written_points:g}.")


class MarkingServer(ThreadingHTTPServer):
    def __init__(self, desk: MarkingQueue, port: int) -> None:
        super().__init__(("127.0.0.1", port), _MarkingHandler)
        # Other users of this computer, and pages in the browser, cannot guess the address.
        self.desk, self.secret_path = desk, f"/{secrets.token_urlsafe(16)}/"

    @property
    def address(self) -> str:
        return f"http://127.0.0.1:{self.server_port}{self.secret_path}"


class _MarkingHandler(BaseHTTPRequestHandler):
    server: MarkingServer

    def do_GET(self) -> None:
        self._answer(self._show)

    def do_POST(self) -> None:
        self._answer(self._take)

    def _show(self) -> str:
        asked = parse_qs(urlsplit(self.path).query).get("answer", [""])[0]
        return self.server.desk.page(int(asked) if asked.isdecimal() else None)

    def _take(self) -> str:
        size = int(self.headers.get("Content-Length", 0))
        if not 0 < size <= LARGEST_REQUEST:
            raise CourseError("The comment is too long.")
        match json.loads(self.rfile.read(size)):
            case {"finish": True}:
                threading.Timer(0.2, self.server.shutdown).start()
            case {"answer": int(number), "mark": str(mark), "comment": str(comment)} if (
                0 < number <= len(self.server.desk.answers)
            ):
                self.server.desk.save(number, mark, comment)
            case _:
                raise CourseError("That is not a mark. Load the page again.")
        return "Saved"

    def _answer(self, work: Any) -> None:
        status, text = HTTPStatus.FORBIDDEN, "Open the address that `mlevalkit mark` printed last."
        if secrets.compare_digest(
            urlsplit(self.path).path.encode(), self.server.secret_path.encode()
        ):
            try:
                with self.server.desk.lock:
                    status, text = HTTPStatus.OK, work()
            except (ValueError, OSError) as error:
                status, text = HTTPStatus.BAD_REQUEST, str(error)
        with suppress(ConnectionError):
            self.send_response(status)
            kind = "html" if status == HTTPStatus.OK else "plain"
            self.send_header("Content-Type", f"text/{kind}; charset=utf-8")
            self.send_header("Cache-Control", "no-store")
            self.send_header("Referrer-Policy", "no-referrer")
            self.end_headers()
            self.wfile.write(text.encode(errors="replace"))

    def log_message(self, format: str, *args: Any) -> None:
        """The terminal has no use for a line a keystroke."""
