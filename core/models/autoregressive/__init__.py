"""Linear regression with AR(1) errors, by exact maximum likelihood."""

from core.models.autoregressive import checks, inference, rows, wording
from core.models.autoregressive.estimating import estimate

__all__ = ["checks", "estimate", "inference", "rows", "wording"]
