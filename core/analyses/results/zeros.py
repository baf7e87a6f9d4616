"""The Results tab of a zero-inflated or a hurdle model: the count part, then the zero part."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from core.analyses.results import framing
from core.analyses.results.coefficient_plot import coefficient_plot, plot_controls
from core.analyses.results.coefficients import coefficient_table
from core.analyses.results.equation import equation
from core.analyses.results.summary import INFINITE_THETA, criteria_fields, fit_table, overall_fields
from core.analyses.results.terms import term_table
from core.explain.method import method
from core.explain.reading.outcome import Wording
from core.explain.reading.terms import term_sentences
from core.explain.sample import (
    reference_levels,
    status,
)
from core.models.zeros.fit import ZerosFit, zeros_fit
from core.models.zeros.inference import ReportedPart, reported_parts, theta_of
from core.models.zeros.notices import inflation_vanishes, theta_vanishes
from core.options import Model
from core.report.blocks import Absent, Block, Field, Format, Section, Table, Text
from core.report.formatting import fixed
from core.stats.zeros.mixtures import chance
from core.study import Study

__all__ = ["PARTS", "status"]

_SHOWN = 2  # sentences under each table
_JOINED = "The Effects tab joins both parts into the expected count."
_NO_INFLATION = "The chance of an excess zero goes to nothing, so this has no estimate."


def _answer(model: Model, study: Study) -> Iterator[Block]:
    fit = zeros_fit(study.fit(model.spec))
    count, zero = reported_parts(fit)
    yield from framing.notices(model, study)
    yield _overview(fit)
    yield _summary(fit)
    title = f"Count part: {fit.design.outcome_name} among {fit.kind.counted}"
    yield replace(coefficient_table(count, model), title=title)
    yield from _reading(count, model, "count", f"{fit.kind.scope} {_JOINED}")
    yield _zero_table(zero, model)
    yield from _reading(zero, model, "zero", "Association alone does not show cause.")


def _detail(model: Model, study: Study) -> Iterator[Block]:
    fit = zeros_fit(study.fit(model.spec))
    count, zero = reported_parts(fit)
    if study.figures:
        yield from _plots(count, zero, model)
    for part, name, title in ((count, "terms", "count"), (zero, "zero_terms", "zero")):
        if part.spec.main.terms:
            yield replace(term_table(part), name=name, title=f"Tests of terms in the {title} part")
    yield Section("The equations", list(_equations(count, zero)))
    yield from framing.row_sections(fit)


def _zero_share(fit: ZerosFit) -> float:
    return float(np.average(fit.design.y == 0, weights=fit.design.weights))


def _overview(fit: ZerosFit) -> Text:
    opening = (
        f"{fit.design.outcome_name} is 0 in {fixed(_zero_share(fit), Format.PERCENT)} of rows."
    )
    if fit.kind.truncated:
        return Text(
            f"{opening} The zero part says whether there is any count, and the count part how "
            "large it is if there is one."
        )
    if inflation_vanishes(fit):
        return Text(opening)
    excess = float(np.average(chance(fit.linear[1]), weights=fit.design.weights))
    return Text(
        f"{opening} The model takes {fixed(excess, Format.PERCENT)} of rows to be excess zeros, "
        "which could not have had a count; the other zeros arise by chance in the count part."
    )


def _zero_table(zero: ReportedPart, model: Model) -> Table:
    kind, table = zero.within.kind, coefficient_table(zero, model)
    fields = table.fields
    if inflation_vanishes(zero.within):
        absent = [Absent(_NO_INFLATION)] * table.row_count
        fields = [f if f.format is Format.TEXT else replace(f, cells=absent) for f in fields]
    title = f"Zero part: the odds that {zero.design.outcome_name} is {kind.state}"
    note = f"{method(zero)} {reference_levels(zero.design)}".strip()
    return Table("zero_coefficients", title, fields, [note])


def _reading(part: ReportedPart, model: Model, title: str, caution: str) -> Iterator[Block]:
    if not np.isfinite(part.estimates).any():
        return
    sentences = list(term_sentences(Wording(part, model)))
    yield from map(Text, sentences[:_SHOWN])
    if sentences:
        several = len(part.spec.main.predictors) > 1
        alike = "Each compares rows that are alike in this part's other predictors. " * several
        yield Text(alike + caution, "caption")
    if rest := sentences[_SHOWN:]:
        yield Section(f"The rest of the {title} part in plain words", list(map(Text, rest)))


def _plots(count: ReportedPart, zero: ReportedPart, model: Model) -> Iterator[Block]:
    alone = not (count.spec.main.terms and zero.spec.main.terms)
    if count.spec.main.terms:
        plot = coefficient_plot(count, model, alone=alone)
        yield replace(plot, title=f"Count part: {plot.title.lower()}")
    if zero.spec.main.terms:
        plot = coefficient_plot(zero, model, alone=alone)
        x = replace(
            plot.x, label=plot.x.label.replace("ratio", f"ratio of {zero.within.kind.event}")
        )
        yield replace(plot, name="zero_plot", title=f"Zero part: {plot.title.lower()}", x=x)
    controls = [*plot_controls(count, model), *plot_controls(zero, model)]
    yield from controls[:1]


def _equations(count: ReportedPart, zero: ReportedPart) -> Iterator[Text]:
    right = equation(count).text.removeprefix(f"log(predicted {count.design.outcome_name})")
    yield Text(f"log(m){right}", "equation")
    yield equation(zero)
    predicted = (
        "that probability × m / (the count part's chance of a count above zero)"
        if count.within.kind.truncated
        else "(1 − that probability) × m"
    )
    yield Text(f"Predicted {count.design.outcome_name} = {predicted}", "equation")


def _summary(fit: ZerosFit) -> Table:
    fields = [
        Field("zero_share", "Zeros", [_zero_share(fit)], Format.PERCENT, "The share of rows at 0."),
        *overall_fields(fit, "statistic"),
    ]
    if theta := theta_of(fit):
        about = "The count part's variance is mean + mean² / theta: a small theta is a wide spread."
        absent = "Theta goes to zero." if theta_vanishes(fit) else INFINITE_THETA
        fields += [
            Field("theta", "Theta", [theta.value], help=about, absent=absent),
            Field(
                "theta_std_error",
                "Its std. error",
                [theta.error],
                absent=absent,
                help="How much theta would typically vary from sample to sample.",
            ),
        ]
    fields += [
        *criteria_fields(fit),
        Field("df_residual", "Residual df", [fit.df_residual], Format.COUNT, shown=False),
    ]
    notes = ["χ² tests the terms of both parts together against a model with none."]
    if fit.spec.weights:
        notes.append(
            f"A row with a weight of 2 in “{fit.spec.weights}” counts twice in the likelihood, and "
            "once in the rows and df."
        )
    return fit_table(fit, fields, notes)


PARTS = (_answer, _detail)
