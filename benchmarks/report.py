"""Time `mlevalkit report` on simulated files, with its peak memory and the size of its page."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import mlevalkit as mk

FULL = "--score score --score rival --by region --cost-fn 5 --prevalence 0.01"
CASES: dict[str, tuple[dict[str, Any], str]] = {  # how the file is written, and the flags
    "one score": ({}, ""),
    "two scores, all options": ({}, FULL),
    "semicolons, decimal commas, UTF-16": ({"sep": ";", "decimal": ",", "encoding": "utf-16"}, ""),
}
# A child inherits its parent's peak memory, so a small process starts the command and reports.
LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
"""


def simulated(rows: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    logit = rng.normal(-2.5, 2, rows)
    score, rival = (1 / (1 + np.exp(-x)) for x in (logit, logit + rng.normal(0, 1, rows)))
    label = (rng.random(rows) < score).astype(int)
    region = rng.choice(["north", "south", "east", "west"], rows)
    return pd.DataFrame({"label": label, "score": score, "rival": rival, "region": region})


def run(file: Path, flags: str, auroc: float) -> tuple[float, float, float]:
    """Seconds from start to exit, peak MB, and the page's MB."""
    page = file.with_suffix(".html")
    command = [sys.executable, "-m", "mlevalkit", "report", str(file), "-o", str(page), "--json"]
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-c", LAUNCHER, *command, *flags.split()], capture_output=True, check=True
    )
    seconds = time.perf_counter() - start
    if abs(json.loads(done.stdout)["auroc"] - auroc) > 1e-12:
        raise SystemExit(f"The report's AUROC for {file.name} is wrong.")
    peak = int(done.stderr.split()[-1]) * (1 if sys.platform == "darwin" else 1024)
    return seconds, peak / 1e6, page.stat().st_size / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.report", description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    if sys.platform == "win32":
        parser.error("peak memory can be measured only on Linux and macOS")
    print(
        "| File | Rows | Seconds | Times the first | Peak MB | Page MB |\n|---|--:|--:|--:|--:|--:|"
    )
    with tempfile.TemporaryDirectory() as folder:
        for name, (style, flags) in CASES.items():
            times = []
            for rows in arguments.rows:
                table, file = simulated(rows), Path(folder, "predictions.csv")
                table.to_csv(file, index=False, **style)
                auroc = mk.auroc(table["label"], table["score"])
                runs = [run(file, flags, auroc) for _ in range(arguments.runs)]
                seconds, peak, page = map(statistics.median, zip(*runs, strict=True))
                times.append(seconds)
                cells = f"{seconds:.1f} | {seconds / times[0]:.1f} | {peak:.0f} | {page:.2f}"
                print(f"| {name} | {rows:,} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
