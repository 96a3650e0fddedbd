"""The tour has your-turn cells, and no exercises."""

from mlevalkit.course.exercise import Exercise

NOTEBOOK = "00_start_here"
TITLE = "Start here"
EXERCISES: list[Exercise] = []
