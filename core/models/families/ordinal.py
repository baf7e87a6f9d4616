"""Levels that have an order."""

from core.models import outcome_levels
from core.models.families import binomial
from core.models.families.record import Family, fit_as_its_own_kind

FAMILY = Family(
    "ordinal",
    "Ordinal",
    "For three or more levels that have an order, such as ratings or stages.",
    binomial.FAMILY.links,
    outcome_levels.ordered_outcome,
    fit_as_its_own_kind,
    lambda fit: -fit.deviance / 2,
    has_levels=True,
    ordered=True,
)
