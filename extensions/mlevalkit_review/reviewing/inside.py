"""What runs in the confined process: the user's cells, then the checks, then the experiments."""

import __future__

import ast
import gc
import os
import re
import sys
import traceback
import warnings
from collections.abc import Callable
from contextlib import suppress
from importlib.machinery import FileFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from mlevalkit_review.reviewing import by_hand, shuffling, watching
from mlevalkit_review.reviewing.checks import Checks, Fault
from mlevalkit_review.reviewing.instrumenting import Instrumenter
from mlevalkit_review.reviewing.job import UNDER_REVIEW, Job
from mlevalkit_review.reviewing.trail import Place

Report = Callable[..., None]
HOOKS = watching.HOOKS | by_hand.HOOKS
LEAST_SCORED = 20  # rows, for an experiment to mean anything
_TIMED = re.compile(r"(?m)^([ \t]*)%time[ \t]+")
_MAGIC = re.compile(r"(?m)^([ \t]*)(?:[%!?].*|[\w.]+\?\??|\w+ *= *[!%].*|pip install .*)$")
_OTHER_LANGUAGE = re.compile(r"\s*%%(?!time\b|capture\b)")
gc.freeze()  # the libraries stay loaded, so no run or exit need search them for garbage


def watch(report: Report, job: Job) -> None:
    watcher = watching.watcher
    checks = _run(report, job)
    report(ran=True)
    faults: dict[tuple[str, Place], Fault] = {}
    for name, check in checks.by_id().items() if checks.trials else ():
        try:
            for fault in check():
                faults.setdefault((fault.id, fault.place), fault)
            report(checked=name)
        except Exception:
            report(unchecked="check-failed", detail=name)
    followed = {each.place for each in watcher.predictions if each.was_scored}
    lost = [
        (each.place, "not-scored") for each in watcher.predictions if each.place not in followed
    ]
    for place, why in dict.fromkeys([*watcher.trail.unchecked, *lost]):
        report(unchecked=why, place=place)
    for number, fault in enumerate(faults.values()):
        where = {"place": fault.place, "scored": fault.trial.place}
        report(finding=number, id=fault.id, wording=fault.wording, facts=fault.facts, **where)
    last = _last_test(checks)
    report(figures=len(checks.trials), plan=last and shuffling.plan_for(watcher, last))
    for number, fault in enumerate(faults.values() if job.experiment_seconds else ()):
        scored = sum(len(each.test.rows) for each in checks.folds_of(fault.trial))
        if fault.experiment and scored >= LEAST_SCORED:
            report(step=f"Measuring {fault.id}")
            with suppress(Exception):  # the finding stands, without a size
                figures = [float(each) for each in fault.experiment()]
                measure = fault.trial.measure
                report(measured=number, figures=figures, name=measure.name, sign=measure.sign)


def watch_shuffled(report: Report, job: Job, plan: dict[str, Any]) -> None:
    shuffler = shuffling.Shuffler(watching.watcher, plan, job.subject)
    watching.watcher.on_assignment = shuffler
    checks = _run(lambda **content: None, job)
    if not (last := _last_test(checks)) or shuffler.rows is None:
        return
    with suppress(Exception):
        if "fold" in plan:
            figures = shuffling.fold_figures(checks.trail, last, shuffler.rows)
            report(by_fold=figures, name=last.measure.name, sign=last.measure.sign)
        elif shuffling.fingerprint(last) != plan["unshuffled"]:
            area = shuffling.auroc_above_chance(checks.folds_of(last), shuffler.rows_a_subject)
            if area:
                where = {"place": last.place, "scored": last.place, "facts": {"value": area}}
                report(finding=-1, id="survives-shuffle", wording="evidence", **where)
            report(checked="survives-shuffle")


def _last_test(checks: Checks) -> Any:
    with suppress(Exception):
        tests = (each for each in checks.held_out if not each.fit.name.startswith("Dummy"))
        return next((each for each in tests if not checks.is_for_tuning(each)), None)


def _run(report: Report, job: Job) -> Checks:
    watcher, instrumenter = watching.watcher, Instrumenter()
    main = sys.modules["__main__"] = ModuleType("__main__")
    names = vars(main) | HOOKS | {"display": lambda *args, **options: None}
    vars(main).update(names, __file__=str(Path(job.name).absolute()))
    sys.argv = [job.name]
    os.environ.update({UNDER_REVIEW: "1", "MLEVALKIT_RECORD": "off"})
    _watch_modules_beside(instrumenter)
    np.random.seed(0)  # noqa: NPY002 (so that work with no seed gets the same review each time)
    watcher.wanted_columns = [name for name in (job.subject, job.time) if name]
    watcher.is_busy = False
    try:
        for cell, source in job.cells.items():
            report(step=f"Running cell {cell}" if cell else "Running", at=cell)
            _run_cell(report, instrumenter, cell, source, vars(main))
            watcher.look_for_frames(list(vars(main).values()))
            if plots := sys.modules.get("matplotlib.pyplot"):
                plots.close("all")
    except KeyboardInterrupt:
        report(unchecked="out-of-time", place=(cell, 1))
    watcher.is_busy = True
    warnings.simplefilter("ignore")
    return Checks(watcher.trail, instrumenter, job)


def _run_cell(
    report: Report, instrumenter: Instrumenter, cell: int, source: str, names: dict[str, Any]
) -> None:
    """After a failed import or bare call it goes on, since a missing plot matters to no figure."""
    if _OTHER_LANGUAGE.match(source):
        return report(unchecked="other-language", place=(cell, 1))
    try:
        ast.parse(source)
    except SyntaxError:
        indent = re.match(r"(?:\s*\n)?([ \t]*)", source)  # which IPython forgives
        source = re.sub(f"(?m)^{indent[1]}", "", source) if indent else source
        source = _MAGIC.sub(r"\1pass", _TIMED.sub(r"\1", source))
    try:
        statements = instrumenter.rewrite(source, cell).body
    except SyntaxError as error:
        return report(unchecked="failed", place=(cell, error.lineno or 1), detail=error.msg)
    flags = __future__.annotations.compiler_flag * ("import annotations" in source)
    for statement in statements:
        try:
            exec(compile(ast.Module([statement], []), f"<{cell}>", "exec", flags), names)
        except SystemExit as error:
            if error.code:
                place = cell, statement.lineno
                report(unchecked="failed", place=place, detail=f"it exited with {error.code}")
            return None
        except Exception as error:
            detail = traceback.format_exception_only(error)[0].strip().splitlines()[0][:200]
            report(unchecked="failed", place=(cell, statement.lineno), detail=detail)
            inner = statement.body[-1] if isinstance(statement, ast.With) else statement
            if not isinstance(inner, ast.Import | ast.ImportFrom | ast.Expr | ast.For):
                return None
    return None


def _watch_modules_beside(instrumenter: Instrumenter) -> None:
    work = Path.cwd()

    class Loader(SourceFileLoader):
        def exec_module(self, module: ModuleType) -> None:
            source, name = self.get_source(self.name) or "", str(Path(self.path).relative_to(work))
            vars(module).update(HOOKS)
            exec(compile(instrumenter.rewrite(source, name), self.path, "exec"), vars(module))

    def finder(folder: str) -> FileFinder:
        if not Path(folder).absolute().is_relative_to(work):
            raise ImportError
        return FileFinder(folder, (Loader, [".py"]))

    sys.path_hooks.insert(0, finder)
    sys.path_importer_cache.pop(str(work), None)
