"""The Diagnostics tab of a regression with AR(1) errors. It judges what is new in each row."""

from collections.abc import Iterator

import numpy as np

from core.analyses.diagnostics import plots, residual_plots
from core.analyses.diagnostics.choosing import appearance
from core.analyses.diagnostics.saving import saving_section
from core.analyses.diagnostics.subject import Subject
from core.analyses.diagnostics.tables import collinearity_table
from core.analyses.diagnostics.verdicts import headline
from core.analyses.diagnostics.verdicts.serial import serial_verdicts
from core.explain.sample import status
from core.explain.serial import before_and_after
from core.models.autoregressive.fitting import SerialFit, serial_fit
from core.models.autoregressive.memory import memory_after, memory_before
from core.options import Model
from core.report.blocks import Block, Field, Format, Section, Table, Text
from core.study import Study

__all__ = ["PARTS", "status"]

_WHICH = (
    "Residuals, leverage and Cook’s distance are here of what is new in each row: the part that "
    "does not carry over from the row before."
)


def _first_screen(model: Model, study: Study) -> Iterator[Block]:
    fit = serial_fit(study.fit(model.spec))
    subject, found = Subject(model, fit, study.data), serial_verdicts(fit, study.data)
    if study.figures:
        yield headline(fit, found)
        yield from before_and_after(fit)
        yield plots.residual_plot(subject)
        yield residual_plots.order_plot(subject)
        yield Text(_WHICH, "caption")
        yield appearance(subject)
    yield Text("Verdicts", "heading")
    yield from found


def _further(model: Model, study: Study) -> Iterator[Block]:
    fit = serial_fit(study.fit(model.spec))
    subject = Subject(model, fit, study.data)
    if study.figures:
        yield plots.qq_plot(subject)
        yield plots.cooks_plot(subject)
    yield _checks(fit)
    if fit.spec.main.terms:
        yield Section("Every term's VIF", [collinearity_table(fit)])
    if study.figures:
        yield saving_section(fit, study)


def _checks(fit: SerialFit) -> Table:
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
    return Table("checks", "Tests of autocorrelation", fields, [note])


PARTS = (_first_screen, _further)
