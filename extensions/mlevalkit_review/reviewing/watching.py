"""What the rewritten code calls. Each watcher makes the user's own call, and notes what it saw."""

import inspect
import sys
import weakref
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from types import FunctionType, MethodType
from typing import Any

import joblib
import numpy as np
import pandas as pd
from sklearn import metrics

from mlevalkit_review.reviewing import estimators
from mlevalkit_review.reviewing.columns import MOST_CLASSES
from mlevalkit_review.reviewing.estimators import (
    RecordingSplitter,
    measure_by,
    settings_of,
    unfitted,
)
from mlevalkit_review.reviewing.predictions import Prediction, last_column, used_in
from mlevalkit_review.reviewing.tables import Table, class_sizes
from mlevalkit_review.reviewing.trail import Fit, Measure, Part, Place, Step, Trail, Trial

FITTING = ("fit", "fit_transform", "fit_resample")
PREDICTING = ("predict", "predict_proba", "decision_function")
METHODS = (*FITTING, *PREDICTING, "transform", "score")
IN_A_LOOP = ("backward", "partial_fit", "apply_gradients")
FOLDING = ("cross_val_score", "cross_validate", "cross_val_predict")
SCALING = ("scale", "minmax_scale", "maxabs_scale", "robust_scale", "zscore")
MEASURING = ("sklearn.metrics", "imblearn.metrics", "mlevalkit.measures", "mlevalkit_review.report")
BY_HAND = object()  # for a figure that the user works out, and we do again
LEAST_ROWS, MOST_CELLS = 5, 300_000_000


