"""The choices behind a correlation."""

from msgspec import Struct

from core.names import ColumnName


class Correlation(Struct, frozen=True, omit_defaults=True, tag="correlation"):
    columns: tuple[ColumnName, ...] = ()
