"""Tables of any kind, and finding the rows of one in another by their values."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from mlevalkit.support.inputs import Array

PROBES, NEARLY_ALL, BLOCK, LARGE = 400, 0.9, 20_000, 5_000_000
COPIES_ON_WRITE = not pd.__version__.startswith("2.")
Columns = list[int] | None  # None is all of them


class Table:
    """A copy of an array, a DataFrame, a sparse matrix or a list of texts, as it was then."""

    def __init__(self, data: Any, order: int = 0) -> None:
        self.data: Any = _copied(data)
        self.order, self.is_sparse = order, sparse.issparse(data)
        self.length: int = data.shape[0] if hasattr(data, "shape") else len(data)
        self.names = list(data.columns) if isinstance(data, pd.DataFrame) else None
        self._hashes: dict[tuple[int, ...] | None, Array] = {}

    def holds(self, data: Any) -> bool:
        if isinstance(data, pd.DataFrame | pd.Series):
            return bool(data.equals(self.data))
        if sparse.issparse(data):
            return sparse.issparse(self.data) and np.array_equal(data.tocsr().data, self.data.data)
        return np.array_equal(_copied(data), self.data)

    def codes(self, rows: Any = slice(None)) -> Any:
        """32 bits for each value, so that a change of type does not make it another value."""
        data = self.take(rows)
        if self.is_sparse:
            return sparse.csr_array((_coded(data.data), data.indices, data.indptr), data.shape)
        if isinstance(data, np.ndarray) and data.dtype.kind in "biuf":
            return _coded(np.asarray(data).reshape(len(data), -1))
        frame = pd.DataFrame(data)
        if all(isinstance(each, np.dtype) and each.kind == "f" for each in frame.dtypes):
            return _coded(frame.to_numpy())
        return np.array([_coded(column.infer_objects()) for _, column in frame.items()]).T

    @cached_property
    def width(self) -> int:
        return int(self.codes(slice(1)).shape[1])

    def hashes_of(self, rows: Any, columns: Columns = None) -> Array:
        codes = self.codes(rows)
        return _hashed(codes if columns is None else codes[:, columns])

    def hashes(self, columns: Columns = None) -> Array:
        """A block at a time, which is much quicker than a second copy of a large table."""
        key = None if columns is None else tuple(columns)
        if key not in self._hashes:
            blocks = (slice(at, at + BLOCK) for at in range(0, self.length, BLOCK))
            self._hashes[key] = np.concatenate([self.hashes_of(each, columns) for each in blocks])
        return self._hashes[key]

    def take(self, rows: Any) -> Any:
        if isinstance(self.data, list) and not isinstance(rows, slice):
            return [self.data[row] for row in rows]
        return getattr(self.data, "iloc", self.data)[rows]


def _copied(data: Any) -> Any:
    """Copying is most of what watching costs, so a large array keeps only its codes' precision."""
    if isinstance(data, pd.DataFrame | pd.Series):
        return data.copy(deep=not COPIES_ON_WRITE)
    if isinstance(data, np.ndarray) and data.dtype == float and data.size > LARGE:
        return data.astype(np.float32)
    return data.tocsr(copy=True) if sparse.issparse(data) else data.copy()


def _coded(values: Any) -> Any:
    if values.dtype.kind in "biuf":
        if isinstance(values, pd.Series):
            values = values.to_numpy(np.float32, na_value=np.nan)
        return np.add(values, 0, dtype=np.float32).view(np.uint32)  # adding makes -0 into 0
    return (pd.util.hash_array(values.astype(str).to_numpy(object)) >> 34).astype(np.uint32)


@cache
def _weights(width: int) -> Array:
    return np.random.default_rng(0).integers(2**63, size=width, dtype=np.uint64) * 2 + 1


def _hashed(codes: Any) -> Array:
    weights = _weights(codes.shape[1])
    hashes = codes @ weights if sparse.issparse(codes) else np.einsum("ij,j->i", codes, weights)
    return np.asarray(hashes)


