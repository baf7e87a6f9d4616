"""Levels that have no order."""

from dataclasses import replace

from core.models import outcome_levels
from core.models.families import ordinal

FAMILY = replace(
    ordinal.FAMILY,
    name="multinomial",
    title="Multinomial",
    help="For three or more levels without an order, such as a choice of brand.",
    links=("logit",),
    read_outcome=outcome_levels.unordered_outcome,
    ordered=False,
)
