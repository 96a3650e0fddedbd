"""An auditor that has only a case's memo, script and data. It reviews, and reads the memo."""

import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import balanced_accuracy_score, precision_score

import mlevalkit as mk
from mlevalkit_course.audits.measuring import run_script

READING = 'import pandas as pd\ndata = pd.read_csv("data.csv")\n'
NAMES = {"chosen-on-test": "best-of-many", "future-in-training": "random-split"}


def flaws_in(memo: str, script: str, data: pd.DataFrame) -> set[str]:
    ran = run_script(script, data)
    return {*_by_review(memo, script, data, ran), *_by_reading(memo, script, data, ran)}


def _by_review(memo: str, script: str, data: pd.DataFrame, ran: Any) -> Iterator[str]:
    record, label = data.columns[0], data.columns[-1]
    new = re.search(r"used for (\w+)s that are not in these data", memo)
    # Some figures are worked out by hand, so show the review which rows they come from.
    scoring = f"import mlevalkit\nmlevalkit.auroc(test[{label!r}], probability)"
    code = READING + script + scoring * (len(ran["probability"]) == len(ran["test"]))
    with tempfile.TemporaryDirectory() as folder:
        data.to_csv(Path(folder) / "data.csv", index=False)
        (file := Path(folder) / "script.py").write_text(code, "utf-8")
        review = mk.review(file, subject=new[1] if new else record, time="month", trust=True)
    for each in (each for each in review.findings if "cross_val_score" not in each.code):
        if each.id == "same-subjects":
            copies = "resampled-before-split" if data[record].is_unique else "duplicates"
            yield "same-subjects" if new else copies
        elif each.id == "survives-shuffle" and {*ran["features"]} - {*data.columns}:
            yield "selected-features"
        elif each.evidence.startswith("Blanks"):
            yield "prepared-first"
        elif each.id in NAMES:
            yield NAMES[each.id]


def _by_reading(memo: str, script: str, data: pd.DataFrame, ran: Any) -> Iterator[str]:
    def column(words: str) -> str | None:
        return found[1] if (found := re.search(rf"`(\w+)` \| .*({words})", memo)) else None

    test, claimed, predicted = ran["test"], ran["claimed"], ran["predicted"]
    label, truth = data.iloc[:, -1], test[data.columns[-1]]
    right = (
        pd.Series(predicted, getattr(predicted, "index", test.index)).reindex(test.index) == truth
    )
    seen = {"quoted-best-score": "search" in ran and claimed == ran["search"].best_score_}
    if len(predicted) < len(test):
        seen["dropped-failures"] = claimed > right.mean() + 0.01
    elif "count equally" in memo:
        seen["no-baseline"] = claimed > balanced_accuracy_score(truth, predicted) + 0.02
    elif "top tenth" in memo:
        hits = truth.iloc[np.argsort(-ran["probability"])[: len(test) // 10]]
        seen["resampled-probabilities"] = claimed > hits.mean() + 0.01
    elif "share of flagged" in memo:
        seen["miscounted"] = not np.isclose(claimed, precision_score(truth, predicted))
        seen["balanced-precision"] = truth.mean() > 2 * label.mean()
    elif "gain in accuracy" in memo:
        gains = right.astype(int) - (test[column("present|printed table")] == truth)
        seen["within-noise"] = gains.mean() < 1.96 * gains.sem()
    if late := column("week after|this payment, within|investigation's|harvest|after its"):
        spoilt = data.assign(**{late: data[late][::-1].to_numpy()})
        seen["future-column"] = run_script(script, spoilt)["claimed"] != claimed
    if lot := column("chosen at random"):
        drawn: Any = label[data[lot] == 1]
        is_biased = abs(drawn.mean() - label.mean()) > 3 * drawn.sem()
        seen["selective-labels"] = is_biased and not test[lot].all()
    for name in data.select_dtypes(exclude="number"):  # the group that the use is about
        inside = right[test[name] == data[name].value_counts().idxmin()]
        seen["hidden-group"] = inside.mean() < right.mean() - 2 * inside.sem()
    return (name for name, is_there in seen.items() if is_there)
