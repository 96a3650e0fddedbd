"""How often the review is right, and what watching costs.

python benchmarks/review.py                 the times
python benchmarks/review.py LABELS.json     files of your own: {"path": ["same-rows", ...]}
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import mlevalkit as mk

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


def labelled(labels: Path) -> None:
    results = []
    for name, flaws in json.loads(labels.read_bytes()).items():
        found = {each.id for each in mk.review(labels.parent / name).findings}
        results.append(({*flaws}, found))
        if found != {*flaws}:
            print(f"{name}: labelled {flaws}, found {sorted(found)}")
    right = sum(len(has & found) for has, found in results)
    flaws, findings = (sum(map(len, side)) for side in zip(*results, strict=True))
    sound = [bool(found) for has, found in results if not has]
    print(f"Recall {right} of {flaws}, precision {right} of {findings}.")
    print(f"Accused {sum(sound)} of {len(sound)} sound files.")


def timed(script: Path) -> None:
    """Whole commands, in turn, and the best of five."""
    command = [sys.executable, "-c", "from mlevalkit_teach.cli import main; main()", "review"]
    commands = {
        "plain": [sys.executable],
        "watched and checked": [*command, "--experiment-seconds", "0"],
        "with experiments": command,
    }
    for rows in (1000, 1_000_000):
        script.write_text(TIMED.replace("ROWS", str(rows)), encoding="utf-8")
        best = dict.fromkeys(commands, float("inf"))
        for name in [*commands] * 5:
            start = time.perf_counter()
            subprocess.run([*commands[name], str(script)], check=True, capture_output=True)
            best[name] = min(best[name], time.perf_counter() - start)
        print(f"{rows:,} rows:", ", ".join(f"{name} {s:.1f} s" for name, s in best.items()))


if __name__ == "__main__":
    if sys.argv[1:]:
        labelled(Path(sys.argv[1]))
    else:
        with tempfile.TemporaryDirectory() as folder:
            timed(Path(folder) / "script.py")
