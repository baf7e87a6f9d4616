"""The order in which a sorted grid shows the rows. The table itself is never reordered."""

import numpy as np

from core.arrays import Ints
from core.data.dataset import Column, Kind
from core.progress import checkpoint


def row_order(column: Column, *, descending: bool = False) -> Ints:
    """Categories follow their levels, ties keep the table's order, and missing cells come last."""
    if column.kind is Kind.TEXT:
        column = column.with_sorted_levels()
    missing = column.missing()
    present = np.flatnonzero(~missing)
    values = column.values[present]
    keys = values.view(np.int64) if column.kind is Kind.DATE else values
    checkpoint()
    order = np.argsort(-keys if descending else keys, kind="stable")
    return np.concatenate([present[order], np.flatnonzero(missing)])
