"""Coursework: the exercises, their checks and hints, and grading for a class."""

from mlevalkit.course.checking import check, given, hint, require, use_variant

__all__ = ["check", "given", "hint", "require", "use_variant"]
