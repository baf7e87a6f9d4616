"""The Results tab of a penalised model."""

from collections.abc import Iterator

import numpy as np

from core.analyses.results import framing
from core.analyses.results.equation import equation
from core.analyses.results.summary import fit_table
from core.explain.fields import as_ratios, name_fields
from core.explain.method import method, pseudo_r_squared_name, ratio_name
from core.explain.penalised import kept
from core.explain.sample import reference_levels, rows_used, status
from core.models.fit import Fit
from core.models.inference.measures import null_deviance, pseudo_r_squared
from core.models.penalised.fit import shrinkage_of
from core.models.penalised.refits import tuning_of
from core.options import Model
from core.report.blocks import Block, Field, Format, Section, Table, Text
from core.report.figures import Axis, Bars, Figure, Rule
from core.report.formatting import paragraph
from core.study import Study

__all__ = ["PARTS", "status"]

_MOST_WITH_ZEROS = 30  # coefficients, beyond which those that are zero go to the end
_MOST_BARS = 15


def _answer(model: Model, study: Study) -> Iterator[Block]:
    fit = study.fit(model.spec)
    yield from framing.design_notices(model, study)
    yield Text(f"{kept(fit)} Shrinking leaves no valid p-values or intervals.")
    yield _summary(fit)
    yield _coefficients(fit)
    if study.figures and shrinkage_of(fit).standardised[1:].any():
        yield _largest(fit)
    yield Section("The equation", [equation(fit)])
    yield from framing.row_sections(fit)


def _summary(fit: Fit) -> Table:
    found, linear = shrinkage_of(fit), fit.family.least_squares
    nonzero = int(np.count_nonzero(found.standardised[1:]))
    fields = [
        Field("lambda", "Lambda", [found.strength], help="The strength of the penalty."),
        Field(
            "nonzero", "Not zero", [nonzero], Format.COUNT, "Coefficients besides the intercept."
        ),
        Field(
            "r_squared" if linear else "pseudo_r_squared",
            f"{'R²' if linear else pseudo_r_squared_name(fit)} (in-sample)",
            [pseudo_r_squared(fit)],
            Format.PROPORTION,
            "The share of the variation that the model accounts for in the rows it was fitted to. "
            "The Penalty tab has the error in unseen rows.",
        ),
        Field("deviance", "Deviance", [fit.deviance], Format.STATISTIC, shown=not linear),
        Field("null_deviance", "Null deviance", [null_deviance(fit)], shown=False),
    ]
    return fit_table(fit, fields)


def _coefficients(fit: Fit) -> Table:
    found, design = shrinkage_of(fit), fit.design
    zero = found.penalised & (found.standardised == 0)
    reordered = len(zero) > _MOST_WITH_ZEROS and zero.any()
    order = np.argsort(zero & reordered, kind="stable")
    parameters, estimates = [fit.parameters[i] for i in order], fit.estimates[order] + 0.0
    fields = name_fields(parameters)
    if ratio := ratio_name(fit):
        ratios = as_ratios(estimates)
        about = "The factor that goes with one more unit of the term. 1 means no difference."
        fields.append(Field("ratio", ratio, ratios, help=about, absent="Too far from 1 to show."))
    states = np.select([zero, ~found.penalised], ["Set to zero", "Not penalised"], "Shrunk")
    fields += [
        Field("estimate", "Estimate", estimates, help="In the term’s own units, after shrinking."),
        Field(
            "standardised",
            "Per SD",
            [None, *(found.standardised[order[1:]] + 0.0).tolist()],
            help="For one standard deviation of the column. This is what the penalty acts on.",
        ),
        Field("state", "Penalty", states[order].tolist(), Format.TEXT),
    ]
    notes = (
        _how_chosen(fit),
        "Coefficients that are zero come last." if reordered else "",
        rows_used(design.sample),
        reference_levels(design),
    )
    note = paragraph(method(fit), *notes)
    return Table("coefficients", f"Coefficients for {design.outcome_name}", fields, [note])


def _how_chosen(fit: Fit) -> str:
    penalty = shrinkage_of(fit).penalty
    if penalty.strength is not None:
        return "Lambda was set by hand."
    rule = "gives" if penalty.rule == "best" else "is the largest within a standard error of"
    return f"Lambda {rule} the lowest error in {tuning_of(fit).folds}."


def _largest(fit: Fit) -> Figure:
    values = shrinkage_of(fit).standardised[1:]
    count = int(np.count_nonzero(values))
    order = np.argsort(-abs(values), kind="stable")[: min(count, _MOST_BARS)]
    return Figure(
        "penalised_coefficients",
        f"The {_MOST_BARS} largest coefficients" if count > _MOST_BARS else "Coefficients by size",
        Axis("Coefficient per SD"),
        Axis(categories=[fit.parameters[column + 1].label for column in order]),
        [Rule("x", 0.0), Bars(np.arange(len(order), dtype=np.float64), values[order], along="y")],
        help="For one standard deviation of each column, so that they can be compared.",
        size="full",
    )


PARTS = (_answer,)
