"""The course's data: two tables small enough for paper, real data sets, and models' scores.

Nothing is downloaded. Sources, authors and licences are in data/CREDITS.md, beside this file.
"""

from mlevalkit.datasets.arrays import features
from mlevalkit.datasets.tables import (
    attempts,
    breast_cancer,
    census,
    diabetes,
    example_file,
    flights,
    german_credit,
    holdout_file,
    hypothyroid,
    judging_prompts,
    landsat,
    penguins_file,
    prompts,
    replies,
    scores,
    ten_instances,
    twelve_instances,
    verdicts,
    vowel,
    word_ratings,
    yeast,
)

__all__ = [
    "attempts",
    "breast_cancer",
    "census",
    "diabetes",
    "example_file",
    "features",
    "flights",
    "german_credit",
    "holdout_file",
    "hypothyroid",
    "judging_prompts",
    "landsat",
    "penguins_file",
    "prompts",
    "replies",
    "scores",
    "ten_instances",
    "twelve_instances",
    "verdicts",
    "vowel",
    "word_ratings",
    "yeast",
]
