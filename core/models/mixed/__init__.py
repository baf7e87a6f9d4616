"""Linear mixed models."""

from core.models.mixed import checks, components, inference, notices, predicting, rows, wording
from core.models.mixed.estimating import estimate

__all__ = [
    "checks",
    "components",
    "estimate",
    "inference",
    "notices",
    "predicting",
    "rows",
    "wording",
]
