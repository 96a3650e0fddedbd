"""Grading: collect the notebooks, run each one, and judge its answers outside it."""
