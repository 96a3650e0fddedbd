"""Tools for maintainers and instructors. Run one as `python -m tools.NAME`."""
