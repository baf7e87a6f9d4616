"""A digest by which a table is known again, whatever file it came in."""

from hashlib import sha256

import msgspec
import numpy as np

from core.cache import remembered
from core.data.dataset import Dataset, Kind
from core.progress import checkpoint

_DIGITS = 16


@remembered
def fingerprint(data: Dataset) -> str:
    """Of the columns' names, kinds and cells, in their order."""
    digest = sha256()
    for column in data.columns:
        checkpoint()
        if column.kind is Kind.TEXT:  # its levels are in no particular order
            column = column.with_sorted_levels()
        digest.update(msgspec.json.encode((column.name, column.kind, column.level_names)))
        values = column.values
        if column.kind is Kind.NUMERIC and column.missing_count:  # NaN has many spellings
            values = np.where(column.missing(), np.nan, values)
        digest.update(np.ascontiguousarray(values).view(np.uint8).data)
    return digest.hexdigest()[:_DIGITS]
