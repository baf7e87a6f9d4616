"""Reading a file of new rows, which is often too short to show how it is written."""

from dataclasses import replace
from pathlib import Path

from core.data.dataset import Kind
from core.data.reading import read_table
from core.data.reading.convert import converted
from core.data.source import DATE_ORDERS, DECIMAL_MARKS, ImportOptions, Source
from core.project.replacing import read_like

_DOUBTS = {
    "ambiguous_numbers": ("decimal", DECIMAL_MARKS),
    "ambiguous_dates": ("date_order", DATE_ORDERS),
}


def read_new_rows(earlier: Source, path: Path, options: ImportOptions | None = None) -> Source:
    """What the file leaves in doubt is settled as it was for the model's own data."""
    new = read_like(earlier, path) if options is None else read_table(path, options)
    decided = " ".join(earlier.decisions)
    doubts = (_DOUBTS[notice.code] for notice in new.notices if notice.code in _DOUBTS)
    settled = {option: value for option, ways in doubts for value in ways if ways[value] in decided}
    if settled:
        new = read_table(path, new.options.but(**settled))
    data = new.data
    for column in new.data.columns:  # one stray word must not turn its column into text
        kind = earlier.data[column.name].kind if column.name in earlier.data else column.kind
        if column.has_levels and kind in (Kind.NUMERIC, Kind.DATE):
            data = data.with_column(converted(column, kind))
    return replace(new, data=data)
