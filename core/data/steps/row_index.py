"""A fingerprint of what each row holds, and a table's rows grouped by it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core.arrays import Ints
from core.cache import remembered
from core.data.dataset import Column, Dataset, Kind
from core.progress import checkpoint

Hashes = NDArray[np.uint64]
_MISSING = np.uint64(0x7FF8_0000_0000_0000)
_WHOLE_NUMBER = r"0|-?[1-9][0-9]{0,14}"
_BLOCK = 1 << 15


@dataclass(frozen=True, eq=False)
class RowIndex:
    """A table's rows, grouped by fingerprint."""

    fingerprints: Hashes  # of each group, in order
    starts: Ints  # where each group begins in `rows`, and then where the last ends
    rows: Ints
    groups: Ints  # of each row
    ranks: Ints  # of each row, within its group


def row_index(source: Dataset, basis: tuple[str, ...] | None = None) -> RowIndex:
    """Slow the first time for a large table, and then remembered."""
    basis = basis or basis_of(source)
    known = _indexes(source)
    if basis not in known:
        known[basis] = _grouped(_fingerprints(source, basis))
    return known[basis]


def rows_also_in(source: Dataset, other: Dataset) -> Ints:
    """Of those that have no twin."""
    if not source.row_count or not all(name in other for name in source.names):
        return np.zeros(0, dtype=np.intp)
    own, theirs = row_index(source), row_index(other, basis_of(source))
    shared = np.isin(own.fingerprints, theirs.fingerprints, assume_unique=True)
    rows: Ints = own.rows[own.starts[:-1][shared & (np.diff(own.starts) == 1)]]
    return rows


def has_the_same_rows(source: Dataset, other: Dataset) -> bool:
    """In any order, and each as often."""
    if source.row_count != other.row_count or not all(name in other for name in source.names):
        return False
    own, theirs = row_index(source), row_index(other, basis_of(source))
    alike = np.array_equal(own.fingerprints, theirs.fingerprints)
    return alike and np.array_equal(own.starts, theirs.starts)


def is_indexed(source: Dataset) -> bool:
    return basis_of(source) in _indexes(source)


@remembered
def _indexes(source: Dataset) -> dict[tuple[str, ...], RowIndex]:
    return {}


def basis_of(source: Dataset) -> tuple[str, ...]:
    return tuple(sorted(source.names))


def _grouped(fingerprints: Hashes) -> RowIndex:
    count = len(fingerprints)
    rows = np.argsort(fingerprints, kind="stable").astype(np.int32)
    in_order = fingerprints[rows]
    begins = np.ones(count, dtype=np.bool_)
    begins[1:] = in_order[1:] != in_order[:-1]
    starts = np.append(np.flatnonzero(begins), count).astype(np.int32)
    groups, ranks = np.empty(count, np.int32), np.empty(count, np.int32)
    group_in_order = np.cumsum(begins) - 1
    groups[rows] = group_in_order
    ranks[rows] = np.arange(count) - starts[group_in_order]
    return RowIndex(in_order[begins], starts, rows, groups, ranks)


def _fingerprints(source: Dataset, basis: tuple[str, ...]) -> Hashes:
    """Saved projects hold these, so the recipe must never change."""
    total = np.zeros(source.row_count, dtype=np.uint64)
    for name in basis:
        checkpoint()
        cells = _cell_hashes(source[name])
        for start in range(0, len(total), _BLOCK):
            block = total[start : start + _BLOCK]
            block ^= cells[start : start + _BLOCK]
            _scramble(block)
    return total


def _scramble(state: Hashes) -> None:
    """One round of SplitMix64, in place."""
    state += np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        state ^= state >> np.uint64(shift)
        state *= np.uint64(factor)
    state ^= state >> np.uint64(31)


def _cell_hashes(column: Column) -> Hashes:
    if column.has_levels:
        return np.append(_text_hashes(column.levels), _MISSING).take(column.values)
    values = column.values + 0.0 if column.kind is Kind.NUMERIC else column.values.copy()
    cells: Hashes = values.view(np.uint64)
    cells[column.missing()] = _MISSING
    if column.stray:
        cells[list(column.stray)] = _text_hashes(pd.Index(list(column.stray.values()), dtype="str"))
    return cells


def _text_hashes(texts: pd.Index[str]) -> Hashes:
    """A whole number hashes alike as a number and as a category, so it may be reread as either."""
    hashes = np.empty(len(texts), dtype=np.uint64)
    for start in range(0, len(texts), _BLOCK):
        checkpoint()
        block = texts[start : start + _BLOCK]
        part = pd.util.hash_array(block.to_numpy(dtype=object), categorize=False)
        whole = np.asarray(block.str.fullmatch(_WHOLE_NUMBER), dtype=np.bool_)
        part[whole] = block[whole].astype(np.float64).to_numpy().view(np.uint64)
        hashes[start : start + _BLOCK] = part
    return hashes
