"""Columns as Arrow arrays, whose work leaves the window's thread free."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.data.dataset import Column, Dataset, Kind
from core.days import coarsest_unit
from core.errors import UserError
from core.progress import checkpoint
from core.report.formatting import row_list

_CELLS_AT_A_TIME = 400_000


def row_blocks(data: Dataset, cells: int = _CELLS_AT_A_TIME) -> Iterator[slice]:
    step = max(cells // max(len(data.columns), 1), 100)
    for start in range(0, data.row_count, step):
        checkpoint(start / data.row_count)
        yield slice(start, start + step)


def values_of(column: Column, rows: slice = slice(None)) -> Any:
    """Numbers, dates, or positions among the levels. Missing ones are null."""
    values = column.values[rows]
    return pa.array(values, mask=values < 0 if column.has_levels else np.isnan(values))


def levels_of(column: Column) -> Any:
    return pa.chunked_array(pa.array(column.levels)).combine_chunks().cast(pa.string())


def date_unit(column: Column) -> str:
    return coarsest_unit(column.values)


def date_texts(values: Any, unit: str) -> Any:
    """Year first."""
    return values.cast(pa.date32() if unit == "D" else pa.timestamp(unit)).cast(pa.string())


def joined(*parts: Any, between: str = "") -> Any:
    """Null wherever a part is."""
    return pc.binary_join_element_wise(*parts, between)


def as_bytes(texts: Any) -> Any:
    """One after the other."""
    whole = pa.ListArray.from_arrays([0, len(texts)], texts)
    return pc.binary_join(whole, "")[0].as_buffer()


def check_numbers(data: Dataset, program: str, largest: float = np.finfo(float).max) -> None:
    for column in (column for column in data.columns if column.kind is Kind.NUMERIC):
        if len(rows := np.flatnonzero(abs(column.values) > largest)):
            raise UserError(
                f"“{column.name}” is infinite or too large for {program} in exported "
                f"{row_list(rows)}. Correct or exclude them, or choose Parquet or CSV."
            )


def check_size(count: int, most: int, things: str, program: str) -> None:
    if count > most:
        raise UserError(
            f"{program} holds up to {most:,} {things}, and this needs {count:,}. "
            "Choose Parquet or CSV."
        )
