"""Grading a folder of notebooks: run each one, judge its answers outside it, write the marks."""
