"""Reading a user's predictions from CSV, TSV and Excel files, as people really save them."""

from mlevalkit.files.predictions import Predictions, read_predictions

__all__ = ["Predictions", "read_predictions"]
