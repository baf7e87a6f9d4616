"""Additive models: smooth curves, each as flexible as the data support."""

from core.models.additive import checking, errors, inference, moving, wording  # these register
from core.models.additive.estimating import estimate
from core.models.additive.fit import AdditiveFit

__all__ = ["AdditiveFit", "checking", "errors", "estimate", "inference", "moving", "wording"]