class Watcher:
    def __init__(self, wanted_columns: list[str]) -> None:
        self.trail, self.wanted_columns = Trail(), wanted_columns
        self.is_busy = False  # within a watched call, such as the user's own estimator's `fit`
        self.arrivals = 0  # calls that brought or drew data, before any split or fit
        self.label_names: set[Any] = set()
        self.split_sizes: list[list[int]] = []  # of the classes that train_test_split was given
        self._splits: dict[tuple[int, ...], Place] = {}  # the latest to give so many rows
        self.on_assignment: Callable[[dict[str, Any]], None] | None = None
        self.predictions: deque[Prediction] = deque(maxlen=200)
        self.left: Any = None
        self.cut: float | None = None  # the latest that something was tested to be above
        self._tables: dict[int, Table] = {}
        self._fits: dict[int, tuple[Any, Fit]] = {}
        self._cells = self._order = 0

    @property
    def has_begun(self) -> bool:
        is_taught = any(fit.part.truth is not None for _, fit in self._fits.values())
        return bool(is_taught or self.trail.trials or self.predictions or self._splits)

    @contextmanager
    def noting(self, place: Place) -> Iterator[None]:
        """Whatever goes wrong in taking a note must not reach the user's code."""
        was_busy, self.is_busy = self.is_busy, True
        try:
            yield
        except Exception:
            self.trail.unchecked.append((place, "strange-data"))
        finally:
            self.is_busy = was_busy

    def table(self, data: Any) -> Table:
        known = self._tables.get(id(data))
        if known is None or not known.holds(data):
            self._cells += getattr(data, "size", 0)
            if self._cells > MOST_CELLS:
                raise MemoryError
            self._order += 1
            known = self._tables[id(data)] = Table(data, self._order)
        return known

    def part(self, features: Any, truth: Any) -> Part:
        if truth is not None:
            self.label_names.add(getattr(truth, "name", None))
            truth = np.array(truth)
            truth = truth.ravel() if truth.shape[1:] == (1,) else truth
        return Part(table := self.table(features), np.arange(table.length), truth)

    def look_for_frames(self, values: Any) -> None:
        for each in values:
            has_one = isinstance(each, pd.DataFrame) and any(n in each for n in self.wanted_columns)
            if has_one and (table := self.table(each)) not in self.trail.frames:
                self.trail.frames.append(table)

    def _run(self, function: Any, args: Any, options: Any) -> Any:
        self.is_busy = True
        try:
            return function(*args, **options)
        finally:
            self.is_busy = False

    def method(self, method: Any, place: Place, /, *args: Any, **options: Any) -> Any:
        owner, name, part, splitter = method.__self__, method.__name__, None, None
        with self.noting(place):
            named = [options[each] for each in ("X", "x", "y") if each in options]
            part = self.part(*[*args[:2], *named, None][:2])
            if name == "fit" and hasattr(owner, "_run_search"):
                cv, splitter = owner.cv, RecordingSplitter(owner.cv, owner.estimator, part.truth)
                owner.cv = splitter
        try:
            result = self._run(method, args, options)
        finally:
            if splitter:
                owner.cv = cv
        with self.noting(place):
            if part and name in FITTING:
                self._fitted(owner, place, part)
            if part and splitter:
                self._searched(owner, place, part, splitter)
            if part and (part.table.length >= LEAST_ROWS or name == "score"):
                self._used(owner, name, place, part, result)
        return result

    def note_step(self, name: str, place: Place, seen: Any, before: Any, after: Any) -> None:
        """One with no estimator, which learnt from `seen`."""
        fit = Fit(place, name, None, self.part(seen, None))
        self.trail.steps.append(Step(fit, self.table(before), self.table(after)))

    def scaling(self, function: Any, place: Place, /, *args: Any, **options: Any) -> Any:
        result = self._run(function, args, options)
        if args and options.get("axis", 0) == 0:
            with self.noting(place):
                before, after = (
                    pd.DataFrame(e) if np.ndim(e) == 1 else e for e in (args[0], result)
                )
                self.note_step("A statistic", place, before, before, after)
        return result

    def _fitted(self, owner: Any, place: Place, part: Part) -> None:
        traits = estimators.is_harmless(owner), estimators.uses_labels(owner)
        chosen = getattr(owner, "best_estimator_", owner)  # experiments do not search again
        fit = Fit(place, type(owner).__name__, unfitted(chosen), part, *traits, settings_of(chosen))
        fit.split_at = self._splits.get((part.table.length,))
        for each in (owner, chosen):
            self._fits[id(each)] = weakref.ref(each), fit

    def _used(self, owner: Any, name: str, place: Place, part: Part, result: Any) -> None:
        same, fit = self._fits.get(id(owner), (lambda: None, None))
        if fit is None or id(same()) != id(owner):
            self.trail.unchecked.append((place, "fitted-elsewhere"))
        elif name == "fit_resample":
            self.trail.steps.append(
                Step(fit, part.table, self.table(result[0]), np.ravel(result[1]))
            )
        elif name.endswith("transform"):
            self.trail.steps.append(Step(fit, part.table, self.table(result)))
        elif name == "fit" and hasattr(owner, "get_support"):  # the user may pick the columns
            self._used(owner, "transform", place, part, owner.transform(part.data))
        elif name in PREDICTING and fit.part.truth is not None:
            values, folds = np.array(result), [(fit, part)]
            self.predictions.append(Prediction(name, values, place, folds, given=id(result)))
        elif name == "score" and fit.part.truth is not None:
            measure = measure_by(owner, getattr(owner, "scoring", None))
            self.trail.trials.append(Trial(place, fit, part, measure, result))

    def _folds(self, model: Any, place: Place, part: Part, folds: Any) -> list[tuple[Fit, Part]]:
        fit = partial(
            Fit, place, type(model).__name__, unfitted(model), settings=settings_of(model)
        )
        return [(fit(part.only(a)), part.only(b)) for a, b in folds]

    def _add_folds(self, place: Place, folds: Any, measure: Measure, **facts: Any) -> None:
        self.trail.trials += [Trial(place, fit, test, measure, **facts) for fit, test in folds]

    def _searched(self, search: Any, place: Place, part: Part, splitter: Any) -> None:
        results, scoring = search.cv_results_, search.scoring
        key = next(name for name in results if name.startswith("split0_test_"))[len("split0") :]
        scores = np.transpose([results[f"split{n}{key}"] for n in range(search.n_splits_)])
        best = int(np.nanargmax(scores.mean(axis=1)))
        winner = results["params"][best]
        model = unfitted(search.estimator).set_params(**winner)
        folds = self._folds(model, place, part, splitter.folds)
        facts = {"value": scores[best].mean(), "fold_scores": scores, "winner": winner}
        self._add_folds(place, folds, measure_by(model, scoring), folded=part, **facts)

    def cross_validation(self, function: Any, place: Place, /, *args: Any, **options: Any) -> Any:
        part = None
        with self.noting(place):
            given = inspect.signature(function).bind(*args, **options).arguments
            model, part = next(iter(given.values())), self.part(given["X"], given.get("y"))
            if function.__module__.startswith("sklearn"):
                options["cv"] = RecordingSplitter(options.get("cv"), model, part.truth)
        result = self._run(function, args, options)
        with self.noting(place):
            if part is None or part.truth is None:
                return result
            measure = measure_by(model, options.get("scoring"))
            if not isinstance(options.get("cv"), RecordingSplitter):  # it is mlevalkit's own
                rows = [(each.train, each.test) for each in result.folds[: estimators.FOLDS_KEPT]]
                self._add_folds(place, self._folds(model, place, part, rows), measure, folded=part)
                return result
            folds = self._folds(model, place, part, options["cv"].folds)
            if function.__name__ == "cross_val_predict":
                method = options.get("method", "predict")
                self.predictions.append(Prediction(method, result.copy(), place, folds, part))
                return result
            named = result if isinstance(result, dict) else {"test_": result}
            first, *others = [named[name] for name in named if name.startswith("test_")]
            facts = {"value": np.mean(first), "fold_scores": np.array([first]), "folded": part}
            self._add_folds(place, folds, replace(measure, shows_more=bool(others)), **facts)
        return result

    def split(self, function: Any, place: Place, /, *args: Any, **options: Any) -> Any:
        with self.noting(place):
            self.look_for_frames(args)
            if len(args) > 1 and np.shape(args[1])[1:] in ((), (1,)) and not self.split_sizes:
                self.split_sizes = [class_sizes(args[1])[:100]]
        parts = function(*args, **options)
        self._splits |= {np.shape(each)[:1]: place for each in parts if hasattr(each, "shape")}
        return parts

    def measure(self, function: Any, place: Place, /, *args: Any, **options: Any) -> Any:
        result = self._run(function, args, options)
        with self.noting(place):
            given = inspect.signature(function).bind(*args, **options).arguments
            names, values = list(given), list(given.values())
            if function.__name__ == "from_estimator":
                self._used(values[0], "score", place, self.part(*values[1:3]), None)
                for trial in self.trail.trials[-1:]:  # a picture shows more than the accuracy
                    trial.measure = replace(trial.measure, shows_more=True)
            elif names[:1] == ["y_true"] and len(names) > 1:
                others = {name: options[name] for name in names[2:] if name in options}
                if not self.scored(place, function, values[0], values[1], others, result):
                    self.trail.unchecked.append((place, "unknown-predictions"))
        return result

    def crosstab(self, place: Place, /, *args: Any, **options: Any) -> Any:
        if len(args) == 2 and _are_alike(*args):
            with self.noting(place):
                self.scored(place, metrics.confusion_matrix, args[0], args[1], {}, None)
        return pd.crosstab(*args, **options)

    def scored(self, place: Place, function: Any, a: Any, b: Any, options: Any, value: Any) -> bool:
        """Note the trial, if the predictions that a measure was given can be found."""
        if (found := used_in(self.predictions, a, b)) is None:
            return self._pooled(place, len(np.atleast_1d(b)))
        prediction, adapt, truth, predicted = found
        is_ranking = getattr(function, "__self__", function).__name__.startswith(estimators.RANKING)
        value = float(function(truth, predicted)) if value is BY_HAND else value
        if isinstance(value, float):
            measure = estimators.measure_from(function, options, prediction.method, adapt)
        else:  # a table or a curve: experiments use its best-known summary
            measure = estimators.AUROC if is_ranking else measure_by(None, "accuracy")
            measure, value = replace(measure, shows_more=True), None
        folded, prediction.was_scored = prediction.folded, True
        for fit, test in prediction.folds:
            test = test if folded else replace(test, truth=truth)
            trial = Trial(place, fit, test, measure, value, predicted, folded=folded)
            trial.threshold = getattr(adapt, "keywords", {}).get("threshold")
            self.trail.trials.append(trial)
        # A constant is a baseline, though a high enough threshold would give it too.
        is_cut = trial.threshold is not None and np.ptp(predicted.astype(float)) > 0
        is_label = prediction.method == "predict" or is_cut
        if is_ranking and is_label and len(pd.unique(predicted.ravel())) <= MOST_CLASSES:
            self.trail.ranked_labels.append(trial)
        if is_cut and prediction.was_ranked:
            scores = np.unique(last_column(prediction.values))
            if self.cut in scores and len(scores) > len(predicted) / 2:  # so not by chance
                self.trail.cut_by_own_curve.append((trial, len(scores)))
        prediction.was_ranked |= is_ranking and value is None
        return True

    def _pooled(self, place: Place, length: int) -> bool:
        """A loop over folds may gather its predictions, and score them all at once."""
        for line in {each.place for each in self.predictions}:
            folds = [each for each in self.predictions if each.place == line][::-1]
            totals = np.cumsum([len(each.values) for each in folds]).tolist()
            if length in totals[1:]:
                for each in folds[: totals.index(length) + 1]:
                    each.was_scored = True
                    self._add_folds(place, each.folds, measure_by(None, "accuracy"))
                return True
        return False


