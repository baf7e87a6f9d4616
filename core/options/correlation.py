"""The choices behind a correlation."""

from typing import Literal

from msgspec import Struct

from core.names import ColumnName

Method = Literal["pearson", "spearman", "kendall"]


class Correlation(Struct, frozen=True, omit_defaults=True, tag="correlation"):
    columns: tuple[ColumnName, ...] = ()
    method: Method = "pearson"
    controls: tuple[ColumnName, ...] = ()  # a column that is also here serves only as a control
    complete_rows: bool = False  # one set of rows for all pairs
    holm: bool = False
    level: float = 0.95
    pair: tuple[ColumnName, ...] = ()  # x and y of the scatter plot; by default the strongest
    group: ColumnName | None = None  # colours the scatter plot
    large_scatter_matrix: bool = False  # draw it even with very many rows
