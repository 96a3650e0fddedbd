"""The course's data: two tables small enough for paper, real data sets, and models' scores.

Nothing is downloaded. Sources, authors and licences are in data/CREDITS.md, beside this file.
"""

from mlevalkit.datasets.arrays import features
from mlevalkit.datasets.tables import (
    breast_cancer,
    census,
    diabetes,
    example_file,
    flights,
    german_credit,
    holdout_file,
    hypothyroid,
    landsat,
    penguins_file,
    prompts,
    replies,
    scores,
    ten_instances,
    twelve_instances,
    vowel,
    word_ratings,
    yeast,
)

__all__ = [
    "breast_cancer",
    "census",
    "diabetes",
    "example_file",
    "features",
    "flights",
    "german_credit",
    "holdout_file",
    "hypothyroid",
    "landsat",
    "penguins_file",
    "prompts",
    "replies",
    "scores",
    "ten_instances",
    "twelve_instances",
    "vowel",
    "word_ratings",
    "yeast",
]
