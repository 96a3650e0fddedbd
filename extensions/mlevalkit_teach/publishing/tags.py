"""A cell's role is in its tags, never in its words. docs/adding-a-lesson.md describes them."""

from typing import Any

TURN = "turn"
TURN_ANSWER = "turn-answer"
NOTEBOOK_ONLY = "notebook-only"
SPOILER = "spoiler"
PLUMBING = "plumbing"
LONG_CODE = "long-code"

CELL_TYPES = {
    TURN: ["markdown"],
    TURN_ANSWER: ["code"],
    NOTEBOOK_ONLY: ["markdown", "code"],
    SPOILER: ["code"],
    PLUMBING: ["code"],
    LONG_CODE: ["code"],
}


def question_in(turn: Any) -> str:
    """The id of the question that a cell tagged `turn` asks."""
    return str(turn.id.removeprefix("turn-").replace("-", "."))


def of(cell: Any) -> list[str]:
    """The cell's tags. A misspelt one would silently do nothing, so it is refused."""
    tags: list[str] = cell.metadata.get("tags", [])
    allowed = [tag for tag, types in CELL_TYPES.items() if cell.cell_type in types]
    for tag in tags:
        if tag not in allowed:
            raise ValueError(
                f"The cell that starts {cell.source[:40]!r} has the tag {tag!r}. "
                f"A {cell.cell_type} cell can have: {', '.join(allowed) or 'no tags'}."
            )
    return tags
