"""Additive models: smooth curves, each as flexible as the data support."""

from core.models.additive import checks, inference, moving, wording
from core.models.additive.estimating import estimate

__all__ = ["checks", "estimate", "inference", "moving", "wording"]