watcher = Watcher([])
watcher.is_busy = True  # in a worker of n_jobs it stays so, and the hooks below do nothing


def call(function: Any, cell: int | str, line: int) -> Any:
    if function is joblib.Parallel and not watcher.is_busy:  # its workers could not be watched
        return lambda *args, **options: joblib.Parallel(**options | {"n_jobs": 1})
    if type(function) not in (MethodType, FunctionType) or watcher.is_busy:
        return function
    name, home = getattr(function, "__name__", ""), function.__module__ or ""
    if name in METHODS and any(hasattr(getattr(function, "__self__", 0), n) for n in FITTING):
        if not home.startswith(("pandas", "statsmodels", "scipy")):
            return partial(watcher.method, function, Place(cell, line))
    elif name in FOLDING and home.startswith(("sklearn", "mlevalkit")):
        return partial(watcher.cross_validation, function, Place(cell, line))
    elif name in SCALING and home.startswith(("sklearn", "scipy")):
        return partial(watcher.scaling, function, Place(cell, line))
    elif function is pd.crosstab:
        return partial(watcher.crosstab, Place(cell, line))
    elif name == "train_test_split":
        return partial(watcher.split, function, Place(cell, line))
    elif home.startswith(MEASURING):
        return partial(watcher.measure, function, Place(cell, line))
    elif name in IN_A_LOOP:
        watcher.trail.unchecked.append((Place(cell, line), "by-loop"))
    return function


