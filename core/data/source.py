"""A table as it was read, with how it was read."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct, structs

if TYPE_CHECKING:
    from core.arrays import Ints
    from core.data.dataset import Dataset
    from core.report.blocks import Notice

SEPARATORS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar", " ": "space"}
DECIMAL_MARKS = {".": "decimal points", ",": "decimal commas"}
THOUSANDS_COMMAS = "commas mark thousands"
DATE_ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
CODE_AS_MISSING = "code_as_missing"


class ColumnOptions(Struct, frozen=True, omit_defaults=True):
    name: str  # as in the file, which a later rename does not change
    kind: Literal["numeric", "categorical", "date", "text"] | None = None
    missing: tuple[str, ...] = ()
    kept: tuple[str, ...] = ()  # categories and numbers that would otherwise be taken for missing
    merge_case: bool = False


class ImportOptions(Struct, frozen=True, omit_defaults=True):
    """The user's say in how a file is read. What is left unset is worked out from the file."""

    sheet: str | None = None
    header_row: int | None = None  # counted from 1; 0 when the file has no header
    cell_range: str | None = None  # "B4:H90"
    separator: str | None = None
    decimal: str | None = None
    date_order: str | None = None
    encoding: str | None = None
    missing: tuple[str, ...] = ()
    plain_quotes: bool = False
    keep_notes: bool = False
    drop_totals: bool | None = None  # unset: only those that plainly are totals
    keep_codes: bool = False  # even a plain -999 is a number
    keep_tables: bool = False  # even what plainly is another table, below the first
    columns: tuple[ColumnOptions, ...] = ()

    def but(self, **changes: Any) -> ImportOptions:
        return structs.replace(self, **changes)

    def column(self, name: str) -> ColumnOptions:
        return next((own for own in self.columns if own.name == name), ColumnOptions(name))

    def with_column(self, name: str, **changes: Any) -> ImportOptions:
        changed = structs.replace(self.column(name), **changes)
        others = tuple(own for own in self.columns if own.name != name)
        return self.but(columns=others if changed == ColumnOptions(name) else (*others, changed))


@dataclass(frozen=True, eq=False)
class Source:
    data: Dataset
    name: str
    path: str = ""  # empty for a table that was pasted or typed
    options: ImportOptions = ImportOptions()
    decisions: tuple[str, ...] = ()  # "Header in row 4", "decimal commas"
    notices: tuple[Notice, ...] = ()
    pasted: str = ""  # the clipboard's text, so that it can be read again in another way
    file_rows: Ints | None = None  # where in the file each row lay; a project does not keep this

    @property
    def lasting_options(self) -> ImportOptions:
        """With the missing codes that were found, since another file may be too short to tell."""
        options = self.options
        for notice in (each for each in self.notices if each.code == CODE_AS_MISSING):
            keeping = notice.remedies[0].action
            assert isinstance(keeping, ImportOptions)
            for own in keeping.columns:
                if own != self.options.column(own.name):
                    missing = (*options.column(own.name).missing, own.kept[-1])
                    options = options.with_column(own.name, missing=missing)
        return options
