"""Rebuilding the bundled data from its sources."""
