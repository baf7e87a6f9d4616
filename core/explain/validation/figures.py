"""Plots of predictions against what happened."""

import numpy as np

from core.arrays import Floats
from core.cache import remembered
from core.explain.calibration import calibration_figure
from core.explain.classification.decision import Decision
from core.explain.classification.figures import roc_plot
from core.explain.validation.levels import level_figures
from core.explain.validation.measures import risks_of
from core.models.judging.scored import Scored
from core.report.figures import Axis, Figure, Line, Points, Rule
from core.stats.smoother import smooth


def performance_figures(scored: Scored, level: float, decision: Decision | None) -> list[Figure]:
    if scored.levels:
        return level_figures(scored)
    if decision is None:
        return [observed_against_predicted(scored), _errors_against_predicted(scored)]
    roc = [roc_plot(decision)] if decision.risks.ranked.has_both else []
    return [*roc, calibration_figure(risks_of(scored), level)]


def observed_against_predicted(scored: Scored) -> Figure:
    predicted, ends = scored.predicted[0], trend(scored)[0][[0, -1]]
    return Figure(
        "observed_against_predicted",
        f"Observed against predicted ({scored.basis})",
        Axis(f"Predicted {scored.outcome}"),
        Axis(f"Observed {scored.outcome}"),
        [
            Points(predicted, scored.observed[0], scored.rows),
            Line(ends, ends, "guide", dashed=True),
            Line(*trend(scored)),
        ],
        "Good predictions lie close to the dashed diagonal, and the smooth curve follows it."
        + " This is the first repeat." * (len(scored.predicted) > 1),
    )


def _errors_against_predicted(scored: Scored) -> Figure:
    grid, means = trend(scored)
    errors = scored.observed[0] - scored.predicted[0]
    return Figure(
        "prediction_errors",
        f"Errors ({scored.basis})",
        Axis(f"Predicted {scored.outcome}"),
        Axis("Observed less predicted"),
        [Points(scored.predicted[0], errors, scored.rows), Rule("y", 0), Line(grid, means - grid)],
        "Shows where the model misses by most, and where it runs high or low.",
    )


@remembered
def trend(scored: Scored) -> tuple[Floats, Floats]:
    with np.errstate(all="ignore"):
        return smooth(scored.predicted[0], scored.observed[0])
