"""An auditor that has only a case's memo, script and data. It reviews, and experiments."""

import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import balanced_accuracy_score, precision_score, roc_auc_score

import mlevalkit as mk
from mlevalkit_course.audits.measuring import run_script

READING = 'import pandas as pd\ndata = pd.read_csv("data.csv")\n'


class Auditor:
    def __init__(self, memo: str, script: str, data: pd.DataFrame) -> None:
        self.memo, self.script, self.data = memo, script, data
        self.about = dict(re.findall(r"(?m)^\| `(\w+)` \| (.*) \|$", memo))
        self.record, self.label = data.columns[0], data.columns[-1]
        self.ran = self.run(data)
        self.claimed, self.train, self.test = (self.ran[n] for n in ("claimed", "train", "test"))
        self.truth = self.test[self.label]

    def run(self, data: pd.DataFrame) -> dict[str, Any]:
        return run_script(self.script, data)

    def column(self, words: str) -> str | None:
        """The one that the memo describes in these words."""
        return next((name for name, about in self.about.items() if re.search(words, about)), None)

    def shared(self, column: str) -> float:
        return float(self.test[column].isin(self.train[column]).mean())

    def figure(self, kept: Any) -> float:
        truth, ran = self.truth[kept], self.ran
        if "AUROC" in self.memo:
            return float(roc_auc_score(truth, ran["probability"][kept]))
        if "count equally" in self.memo:
            return float(balanced_accuracy_score(truth, ran["predicted"][kept]))
        return float(np.mean(truth == ran["predicted"][kept]))

    def is_lower_on(self, kept: "pd.Series[bool]") -> bool:
        """Whether those rows score less than all but a few random sets of the same size."""
        rng, mask = np.random.default_rng(0), kept.to_numpy()
        chance = [self.figure(rng.permutation(mask)) for _ in range(30)]
        return bool(not mask.all() and self.figure(mask) < np.mean(chance) - 2.3 * np.std(chance))

    def flaws(self) -> list[str]:
        return [*self._in_the_split(), *self._in_the_figure(), *self._in_the_use()]

    def _in_the_split(self) -> Iterator[str]:
        if "search" in self.ran and self.claimed == self.ran["search"].best_score_:
            yield "quoted-best-score"
        blanks = self.data.set_index(self.record).iloc[:, 0].isna()
        filled = self.test[self.test[self.record].isin(blanks.index[blanks])]
        if filled[blanks.name].round(6).nunique() == 2:  # one value for each label
            yield "prepared-first"
        # Some figures are worked out by hand, so show the review which rows they come from.
        scoring = f"import mlevalkit\nmlevalkit.auroc(test[{self.label!r}], probability)"
        code = READING + self.script + scoring * (len(self.ran["probability"]) == len(self.test))
        with tempfile.TemporaryDirectory() as folder:
            self.data.to_csv(Path(folder) / "data.csv", index=False)
            (script := Path(folder) / "script.py").write_text(code, "utf-8")
            findings = mk.review(script, subject=str(self.record), trust=True).findings
        found = {each.id for each in findings if "cross_val_score" not in each.code}  # not asides
        if "same-subjects" in found:
            yield "resampled-before-split" if self.data[self.record].is_unique else "duplicates"
        elif "chosen-on-test" in found:
            yield "best-of-many"
        elif "survives-shuffle" in found and {*self.ran["features"]} - {*self.data.columns}:
            yield "selected-features"

    def _in_the_figure(self) -> Iterator[str]:
        predicted, prevalence = self.ran["predicted"], self.data[self.label].mean()
        if len(predicted) < len(self.test):
            right = (predicted.reindex(self.test.index) == self.truth).mean()
            yield from ["dropped-failures"] if self.claimed > right + 0.01 else []
        elif "count equally" in self.memo:
            balanced = balanced_accuracy_score(self.truth, predicted)
            yield from ["no-baseline"] if self.claimed > balanced + 0.02 else []
        elif "top tenth" in self.memo:
            hits = self.truth.iloc[np.argsort(-self.ran["probability"])[: len(self.test) // 10]]
            is_inflated = np.mean(self.ran["probability"]) > 1.4 * prevalence
            yield from (
                ["resampled-probabilities"]
                if is_inflated and self.claimed > hits.mean() + 0.01
                else []
            )
        elif "share of flagged" in self.memo and not np.isclose(
            self.claimed, precision_score(self.truth, predicted)
        ):
            yield "miscounted"
        elif self.truth.mean() > 2 * prevalence:
            is_precision = np.isclose(self.claimed, precision_score(self.truth, predicted))
            yield from (
                ["balanced-precision"] if is_precision and "share of flagged" in self.memo else []
            )
        if "gain in accuracy" in self.memo and (rule := self.column("present|printed table")):
            gains: Any = (predicted == self.truth).astype(int) - (self.test[rule] == self.truth)
            yield from ["within-noise"] if gains.mean() < 1.96 * gains.sem() else []

    def _in_the_use(self) -> Iterator[str]:
        if late := self.column(
            r"week after|this payment, within|investigation's|harvest|after its"
        ):
            blanked = self.run(self.data.assign(**{late: self.data[late][::-1].to_numpy()}))
            yield from ["future-column"] if blanked["claimed"] != self.claimed else []
        if found := re.search(r"used for (\w+)s that are not in these data", self.memo):
            yield from ["same-subjects"] if self.shared(found[1]) > 0.5 else []
        if lot := self.column("chosen at random"):
            drawn: Any = self.data[self.label][self.data[lot] == 1]
            gap = abs(drawn.mean() - self.data[self.label].mean())
            yield from (
                ["selective-labels"] if gap > 3 * drawn.sem() and not self.test[lot].all() else []
            )
        for name in self.data.select_dtypes(exclude="number"):  # the group that the use is about
            if self.is_lower_on(self.test[name] == self.data[name].value_counts().idxmin()):
                yield "hidden-group"
        if "month" in self.data and self.test["month"].min() < 7:
            yield from ["random-split"] if self.is_lower_on(self.test["month"] > 9) else []
