"""What practice and the quiz share. Each is a state that a notebook or a web page draws."""

from __future__ import annotations

import linecache
import re
from contextlib import redirect_stdout
from dataclasses import replace
from io import StringIO
from textwrap import indent
from typing import Any

import numpy as np

import mlevalkit
from mlevalkit_course.questions import Question, Verdict, describe_error, find
from mlevalkit_course.questions.given_data import Given
from mlevalkit_course.questions.observing import LONGEST_OUTPUT
from mlevalkit_course.showing import (
    as_markdown,
    in_notebook,
    show_markdown,
    tick_or_cross,
)
from mlevalkit_course.study.screens import Drawable

CODE_FILE = "<your code>"


class Activity(Drawable):
    """It shows itself with an answer box, or answers plain calls."""

    def show(self, plain: bool = False) -> None:
        """Show it again: with an answer box in a notebook, unless `plain`."""
        if plain or not in_notebook():
            screen = self.screen()
            code = screen.starter and f"```python\n{screen.starter}\n```"
            calls = self.plain_calls if screen.box else ""
            show_markdown(
                "\n\n".join(filter(None, [screen.question, code, screen.feedback, calls]))
            )
        else:
            from mlevalkit_course.study.panel import show_panel

            show_panel(self)

    def _call(self, action: str, typed: Any = "", reason: str = "") -> None:
        """Take an action from a plain call, and show what it changed."""
        before = self.screen()
        self.act(action, typed, reason)
        if self.redraw:
            self.redraw()
        if self.screen().question == before.question:
            show_markdown(self.screen().feedback)
        else:
            self.show(plain=True)

    def _ipython_display_(self) -> None:
        """It has shown itself already."""


def reply_to(verdict: Verdict) -> str:
    bold = verdict.headline and f"**{verdict.headline}**"
    rest = as_markdown(verdict.message)[len(verdict.headline) :]
    sign = "" if verdict.status == "sealed" else f"{tick_or_cross(verdict.correct)} "
    return f"{sign}{bold}{rest}"


def _given(question_id: str, variant: int = 0) -> Given:
    return find(question_id).in_variant(variant).given


def check_typed(posed: Question, typed: Any) -> Verdict:
    """Judge what was typed into a box: an answer, or the code that gives one."""
    if not (posed.starter and isinstance(typed, str) and re.search(r"=|\bdef |\(.*\n", typed)):
        return posed.check(typed)
    names: dict[str, Any] = {"np": np, "mk": mlevalkit, "given": _given, "__name__": "__main__"}
    linecache.cache[CODE_FILE] = (len(typed), None, typed.splitlines(keepends=True), CODE_FILE)
    try:
        with redirect_stdout(StringIO()) as printed:
            exec(compile(typed, CODE_FILE, "exec"), names)
    except (Exception, SystemExit) as error:
        verdict = Verdict("unreadable", f"Your code stopped with {describe_error(error)}")
    else:
        if posed.answer_name in names:
            verdict = posed.check(names[posed.answer_name])
        else:
            verdict = Verdict("unreadable", f"Your code must define `{posed.answer_name}`.")
    if output := printed.getvalue()[: 4 * LONGEST_OUTPUT].rstrip():
        detail = f"{verdict.detail}\nYour code printed:\n{indent(output, '    ')}"
        return replace(verdict, detail=detail)
    return verdict
