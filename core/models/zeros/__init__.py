"""Zero-inflated and hurdle models: a count part, and a logistic part for the zeros."""

from core.models.zeros import checks, notices, reporting, rows  # these register what differs
from core.models.zeros.fit import response
from core.models.zeros.fitting import estimate

__all__ = ["checks", "estimate", "notices", "reporting", "response", "rows"]
