"""For your own work: reading a file of predictions, and the report on it."""
