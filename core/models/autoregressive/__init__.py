"""Linear regression with AR(1) errors, by exact maximum likelihood."""

from core.models.autoregressive import following, probing  # these register what differs
from core.models.autoregressive.fitting import estimate

__all__ = ["estimate", "following", "probing"]