def class_sizes(labels: Any) -> list[int]:
    return sorted(pd.Series(np.ravel(labels)).value_counts().tolist())


def spaced(length: int, most: int = PROBES) -> Array:
    return np.linspace(0, length - 1, min(length, most)).astype(int)


def find(wanted: Array, among: Array) -> Array:
    """A position in `among` for each of `wanted`, or -1."""
    codes, distinct = pd.factorize(wanted)
    seen = pd.Index(distinct).get_indexer(pd.Index(among))
    found = np.full(len(distinct), -1)
    found[seen[seen >= 0]] = np.flatnonzero(seen >= 0)
    return found[codes]


@dataclass(frozen=True)
class Match:
    """Some columns of `table` hold values from rows of `source`."""

    table: Table
    source: Table
    columns: Columns = None
    source_columns: Columns = None

    @property
    def width(self) -> int:
        return self.table.width if self.columns is None else len(self.columns)

    def source_rows(self, rows: Array) -> Array:
        if self.table is self.source:
            return rows
        wanted = self.table.hashes_of(rows, self.columns)
        return np.where(rows < 0, -1, find(wanted, self.source.hashes(self.source_columns)))

    @cached_property
    def is_certain(self) -> bool:
        """Whether the values tell the source's rows apart."""
        distinct = len(pd.unique(self.source.hashes(self.source_columns)))
        return self.columns is None or distinct > 0.98 * self.source.length

    @cached_property
    def share(self) -> float:
        return float(np.mean(self.source_rows(spaced(self.table.length)) >= 0))


def match(table: Table, source: Table) -> Match | None:
    """Whole rows if they are there, or else the columns that have the same names or values."""
    if table is source:
        return Match(table, source)
    if table.width == source.width and (whole := Match(table, source)).share >= NEARLY_ALL:
        return whole
    pairs = columns_in_common(table, source)
    found = Match(table, source, list(pairs), list(pairs.values()))
    return found if pairs and found.share >= NEARLY_ALL else None


def columns_in_common(table: Table, source: Table) -> dict[int, int]:
    if table.is_sparse or source.is_sparse:
        return {}
    probes, codes = table.codes(spaced(table.length, 24)), source.codes()
    is_probed = pd.DataFrame(codes, copy=False).isin(probes.ravel()).to_numpy()
    rows, columns = np.nonzero(is_probed)
    holders: dict[int, set[int]] = {}
    for pair in pd.unique(codes[rows, columns].astype(np.int64) << 24 | columns).tolist():
        holders.setdefault(pair >> 24, set()).add(pair % 2**24)
    named = {name: at for at, name in enumerate(source.names or ())}
    pairs = {}
    for at, values in enumerate(probes.T):
        distinct = np.unique(values)
        fitting = set.intersection(*(holders.get(value, set()) for value in distinct.tolist()))
        is_telling = len(distinct) > 5 or (len(distinct) > 1 and (values.view("f4") % 1).any())
        if table.names and named.get(table.names[at]) in fitting:
            pairs[at] = named[table.names[at]]
        elif is_telling and len(fitting) == 1:
            pairs[at] = fitting.pop()
    return pairs


def equal_by_chance(table: Table) -> float:
    """How likely a new row is to equal one of these."""
    sample = table.codes(spaced(table.length, 2000))
    if sparse.issparse(sample):
        return float(np.mean(np.diff(sample.indptr) < 4))
    counts = [np.unique(column, return_counts=True)[1] for column in sample.T[:200]]
    if max(map(len, counts)) < min(20, len(sample) / 4):  # such columns are seldom unrelated
        return float(pd.Series(table.hashes()).duplicated(keep=False).mean())
    pairs = len(sample) * (len(sample) - 1) or 1
    return min(table.length * float(np.prod([each @ (each - 1) / pairs for each in counts])), 1)
