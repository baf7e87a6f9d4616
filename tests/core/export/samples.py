"""Reports for the exporters' tests, and a way to get their bytes."""

from io import BytesIO

import numpy as np

from core.export import EXPORTERS
from core.report.blocks import Absent, Field, Format, Notice, Report, Section, Table, Text

AWKWARD = [
    "=1+1",
    "@x",
    "-2+3",
    "<b>",
    "<r>a & b</r>",
    "a & b_1 %",
    r"\input{x}",
    '"quoted", | `ticked`',
    "two\nlines",
    "αβγ 中文 عربى",
    "007",
    "http://example.org",
]
ESTIMATES = [0.1 + 0.2, -1234.5678901234567, 1.5e-9]
COEFFICIENTS = Table(
    "coefficients",
    "Coefficients",
    [
        Field("term", "Term", ["(Intercept)", "price", "size", "copy"], Format.TEXT),
        Field("estimate", "Estimate", [*ESTIMATES, Absent("It repeats size.")]),
        Field("p_value", "p", np.array([0.25, 1e-30, 0.0312, np.nan]), Format.P_VALUE),
        Field("secret", "Secret", [np.int64(1), np.float64(2.5), None, np.inf], shown=False),
    ],
    notes=["Classical standard errors."],
)
SUMMARY = Table(
    "summary",
    "Fit",
    [
        Field("n", "Rows", [1420], Format.COUNT),
        Field("r_squared", "R²", [0.87654], Format.PROPORTION),
        Field("theta", "Theta", [None]),
    ],
    record=True,
)
REPORT = Report(
    "Shops",
    [
        Notice("aliased", "“copy” repeats “size”.", title="Not estimable"),
        COEFFICIENTS,
        Text("Dearer shops sell less. " * 9),
        Section("Detail", [SUMMARY]),
    ],
    "1,420 of 1,500 rows used",
)


def one_table(*fields, title="Table"):
    return Report("Report", [Table("table", title, fields)])


def written(report, name):
    stream = BytesIO()
    next(exporter for exporter in EXPORTERS if exporter.name == name).write(report, stream)
    return stream.getvalue()
