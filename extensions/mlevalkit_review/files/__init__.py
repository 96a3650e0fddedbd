"""Reading a user's predictions from text files and workbooks, as people and tools save them."""

from mlevalkit_review.files.predictions import Predictions
from mlevalkit_review.files.reading import read_predictions

__all__ = ["Predictions", "read_predictions"]
