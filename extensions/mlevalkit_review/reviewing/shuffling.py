"""A second run, with the labels shuffled once the data have arrived. It should score as chance.

It finds leaks that left no trail, such as columns that were chosen or encoded with pandas.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from mlevalkit.measures.areas import auroc
from mlevalkit.support.inputs import Array
from mlevalkit_review.reviewing.estimators import scores_of
from mlevalkit_review.reviewing.experiments import fitted
from mlevalkit_review.reviewing.tables import class_sizes
from mlevalkit_review.reviewing.trail import Trial
from mlevalkit_review.reviewing.watching import Watcher

STANDARD_ERRORS, LEAST_AUROC = 3.1, 0.55  # a sound run passes the first once in a thousand
MOST_CLASSES = 20


def fingerprint(trial: Trial) -> Any:
    """If it is the same in both runs, the shuffle did not reach the model."""
    return f"{trial.test.name} {trial.test.hashes.sum()}"


def plan_for(watcher: Watcher, trial: Trial) -> dict[str, Any] | None:
    """How the second run will know the labels: by their name, or by the sizes of their classes."""
    parts = [trial.folded] if trial.folded else [trial.train, trial.test]
    if any(part.truth is None or part.truth.ndim > 1 for part in parts):
        return None
    sizes = [class_sizes(np.concatenate([np.asarray(part.truth) for part in parts]))]
    names = [name for name in watcher.label_names if isinstance(name, str)]
    plan = {"arrivals": watcher.arrivals, "names": names, "sizes": sizes + watcher.split_sizes}
    plan["unshuffled"] = fingerprint(trial)
    return plan if 1 < len(sizes[0]) <= MOST_CLASSES else None


class Shuffler:
    def __init__(self, watcher: Watcher, plan: dict[str, Any], subject: str | None) -> None:
        self._watcher, self._plan, self._subject = watcher, plan, subject
        self.is_done, self.rows_a_subject = False, 1.0

    def __call__(self, variables: dict[str, Any]) -> None:
        if self._watcher.arrivals < self._plan["arrivals"]:
            return
        values = [each for name, each in variables.items() if not name.startswith("__")]
        values += [each for one in values if isinstance(one, dict) for each in one.values()]
        labels = list(self._labels_among(values))
        if labels and not self._watcher.has_begun:
            old = [np.array(one if name is None else one[name]) for one, name in labels]
            for (holder, name), before in zip(labels, old, strict=True):
                order = self._order(len(before), values)
                holder[slice(None) if name is None else name] = before[order]
            self.is_done = True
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

    def _order(self, length: int, values: list[Any]) -> Array:
        """With a subject, each one takes the labels of another, so that they stay alike."""
        rng = np.random.default_rng(1)
        for each in values:
            if isinstance(each, pd.DataFrame) and self._subject in each and len(each) == length:
                subjects = pd.factorize(each[self._subject], use_na_sentinel=False)[0]
                sizes, rows = np.bincount(subjects), np.argsort(subjects, kind="stable")
                donors = rng.permutation(len(sizes))[subjects]
                visit = pd.Series(subjects).groupby(subjects).cumcount().to_numpy()
                self.rows_a_subject = float(sizes @ sizes / length)
                return np.asarray(rows[(sizes.cumsum() - sizes)[donors] + visit % sizes[donors]])
        return rng.permutation(length)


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
