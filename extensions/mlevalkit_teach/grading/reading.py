"""The answers that a notebook states outright, for where its code may not be run."""

import ast
import re
from contextlib import suppress
from operator import add, mul, sub, truediv
from typing import Any

from mlevalkit_course.notebooks.notebook_format import Document, ids_checked_in
from mlevalkit_course.questions import Observation, Question

_OPERATIONS = {ast.Add: add, ast.Sub: sub, ast.Mult: mul, ast.Div: truediv}
_UNREADABLE = (SyntaxError, ValueError, TypeError, LookupError, ArithmeticError, RecursionError)


def read_answers(document: Document, questions: list[Question]) -> dict[str, Observation]:
    """A question is left out if its answer takes more than arithmetic to find."""
    by_id = {question.id: question for question in questions}
    seen: dict[str, Observation] = {name: {} for name in by_id}
    outlines = {ast.dump(ast.parse(each.outline).body[0]) for each in questions if each.outline}
    known: dict[str, Any] = {}
    for cell in (cell for cell in document.cells if cell.kind == "code"):
        try:
            statements = ast.parse(cell.source).body
        except (*_UNREADABLE, MemoryError):  # such as a line for IPython
            known.clear()
            seen = {name: s for name, s in seen.items() if name not in ids_checked_in(cell.source)}
            continue
        for statement in statements:
            with suppress(*_UNREADABLE):
                match statement:
                    case ast.Assign([ast.Name(name)], value):
                        known[name] = _value_of(value, known)
                        continue
                    case ast.FunctionDef(name) if ast.dump(statement) in outlines:
                        known[name] = ...
                        continue
                    case ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(str(name)), value])):
                        answer = by_id[name].observe(_value_of(value, known))
                        seen |= {name: answer} if answer else {}
                        continue
            for node in ast.walk(statement):  # it may change whatever it names
                known.pop(getattr(node, "id", getattr(node, "name", "")), None)
            for name in ids_checked_in(ast.get_source_segment(cell.source, statement) or ""):
                seen.pop(name, None)
    return seen


def as_written(document: Document, name: str) -> str:
    """What stands after the answer's `=`, for where Python could not take it, as with `75%`."""
    call = rf"""check\(\s*["']{re.escape(name)}["'],\s*(\w+)\s*\)"""
    checks, (lesson, _, number) = [*re.finditer(call, document.code)], name.partition(".")
    variable = checks[-1][1] if checks else f"answer_(?:{lesson}_)?{number}"
    code = document.code[: checks[-1].start() if checks else None]  # the name may be used again
    found = re.findall(rf"(?m)^{variable} *=(.*(?:\n[ \t)\]}}].*)*)", code)
    text = " ".join(re.sub("#.*", "", found[-1]).split()) if found else ""
    return "" if text == "..." else text


def _value_of(node: ast.expr, known: dict[str, Any]) -> Any:
    """Arithmetic is in floats, and a list holds no named list, so that nothing grows huge."""
    match node:
        case ast.Name(name):
            return known[name]
        case ast.BinOp(left, sign, right):
            return _OPERATIONS[type(sign)](*(_value_of(e, known) + 0.0 for e in (left, right)))
        case ast.List(items) | ast.Tuple(items):
            return [
                _value_of(each, known) + 0 if isinstance(each, ast.Name) else _value_of(each, known)
                for each in items
            ]
    return ast.literal_eval(node)
