"""A second run, with the labels shuffled once the data have arrived. It should score as chance.

It finds leaks that left no trail, such as columns that were chosen or encoded with pandas.
Further runs size such a leak: each shuffles one fold's labels, and scores it by the true ones.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from mlevalkit.measures.areas import auroc
from mlevalkit.support.inputs import Array
from mlevalkit_review.reviewing.columns import MOST_CLASSES
from mlevalkit_review.reviewing.estimators import scores_of
from mlevalkit_review.reviewing.experiments import fitted, pooled
from mlevalkit_review.reviewing.job import FOLDS
from mlevalkit_review.reviewing.tables import class_sizes
from mlevalkit_review.reviewing.trail import Part, Trail, Trial
from mlevalkit_review.reviewing.watching import Watcher

STANDARD_ERRORS, LEAST_AUROC = 3.1, 0.55  # a sound run passes the first once in a thousand


def fingerprint(trial: Trial) -> Any:
    """If it is the same in both runs, the shuffle did not reach the model."""
    return f"{trial.test.name} {trial.test.hashes.sum()}"


def plan_for(watcher: Watcher, trial: Trial) -> dict[str, Any] | None:
    """How the second run will know the labels: by their name, or by the sizes of their classes."""
    if any(part.truth is None or part.truth.ndim > 1 for part in (trial.train, trial.test)):
        return None
    sizes = [class_sizes(trial.folded.truth if trial.folded else trial.truth)]
    names = [name for name in watcher.label_names if isinstance(name, str)]
    plan = {"arrivals": watcher.arrivals, "names": names, "sizes": sizes + watcher.split_sizes}
    plan["unshuffled"] = fingerprint(trial)
    return plan if 1 < len(sizes[0]) <= MOST_CLASSES else None


class Shuffler:
    def __init__(self, watcher: Watcher, plan: dict[str, Any], subject: str | None) -> None:
        self._watcher, self._plan, self._subject = watcher, plan, subject
        self.rows: pd.DataFrame | None = None  # each one's fold, and its label before and after
        self.rows_a_subject = 1.0

    def __call__(self, variables: dict[str, Any]) -> None:
        if self._watcher.arrivals < self._plan["arrivals"]:
            return
        values = [each for name, each in variables.items() if not name.startswith("__")]
        values += [each for one in values if isinstance(one, dict) for each in one.values()]
        labels = list(self._labels_among(values))
        if labels and not self._watcher.has_begun:
            old = [np.array(one if name is None else one[name]) for one, name in labels]
            for (holder, name), before in zip(labels, old, strict=True):
                order, folds = self._order(len(before), values)
                holder[slice(None) if name is None else name] = before[order]
                if self.rows is None or hasattr(holder, "iloc"):
                    columns = {"fold": folds, "before": before, "after": before[order]}
                    self.rows = pd.DataFrame(
                        columns, holder.index if hasattr(holder, "iloc") else None
                    )
        if labels or self._watcher.has_begun:
            self._watcher.on_assignment = None

    def _labels_among(self, values: list[Any]) -> Iterator[tuple[Any, Any]]:
        lengths = set(map(sum, self._plan["sizes"]))

        def is_label(column: Any) -> bool:
            if getattr(column, "name", None) in self._plan["names"]:
                return True
            is_likely = len(column) in lengths and len(pd.unique(column[:99])) <= MOST_CLASSES
            return is_likely and class_sizes(column) in self._plan["sizes"]

        for each in values:
            if isinstance(each, pd.DataFrame):
                yield from ((each, name) for name, column in each.items() if is_label(column))
            elif isinstance(each, pd.Series) or (
                isinstance(each, np.ndarray) and each.ndim == 1 and each.flags.writeable
            ):
                yield from [(each, None)] * is_label(each)

    def _order(self, length: int, values: list[Any]) -> tuple[Array, Array]:
        """Whose label each row takes, and its fold. A subject takes another's, to stay alike."""
        subjects, rng = np.arange(length), np.random.default_rng(1)
        for each in values:
            if isinstance(each, pd.DataFrame) and self._subject in each and len(each) == length:
                subjects = pd.factorize(each[self._subject], use_na_sentinel=False)[0]
        sizes, rows = np.bincount(subjects), np.argsort(subjects, kind="stable")
        donors = rng.permutation(len(sizes))
        folds = donors % FOLDS
        if "fold" in self._plan:
            donors, is_hidden = np.arange(len(sizes)), folds == self._plan["fold"]
            donors[is_hidden] = rng.permutation(donors[is_hidden])
        donors, visit = (
            donors[subjects],
            pd.Series(subjects).groupby(subjects).cumcount().to_numpy(),
        )
        self.rows_a_subject = float(sizes @ sizes / length)
        return rows[(sizes.cumsum() - sizes)[donors] + visit % sizes[donors]], folds[subjects]


def fold_figures(trail: Trail, trial: Trial, rows: pd.DataFrame) -> list[float]:
    """Each fold's, by the true labels. Raises if the rows have lost their first index."""

    def of(part: Part) -> pd.DataFrame:
        start = trail.origin(part)
        if start.table.names is None and not trial.folded:
            raise LookupError("a split of arrays leaves no index")
        return rows.loc[start.data.index] if start.table.names else rows.iloc[start.rows]

    seen = pd.concat([of(trial.train), of(trial.test)])
    coding = dict(pairs := {*zip(seen["after"], trial.truth, strict=True)})
    if len(coding) < len(pairs):
        raise LookupError("these rows have other labels")
    truth, folds = seen["before"].map(coding).to_numpy(), seen["fold"].to_numpy()
    splits = ((np.flatnonzero(folds != n), np.flatnonzero(folds == n)) for n in range(FOLDS))
    return [pooled(trial, [each], truth) for each in splits]


def auroc_above_chance(folds: list[Trial], rows_a_subject: float) -> float | None:
    """For the first class against the rest, if luck cannot explain it."""
    areas, variances = [], []
    for trial in folds:
        is_first = np.asarray(trial.test.truth) == (first := np.unique(trial.train.truth)[0])  # type: ignore[arg-type]
        if 0 < (count := int(is_first.sum())) < len(is_first):
            model = fitted(trial.fit.unfitted, trial.train.data, trial.train.truth)
            if hasattr(model, "predict_proba") or hasattr(model, "decision_function"):
                scores = scores_of(model, trial.test.data)
                scores = scores[:, 0] if scores.ndim == 2 else -scores
            else:
                scores = model.predict(trial.test.data) == first
            areas.append(auroc(is_first, np.asarray(scores, float)))
            variances.append((len(is_first) + 1) / (12 * count * (len(is_first) - count)))
    if not areas:
        raise ValueError("no fold has both classes")
    # Folds share their training rows, which can double the variance of their mean.
    variance = np.mean(variances) * min(2 / len(areas), 1) * rows_a_subject
    area = float(np.mean(areas))
    return area if area >= max(0.5 + STANDARD_ERRORS * variance**0.5, LEAST_AUROC) else None
