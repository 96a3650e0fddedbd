"""The checks, on the trail of a run. Each finds a fault, and names an experiment that sizes it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from mlevalkit.support.inputs import Array
from mlevalkit_review.reviewing import columns, experiments
from mlevalkit_review.reviewing.estimators import predicts_amounts
from mlevalkit_review.reviewing.experiments import Figures
from mlevalkit_review.reviewing.instrumenting import Instrumenter
from mlevalkit_review.reviewing.job import FOLDS, Job
from mlevalkit_review.reviewing.tables import (
    NEARLY_ALL,
    class_sizes,
    equal_by_chance,
    find,
    match,
    spaced,
)
from mlevalkit_review.reviewing.trail import Hop, Part, Place, Trail, Trial

MANY_CANDIDATES, MANY_SETTINGS = 6, 4  # of any kinds, and of one kind of model
NOTICEABLE = 0.05  # as a share of the scored rows
NEAR_BASELINE = 0.02
MOST_TRIALS = 300


@dataclass
class Fault:
    id: str
    place: Place
    trial: Trial
    facts: dict[str, Any]
    experiment: Callable[[], Figures] | None = None
    wording: str = "evidence"


class Checks:
    def __init__(self, trail: Trail, code: Instrumenter, job: Job) -> None:
        self.trail, self.code, self.subject, self.time = trail, code, job.subject, job.time
        self._seen: dict[tuple[Any, ...], Array] = {}
        self._inner: dict[tuple[str, bool], bool] = {}

    def by_id(self) -> dict[str, Callable[[], Iterator[Fault]]]:
        return {
            "fitted-on-test": self.fitted_on_test,
            "same-rows": self.same_rows,
            **({"same-subjects": self.same_subjects} if self.subject else {}),
            **({"future-in-training": self.future_in_training} if self.time else {}),
            "chosen-on-test": self.chosen_on_test,
            "label-in-features": self.label_in_features,
            "labels-as-scores": self.labels_as_scores,
            "no-baseline": self.no_baseline,
        }

    @cached_property
    def trials(self) -> list[Trial]:
        """One for each model and set of rows, the latest first, by the first single figure."""
        distinct: dict[tuple[Any, ...], Trial] = {}
        for each in sorted(self.trail.trials, key=lambda each: each.measure.shows_more):
            distinct.setdefault((each.fit, each.test.table, each.threshold), each)
        kept = set(distinct.values())
        return [each for each in self.trail.trials[::-1] if each in kept]

    @cached_property
    def splits(self) -> list[Trial]:
        """One for each way of splitting each table."""
        distinct: dict[tuple[Any, ...], Trial] = {}
        for each in self.trials:
            distinct.setdefault(_split_of(each), each)
        if len(distinct) > MOST_TRIALS:
            self.trail.unchecked.append((None, "too-many"))
        return list(distinct.values())[:MOST_TRIALS]

    @cached_property
    def held_out(self) -> list[Trial]:
        return [each for each in self.splits if not self._is_training_score(each)]

    def _trained_on(self, trial: Trial) -> Array:
        """For some of the scored rows, a training row with the same values, or -1."""
        if (key := _split_of(trial)) not in self._seen:
            parts = [_probes(trial.test), trial.train]
            paths = (self.trail.paths(each.table, each.rows[:1]) for each in parts)
            one, other = (
                [p[-1].step for p in each if p[-1].step.new_truth is None] for each in paths
            )
            if [step.fit for step in one] != [step.fit for step in other]:
                parts = [self.trail.origin(each) for each in parts]  # they were treated differently
            self._seen[key] = find(parts[0].hashes, parts[1].hashes)
        return self._seen[key]

    def _is_training_score(self, trial: Trial) -> bool:
        return trial.train.name == trial.test.name and bool((self._trained_on(trial) >= 0).all())

    def is_for_tuning(self, trial: Trial, *, only_later: bool = False) -> bool:
        """Whether some figure comes from rows that played no part in this one."""
        if (key := (name := trial.scored.name, only_later)) not in self._inner:
            order = self.trail.trials.index
            others = {
                each.scored.name: each
                for each in self.held_out
                if each.scored.name not in (name, trial.train.name)
                and (order(each) > order(trial) or (each.train.name == name and not only_later))
                and each.place != trial.place
                and not each.fit.name.startswith("Dummy")
                and _may_share_data(each, trial)
            }
            self._inner[key] = any(self._is_apart(each, trial) for each in others.values())
        return self._inner[key]

    def _is_apart(self, test: Trial, tuning: Trial) -> bool:
        if equal_by_chance(tuning.train.table) > 0.2:  # values cannot tell these rows apart
            return test.folded is None
        probes = self.trail.origin(_probes(test.scored)).hashes
        used = [self.trail.origin(part).hashes for part in (tuning.train, tuning.scored)]
        return bool(np.mean(find(probes, np.concatenate(used)) >= 0) < 0.5)

    def folds_of(self, trial: Trial) -> list[Trial]:
        """It and the other folds of its cross-validation, whether by a call or by a loop."""
        if trial.folded:
            return [each for each in self.trials if each.fit.unfitted is trial.fit.unfitted][:10]
        folds = {trial.test.name: trial}
        for each in self.held_out:
            if (each.place, each.fit.place) == (trial.place, trial.fit.place):
                folds.setdefault(each.test.name, each)
        return list(folds.values())[:10]

    def fitted_on_test(self) -> Iterator[Fault]:
        yield from self._filled_by_label()
        for trial in self.held_out:
            probes = _probes(trial.test)
            for path in self.trail.paths(probes.table, probes.rows):
                fit = path[-1].step.fit
                if fit.is_harmless or not _was_fitted_on(path[-1], self._new(trial, path), trial):
                    continue
                if self.is_for_tuning(trial) and (trial.winner is not None or not fit.uses_labels):
                    continue
                is_maskable = self.subject and fit.uses_labels and path[-1].step.new_truth is None
                apart = self._with_subjects_apart(trial) if is_maskable else []
                folds = apart or self.folds_of(trial)
                experiment = _mean_of(folds, experiments.step_refitted, self.trail, fit)
                facts = {"step": fit.name, "rows": len(fit.part.rows)}
                wording = "alone" if len(fit.part.rows) == len(trial.test.rows) else "evidence"
                wording = "apart" if apart else wording
                yield Fault("fitted-on-test", fit.place, trial, facts, experiment, wording)

    def _with_subjects_apart(self, trial: Trial) -> list[Trial]:
        """None unless it mixes subjects. Then the training rows give the scored labels away too."""
        train, test = (self._column(str(self.subject), e) for e in (trial.train, trial.test))
        if train is None or test is None or test.dropna().isin(train).mean() < NOTICEABLE:
            return []
        a, b = np.split(pd.factorize(pd.concat([train, test]))[0] % FOLDS, [len(train)])
        fits = (replace(trial.fit, part=trial.train.only(a != n)) for n in range(FOLDS))
        return [replace(trial, fit=fit, test=trial.test.only(b == n)) for n, fit in enumerate(fits)]

    def _filled_by_label(self) -> Iterator[Fault]:
        """However that was done, it leaves a value that is common in one class only."""
        fills = self.code.fills
        for trial in {each.fit.place: each for each in self.held_out if fills}.values():
            by_line: dict[Place, dict[int, Any]] = defaultdict(dict)
            for column, refill in columns.filled_by_label(trial.train, trial.test):
                name = self._name_of(column, trial.train)
                named = [at for at in fills if name in fills[at].replace('"', "'")]
                by_line[max(named or fills, key=lambda at: "groupby" in fills[at])][column] = refill
            for place, refills in by_line.items():
                facts = {"column": ", ".join(self._name_of(each, trial.train) for each in refills)}
                experiment = _mean_of(self.folds_of(trial), experiments.columns_changed, refills)
                yield Fault("fitted-on-test", place, trial, facts, experiment, "filled")

    def _name_of(self, column: int, part: Part) -> str:
        origin = self.trail.origin(_probes(part)).table
        names = part.table.names or (origin.width == part.table.width and origin.names)
        return repr(names[column]) if names else f"number {column} (from 0)"

    def _new(self, trial: Trial, path: tuple[Hop, ...]) -> Array:
        """Which scored rows equal no training row, in the columns that the last step saw."""
        if any(hop.link.columns for hop in path):
            for *_, hop in self.trail.paths(trial.train.table, trial.train.rows):
                if hop.step.fit is path[-1].step.fit:
                    scored = path[-1].step.before.hashes_of(path[-1].rows_before)
                    trained = hop.step.before.hashes_of(hop.rows_before)
                    return np.asarray((find(scored, trained) < 0) | (path[-1].rows_before < 0))
        return self._trained_on(trial) < 0

    def same_rows(self) -> Iterator[Fault]:
        copied = {_split_of(each): self._share_copied(each) for each in self.held_out}
        tested = {each.train.name for each in self.held_out if not copied[_split_of(each)]}
        for trial in self.splits:
            share = copied.get(split := _split_of(trial), 1.0)
            if split not in copied:
                if self._stands_beside_a_test(trial, copied):
                    continue
            elif not share or (trial.train.name in tested and not trial.folded):
                continue
            if trial.winner is not None and self.is_for_tuning(trial):
                continue
            experiment = _mean_of(self.folds_of(trial), experiments.copies_kept_apart)
            yield Fault("same-rows", trial.place, trial, {"share": share}, experiment)

    def _stands_beside_a_test(self, training: Trial, copied: dict[Any, float]) -> bool:
        """Of what was fitted on the same rows, or of the same kind of model before a refit."""
        rows = training.train.name
        for each in self.trials:
            share = copied.get(_split_of(each))
            if share is not None and (each.winner is None or self.code.reads_best_score):
                is_honest = not share and each.test.name != rows
                is_kin = _kind(each) == _kind(training) or each.scored.name == rows
                is_its_test = each.train.name == rows or (is_honest and is_kin)
                if is_its_test and _may_share_data(each, training):
                    return True
        return False

    def _share_copied(self, trial: Trial) -> float:
        """Of the scored rows, or 0 if equal values explain it. True copies have the same label."""
        twins, probes = self._trained_on(trial), _probes(trial.test)
        is_twin = twins >= 0
        if is_twin.sum() < np.clip(len(is_twin), 3, 5) or is_twin.mean() < NOTICEABLE:
            return 0
        if probes.truth is not None and trial.train.truth is not None:
            agreement = np.mean(trial.train.truth[twins[is_twin]] == probes.truth[is_twin])
            if agreement < 0.97:
                return 0
        share = float(is_twin.mean())
        return share if share > 5 * equal_by_chance(trial.train.table) else 0

    def _column(self, name: str, part: Part) -> Any:
        """Its value for each row, from a table of the user's that has it, or None."""
        every = self.trail.paths(part.table, part.rows)
        paths = (path for path in every if all(hop.link.is_certain for hop in path))
        stages = [(part.table, part.rows), *((p[-1].step.before, p[-1].rows_before) for p in paths)]
        for table, rows in stages:
            for frame in (each for each in self.trail.frames if name in each.data):
                values = frame.data[name].reset_index(drop=True)
                if not (link := match(table, frame)):
                    continue
                hashes = frame.hashes(link.source_columns)
                found = link.source_rows(rows)
                if table.names and frame.data.index.is_unique:
                    by_index = frame.data.index.get_indexer(table.data.index[rows])
                    if (hashes[by_index] == hashes[found]).all():
                        return values.reindex(np.where(found < 0, -1, by_index))
                if np.mean(values.to_numpy()[find(hashes, hashes)] == values) > 0.98:
                    return values.reindex(found)
        return None

    def _on_both_sides(self, name: str, check: str) -> Iterator[tuple[Trial, Any, Any]]:
        for trial in self.held_out:
            train, test = self._column(name, trial.train), self._column(name, trial.test)
            if train is None or test is None:
                self.trail.unchecked.append((trial.place, f"no-{check}"))
            elif not self.is_for_tuning(trial):
                yield trial, train, test

    def same_subjects(self) -> Iterator[Fault]:
        for trial, train, test in self._on_both_sides(str(self.subject), "subject"):
            if (share := test.dropna().isin(train).mean()) >= NOTICEABLE:
                groups = pd.factorize(pd.concat([train, test]))[0]
                is_whole = np.mean(groups < 0) < NOTICEABLE  # made-up rows have no subject
                redo = partial(experiments.groups_kept_whole, trial, groups)
                experiment = redo if is_whole else None
                facts = {"share": share, "column": self.subject}
                yield Fault("same-subjects", _split_at(trial), trial, facts, experiment)

    def future_in_training(self) -> Iterator[Fault]:
        for trial, train, test in self._on_both_sides(str(self.time), "time"):
            times = pd.concat([train, test])
            if times.dtype.kind not in "iufM":
                times = pd.to_datetime(times, utc=True)
            ranks, cut = times.rank().to_numpy(), len(train)
            if (share := np.mean(ranks[:cut] > np.nanmedian(ranks[cut:]))) >= NOTICEABLE:
                experiment = partial(experiments.split_by_time, trial, ranks)
                facts = {"share": share, "column": self.time}
                yield Fault("future-in-training", _split_at(trial), trial, facts, experiment)

    def chosen_on_test(self) -> Iterator[Fault]:
        for trial, count in self.trail.cut_by_own_curve[:1]:
            if not self._is_training_score(trial) and not self.is_for_tuning(trial):
                yield Fault("chosen-on-test", trial.place, trial, {"count": count})
        by_rows: dict[str, dict[Any, Trial]] = defaultdict(dict)
        for each in self.trials:
            if not self._is_training_score(each):
                # Not by its table, since folds with the same labels would pass for rivals.
                inputs = str(each.test.table.names or each.test.table.width)
                key = self._recipe(each), inputs, each.threshold
                by_rows[each.scored.name].setdefault(key, each)
        for candidates in (list(each.values()) for each in by_rows.values()):
            searches = [each for each in candidates if each.winner is not None]
            by_hand = [each for each in candidates if each.winner is None]
            for search in searches:
                count = len(np.asarray(search.fold_scores))
                reuse = next((t for t in self.held_out if self._reuses(t, search)), None)
                is_quoted = reuse or self.code.reads_best_score
                if count > 1 and is_quoted and not self.is_for_tuning(search, only_later=True):
                    experiment = partial(experiments.winner_retested, [search])
                    trial, facts = reuse or search, {"count": count}
                    yield Fault("chosen-on-test", search.place, trial, facts, experiment, "search")
            if self._are_many(by_hand) and not self.is_for_tuning(by_hand[0]):
                places = [each.place for each in by_hand]
                trial = max(by_hand, key=lambda each: places.count(each.place))
                alike = [each for each in by_hand if each.measure.name == trial.measure.name]
                experiment = partial(experiments.winner_retested, alike)
                yield Fault(
                    "chosen-on-test", trial.place, trial, {"count": len(places)}, experiment
                )

    def _recipe(self, trial: Trial) -> tuple[str, str]:
        """The kinds of the model and its steps, and their settings."""
        paths = self.trail.paths(trial.test.table, trial.test.rows[:1])
        fits = [trial.fit, *(path[-1].step.fit for path in paths)]
        return str([each.name for each in fits]), str([each.settings for each in fits])

    def _are_many(self, rivals: list[Trial]) -> bool:
        """A few settings are only a look around, if a search of the training rows chooses."""
        searched = {each.scored.name for each in self.trials if each.winner is not None}
        tried = {self._recipe(each) for each in rivals if each.train.name not in searched}
        of_a_kind = Counter(name for name, _ in tried).values()
        return len(rivals) >= MANY_CANDIDATES or max(of_a_kind, default=0) >= MANY_SETTINGS

    def _reuses(self, trial: Trial, search: Trial) -> bool:
        """Whether it scores the search's winner on rows that the search chose it on."""
        is_later = trial.fit.order > search.fit.order
        is_winner = trial.fit.settings == search.fit.settings
        return is_later and is_winner and trial.winner is None and not self._is_apart(trial, search)

    def label_in_features(self) -> Iterator[Fault]:
        for trial in {each.train.table: each for each in self.splits[::-1]}.values():
            if (column := columns.giveaway(trial.train)) is not None and not self._blends(trial):
                facts = {"column": self._name_of(column, trial.train)}
                shuffled = {column: np.random.default_rng(0).permutation}
                experiment = _mean_of(self.folds_of(trial), experiments.columns_changed, shuffled)
                yield Fault("label-in-features", trial.fit.place, trial, facts, experiment)

    def _blends(self, trial: Trial) -> bool:
        """Whether a step, such as LDA, made one telling column from several that are not."""
        start = self.trail.origin(trial.train)
        return start.table.width > trial.train.table.width and columns.giveaway(start) is None

    def labels_as_scores(self) -> Iterator[Fault]:
        for trial in self.trail.ranked_labels:
            if not trial.fit.name.startswith("Dummy") and not predicts_amounts(trial.fit.unfitted):
                experiment = partial(experiments.ranked_by_scores, trial)
                yield Fault("labels-as-scores", trial.place, trial, {}, experiment)

    def no_baseline(self) -> Iterator[Fault]:
        told_more = {
            each.scored.name
            for each in self.trail.trials
            if each.measure.name != "accuracy"
            or each.measure.shows_more
            or each.fit.name.startswith("Dummy")
        }
        for name, trial in {each.scored.name: each for each in self.held_out}.items():
            rivals = [t for t in self.trials if t.scored.name == name and t.value is not None]
            if name in told_more or not rivals or trial.scored.truth is None:
                continue
            best = max(rivals, key=lambda each: each.value or 0)
            folds = [each for each in self.folds_of(best) if each.value is not None]
            truths: list[Any] = [each.scored.truth for each in folds]
            share = _commonest_share(truths[0] if best.folded else np.concatenate(truths))
            value = np.mean([each.value or 0 for each in folds])
            if share >= 0.6 and value <= share + NEAR_BASELINE and not self.is_for_tuning(best):
                yield Fault("no-baseline", best.place, best, {"share": share, "value": value})