def data(value: Any, cell: int | str, line: int) -> Any:
    if not watcher.is_busy:
        watcher.arrivals += not watcher.has_begun
        if isinstance(value, pd.DataFrame):
            watcher.look_for_frames([value])
    return value


def cut(value: Any, cell: int | str, line: int) -> Any:
    if isinstance(value, float | np.floating):
        watcher.cut = float(value)
    return value


def left(value: Any, cell: int | str, line: int) -> Any:
    watcher.left = value
    return value


def right(value: Any, measure: str, cell: int | str, line: int) -> Any:
    pair = watcher.left, value
    if watcher.predictions and not watcher.is_busy and _are_alike(*pair):
        function = metrics.accuracy_score if measure == "accuracy" else metrics.mean_squared_error
        with watcher.noting(place := Place(cell, line)):
            watcher.scored(place, function, *pair, {}, BY_HAND)
    return value


def _are_alike(one: Any, other: Any) -> bool:
    are_arrays = all(isinstance(each, np.ndarray | pd.Series) for each in (one, other))
    return are_arrays and one.shape == other.shape and one.size == len(one) > 1


def assigned(cell: int | str, line: int) -> None:
    if watcher.on_assignment and not watcher.is_busy:
        watcher.on_assignment(sys._getframe(1).f_locals)


HOOKS = {f"_review_{each.__name__}": each for each in (call, data, cut, left, right, assigned)}
