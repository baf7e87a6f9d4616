"""An additive model's curves: their pictures, their tests, and which turned out straight."""

import math
from collections.abc import Iterator
from itertools import groupby

import numpy as np

from core.arrays import Floats
from core.data.dataset import Kind
from core.explain.fields import estimate_fields, name_fields
from core.explain.method import ratio_name
from core.formula.syntax import Name, spoken
from core.formula.terms import term_label
from core.models.additive.curves import Curve, straightened
from core.models.additive.fit import AdditiveFit
from core.models.additive.inference import curve_test
from core.models.additive.shapes import heights, own_rows, partial_residuals, places
from core.models.inference.covariance import covariance
from core.models.inference.wald import Estimates
from core.report.blocks import Absent, Field, Format, Notice, Table
from core.report.controls import Button
from core.report.figures import Axis, Band, Colour, Figure, Line, Mark, Points, Rule
from core.report.formatting import listed, percent, quoted
from core.stats.links import IDENTITY

_DRAWN_POINTS, _LISTED_POINTS = 200, 21
_MOST_TOGETHER = 4  # levels in one picture, beyond which their bands hide each other
_LARGEST_LOG_RATIO = 20


def smooth_table(fit: AdditiveFit) -> Table:
    curves, tests = fit.curves, [curve_test(fit, curve) for curve in fit.curves]
    absent = "The other terms already hold all that this curve does."
    symbol = "χ²" if math.isinf(covariance(fit).df) else "F"
    shapes = [
        Absent(absent)
        if fit.is_empty(curve)
        else "Straight"
        if fit.is_straight(curve)
        else "Curved"
        for curve in curves
    ]
    fields = [
        *name_fields(curves, "Curve"),
        Field("shape", "Shape", shapes, Format.TEXT),
        Field(
            "edf",
            "Effective df",
            list(map(fit.edf, curves)),
            Format.STATISTIC,
            "How flexible the curve turned out: 1 is a straight line, and 2 about a single bend.",
        ),
        Field(
            "k",
            "k",
            [len(curve.basis.knots) for curve in curves],
            Format.COUNT,
            "The number of knots. The effective df can reach one less than this.",
        ),
        Field("df", "Test df", [test.df for test in tests], Format.STATISTIC),
        Field("statistic", symbol, [t.statistic for t in tests], Format.STATISTIC, absent=absent),
        Field("p_value", "p", [test.p_value for test in tests], Format.P_VALUE, absent=absent),
    ]
    note = (
        "Each p tests a curve against a flat line, not against a sloping one. It is approximate, "
        "and tends to be a little too small, since the same data chose the smoothness."
    )
    for base in dict.fromkeys(curve.against for curve in curves if curve.against):
        note += f" The plain curve is that of “{base}”, and each level's is its difference from it."
    return Table("smooths", "Smooth curves", fields, [note])


def straight_notices(fit: AdditiveFit) -> Iterator[Notice]:
    bent = {curve.variable.expr for curve in fit.curves if not fit.is_straight(curve)}
    straight = list(
        {c.variable.expr: c for c in fit.curves if c.variable.expr not in bent}.values()
    )
    if not straight:
        return
    names = [spoken(curve.inner) for curve in straight]
    remedies = [
        Button(f"Use a straight line for {name}", straightened(fit.asked, curve))
        for name, curve in zip(names, straight, strict=True)
    ]
    if len(straight) > 1:
        label = f"Use straight lines for {listed(names, 3)}"
        remedies = [Button(label, straightened(fit.asked, *straight))]
    message = (
        f"The data show no bend in {quoted(names)}. A straight line fits as well, and gives one "
        "slope to report."
    )
    title = "A curve turned out straight" if len(names) == 1 else "Some curves turned out straight"
    yield Notice("straight", message, "info", remedies, title)


def curve_figures(fit: AdditiveFit, level: float) -> Iterator[Figure]:
    for term, members in groupby(fit.curves, lambda curve: curve.term):
        if len(curves := list(members)) <= _MOST_TOGETHER:
            yield _figure(fit, term_label(fit.spec.main.terms[term]), curves, level)
        else:
            yield from (_figure(fit, curve.label, [curve], level) for curve in curves)


def heights_table(fit: AdditiveFit, level: float) -> Table:
    curves = fit.curves
    grids = [_grid(places(fit, curve)[own_rows(fit, curve)], _LISTED_POINTS) for curve in curves]
    found = [heights(fit, curve, grid) for curve, grid in zip(curves, grids, strict=True)]
    values, errors = np.hstack([(each.values, each.errors) for each in found])
    every = Estimates(values, errors, covariance(fit).df)
    fields = [
        *name_fields([curve for curve in curves for _ in range(_LISTED_POINTS)], "Curve"),
        Field("x", "At", np.concatenate(grids), help="The predictor’s value."),
        *estimate_fields(every, level, "Height", "What the curve adds to the fit there."),
    ]
    scale = "" if fit.link is IDENTITY else f", on the {fit.link.name} scale"
    note = f"Heights are measured from the curve's average over all rows in use{scale}."
    return Table("curves", "Heights of the curves", fields, [note])


def _grid(x: Floats, count: int) -> Floats:
    return np.linspace(x.min(), x.max(), count, dtype=np.float64)


def _figure(fit: AdditiveFit, title: str, curves: list[Curve], level: float) -> Figure:
    first, ratio, x = curves[0], ratio_name(fit), places(fit, curves[0])

    def shown(values: Floats) -> Floats:
        return np.exp(values.clip(-_LARGEST_LOG_RATIO, _LARGEST_LOG_RATIO)) if ratio else values

    bands, lines, dots = list[Band](), list[Mark](), list[Mark]()
    members = [own_rows(fit, curve) for curve in curves]
    for series, (curve, own) in enumerate(zip(curves, members, strict=True)):
        colour: Colour = series if len(curves) > 1 else "fit"
        found = heights(fit, curve, grid := _grid(x[own], _DRAWN_POINTS))
        low, high = map(shown, found.limits(level))
        bands.append(Band(grid, low, high, colour))
        lines.append(Line(grid, shown(found.values), colour, name=curve.level * (len(curves) > 1)))
    # Otherwise residuals would dwarf or hide the curves, so the rows only mark where they lie.
    if fit.family.least_squares and len(curves) == 1:
        y, marked = partial_residuals(fit, first, x), "with their residuals"
    else:
        y, marked = np.full(fit.n, min(band.low.min() for band in bands)), "along the foot"
    for series, own in enumerate(members):
        rows = fit.design.sample.positions[own]
        dots.append(Points(x[own], y[own], rows, series if len(curves) > 1 else "data"))
    base = f"the curve of “{first.against}”" if first.against else "its average"
    label = "Difference in " + (
        fit.design.outcome_name if fit.link is IDENTITY else f"the {fit.link.name}"
    )
    dated = isinstance(first.inner, Name) and fit.design.data[first.inner.name].kind is Kind.DATE
    return Figure(
        f"curve_{fit.curves.index(first) + 1}",
        title,
        Axis(spoken(first.inner), scale="date" if dated else "linear"),
        Axis(ratio, scale="log") if ratio else Axis(label),
        [Rule("y", 1.0 if ratio else 0.0), *dots, *bands, *lines],
        help=f"The curve against {base}, with the other terms held fixed; its {percent(level)} "
        f"band; and the rows {marked}. The Effects tab has the predicted values.",
    )
