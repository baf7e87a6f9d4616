"""The Diagnostics tab of a regression with AR(1) errors. It judges what is new in each row."""

from collections.abc import Iterator

import numpy as np

from core.analyses.diagnostics import layout, plots, residual_plots
from core.analyses.diagnostics.subject import Subject
from core.analyses.diagnostics.verdicts.autoregressive import serial_verdicts
from core.explain.autoregressive import before_and_after
from core.explain.sample import status
from core.models.autoregressive.autocorrelation import memory_after, memory_before
from core.models.autoregressive.fit import serial_fit
from core.options import Model
from core.report.blocks import Block, Field, Format, Table, Text
from core.study import Study

__all__ = ["PARTS", "status"]

_WHICH = (
    "Residuals, leverage and Cook’s distance are here of what is new in each row: the part that "
    "does not carry over from the row before."
)


def _first_plots(subject: Subject) -> Iterator[Block]:
    yield from before_and_after(serial_fit(subject.fit))
    for plot in (plots.residual_plot, residual_plots.order_plot, plots.qq_plot, plots.cooks_plot):
        yield plot(subject)
    yield Text(_WHICH, "caption")


def _checks(model: Model, study: Study) -> Iterator[Block]:
    fit = serial_fit(study.fit(model.spec))
    before, after = memory_before(fit).ljung_box(0), memory_after(fit).ljung_box(1)
    statistics, df, p_values = np.transpose([before, after])
    labels = ["Ljung-Box, before AR(1) errors", "Ljung-Box, after"]
    fields = [
        Field("check", "Test", ["ljung_box_before", "ljung_box"], Format.TEXT, shown=False),
        Field("label", "Test", labels, Format.TEXT),
        Field("statistic", "χ²", statistics, Format.STATISTIC),
        Field("df", "df", df.astype(np.intp), Format.COUNT),
        Field("p_value", "p", p_values, Format.P_VALUE, absent="The series are too short."),
    ]
    note = "A small p suggests that some bar of that plot is more than chance."
    yield Table("checks", "Tests of autocorrelation", fields, [note])


PARTS = (
    layout.first_screen(lambda fit, data: serial_verdicts(serial_fit(fit), data), _first_plots),
    layout.more_plots(
        "scale_location", "leverage", "column", "added_variable", "partial", "dfbetas"
    ),
    _checks,
    *layout.CLOSING,
)
