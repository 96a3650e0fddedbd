"""How often the review is right, and what watching costs.

python benchmarks/review.py                 the planted flaws and their twins, and the times
python benchmarks/review.py LABELS.json     files of your own: {"path": ["same-rows", ...]}
"""

import json
import subprocess
import sys
import tempfile
import time
import tomllib
from pathlib import Path

import mlevalkit as mk

PLANTED = Path(__file__).parents[1] / "tests" / "review" / "reviewing" / "scripts.toml"
TIMED = """
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
X, y = make_classification(ROWS, 20, random_state=0)
X_train, X_test, y_train, y_test = train_test_split(StandardScaler().fit_transform(X), y)
roc_auc_score(y_test, LogisticRegression().fit(X_train, y_train).predict_proba(X_test)[:, 1])
"""


def summarise(results: list[tuple[set[str], set[str]]]) -> None:
    """Each result is the flaws that a file has, and those that were found."""
    right = sum(len(has & found) for has, found in results)
    flaws, findings = (sum(map(len, side)) for side in zip(*results, strict=True))
    sound = [bool(found) for has, found in results if not has]
    print(f"Recall {right} of {flaws}, precision {right} of {findings}.")
    print(f"Accused {sum(sound)} of {len(sound)} sound files.")


def planted(script: Path) -> None:
    cases = tomllib.loads(PLANTED.read_text(encoding="utf-8"))
    start, results = cases.pop("start"), []
    for case in cases.values():
        script.write_text(start + case["code"], encoding="utf-8")
        review = mk.review(script, subject=case.get("subject"), time=case.get("time"))
        found = {each.id for each in review.findings} - {*case.get("may", [])}
        results.append(({*case.get("finds", [])}, found))
    summarise(results)


def labelled(labels: Path) -> None:
    results = []
    for name, flaws in json.loads(labels.read_bytes()).items():
        found = {each.id for each in mk.review(labels.parent / name).findings}
        results.append(({*flaws}, found))
        if found != {*flaws}:
            print(f"{name}: labelled {flaws}, found {sorted(found)}")
    summarise(results)


def timed(script: Path) -> None:
    """Whole commands, in turn, and the best of three."""
    command = [sys.executable, "-c", "from mlevalkit_teach.cli import main; main()", "review"]
    commands = {
        "plain": [sys.executable],
        "watched and checked": [*command, "--experiment-seconds", "0"],
        "with experiments": command,
    }
    for rows in (1000, 1_000_000):
        script.write_text(TIMED.replace("ROWS", str(rows)), encoding="utf-8")
        best = dict.fromkeys(commands, float("inf"))
        for name in [*commands] * 3:
            start = time.perf_counter()
            subprocess.run([*commands[name], str(script)], check=True, capture_output=True)
            best[name] = min(best[name], time.perf_counter() - start)
        print(f"{rows:,} rows:", ", ".join(f"{name} {s:.1f} s" for name, s in best.items()))


if __name__ == "__main__":
    if sys.argv[1:]:
        labelled(Path(sys.argv[1]))
    else:
        with tempfile.TemporaryDirectory() as folder:
            planted(Path(folder) / "script.py")
            timed(Path(folder) / "script.py")
