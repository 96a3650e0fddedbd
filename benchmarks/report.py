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
    "two scores, compared at a threshold": ({}, "--score score --score rival --threshold 0.4"),
    "one score, by subject and over time": ({}, "--subject subject --time day"),
    "semicolons, decimal commas, UTF-16": ({"sep": ";", "decimal": ",", "encoding": "utf-16"}, ""),
    "ten classes' probabilities": ({}, "--task multiclass --probability p_*"),
}
# A child inherits its parent's peak memory, so a small process starts the command and reports.
LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
"""


def simulated(rows: int, flags: str) -> tuple[pd.DataFrame, float]:
    """A table with the columns that `flags` need, and its AUROC."""
    rng = np.random.default_rng(0)
    if "multiclass" in flags:
        shares = rng.dirichlet(np.full(10, 0.3), rows)
        label = (shares.cumsum(axis=1)[:, :-1] < rng.random((rows, 1))).sum(axis=1)
        table = pd.DataFrame(shares).add_prefix("p_").assign(label=label)
        return table, mk.multiclass_auroc(label, shares)
    logit = rng.normal(-2.5, 2, rows)
    score, rival = (1 / (1 + np.exp(-x)) for x in (logit, logit + rng.normal(0, 1, rows)))
    label = (rng.random(rows) < score).astype(int)
    region = rng.choice(["north", "south", "east", "west"], rows)
    table = pd.DataFrame({"label": label, "score": score, "rival": rival, "region": region})
    if "--subject" in flags:
        table["subject"] = rng.integers(rows // 10, size=rows)
        table["day"] = np.datetime64("2024-01-01") + rng.integers(365, size=rows)
    return table, mk.auroc(label, score)


def run(file: Path, flags: str, auroc: float) -> tuple[float, float, float]:
    """Seconds from start to exit, peak MB, and the page's MB."""
    page = file.with_suffix(".html")
    command = [sys.executable, "-m", "mlevalkit", "report", str(file), "-o", str(page), "--json"]
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-c", LAUNCHER, *command, *flags.split()], capture_output=True, check=True
    )
    seconds = time.perf_counter() - start
    numbers = json.loads(done.stdout)
    found = numbers["auroc"] or numbers["models"][0]["probabilities"]["macro_auroc"]["estimate"]
    if abs(found - auroc) > 1e-12:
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
                (table, auroc), file = simulated(rows, flags), Path(folder, "predictions.csv")
                table.to_csv(file, index=False, **style)
                runs = [run(file, flags, auroc) for _ in range(arguments.runs)]
                seconds, peak, page = map(statistics.median, zip(*runs, strict=True))
                times.append(seconds)
                cells = f"{seconds:.1f} | {seconds / times[0]:.1f} | {peak:.0f} | {page:.2f}"
                print(f"| {name} | {rows:,} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
