"""Numbers as a learner types them: "3/4", "12.5%", "€1,305", "0,75", "(0.5, 46 / 56)"."""

import ast
import math
import operator
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

LONGEST = 2000  # characters
_SIGNS = str.maketrans(
    {"−": "-", "×": "*", "÷": "/", "^": "**", ";": ",", "€": "", "$": "", "£": ""}
)
# Dropped like a unit, these would leave another number.
_SCALE = (
    r"(?:k|m|bn|(?:hundred|thousand|[mb]illion|third|quarter|fifth|tenth)(?:th)?s?|per mille)\b"
)
_UNIT = re.compile(rf"(?i)(?<=[\d%])\s*(?!e[-+]?\d|{_SCALE})[a-z][a-z ]*\.?$")
_LEAD_IN = re.compile(r"(?i)\A(?:(?:it is|it's|about|around|roughly|approx\w*\.?)\s+|[~≈=]\s*)+")
_POINTS = re.compile(r"(?i)(?<=[\d%])\s*(?:(?:percentage )?points?|per ?cent|pp)\b\.?")
_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:[, \u00a0\u202f]\d{3})+(?![\d]|,\d)")
_DECIMAL_COMMA = re.compile(r"-?\d+,\d+ ?%?")
_PERCENTAGE = re.compile(r"([\d.]+)\s*%")
_OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_FUNCTIONS: dict[str, Callable[..., float]] = {"sqrt": math.sqrt, "ln": math.log, "log2": math.log2}


def read_typed(text: str) -> Any:
    """A float, or lists of them. Raises ValueError. Only arithmetic is worked out: no code runs.

    >>> [read_typed(text) for text in ("1,305", "0,75", "9.41 euros", "1/4, 3/(3 + 1)")]
    [1305.0, 0.75, 9.41, [0.25, 0.75]]
    """
    text = _with_commas(_bare(_last_step(text)))
    if not text.startswith(("[", "(")) or ", " in text:
        text = _THOUSANDS.sub(lambda found: re.sub(r"\D", "", found[0]), text)
    return _work_out(text.replace(",", ".") if _DECIMAL_COMMA.fullmatch(text) else text)


def screening_pattern(dimensions: int | None) -> str:
    """Nearly what `read_typed` takes, for a page that has no Python. None allows any shape."""
    # Each piece takes all that it can, or a long list would be tried in ever more ways.
    number = r"(?:\d+(?:,\d+| \d{3})*(?!,?\d)(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?(?!\d)"
    term = rf"(?:[-−+(€$£ ]|sqrt|ln|log2)*{number}[ %)€$£]*(?! )"
    unit = rf"(?:(?!and |to |{_SCALE})[A-Za-z]+\b\.? ?)*"
    value = rf"{term}(?:(?:\*\*|[-−+*×/÷^]){term})*{unit}"
    row = rf"(?=.*(?:[,;]|and|to))\[?{value}(?:(?:[,;]|(?:, )?(?:and|to) ){value})*\]?|\[[\d. -]+\]"
    shapes = [rf"(?!.*,\d{{1,2}},)\[?{value}\]?", row, r"[\[(].*[\])][,; ]*[\[(].*[\])]"]
    paired = ""
    for _ in range(4):
        paired = rf"(?:[^()[\]]|[(\[]{paired}[)\]])*"
    steps = r"(?:(?:(?![,;] )[^=≈])*[=≈])* *(?:(?:[Ii]t is|[Aa]bout|around|roughly|approx\S*) |~)*"
    shape = "|".join(shapes) if dimensions is None else shapes[dimensions]
    return f"^(?={paired}$){steps}(?:{shape})$"


def other_reading(answer: object) -> Any:
    """What else it could mean: "16,735" may be a pair, and the tuple 1,305 one number."""
    if isinstance(answer, str) and re.fullmatch(r"\d{1,9}(,\d{1,9}){1,9}", answer.strip()):
        return [float(part) for part in answer.split(",")]
    if isinstance(answer, str) and _POINTS.search(answer):  # a question may count in points
        with suppress(ValueError):
            return read_typed(_POINTS.sub("", answer))
    if isinstance(answer, tuple) and len(answer) == 2 and isinstance(answer[0], int):
        whole, rest = answer
        if 0 < whole < 1000 and isinstance(rest, int | float) and 100 <= rest < 1000:
            return 1000.0 * whole + rest
        if abs(whole) < 1000 and isinstance(rest, int) and 0 < rest < 10**9:
            return float(f"{whole}.{rest}")
    return None


def _last_step(text: str) -> str:
    """Of "30/40 = 0.75" or "recall = 0.75", what stands after the last sign of equality."""
    steps = re.split(r"[=≈]", text)
    return steps[-1] if not re.search(r"[,;] ", "".join(steps[:-1])) else text


def _with_commas(text: str) -> str:
    """Rows as numpy prints them, "[[7 2] [3 2]]"."""
    if "," in text or not re.fullmatch(r"\[[\d\s.\[\]-]+\]", text):
        return text
    return re.sub(r"(?<=[\d.\]])\s+(?=-?[\d.\[])|(?<=\])(?=\[)", ", ", text)


def _bare(text: str) -> str:
    if len(text) > LONGEST:
        raise ValueError("too long")
    text = _POINTS.sub("%", _LEAD_IN.sub("", text.translate(_SIGNS).strip())).replace("%%", "%")
    parts = re.split(r",? +(?:and|to) +", text)
    return ", ".join(_UNIT.sub("", part).strip() for part in parts)


def _work_out(text: str) -> Any:
    try:
        return float(text)
    except ValueError:
        pass
    try:
        return _value(ast.parse(_PERCENTAGE.sub(r"(\1/100)", text), mode="eval").body)
    except (SyntaxError, TypeError, KeyError, ArithmeticError, RecursionError, MemoryError):
        raise ValueError("not a number") from None


def _value(node: ast.expr) -> Any:
    match node:
        case ast.Constant(value=int() | float() as number):
            return float(number)
        case ast.Tuple(elts=parts) | ast.List(elts=parts):
            return [_value(part) for part in parts]
        case ast.UnaryOp(op=sign, operand=operand):
            return _OPERATORS[type(sign)](float(_value(operand)))
        case ast.BinOp(left=left, op=sign, right=right):
            return _OPERATORS[type(sign)](float(_value(left)), float(_value(right)))
        case ast.Call(func=ast.Name(id=name), args=[argument]):
            return _FUNCTIONS[name](_value(argument))
    raise TypeError
