"""Studying alone: the record, practice and the quiz."""
