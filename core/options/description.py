"""The choices behind a description."""

from msgspec import Struct

from core.names import ColumnName


class Description(Struct, frozen=True, omit_defaults=True, tag="description"):
    columns: tuple[ColumnName, ...] = ()  # none means all
    by: ColumnName | None = None
