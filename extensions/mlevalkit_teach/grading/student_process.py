"""What runs in a student's process: their cells, in IPython. It passes answers out unjudged."""

import ast
import builtins
import contextlib
import io
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from mlevalkit_course.kernel_state import state
from mlevalkit_course.notebooks import checking
from mlevalkit_course.questions import Variant, describe_error, unpack_questions

CHECK_ALIAS = "_mlevalkit_check"
INSTALLERS = ("pip", "conda", "mamba", "micromamba", "uv")
_INSTALLING = re.compile(rf"\b({'|'.join(INSTALLERS)}|apt|apt-get)[\d.]*\s")
_IMPORT = re.compile(r"^(?:import|from [\w.]+ import) [\w., *]+(?:#.*)?$", re.MULTILINE)


class UseTheRealCheck(ast.NodeTransformer):
    """Send `check("01.3", ...)` to the package, whatever the notebook means by `check`."""

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        name = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
        first = getattr(node.args[0], "value", None) if node.args else None
        if name == "check" and isinstance(first, str) and re.fullmatch(r"(\d\d?|own)\.\d+", first):
            node.func = ast.copy_location(ast.Name(CHECK_ALIAS, ast.Load()), node.func)
        return node


class _Sink(io.TextIOWrapper):
    """Refuses IPython's patch of `write`, which would keep all that is printed in memory."""

    def __setattr__(self, name: str, value: Any) -> None:
        if name != "write":
            super().__setattr__(name, value)


class _Shell(InteractiveShell):
    """Runs a cell a statement at a time, so that a line that fails costs as little as it can."""

    position = 0
    fatal: frozenset[tuple[int, int]] = frozenset()  # statements that took an earlier process down
    report: Any

    async def run_ast_nodes(self, nodelist: list[ast.stmt], *args: Any, **options: Any) -> bool:
        """A failed import or bare call assigned nothing, so the cell goes on. After any other
        failure its names cannot be trusted, and only its imports still run."""
        position, self.position = self.position, 0  # a cell magic may run a cell within this one
        options["interactivity"] = "none"
        run: Any = super().run_ast_nodes
        if not position:
            return bool(await run(nodelist, *args, **options))
        only_imports, result = False, options["result"]
        for index, node in enumerate(nodelist):
            is_import = isinstance(node, ast.Import | ast.ImportFrom)
            if only_imports and not is_import:
                continue
            self.report(statement=index)
            result.error_in_exec = None
            failed = (position, index) in self.fatal or await run([node], *args, **options)
            if error := result.error_in_exec or result.error_before_exec:
                self.report(error=describe_error(error))
                result.error_before_exec = None
            is_harmless = is_import or isinstance(node, ast.Expr)
            only_imports |= isinstance(error, KeyboardInterrupt) or (failed and not is_harmless)
        return False

    def system(self, cmd: str) -> None:
        if not _INSTALLING.search(cmd):
            self.system_piped(cmd)  # type: ignore[no-untyped-call]

    def _ignore(self, *args: Any, **options: Any) -> None:
        """Nobody sees tracebacks or windows here, and exit() must not cost the next cell."""

    showtraceback = showsyntaxerror = enable_gui = ask_exit = _ignore


def run_cells(
    report: Callable[..., None],
    sources: dict[int, str],
    fatal: frozenset[tuple[int, int]],
    variant: int,
    shuffled: bool,
    own_questions: str,
) -> None:
    """Report each answer and error."""
    scratch = Path.cwd().parent
    # However an installer is started, it finds no Python to change.
    nowhere = str(scratch / "nowhere")
    os.environ.update(dict.fromkeys(("PIP_PYTHON", "PIP_TARGET", "UV_PYTHON"), nowhere))
    os.environ.update(CONDA_DRY_RUN="1", IPYTHONDIR=str(scratch / "ipython"))
    os.environ.update(MLEVALKIT_RECORD="off")
    sys.stdout = sys.stderr = _Sink(io.FileIO(os.devnull, "w"), "utf-8", "replace")
    state.variant, state.shuffled = Variant(variant), shuffled
    state.own = unpack_questions(own_questions) if own_questions else {}
    state.hand_in = lambda question_id, seen: report(id=question_id, seen=seen)
    setattr(builtins, CHECK_ALIAS, checking.check)
    shell: Any = _Shell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    shell.report, shell.fatal = report, fatal
    shell.ast_transformers.append(UseTheRealCheck())
    for magic in (*INSTALLERS, "matplotlib"):
        shell.register_magic_function(lambda line: None, magic_name=magic)
    for position, source in sources.items():
        with contextlib.suppress(KeyboardInterrupt):  # one that lands between two cells
            report(cell=position)
            shell.position = position
            if error := shell.run_cell(source).error_before_exec:
                report(error=describe_error(error))
                shell.position = position
                shell.run_cell("\n".join(_IMPORT.findall(source)))
