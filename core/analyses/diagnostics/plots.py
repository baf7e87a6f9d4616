"""The four plots that every model gets."""

from functools import lru_cache

import numpy as np
import scipy

from core.arrays import Floats
from core.formula.terms import term_label
from core.models.collinearity import inflation
from core.models.fit import Fit
from core.models.residuals import (
    cooks_distance,
    fitted,
    pearson_residuals,
    standardised_residuals,
)
from core.report.figures import Axis, Band, Bars, Colour, Figure, Line, Mark, Points, Rule
from core.report.formatting import number
from core.stats.smoother import extremes, smooth

HIGH_INFLATION = 5.0
LARGE_COOKS_DISTANCE = 0.5
_LABELLED = 3
_ENVELOPE_POINTS = 48
_MOST_BARS = 12
_LONGEST_BAR = 1000.0
_NO_RESIDUALS = "A perfect fit leaves no residuals."


def row_points(fit: Fit, x: Floats, y: Floats) -> Points:
    return Points(x, y, fit.design.sample.positions, labelled=extremes(y, _LABELLED).tolist())


def residual_plot(fit: Fit) -> Figure:
    x, y = fitted(fit), pearson_residuals(fit)
    return Figure(
        "residuals_fitted",
        "Residuals against fitted",
        Axis(f"Fitted {fit.design.outcome_name}"),
        Axis("Residual" if fit.design.weights is None else "Weighted residual"),
        [Rule("y", 0.0), row_points(fit, x, y), Line(*smooth(x, y))],
        help="Look for an even band around zero. A curve means that the model misses a bend; "
        "a funnel, that the spread is not constant.",
        absent=_NO_RESIDUALS if fit.is_perfect else "",
    )


def qq_plot(fit: Fit) -> Figure:
    y = standardised_residuals(fit)
    count = int(np.count_nonzero(np.isfinite(y)))
    marks: list[Mark] = []
    if count:
        x = np.full(fit.n, np.nan)
        scores, envelope = _normal_order_statistics(count)
        x[np.argsort(y)[:count]] = scores
        ends = scores[[0, -1]]
        marks = [envelope, Line(ends, ends, "guide", dashed=True), row_points(fit, x, y)]
    return Figure(
        "qq",
        "Normal Q-Q",
        Axis("Normal quantile"),
        Axis("Standardised residual"),
        marks,
        help="Normal residuals follow the line, each inside the band 95% of the time. "
        "Ends that bend away mean skew or heavy tails.",
        absent="" if count else _NO_RESIDUALS,
    )


def cooks_plot(fit: Fit) -> Figure:
    distances, rows = cooks_distance(fit), fit.design.sample.positions
    largest = extremes(distances, _LABELLED).tolist()
    marks: list[Mark] = [
        Points(rows.astype(np.float64) + 1, distances, rows, shape="stem", labelled=largest)
    ]
    if largest and distances[largest[0]] > LARGE_COOKS_DISTANCE / 2:
        marks.append(Rule("y", LARGE_COOKS_DISTANCE, "influential"))
    return Figure(
        "cooks_distance",
        "Cook's distance",
        Axis("Row"),
        Axis("Cook's distance"),
        marks,
        help="How far all fitted values move when one row is left out. Look for rows that "
        f"stand apart, and for any above {LARGE_COOKS_DISTANCE}.",
        absent=_NO_RESIDUALS if fit.is_perfect else "",
    )


def inflation_plot(fit: Fit) -> Figure:
    found = zip(fit.spec.main.terms, inflation(fit), strict=True)
    by_term = {term_label(term): each.per_column for term, each in found if each.per_column > 0}
    worst = sorted(by_term, key=by_term.__getitem__, reverse=True)[:_MOST_BARS]
    names = [name for name in by_term if name in worst]
    values = np.array([by_term[name] for name in names])
    marks: list[Mark] = [Rule("x", HIGH_INFLATION, "high")]
    for high in (False, True):
        chosen = np.flatnonzero((values >= HIGH_INFLATION) == high)
        texts = [number(v, 3) if v < _LONGEST_BAR else "> 1,000" for v in values[chosen]]
        ends = np.minimum(values[chosen], _LONGEST_BAR)
        colour: Colour = "alert" if high else "data"
        marks.append(Bars(chosen.astype(float), ends, along="y", colour=colour, texts=texts))
    widest = min(values.max(initial=HIGH_INFLATION), _LONGEST_BAR)
    return Figure(
        "vif",
        "Variance inflation" + f" (highest {_MOST_BARS})" * (len(by_term) > _MOST_BARS),
        Axis("VIF", limits=(0.0, 1.2 * widest)),
        Axis(categories=names),
        marks,
        help="How many times larger a coefficient's variance is because its predictor overlaps "
        "with the others. A term of several coefficients shows its generalised VIF for each.",
        absent="" if len(by_term) > 1 else "Collinearity takes at least two terms.",
    )


@lru_cache(maxsize=1)
def _normal_order_statistics(n: int) -> tuple[Floats, Band]:
    """R's plotting positions, and the band that holds each order statistic 95% of the time."""
    shift = 3 / 8 if n <= 10 else 1 / 2
    scores = scipy.special.ndtri((np.arange(1, n + 1) - shift) / (n + 1 - 2 * shift))
    spaced = np.searchsorted(scores, np.linspace(scores[0], scores[-1], _ENVELOPE_POINTS))
    places = np.unique(spaced.clip(max=n - 1))
    low, high = scipy.special.ndtri(
        scipy.special.betaincinv(places + 1, n - places, [[0.025], [0.975]])
    )
    return scores, Band(scores[places], low, high, "guide")
