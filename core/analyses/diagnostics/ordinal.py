"""The Diagnostics tab of an ordinal model."""

from collections.abc import Iterator

import numpy as np

from core.analyses.diagnostics import layout, levels, plots
from core.analyses.diagnostics.subject import Subject
from core.analyses.diagnostics.verdicts.levels import level_verdicts
from core.arrays import Floats
from core.data.dataset import Dataset
from core.explain.ordinal import assumption_name, proportional_verdict
from core.explain.sample import status
from core.formula.terms import term_label, term_name
from core.models.design.blueprint import Factor
from core.models.fit import Fit
from core.models.inference.wald import Estimates
from core.models.levels.proportional import Splits, overall_check, splits, term_checks
from core.models.ordinal import OrdinalFit, ordinal_fit
from core.options import Model
from core.report.blocks import Block, Field, Format, Notice, Table
from core.report.figures import Axis, Figure, Intervals, Mark, Rule
from core.report.formatting import percent
from core.study import Study

__all__ = ["PARTS", "status"]

_MOST_SLOPES = 6
_DODGE = 0.6


def _verdicts(fit: Fit, data: Dataset) -> list[Notice]:
    return level_verdicts(fit, data, proportional_verdict(ordinal_fit(fit)))


def _first_plots(subject: Subject) -> Iterator[Block]:
    if separate := splits(fit := ordinal_fit(subject.fit)):
        yield _slope_plot(fit, separate, subject.model.level)
    yield from levels.first_plots(subject, _residual_plot, plots.qq_plot)


def _checks(model: Model, study: Study) -> Iterator[Block]:
    if separate := splits(fit := ordinal_fit(study.fit(model.spec))):
        yield _check_table(fit, separate)


def _residual_plot(subject: Subject) -> Figure:
    def place(fit: Fit) -> tuple[Floats, Floats]:
        return ordinal_fit(fit).linear[0] - fit.solution.uncentred[0], subject.kind.values(fit)

    return Figure(
        "residuals_fitted",
        "Residuals against fitted",
        Axis("Sum of the terms"),
        Axis(subject.kind.title),
        [Rule("y", 0.0), *subject.scatter(place)],
        help="Quantile residuals form an even band around zero if the model is right. A curve "
        "means a missed bend, or the wrong link.",
    )


def _slope_plot(fit: OrdinalFit, found: Splits, level: float) -> Figure:
    columns = range(1, len(fit.parameters))
    doubts = np.nan_to_num([found.test(range(c, c + 1)).p_value for c in columns], nan=2.0)
    shown = 1 + np.sort(np.argsort(doubts, kind="stable")[:_MOST_SLOPES])
    units, marks = _units(fit)[shown], list[Mark]([Rule("x", 0.0)])
    for place, name in enumerate(fit.splits):
        own = Estimates(
            found.slopes[place, shown] * units, found.errors[place, shown] * units, np.inf
        )
        at = np.arange(len(shown), dtype=np.float64) + _DODGE * (
            (place + 0.5) / len(fit.splits) - 0.5
        )
        marks.append(Intervals(at, own.values, *own.limits(level), "y", place, name))
    worst = f" (the {_MOST_SLOPES} least alike)" * (len(shown) < len(columns))
    return Figure(
        "threshold_slopes",
        f"Slopes at each threshold{worst}",
        Axis("Estimate, per SD of a numeric predictor"),
        Axis(categories=[fit.parameters[column].label for column in shown.tolist()]),
        marks,
        help=f"From a separate model at each threshold, with {percent(level)} CIs. The ordinal "
        "model takes each term’s estimates to be one and the same.",
    )


def _units(fit: OrdinalFit) -> Floats:
    """Each column's standard deviation, or 1 where it only marks a level."""
    moments = fit.solution.gram / fit.solution.gram[0, 0]
    units: Floats = np.sqrt(abs(moments.diagonal() - moments[0] ** 2))
    for term, span in zip(fit.design.blueprint.terms, fit.design.matrix.spans, strict=True):
        if all(isinstance(variable, Factor) for variable in term):
            units[span] = 1.0
    return units


def _check_table(fit: OrdinalFit, found: Splits) -> Table:
    terms, tests = fit.spec.main.terms, [overall_check(fit, found), *term_checks(fit, found)]
    absent = "It has a finite slope at fewer than two thresholds."
    fields = [
        Field("term", "Term", ["(Overall)", *map(term_name, terms)], Format.TEXT, shown=False),
        Field("label", "Term", ["All terms", *map(term_label, terms)], Format.TEXT),
        Field("df", "df", [test.df for test in tests], Format.COUNT),
        Field("statistic", "χ²", [x.statistic for x in tests], Format.STATISTIC, absent=absent),
        Field("p_value", "p", [test.p_value for test in tests], Format.P_VALUE, absent=absent),
    ]
    note = (
        "A small p suggests that the slope differs between thresholds. With many rows, harmless "
        "differences also give small p-values."
    )
    if np.isnan(found.slopes[:, 1:][:, ~fit.aliased[1:]]).any():
        note += " Slopes that have no finite estimate at a threshold are left out."
    return Table("proportional_odds", f"{assumption_name(fit)}: Brant's test", fields, [note])


PARTS = (layout.first_screen(_verdicts, _first_plots), levels.more_plots, _checks, *levels.CLOSING)
