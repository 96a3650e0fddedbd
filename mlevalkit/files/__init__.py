"""Reading a user's predictions from text files and workbooks, as people and tools save them."""

from mlevalkit.files.predictions import Predictions
from mlevalkit.files.reading import read_predictions

__all__ = ["Predictions", "read_predictions"]
