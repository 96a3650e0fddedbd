"""The course's data: two tables small enough for paper, real data sets, and models' scores.

Nothing is downloaded. Sources, authors and licences are in data/CREDITS.md, beside this file.
"""

from mlevalkit.datasets.arrays import features
from mlevalkit.datasets.tables import (
    breast_cancer,
    diabetes,
    example_file,
    german_credit,
    hypothyroid,
    penguins_file,
    scores,
    ten_instances,
    twelve_instances,
    vowel,
    yeast,
)

__all__ = [
    "breast_cancer",
    "diabetes",
    "example_file",
    "features",
    "german_credit",
    "hypothyroid",
    "penguins_file",
    "scores",
    "ten_instances",
    "twelve_instances",
    "vowel",
    "yeast",
]
