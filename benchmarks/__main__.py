"""Measure each job beside its peer, check that the answers agree, and print a table."""

import argparse
import os
import platform
import subprocess
import sys
from importlib.metadata import version

from benchmarks import measures, sliders
from benchmarks.timing import HEADER

JOBS = {**measures.JOBS, "sliders": sliders.every_widget}
MEMORY_CAP = 4 * 2**30


def run_here(job: str) -> None:
    # Only Linux enforces the cap, and Chromium reserves far more address space than it uses.
    if sys.platform == "linux" and job != "sliders":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    for line in JOBS[job]():
        print(line, flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python run.py bench", description=__doc__)
    parser.add_argument("jobs", nargs="*", help=f"any of: {', '.join(JOBS)} (default: all)")
    parser.add_argument("--here", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if unknown := set(arguments.jobs) - set(JOBS):
        parser.error(f"no job {unknown.pop()!r}. Choose from: {', '.join(JOBS)}")
    if arguments.here:
        run_here(arguments.here)
        return 0
    libraries = ", ".join(f"{name} {version(name)}" for name in ["numpy", "scikit-learn", "scipy"])
    print(f"Python {platform.python_version()}, {libraries}, {os.cpu_count()} cores\n")
    print(HEADER, flush=True)
    # A process for each job, one at a time, so that none inherits another's memory or caches.
    command = [sys.executable, "-m", "benchmarks", "--here"]
    no_bars = {**os.environ, "TQDM_DISABLE": "1"}
    statuses = [subprocess.call([*command, job], env=no_bars) for job in arguments.jobs or JOBS]
    return int(any(statuses))


if __name__ == "__main__":
    sys.exit(main())
