"""For the learner: questions and their judge, audits, practice, and what a notebook calls."""
