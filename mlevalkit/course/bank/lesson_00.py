"""The tour has your-turn cells, and no exercises."""

from mlevalkit.course.bank.kinds import Exercise

NOTEBOOK = "00_start_here"
TITLE = "Start here"
EXERCISES: list[Exercise] = []
