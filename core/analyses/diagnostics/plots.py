"""The four plots that every model gets."""

from functools import lru_cache

import numpy as np
import scipy

from core.analyses.diagnostics.subject import LABELLED, NO_RESIDUALS, Subject
from core.analyses.diagnostics.verdicts.collinearity import HIGH_INFLATION
from core.analyses.diagnostics.verdicts.influence import LARGE_COOKS_DISTANCE
from core.arrays import Floats
from core.formula.terms import term_label
from core.models.assumptions.collinearity import inflation
from core.models.fit import Fit
from core.models.residuals import cooks_distance, fitted, leverage
from core.report.figures import Axis, Band, Bars, Colour, Figure, Line, Mark, Points, Rule
from core.report.formatting import number, row_list
from core.stats.smoother import extremes

_ENVELOPE_POINTS = 48
_MOST_KEPT = 2_000_000  # plotting positions, for the next model of the same rows
_MOST_BARS = 12
_LONGEST_BAR = 1000.0


def fitted_axis(fit: Fit) -> Axis:
    design = fit.design
    if design.outcome.event is not None:
        return Axis(f"Fitted chance that {design.outcome_name} is {design.outcome.event}")
    return Axis(f"Fitted {'share of ' * bool(fit.spec.trials)}{design.outcome_name}")


def residual_plot(subject: Subject) -> Figure:
    kind = subject.kind
    jitter = " Quantile residuals are normal if the model is right, even for a discrete outcome."
    return Figure(
        "residuals_fitted",
        "Residuals against fitted",
        fitted_axis(subject.fit),
        Axis(kind.title),
        [Rule("y", 0.0), *subject.scatter(lambda fit: (fitted(fit), kind.values(fit)))],
        help="Look for an even band around zero. A curve means that the model misses a bend; "
        "a funnel, that the spread is not constant." + jitter * (kind.name == "quantile"),
        absent=subject.absent,
    )


def qq_plot(subject: Subject) -> Figure:
    fit, kind = subject.fit, subject.kind
    y = subject.scaled(fit)
    count = int(np.count_nonzero(np.isfinite(y)))
    normal = fit.family.least_squares or kind.name == "quantile"
    marks: list[Mark] = []
    if count:
        x = np.full(fit.n, np.nan)
        scores, envelope = normal_order_statistics(count)
        x[np.argsort(y)[:count]] = scores
        ends = scores[[0, -1]]
        marks = [envelope] * normal
        marks += [Line(ends, ends, "guide", dashed=True), subject.points(x, y)]
    return Figure(
        "qq",
        "Normal Q-Q",
        Axis("Normal quantile"),
        Axis("Standardised residual" if fit.family.least_squares else kind.title),
        marks,
        help="Normal residuals follow the line, each inside the band 95% of the time. "
        "Ends that bend away mean skew or heavy tails."
        if normal
        else "These residuals need not follow the line even if the model is right, so there is "
        "no band. Look only for rows that stand apart.",
        absent="" if count else NO_RESIDUALS,
    )


def cooks_plot(subject: Subject) -> Figure:
    fit = subject.fit
    distances, rows = cooks_distance(fit), fit.design.sample.positions
    largest = extremes(distances, LABELLED).tolist()
    x = rows.astype(np.float64) + 1
    marks: list[Mark] = [
        Points(x, distances, rows, shape="stem", groups=subject.groups, labelled=largest)
    ]
    if len(exact := np.flatnonzero(leverage(fit) == 1)):
        name = f"No distance (leverage 1): {row_list(rows[exact])}"
        marks.append(Points(x[exact], np.zeros(len(exact)), rows[exact], "alert", name=name))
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
        absent=subject.absent,
    )


def inflation_plot(subject: Subject) -> Figure:
    fit = subject.fit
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


def normal_order_statistics(n: int) -> tuple[Floats, Band]:
    """R's plotting positions, and the band that holds each order statistic 95% of the time."""
    return (_order_statistics if n <= _MOST_KEPT else _order_statistics.__wrapped__)(n)


@lru_cache(maxsize=1)
def _order_statistics(n: int) -> tuple[Floats, Band]:
    shift = 3 / 8 if n <= 10 else 1 / 2
    scores = scipy.special.ndtri((np.arange(1, n + 1) - shift) / (n + 1 - 2 * shift))
    spaced = np.searchsorted(scores, np.linspace(scores[0], scores[-1], _ENVELOPE_POINTS))
    places = np.unique(spaced.clip(max=n - 1))
    low, high = scipy.special.ndtri(
        scipy.special.betaincinv(places + 1, n - places, [[0.025], [0.975]])
    )
    return scores, Band(scores[places], low, high, "guide")
