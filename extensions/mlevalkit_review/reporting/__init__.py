"""A report on a user's own predictions, with warnings about common mistakes in evaluation.

`inputs` and `settings` take in what was given. `evaluation` has one of the `tasks` measure it,
and adds `comparisons` and `subgroups`. The page and the JSON both show that one `Evaluation`.
"""

from mlevalkit_review.reporting.document import Report, report

__all__ = ["Report", "report"]
