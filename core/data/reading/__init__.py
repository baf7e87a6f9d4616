"""From a file to a Source. The readers load with the first file, not with the window."""

from pathlib import Path

from core.data.source import ImportOptions, Source

TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".tab", ".dat")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")
SUFFIXES = (
    *TEXT_SUFFIXES,
    *WORKBOOK_SUFFIXES,
    *(".sav", ".zsav", ".por", ".dta", ".sas7bdat", ".xpt", ".parquet"),
)

Origin = Path | str
"""A file, or pasted text."""


def read_table(origin: Origin, options: ImportOptions = ImportOptions()) -> Source:
    from core.data.reading.table import read_source

    return read_source(origin, options)


def read_from(source: Source) -> Origin:
    """What to give `read_table` to read a source again. Empty for a table that was typed."""
    return Path(source.path) if source.path else source.pasted
