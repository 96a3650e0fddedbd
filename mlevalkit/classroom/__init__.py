"""What an instructor calls: setting, grading and returning an assignment, and exams."""
