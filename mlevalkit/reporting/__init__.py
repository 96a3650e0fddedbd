"""A report on a user's own predictions, which warns of the traps that the course teaches.

`inputs` checks what was given, and `evaluation` turns it into plain numbers with the help of one
module for each task. The findings, the page and the JSON all read those same numbers.
"""

from mlevalkit.reporting.document import Report, report

__all__ = ["Report", "report"]
