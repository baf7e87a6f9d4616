"""Zero-inflated and hurdle models: a count part, and a logistic part for the zeros."""

from core.models.zeros import checks, inference, notices, rows, wording
from core.models.zeros.estimating import estimate
from core.models.zeros.fit import response

__all__ = ["checks", "estimate", "inference", "notices", "response", "rows", "wording"]