def _mean_of(folds: list[Trial], experiment: Any, *terms: Any) -> Callable[[], Figures]:
    return lambda: tuple(np.mean([experiment(*terms, each) for each in folds], axis=0))


def _kind(trial: Trial) -> type:
    """Of the model, at the end of a pipeline or inside a search."""
    model = trial.fit.unfitted
    model = model.estimator if hasattr(model, "_run_search") else model
    return type(model.steps[-1][1] if hasattr(model, "steps") else model)


def _may_share_data(one: Trial, other: Trial) -> bool:
    """A notebook may go through several data sets, and a test on one says nothing of another."""
    if one.train.table.width == other.train.table.width:
        return True
    classes = (len(pd.unique(each.truth.ravel())) for each in (one, other))
    return len({min(count, columns.MOST_CLASSES) for count in classes}) == 1


def _split_at(trial: Trial) -> Place:
    return trial.fit.split_at or trial.fit.place


def _split_of(trial: Trial) -> tuple[Any, ...]:
    rows = trial.test.rows
    return trial.train.table, trial.test.table, len(rows), rows[:20].tobytes()


def _commonest_share(labels: Any) -> float:
    sizes = class_sizes(labels)
    return sizes[-1] / sum(sizes)


def _probes(part: Part) -> Part:
    return part.only(spaced(len(part.rows), 2000))


def _was_fitted_on(hop: Hop, is_new: Array, trial: Trial) -> bool:
    """Scored rows that equal a training row prove nothing, so any others decide."""
    step, fitted = hop.step, hop.step.fit.part
    if step.new_truth is not None:
        truths = trial.test.truth, fitted.truth, step.new_truth
        scored, before, after = map(_commonest_share, truths)
        is_balanced = abs(scored - after) < abs(scored - before)
        return bool(is_balanced and step.after.length > len(trial.train.rows))
    some = spaced(step.before.length, 20_000)
    if np.array_equal(step.before.hashes_of(some), step.after.hashes_of(some)):
        return False  # it changed nothing
    is_real = hop.rows_before >= 0
    was_seen = is_real
    if fitted.table is not step.before:
        was_seen = is_real & (find(step.before.hashes_of(hop.rows_before), fitted.hashes) >= 0)
    if (telling := is_new & (hop.rows >= 0)).any():  # not those that a resampler made up
        return bool(was_seen[telling].mean() >= NEARLY_ALL)
    sizes = len(trial.test.rows), len(trial.test.rows) + len(trial.train.rows)
    return bool(was_seen.all()) and len(fitted.rows) in sizes
