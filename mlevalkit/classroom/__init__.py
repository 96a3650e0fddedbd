"""What an instructor calls: issuing an assignment, and grading it."""
