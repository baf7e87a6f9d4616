"""Plots of predicted probabilities, with the threshold marked. Both outcomes must occur."""

from collections.abc import Callable

import numpy as np

from core.arrays import Floats
from core.cache import remembered
from core.explain.classification.decision import Decision
from core.report.blocks import Format
from core.report.controls import Action
from core.report.figures import Axis, Band, Colour, Figure, Line, Mark, Points, Rule
from core.report.formatting import fixed, number
from core.stats.classification import curves
from core.stats.classification.ranking import Ranking
from core.stats.classification.thresholds import depth, net_benefit

Moved = Callable[[float], Action] | None
"""What dragging the threshold to a probability does."""

_UNIT = (0.0, 1.0)
_TOPS = np.outer(10.0 ** np.arange(-12, 0), (1.5, 2, 3, 4, 5, 6, 8, 10)).ravel()
_BENEFIT_STEPS = 100
_HEADROOM = 1.12  # for the threshold's label


def risk_distribution(decision: Decision, moved: Moved = None) -> Figure:
    risks, marks = decision.risks, list[Mark]()
    edges, *heights = _histograms(risks.ranked)
    x = edges.repeat(2)
    series: list[tuple[str, Colour]] = [(risks.other, 0), (risks.event, 1)]
    for (name, colour), height in zip(series, heights, strict=True):
        outline = np.r_[0.0, height.repeat(2), 0.0]
        marks += [Band(x, np.zeros_like(x), outline, colour), Line(x, outline, colour, name=name)]
    return Figure(
        "risk_distribution",
        risks.titled("Predictions by outcome"),
        Axis(risks.label, limits=(0, _top(risks.ranked))),
        Axis("% within outcome", limits=(0, _HEADROOM * np.max(heights))),
        [*marks, _threshold_line(decision, moved)],
        "The less the two shapes overlap, the better the model tells the outcomes apart. Cases at "
        "or to the right of the line are flagged.",
    )


def roc_plot(decision: Decision) -> Figure:
    risks, counts = decision.risks, decision.counts
    area = fixed(curves.auc(risks.ranked).estimate, Format.PROPORTION)
    names = _rate("Specificity", counts.specificity), _rate("Sensitivity", counts.sensitivity)
    return Figure(
        "roc",
        risks.titled(f"ROC curve, AUC {area}"),
        Axis("False alarm rate (1 − specificity)", limits=_UNIT),
        Axis("Sensitivity", limits=_UNIT),
        [
            Line(np.array(_UNIT), np.array(_UNIT), "guide", dashed=True),
            Line(*curves.roc_curve(risks.ranked), "data"),
            *_marker(1 - counts.specificity, counts.sensitivity, *names),
        ],
        f"Each threshold catches a share of the cases with {risks.event}, and wrongly flags a "
        "share of the others. The dot is the chosen threshold, and the diagonal is chance.",
    )


def precision_recall_plot(decision: Decision) -> Figure:
    risks, counts = decision.risks, decision.counts
    rate = risks.ranked.event_count / risks.ranked.count
    return Figure(
        "precision_recall",
        risks.titled("Precision and recall"),
        Axis("Recall (sensitivity)", limits=_UNIT),
        Axis("Precision", limits=_UNIT),
        [
            Rule("y", rate),
            Line(*curves.precision_recall_curve(risks.ranked), "data"),
            *_marker(counts.sensitivity, counts.precision),
        ],
        f"The share of flagged cases that have {risks.event}, as more of those are caught. The "
        "dot is the chosen threshold, and the dashed line is flagging at random.",
    )


def net_benefit_plot(decision: Decision, moved: Moved = None) -> Figure:
    risks, ranked = decision.risks, decision.risks.ranked
    thresholds = np.linspace(0, _top(ranked), _BENEFIT_STEPS, endpoint=False)
    by_model, everyone = (100 * benefit for benefit in net_benefit(ranked, thresholds))
    most = float(everyone[0])
    return Figure(
        "net_benefit",
        risks.titled("Net benefit"),
        Axis("Threshold", limits=(0, _top(ranked))),
        Axis("Per 100 cases", limits=(-most / 5, most)),
        [
            Line(thresholds, by_model, "data", name="By the model"),
            Line(thresholds, everyone, "fit", name="Flag everyone"),
            Line(thresholds[[0, -1]], np.zeros(2), "guide", dashed=True, name="Flag nobody"),
            _threshold_line(decision, moved),
        ],
        f"Cases with {risks.event} that are caught, less false alarms weighed by the odds of the "
        "threshold. The model helps at the thresholds where its curve is above both others.",
    )


def _top(ranked: Ranking) -> float:
    """A round end for the axis, which must stay still while the threshold is dragged."""
    return float(_TOPS[np.searchsorted(_TOPS, ranked.probabilities[0])])


@remembered
def _histograms(ranked: Ranking) -> tuple[Floats, Floats, Floats]:
    """The edges, and the percentages of the others and of the events between them."""
    rarer = min(ranked.event_count, ranked.other_count)
    edges = np.linspace(0, _top(ranked), 1 + (10 if rarer < 50 else 20 if rarer < 2000 else 50))
    above = np.r_[depth(ranked, edges[:-1]), 0]
    others, events = (-100 * np.diff(t[above]) / t[-1] for t in (ranked.others, ranked.events))
    return edges, others, events


def _threshold_line(decision: Decision, moved: Moved) -> Rule:
    """A threshold beyond the axis waits at its end, where it can still be taken hold of."""
    top, threshold = _top(decision.risks.ranked), decision.threshold
    label = "Nobody flagged"
    if decision.counts.flagged:
        label = f"{number(threshold, 3)} · {_rate('precision', decision.counts.precision)}"
    elif top < threshold <= 1:
        label += f" at {number(threshold, 3)} →"
    return Rule("x", min(threshold, top), label, dragged=moved)


def _rate(name: str, value: float) -> str:
    """Rates are written on the plots too, as a short screen cannot show the tables with them."""
    return f"{name} {fixed(value, Format.PERCENT)}"


def _marker(x: float, y: float, x_name: str = "", y_name: str = "") -> list[Mark]:
    """A dot, with a line to each axis."""
    if np.isnan(y):
        return []
    return [
        Line(np.array([0, x]), np.array([y, y]), "alert", dashed=True, name=y_name),
        Line(np.array([x, x]), np.array([0, y]), "alert", dashed=True, name=x_name),
        Points(np.array([x]), np.array([y]), colour="alert"),
    ]
