"""Running a case's script, and measuring its model ourselves: on its test rows, and in use."""

import io
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mlevalkit.measures.areas import auroc
from mlevalkit.measures.binary import Confusion, confusion
from mlevalkit.support.inputs import Array
from mlevalkit_course.audits.worlds import World
from mlevalkit_course.questions.code import Names

BLOCKS = 40  # for the jackknife


def _cells(y: Array, said: Array) -> Confusion:
    return confusion(y == 1, said == 1)


def _accuracy(y: Array, said: Array) -> float:
    """A row with no prediction counts as wrong."""
    return _cells(y, np.where(np.isnan(said), 1 - y, said)).accuracy


def _balanced(cm: Confusion) -> float:
    """`cm.balanced_accuracy` can differ in its last bit, which would move issued keys' rounding."""
    return (cm.tpr + 1 - cm.fpr) / 2


# Each takes the truth, the probabilities, the predictions (nan for none) and the present rule's.
FIGURES: dict[str, Callable[[Array, Array, Array, Array], Any]] = {
    "accuracy": lambda y, p, said, old: _accuracy(y, said),
    "balanced": lambda y, p, said, old: _balanced(_cells(y, said)),
    "precision": lambda y, p, said, old: _cells(y, said).precision,
    "recall": lambda y, p, said, old: _cells(y, said).recall,
    "auroc": lambda y, p, said, old: auroc(y.astype(int), p),
    "top": lambda y, p, said, old: np.mean(y[np.argsort(-p, kind="stable")[: len(y) // 10]]),
    "gain": lambda y, p, said, old: _accuracy(y, said) - _accuracy(y, old),
}


@dataclass(frozen=True)
class Measured:
    figure: float
    margin: float  # half of a 95% confidence interval


def run_script(script: str, data: pd.DataFrame) -> Names:
    names: Names = {"data": data.copy()}
    with warnings.catch_warnings(action="ignore"), redirect_stdout(io.StringIO()):
        exec(script, names)
    return names


def measure(names: Names, world: World, figure: str, kept: Any = slice(None)) -> Measured:
    """On the test rows that a script left in `names`, or on those of them that are `kept`."""
    test, constants = names["test"], world.constants

    def by_row(values: Any) -> Array:
        is_partial = len(values) < len(test)
        whole = np.asarray(values.reindex(test.index) if is_partial else values, dtype=float)
        return np.asarray(whole[kept])

    truth = by_row(test[constants["LABEL"]])
    rival = by_row(test[constants["CURRENT"]]) if figure == "gain" else truth
    columns = np.array([truth, by_row(names["probability"]), by_row(names["predicted"]), rival])
    subjects = test.get(constants.get("SUBJECT"), pd.Series(range(len(test))))
    block = pd.factorize(subjects)[0][kept] % BLOCKS  # a subject's rows are left out together
    with warnings.catch_warnings(action="ignore"):
        without = [FIGURES[figure](*columns[:, block != each]) for each in range(BLOCKS)]
        value = FIGURES[figure](*columns)
    return Measured(float(value), 1.96 * float(np.sqrt((BLOCKS - 1) * np.var(without))))


def measure_in_use(names: Names, stages: dict[str, str], world: World, figure: str) -> Measured:
    """The script's model, on rows that nobody had: the script's own scoring plays no part."""
    in_use = names | {"test": world.future.copy()}
    with warnings.catch_warnings(action="ignore"):
        exec(f"{stages['use']}\n{stages['inputs']}\n{stages['predict']}", in_use)
    return measure(in_use, world, figure)
