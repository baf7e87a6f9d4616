"""Reading a file of new rows, which is often too short to show how it is written."""

from dataclasses import replace
from pathlib import Path

from core.data.dataset import Kind
from core.data.reading import read_table
from core.data.reading.convert import converted
from core.data.source import ImportOptions, Source
from core.project.replacing import read_like, settled_like


def read_new_rows(earlier: Source, path: Path, options: ImportOptions | None = None) -> Source:
    """What the file leaves in doubt is settled as it was for the model's own data."""
    if options is None:
        new = read_like(earlier, path)
    else:
        new = settled_like(earlier, read_table(path, options))
    data = new.data
    for column in new.data.columns:  # one stray word must not turn its column into text
        kind = earlier.data[column.name].kind if column.name in earlier.data else column.kind
        if column.has_levels and kind in (Kind.NUMERIC, Kind.DATE):
            data = data.with_column(converted(column, kind))
    return replace(new, data=data)
