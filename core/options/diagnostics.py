"""The choices on a model's Diagnostics tab."""

from msgspec import Struct

from core.models.spec import Term
from core.names import ColumnName


class DiagnosticOptions(Struct, frozen=True, omit_defaults=True):
    """A choice that the model or the data no longer offer gives way to the default."""

    residuals: str = ""  # the kind that is plotted; by default the family's first
    colour: ColumnName | None = None
    plots: tuple[str, ...] = ()  # beyond the first four
    against: ColumnName | None = None
    term: Term = ()  # of the added-variable, partial-residual and DFBETAS plots
    coefficient: int = 0  # among that term's
