"""Rows from JSON: an object for each case, one to a line or all in a list, which may be nested."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from mlevalkit_review.files.cells import Row, Sheet, listed, quoted
from mlevalkit_review.files.header import HEAD_ROWS
from mlevalkit_review.files.text import lines_of

STARTS_AS_JSON = re.compile(r'\s*(\[\s*)?\{\s*"')
ONE_FOR_EACH = (
    "Write an object for each case, as pandas' to_json(orient='records', lines=True) does."
)
DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)


def json_sheet(text: str, notes: list[str]) -> Sheet:
    """The keys of the first objects are the header. In a list, an object's number is its line."""
    if text.lstrip().startswith("["):
        objects: Iterator[tuple[int, Any]] = enumerate(_decoded(text, 1), 1)
    elif (whole := _only_object(text)) is not None:
        objects = enumerate(_nested_cases(whole, notes), 1)
    else:
        numbered = enumerate(lines_of(text), 1)
        objects = ((at, _decoded(line, at)) for at, line in numbered if not line.isspace())
    return Sheet(_rows((line, _flat(each, line)) for line, each in objects), empty="absent or null")


def _only_object(text: str) -> Any:
    """The object that fills the whole file, or None if another one follows it."""
    try:
        first, end = DECODER.raw_decode(text, text.index("{"))
    except (json.JSONDecodeError, RecursionError):
        # An object that starts with a line of its own was not meant to fit on that line.
        return _decoded(text, 1) if re.match(r"\s*\{ *[\r\n]", text) else None
    if (follows := text[end:].strip()) and "\n" in text[:end].strip():
        raise ValueError(f"it holds several JSON objects, each on several lines. {ONE_FOR_EACH}")
    return None if follows else first


def _nested_cases(whole: dict[str, Any], notes: list[str]) -> list[Any]:
    """The one list of objects inside a log, such as {"status": "success", "samples": [...]}."""
    names, rows = whole.get("columns"), whole.get("data")
    if isinstance(names, list) and isinstance(rows, list):  # MLflow's, and pandas' orient="split"
        if not all(isinstance(row, list) and len(row) == len(names) for row in rows):
            raise ValueError("each row under 'data' needs one value for each of the 'columns'.")
        return [dict(zip(map(str, names), row, strict=True)) for row in rows]
    lists, waiting = {}, list(whole.items())
    for key, value in waiting:
        if isinstance(value, dict):
            waiting += [(f"{key}.{inner}", each) for inner, each in value.items()]
        elif isinstance(value, list) and len(value) > 1 and isinstance(value[0], dict):
            lists[key] = value
    if len(lists) > 1:
        raise ValueError(
            f"the cases are nested inside one JSON object, and could be under any of "
            f"{listed(lists)}. Save the list of cases as a file of its own."
        )
    notes += [f"The cases were read from the list under {quoted(key)}." for key in lists]
    return next(iter(lists.values()), [whole])


def _decoded(text: str, line: int) -> Any:
    try:
        return DECODER.decode(text)
    except json.JSONDecodeError as error:
        line, why = line + text.rstrip().count("\n", 0, error.pos), error.msg
    except RecursionError:
        why = "nested too deeply"
    raise ValueError(f"line {line} is not valid JSON ({why}).\n{ONE_FOR_EACH}")


def _rows(records: Iterator[tuple[int, dict[str, str]]]) -> Iterator[Row]:
    head = list(islice(records, HEAD_ROWS))
    if len(head) == 1:
        raise ValueError(f"it holds only one JSON object. {ONE_FOR_EACH}")
    names = list(dict.fromkeys(name for _, record in head for name in record))
    yield 0, names
    for line, record in chain(head, records):
        yield line, [record.get(name, "") for name in names]


def _flat(record: Any, line: int, prefix: str = "") -> dict[str, str]:
    """{"p": [0.2, 0.8]} has the columns p.0 and p.1."""
    if not isinstance(record, dict):
        raise ValueError(f"line {line} is not a JSON object. {ONE_FOR_EACH}")
    cells = {}
    for key, value in record.items():
        if isinstance(value, str):
            cells[prefix + key] = value.replace("\0", " ")
        elif isinstance(value, dict | list):
            cells |= _flat(_by_name(value), line, f"{prefix}{key}.")
        else:
            cells[prefix + key] = "" if value is None else str(value)
    return cells


def _by_name(parts: Any) -> Any:
    if len(parts) > 1000:  # more than there can be classes: a text's tokens, say
        return {}
    if isinstance(parts, dict):
        return parts
    if len(parts) > 1 and all(isinstance(p, dict) and set(p) == {"label", "score"} for p in parts):
        return {str(p["label"]): p["score"] for p in parts}  # Hugging Face's, likeliest first
    return {str(at): part for at, part in enumerate(parts)}
