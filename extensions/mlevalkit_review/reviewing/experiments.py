"""How much a fault adds to a figure. Each experiment gives the figure with it, and without it."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import clone
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GroupKFold, KFold, StratifiedKFold
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, RobustScaler, StandardScaler

from mlevalkit.support.inputs import Array
from mlevalkit_review.reviewing.estimators import AUROC, scores_of
from mlevalkit_review.reviewing.tables import find
from mlevalkit_review.reviewing.trail import Fit, Hop, Part, Step, Trail, Trial

Figures = tuple[float, float]
Path = tuple[Hop, ...]
BLOCKS, REDRAWS = 10, 300


def fitted(estimator: Any, features: Any, truth: Any) -> Any:
    return _seeded(estimator).fit(features, truth)


def _seeded(estimator: Any) -> Any:
    """Both arms of an experiment draw the same random numbers."""
    np.random.seed(0)  # noqa: NPY002
    return clone(estimator)


def _figure(trial: Trial, train: Any, truth: Any, test: Any, test_truth: Any) -> float:
    return float(trial.measure.score(fitted(trial.fit.unfitted, train, truth), test, test_truth))


def _on_parts(trial: Trial, train: Part, test: Part) -> float:
    return _figure(trial, train.data, train.truth, test.data, test.truth)


def step_refitted(trail: Trail, fit: Fit, trial: Trial) -> Figures:
    """Later steps are refitted in both arms, so that each step answers only for itself."""
    tests = list(trail.paths(trial.test.table, trial.test.rows))
    trains = list(trail.paths(trial.train.table, trial.train.rows))
    test = next(path for path in tests if path[-1].step.fit.place == fit.place)
    alike = [path for path in trains if path[-1].step.fit.name == fit.name]
    train = next((path for path in alike if path[-1].step.fit.place == fit.place), alike[0])
    with_it = _replayed(trial, train[:-1], test[:-1])
    step = test[-1].step
    if step.new_truth is None:
        return with_it, _replayed(trial, train, test)
    rows = step.fit.part  # it changed which rows there are, so they have to be split afresh
    folds = StratifiedKFold(5, shuffle=True, random_state=0).split(rows.rows, rows.truth)
    figures = [_through(trial, train, test, rows.only(a), rows.only(b)) for a, b in folds]
    return with_it, float(np.mean(figures))


def _replayed(trial: Trial, train: Path, test: Path) -> float:
    return _through(trial, train, test, _start(trial.train, train), _start(trial.test, test))


def _start(part: Part, path: Path) -> Part:
    if not path:
        return part
    start = Part(path[-1].step.before, path[-1].rows_before, part.truth)
    if all(hop.step.new_truth is None for hop in path):
        return start.only(start.rows >= 0)
    real, first = np.unique(start.rows, return_index=True)
    return start.only(first[real >= 0])


def _through(trial: Trial, train_path: Path, test_path: Path, train: Part, test: Part) -> float:
    features, truth, unseen = train.data, train.truth, test.data
    test_hops = [hop for hop in test_path if hop.step.new_truth is None]
    for hop in train_path[::-1]:
        step = hop.step.fit.unfitted
        step = _seeded(_in_the_library(hop.step) if step is None else step)
        if hop.step.new_truth is None:
            labels = [truth] if hop.step.fit.part.truth is not None else []
            features = _put_back(hop, step.fit_transform(features, *labels))
            unseen = _put_back(test_hops.pop(), step.transform(unseen))
        else:
            features, truth = step.fit_resample(features, truth)
    return _figure(trial, features, truth, unseen, test.truth)


def _in_the_library(step: Step) -> Any:
    """The transformer that did the same, within the 2% by which standard deviations differ."""
    before, after = (np.asarray(each.data, dtype=float) for each in (step.before, step.after))
    scalers = StandardScaler(), MinMaxScaler(), MaxAbsScaler(), RobustScaler()
    imputers = (SimpleImputer(strategy=each) for each in ("mean", "median", "most_frequent"))
    return next(
        each
        for each in (*imputers, *scalers, StandardScaler(with_std=False))
        if np.allclose(each.fit_transform(before), after, 0.02, 1e-6, equal_nan=True)
    )


def _put_back(hop: Hop, made: Any) -> Any:
    """Do with a step's output what the user did: name its columns, or join it to others."""
    link = hop.link
    made = made.toarray() if sparse.issparse(made) and link.table.names else made
    if link.columns is None:
        is_named = link.table.names and made.shape[1:] == (link.table.width,)
        return pd.DataFrame(np.asarray(made), columns=link.table.names) if is_named else made
    whole = pd.DataFrame(link.table.take(hop.rows)).copy()
    for column, source in zip(link.columns, link.source_columns or (), strict=True):
        whole.isetitem(column, np.asarray(made).reshape(len(whole), -1)[:, source])
    return whole if link.table.names else whole.to_numpy()


