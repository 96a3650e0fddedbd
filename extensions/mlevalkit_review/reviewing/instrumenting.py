"""Rewriting the user's code so that its calls can be watched. No library is changed.

`model.fit(X, y)` becomes `_review_call(model.fit, cell, line)(X, y)`.
"""

import ast
import builtins
import math
import re
from typing import Any

from mlevalkit_review.reviewing.estimators import RANKING
from mlevalkit_review.reviewing.trail import Place

_PLAIN_METHODS = {*dir(list), *dir(dict), *dir(str), *dir(math)}
_BRINGS_DATA = re.compile(
    r"(read|load|fetch|make(?!_(pipeline|column|scorer|union)))_\w+|load|loadtxt|genfromtxt|\w*normal"
    r"|randn?|randint|random|uniform|integers|binomial|poisson|exponential|choice"
)
_STATISTICS = ("mean", "median", "std", "var", "min", "max", "mode", "ptp")
_CORRELATIONS = ("corr", "corrwith", "corrcoef", "pearsonr", "spearmanr")
_FILLING = {"fillna", "replace", "nan_to_num", "isna", "isnull", "isnan"}
_RESULT = "_review_result"
_BY_ROW = re.compile(r"\((axis=)?(-?1|'columns')|, axis=-?1")
_FILLS = re.compile(
    r"[^#]*(fillna|Imputer\(|groupby\(.*\.(transform|apply)\(|is(na|null|nan)\(.*\] *=[^=])"
)


