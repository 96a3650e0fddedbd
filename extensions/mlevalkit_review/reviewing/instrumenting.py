"""Rewriting the user's code so that its calls can be watched. No library is changed.

`model.fit(X, y)` becomes `_review_call(model.fit, cell, line)(X, y)`.
"""

import ast
import builtins
import math
import re
from typing import Any

from mlevalkit_review.reviewing.trail import Place

_PLAIN_METHODS = {*dir(list), *dir(dict), *dir(str), *dir(math)}
_BRINGS_DATA = re.compile(
    r"(read|load|fetch|make(?!_(pipeline|column|scorer|union)))_\w+|load|loadtxt|genfromtxt|\w*normal"
    r"|randn?|randint|random|uniform|integers|binomial|poisson|exponential|choice"
)
_STATISTICS = ("mean", "median", "std", "min", "max", "mode")
_SCALING = ("scale", "minmax_scale", "maxabs_scale", "robust_scale", "zscore")
_BY_ROW = re.compile(r"\((axis=)?(-?1|'columns')|, axis=-?1")
_FILLS = re.compile(
    r"[^#]*(fillna|Imputer\(|groupby\(.*\.(transform|apply)\(|is(na|null|nan)\(.*\] *=[^=])"
)


class Instrumenter(ast.NodeTransformer):
    def __init__(self) -> None:
        self.cell: int | str = 0
        self.reads_best_score = False
        self.fills: dict[Place, str] = {}  # the lines that may fill blanks
        self._summaries: dict[str, set[str]] = {}  # by variable, the tables that it summarises

    def rewrite(self, source: str, cell: int | str) -> ast.Module:
        self.cell, lines = cell, enumerate(source.splitlines(), start=1)
        self.fills |= {Place(cell, at): line for at, line in lines if _FILLS.match(line)}
        tree: ast.Module = self.visit(ast.parse(source))
        return ast.fix_missing_locations(tree)

    def _hook(self, name: str, at: Any, *arguments: ast.expr) -> ast.Call:
        place = ast.Constant(self.cell), ast.Constant(at.lineno)
        call = ast.Call(ast.Name(f"_review_{name}", ast.Load()), [*arguments, *place], [])
        return ast.copy_location(call, at)

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.reads_best_score |= node.attr == "best_score_"
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if _BRINGS_DATA.fullmatch(name := _name_of(node)):
            return self._hook("data", node, node)
        if name in ("mean", "sum"):  # an accuracy by hand: (predicted == truth).mean()
            for each in (getattr(node.func, "value", None), *node.args[:1]):
                match each:
                    case ast.Compare(ops=[ast.Eq() | ast.NotEq()], comparators=[right]):
                        each.left = self._hook("left", node, each.left)
                        each.comparators = [self._hook("right", node, right)]
        is_method = isinstance(node.func, ast.Attribute)
        if name not in (_PLAIN_METHODS if is_method else vars(builtins)):
            node.func = self._hook("call", node, node.func)
        return node

    def visit_Assign(self, node: ast.Assign) -> Any:
        summarised, table = self._summarised_in(node.value), _adjusted_in(node.value)
        self._summaries[ast.unparse(node.targets[0])] = set() if table else summarised
        self.generic_visit(node)
        if table in summarised:  # such as (X - X.mean()) / X.std()
            before = ast.parse(str(table), mode="eval").body
            node.value = self._hook("by_hand", node, before, node.value)
        return [node, ast.copy_location(ast.Expr(self._hook("assigned", node)), node)]

    def _summarised_in(self, value: ast.expr) -> set[str]:
        found: set[str] = set()
        for node in ast.walk(value):
            match node:
                case ast.Name(id=name):
                    found |= self._summaries.get(name, set())
                case ast.Call() if _BY_ROW.search(ast.unparse(node)):
                    continue
                case ast.Call(args=[table, *_]) if _name_of(node) in _SCALING:
                    found.add(ast.unparse(table))
                case ast.Call(func=ast.Attribute(value=table, attr=name)) if name in _STATISTICS:
                    is_numpy = ast.unparse(table) == "np" and node.args
                    found.add(ast.unparse(node.args[0] if is_numpy else table))
        return found


def _name_of(call: ast.Call) -> str:
    return str(getattr(call.func, "attr", None) or getattr(call.func, "id", ""))


def _adjusted_in(value: ast.expr) -> str | None:
    """The table that this shifts, scales or fills, if naming it again can have no effect."""
    match value:
        case ast.BinOp(left=ast.BinOp() as inner, op=ast.Div()):
            return _adjusted_in(inner)
        case ast.Call(args=[table, *_]) if _name_of(value) in _SCALING:
            pass
        case ast.BinOp(left=table, op=ast.Sub() | ast.Div()):
            pass
        case ast.Call(func=ast.Attribute(value=table, attr="fillna")):
            pass
        case _:
            return None
    return None if "(" in ast.unparse(table) else ast.unparse(table)
