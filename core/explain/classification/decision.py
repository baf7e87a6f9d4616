"""A rule for the threshold, applied to some predictions."""

from dataclasses import dataclass

from core.explain.classification.risks import Risks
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


def decide(risks: Risks, options: ClassificationOptions) -> Decision:
    threshold = threshold_of(risks.ranked, options)
    return Decision(risks, options, threshold, thresholds.confusion(risks.ranked, threshold))


def threshold_of(ranked: Ranking, options: ClassificationOptions) -> float:
    match options.rule:
        case "capacity" | "share":
            return thresholds.for_capacity(ranked, capacity_of(ranked, options))
        case "sensitivity":
            return thresholds.for_sensitivity(ranked, options.sensitivity)
        case "costs":
            return thresholds.for_costs(options.miss_cost, options.false_alarm_cost)
    return options.threshold


def capacity_of(ranked: Ranking, options: ClassificationOptions) -> float:
    return options.share * ranked.count if options.rule == "share" else options.capacity
