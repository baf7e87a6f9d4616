"""A rule for the threshold, applied to some predictions."""

from dataclasses import dataclass

from core.data.dataset import Dataset
from core.explain.classification.arrivals import arrivals
from core.explain.classification.risks import Risks
from core.options import Model
from core.options.classification import ClassificationOptions
from core.stats.classification import thresholds
from core.stats.classification.ranking import Ranking
from core.stats.classification.thresholds import Confusion


@dataclass(frozen=True, eq=False)
class Decision:
    risks: Risks
    options: ClassificationOptions
    threshold: float
    counts: Confusion
    arriving: float | None = None  # cases in each period, where the capacity is for a period


def decide_for(risks: Risks, model: Model, data: Dataset) -> Decision:
    return decide(risks, model.classification, arrivals(model, data))


def decide(risks: Risks, options: ClassificationOptions, arriving: float | None = None) -> Decision:
    threshold = threshold_of(risks.ranked, options, arriving)
    counts = thresholds.confusion(risks.ranked, threshold)
    return Decision(risks, options, threshold, counts, arriving)


def threshold_of(ranked: Ranking, options: ClassificationOptions, arriving: float | None) -> float:
    match options.rule:
        case "capacity" | "share":
            return thresholds.for_capacity(ranked, capacity_of(ranked, options, arriving))
        case "sensitivity":
            return thresholds.for_sensitivity(ranked, options.sensitivity)
        case "costs":
            return thresholds.for_costs(options.miss_cost, options.false_alarm_cost)
    return options.threshold


def capacity_of(ranked: Ranking, options: ClassificationOptions, arriving: float | None) -> float:
    """How many of these cases may be flagged."""
    if arriving:
        return options.capacity / arriving * ranked.count
    return options.share * ranked.count if options.rule == "share" else options.capacity
