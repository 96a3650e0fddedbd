"""For your own work: reading a file of predictions, the report on it, and the review of code."""
