"""Naming rows by what they hold, so that a step finds them again after the data are replaced."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from msgspec import Struct
from numpy.typing import ArrayLike, NDArray

from core.arrays import Ints, Mask
from core.data.dataset import Column, Dataset
from core.data.steps.row_index import basis_of, is_indexed, row_index

# `twins` counts the source rows with this fingerprint, and `rank` says which of them is meant.
# A row that the user added has no twins, and its serial number stands for a fingerprint.
_RECORD = np.dtype([("fingerprint", "<u8"), ("twins", "<i4"), ("rank", "<i4"), ("row", "<i4")])
_FEW_ROWS = 10_000  # are named sooner by a search for their twins than by an index of all rows


@dataclass(frozen=True)
class Origin:
    """Where each row of a table came from: the source's rows, then those that the user added."""

    source: Dataset
    added: tuple[range, ...] = ()  # serial numbers

    @cached_property
    def serials(self) -> Ints:
        return np.array([serial for block in self.added for serial in block], dtype=np.int64)

    @property
    def row_count(self) -> int:
        return self.source.row_count + len(self.serials)


class Records(Struct, frozen=True):
    basis: tuple[str, ...]  # the source's own names for the columns in the fingerprints
    packed: bytes

    @classmethod
    def of(cls, table: Dataset | Origin, rows: ArrayLike) -> Records:
        origin = table if isinstance(table, Origin) else Origin(table)
        positions = np.asarray(rows, dtype=np.int64)
        records = np.zeros(len(positions), _RECORD)
        records["row"] = positions
        read = positions < origin.source.row_count
        records[read] = _records_of(origin.source, positions[read])
        records["fingerprint"][~read] = origin.serials[positions[~read] - origin.source.row_count]
        return cls(basis_of(origin.source), records.tobytes())

    @property
    def count(self) -> int:
        return len(self.packed) // _RECORD.itemsize

    @property
    def first_seen(self) -> Ints:
        """The rows that the records were in when they were chosen."""
        return self._records["row"]

    @property
    def next_serial(self) -> int:
        records = self._records
        serials = records["fingerprint"][records["twins"] == 0]
        return int(serials.max()) + 1 if len(serials) else 0

    @property
    def _records(self) -> NDArray[Any]:
        return np.frombuffer(self.packed, _RECORD, self.count)

    def only(self, kept: Mask) -> Records:
        return Records(self.basis, self._records[kept].tobytes())

    def joined(self, other: Records) -> Records:
        return Records(self.basis, self.packed + other.packed)

    def carried(self, old: Origin, new: Origin, new_rows: Ints) -> Records:
        """The same records in a table whose row `new_rows[i]` is known to be the old row i."""
        records = self._records.copy()
        rows = np.append(new_rows, -1)[np.minimum(self.locate(old), len(new_rows))]
        renewed = Records.of(new, rows[rows >= 0])
        records[rows >= 0] = renewed._records
        return Records(renewed.basis, records.tobytes())

    def locate(self, origin: Origin) -> Ints:
        """Each record's row, or -1 where it is gone, changed, or cannot be told from another."""
        records, source = self._records, origin.source
        rows = np.full(len(records), -1)
        read = records["twins"] > 0
        if read.any() and source.row_count and all(name in source for name in self.basis):
            rows[read] = _find(records[read], source, self.basis)
        if not read.all():
            places = {serial: place for place, serial in enumerate(origin.serials.tolist())}
            rows[~read] = [
                source.row_count + places[serial] if serial in places else -1
                for serial in records["fingerprint"][~read].tolist()
            ]
        return rows


def _records_of(source: Dataset, rows: Ints) -> NDArray[Any]:
    if _is_worth_indexing(source, len(rows)):
        index, places = row_index(source), rows
    else:
        near = _with_lookalikes(source, rows)
        few = Dataset(tuple(_only(column, near) for column in source.columns))
        index, places = row_index(few), np.searchsorted(near, rows)
    groups = index.groups[places]
    records = np.empty(len(rows), _RECORD)
    records["fingerprint"], records["row"] = index.fingerprints[groups], rows
    records["twins"] = index.starts[groups + 1] - index.starts[groups]
    records["rank"] = index.ranks[places]
    return records


def _is_worth_indexing(source: Dataset, wanted: int) -> bool:
    return wanted > _FEW_ROWS or source.row_count <= _FEW_ROWS or is_indexed(source)


def _with_lookalikes(source: Dataset, rows: Ints) -> Ints:
    """In order, every row that could be the twin of one of these."""
    near = None
    for column in source.columns:
        cells = column.values if near is None else column.values[near]
        alike = pd.Series(cells, copy=False).isin(column.values[rows]).to_numpy()
        near = np.flatnonzero(alike) if near is None else near[alike]
        if len(near) <= _FEW_ROWS:
            break
    return rows if near is None else near


def _only(column: Column, rows: Ints) -> Column:
    """Without the levels that these rows lack, which could be a million to hash."""
    values, levels = column.values[rows], column.levels
    if column.has_levels:
        used = np.unique(values[values >= 0])
        values, levels = np.where(values < 0, -1, np.searchsorted(used, values)), levels[used]
    places = np.flatnonzero(np.isin(rows, list(column.stray))).tolist()
    stray = {place: column.stray[int(rows[place])] for place in places}
    return replace(column, values=values, levels=levels, stray=stray)


def _find(records: NDArray[Any], source: Dataset, basis: tuple[str, ...]) -> Ints:
    if basis == basis_of(source) and not _is_worth_indexing(source, len(records)):
        rows: Ints = records["row"].clip(0, source.row_count - 1)
        if (_records_of(source, rows) == records).all():
            return rows
    index = row_index(source, basis)
    groups = index.groups.take(records["row"], mode="clip")  # most have not moved
    moved = index.fingerprints[groups] != records["fingerprint"]
    groups[moved] = np.searchsorted(index.fingerprints[:-1], records["fingerprint"][moved])
    twins = index.starts[groups + 1] - index.starts[groups]
    found = (index.fingerprints[groups] == records["fingerprint"]) & (twins == records["twins"])
    found &= (records["rank"] >= 0) & (records["rank"] < twins)
    if len(basis) < len(source.columns):
        found &= twins == 1  # a new column may tell twins apart, and we never knew which was meant
    return np.where(
        found, index.rows[np.where(found, index.starts[groups] + records["rank"], 0)], -1
    )
