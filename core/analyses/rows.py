"""The table with one line for each row in use."""

from core.explain.degenerate import PERFECT_FIT
from core.models import residuals
from core.models.fit import Fit
from core.models.row_columns import own_columns
from core.report.blocks import Field, Format, Table
from core.report.formatting import capitalised

_COLUMNS = {
    "fitted": ("Fitted", residuals.fitted),
    "residual": ("Residual", residuals.residuals),
    "std_residual": ("Standardised", residuals.standardised_residuals),
    "student_residual": ("Studentised", residuals.studentised_residuals),
    "deviance_residual": ("Deviance residual", residuals.deviance_residuals),
    "pearson_residual": ("Pearson residual", residuals.pearson_residuals),
    "leverage": ("Leverage", residuals.leverage),
    "cooks_distance": ("Cook's distance", residuals.cooks_distance),
}


def row_table(fit: Fit) -> Table:
    absent = "Does not exist: the model passes exactly through this row, or through all the others."
    fields = [Field("row", "Row", fit.design.sample.positions + 1, Format.COUNT)]
    for key, (heading, values) in _COLUMNS.items():
        redundant = fit.family.least_squares and key in ("deviance_residual", "pearson_residual")
        reason = PERFECT_FIT if fit.is_perfect else fit.no_inference or absent
        fields.append(Field(key, heading, values(fit), absent=reason, shown=not redundant))
    for key, (words, own) in own_columns(fit).items():
        about = f"For each row, the {words}."
        fields.append(Field(key, capitalised(words), own(fit), help=about))
    return Table("rows", "Rows", fields)
