"""Additive models: smooth curves, each as flexible as the data support."""

from core.models.additive import checking, errors, inference, wording  # noqa: F401  they register versions
from core.models.additive.estimating import estimate
from core.models.additive.fit import AdditiveFit

__all__ = ["AdditiveFit", "estimate"]
