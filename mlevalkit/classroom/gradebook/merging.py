"""The table's rows: fresh results, with everything that the instructor has entered kept."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from mlevalkit.classroom.assignment import Item
from mlevalkit.classroom.gradebook.table import (
    FORMAT_VERSION,
    LEADING,
    MARK_COLUMN,
    TRAILING,
    GradeRow,
    as_cell,
    as_number,
)
from mlevalkit.classroom.grading.results import Batch, MarkedWork
from mlevalkit.course.notebooks.coursework import name_key

NO_FILE_NOW = "No submission matches this row now. It is kept for what you entered."
NOT_REACHED = "Not graded yet: grading was stopped. Run it again."
_AS_GRADED = re.compile(r"#(?P<row>\w+) right=(?P<right>\S*) total=(?P<total>\S*) final=(\S*)")


@dataclass
class Merged:
    rows: list[GradeRow] = field(default_factory=list)  # one for each result, in their order
    leftover: list[GradeRow] = field(default_factory=list)  # earlier rows that match no result
    changed_marks: int = 0
    kept_edits: int = 0


def merge(batch: Batch, earlier: list[GradeRow]) -> Merged:
    merged, old_rows = Merged(), _match(batch.results, earlier)
    for at, result in enumerate(batch.results):
        old = old_rows.get(at, {})
        if result.pending:
            blank = {"student": result.student, "file": result.file, "notes": NOT_REACHED}
            merged.rows.append(old or blank | {"format_version": str(FORMAT_VERSION)})
        else:
            merged.rows.append(_row(result, batch.items_of(result), old, merged))
    matched = set(map(id, old_rows.values()))
    merged.leftover = [
        old | {"notes": NO_FILE_NOW}
        for old in earlier
        if id(old) not in matched and _has_entries(old)
    ]
    return merged


def _row_id(student: str) -> str:
    """Plain letters and digits, which outlive a save in an encoding that loses the name."""
    return hashlib.sha256(name_key(student).encode(errors="replace")).hexdigest()[:10]


def _lossy(text: str) -> str:
    return text.encode("cp1252", "replace").decode("cp1252")


def _match(results: list[MarkedWork], earlier: list[GradeRow]) -> dict[int, GradeRow]:
    """Each result's earlier row, by the first clue that fits only one of each."""

    def stored_id(row: GradeRow) -> str | None:
        return found["row"] if (found := _AS_GRADED.match(row.get("as_graded", ""))) else None

    def right_in(row: GradeRow) -> set[str]:
        return {name for name, cell in row.items() if MARK_COLUMN.fullmatch(name) and cell == "1"}

    clues: list[tuple[Callable[[MarkedWork], object], Callable[[GradeRow], object]]] = [
        (lambda new: _row_id(new.student), stored_id),
        (lambda new: new.file, lambda old: old["file"]),
        (lambda new: new.student, lambda old: old["student"]),
        (lambda new: _lossy(new.file), lambda old: old["file"]),
        (
            lambda new: (_lossy(new.file), *sorted(_right(new))),
            lambda old: (old["file"], *sorted(right_in(old))),
        ),
    ]
    matched: dict[int, GradeRow] = {}
    for of_result, of_row in clues:
        used = set(map(id, matched.values()))
        new_ones, old_ones = defaultdict(list), defaultdict(list)
        for at in set(range(len(results))) - set(matched):
            new_ones[of_result(results[at])].append(at)
        for row in (row for row in earlier if id(row) not in used):
            old_ones[of_row(row)].append(row)
        for clue, places in new_ones.items():
            if clue and len(places) == len(old_ones[clue]) == 1:
                matched[places[0]] = old_ones[clue][0]
    return matched


def _right(result: MarkedWork) -> list[str]:
    return [name for name, verdict in result.verdicts.items() if verdict.correct]


def _own_cells(row: GradeRow) -> GradeRow:
    ours = {*LEADING, *TRAILING} - {"override"}
    return {n: cell for n, cell in row.items() if n not in ours and not MARK_COLUMN.fullmatch(n)}


