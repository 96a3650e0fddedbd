"""The grader's agent inside a student's kernel. It passes answers out, and judges nothing."""

import ast
import builtins
import contextlib
import io
import json
import os
import re
import sys
from pathlib import Path
from typing import Any

from mlevalkit.course import checking
from mlevalkit.course.notebook_state import state
from mlevalkit.course.observing import describe_error

CHECK_ALIAS = "_mlevalkit_check"


class UseTheRealCheck(ast.NodeTransformer):
    """Send `check("01.3", ...)` to the package, whatever the notebook means by `check`."""

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        name = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
        first = getattr(node.args[0], "value", None) if node.args else None
        if name == "check" and isinstance(first, str) and re.fullmatch(r"\d\d?\.\d+", first):
            node.func = ast.copy_location(ast.Name(CHECK_ALIAS, ast.Load()), node.func)
        return node


class _Sink(io.TextIOWrapper):
    """Refuses IPython's patch of `write`, which would keep all that is printed in memory."""

    def __setattr__(self, name: str, value: Any) -> None:
        if name != "write":
            super().__setattr__(name, value)


def install(shell: Any, records: str, variant: int, memory_limit: int) -> None:
    """Append each answer and each cell's error to `records`, one line of JSON apiece."""

    def record(**content: Any) -> None:
        with Path(records).open("a", encoding="utf-8") as file:
            file.write(json.dumps(content) + "\n")

    def record_error(result: Any) -> None:
        if error := result and (result.error_before_exec or result.error_in_exec):
            record(error=describe_error(error))

    state.variant = variant
    state.hand_in = lambda exercise_id, seen: record(id=exercise_id, seen=seen)
    setattr(builtins, CHECK_ALIAS, checking.check)
    shell.ast_transformers.append(UseTheRealCheck())
    shell.events.register("post_run_cell", record_error)
    shell.ask_exit = lambda: None  # or exit() would take the next cell down with it
    shell.showtraceback = lambda *args, **kwargs: None  # slow, and nobody would see it
    sys.stdout = sys.stderr = _Sink(Path(os.devnull).open("wb"), "utf-8", "replace")  # noqa: SIM115
    _limit_memory(memory_limit)


def _limit_memory(limit: int) -> None:
    """Make a huge allocation fail at once. Elsewhere the grader's watch on memory catches it."""
    if sys.platform == "linux":
        import resource

        with contextlib.suppress(ValueError):  # a stricter limit is in force already
            resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
