"""Parquet, with categories as dictionaries in their order, and labels beside the names."""

from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from core.data.dataset import Column, Dataset, Kind
from core.export.data.arrow import levels_of, row_blocks, values_of

_CELLS_IN_A_GROUP = 4_000_000


def write(data: Dataset, stream: BinaryIO, suffix: str) -> list[str]:
    arrays = [_array(column) for column in data.columns]
    schema = pa.schema(
        pa.field(
            column.name, array.type, metadata={"label": column.label} if column.label else None
        )
        for column, array in zip(data.columns, arrays, strict=True)
    )
    table = pa.table(arrays, schema=schema)
    repeating = [column.name for column in data.columns if column.has_levels]
    with pq.ParquetWriter(stream, schema, use_dictionary=repeating) as writer:
        for rows in row_blocks(data, _CELLS_IN_A_GROUP):
            writer.write_table(table[rows])
    return []


def _array(column: Column) -> Any:
    values = values_of(column)
    if column.kind is Kind.CATEGORICAL:
        return pa.DictionaryArray.from_arrays(values, levels_of(column), ordered=column.ordered)
    return levels_of(column).take(values) if column.has_levels else values
