"""Further views of the residuals, each drawn only when it is chosen."""

import math

import numpy as np

from core.analyses.diagnostics.plots import fitted_axis
from core.analyses.diagnostics.subject import Subject
from core.arrays import Floats
from core.data.dataset import Column, Kind
from core.formula.evaluate import as_numbers
from core.models import residuals
from core.models.assumptions.box_cox import DROP_AT_95, power_profile
from core.models.assumptions.dependence import autocorrelations
from core.report.figures import Axis, Band, Bars, Figure, Line, Mark, Points, Rule
from core.report.formatting import number, row_list
from core.stats.tails import Z_95

_MOST_CATEGORIES = 200
_MOST_LAGS = 30
_MOST_BINS = 60


def scale_location_plot(subject: Subject) -> Figure:
    return Figure(
        "scale_location",
        "Scale-location",
        fitted_axis(subject.fit),
        Axis("√|std. residual|"),
        subject.scatter(lambda fit: (residuals.fitted(fit), np.sqrt(abs(subject.scaled(fit))))),
        help="The curve is level if the spread is constant, and rises if it grows with the fit.",
        absent=subject.absent,
    )


def leverage_plot(subject: Subject) -> Figure:
    """Cook's distance is a function of leverage and the standardised Pearson residual."""
    fit = subject.fit
    leverage, rows = residuals.leverage(fit), fit.design.sample.positions
    room = np.where(leverage < 1, 1 - leverage, np.nan) * (residuals.dispersion(fit) or np.nan)
    y = residuals.pearson_residuals(fit) / np.sqrt(room)
    points = subject.points(leverage, y, stand_out=residuals.cooks_distance(fit))
    marks: list[Mark] = [Rule("y", 0.0), points]
    if len(exact := np.flatnonzero(leverage == 1)):
        name = f"Leverage 1: {row_list(rows[exact])}"
        marks.append(Points(leverage[exact], 0 * leverage[exact], rows[exact], "alert", name=name))
    highest = np.clip(1.1 * leverage.max(), 1e-12, 0.999)
    along = np.geomspace(highest / 200, highest, 80)
    for distance in (0.5, 1.0):
        contour = np.sqrt(distance * fit.df_model * (1 - along) / along)
        name, dashed = f"Cook {number(distance)}", distance < 1
        marks += [Line(along, side * contour, "alert", dashed, name, False) for side in (1, -1)]
    return Figure(
        "residuals_leverage",
        "Residuals against leverage",
        Axis("Leverage"),
        Axis("Standardised residual" if fit.family.least_squares else "Std. Pearson residual"),
        marks,
        help="Rows to the right have unusual predictors. Beyond a contour, a row moves the fit "
        "by itself. If no contour is in view, no row comes near one.",
        absent=subject.absent,
    )


def against(subject: Subject) -> Column:
    """The chosen column, or else the first predictor."""
    names = (subject.options.against, *subject.fit.spec.main.predictors, *subject.data.names)
    return subject.data[next(name for name in names if name is not None and name in subject.data)]


def column_plot(subject: Subject) -> Figure:
    column = against(subject)
    axis, x = column_axis(column)
    marks = subject.scatter(
        lambda fit: (x[fit.design.sample.index], subject.kind.values(fit)),
        smoothed=not column.has_levels,
    )
    empty = np.isnan(x[subject.fit.design.sample.index]).all()
    return Figure(
        "residuals_column",
        f"Residuals against {column.name}",
        axis,
        Axis(subject.kind.title),
        [Rule("y", 0.0), *marks],
        help="Any pattern is something that the model misses, whether or not it has this column.",
        absent=subject.absent or f"“{column.name}” has no values in the rows in use." * int(empty),
    )