def pooled(trial: Trial, folds: Iterable[tuple[Array, Array]], truth: Any = None) -> float:
    """The mean figure on other splits of the training and the test rows together."""
    parts = trial.train.data, trial.test.data
    if isinstance(parts[0], pd.DataFrame | pd.Series):
        rows = pd.concat(parts).iloc
    else:
        rows = sparse.vstack(parts).tocsr() if sparse.issparse(parts[0]) else np.concatenate(parts)
    truth = trial.truth if truth is None else truth
    return float(np.mean([_figure(trial, rows[a], truth[a], rows[b], truth[b]) for a, b in folds]))


def groups_kept_whole(trial: Trial, groups: Array) -> Figures:
    folds = min(5, len(pd.unique(groups)))
    mixed = KFold(folds, shuffle=True, random_state=0).split(groups)
    whole = GroupKFold(folds, shuffle=True, random_state=0).split(groups, groups=groups)
    return pooled(trial, mixed), pooled(trial, whole)


def split_by_time(trial: Trial, times: Array) -> Figures:
    order, cut = np.argsort(times, kind="stable"), len(trial.train.rows)
    return _on_parts(trial, trial.train, trial.test), pooled(trial, [(order[:cut], order[cut:])])


def copies_kept_apart(trial: Trial) -> Figures:
    is_new = find(trial.train.hashes, trial.test.hashes) < 0
    as_it_was = _on_parts(trial, trial.train, trial.test)
    if is_new.mean() > 0.7:
        return as_it_was, _on_parts(trial, trial.train.only(is_new), trial.test)
    hashes = np.concatenate([trial.train.hashes, trial.test.hashes])
    return as_it_was, groups_kept_whole(trial, hashes)[1]


def columns_changed(changes: dict[int, Callable[[Any], Any]], trial: Trial) -> Figures:
    def changed(part: Part) -> Any:
        table = pd.DataFrame(part.data).copy()
        for column, change in changes.items():
            table.isetitem(column, change(table.iloc[:, column].to_numpy()))
        return table if part.table.names else table.to_numpy()

    train, test = trial.train, trial.test
    without = _figure(trial, changed(train), train.truth, changed(test), test.truth)
    return _on_parts(trial, train, test), without


def ranked_by_scores(trial: Trial) -> Figures:
    model = fitted(trial.fit.unfitted, trial.train.data, trial.train.truth)
    measure: Any = trial.measure.of_predictions or AUROC.of_predictions
    truth, scores = trial.test.truth, scores_of(model, trial.test.data)
    labels = (
        model.predict(trial.test.data) if trial.threshold is None else scores >= trial.threshold
    )
    return measure(truth, labels), measure(truth, scores)


def winner_retested(candidates: list[Trial]) -> Figures:
    """Redraw blocks of the rows, choose on those drawn, and score the choice on those left out."""
    sign = candidates[0].measure.sign
    blocks = [_block_scores(each) for each in candidates]
    scores = sign * np.vstack([each for each in blocks if each.shape[1] == blocks[-1].shape[1]])
    scores, count = scores[~np.isnan(scores).any(axis=1)], scores.shape[1]
    draws = np.random.default_rng(0).multinomial(count, [1 / count] * count, REDRAWS)
    best = scores[scores.mean(axis=1).argmax()]
    gaps = [(best - scores[(scores @ d).argmax()])[d == 0].mean() for d in draws if 0 in d]
    values = [sign * each.value for each in candidates if each.value is not None]
    claimed = max(values, default=best.mean())
    return sign * claimed, sign * (claimed - float(np.mean(gaps)))


def _block_scores(trial: Trial) -> Array:
    if trial.fold_scores is not None:
        return trial.fold_scores
    truth, predicted, measure = np.asarray(trial.scored.truth), trial.predicted, trial.measure
    order = np.argsort(truth, kind="stable")
    blocks = [order[start::BLOCKS] for start in range(BLOCKS)]
    if predicted is not None and measure.of_predictions:
        return np.array([[measure.of_predictions(truth[b], predicted[b]) for b in blocks]])
    model = fitted(trial.fit.unfitted, trial.train.data, trial.train.truth)
    return np.array([[measure.score(model, trial.test.only(b).data, truth[b]) for b in blocks]])