class Instrumenter(ast.NodeTransformer):
    def __init__(self) -> None:
        self.cell: int | str = 0
        self.reads_best_score = self._has_a_curve = False
        self._from_statistics: set[str] = set()  # others are not watched, to keep loops quick
        self._whole_at: list[str] = []  # calls whose whole table a statistic is of, in effect
        self.fills: dict[Place, str] = {}  # the lines that may fill blanks
        self._from_correlations: set[str] = set(_CORRELATIONS)  # the names that depend on one

    def rewrite(self, source: str, cell: int | str) -> ast.Module:
        self.cell, lines = cell, enumerate(source.splitlines(), start=1)
        self.fills |= {Place(cell, at): line for at, line in lines if _FILLS.match(line)}
        tree = ast.parse(source)
        self._trace_correlations(tree)
        self.visit(tree)
        return ast.fix_missing_locations(tree)

    def _trace_correlations(self, node: ast.AST, is_under_one: bool = False) -> None:
        """Through assignments, and the loops, tests and functions that gather column names."""
        match node:
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                if self._chooses(value):  # it is a table again
                    self._from_correlations.discard(name)
                elif is_under_one or self._is_correlation(value):
                    self._from_correlations.add(name)
            case ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr="append" | "add")):
                self._from_correlations |= {name} if is_under_one else set()
            case ast.If(test=head) | ast.For(iter=head):
                is_under_one = is_under_one or self._is_correlation(head)
        for child in ast.iter_child_nodes(node):
            self._trace_correlations(child, is_under_one)
        if isinstance(node, ast.FunctionDef) and _words(node) & {*_CORRELATIONS}:
            self._from_correlations.add(node.name)

    def _is_correlation(self, node: ast.AST) -> bool:
        return bool(_words(node) & self._from_correlations)

    def _chooses(self, value: ast.expr) -> bool:
        """Whether it takes or drops columns of a table by their correlations."""
        is_taking = isinstance(value, ast.Subscript) or "drop" in _words(value)
        table = _root(value)
        return is_taking and table not in self._from_correlations and self._is_correlation(value)

    def _hook(self, name: str, at: Any, *arguments: ast.expr) -> ast.Call:
        place = ast.Constant(self.cell), ast.Constant(at.lineno)
        call = ast.Call(ast.Name(f"_review_{name}", ast.Load()), [*arguments, *place], [])
        return ast.copy_location(call, at)

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.reads_best_score |= node.attr == "best_score_"
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name = _name_of(node)
        self._has_a_curve |= name.startswith(RANKING)
        is_statistic = name.removeprefix("nan") in _STATISTICS
        is_of_columns = is_statistic and not _BY_ROW.search(ast.unparse(node))
        self.generic_visit(node)
        if _BRINGS_DATA.fullmatch(name):
            return self._hook("data", node, node)
        if name in ("mean", "sum"):  # a measure by hand, such as (predicted == truth).mean()
            for each in (getattr(node.func, "value", None), *node.args[:1]):
                self._hook_sides(each)
        if is_of_columns or name in self._whole_at:
            self._hook_table("summarised", node)
        elif name in _CORRELATIONS:
            self._hook_table("correlated", node)
        is_method = isinstance(node.func, ast.Attribute)
        if name not in (_PLAIN_METHODS if is_method else vars(builtins)):
            node.func = self._hook("call", node, node.func)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        if self._has_a_curve and isinstance(node.ops[0], ast.Gt | ast.GtE):
            node.comparators[0] = self._hook("cut", node, node.comparators[0])
        return node

    def _hook_sides(self, node: Any) -> None:
        match node:
            case ast.Compare(ops=[ast.Eq() | ast.NotEq()], comparators=[right]):
                node.left = self._hook("left", node, node.left)
                node.comparators = [self._hook("right", node, right, ast.Constant("accuracy"))]
            case ast.BinOp(left=ast.BinOp(op=ast.Sub()) as gap, right=ast.Constant(value=2)):
                gap.left = self._hook("left", node, gap.left)
                gap.right = self._hook("right", node, gap.right, ast.Constant("error"))

    def _hook_table(self, hook: str, call: ast.Call) -> None:
        """It is what the method belongs to, or the first argument."""
        if isinstance(call.func, ast.Attribute):
            call.func.value = self._hook(hook, call, call.func.value)
        if call.args and not isinstance(call.args[0], ast.Starred):
            call.args[0] = self._hook(hook, call, call.args[0])

    def visit_Assign(self, node: ast.Assign) -> Any:
        watched = self._watched(node, node.targets[0], node.value)
        return [watched, ast.copy_location(ast.Expr(self._hook("assigned", node)), node)]

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        return self._watched(node, node.target, node.value)

    def visit_Expr(self, node: ast.Expr) -> Any:
        if any(each.arg == "inplace" for each in getattr(node.value, "keywords", ())):
            return self._watched(node, node.value, node.value)
        return self.generic_visit(node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        self._from_statistics |= {node.name} if _summarises(node) else set()
        return self.generic_visit(node)

    def visit_Return(self, node: ast.Return) -> Any:
        if node.value is None:
            return node
        result = ast.Name(_RESULT, ast.Store())
        assignment = ast.copy_location(ast.Assign([result], node.value), node)
        if (watched := self._watched(assignment, result, node.value)) is assignment:
            node.value = assignment.value
            return node
        node.value = ast.Name(_RESULT, ast.Load())
        return [watched, node]

    def _watched(self, node: ast.stmt, target: ast.expr, value: ast.expr) -> ast.stmt:
        """In a `with` if it may use a statistic, which by_hand.py finds out as it runs."""
        targets = tuple(map(_root, getattr(target, "elts", [target])))
        names = dict.fromkeys(each.id for each in ast.walk(value) if isinstance(each, ast.Name))
        is_new = isinstance(node, ast.Assign) and isinstance(target, ast.Name | ast.Tuple)
        words, summarises, kind = _words(node), _summarises(node), None
        if is_new and self._chooses(value):
            kind = "chooses"
        elif summarises or words & self._from_statistics:
            self._from_statistics |= {*targets} - {"", _RESULT}
            if (
                _is_masked(target)
                or words & _FILLING
                or any(map(_shifts_or_scales, ast.walk(node)))
            ):
                kind = "adjusts" if is_new else "alters"
            elif is_new and summarises:
                kind = "names"
        if summarises:
            self._whole_at = ["dropna", "groupby"] if words & _FILLING else ["dropna"]
        self.generic_visit(node)
        self._whole_at = []
        if kind is None:
            return node
        terms: Any = kind, targets, tuple(names), summarises
        hook = self._hook("statement", node, ast.Constant(terms))
        return ast.copy_location(ast.With([ast.withitem(hook)], [node]), node)


def _name_of(call: ast.Call) -> str:
    return str(getattr(call.func, "attr", None) or getattr(call.func, "id", ""))


def _words(node: ast.AST) -> set[str]:
    return {getattr(each, "attr", None) or getattr(each, "id", "") for each in ast.walk(node)}


def _root(node: Any) -> str:
    """The variable at the start of `table.loc[rows].copy()`."""
    inner = getattr(node, "func", None) or getattr(node, "value", None)
    return _root(inner) if isinstance(inner, ast.expr) else str(getattr(node, "id", ""))


def _summarises(node: ast.AST) -> bool:
    texts = {each.value for each in ast.walk(node) if isinstance(each, ast.Constant)}
    return any(str(word).removeprefix("nan") in _STATISTICS for word in _words(node) | texts)


def _is_masked(target: ast.expr) -> bool:
    inside = ast.walk(target.slice) if isinstance(target, ast.Subscript) else ()
    return any(isinstance(each, ast.Compare) for each in inside)


def _shifts_or_scales(node: Any) -> bool:
    amount = getattr(node, "right", None) or getattr(node, "value", None)
    is_one = isinstance(getattr(node, "op", None), ast.Sub | ast.Div)
    return is_one and not isinstance(amount, ast.Constant)
