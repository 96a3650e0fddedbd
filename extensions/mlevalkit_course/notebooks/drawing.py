"""`draw`: a drawing that edits the literal in its own cell, so that saving the cell saves it."""

import json
import re
from contextlib import suppress
from typing import Any

from mlevalkit.support.live_view import live_view
from mlevalkit_course.errors import CourseError
from mlevalkit_course.kernel_state import state
from mlevalkit_course.notebooks.checking import question
from mlevalkit_course.questions.boards.board import Board
from mlevalkit_course.questions.values import is_blank
from mlevalkit_course.showing import in_notebook, say


def draw(question_id: str, answer: Any = "", *, part: str = "") -> Any:
    """Show a question's drawing, and return `answer`. What you draw is written into this call.

    >>> draw("02.14", "UUR")  # doctest: +ELLIPSIS
    A grid of ...
    'UUR'
    """
    if state.hand_in:
        return answer
    state.require_id()
    if not (board := question(question_id).board_for(part)):
        raise CourseError(f"{question_id} has no drawing{part and f' in part {part}'}.")
    if not in_notebook():
        say(f"{board.description} {board.form}")
        return answer
    call = _pattern_for(question_id, part)
    answer = _with_what_was_drawn(call, answer)
    _show(board, call, answer)
    return answer


def _pattern_for(question_id: str, part: str) -> str:
    """For both Python and JavaScript. Its second group is the literal."""
    name = str(question_id).replace(".", r"\.")
    ending = rf"""\s*,\s*part\s*=\s*["']{part}["']""" if part else r"\s*,?\s*\)"
    return rf"""(draw\(\s*["']{name}["']\s*,\s*)("[^"\n]*"|'[^'\n]*'|\.\.\.)(?={ending})"""


def _request() -> tuple[Any, dict[str, Any]]:
    """The shell, and the message that asked it to run this cell."""
    from IPython.core.getipython import get_ipython

    shell: Any = get_ipython()
    return shell, shell.kernel.get_parent()


def _with_what_was_drawn(call: str, answer: Any) -> Any:
    """Where the browser could not write into the cell, the next run of the cell does."""
    started_with, widget = state.drawings.get(call, (None, None))
    if not widget or widget.is_in_cell or not isinstance(answer, str) or answer != started_with:
        return answer
    shell, request = _request()
    content = request["content"]  # changed in place, for a second drawing in the same cell
    content["code"] = re.sub(call, lambda at: at[1] + json.dumps(widget.line), content["code"])
    shell.set_next_input(content["code"], replace=True)
    return widget.line


def _show(board: Board, call: str, answer: Any) -> None:
    from IPython.display import display

    from mlevalkit_course.drawings.widget import Drawings

    value = None
    with suppress(ValueError, TypeError):
        value = None if is_blank(answer) else board.read(answer)
    line = board.write(value) if value is not None else answer if isinstance(answer, str) else ""
    cell = _request()[1].get("metadata", {}).get("cellId", "")
    boards = [{"spec": board.spec, "place": 0, "count": 1}]
    widget = Drawings(boards=boards, line=line, call=call, cell=cell)
    state.drawings[call] = answer, widget
    still = {"image/svg+xml": board.svg(value), "text/plain": board.description}
    display({**live_view(widget), **still}, raw=True)  # type: ignore[no-untyped-call]