def _has_entries(row: GradeRow) -> bool:
    is_ours = row["format_version"].strip()
    return not is_ours or any(_own_cells(row).values()) or bool(_edits(row))


def _edits(old: GradeRow) -> GradeRow:
    """The cells that we filled in and the instructor then changed, told by `as_graded`."""
    marks = {name: cell for name, cell in old.items() if MARK_COLUMN.fullmatch(name) and cell}
    usual_totals = [sum(as_number(cell) or 0 for cell in marks.values())]
    edits = {}
    if was := _AS_GRADED.match(old.get("as_graded", "")):
        right = was["right"].split("+")
        edits = {name: cell for name, cell in marks.items() if as_number(cell) != (name in right)}
        usual_totals.append(as_number(was["total"]) or 0)
        if old.get("final") and as_number(old["final"]) != as_number(was[4]):
            edits["override"] = old["final"]
    total = as_number(old.get("total", ""))
    if old.get("total") and (total is None or all(abs(total - t) > 1e-6 for t in usual_totals)):
        edits["total"] = old["total"]
    return edits


def _row(result: MarkedWork, items: list[Item], old: GradeRow, merged: Merged) -> GradeRow:
    row = {name: str(int(verdict.correct)) for name, verdict in result.verdicts.items()}
    for item in (item for item in items if item.written_points):
        row |= {f"{item.id} reason": "", f"{item.id} comment": ""}
    edits = _edits(old)
    row |= {"override": ""} | _own_cells(old) | edits
    merged.kept_edits += len(edits)
    merged.changed_marks += sum(
        old.get(name) not in (None, "", row[name]) for name in result.verdicts
    )

    total = sum(as_number(row[name]) or 0 for name in result.verdicts)
    row.setdefault("total", as_cell(total))
    doubts = _doubts(row, items)
    is_unknown = doubts or (result.failed and not row["override"].strip())
    final = "" if is_unknown else as_cell(_final(row, items, total))
    problems = [problem.splitlines()[0].rstrip(".") + "." for problem in result.problems[:3]]
    by_hand = [f"You set {name} by hand." for name in edits if name != "override"]
    graded = f"right={'+'.join(_right(result))} total={as_cell(total)} final={final}"
    return row | {
        "student": result.student,
        "out_of": str(len(result.verdicts)),
        "final": final,
        "final_out_of": as_cell(sum(item.points + item.written_points for item in items)),
        "name": result.name,
        "late": "late" * result.late,
        "file": result.file,
        "notes": " ".join([*doubts, *result.notes, *problems, *by_hand]),
        "as_graded": f"#{_row_id(result.student)} {graded}",
        "format_version": str(FORMAT_VERSION),
    }


def _doubts(row: GradeRow, items: list[Item]) -> list[str]:
    """Entries that are no mark. The row gets no final mark, rather than a wrong one."""
    limits: dict[str, float | None] = {"total": None, "override": None}
    limits |= {item.id: 1 for item in items if item.is_automatic}
    limits |= {f"{item.id} reason": item.written_points for item in items if item.written_points}
    return [
        f"No final mark: {name} must be a number from 0 {f'to {most:g}' if most else 'up'}."
        for name, most in limits.items()
        if row[name].strip() and ((mark := as_number(row[name])) is None or (most and mark > most))
    ]


def points_earned(row: GradeRow, item: Item) -> float:
    return item.points * (as_number(row.get(item.id, "")) or 0)


def _final(row: GradeRow, items: list[Item], total: float) -> float:
    if (override := as_number(row["override"])) is not None:
        return override
    written = [row[f"{item.id} reason"] for item in items if item.written_points]
    earned = sum(points_earned(row, item) for item in items)
    earned += sum(as_number(cell) or 0 for cell in written)
    return max(earned + (as_number(row["total"]) or 0) - total, 0)


def awaiting_marks(batch: Batch, rows: list[GradeRow]) -> int:
    """How many written answers have no mark yet."""
    return sum(
        bool(text) and not row.get(f"{name} reason", "").strip()
        for result, row in zip(batch.results, rows, strict=True)
        for name, text in result.reasons.items()
    )
