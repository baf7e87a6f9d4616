"""The Parquet half of a project file: the cells, as any other program would want them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from core.data.dataset import Column, Dataset, Kind
from core.data.reading.limits import check_shape
from core.progress import checkpoint
from core.project.manifest import StoredColumn

_CELLS_AT_A_TIME = 1_000_000  # between two chances to cancel; encoding copies them
_LEAST_ROWS_AT_A_TIME = 10_000
_TYPES = {
    Kind.NUMERIC: pa.float64(),
    Kind.DATE: pa.timestamp("us"),
    Kind.CATEGORICAL: pa.large_string(),
    Kind.TEXT: pa.large_string(),
}


def write_cells(data: Dataset, stream: IO[bytes]) -> None:
    schema = pa.schema([(column.name, _TYPES[column.kind]) for column in data.columns])
    # Looking for repeats among numbers would take several times as long as writing them.
    repeating = [column.name for column in data.columns if column.has_levels]
    step = max(_CELLS_AT_A_TIME // max(len(data.columns), 1), _LEAST_ROWS_AT_A_TIME)
    with pq.ParquetWriter(
        stream, schema, compression="snappy", use_dictionary=repeating, write_statistics=False
    ) as writer:
        for start in range(0, data.row_count, step):
            checkpoint(start / data.row_count)
            arrays = [_arrow(column, slice(start, start + step)) for column in data.columns]
            writer.write_batch(pa.record_batch(arrays, schema=schema))
    pa.default_memory_pool().release_unused()  # or it keeps the room that encoding took


def read_cells(content: bytes, described: Sequence[StoredColumn]) -> Dataset:
    """Raises ValueError if the cells are not what the manifest describes."""
    file = pq.ParquetFile(pa.BufferReader(content))
    if file.schema_arrow.names != [stored.name for stored in described]:
        raise ValueError("its data does not have the columns that it lists")
    check_shape(file.metadata.num_rows, len(described))
    columns = []
    for position, stored in enumerate(described):
        checkpoint(position / len(described))
        cells = file.reader.read_column(position).cast(_TYPES[stored.kind])
        if any(not 0 <= row < len(cells) for row in (*stored.stray, *stored.originals)):
            raise ValueError(f"it has a note on a cell of “{stored.name}” that does not exist")
        column = replace(_column(stored, cells), label=stored.label, ordered=stored.ordered)
        column = replace(column, stray=stored.stray, originals=stored.originals)
        columns.append(column)
    pa.default_memory_pool().release_unused()  # or it keeps the room that decoding took
    return Dataset(tuple(columns))


def _arrow(column: Column, rows: slice) -> Any:
    values = column.values[rows]
    if column.has_levels:
        return pa.array(column.levels, pa.large_string()).take(pa.array(values, mask=values < 0))
    return pa.array(values, mask=np.isnan(values))


def _column(stored: StoredColumn, cells: Any) -> Column:
    if stored.kind is Kind.NUMERIC:
        return Column.of_numbers(stored.name, cells.to_numpy())
    if stored.kind is Kind.DATE:
        return Column.of_dates(stored.name, cells.to_numpy())
    if stored.kind is Kind.TEXT:
        encoded = cells.combine_chunks().dictionary_encode()
        codes, levels = encoded.indices, encoded.dictionary
    else:
        levels = pa.array(stored.levels, pa.large_string())
        codes = pc.index_in(cells, value_set=levels)
        if codes.null_count != cells.null_count:
            raise ValueError(f"“{stored.name}” holds a level that is not listed")
    numbered = codes.fill_null(-1).to_numpy()
    return Column.of_codes(stored.name, numbered, levels.to_pandas(), stored.kind)
