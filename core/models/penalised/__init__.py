"""Ridge, lasso and elastic-net models."""

from core.models.penalised import inference, wording
from core.models.penalised.estimating import estimate

__all__ = ["estimate", "inference", "wording"]
