"""The calibration plot: how often the event happened, against how often it was predicted to."""

import numpy as np

from core.explain.classification.risks import Risks, in_sample
from core.models.fit import Fit
from core.report.figures import Axis, Band, Figure, Intervals, Line, Mark, Points
from core.report.formatting import paragraph, percent
from core.stats.classification.calibration import GROUPS, grouped_rates, smoothed_rates


def calibration_plot(fit: Fit, level: float = 0.95) -> Figure:
    return calibration_figure(in_sample(fit), level)


def calibration_figure(risks: Risks, level: float) -> Figure:
    groups = grouped_rates(risks.ranked)
    limits = "" if risks.no_limits else f", with {percent(level)} confidence intervals"
    marks: list[Mark] = [Points(groups.predicted, groups.observed)]
    if len(risks.ranked.probabilities) > GROUPS:
        rates = smoothed_rates(risks.ranked)
        marks.append(Line(rates.predicted, rates.observed))
        if limits:
            marks.append(Band(rates.predicted, *rates.limits(level)))
        shown = f"The curve is a moving average{limits}. Each dot is about a tenth of the cases."
    else:
        rates = groups
        if limits:
            marks = [Intervals(groups.predicted, groups.observed, *groups.limits(level))]
        shown = f"Each dot stands for the cases that share a prediction{limits}."
    diagonal = np.array([0.0, min(1.0, 1.05 * rates.predicted.max())])
    marks.insert(0, Line(diagonal, diagonal, "guide", dashed=True))
    reading = "On the diagonal, the event happens as often as predicted; above it, more often."
    return Figure(
        "calibration",
        risks.titled("Calibration"),
        Axis(risks.label),
        Axis("Observed share"),
        marks,
        paragraph(reading, shown, risks.counting, risks.no_limits),
    )