def column_axis(column: Column) -> tuple[Axis, Floats]:
    """With every row's place along it. The rows of a level are spread a little, to be seen."""
    if not column.has_levels:
        scale = Axis(column.name, scale="date" if column.kind is Kind.DATE else "linear")
        return scale, as_numbers(column)
    jitter = np.random.default_rng(0).uniform(-0.25, 0.25, len(column.values))
    x = np.where(column.values >= 0, column.values + jitter, np.nan)
    if len(column.levels) > _MOST_CATEGORIES:
        return Axis(f"{column.name} (its {len(column.levels):,} values, numbered)"), x + 1
    return Axis(column.name, column.level_names), x


def order_plot(subject: Subject) -> Figure:
    time = subject.fit.spec.time
    axis, x = Axis("Row"), np.arange(1.0, subject.data.row_count + 1)
    if time:
        axis, x = column_axis(subject.data[time])
    marks = subject.scatter(lambda fit: (x[fit.design.sample.index], subject.kind.values(fit)))
    return Figure(
        "residuals_order",
        "Residuals in order",
        axis,
        Axis(subject.kind.title),
        [Rule("y", 0.0), *marks],
        help="Drifts, waves or long runs on one side mean that neighbouring rows are alike.",
        absent=subject.absent,
    )


def autocorrelation_plot(subject: Subject) -> Figure:
    fit, order = subject.fit, subject.fit.design.time_order()
    count = min(int(10 * math.log10(fit.n)), fit.n - 1, _MOST_LAGS)
    values = residuals.pearson_residuals(fit)[slice(None) if order is None else order]
    ends, margin = np.array([0.5, count + 0.5]), np.full(2, Z_95 / math.sqrt(fit.n))
    bars = Bars(np.arange(1.0, count + 1), autocorrelations(values, count), width=0.5)
    return Figure(
        "autocorrelation",
        "Residual autocorrelation",
        Axis(f"Rows apart, in the order of {fit.spec.time or 'the file'}"),
        Axis("Correlation"),
        [Band(ends, -margin, margin, "guide"), bars, Rule("y", 0.0)],
        help="With independent rows, about one bar in twenty leaves the band.",
        absent=subject.absent,
    )


def binned_plot(subject: Subject) -> Figure:
    fit = subject.fit
    means, order = residuals.fitted(fit), np.argsort(residuals.fitted(fit))
    weights = np.ones(fit.n) if fit.design.weights is None else fit.design.weights
    count = min(max(math.isqrt(fit.n), 1), _MOST_BINS)
    starts = np.arange(count) * fit.n // count

    def totals(values: Floats) -> Floats:
        return np.add.reduceat((weights * values)[order], starts)

    sizes = totals(np.ones(fit.n))
    x, y = totals(means) / sizes, totals(residuals.residuals(fit)) / sizes
    variances = totals(fit.distribution.variance(means)) * residuals.dispersion(fit)
    margin = Z_95 * np.sqrt(variances) / sizes
    return Figure(
        "binned_residuals",
        "Binned residuals",
        fitted_axis(fit),
        Axis("Mean residual"),
        [Band(x, -margin, margin, "guide"), Rule("y", 0.0), Points(x, y)],
        help=f"Each point averages about {fit.n // count:,} rows with similar fitted values. "
        "If the model is right, about 95% of them lie in the band, with no pattern.",
        absent=subject.absent,
    )


def box_cox_plot(subject: Subject) -> Figure:
    marks: list[Mark] = []
    if profile := power_profile(subject.fit):
        marks = [
            Line(profile.powers, profile.log_likelihoods),
            Rule("y", -DROP_AT_95, "95% CI"),
            Rule("x", profile.best, f"best {number(round(profile.best, 2))}"),
        ]
    return Figure(
        "box_cox",
        "Box-Cox",
        Axis("Power of the outcome (0 is the log, 1 is as it is)"),
        Axis("Log-likelihood"),
        marks,
        help="The peak is the power of the outcome that best gives normal residuals of even "
        "spread. Prefer a round power near it.",
        absent="" if profile else "This needs an outcome above zero, an intercept and no offset.",
    )
