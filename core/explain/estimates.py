"""Words shared by effects and predictions."""

from core.models.fit import Fit
from core.models.scales import Scale
from core.report.formatting import number

OUT_OF_RANGE = "The model gives a value there that the outcome cannot have."


def why_undetermined(fit: Fit) -> str:
    if fit.separation:
        return "It depends on a coefficient that has no bound, because of separation."
    if fit.solution.aliased.any():
        return "It depends on a coefficient that cannot be estimated."
    return OUT_OF_RANGE


def amount(value: float, scale: Scale) -> str:
    """A value of the outcome within a sentence."""
    if not scale.probability:
        return number(value)
    return "over 99.9%" if value > 0.999 else f"{number(100 * value, 3 if value > 0.99 else 2)}%"


def capitalised(scale: Scale, fit: Fit) -> str:
    """The scale's label as a heading. A column's own name keeps its spelling."""
    own = scale.label == fit.design.outcome_name or scale.label in fit.design.data
    return scale.label if own else scale.label[:1].upper() + scale.label[1:]
