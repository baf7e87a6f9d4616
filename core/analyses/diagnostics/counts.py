"""How well a model of counts matches their spread, their zeros and their frequencies."""

import math
from collections.abc import Iterator

from core.models.assumptions import counts
from core.models.fit import Fit
from core.report.blocks import Absent, Cell, Field, Format, Table


def count_table(fit: Fit) -> Iterator[Table]:
    def cell(value: float) -> Cell:
        return Absent("This model gives it no test.") if math.isnan(value) else value

    fields = []
    if spread := counts.spread(fit):
        meaning = "Pearson's χ² over its df: near 1 if the outcome varies as the family assumes."
        fields += [
            Field("dispersion", "Dispersion", [spread.ratio], Format.STATISTIC, meaning),
            Field(
                "dispersion_p",
                "p, dispersion",
                [cell(spread.p_value)],
                Format.P_VALUE,
                help="A small p says that the spread is not what the family assumes.",
            ),
        ]
    if zeros := counts.zeros(fit):
        fields += [
            Field("zeros_observed", "Zeros observed", [zeros.observed], Format.COUNT),
            Field("zeros_expected", "Zeros expected", [zeros.expected], Format.COUNT),
            Field(
                "zeros_p",
                "p, zeros",
                [cell(zeros.p_value)],
                Format.P_VALUE,
                help="A small p says that the model gets the number of zeros wrong.",
            ),
        ]
    if fields:
        yield Table("counts", "Spread and zeros", fields, record=True)
