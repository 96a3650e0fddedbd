"""Two classes. `labels` and `scores` are the tasks, and `decisions` is what they share."""
