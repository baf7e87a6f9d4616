"""Plots about one term or one of its coefficients."""

from dataclasses import replace

import numpy as np

from core.analyses.diagnostics.residual_plots import column_axis
from core.analyses.diagnostics.subject import Subject
from core.arrays import Floats
from core.formula.syntax import column_names
from core.formula.terms import term_label
from core.models.assumptions import influence
from core.models.design.blueprint import Factor, categories
from core.models.fit import Fit
from core.models.residuals import pearson_residuals
from core.report.figures import Axis, Figure, Line, Rule

_CURVE_POINTS = 400


def estimated(fit: Fit) -> dict[int, tuple[int, int]]:
    """For each column with an estimate, bar the intercept: its term, and its place within it."""
    spans, exists = fit.design.matrix.spans, np.isfinite(fit.estimates) & fit.readable
    return {
        column: (term, place)
        for term, span in enumerate(spans)
        for place, column in enumerate(span)
        if exists[column]
    }


def chosen_column(subject: Subject) -> int:
    terms, options, columns = subject.fit.spec.main.terms, subject.options, estimated(subject.fit)
    wanted = (terms.index(options.term), options.coefficient) if options.term in terms else None
    return next((column for column, at in columns.items() if at == wanted), next(iter(columns)))


def added_variable_plot(subject: Subject) -> Figure:
    column = chosen_column(subject)
    label, slope = subject.fit.parameters[column].label, subject.fit.estimates[column]

    def place(fit: Fit) -> tuple[Floats, Floats]:
        x = influence.unique_part(fit, column)
        return x, slope * x + pearson_residuals(fit)

    x, _ = place(subject.fit)
    ends = np.array([x.min(), x.max()])
    return Figure(
        "added_variable",
        f"Added variable: {label}",
        Axis(f"{label}, given the other terms"),
        Axis("Outcome, likewise"),
        [*subject.scatter(place, smoothed=False), Line(ends, slope * ends)],
        help="The slope of this line is the coefficient. Rows far to the left or right do most "
        "to decide it.",
    )


def partial_residual_plot(subject: Subject) -> Figure:
    fit = subject.fit
    term = estimated(fit)[chosen_column(subject)][0]
    terms = fit.spec.main.terms
    label, names = term_label(terms[term]), column_names(*terms[term])
    title = f"Partial residuals: {label}"
    if len(names) != 1:
        why = "This plot takes a term of one column. Choose one that is no interaction."
        return Figure("partial_residuals", title, Axis(), Axis(), [], absent=why)
    own = [at for at, other in enumerate(terms) if column_names(*other) == names]  # x with x²
    variable = fit.design.blueprint.terms[term][0]
    is_factor = isinstance(variable, Factor)
    column = categories(variable.learnt, subject.data) if is_factor else subject.data[names[0]]
    axis, x = column_axis(replace(column, name=names[0]))
    part = influence.terms_part(fit, own)
    centre = part.mean()

    def place(some: Fit) -> tuple[Floats, Floats]:
        partial = influence.terms_part(some, own) + influence.working_residuals(some)
        return x[some.design.sample.index], partial - centre

    marks = subject.scatter(place, smoothed=not column.has_levels)
    along = x[fit.design.sample.index]
    if column.has_levels:
        _, first = np.unique(column.values[fit.design.sample.index], return_index=True)
        xs = (np.rint(along[first])[:, None] + [-0.35, 0.35, np.nan]).ravel()
        marks.append(Line(xs, np.repeat(part[first] - centre, 3), "alert", True, "Model"))
    else:
        order = np.argsort(along)
        grid = np.linspace(along[order[0]], along[order[-1]], _CURVE_POINTS)
        order = order[np.unique(np.searchsorted(along[order], grid).clip(max=fit.n - 1))]
        marks.append(Line(along[order], part[order] - centre, "alert", True, "Model"))
    interacts = any(len(column_names(*t)) > 1 and names[0] in column_names(*t) for t in terms)
    return Figure(
        "partial_residuals",
        f"Partial residuals: {names[0]}",
        axis,
        Axis("Its term + residual"),
        marks,
        help="Where the solid curve leaves the model's dashed one, the model has the wrong shape."
        + " Its interactions are left out of this picture." * interacts,
    )


def dfbetas_plot(subject: Subject) -> Figure:
    fit, column = subject.fit, chosen_column(subject)
    x, y = fit.design.sample.positions.astype(np.float64) + 1, np.full(fit.n, np.nan)
    if not subject.absent:
        y = influence.dfbetas(fit, column)
    usual = 2 / np.sqrt(fit.n)
    return Figure(
        "dfbetas",
        f"DFBETAS: {fit.parameters[column].label}",
        Axis("Row"),
        Axis("Pull, in SEs"),
        [Rule("y", usual), Rule("y", -usual), replace(subject.points(x, y), shape="stem")],
        help="How far each row raises or lowers this coefficient. About 5% of ordinary rows pass "
        "the guides at ±2/√n; a row beyond ±1 changes the answer.",
        absent=subject.absent,
    )
