"""How well a model of counts matches their spread, their zeros and their frequencies."""

import math
from collections.abc import Iterator

import numpy as np

from core.models.assumptions import counts
from core.models.fit import Fit
from core.report.blocks import Absent, Cell, Field, Format, Table
from core.report.figures import Axis, Bars, Figure, Line, Rule


def rootogram(fit: Fit) -> Iterator[Figure]:
    if found := counts.frequencies(fit):
        x, expected = np.asarray(found.counts, dtype=np.float64), np.sqrt(found.expected)
        bars = Bars(x, expected - np.sqrt(found.observed), expected, name="Observed")
        yield Figure(
            "rootogram",
            "Rootogram",
            Axis(fit.design.outcome_name),
            Axis("√rows"),
            [bars, Line(x, expected, name="Expected"), Rule("y", 0.0)],
            help="Each bar hangs from the number of rows that the model expects to have this "
            "count. One that passes zero is commoner than expected; one that stops short, rarer.",
        )


def count_table(fit: Fit) -> Iterator[Table]:
    def cell(value: float) -> Cell:
        return Absent("This model gives it no test.") if math.isnan(value) else value

    fields = []
    if spread := counts.spread(fit):
        meaning = "Pearson's χ² over its df: near 1 if the outcome varies as the family assumes."
        fields += [
            Field("dispersion", "Dispersion", [spread.ratio], Format.STATISTIC, meaning),
            Field("dispersion_p", "p, dispersion", [cell(spread.p_value)], Format.P_VALUE),
        ]
    if zeros := counts.zeros(fit):
        fields += [
            Field("zeros_observed", "Zeros observed", [zeros.observed], Format.COUNT),
            Field("zeros_expected", "Zeros expected", [zeros.expected], Format.COUNT),
            Field("zeros_p", "p, zeros", [cell(zeros.p_value)], Format.P_VALUE),
        ]
    if fields:
        yield Table("counts", "Spread and zeros", fields, record=True)
