"""Ridge, lasso and elastic-net models."""

from core.models.penalised.estimating import estimate

__all__ = ["estimate"]
