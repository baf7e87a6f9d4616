"""Linear mixed models. Its modules register their own versions of what follows from a fit."""

from core.models.mixed import components, inference, predicting, probing, rows, wording
from core.models.mixed.estimating import estimate

__all__ = ["components", "estimate", "inference", "predicting", "probing", "rows", "wording"]
