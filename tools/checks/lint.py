"""Check style and types: `python run.py lint`."""

import subprocess
import sys

CHECKS = ["ruff check .", "ruff format --check .", "tools.checks.lint_questions", "mypy --strict"]

if __name__ == "__main__":
    statuses = [subprocess.call([sys.executable, "-m", *check.split()]) for check in CHECKS]
    sys.exit(any(statuses))
